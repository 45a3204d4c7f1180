"""How good the decisions are: backtest, audit and check."""
