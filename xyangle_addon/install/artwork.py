"""Numbers for an effect's actions and sprites, and the AIR text that ties them together."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from ..effect.model import Art, Effect
from ..geometry.arrays import Pixels
from ..messages import UserError
from ..mugen.png import check_size
from ..mugen.printing import plain_text
from ..mugen.sff.layout import Key
from ..mugen.sff.writer import NewSprite
from .marks import short_hash

MAX_KEY = 0x7FFF
"""Of groups, numbers and axes: the most that every tool reads alike."""
_RESERVED_GROUPS = (*range(5000, 6000), 9000)
"""Other characters' throws and the select screen look for sprites here."""
_RESERVED_ANIMS = range(5000, 6000)


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Pixels
    axis: tuple[int, int]
    digest: str

    @classmethod
    def of(cls, pixels: Pixels, axis: tuple[int, int]) -> "Picture":
        # The engines premultiply, so colour under no alpha never shows and would only take room.
        pixels = np.ascontiguousarray(pixels) * (pixels[..., 3:] > 0)
        shape = f"{pixels.shape[1]},{pixels.shape[0]},{axis[0]},{axis[1]};".encode()
        return cls(pixels, axis, short_hash(shape + pixels.tobytes(), 16))

    def as_sprite(self, key: Key) -> NewSprite:
        return NewSprite.from_pixels(key, self.axis, self.pixels)


@dataclass(frozen=True)
class Artwork:
    anims: dict[Art, int]
    """Of every Art, the character's own included."""
    frames: dict[Art, list[tuple[str, int]]]
    """Digests and ticks, of each Art that needs a new action."""
    pictures: dict[str, Picture]

    def air_lines(self, keys: Mapping[str, Key]) -> list[str]:
        """Each frame's comment is the digest by which its sprite is later known to be ours."""
        lines = []
        for art, frames in self.frames.items():
            lines += [f"; {plain_text(art.name)}", f"[Begin Action {self.anims[art]}]"]
            for digest, ticks in frames:
                group, number = keys[digest]
                lines.append(f"{group},{number}, 0,0, {ticks} ;#{digest}")
        return lines


def effect_arts(effect: Effect) -> list[Art]:
    return list(dict.fromkeys(sprite.art for sprite in effect.sprites))


def gather_artwork(
    effect: Effect, first_anim: int, used: Collection[int], former: Sequence[int] = ()
) -> Artwork:
    """An Art that names a `used` anim refers to it. The others get actions: under the number that
    they name, or else one of the `former` numbers of this effect, or else a free one."""
    arts = effect_arts(effect)
    taken = {*used, *(art.anim for art in arts)}
    fresh = (n for n in count(first_anim) if n not in former and n not in _RESERVED_ANIMS)
    free = (number for number in chain(former, fresh) if number not in taken)
    artwork = Artwork({art: next(free) if art.anim is None else art.anim for art in arts}, {}, {})
    claims: dict[int, Art] = {}
    for art, anim in artwork.anims.items():
        if anim in used:
            continue
        frames = []
        for picture, ticks in _pictures(art):
            artwork.pictures.setdefault(picture.digest, picture)
            frames.append((picture.digest, ticks))
        if artwork.frames.setdefault(claims.setdefault(anim, art), frames) != frames:
            raise UserError(
                '"{first}" and "{second}" have different pictures but the same anim, {anim}. '
                "Change one, or let XYangle choose.",
                first=claims[anim].name,
                second=art.name,
                anim=anim,
            )
    return artwork


def free_group(first: int, used: Iterable[Key]) -> int:
    taken = {*_RESERVED_GROUPS, *(group for group, _ in used)}
    start = min(max(first, 1), MAX_KEY)
    for group in chain(range(start, MAX_KEY + 1), range(start - 1, 0, -1)):
        if group not in taken:
            return group
    raise UserError("The character has no free sprite group.")


def free_keys(group: int, used: Collection[Key]) -> Iterator[Key]:
    yield from ((group, number) for number in range(MAX_KEY + 1) if (group, number) not in used)
    raise UserError("The effect has more than {limit:,} different pictures.", limit=MAX_KEY)


def _pictures(art: Art) -> Iterator[tuple[Picture, int]]:
    cels = art.cels
    if not cels and art.anim is not None:
        raise UserError(
            '"{name}" shows anim {anim}, which the character does not have, and has no image to '
            "make it from. Give it an image or another anim.",
            name=art.name,
            anim=art.anim,
        )
    if not cels:
        raise UserError(
            '"{name}" has no image. Give its material one, or give it an anim of the character.',
            name=art.name,
        )
    if max(map(abs, art.axis)) > MAX_KEY:
        raise UserError(
            'The origin of "{name}" is over {limit:,} pixels from its picture. Move it closer.',
            name=art.name,
            limit=MAX_KEY,
        )
    for cel in cels:
        check_size(cel.pixels.shape[1], cel.pixels.shape[0], f'"{art.name}"')
        yield Picture.of(cel.pixels, art.axis), cel.ticks
