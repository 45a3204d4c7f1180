"""Where issues live: GitHub, or a tracker file."""
