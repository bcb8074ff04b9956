"""An SFF 1 as an SFF 2, for a throwaway copy of a character."""

from ...geometry.arrays import Pixels
from ..png import write_indexed_png
from .version1 import Sff1
from .writer import NewSprite, new_sff


def upgraded(sff: Sff1, colours: Pixels | None) -> bytes:
    """`colours` become the player's palette. Without them it is the first that the player uses."""
    sprites = []
    others: list[Pixels] = []
    places: dict[bytes, int] = {}
    with sff.opened() as stream:
        for key, (_, size, axis) in sff.sprites.items():
            row = sff.sprites.row(key)
            indices, owner, is_players = sff.read_indices(stream, row, sff.sprite_name(key))
            if not indices.size:
                continue
            place = 0
            if not is_players:
                palette = sff.read_palette(stream, owner)
                place = places.setdefault(palette.tobytes(), len(places) + 1)
                if place > len(others):
                    others.append(palette)
            elif colours is None:
                colours = sff.read_palette(stream, owner)
            sprites.append(NewSprite(key, size, axis, write_indexed_png(indices), place))
    return new_sff(sprites, [*(others[:1] if colours is None else [colours]), *others])
