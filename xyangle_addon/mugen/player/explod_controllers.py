"""Explod, ModifyExplod and their kin, with each engine's quirks."""

from ...messages import Message
from ..engine import FULL_ALPHA
from ..parameters import TURN_BLACK
from .actor import Actor
from .arguments import Arguments, Fields
from .entity import OPAQUE
from .explod import Explod, Interpolation

_APPEARANCE: Fields = (
    ("scale", float, ("scale_x", "scale_y")),
    ("bindtime", int, ("bind_time",)),
    ("removetime", int, ("remove_time",)),
    ("supermovetime", int, ("super_move_time",)),
    ("pausemovetime", int, ("pause_move_time",)),
    ("sprpriority", int, ("priority",)),
    ("ontop", int, ("on_top",)),
    ("removeongethit", int, ("remove_on_hit",)),
    ("angle", float, ("angle",)),
    ("yangle", float, ("yangle",)),
    ("xangle", float, ("xangle",)),
    ("focallength", float, ("focal_length",)),
)
_MOTION: Fields = (("vel", float, ("vel_x", "vel_y")), ("accel", float, ("accel_x", "accel_y")))
_DURATIONS = {
    "removetime": "remove_time",
    "pausemovetime": "pause_move_time",
    "supermovetime": "super_move_time",
}
"""With an `ikemenversion`, ModifyExplod counts these from now."""
_SCREEN_EDGES = ("left", "right", "front", "back")
_NO_ID = -1


def create(actor: Actor, arguments: Arguments) -> None:
    world = arguments.world
    if (action := arguments.action(actor, "anim")) is None:
        return
    explod = world.add_explod(actor, arguments.integer(actor, "id", _NO_ID))
    if explod is None:
        message = Message(
            "This Explod is not made: the engine holds {limit} at once.", limit=world.explod_limit
        )
        arguments.note(message)
        return
    explod.action, explod.origin, explod.bind_time = action, arguments.origin, 1
    explod.relative_facing = arguments.sign(actor, "facing")
    explod.vfacing = arguments.sign(actor, "vfacing")
    explod.ignores_hit_pause = arguments.integer(actor, "ignorehitpause", 1)
    if world.ikemen and arguments.integer(actor, "removeonchangestate"):
        explod.state_of_owner = actor.state_changes
    if arguments.integer(actor, "supermove"):
        explod.super_move_time = -1
    default = "none" if world.content.mugen_version >= 1.1 else "p1"
    _place(explod, arguments, arguments.word("postype", default))
    _set_appearance([explod], actor, arguments)
    if world.ikemen and "interpolation.time" in arguments:
        _interpolate(explod, arguments)


def modify(actor: Actor, arguments: Arguments) -> None:
    if not (explods := _addressed(actor, arguments)):
        return
    modern = arguments.world.ikemen and arguments.world.content.for_ikemen
    postype = arguments.word("postype")
    for explod in explods:
        if modern:
            _modify_named_only(explod, arguments)
        elif postype:
            # ModifyExplod can flip an Explod, but cannot undo a flip.
            if explod.facing * explod.relative_facing > 0:
                explod.relative_facing = arguments.sign(actor, "facing")
            if explod.vfacing > 0:
                explod.vfacing = arguments.sign(actor, "vfacing")
            explod.vel_x = explod.vel_y = explod.accel_x = explod.accel_y = 0.0
            explod.bind_time = explod.bind_time or 1
            _place(explod, arguments, postype)
    _set_appearance(explods, actor, arguments)
    for explod in explods:
        for key, name in _DURATIONS.items() if modern else ():
            if key in arguments and getattr(explod, name) > 0:
                setattr(explod, name, getattr(explod, name) + explod.age)
        if explod.must_repeat_trans and "trans" not in arguments:
            explod.black = True
            arguments.note(Message('MUGEN draws the Explod black, since this has no "trans".'))


def remove(actor: Actor, arguments: Arguments) -> None:
    for explod in _addressed(actor, arguments).copy():
        arguments.world.remove_explod(explod)


def set_bind_time(actor: Actor, arguments: Arguments) -> None:
    time = arguments.integer(actor, "time" if "time" in arguments else "value", 1)
    for explod in _addressed(actor, arguments):
        explod.bind_time = time


def _addressed(actor: Actor, arguments: Arguments) -> list[Explod]:
    return arguments.world.explods_of(actor, arguments.integer(actor, "id", _NO_ID))


def _interpolate(explod: Explod, arguments: Arguments) -> None:
    actor = explod.owner
    ticks = arguments.integer(actor, "interpolation.time")
    if (ticks := explod.remove_time if ticks < 0 else ticks) <= 0:
        return
    starts = {
        "scale": (explod.scale_x, explod.scale_y),
        "angle": (explod.angle, explod.xangle, explod.yangle),
        "focallength": (explod.focal_length,),
        "alpha": (explod.blending or OPAQUE)[1],
    }
    ranges = [
        (value, arguments.decimal(actor, f"interpolation.{key}", value, index))
        for key, values in starts.items()
        for index, value in enumerate(values)
    ]
    ranges[-2:] = [(alpha, max(0, min(goal, FULL_ALPHA))) for alpha, goal in ranges[-2:]]
    offset = arguments.pair(actor, "interpolation.offset")
    explod.interpolation = Interpolation(ticks, ranges, offset)
    explod.scale_x = explod.scale_y = 1.0
    explod.angle = explod.xangle = explod.yangle = explod.focal_length = 0.0


def _modify_named_only(explod: Explod, arguments: Arguments) -> None:
    """Changes only what is named, as Ikemen does for a character with an `ikemenversion`."""
    actor = explod.owner
    if "facing" in arguments:
        explod.relative_facing = arguments.sign(actor, "facing")
    if "vfacing" in arguments:
        explod.vfacing = arguments.sign(actor, "vfacing")
    if postype := arguments.word("postype"):
        _place(explod, arguments, postype, (explod.offset_x, explod.offset_y))
    else:
        explod.offset_x = arguments.decimal(actor, "pos", explod.offset_x)
        explod.offset_y = arguments.decimal(actor, "pos", explod.offset_y, 1)
        arguments.apply(actor, _MOTION, explod)
    if "anim" in arguments and (action := arguments.action(actor, "anim")):
        explod.action, explod.anim_time = action, 0


def _place(
    explod: Explod, arguments: Arguments, postype: str, default: tuple[float, float] = (0, 0)
) -> None:
    actor, world = explod.owner, arguments.world
    x = arguments.decimal(actor, "pos", default[0])
    y = arguments.decimal(actor, "pos", default[1], 1)
    if "random" in arguments:
        width, height = (abs(arguments.integer(actor, "random", 0, index)) for index in (0, 1))
        x += world.random.randrange(width or 1) - width // 2
        y += world.random.randrange(height or 1) - height // 2
    explod.on_screen = postype in _SCREEN_EDGES or arguments.word("space") == "screen"
    explod.x, explod.y, explod.facing, explod.bound_to = 0.0, 0.0, 1, None
    if postype in ("p1", "p2"):
        other = actor if postype == "p1" else world.opponent
        explod.x, explod.y, explod.facing = other.x, other.y, other.facing
        if explod.on_screen:
            explod.x, explod.y = other.x + world.screen.local_width / 2, other.y - world.top
        else:
            explod.bound_to = other
        if other is world.opponent:
            arguments.note(Message("The opponent's place was guessed."))
    elif postype in _SCREEN_EDGES:
        side = {"left": -1, "right": 1, "front": actor.facing, "back": -actor.facing}[postype]
        explod.x = world.screen.local_width if side > 0 else 0.0
        explod.facing = actor.facing if postype == "back" else 1
    elif "bindid" in arguments and not explod.on_screen:
        serial = arguments.integer(actor, "bindid")
        explod.bound_to = actor if serial == -1 else world.find_actor(serial)
    explod.offset_x, explod.offset_y = x * explod.facing, y
    arguments.apply(actor, _MOTION, explod)


def _set_appearance(explods: list[Explod], actor: Actor, arguments: Arguments) -> None:
    arguments.apply(actor, _APPEARANCE, *explods)
    trans, projection = arguments.word("trans"), arguments.word("projection")
    blending = arguments.blending(actor) if trans else None
    for explod in explods:
        explod.projection = projection or explod.projection
        if trans:
            explod.blending, explod.black = blending, False
            explod.must_repeat_trans = trans in TURN_BLACK and not arguments.world.ikemen
