"""Long work as a generator that yields how much is done, from 0 to 1, and returns its result."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from typing import TypeVar

from .messages import Message

Result = TypeVar("Result")
Steps = Generator[float, None, Result]

_listeners: list[Callable[[Message], None]] = []


@contextmanager
def listening(listener: Callable[[Message], None]) -> Iterator[None]:
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.pop()


def announce(message: Message) -> None:
    """Tells whoever shows the progress what the work ahead will take."""
    for listener in _listeners:
        listener(message)


class TooSlow(Exception):
    """Work that nobody asked for gives up, rather than keep the author waiting."""


def finish(steps: Steps[Result]) -> Result:
    with closing(steps):
        while True:
            try:
                next(steps)
            except StopIteration as end:
                result: Result = end.value
                return result


def part(steps: Steps[Result], start: float, end: float) -> Steps[Result]:
    """The same work as one stretch of a longer job."""
    with closing(steps):
        while True:
            try:
                done = next(steps)
            except StopIteration as stop:
                result: Result = stop.value
                return result
            yield start + done * (end - start)
