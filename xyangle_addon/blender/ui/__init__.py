"""The sidebar, the menus and the operators behind them.

Blender's type stubs call every member of a context optional, though a panel or an operator always
has its scene and its layout. That is why these modules ask mypy for `no-strict-optional`.
"""
