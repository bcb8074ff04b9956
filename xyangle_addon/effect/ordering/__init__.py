"""Which sprite is drawn over which. docs/ordering.md explains it."""

from .order import crossings

__all__ = ["crossings"]
