"""What the timeline changes: which properties, and their values from tick to tick."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from ...geometry.arrays import Floats
from ...hashing import digest
from .compat import curves_in


def keyed_curves(block: Any) -> Iterator[Any]:
    """Yields the F-curves of a data-block's action and NLA strips."""
    animation = getattr(block, "animation_data", None)
    if animation is None:
        return
    users = [animation, *(strip for track in animation.nla_tracks for strip in track.strips)]
    while users:
        user = users.pop()
        users.extend(getattr(user, "strips", ()))
        yield from curves_in(user)


def driven_curves(block: Any) -> Iterable[Any]:
    animation = getattr(block, "animation_data", None)
    return animation.drivers if animation else ()


def animated_paths(block: Any) -> set[str]:
    return {curve.data_path for curve in (*keyed_curves(block), *driven_curves(block))}


class Watches:
    """Single numbers, read again on every tick only if they can change."""

    def __init__(self, ticks: int) -> None:
        self.ticks = ticks
        self._moving: list[tuple[Floats, Callable[[], float]]] = []

    def add(self, read: Callable[[], float], owner: Any) -> Floats:
        """Returns an array that fills as the ticks are recorded. `owner` is what is read."""
        if getattr(owner.id_data, "animation_data", None) is None:
            return np.broadcast_to(np.float32(read()), self.ticks)
        values = np.full(self.ticks, read(), np.float32)
        self._moving.append((values, read))
        return values

    def add_all(self, block: Any, but: tuple[str, ...] = ()) -> list[Floats]:
        """Watches each of a block's keyed or driven numbers, `but` for paths that start so."""
        found = []
        for curve in (*keyed_curves(block), *driven_curves(block)):
            read = partial(_number, block, curve.data_path, curve.array_index)
            with suppress(ValueError, TypeError, IndexError):  # Keys may outlive their node.
                found += [] if curve.data_path.startswith(but) else [self.add(read, block)]
        return found

    def record(self, tick: int) -> None:
        for values, read in self._moving:
            values[tick] = read()


class UnkeyedEdits:
    """The present value of everything with keys, since a change of frame overwrites it."""

    def __init__(self, blocks: Iterable[Any]) -> None:
        self._values: list[tuple[Any, str, Any]] = []
        for block in blocks:
            for path in {curve.data_path for curve in keyed_curves(block)}:
                with suppress(ValueError):  # Keys may outlive their bone or modifier.
                    self._values.append((block, path, _value(block, path)))

    def restore(self) -> None:
        for block, path, value in self._values:
            if _value(block, path) == value:
                continue
            custom = path.endswith('"]')
            head, _, name = path.rpartition('["' if custom else ".")
            owner = block.path_resolve(head) if head else block
            if custom:
                owner[name[:-2].replace('\\"', '"').replace("\\\\", "\\")] = value
                block.update_tag()
            elif name.isidentifier():
                setattr(owner, name, value)


def _number(block: Any, path: str, index: int) -> float:
    value = _value(block, path)
    if isinstance(value, str):  # An enum.
        return int(digest([value], 6), 16)
    return float(value[index] if isinstance(value, tuple) else value)


def _value(block: Any, path: str) -> Any:
    value = block.path_resolve(path)
    return value if isinstance(value, str) or not hasattr(value, "__len__") else tuple(value)
