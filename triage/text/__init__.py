"""Reads users' text, and shows reports in which it stays text."""
