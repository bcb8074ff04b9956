"""How opaque a material's nodes make a solid pixel of its image, and whether they add."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .....geometry.arrays import Floats
from ....common.animation import Watches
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
        self._pixel_alpha = 1.0
        """Of the image. A sprite's own pixels carry the rest."""
        self._from_image: set[Formula | None] = set()
        self._bends_image = False
        self._formula = self._shader(shader, adding=False) if shader else _opaque

    def follow(self, values: Floats) -> None:
        """For a material without nodes."""
        self._formula = lambda _alpha: values

    def only_fades_image(self) -> bool:
        """Whether each pixel is its image's alpha times one number, unlike a dissolve."""
        if not self._from_image:
            return True
        found = []
        for self._pixel_alpha in (0.0, 0.5, 1.0):
            found.append(self.at(np.ones(1, np.float32))[0])
        return not self._bends_image and bool(np.allclose(found, np.linspace(0, found[-1], 3)))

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
            self._from_image.add(self._image_alpha)
            return self._image_alpha
        if kind == "OBJECT_INFO" and socket.identifier == "Alpha":
            self._reads_object_alpha = True
            return lambda alpha: alpha
        if (function := _function(node) if kind else None) is None:
            self.unknown_node = node.name
            return None
        parts = [self._value(part) for part in wire.inputs()]
        multiplies = getattr(node, "operation", "") == "MULTIPLY"
        if None in parts and not multiplies:
            return None
        result = _of(function, *(part or _opaque for part in parts))
        if not self._from_image.isdisjoint(parts):
            self._from_image.add(result)
            self._bends_image |= not multiplies  # With keys, this frame's numbers may not show it.
        return result

    def _image_alpha(self, _alpha: Floats) -> float:
        return self._pixel_alpha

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
