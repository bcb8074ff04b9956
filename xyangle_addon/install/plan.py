"""What every way of handing an effect to a character starts with and ends in."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..effect.model import Art, Effect
from ..export.artwork import Artwork
from ..export.build import Export, build
from ..export.options import Format, Options
from ..messages import Message, UserError
from ..mugen.definition import Definition
from .states import build_in_free_states


@dataclass(frozen=True)
class Installed:
    export: Export
    state: int
    anims: dict[Art, int]
    changed: list[Path]
    backup: Path | None
    report: Message
    notes: list[Message] = field(default_factory=list)
    loose_folder: Path | None = None
    """Set when the effect went to a folder of loose files and not into the character."""


def options_for(options: Options, definition: Definition | None) -> Options:
    if options.format is Format.CSV:
        raise UserError("A character cannot play CSV. Choose CNS or ZSS.")
    if definition is None:
        return options
    return replace(options, screen=replace(options.screen, local_width=definition.localcoord[0]))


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


def version_notes(
    definition: Definition | None, options: Options, has_sprites: bool
) -> list[Message]:
    notes = []
    for_ikemen = definition is not None and bool(definition.ikemen_version)
    if options.format is Format.ZSS and not for_ikemen:
        notes.append(Message("With ZSS states the character loads only in Ikemen GO."))
    elif has_sprites and not for_ikemen:
        notes.append(Message("The new sprites are PNG32, which needs MUGEN 1.1 or Ikemen GO."))
    elif definition is not None and definition.mugen_version < 1.1 and not for_ikemen:
        notes.append(
            Message("The effect needs MUGEN 1.1 or Ikemen GO: older engines cannot turn Explods.")
        )
    return notes
