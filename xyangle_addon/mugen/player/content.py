"""What there is to play: states, actions and sprite sizes, from a character or from memory."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ..air import Action, Frame
from ..character import Character
from ..cns import missing_state_files, read_cns, read_state_files
from ..controllers import State
from ..engine import Screen
from ..expression.arithmetic import Value
from ..problem import Problem
from ..sff.base import SpriteInfo
from ..text import leading_decimal, leading_integer, read_text, sections

Pair = tuple[int, int]


class Box(NamedTuple):
    """Stands for a sprite, of which the player needs only the size and the axis."""

    size: Pair
    axis: Pair


Boxed = Box | SpriteInfo


@dataclass
class Content:
    """The states, actions and sprites to play. Any number of players can share it unchanged."""

    states: dict[int | None, State]
    """States by their number. Controllers outside any Statedef are under None."""
    actions: Mapping[int, Action]
    sprites: Mapping[Pair, Boxed]
    local_width: float = Screen().local_width
    mugen_version: float = 1.1
    for_ikemen: bool = False
    """Whether the DEF has an `ikemenversion`."""
    constants: dict[str, Value] = field(default_factory=dict)
    """The character's constants, by the names that `Const` takes."""
    names: dict[str, str] = field(default_factory=dict)
    """What the triggers `Name` and `AuthorName` compare with."""
    problems: list[Problem] = field(default_factory=list)
    """What could not be read."""


def make_content(
    text: str = "",
    actions: Mapping[int, Action] | None = None,
    sprites: Mapping[Pair, Boxed] | None = None,
    character: Character | None = None,
    local_width: float | None = None,
) -> Content:
    """Reads CNS text. What is given replaces the character's own of the same number."""
    states, problems = read_cns(text)
    content = Content({}, dict(actions or {}), dict(sprites or {}), problems=problems)
    if character:
        definition = character.definition
        problems += missing_state_files(definition)
        for file in read_state_files(definition):
            states += file.states
            problems += file.problems
        content.actions = {**character.actions, **content.actions}
        content.sprites = {**character.sff.sprites, **content.sprites}
        content.local_width = definition.localcoord[0]
        content.mugen_version = definition.mugen_version
        content.names = {"name": definition.name, "authorname": definition.author}
        content.for_ikemen = bool(definition.ikemen_version)
        if constants := definition.find("cns"):
            content.constants = read_constants(read_text(constants))
    content.local_width = local_width or content.local_width
    for state in states:
        content.states.setdefault(state.number, state)
    return content


def still_content(
    text: str, stills: Mapping[int, tuple[Pair, Pair]], local_width: float | None = None
) -> Content:
    """Reads CNS text whose anims each show one sprite, (anim, 0), of the given size and axis."""
    actions = {anim: Action(anim, (Frame(anim, 0),)) for anim in stills}
    sprites = {(anim, 0): Box(*box) for anim, box in stills.items()}
    return make_content(text, actions, sprites, local_width=local_width)


def read_constants(text: str) -> dict[str, Value]:
    found: dict[str, Value] = {}
    for section in sections(text):
        if section.name in ("data", "size", "velocity", "movement"):
            for key, value in section.values().items():
                x, _, y = value.partition(",")
                name = f"{section.name}.{key}"
                first = leading_integer(x) if section.name == "data" else leading_decimal(x)
                found |= {name: first, f"{name}.x": first, f"{name}.y": leading_decimal(y)}
    return found
