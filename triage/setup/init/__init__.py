"""`init`: proposes a workflow and a config."""
