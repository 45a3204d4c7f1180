"""Finds what would otherwise fail quietly, and says how to fix it. It writes nothing."""

from triage.setup.check.command import check

__all__ = ["check"]
