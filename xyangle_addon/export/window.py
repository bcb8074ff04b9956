"""Finding out in the game how the window changes the perspective.

No trigger gives the window's size. But MUGEN puts a helper with `postype = right` on the last
screen pixel, so its distance from the edge is the width of one. This gauge is a second helper in
the effect's own state, and destroys itself on the tick that it is made.
"""

from dataclasses import dataclass

from ..mugen.controllers import Controller, Parameters
from ..mugen.engine import MAX_NUMBER, MUGEN_FOCAL_PIXELS
from ..mugen.expression.build import Formula, assign, binary, call, negation, nodes
from ..mugen.expression.printer import print_expression
from ..mugen.expression.tree import Binary, Call, Number, Redirect, Word
from .anchors import view_width
from .options import Options

GAUGE_ID = MAX_NUMBER + 1
"""Past every number that an effect's own helper can have."""
_WIDEST_WINDOW = 8000
_OUT_OF_REACH = -10_000
_ANY_PAUSE = {"pausemovetime": nodes(9), "supermovetime": nodes(9)}
_MEASURED, _WIDTH, _NARROWING = (call("var", index) for index in (5, 6, 7))
_WHOLE = 1000
# In Ikemen the fight takes the stage's shape. In a window narrower than that, the focal length acts
# longer by the ratio of the two.
_READ_NARROWING = Word(
    f"floor(min({_WHOLE},0.5+{_WHOLE}*GameHeight/GameWidth"
    "*gameOption(Video.GameWidth)/gameOption(Video.GameHeight)))"
)


@dataclass(frozen=True)
class Window:
    """Measures the window for a self-contained effect, and keeps it in var(5) to var(7)."""

    options: Options

    def focal_length(self, assumed: Formula) -> Formula:
        measured = view_width(self.options) * MUGEN_FOCAL_PIXELS / _WIDTH
        return measured if self.options.fits_any_window else assumed

    def lens(self, focal_length: Formula) -> Formula:
        """Returns the `focallength` that gives Ikemen this focal length."""
        return focal_length * _NARROWING / float(_WHOLE)

    def assumed(self) -> list[Binary]:
        """Assigns the values for the Game Size, which hold until there is room for the gauge."""
        width = [assign(_WIDTH, self.options.screen.size[0])] * self.options.fits_any_window
        return [*width, assign(_NARROWING, _WHOLE)]

    def controllers(self) -> list[Controller]:
        """Returns the controllers that make and read the gauge. They retry until that works."""
        options = self.options
        assert options.state is not None
        parameters: Parameters = {
            "stateno": nodes(options.state),
            "id": nodes(GAUGE_ID),
            "postype": (Word("right"),),
            "pos": nodes(0, _OUT_OF_REACH),
            **_ANY_PAUSE,
        }
        # MUGEN and older Ikemen would refuse `gameOption`, but they skip this parameter.
        text = print_expression(assign(_NARROWING, _READ_NARROWING))
        parameters["ownprojectile"] = (Word(f"({text})*0"),)
        waiting = negation(_MEASURED).node
        make = Controller("Helper", [[waiting]], parameters, label="Measure the window")
        read = Controller("Null", [[waiting, call("NumHelper", GAUGE_ID).node]], label="Read it")
        read.assignments = [assign(_MEASURED, 1)]
        if self.options.fits_any_window:
            local = options.screen.local_width
            pixel = _of_gauge("ScreenPos x") - 2 * _of_gauge("Pos x")
            # Ikemen puts the gauge on the very edge, and takes any focal length that it is given.
            in_mugen = binary(">", pixel, round(local / _WIDEST_WINDOW, 6))
            width = call("floor", float(local) / pixel + 0.5)
            read.assignments.append(assign(_WIDTH, call("cond", in_mugen, width, _WIDTH)))
        return [make, read]


def gauge_exit() -> Controller:
    """Returns the state's first controller, which ends the gauge before it runs any other."""
    return Controller("DestroySelf", [[call("IsHelper", GAUGE_ID).node]], label="Only a gauge")


def _of_gauge(trigger: str) -> Formula:
    return Formula(Redirect(Call("helper", (Number(GAUGE_ID),)), Call(trigger)))
