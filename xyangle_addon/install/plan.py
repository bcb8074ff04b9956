"""What every way of handing an effect to a character starts with and ends in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..effect.model import Art, Effect
from ..export.artwork import Artwork
from ..export.build import Export, build
from ..export.options import Format, Options
from ..messages import Message, UserError, listed
from ..mugen.definition import Definition
from .placing.states import build_in_free_states


@dataclass(frozen=True)
class Installed:
    export: Export
    state: int
    anims: dict[Art, int]
    changed: list[Path]
    backup: Path | None
    report: Message
    notes: list[Message] = field(default_factory=list)
    wants_sff2: bool = False
    """Converting the character's SFF 1 would make the effect look plainly better."""
    move: int | None = None
    """The state that now has the starter."""
    doubled: Message | None = None
    """The note, if the move still makes the Explods that the effect was imported from."""
    facts: Sequence[Message] = ()
    """What is shown after the report."""


def options_for(options: Options, definition: Definition | None) -> Options:
    if options.format is Format.CSV:
        raise UserError("A character cannot play CSV. Choose CNS or ZSS.")
    if definition is None:
        return options
    screen = replace(options.screen, local_width=definition.localcoord[0])
    return replace(options, screen=screen, has_ikemenversion=bool(definition.ikemen_version))


def build_states(
    effect: Effect,
    options: Options,
    artwork: Artwork,
    used: Mapping[int, str],
    former: int | None = None,
) -> tuple[int, Export]:
    def at(state: int) -> Export:
        return build(effect, replace(options, state=state), artwork)

    return build_in_free_states(at, options.state, former, used)


def depth_notes(suffering: Sequence[Art], sff1: Path | None = None) -> list[Message]:
    """`sff1` is the file that took only 8-bit sprites, if they were not asked for."""
    if not suffering:
        return []
    names = listed(list(dict.fromkeys(art.name for art in suffering)))
    if sff1:
        note = Message(
            '{names} will look harder or grainier than in Blender: "{file}" is SFF 1, whose '
            "sprites have 255 colours and no soft transparency.",
            names=names,
            file=sff1.name,
        )
    else:
        note = Message(
            "{names} will look harder or grainier than in Blender: 8-bit sprites have 255 colours "
            "and no soft transparency.",
            names=names,
        )
    return [note]


def action_facts(effect: Effect, artwork: Artwork) -> list[Message]:
    """Says how to use a plain action."""
    return [
        Message(
            "It is action {anim}: use projanim = {anim}, sparkno = S{anim} or anim = {anim}. The "
            "scene has its axis at {x}, {y}.",
            anim=artwork.anims[sprite.art],
            x=round(float(sprite.position[0, 0])),
            y=round(float(sprite.position[0, 1])),
        )
        for sprite in effect.sprites
        if sprite.art.scale
    ]


def version_notes(definition: Definition | None, options: Options, export: Export) -> list[Message]:
    if definition is not None and definition.needs_ikemen:
        return []
    if options.format is Format.ZSS:
        return [Message("With ZSS states the character loads only in Ikemen GO.")]
    is_for_1_0 = definition is not None and definition.mugen_version < 1.1 and not export.turns
    if is_for_1_0 and not all(bitmap.indexed for bitmap in export.artwork.pictures.values()):
        note = Message(
            "This effect needs MUGEN 1.1 or Ikemen GO. With 8-Bit Sprites it would play in 1.0 too."
        )
        return [note]
    if is_for_1_0 and any(art.scale not in (None, 1) for art in export.anims):
        note = Message(
            "MUGEN 1.0 would draw this action at the wrong size. With 8-Bit Sprites and a "
            "Sharpness of 0 it is right there too."
        )
        return [note]
    return []
