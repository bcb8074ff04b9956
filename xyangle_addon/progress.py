"""Long work as a generator that yields how much is done, from 0 to 1, and returns its result."""

from collections.abc import Generator
from contextlib import closing
from typing import TypeVar

Result = TypeVar("Result")
Steps = Generator[float, None, Result]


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
