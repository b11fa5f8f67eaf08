"""Tables of scores, the runs behind them, and their audits."""
