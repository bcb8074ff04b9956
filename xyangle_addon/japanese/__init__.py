"""Japanese for the interface and its messages, by English text. Model-translated."""

from importlib import import_module
from pkgutil import iter_modules


def all_texts() -> dict[str, str]:
    """Collects the `TEXTS` of every module in this package."""
    texts: dict[str, str] = {}
    for module in iter_modules(__path__):
        texts |= import_module(f".{module.name}", __name__).TEXTS
    return texts
