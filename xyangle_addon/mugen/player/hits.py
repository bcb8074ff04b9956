"""Playing a move as if it hit. Nothing collides: an attack lands as soon as it could."""

from ..controllers import State
from .actor import Actor
from .arguments import Arguments
from .world import World

_NO_STATE = -1


def start_attack(actor: Actor, arguments: Arguments) -> None:
    actor.attacking = True
    arguments.integer(
        actor, "getpower"
    )  # Its value is of no use here, but it may assign a variable.
    state = arguments.integer(actor, "p1stateno", _NO_STATE)
    actor.state_after_hit = None if state == _NO_STATE else state


def enter_state(actor: Actor, statedef: Arguments) -> None:
    actor.attacking &= bool(statedef.integer(actor, "hitdefpersist"))
    actor.move_hit *= bool(statedef.integer(actor, "movehitpersist"))
    actor.hit_count *= bool(statedef.integer(actor, "hitcountpersist"))


def has_attack(state: State) -> bool:
    return any(controller.kind.lower() == "hitdef" for controller in state.controllers)


def end_tick(actor: Actor, world: World) -> None:
    actor.move_hit += actor.move_hit > 0
    if actor.attacking and _can_land(actor, world):
        land(actor)


def land(actor: Actor) -> None:
    actor.attacking, actor.has_target = False, True
    actor.move_hit, actor.hit_count = 1, actor.hit_count + 1
    if actor.state_after_hit is not None:
        actor.change_state(actor.state_after_hit)


def _can_land(actor: Actor, world: World) -> bool:
    """Whether the frame has an attack box. A helper that flies at the opponent must arrive."""
    if actor.parent and actor.vel_x * actor.facing * (world.opponent.x - actor.x) > 0:
        return False
    action = actor.action
    if action is None or not any(frame.attacks for frame in action.frames):
        return True
    return action.frames[action.frame_index(actor.anim_time)].attacks
