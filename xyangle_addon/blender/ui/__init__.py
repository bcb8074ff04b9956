"""The sidebar, the menus and the operators behind them."""
