"""The values that all of an effect's controllers share, and the variables that hold them."""

import math

from ..geometry import quaternions
from ..messages import UserError
from ..mugen.engine import FVAR_COUNT, Engine
from ..mugen.expression.build import Formula, assign, formula, fvar
from ..mugen.expression.tree import Binary, Call, Number, Unary
from .anchors import eye_place, view_width
from .conversion import steering_formula, turn
from .options import Format, Options
from .window import Window


class Scratch:
    """Keeps values in a helper's free fvars. Pasted code has none, and repeats its formulas."""

    def __init__(self, free: list[int] | None) -> None:
        self.free = free
        self.assignments: list[Binary] = []

    def take(self) -> Formula:
        assert self.free is not None
        if not self.free:
            raise UserError(
                "The effect needs more fvars than a helper has. Do without YXY in fvars."
            )
        return fvar(self.free.pop(0))

    def keep(self, value: Formula) -> Formula:
        """Returns something short that stands for `value`, to use more than once."""
        match value.node:
            case Number() | Call("fvar") | Unary("-", Call("fvar")):
                return value
        return value if self.free is None else self.store(value)

    def store(self, value: Formula) -> Formula:
        variable = self.take()
        self.assignments.append(assign(variable, value))
        return variable

    def fork(self) -> "Scratch":
        """Returns a copy for one controller, whose variables the next may use again."""
        return Scratch(None if self.free is None else list(self.free))


class Shared:
    """The values that all sprites use. A helper runs `scratch.assignments` first on each tick."""

    def __init__(self, options: Options, clock: Formula, has_depth: bool, turns: bool) -> None:
        self.options, self.clock = options, clock
        self.perspective = math.isfinite(options.focal_length)
        yxy = (
            ()
            if options.yxy_fvar is None or options.steering.used
            else range(options.yxy_fvar, options.yxy_fvar + 6)
        )
        free = [index for index in range(FVAR_COUNT) if index not in yxy]
        self.scratch = Scratch(None if options.pasted else free)

        self.focal_length = focal_length(options)
        self.lens: Formula | None = None
        """Ikemen's `focallength`, where it has to agree with the depths on every tick."""
        self.window: Window | None = None
        self.eye = eye_place(options)
        if has_depth and self.perspective:
            self._look(turns)
        self._steer()
        self.cover = formula(1)
        """The factor that enlarges a backdrop about the middle of the screen."""

    def _look(self, turns: bool) -> None:
        """Sets up the eye. The window is measured only if a sprite turns, as only then it shows.

        ZSS measures nothing: an older Ikemen would refuse the parameter that does it there.
        """
        options, keep = self.options, self.scratch.keep
        if turns and not options.pasted and options.format is Format.CNS:
            self.window = Window(options)
            self.focal_length = self.window.focal_length(self.focal_length)
        self.focal_length = keep(self.focal_length)
        self.eye = (keep(self.eye[0]), keep(self.eye[1]))
        self.lens = self.window.lens(self.focal_length) if self.window else self.focal_length

    def _steer(self) -> None:
        steering, keep = self.options.steering, self.scratch.keep
        self.size = keep(steering_formula(steering.scale)) if steering.scale.strip() else formula(1)
        turns = {"y": steering.yaw, "x": steering.pitch, "z": steering.roll}
        # The product takes the next four fvars. Those after them are only borrowed to work it out.
        work = Scratch(None if self.scratch.free is None else self.scratch.free[4:])
        product = [formula(part) for part in (1, 0, 0, 0)]
        for axis, text in turns.items():
            if text.strip():
                parts = turn(axis, work.keep(steering_formula(text)))
                product = quaternions.product(product, [work.keep(part) for part in parts])
        self.scratch.assignments += work.assignments
        self.turn = [
            part if isinstance(part.node, Number) else self.scratch.store(part) for part in product
        ]
        self.matrix = [[keep(cell) for cell in row] for row in quaternions.matrix_rows(*self.turn)]


def angle_fvars(first: int) -> tuple[list[Formula], list[Formula]]:
    """Returns the fvars for y1, x2 and y3, and the next three, which take the XYZ angles."""
    return [fvar(first + i) for i in range(3)], [fvar(first + i) for i in range(3, 6)]


def focal_length(options: Options) -> Formula:
    """Returns the focal length in local pixels.

    MUGEN's eye stays 2000 screen pixels away, so it recedes as the camera zooms out.
    GameWidth grows in step with that. CameraZoom would not load in a character older than 1.1.
    """
    if options.target is Engine.MUGEN:
        return view_width(options) * round(options.focal_length / options.screen.local_width, 7)
    finite = math.isfinite(options.focal_length)
    return formula(round(float(options.focal_length), 4) if finite else 0)
