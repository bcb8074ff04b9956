"""What refers to an effect: another that starts it on contact, or the author's own code."""

import re
from dataclasses import replace

from ...export.options import Contact, Options
from ...messages import Message, UserError
from ..ownership.installed import (
    InstalledEffect,
    effect_name,
    every_state_file,
    find_installed,
    installed_names,
)
from ..ownership.workspace import Workspace


def with_next_state(workspace: Workspace, options: Options) -> Options:
    if options.on_contact is not Contact.NEXT or not options.next_effect.strip():
        return options
    name = effect_name(options.next_effect)
    if name == effect_name(options.name):
        raise UserError('"{name}" would start itself on contact. Choose another effect.', name=name)
    state = find_installed(workspace, name).state
    if state is None:
        raise UserError(
            'On contact it starts "{name}", which the character does not have. Export that first.',
            name=name,
        )
    return replace(options, next_state=state)


def still_shown(workspace: Workspace, installed: InstalledEffect) -> list[Message]:
    """Names the author's files that show one of its actions, before those are removed."""
    shows = re.compile(r"(?im)^[^;#\r\n]{0,999}?(?:anim|sparkno)[ \t]*[=:][ \t]*s?(\d{1,10})\b")
    ours = set(installed.actions.numbers if installed.actions else ())
    return [
        Message('"{file}" still shows action {anim}, which is gone.', file=path.name, anim=anim)
        for path in every_state_file(workspace)
        for anim in sorted(ours & set(map(int, shows.findall(workspace.outside_blocks(path)))))
    ]


def refuse_if_started(workspace: Workspace, installed: InstalledEffect) -> None:
    """Before it leaves its state. A helper sent to a missing state is a double of the player."""
    starts = re.compile(rf"\bstateno[ \t]*[=:][ \t]*{installed.state}\b", re.IGNORECASE)
    for name in installed_names(workspace):
        states = find_installed(workspace, name).states if name != installed.name else None
        # One that has since taken its number only names itself.
        if not states or installed.state in states.numbers:
            continue
        if starts.search(states.body(workspace.text(states.path))):
            raise UserError(
                '"{other}" starts "{name}" as state {state}. First remove "{other}", or export it '
                "without that.",
                other=name,
                name=installed.name,
                state=installed.state,
            )
