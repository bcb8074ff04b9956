"""How the imported code behaves in a fight, in the terms of an effect's settings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from operator import attrgetter

from ..messages import Message
from ..mugen.player.entity import Entity
from .notes import anim_list
from .sightings import Identity, Sighting, Sightings


@dataclass(frozen=True)
class Behaviour:
    freeze_in_pause: bool
    freeze_in_super_pause: bool
    freeze_in_hit_pause: bool
    ends_when_hit: bool
    stays_behind: bool
    """The character travels, and the imported places are on the stage."""
    outlives_state: bool


def behaviour_of(
    seen: Sightings, sprites: Mapping[Identity, Sighting]
) -> tuple[Behaviour, list[Message]]:
    """An effect has one of each setting, so most sprites decide it and the others are named."""
    notes = []

    def freezes(key: str, move_time: Callable[[Entity], int], is_super: bool) -> bool:
        if is_super in seen.pauses:  # The keys hold the pause already.
            return False
        times = {name: move_time(each.first) for name, each in sprites.items()}
        frozen = {name for name, time in times.items() if time == 0}
        # The tick on which a helper is made has been taken off its time.
        moving = {
            name for name, time in times.items() if not 0 <= time < len(sprites[name].rows) - 1
        }
        moving -= frozen
        result = 2 * len(frozen) >= len(sprites)
        if others := sprites.keys() - (frozen if result else moving):
            notes.append(
                Message(
                    'Anim {anims} has its own "{name}", but an effect freezes or moves as a whole.',
                    anims=anim_list(others),
                    name=key,
                )
            )
        return result

    things = [each.first for each in sprites.values()]
    behaviour = Behaviour(
        freeze_in_pause=freezes("pausemovetime", attrgetter("pause_move_time"), False),
        freeze_in_super_pause=freezes("supermovetime", attrgetter("super_move_time"), True),
        freeze_in_hit_pause=not any(getattr(each, "ignores_hit_pause", 1) for each in things),
        ends_when_hit=any(getattr(each, "remove_on_hit", 1) for each in things),
        stays_behind=seen.travels,
        outlives_state=seen.ticks > seen.ticks_in_state,
    )
    return behaviour, notes
