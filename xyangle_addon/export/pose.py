"""One sprite's Explod parameters, as expressions of its curves."""

from collections.abc import Sequence

from ..effect.model import Blend, Sprite
from ..effect.ordering.occlusion import NEAREST
from ..effect.ordering.priorities import CLEAR_OF_PLAYERS
from ..effect.ordering.tables import PLACES_ACROSS, PLACES_DOWN
from ..geometry import quaternions
from ..geometry.euler import Angles
from ..mugen.controllers import Parameters
from ..mugen.engine import FULL_ALPHA
from ..mugen.expression.build import Formula, assign, binary, call, dot, formula, fvar, nodes
from ..mugen.expression.tokens import most_tokens
from ..mugen.expression.tree import Number, Piecewise, Word
from .channels import ALPHA, POSITION, QUATERNION, SCALE
from .conversion import RADIANS, convert, quaternion_to_xyz, steering_formula, turn
from .rig import Rig

PRIORITY = "priority"
SIDE = "side"
"""A curve that only sprites have whose back, which is not drawn, may turn to the eye."""
_ZERO = Number(0)
# The most tokens that a curve may have where two, or eight, share an expression.
_TOKENS_OF_TWO, _TOKENS_OF_EIGHT = 48, 10
_DEPTH_STEPS = 16  # Per pixel, where the order is worked out in the game.


SHIFTS = tuple(f"shift {place}" for place in range(len(PLACES_ACROSS) * len(PLACES_DOWN)))
"""Curves to add to the priority, where the order depends on the player's place on screen."""


class Pose:
    """`parameters` hold once `scratch.assignments` have run."""

    def __init__(
        self,
        sprite: Sprite,
        curves: dict[str, Formula],
        rig: Rig,
        fades: bool,
        slot: tuple[int, int],
    ) -> None:
        """`slot` is the sprite's number, and how many there are."""
        if rig.options.state is None:
            curves = {name: _compact(curve, _TOKENS_OF_TWO) for name, curve in curves.items()}
        self.sprite, self.curves, self.rig = sprite, curves, rig
        self.scratch = rig.shared.fork()
        self.fades, self.culled = fades, SIDE in curves
        self.follows_eye = False
        steered = rig.options.steering.used
        self.angles, self.turn = self._orientation()
        self.position = self._steered_position() if steered else [curves[n] for n in POSITION]
        if self.culled:
            self.position = [self.scratch.keep(part) for part in self.position]
        elif PRIORITY not in curves:
            self.position[2] = self.scratch.keep(self.position[2])
        self.scale = [curves[name] * rig.size for name in SCALE]
        self.parameters: Parameters = {
            **self._placement(),
            **{
                name: nodes(value)
                for name, value in zip(Angles.XYZ.names, self.angles, strict=True)
            },
            "sprpriority": nodes(
                self._priority() if PRIORITY in curves else self._sorted_priority(*slot)
            ),
            **self._blending(),
        }

    def _orientation(self) -> tuple[list[Formula], list[Formula]]:
        """XYZ angles, and the quaternion if they come from one."""
        keep, first = self.scratch.keep, self.rig.options.yxy_fvar
        if QUATERNION[0] in self.curves:
            angles = [self.scratch.take() for _ in range(3)]
            parts = [self.scratch.take() for _ in QUATERNION]
            work = self.scratch.fork()
            own = [work.keep(self.curves[name]) for name in QUATERNION]
            if self.sprite.twist.strip():
                twist = turn("y", work.keep(steering_formula(self.sprite.twist)))
                own = [
                    work.keep(part) for part in quaternions.product(own, [*map(work.keep, twist)])
                ]
            product = quaternions.product(self.rig.turn, own)
            self.scratch.assignments += [*work.assignments, *map(assign, parts, product)]
            self.scratch.assignments += quaternion_to_xyz(parts, angles)
            return angles, parts
        if first is not None:
            yxy, angles = ([fvar(first + offset + i) for i in range(3)] for offset in (0, 3))
            self.scratch.assignments += map(assign, yxy, (self.curves[n] for n in Angles.YXY.names))
            self.scratch.assignments += convert(yxy, Angles.YXY, Angles.XYZ, angles)
            return angles, []
        x, y, z = (self.curves[name] for name in Angles.XYZ.names)
        return ([keep(x), keep(y), z] if self.culled else [x, y, z]), []

    def _steered_position(self) -> list[Formula]:
        keep, rig = self.scratch.keep, self.rig
        pivot = (*rig.options.steering.pivot, 0)
        arm = [keep(self.curves[name] - part) for name, part in zip(POSITION, pivot, strict=True)]
        return [
            keep(dot(row, arm) * rig.size + part)
            for row, part in zip(rig.matrix, pivot, strict=True)
        ]

    def _placement(self) -> Parameters:
        """An Explod has no depth, so it is moved toward the eye's line and shrunk to match."""
        keep, rig = self.scratch.keep, self.rig
        (x, y, z), (width, height) = self.position, self.scale
        if width == height:
            width = height = keep(width)
        if rig.perspective and z.node != _ZERO:
            self.follows_eye = True
            distance = 1 + z / rig.focal_length
            if rig.options.steering.used:  # It may be turned toward the eye, and past it.
                near = binary("<", distance, round(1 - NEAREST, 6))
                distance = call("cond", near, 1e9, distance)
            distance = keep(distance)
            x, y = (
                eye + (part - eye) / distance for part, eye in zip((x, y), rig.eye, strict=True)
            )
            width, height = width / distance, height / distance
        if self.culled:
            width = call("cond", self._faces_eye(), width, 0)
        return {"pos": nodes(x, y), "scale": nodes(width, height)}

    def _faces_eye(self) -> Formula:
        rig = self.rig
        tip, swing = (_compact(angle) * RADIANS for angle in self.angles[:2])
        if rig.perspective:
            self.follows_eye = True
            x, y, z = map(_compact, self.position)
            upright = call("sin", tip) * (y - rig.eye[1]) + call("cos", tip) * (
                z + rig.focal_length
            )
            towards = call("cos", swing) * upright - call("sin", swing) * (x - rig.eye[0])
        else:
            towards = call("cos", swing) * call("cos", tip)
        return binary(">", _compact(self.curves[SIDE]) * towards, 0)

    def _priority(self) -> Formula:
        if self.curves.keys().isdisjoint(SHIFTS):
            return self.curves[PRIORITY]
        self.follows_eye = True
        eye, reach = self.rig.eye, self.rig.options.eye.reach
        shifts = [self.curves.get(name, formula(0)) for name in SHIFTS]
        rows = [
            _by_place(eye[0], reach[0], PLACES_ACROSS, shifts[start : start + len(PLACES_ACROSS)])
            for start in range(0, len(shifts), len(PLACES_ACROSS))
        ]
        shift = _by_place(eye[1], reach[1], PLACES_DOWN, rows)
        return self.curves[PRIORITY] + shift

    def _sorted_priority(self, number: int, total: int) -> Formula:
        """By depth, which the game works out; `number` breaks ties."""
        depth = self._distance() if self.rig.options.steering.used else self.position[2]
        depth = self.scratch.keep(depth)
        clear = call(
            "cond", binary(">", depth, 0), number - CLEAR_OF_PLAYERS, number + CLEAR_OF_PLAYERS
        )
        return call("floor", depth * -_DEPTH_STEPS) * total + clear

    def _distance(self) -> Formula:
        """How much further from the eye the sprite's middle is than the player's axis.

        Unlike depth, that orders the faces of a regular solid rightly from every place.
        """
        keep, rig, art = self.scratch.keep, self.rig, self.sprite.art
        middle = self.position
        off_centre = art.polygon.mean(axis=0, dtype=float).round(3).tolist()
        if max(map(abs, off_centre)) > 0.5:
            arm = [
                keep(scale * offset) for scale, offset in zip(self.scale, off_centre, strict=True)
            ]
            rows = quaternions.matrix_rows(*self.turn)
            middle = [keep(p + dot(row[:2], arm)) for p, row in zip(middle, rows, strict=True)]
        x, y, z = middle
        if not rig.perspective:
            return z
        squares = x * (x - 2 * rig.eye[0]) + y * (y - 2 * rig.eye[1]) + z * z
        return z + squares / (2 * rig.focal_length)

    def _blending(self) -> Parameters:
        alpha, blend = self.curves[ALPHA], self.sprite.blend
        if blend is Blend.SUBTRACT:
            return {"trans": (Word("sub"),)}
        if blend is Blend.NORMAL:
            if not self.fades:
                return {}
            alpha = self.scratch.keep(alpha)
        if isinstance(alpha.node, Number):
            alpha = formula(round(alpha.node.value))
        else:  # A float where MUGEN wants an int fills its debug display with warnings.
            alpha = call("floor", alpha + 0.5)
        behind = FULL_ALPHA - alpha if blend is Blend.NORMAL else FULL_ALPHA
        return {"trans": (Word("addalpha"),), "alpha": nodes(alpha, behind)}


def _compact(value: Formula, tokens: int = _TOKENS_OF_EIGHT) -> Formula:
    """Inside `cond`, a long polynomial counts as one toward MUGEN's limit on an expression."""
    node = value.node
    if isinstance(node, Piecewise) and len(node.pieces) == 1 and most_tokens(node) > tokens:
        return call("cond", 1, value, 0)
    return value


def _by_place(
    eye: Formula, reach: float, places: Sequence[float], values: list[Formula]
) -> Formula:
    """The value for the place that the eye is nearest to."""
    result = values[-1]
    for index in reversed(range(len(values) - 1)):
        if values[index] != values[index + 1]:
            border = round((places[index] + places[index + 1]) / 2 * reach)
            result = call("cond", binary("<", eye, border), values[index], result)
    return result
