"""Keeping an effect at its anchor: the player, the stage, the opponent or the screen."""

from dataclasses import replace

import numpy as np

from ..effect.model import Effect
from ..geometry.arrays import Floats
from ..mugen.controllers import Controller
from ..mugen.engine import Screen
from ..mugen.expression.build import Formula, assign, binary, call, formula, negation, parent
from ..mugen.expression.tree import Call, Redirect, Word
from .helper_parts import OPPONENT, STARTER, STARTER_LIVES, controller
from .options import AXIS_ON_SCREEN, Anchor, Options


def opponent_distance(screen: Screen) -> float:
    """How far ahead of the player the scene has the opponent."""
    return screen.local_width / 4


def anchor_path(options: Options, travel: Floats) -> Floats:
    """Where the scene has the anchor on each tick. `travel` (ticks, 2) is the player's way."""
    match options.anchor:
        case Anchor.PLAYER:
            return travel
        case Anchor.STAGE:
            return np.broadcast_to(travel[0], travel.shape)
        case Anchor.OPPONENT:
            return np.broadcast_to([opponent_distance(options.screen), 0.0], travel.shape)
    return np.zeros_like(travel)


def measured_from(effect: Effect, path: Floats) -> Effect:
    if not path.any():
        return effect
    shift = np.pad(path, ((0, 0), (0, 1))).astype(np.float32)
    return replace(
        effect, sprites=[replace(s, position=s.position - shift) for s in effect.sprites]
    )


def postype(options: Options) -> tuple[Word]:
    """Of the Explods. A helper cannot hold still on the screen, as the camera moves after it."""
    return (Word("left" if options.anchor is Anchor.SCREEN else "p1"),)


def view_width(options: Options) -> Formula:
    """In local pixels. What is fixed to the screen does not zoom."""
    fixed = options.anchor is Anchor.SCREEN
    return formula(float(options.screen.local_width)) if fixed else call("GameWidth")


def eye_place(options: Options) -> tuple[Formula, Formula]:
    """The middle of the screen, from the anchor."""
    if options.anchor is Anchor.SCREEN:
        return formula(0), formula(-_below_middle(options))
    # Half the view's width is ScreenPos x - Pos x. Ikemen's GameWidth and GameHeight do not
    # follow the zoom in a MUGEN 1.0 character, so they give only the shape.
    down = call("GameHeight") * half_view() / call("GameWidth")
    return -call("Facing") * call("Pos x"), down - call("ScreenPos y")


def explod_origin(options: Options) -> tuple[Formula, Formula]:
    """What makes a place a `pos`. On a screen of another shape, the middles agree."""
    if options.anchor is not Anchor.SCREEN:
        return formula(0), formula(0)
    width = options.screen.local_width
    middle = width / 2 * call("GameHeight") / call("GameWidth")  # ScreenHeight needs MUGEN 1.1.
    return formula(AXIS_ON_SCREEN[0] * width), middle + _below_middle(options)


def placing(options: Options) -> list[Controller]:
    """They come before all that reads the helper's place, and before it knows its starter."""
    is_new = negation(STARTER)
    at_parent = {"x": parent("Pos x"), "y": parent("Pos y")}
    if options.anchor is Anchor.PLAYER:
        # A binding alone takes effect after the depths have been worked out.
        follow = controller("BindToParent", binary("||", is_new, STARTER_LIVES), "Follow")
        follow.parameters["ignorehitpause"] = (formula(1).node,)
        return [controller("PosSet", STARTER_LIVES, "Keep up", **at_parent), follow]
    if options.anchor is Anchor.OPPONENT:
        choose = controller("Null", binary("&&", is_new, call("NumEnemy")), "Choose the opponent")
        choose.assignments = [assign(OPPONENT, Redirect(Call("enemynear"), Call("ID")))]
        him = Call("playerid", (OPPONENT.node,))
        place = {axis: Redirect(him, Call(f"Pos {axis}")) for axis in "xy"}
        return [choose, controller("PosSet", call("PlayerIDExist", OPPONENT), "On him", **place)]
    if options.anchor is Anchor.SCREEN:
        y = call("Pos y") - call("ScreenPos y") + explod_origin(options)[1]
        return [
            controller("Turn", binary("<", call("Facing"), 0), "Never mirrored"),
            controller("PosSet", 1, "With the screen", x=0, y=y),
        ]
    # The starter comes first in the move, before the player's step of that tick.
    return [controller("PosSet", is_new, "Start", **at_parent)] * (options.move is not None)


def half_view() -> Formula:
    return call("ScreenPos x") - call("Pos x")


def _below_middle(options: Options) -> float:
    return round((AXIS_ON_SCREEN[1] - 0.5) * options.screen.local_height, 3)
