"""Finds the earlier issues that are like a new one."""
