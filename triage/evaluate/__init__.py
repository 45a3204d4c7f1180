"""`audit`, `backtest` and `export`: how the action's decisions compare with people's.

`audit_reviews` makes a list of `Review`s from issues' timelines, and `backtest_reviews` from a replay's
records. `scorer` counts either list, and each command's report puts the counts into words.
"""
