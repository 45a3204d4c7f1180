"""One module for each command, and the one place that wires the clients."""
