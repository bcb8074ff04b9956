"""How opaque a material's nodes make a solid pixel of its image, and whether they add."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...geometry.arrays import Floats
from ..animation import Watches
from .nodes import Wire, is_clear

Formula = Callable[[Floats], Any]
"""From the object's colour alpha on each tick to a value on each tick."""

_MAX_NODES = 200

_MATH: dict[str, Callable[..., Any]] = {
    "ADD": lambda a, b, *_: a + b,
    "SUBTRACT": lambda a, b, *_: a - b,
    "MULTIPLY": lambda a, b, *_: a * b,
    "MULTIPLY_ADD": lambda a, b, *c: a * b + c[0],
    "DIVIDE": lambda a, b, *_: np.divide(a, b),
    "POWER": lambda a, b, *_: np.power(a, b),
    "MINIMUM": lambda a, b, *_: np.minimum(a, b),
    "MAXIMUM": lambda a, b, *_: np.maximum(a, b),
    "LESS_THAN": lambda a, b, *_: 1.0 * np.less(a, b),
    "GREATER_THAN": lambda a, b, *_: 1.0 * np.greater(a, b),
    "ROUND": lambda a, *_: np.floor(a + 0.5),
    "ABSOLUTE": lambda a, *_: np.abs(a),
    "SINE": lambda a, *_: np.sin(a),
    "COSINE": lambda a, *_: np.cos(a),
}


def _opaque(_alpha: Floats) -> float:
    return 1.0


def _clear(_alpha: Floats) -> float:
    return 0.0


def _mix(share: Any, first: Any, second: Any) -> Any:
    return first + np.clip(share, 0, 1) * (second - first)


def _of(function: Callable[..., Any], *parts: Formula) -> Formula:
    return lambda alpha: function(*(part(alpha) for part in parts))


class Opacity:
    def __init__(self, shader: Wire | None, image: Any, watches: Watches) -> None:
        self.additive = False
        self.unknown_node = ""
        """A node that varies the opacity in a way that one number for the sprite cannot."""
        self._image, self._watches = image, watches
        self._reads_object_alpha = False
        self._visits = 0
        self._formula = self._shader(shader, adding=False) if shader else _opaque

    def follow(self, values: Floats) -> None:
        """For a material without nodes."""
        self._formula = lambda _alpha: values

    def at(self, object_alpha: Floats) -> Floats:
        with np.errstate(all="ignore"):
            value = self._formula(object_alpha)
        if self._formula is not _opaque:
            value = np.nan_to_num(value, posinf=0).clip(0, 1)  # As Blender divides by zero.
        faded = value if self._reads_object_alpha else value * object_alpha
        return np.asarray(faded, np.float32).clip(0, 1)

    def _shader(self, wire: Wire, adding: bool) -> Formula:
        if self._too_deep(wire):
            return _opaque
        if is_clear(wire):
            return _clear
        if wire.kind == "MIX_SHADER":
            first, second = (self._shader(wire.input(k), adding) for k in (1, 2))
            if first is second:
                return first
            share = self._value(wire.input(0))
            return _of(_mix, share, first, second) if share else _of(np.maximum, first, second)
        if wire.kind == "ADD_SHADER":
            solid = [part for part in wire.inputs() if part.kind and not is_clear(part)]
            if len(solid) == 1 and any(map(is_clear, wire.inputs())):
                self.additive = True
                return self._shader(solid[0], adding=True)
            return self._shader(solid[0], adding) if solid else _clear
        if wire.kind == "BSDF_PRINCIPLED":
            return self._value(wire.input("Alpha")) or _opaque
        if wire.kind == "EMISSION" and adding:
            return self._value(wire.input("Strength")) or _opaque
        return _opaque

    def _value(self, wire: Wire) -> Formula | None:
        """None where it cannot be worked out."""
        node, socket, kind = wire.node, wire.socket, wire.kind
        if self._too_deep(wire):
            return None
        if kind in {"", "VALUE"} and hasattr(socket, "default_value"):
            read = (lambda: socket.default_value) if socket.type == "VALUE" else None
            values = self._watches.add(read or (lambda: np.mean(socket.default_value)), socket)
            return lambda _alpha: values
        if kind == "TEX_IMAGE" and socket.identifier == "Alpha" and node.image == self._image:
            return _opaque  # The sprite's own pixels carry it.
        if kind == "OBJECT_INFO" and socket.identifier == "Alpha":
            self._reads_object_alpha = True
            return lambda alpha: alpha
        if (function := _function(node) if kind else None) is None:
            self.unknown_node = node.name
            return None
        parts = [self._value(part) for part in wire.inputs()]
        if None in parts and getattr(node, "operation", "") != "MULTIPLY":
            return None
        return _of(function, *(part or _opaque for part in parts))

    def _too_deep(self, wire: Wire) -> bool:
        self._visits += 1
        if self._visits > _MAX_NODES:
            self.unknown_node = wire.node.name
        return self._visits > _MAX_NODES


def _function(node: Any) -> Callable[..., Any] | None:
    """What a node does to its inputs."""
    if node.type == "MATH" and (math := _MATH.get(node.operation)):
        return (lambda *parts: np.clip(math(*parts), 0, 1)) if node.use_clamp else math
    if node.type == "MIX" and node.data_type == "FLOAT":
        return _mix
    if node.type == "INVERT":
        return lambda share, value: _mix(share, value, 1 - value)
    if node.type == "CLAMP":
        return lambda value, low, high: np.clip(value, low, high)
    if node.type == "MAP_RANGE" and (node.interpolation_type, node.data_type) == (
        "LINEAR",
        "FLOAT",
    ):
        return lambda value, a, b, low, high, *_: _mix(np.divide(value - a, b - a), low, high)
    return None
