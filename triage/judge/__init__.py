"""Who gives the verdict: Claude, or the local judge."""
