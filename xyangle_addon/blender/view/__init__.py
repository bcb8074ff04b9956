"""Seeing and posing effects in the viewport."""


def register() -> None:
    pass


def unregister() -> None:
    pass
