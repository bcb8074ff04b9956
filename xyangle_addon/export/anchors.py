"""Keeping an effect at its anchor: the player, the stage, the opponent or the screen."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..effect.model import Effect, Sprite
from ..geometry.arrays import Floats
from ..mugen.controllers import Controller
from ..mugen.engine import Screen
from ..mugen.expression.build import (
    Formula,
    Value,
    assign,
    binary,
    call,
    formula,
    negation,
    nodes,
    parent,
)
from ..mugen.expression.printer import print_expression
from ..mugen.expression.tree import Binary, Call, Redirect, Word
from .helper_parts import DEPTH, OPPONENT, STARTER, STARTER_LIVES, controller
from .options import AXIS_ON_SCREEN, Anchor, Options

_LARGEST_TEAM = 4
_NEARLY_HALF = 0.49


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
        choose.assignments = _choice_of_opponent()
        him = Call("playerid", (OPPONENT.node,))
        place: dict[str, Value] = {axis: Redirect(him, Call(f"Pos {axis}")) for axis in "xy"}
        # MUGEN refuses `Pos z`, but it skips this parameter, which Ikemen reads first.
        depth = assign(DEPTH, call("floor", 100 * formula(Redirect(him, Call("Pos z")))))
        place |= {"z": DEPTH / 100.0, "redirectid": Word(f"ID+({print_expression(depth)})*0")}
        return [choose, controller("PosSet", call("PlayerIDExist", OPPONENT), "On him", **place)]
    if options.anchor is Anchor.SCREEN:
        y = call("Pos y") - call("ScreenPos y") + explod_origin(options)[1]
        return [
            controller("Turn", binary("<", call("Facing"), 0), "Never mirrored"),
            controller("PosSet", 1, "With the screen", x=0, y=y),
        ]
    # The starter comes first in the move, before the player's step of that tick.
    return [controller("PosSet", is_new, "Start", **at_parent)] * (options.move is not None)


def _choice_of_opponent() -> list[Binary]:
    """Chooses the player whom the starter has hit, or else the nearest who is not knocked out."""

    def ask(who: str, trigger: str, *index: int) -> Redirect:
        return Redirect(Call(who, nodes(*index)), Call(trigger))

    nearest = formula(ask("enemynear", "ID"))
    for index in reversed(range(_LARGEST_TEAM)):
        exists = binary(">", call("NumEnemy"), index)
        alive = call("cond", exists, ask("enemynear", "Alive", index), 0)
        nearest = call("cond", alive, ask("enemynear", "ID", index), nearest)
    # Redirects cannot be chained, but the arguments of `cond` are read by its own redirect.
    player = call("cond", ask("target", "IsHelper"), 0, ask("target", "ID"))
    target = Redirect(Call("parent"), Call("cond", nodes(call("NumTarget"), player, 0)))
    return [assign(OPPONENT, target), assign(OPPONENT, call("cond", OPPONENT, OPPONENT, nearest))]


def screen_cover(sprites: Iterable[Sprite], options: Options) -> Formula:
    """Returns how much to enlarge a backdrop, so that it fills a taller window too.

    A backdrop is an effect on the screen that at some time reaches both its top and its bottom.
    """
    if options.anchor is not Anchor.SCREEN:
        return formula(1)
    heights = []
    for sprite in sprites:
        corners = corners_in_space(sprite)
        distance = np.maximum(1 + corners[..., 2] / options.focal_length, 0.1)
        y = (corners[..., 1] + _below_middle(options)) / distance
        heights.append(y * sprite.visible[:, None])
    y, screen = np.concatenate(heights, axis=1), options.screen
    if np.minimum(-y.min(axis=1), y.max(axis=1)).max() < screen.local_height * _NEARLY_HALF:
        return formula(1)
    taller = round(screen.size[0] / screen.size[1], 5) * call("GameHeight") / call("GameWidth")
    return call("cond", binary(">", taller, 1.001), taller, 1)


def corners_in_space(sprite: Sprite) -> Floats:
    """Returns the corners of its outline in space, as (ticks, corners, 3)."""
    flat = sprite.art.polygon * sprite.scale[:, None]
    return np.asarray(flat @ sprite.rotation[..., :2].swapaxes(1, 2) + sprite.position[:, None])


def half_view() -> Formula:
    return call("ScreenPos x") - call("Pos x")


def _below_middle(options: Options) -> float:
    return round((AXIS_ON_SCREEN[1] - 0.5) * options.screen.local_height, 3)
