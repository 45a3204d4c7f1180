"""Where issues live: GitHub, a tracker file, and the cache."""
