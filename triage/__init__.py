"""Triage GitHub issues: code gathers evidence, Claude judges, code decides what is written."""
