"""Which sprite is drawn over which. docs/architecture.md explains it."""

from .order import crossings

__all__ = ["crossings"]
