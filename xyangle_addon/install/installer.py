"""Installing an effect into a character, listing those that it holds, and removing one."""

from dataclasses import dataclass, replace
from pathlib import Path

from ..effect.model import Effect
from ..export.options import Format, Options
from ..messages import Message, UserError
from ..mugen.air import parse_air
from .actions import Actions
from .loose import write_folder
from .plan import Installed, build_states, options_for, version_notes
from .residents import effect_name, find_resident, refuse_if_edited, resident_names
from .slots import file_stem
from .states import place_states, take_out_states, used_states
from .workspace import Workspace


@dataclass(frozen=True)
class Removed:
    changed: list[Path]
    backup: Path | None
    report: Message
    notes: list[Message]


def install(
    effect: Effect, options: Options, def_path: Path, *, overwrite_edits: bool = False
) -> Installed:
    """Replaces the effect named `options.name`, if it is there. Without `options.state` it keeps
    its former state number, or gets a free one."""
    workspace = Workspace(Path(def_path))
    options = options_for(options, workspace.definition)
    resident = find_resident(workspace, effect_name(options.name))
    actions = Actions(workspace, resident)
    artwork = actions.gather(effect, options.first_anim)
    if artwork.pictures and workspace.sff.version == 1:
        return _beside_character(effect, options, workspace)
    if not overwrite_edits:
        refuse_if_edited(workspace, resident)
    former = resident.states.number("state") if resident.states else None
    used = used_states(workspace, resident)
    state, export = build_states(effect, options, artwork, used, former)

    notes = version_notes(workspace.definition, options, bool(artwork.pictures))
    if former not in (None, state):
        notes.append(
            Message(
                "The effect moved from state {former} to {state}. Update its Helper to match.",
                former=former,
                state=state,
            )
        )
    # Each file refers only to those before it: sprites, actions, states, then the DEF.
    notes += actions.place(artwork, options.first_anim)
    notes += place_states(workspace, resident, export.text, state, zss=options.format is Format.ZSS)
    changed, backup = workspace.commit(sprites_first=True)
    values = {"name": resident.name, "character": workspace.definition.path.name, "state": state}
    report = (
        Message('Installed "{name}" in {character} as state {state}.', **values)
        if changed
        else Message('"{name}" in {character} is up to date, as state {state}.', **values)
    )
    return Installed(export, state, artwork.anims, changed, backup, report, [*export.notes, *notes])


def installed_effects(def_path: Path) -> list[str]:
    return resident_names(Workspace(Path(def_path)))


def installed_anims(def_path: Path, name: str) -> set[int]:
    """The actions that installing this effect again would replace."""
    block = find_resident(Workspace(Path(def_path)), effect_name(name)).actions
    return set(parse_air(block.body)) if block else set()


def remove(def_path: Path, name: str, *, overwrite_edits: bool = False) -> Removed:
    workspace = Workspace(Path(def_path))
    resident = find_resident(workspace, effect_name(name))
    character = workspace.definition.path.name
    if not resident.states and not resident.actions:
        raise UserError(
            '{character} has no effect named "{name}". It has: {names}',
            character=character,
            name=resident.name,
            names=", ".join(resident_names(workspace)) or Message("none"),
        )
    if not overwrite_edits:
        refuse_if_edited(workspace, resident)
    actions = Actions(workspace, resident)
    notes = take_out_states(workspace, resident)
    notes += actions.take_out()
    changed, backup = workspace.commit(sprites_first=False)
    if resident.states:
        notes.append(
            Message(
                "Delete any Helper of your own that starts state {state}.",
                state=resident.states.number("state"),
            )
        )
    report = Message('Removed "{name}" from {character}.', name=resident.name, character=character)
    return Removed(changed, backup, report, notes)


def _beside_character(effect: Effect, options: Options, workspace: Workspace) -> Installed:
    folder = workspace.folder / f"xyangle_{file_stem(effect_name(options.name))}"
    written = write_folder(effect, options, folder, workspace.definition.path)
    report = Message(
        '"{file}" is SFF 1, which cannot hold full-colour sprites, so the character is unchanged. '
        'The effect is in "{folder}". To install it, save the SFF as version 2 and export again.',
        file=workspace.sff.path.name,
        folder=folder,
    )
    return replace(written, report=report)
