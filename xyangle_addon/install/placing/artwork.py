"""Numbers for an effect's actions and sprites that are free in a character."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, count

from ...effect.model import Art, Effect
from ...export.artwork import Artwork
from ...messages import UserError
from ...mugen.png import check_size
from ...mugen.sff.layout import Key

MAX_KEY = 0x7FFF
"""Of groups, numbers and axes: the most that every tool reads alike."""
_RESERVED_GROUPS = (*range(5000, 6000), 9000)
"""Other characters' throws and the select screen look for sprites here."""
_RESERVED_ANIMS = range(5000, 6000)


def gather_artwork(
    effect: Effect, first_anim: int, used: Collection[int], former: Sequence[int] = ()
) -> Artwork:
    """An Art that names a `used` anim refers to it. The others get actions: under the number that
    they name, or else one of the `former` numbers of this effect, or else a free one."""
    arts = effect.arts
    taken = {*used, *(art.anim for art in arts)}
    fresh = (n for n in count(first_anim) if n not in former and n not in _RESERVED_ANIMS)
    free = (number for number in chain(former, fresh) if number not in taken)
    anims = {art: next(free) if art.anim is None else art.anim for art in arts}
    for art, anim in anims.items():
        if anim not in used:
            _refuse_unfit(art)
    artwork = Artwork.of(anims, used)
    claims: dict[int, Art] = {}
    for art, frames in artwork.frames.items():
        anim = anims[art]
        if artwork.frames[claims.setdefault(anim, art)] != frames:
            raise UserError(
                '"{first}" and "{second}" have different pictures but the same anim, {anim}. '
                "Change one, or set its Anim to -1.",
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


def _refuse_unfit(art: Art) -> None:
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
    if max(abs(part) for cel in cels for part in art.axis_of(cel)) > MAX_KEY:
        raise UserError(
            'The origin of "{name}" is over {limit:,} pixels from its picture. Move it closer.',
            name=art.name,
            limit=MAX_KEY,
        )
    for cel in cels:
        if cel.pixels.size:
            check_size(cel.pixels.shape[1], cel.pixels.shape[0], f'"{art.name}"')
