"""Takes issues through the steps: select, gather, judge, refresh, decide, apply."""
