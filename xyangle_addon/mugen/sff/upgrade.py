"""An SFF 1 as an SFF 2 that looks the same under each of the player's palettes."""

from collections.abc import Collection, Mapping, Sequence
from typing import BinaryIO

from ...geometry.arrays import Pixels
from .base import rgb_palette
from .layout import MAX_LINK, Key
from .version1 import Sff1
from .version2 import PLAYERS_PALETTE
from .writer import NewSprite, Packed, Palettes, pack, sff_parts


def write_upgraded(
    sff: Sff1,
    out: BinaryIO,
    acts: Mapping[int, Pixels],
    drop: Collection[Key] = (),
    add: Sequence[NewSprite] = (),
) -> None:
    """`acts` are the player's palettes by number. Without a first, it is the sprites' own."""
    if len(sff.sprites) - len(drop) + len(add) > MAX_LINK:
        raise sff.full()
    recoloured = sff.players_palettes if acts else sff.players_palettes[:1]
    first = sff.own_palette(recoloured[0]) if recoloured else rgb_palette(b"")
    group, number = PLAYERS_PALETTE
    players = {(group, n): each.tobytes() for n, each in sorted({number: first, **acts}.items())}
    own, sprites = Palettes(len(players), {}), []
    with sff.opened() as stream:
        for key in sff.sprites:
            if key in drop:
                continue
            row = sff.sprites.row(key)
            indices = sff.read_indices(stream, row, sff.sprite_name(key))
            if indices.size:
                owner = sff.palette_owner(row)
                palette = 0 if owner in recoloured else own.row(sff.own_palette(owner))
                sprites.append(
                    Packed.of(key, tuple(sff.rows["axis"][row].tolist()), indices, palette)
                )
    sprites += pack(add, own)
    out.writelines(sff_parts(sprites, players, own))
