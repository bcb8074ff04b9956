"""An SFF 1 as an SFF 2, for a throwaway copy of a character."""

from ...geometry.arrays import Pixels
from .base import rgb_palette
from .version1 import Sff1
from .version2 import PLAYERS_PALETTE
from .writer import Packed, Palettes, sff_parts


def upgraded(sff: Sff1, colours: Pixels | None) -> bytes:
    """`colours` become the player's palette. Without them it is the first that the player uses."""
    sprites = []
    own = Palettes(1, {})
    with sff.opened() as stream:
        for key, (_, _, axis) in sff.sprites.items():
            row = sff.sprites.row(key)
            indices, owner, is_players = sff.read_indices(stream, row, sff.sprite_name(key))
            if not indices.size:
                continue
            place: int | None = 0
            if not is_players:
                place = own.row(sff.read_palette(stream, owner))
            elif colours is None:
                colours = sff.read_palette(stream, owner)
            sprites.append(Packed.of(key, axis, indices, place))
    players = rgb_palette(b"") if colours is None else colours
    return b"".join(sff_parts(sprites, {PLAYERS_PALETTE: players.tobytes()}, own))
