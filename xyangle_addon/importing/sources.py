"""What to play for an import: a character's state, or pasted code."""

import math
import re
from dataclasses import replace

from ..messages import UserError
from ..mugen.air import Action, Frame
from ..mugen.character import Character
from ..mugen.controllers import Controller, State
from ..mugen.expression.tokens import walk
from ..mugen.expression.tree import Binary, Call, Expression, Number
from ..mugen.parameters import FIRST_OWN_STATE
from ..mugen.player.content import Box, Boxed, Content, make_content

STAND_IN_GROUP = 1 << 16
"""The group of the placeholder sprites for missing actions. No SFF holds a group this high."""

_DRAWING = ("explod", "helper", "angledraw")
_NOT_PLACING = ("angle", "xangle", "yangle", "focallength", "sprpriority")
_UNKNOWN = Box((64, 64), (32, 32))
_LARGEST_SIDE = 4096
_EXPORT_COMMENT = re.compile(
    r"anim (\d{1,10}), a ([1-9]\d{0,4})x([1-9]\d{0,4}) sprite "
    r"with its axis at (-?\d{1,5}), ?(-?\d{1,5})"
)


def drawing_controllers(state: State) -> int:
    return sum(controller.kind.lower() in _DRAWING for controller in state.controllers)


def state_content(character: Character, state: int) -> Content:
    return _only_moves(make_content(character=character), {state})


def pasted_content(
    text: str, character: Character | None, local_width: float
) -> tuple[Content, int | None]:
    """Reads pasted code. The state to start in is None for loose controllers, or the first."""
    pasted = make_content(text, local_width=local_width)
    if not any(state.controllers for state in pasted.states.values()):
        raise UserError(
            "The text has no CNS controllers. Copy whole ones, from the [State] line on. "
            "ZSS cannot be imported."
        )
    content = make_content(text, character=character) if character else pasted
    boxes = {
        int(anim): Box((int(width), int(height)), (int(x), int(y)))
        for anim, width, height, x, y in _EXPORT_COMMENT.findall(" ".join(text.split()))
        if max(int(width), int(height)) <= _LARGEST_SIDE
    }
    actions, sprites = dict(content.actions), dict(content.sprites)
    for state in pasted.states.values():
        for controller in state.controllers:
            match controller.parameters.get("anim"):
                case (Number(int(anim)),) if anim not in actions and anim >= 0:
                    actions[anim] = Action(anim, (Frame(STAND_IN_GROUP, anim),))
                    sprites[STAND_IN_GROUP, anim] = boxes.get(anim, _UNKNOWN)
    content = _only_moves(replace(content, actions=actions, sprites=sprites), set(pasted.states))
    numbers = [number for number, state in pasted.states.items() if state.controllers]
    return content, None if None in numbers else numbers[0]


def _only_moves(content: Content, wanted: set[int | None]) -> Content:
    """Leaves out the common states, whose gauges and auras are no part of what was asked for."""
    states = {
        number: state
        for number, state in content.states.items()
        if number in wanted or (number is not None and number >= FIRST_OWN_STATE)
    }
    return replace(content, states=states)


def with_first_frames(content: Content) -> Content:
    """Makes each action show only its first sprite, as its plane does, with the same timing.

    The exported Explod plays the whole action again, so what that adds must not be in the pose.
    Its `trans` replaces the action's blending, so that must be in the opacity.
    """
    actions = dict(content.actions)
    for number, action in content.actions.items():
        first = next((frame for frame in action.frames if frame.key in content.sprites), None)
        if first:
            frames = (_in_place_of(frame, first, content) for frame in action.frames)
            actions[number] = replace(action, frames=tuple(frames))
    return replace(content, actions=actions)


def _in_place_of(frame: Frame, first: Frame, content: Content) -> Frame:
    blended = frame if frame.key in content.sprites else first
    return Frame(
        *first.key,
        (int(first.offset[0]), int(first.offset[1])),  # An export allows for whole pixels.
        frame.ticks,
        blend=blended.blend,
        alpha=blended.alpha,
        interpolate=frame.interpolate & {"blend"},
        attacks=frame.attacks,
    )


def placement_only(content: Content) -> Content:
    """Leaves out the angles and order that ModifyExplods set, for a run that only finds places."""

    def stripped(controller: Controller) -> Controller:
        if controller.kind.lower() != "modifyexplod":
            return controller
        pairs = controller.parameters.items()
        kept = {k: v for k, v in pairs if k not in _NOT_PLACING or any(map(_has_side_effect, v))}
        return replace(controller, parameters=kept)

    states = {
        number: replace(state, controllers=list(map(stripped, state.controllers)))
        for number, state in content.states.items()
    }
    return replace(content, states=states)


def _has_side_effect(node: Expression) -> bool:
    return any(
        (isinstance(part, Binary) and part.operator == ":=")
        or (isinstance(part, Call) and part.name.lower() == "random")
        for part in walk(node)
    )


def reach(sprite: Boxed) -> float:
    """Returns the distance from the sprite's axis to its farthest corner."""
    pairs = zip(sprite.size, sprite.axis, strict=True)
    return max(1, math.hypot(*(max(abs(axis), abs(size - axis)) for size, axis in pairs)))
