"""What the imported sprites are placed by. An effect has one anchor, so most of them decide."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..export.anchors import opponent_distance
from ..export.options import AXIS_ON_SCREEN, Anchor
from ..messages import Message
from ..mugen.player.world import World
from .notes import anim_list
from .sightings import Identity, Sighting
from .tracks import Track


def anchored(
    tracks: Mapping[Identity, Track], sightings: Mapping[Identity, Sighting], world: World
) -> tuple[Anchor, dict[Identity, Track], list[Message]]:
    """With the tracks moved to where the scene has that anchor."""
    own = {name: _anchor_of(sightings[name], world) for name in tracks}
    anchor = next((most for most, _ in Counter(own.values()).most_common(1)), Anchor.PLAYER)
    screen, start = world.screen, np.array(world.setup.start)
    shift = np.zeros(3)
    if anchor is Anchor.SCREEN:
        shift[:2] = (start - np.multiply(AXIS_ON_SCREEN, screen.size)) / screen.pixels_per_local
    elif anchor is Anchor.OPPONENT:
        player = start[0] / screen.pixels_per_local - world.width / 2
        shift[0] = opponent_distance(screen) - (world.opponent.x - player)
    moved = {name: replace(each, position=each.position + shift) for name, each in tracks.items()}
    # Where the player has gone in the move is in the keys, so only a push tells these two apart.
    alike = {Anchor.PLAYER, Anchor.STAGE}
    others = [
        name
        for name, its in own.items()
        if (its is not anchor and not {its, anchor} <= alike)
        or (tracks[name].is_fixed and its is Anchor.STAGE)
    ]
    note = Message(
        "Anim {anims} is placed by something other than the effect's Anchor. Here it is placed as "
        "at the start of a round.",
        anims=anim_list(others),
    )
    return anchor, moved, [note] if others else []


def _anchor_of(sighting: Sighting, world: World) -> Anchor:
    if getattr(sighting.first, "on_screen", False):
        return Anchor.SCREEN
    if sighting.first.bound_to is world.opponent:
        return Anchor.OPPONENT
    return Anchor.PLAYER if sighting.follows else Anchor.STAGE
