"""One sprite's Explod parameters, as expressions of its curves."""

from collections.abc import Sequence

from ..effect.model import Blend, Sprite
from ..effect.ordering.occlusion import NEAREST
from ..effect.ordering.priorities import CLEAR_OF_PLAYERS
from ..effect.ordering.tables import PLACE_BITS, PLACES_ACROSS, PLACES_DOWN
from ..geometry import quaternions
from ..geometry.euler import Angles
from ..mugen.controllers import Parameters
from ..mugen.engine import FULL_ALPHA, MUGEN_FOCAL_PIXELS
from ..mugen.expression.build import Formula, assign, binary, call, dot, formula, nodes
from ..mugen.expression.tokens import most_tokens
from ..mugen.expression.tree import Number, Piecewise, Word
from .anchors import explod_origin
from .conversion import RADIANS, convert, quaternion_to_xyz, steering_formula, turn
from .curves import Curves
from .variables import Shared, angle_fvars

_ZERO = Number(0)
# The most tokens that a curve may have where two, or eight, share an expression.
_TOKENS_OF_TWO, _TOKENS_OF_EIGHT = 48, 10
_LARGEST_WINDOW = 3840
_DEPTH_STEPS = 16  # Per pixel, where the order is worked out in the game.


class ExplodParameters:
    """The `values` of one controller, which hold once `scratch.assignments` have run."""

    def __init__(
        self, sprite: Sprite, curves: Curves[Formula], shared: Shared, slot: tuple[int, int]
    ) -> None:
        """`slot` is the sprite's number, and how many there are."""
        if shared.options.pasted:
            curves = curves.map(lambda curve: _compact(curve, _TOKENS_OF_TWO))
        self.sprite, self.curves, self.shared = sprite, curves, shared
        self.scratch = shared.scratch.fork()
        steered = shared.options.steering.used
        self.angles, self.turn = self._orientation()
        self.position = self._steered_position() if steered else [*curves.position]
        if curves.side is not None:
            self.position = [self.scratch.keep(part) for part in self.position]
        elif curves.priority is None:
            self.position[2] = self.scratch.keep(self.position[2])
        self.scale = [part * shared.size for part in curves.scale]
        self.values: Parameters = {
            **self._placement(),
            **{
                name: nodes(value)
                for name, value in zip(Angles.XYZ.names, self.angles, strict=True)
            },
            "sprpriority": nodes(
                self._sorted_priority(*slot)
                if curves.priority is None
                else curves.priority + self._shift()
            ),
            **self._blending(),
        }

    def _orientation(self) -> tuple[list[Formula], list[Formula]]:
        """Returns the XYZ angles, and the quaternion if they come from one."""
        keep, first = self.scratch.keep, self.shared.options.yxy_fvar
        if self.curves.system is None:
            angles = [self.scratch.take() for _ in range(3)]
            parts = [self.scratch.take() for _ in range(4)]
            work = self.scratch.fork()
            own = [work.keep(part) for part in self.curves.rotation]
            if self.sprite.twist.strip():
                twist = turn("y", work.keep(steering_formula(self.sprite.twist)))
                own = [
                    work.keep(part) for part in quaternions.product(own, [*map(work.keep, twist)])
                ]
            product = quaternions.product(self.shared.turn, own)
            self.scratch.assignments += [*work.assignments, *map(assign, parts, product)]
            self.scratch.assignments += quaternion_to_xyz(parts, angles)
            return angles, parts
        if first is not None:
            yxy, angles = angle_fvars(first)
            if self.curves.rotation:  # Keyframes set and convert the fvars in other controllers.
                self.scratch.assignments += map(assign, yxy, self.curves.rotation)
                self.scratch.assignments += convert(yxy, Angles.YXY, Angles.XYZ, angles)
            return angles, []
        x, y, z = self.curves.rotation
        return ([x, y, z] if self.curves.side is None else [keep(x), keep(y), z]), []

    def _steered_position(self) -> list[Formula]:
        keep, shared = self.scratch.keep, self.shared
        pivot = (*shared.options.steering.pivot, 0)
        arm = [keep(own - part) for own, part in zip(self.curves.position, pivot, strict=True)]
        return [
            keep(dot(row, arm) * shared.size + part)
            for row, part in zip(shared.matrix, pivot, strict=True)
        ]

    def _placement(self) -> Parameters:
        """Returns `pos` and `scale`. An Explod has no depth, so both imitate perspective."""
        keep, shared = self.scratch.keep, self.shared
        (x, y, z), (width, height) = self.position, self.scale
        if width == height:
            width = height = keep(width)
        if shared.perspective and z.node != _ZERO:
            distance = 1 + z / shared.focal_length
            if self._may_pass_eye():
                near = binary("<", distance, round(1 - NEAREST, 6))
                distance = call("cond", near, 1e9, distance)
            distance = keep(distance)
            x, y = (
                eye + (part - eye) / distance for part, eye in zip((x, y), shared.eye, strict=True)
            )
            width, height = width / distance, height / distance
        if self.curves.side is not None:
            width = call("cond", self._faces_eye(self.curves.side), width, 0)
        if shared.cover != formula(1):
            x, y = x * shared.cover, shared.eye[1] + (y - shared.eye[1]) * shared.cover
            width, height = width * shared.cover, height * shared.cover
        left, top = explod_origin(shared.options)
        return {"pos": nodes(x + left, y + top), "scale": nodes(width, height)}

    def _may_pass_eye(self) -> bool:
        """Whether steering, or a window larger than the Game Size, may bring it to the eye."""
        options = self.shared.options
        if options.steering.used:
            return True
        nearest = -NEAREST * MUGEN_FOCAL_PIXELS * options.screen.local_width / _LARGEST_WINDOW
        return options.fits_any_window and bool(self.sprite.position[:, 2].min() < nearest)

    def _faces_eye(self, side: Formula) -> Formula:
        shared = self.shared
        tip, swing = (_compact(angle) * RADIANS for angle in self.angles[:2])
        if shared.perspective:
            x, y, z = map(_compact, self.position)
            upright = call("sin", tip) * (y - shared.eye[1]) + call("cos", tip) * (
                z + shared.focal_length
            )
            towards = call("cos", swing) * upright - call("sin", swing) * (x - shared.eye[0])
        else:
            towards = call("cos", swing) * call("cos", tip)
        return binary(">", _compact(side) * towards, 0)

    def _shift(self) -> Formula:
        """Returns what the player's place on screen adds to the priority."""
        if not self.curves.shifts:
            return formula(0)
        # As directions, since the eye's distance changes with the zoom and the window.
        planned = self.shared.options.eye
        eye = [part / self.shared.focal_length for part in self.shared.eye]
        reach = [part / planned.focal_length for part in planned.reach]
        shifts = [self.curves.shifts.get(place, formula(0)) for place in range(len(PLACE_BITS))]
        rows = [
            _by_place(eye[0], reach[0], PLACES_ACROSS, shifts[start : start + len(PLACES_ACROSS)])
            for start in range(0, len(shifts), len(PLACES_ACROSS))
        ]
        return _by_place(eye[1], reach[1], PLACES_DOWN, rows)

    def _sorted_priority(self, number: int, total: int) -> Formula:
        """Returns a priority that the game works out from the depth. `number` breaks ties."""
        depth = self._distance() if self.shared.options.steering.used else self.position[2]
        depth = self.scratch.keep(depth)
        clear = call(
            "cond", binary(">", depth, 0), number - CLEAR_OF_PLAYERS, number + CLEAR_OF_PLAYERS
        )
        return call("floor", depth * -_DEPTH_STEPS) * total + clear

    def _distance(self) -> Formula:
        """Returns how much further from the eye the sprite's middle is than the player's axis.

        Unlike depth, that orders the faces of a regular solid rightly from every place.
        """
        keep, shared, art = self.scratch.keep, self.shared, self.sprite.art
        middle = self.position
        off_centre = art.polygon.mean(axis=0, dtype=float).round(3).tolist()
        if max(map(abs, off_centre)) > 0.5:
            arm = [
                keep(scale * offset) for scale, offset in zip(self.scale, off_centre, strict=True)
            ]
            rows = quaternions.matrix_rows(*self.turn)
            middle = [keep(p + dot(row[:2], arm)) for p, row in zip(middle, rows, strict=True)]
        x, y, z = middle
        if not shared.perspective:
            return z
        squares = x * (x - 2 * shared.eye[0]) + y * (y - 2 * shared.eye[1]) + z * z
        return z + squares / (2 * shared.focal_length)

    def _blending(self) -> Parameters:
        """Returns `trans` and `alpha`, whose two values weigh the sprite and the screen."""
        alpha, lit, blend = self.curves.alpha, self.curves.lit_alpha, self.sprite.blend
        if blend is Blend.SUBTRACT:
            return {"trans": (Word("sub"),)}
        if blend is Blend.ADD and self.shared.options.for_own_explod:
            return {"trans": (Word("add"),)}  # MUGEN then keeps the author's own alpha.
        if blend is Blend.NORMAL and alpha is None and lit is None:
            return {}
        alpha = formula(FULL_ALPHA) if alpha is None else alpha
        if blend is Blend.ADD:
            pair = nodes(_rounded(alpha), FULL_ALPHA)
        else:
            cover = _rounded(self.scratch.keep(alpha) if lit is None else alpha)
            whole = cover.node.value if isinstance(cover.node, Number) else cover
            pair = nodes(cover if lit is None else _rounded(lit), FULL_ALPHA - whole)
        return {"trans": (Word("addalpha"),), "alpha": pair}


def _rounded(value: Formula) -> Formula:
    """Rounds to an int, as a float there would fill MUGEN's debug display with warnings."""
    if isinstance(value.node, Number):
        return formula(round(value.node.value))
    return call("floor", value + 0.5)


def _compact(value: Formula, tokens: int = _TOKENS_OF_EIGHT) -> Formula:
    """Wraps a long polynomial in `cond`, where it counts as one token toward MUGEN's limit."""
    node = value.node
    if isinstance(node, Piecewise) and len(node.pieces) == 1 and most_tokens(node) > tokens:
        return call("cond", 1, value, 0)
    return value


def _by_place(
    eye: Formula, reach: float, places: Sequence[float], values: list[Formula]
) -> Formula:
    """Picks the value for the place that the eye is nearest to."""
    result = values[-1]
    for index in reversed(range(len(values) - 1)):
        if values[index] != values[index + 1]:
            border = round((places[index] + places[index + 1]) / 2 * reach, 3)
            result = call("cond", binary("<", eye, border), values[index], result)
    return result
