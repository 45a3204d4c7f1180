"""Finds the files that a fix would most likely change."""
