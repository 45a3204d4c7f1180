"""The action and the command line. They parse, call one command, and print."""
