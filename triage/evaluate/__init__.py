"""`audit`, `backtest` and `export`: how the action's decisions compare with people's."""
