"""Selects the issues that are due, and takes them through the phases of triage."""
