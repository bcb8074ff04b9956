"""The numbered panels of the sidebar, the menus, and the operators behind them."""
