"""Installing an effect into a character, listing those that it holds, and removing one."""

from dataclasses import dataclass, replace
from pathlib import Path

from ..effect.model import Effect
from ..export.options import Format, Options
from ..messages import Message, UserError
from .actions import Actions
from .consent import is_another_effect, refuse_to_replace, settled
from .loose import write_folder
from .plan import Installed, build_states, options_for, version_notes
from .record import Origin
from .residents import effect_name, find_resident, resident_names
from .slots import file_stem, part_from_copies
from .states import place_states, take_out_states, used_states
from .survey import changing, surveyed
from .workspace import Workspace


@dataclass(frozen=True)
class Removed:
    changed: list[Path]
    backup: Path | None
    report: Message
    notes: list[Message]


def install(
    effect: Effect,
    options: Options,
    def_path: Path,
    *,
    origin: Origin | None = None,
    overwrite: bool = False,
    overwrite_edits: bool = False,
    back_up: bool = True,
) -> Installed:
    """Updates the effect named `options.name`, if it is there, and with `overwrite` replaces one
    of another `origin`. Without `options.state` it keeps its state number, or gets a free one."""
    with changing(def_path) as workspace:
        options, name = options_for(options, workspace.definition), effect_name(options.name)
        part_from_copies(workspace)
        found = find_resident(workspace, name)
        resident, notes, refusal = settled(workspace, found)
        actions = Actions(workspace, resident)
        artwork = actions.gather(effect, options.first_anim)
        if artwork.pictures and workspace.sff.version == 1:
            return _beside_character(effect, options, workspace, overwrite)
        is_replacing = is_another_effect(workspace, found, origin)
        if is_replacing and not overwrite:
            refuse_to_replace(found)
        if refusal and not overwrite_edits:
            raise refusal
        used = used_states(workspace, resident)
        state, export = build_states(effect, options, artwork, used, resident.state)

        notes += version_notes(workspace.definition, options, bool(artwork.pictures))
        if resident.state not in (None, state):
            notes.append(
                Message(
                    "The effect moved from state {former} to {state}. Update its Helper to match.",
                    former=resident.state,
                    state=state,
                )
            )
        # Each file refers only to those before it: sprites, actions, states, then the DEF.
        notes += actions.place(artwork, options.first_anim)
        zss = options.format is Format.ZSS
        notes += place_states(workspace, resident, export.text, state, origin, zss=zss)
        changed, backup = workspace.commit(sprites_first=True, back_up=back_up)
    values = {"name": name, "character": workspace.definition.path.name, "state": state}
    if is_replacing or (overwrite and found.is_there and changed):
        report = Message('Replaced "{name}" in {character}, as state {state}.', **values)
    elif not changed:
        report = Message('"{name}" in {character} is up to date, as state {state}.', **values)
    elif found.is_there:
        report = Message('Updated "{name}" in {character}, as state {state}.', **values)
    else:
        report = Message('Installed "{name}" in {character} as state {state}.', **values)
    return Installed(export, state, artwork.anims, changed, backup, report, [*export.notes, *notes])


def installed_effects(def_path: Path) -> list[str]:
    return resident_names(surveyed(def_path))


def installed_anims(def_path: Path, name: str) -> set[int]:
    """The actions that installing this effect again would replace."""
    block = find_resident(surveyed(def_path), effect_name(name)).actions
    return set(block.numbers) if block else set()


def remove(def_path: Path, name: str, *, overwrite_edits: bool = False) -> Removed:
    with changing(def_path) as workspace:
        part_from_copies(workspace)
        found = find_resident(workspace, effect_name(name))
        character = workspace.definition.path.name
        if not found.is_there:
            raise UserError(
                '{character} has no effect named "{name}". It has: {names}',
                character=character,
                name=found.name,
                names=", ".join(resident_names(workspace)) or Message("none"),
            )
        resident, notes, refusal = settled(workspace, found)
        if refusal and not overwrite_edits:
            raise refusal
        actions = Actions(workspace, resident)
        notes += take_out_states(workspace, resident)
        notes += actions.take_out()
        changed, backup = workspace.commit(sprites_first=False)
    if resident.states and resident.states.pieces:
        notes.append(
            Message(
                "Delete any Helper of your own that starts state {state}.", state=resident.state
            )
        )
    report = Message('Removed "{name}" from {character}.', name=resident.name, character=character)
    return Removed(changed, backup, report, notes)


def _beside_character(
    effect: Effect, options: Options, workspace: Workspace, overwrite: bool
) -> Installed:
    folder = workspace.folder / f"xyangle_{file_stem(effect_name(options.name))}"
    written = write_folder(effect, options, folder, workspace.definition.path, overwrite=overwrite)
    report = Message(
        '"{file}" is SFF 1, which cannot hold full-colour sprites, so the character is unchanged. '
        'The effect is in "{folder}". To install it, save the SFF as version 2 and export again.',
        file=workspace.sff.path.name,
        folder=folder,
    )
    return replace(written, report=report)
