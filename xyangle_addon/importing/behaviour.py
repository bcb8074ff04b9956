"""How the imported code behaves in a fight, in the terms of an effect's settings."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..messages import Message
from .notes import anim_list
from .recording import History, Recorder, SpriteId


@dataclass(frozen=True)
class Behaviour:
    freeze_in_pause: bool
    freeze_in_super_pause: bool
    freeze_in_hit_pause: bool
    ends_when_hit: bool
    stays_behind: bool
    """Whether the character travels, so that the imported places are on the stage."""
    outlives_state: bool


def behaviour_of(
    recorder: Recorder, sprites: Mapping[SpriteId, History]
) -> tuple[Behaviour, list[Message]]:
    """Chooses each setting as most sprites have it, with notes that name the others."""
    notes = []

    def freezes(key: str, attribute: str, is_super: bool) -> bool:
        if is_super in recorder.pauses:  # The keys hold the pause already.
            return False
        times = {name: getattr(each.first, attribute) for name, each in sprites.items()}
        frozen = {name for name, time in times.items() if time == 0}
        # The tick on which a helper is made has been taken off its time.
        moving = {name for name, time in times.items() if not 0 <= time < sprites[name].length - 1}
        moving -= frozen
        result = 2 * len(frozen) >= len(sprites)
        if others := sprites.keys() - (frozen if result else moving):
            note = Message(
                'Anim {anims} has its own "{name}", but an effect freezes or moves as a whole.',
                anims=anim_list(others),
                name=key,
            )
            notes.append(note)
        return result

    entities = [each.first for each in sprites.values()]
    behaviour = Behaviour(
        freeze_in_pause=freezes("pausemovetime", "pause_move_time", False),
        freeze_in_super_pause=freezes("supermovetime", "super_move_time", True),
        freeze_in_hit_pause=not any(getattr(each, "ignores_hit_pause", 1) for each in entities),
        ends_when_hit=any(getattr(each, "remove_on_hit", 1) for each in entities),
        stays_behind=recorder.travels,
        outlives_state=recorder.ticks > recorder.ticks_in_state,
    )
    return behaviour, notes
