"""Installing an effect into a character, listing those that it holds, and removing one."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from ..effect.encoding.storage import SpriteFormat
from ..effect.model import Effect
from ..export.options import Format, Options
from ..messages import Message, UserError
from .ownership.consent import check_ownership, is_another_effect, refuse_to_replace
from .ownership.installed import effect_name, find_installed, installed_names
from .ownership.opening import open_character, open_for_change
from .ownership.record import Origin
from .ownership.renaming import earlier_install, refuse_if_copy, rename
from .ownership.slots import split_shared_state_file
from .placing.actions import Actions
from .placing.chains import refuse_if_started, still_shown, with_next_state
from .placing.crowding import crowding_notes
from .placing.depth import as_stored, format_held_by
from .placing.imported import place_triggers, turn_explods_on
from .placing.memory import memory_report
from .placing.starters import place_starters, take_out_starters
from .placing.states import place_states, take_out_states, used_states
from .plan import Installed, action_facts, build_states, depth_notes, options_for, version_notes


@dataclass(frozen=True)
class Changed:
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
    convert_sff: bool = False,
    imported: Collection[str] = (),
    take_out_explods: bool = False,
    back_up: bool = True,
) -> Installed:
    """Adds the effect to the character, or updates its earlier install.

    That is the one with the ID of `origin`, or else the one named `options.name`. It takes
    `overwrite` to replace one from other objects or another copy of the scene.
    Without `options.state` the effect keeps its state number, or gets a free one.
    An SFF 1 takes 8-bit sprites, unless `convert_sff` makes an SFF 2 of it.
    `imported` has the fingerprints of the move's Explods that `take_out_explods` turns off.
    """
    with open_for_change(def_path) as workspace:
        options, name = options_for(options, workspace.definition), effect_name(options.name)
        split_shared_state_file(workspace)
        found = earlier = earlier_install(workspace, name, origin)
        is_replacing = is_another_effect(workspace, found, origin)
        if earlier.name != name:
            found = rename(workspace, earlier, name)
        installed, notes, refusal = check_ownership(workspace, found)
        options = with_next_state(workspace, options)
        actions = Actions(workspace, installed)
        artwork = actions.gather(effect, options.first_anim)
        if is_replacing and not overwrite:
            refuse_to_replace(found)
        if not overwrite:
            refuse_if_copy(earlier, name, origin)
        if refusal and not overwrite_edits:
            raise refusal
        held = format_held_by(workspace.sff, convert_sff) if artwork.pictures else SpriteFormat.ANY
        is_sff1 = held is SpriteFormat.EIGHT_BIT
        stored = as_stored(effect, artwork, SpriteFormat.EIGHT_BIT if options.eight_bit else held)
        effect, artwork = stored.effect, stored.artwork
        used = used_states(workspace, installed)
        state, export = build_states(effect, options, artwork, used, installed.state)

        held_back_by = workspace.sff.path if is_sff1 and not options.eight_bit else None
        notes += depth_notes(stored.suffering, held_back_by)
        notes += version_notes(workspace.definition, options, export)
        notes += crowding_notes(workspace, installed, export, options)
        if installed.state not in (None, state):
            refuse_if_started(workspace, installed)
        if installed.state not in (None, state) and options.move is None:
            notes.append(
                Message(
                    "The effect moved from state {former} to {state}. Update its Helper to match.",
                    former=installed.state,
                    state=state,
                )
            )
        # Each file refers only to those before it: sprites, actions, states, the DEF, the move.
        notes += actions.place(artwork, options.first_anim, convert=convert_sff)
        zss = options.format is Format.ZSS
        path, about_states = place_states(workspace, installed, export, state, origin, zss=zss)
        notes += about_states
        notes += place_starters(workspace, installed, effect, replace(options, state=state), path)
        take_out_explods |= turn_explods_on(workspace, earlier)
        placed = find_installed(workspace, name)
        moves = list(dict(options.moves))
        doubled = place_triggers(workspace, placed, imported, moves, turn_off=take_out_explods)
        changed, backup = workspace.commit("install", name, back_up=back_up)
    values = {"name": name, "character": workspace.definition.path.name, "state": state}
    if earlier.name != name:
        report = Message(
            'Renamed "{former}" to "{name}" in {character}, as state {state}.',
            former=earlier.name,
            **values,
        )
    elif is_replacing or (overwrite and found.is_there and changed):
        report = Message('Replaced "{name}" in {character}, as state {state}.', **values)
    elif not changed:
        report = Message('"{name}" in {character} is up to date, as state {state}.', **values)
    elif found.is_there:
        report = Message('Updated "{name}" in {character}, as state {state}.', **values)
    else:
        report = Message('Installed "{name}" in {character} as state {state}.', **values)
    if len(moves) > 1:
        listing = ", ".join(map(str, moves))
        report = Message("{report} States {moves} start it.", report=report, moves=listing)
    elif moves:
        report = Message("{report} State {move} starts it.", report=report, move=options.move)
    memory, crowded = memory_report(workspace.definition)
    notes, wants_sff2 = (
        [*crowded, *export.notes, *notes, *filter(None, [doubled])],
        bool(held_back_by and stored.suffering),
    )
    return Installed(
        *(export, state, artwork.anims, changed, backup, report, notes),
        wants_sff2=wants_sff2,
        move=options.move,
        doubled=doubled,
        facts=[*action_facts(effect, artwork), *memory],
    )


def installed_effects(def_path: Path) -> list[str]:
    return installed_names(open_character(def_path))


def installed_id(def_path: Path, name: str) -> str:
    """Returns the ID of the character's effect of this name, or "" if it has none."""
    workspace, name = open_character(def_path), effect_name(name)
    return find_installed(workspace, name).id if name in installed_names(workspace) else ""


def installed_anims(def_path: Path, name: str, origin: Origin | None = None) -> set[int]:
    """Returns the actions that installing this effect again would replace."""
    block = earlier_install(open_character(def_path), effect_name(name), origin).actions
    return set(block.numbers) if block else set()


def remove(def_path: Path, name: str, *, overwrite_edits: bool = False) -> Changed:
    with open_for_change(def_path) as workspace:
        split_shared_state_file(workspace)
        found = find_installed(workspace, effect_name(name))
        character = workspace.definition.path.name
        if not found.is_there:
            raise UserError(
                '{character} has no effect named "{name}". It has: {names}',
                character=character,
                name=found.name,
                names=", ".join(installed_names(workspace)) or Message("none"),
            )
        installed, notes, refusal = check_ownership(workspace, found)
        if refusal and not overwrite_edits:
            raise refusal
        refuse_if_started(workspace, installed)
        notes += still_shown(workspace, installed)
        actions = Actions(workspace, installed)
        turn_explods_on(workspace, installed)
        take_out_starters(workspace, installed)
        notes += take_out_states(workspace, installed)
        notes += actions.take_out()
        changed, backup = workspace.commit("remove", installed.name)
    if installed.states and installed.states.pieces and not installed.starters:
        notes.append(
            Message(
                "Delete any Helper of your own that starts state {state}.", state=installed.state
            )
        )
    report = Message('Removed "{name}" from {character}.', name=installed.name, character=character)
    return Changed(changed, backup, report, notes)
