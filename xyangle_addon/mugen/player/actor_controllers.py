"""The controllers that make, move, draw and destroy players."""

import operator
from collections.abc import Callable

from ...messages import Message
from ..engine import MAX_HELPERS
from ..expression.arithmetic import single
from .actor import Actor
from .arguments import Arguments, Fields

Act = Callable[[Actor, Arguments], None]
_MOVE_TIMES: Fields = (
    ("pausemovetime", int, ("pause_move_time",)),
    ("supermovetime", int, ("super_move_time",)),
)
_STATEDEF: Fields = (
    ("ctrl", int, ("ctrl",)),
    ("sprpriority", int, ("priority",)),
    ("velset", float, ("vel_x", "vel_y")),
)
_SUPER_PAUSE_TIME = 30


def enter_state(actor: Actor, arguments: Arguments) -> None:
    actor_types = (("type", "s"), ("movetype", "i"), ("physics", "n"))
    _set_types(actor, [arguments.word(*pair) for pair in actor_types])
    arguments.apply(actor, _STATEDEF, actor)
    if "anim" in arguments:
        _show(actor, arguments, "anim")


def set_state_type(actor: Actor, arguments: Arguments) -> None:
    _set_types(actor, [arguments.word(key, "u") for key in ("statetype", "movetype", "physics")])


def _set_types(actor: Actor, words: list[str]) -> None:
    for name, word in zip(("state_type", "move_type", "physics"), words, strict=True):
        if word[0] != "u":
            setattr(actor, name, word[0].upper())


def change_state(actor: Actor, arguments: Arguments) -> None:
    number = arguments.integer(actor, "value")
    actor.ctrl = arguments.integer(actor, "ctrl", actor.ctrl)
    if "anim" in arguments:
        _show(actor, arguments, "anim")
    if number and number not in arguments.world.content.states:
        message = Message("State {number} is not in these files, so it is empty.", number=number)
        arguments.note(message)
    actor.change_state(number)


def change_anim(actor: Actor, arguments: Arguments) -> None:
    element = arguments.integer(actor, "elem", 1)
    _show(actor, arguments, "value")
    if actor.action and 1 < element <= len(actor.action.starts):
        actor.anim_time = actor.action.starts[element - 1]


def _show(actor: Actor, arguments: Arguments, key: str) -> None:
    if action := arguments.action(actor, key):
        actor.action, actor.anim_time, actor.origin = action, 0, arguments.origin


def make_helper(actor: Actor, arguments: Arguments) -> None:
    world = arguments.world
    # Those destroyed on this tick still count, which bounds a chain of helpers making helpers.
    if len(world.actors) > MAX_HELPERS:
        message = Message(
            "This Helper is not made: MUGEN holds {limit} at once.", limit=MAX_HELPERS
        )
        arguments.note(message)
        return
    postype = arguments.word("postype", "p1")
    x, y = arguments.pair(actor, "pos")
    base = world.opponent if postype == "p2" else actor
    if base is world.opponent:
        arguments.note(Message("The opponent's place was guessed."))
    facing = 1 if postype in ("left", "right") else base.facing
    side = {"left": -1, "right": 1, "front": facing, "back": -facing}.get(postype)
    if side == 1 and not world.ikemen:  # On the last screen pixel, whatever the zoom.
        x -= facing / world.screen.pixels_per_local
    x = single((side * world.width / 2 if side else base.x) + x * facing)
    helper = world.add_actor(actor, x, base.y + y, facing * arguments.sign(actor, "facing"))
    helper.is_new = True
    helper.own_palette = bool(arguments.integer(actor, "ownpal"))
    if world.ikemen:  # Its value is of no use here, but it may assign a variable.
        arguments.integer(actor, "ownprojectile")
    helper.id = arguments.integer(actor, "id")
    helper.state = arguments.integer(actor, "stateno")
    helper.size = (
        arguments.decimal(actor, "size.xscale", helper.size[0]),
        arguments.decimal(actor, "size.yscale", helper.size[1]),
    )
    arguments.apply(actor, _MOVE_TIMES, helper)


def destroy_self(actor: Actor, arguments: Arguments) -> None:
    if actor.parent is None:
        return
    doomed = [actor]
    if arguments.integer(actor, "recursive"):
        for helper in arguments.world.helpers(0):  # Parents come before their children.
            if helper.parent in doomed:
                doomed.append(helper)
    removes_explods = arguments.integer(actor, "removeexplods")
    for helper in doomed:
        helper.alive = False
        for explod in arguments.world.explods_of(helper, -1) if removes_explods else ():
            arguments.world.remove_explod(explod)


def binding(to_root: bool) -> Act:
    def bind(actor: Actor, arguments: Arguments) -> None:
        if actor.parent:
            actor.bound_to = arguments.world.root if to_root else actor.parent
            actor.bind_time = arguments.integer(actor, "time", 1)
            actor.bind_offset = arguments.pair(actor, "pos")
            actor.bind_facing = max(-1, min(arguments.integer(actor, "facing"), 1))

    return bind


def changing(combine: Callable[[float, float], float], **attributes: str) -> Act:
    """Makes a controller such as VelAdd, which combines each key's value with an attribute."""

    def change(actor: Actor, arguments: Arguments) -> None:
        for key, name in attributes.items():
            if key in arguments:
                value = arguments.decimal(actor, key)
                if name == "x" and combine is operator.add:
                    value *= actor.facing
                setattr(actor, name, single(combine(getattr(actor, name), value)))

    return change


def draw_rotated(actor: Actor, arguments: Arguments) -> None:
    actor.rotated = True
    actor.angle = arguments.decimal(actor, "value", actor.angle)
    x, y = arguments.pair(actor, "scale", 1.0)
    actor.scale_x, actor.scale_y = actor.scale_x * x, actor.scale_y * y


def set_offset(actor: Actor, arguments: Arguments) -> None:
    actor.offset_x = arguments.decimal(actor, "x") * actor.facing
    actor.offset_y = arguments.decimal(actor, "y")


def assert_special(actor: Actor, arguments: Arguments) -> None:
    if "invisible" in map(arguments.word, ("flag", "flag2", "flag3")):
        actor.invisible = True


def fall(actor: Actor, arguments: Arguments) -> None:
    actor.vel_y += arguments.world.constant("movement.yaccel")


def pausing(is_super: bool) -> Act:
    def pause(actor: Actor, arguments: Arguments) -> None:
        time = arguments.integer(actor, "time", _SUPER_PAUSE_TIME if is_super else 0)
        arguments.world.pause(time, is_super)
        if is_super:
            arguments.world.darkener = actor if arguments.integer(actor, "darken", 1) else None
        move_time = arguments.integer(actor, "movetime")
        setattr(actor, "super_move_time" if is_super else "pause_move_time", move_time)
        if is_super and arguments.integer(actor, "anim") >= 0:
            arguments.note(Message("The spark and darkening of SuperPause are not drawn."))

    return pause
