"""Choosing the Anchor of an imported effect: the one that most of its sprites are placed by."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..export.anchors import opponent_distance
from ..export.options import AXIS_ON_SCREEN, Anchor
from ..messages import Message
from ..mugen.player.world import World
from .notes import anim_list
from .recording import History, SpriteId
from .tracks import Track


def anchored(
    tracks: Mapping[SpriteId, Track], histories: Mapping[SpriteId, History], world: World
) -> tuple[Anchor, dict[SpriteId, Track], list[Message]]:
    """Returns the anchor, the tracks moved to where the scene has it, and notes on the rest."""
    own = {name: _anchor_of(histories[name], world) for name in tracks}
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


def _anchor_of(history: History, world: World) -> Anchor:
    if getattr(history.first, "on_screen", False):
        return Anchor.SCREEN
    if history.first.bound_to is world.opponent:
        return Anchor.OPPONENT
    return Anchor.PLAYER if history.follows else Anchor.STAGE
