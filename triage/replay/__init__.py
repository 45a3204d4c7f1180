"""Tracker files: the format, and a replay that stands in for GitHub."""
