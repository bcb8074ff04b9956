"""An effect's actions and the sprites that they show, and the one printer of their AIR text."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from ..effect.encoding.palettes import packed, unpacked
from ..effect.model import Art, Cel, Clsn
from ..geometry.arrays import Pixels
from ..hashing import digest
from ..mugen.png import Picture
from ..mugen.printing import plain_text
from ..mugen.sff.layout import Key
from ..mugen.sff.writer import NewSprite


@dataclass(frozen=True, eq=False)
class Bitmap:
    """One sprite of an SFF, before it has a number."""

    pixels: Pixels
    axis: tuple[int, int]
    digest: str
    """Of the pixels and the axis. Installed characters hold these, so it must not change."""
    paletted: bool = False
    """It must be stored with a palette. See `Art.paletted`."""
    indexed: Picture | None = None
    """The same pixels as indices, once it has its palette."""

    @classmethod
    def of(
        cls,
        pixels: Pixels,
        axis: tuple[int, int],
        paletted: bool = False,
        indexed: Picture | None = None,
    ) -> Self:
        # The engines premultiply, so colour under no alpha never shows and would only take room.
        shown = unpacked(packed(pixels))
        heading = f"{pixels.shape[1]},{pixels.shape[0]},{axis[0]},{axis[1]};".encode()
        return cls(shown, axis, digest([heading, shown], 16), paletted, indexed)

    def as_sprite(self, key: Key) -> NewSprite:
        return NewSprite(key, self.axis, self.indexed or Picture(self.pixels))


class ActionFrame(NamedTuple):
    digest: str | None
    """None draws nothing."""
    ticks: int
    clsn: Clsn = Clsn()
    scale: float = 1
    blend: str = ""
    """As the AIR writes it."""


@dataclass(frozen=True)
class Artwork:
    anims: dict[Art, int]
    """Of every Art, the character's own included."""
    frames: dict[Art, list[ActionFrame]]
    """Of each Art that needs a new action, and has cels to make it from."""
    pictures: dict[str, Bitmap]
    """By digest, so that equal cels are stored once."""

    @classmethod
    def of(cls, anims: dict[Art, int], existing: Collection[int] = ()) -> Self:
        """An Art whose anim is among the `existing` actions shows that one."""
        artwork = cls(anims, {}, {})
        for art, anim in anims.items():
            if art.cels and anim not in existing:
                artwork.frames[art] = [artwork._add(art, cel) for cel in art.cels]
        return artwork

    def air_lines(self, keys: Mapping[str, Key]) -> list[str]:
        """Each frame's comment is the digest by which its sprite is later known to be ours."""
        actions: dict[int, list[str]] = {}
        for art, frames in self.frames.items():
            anim = self.anims[art]
            heading = [f"; {plain_text(art.name)}", f"[Begin Action {anim}]"]
            lines = (line for f in frames for line in (*_clsn_lines(f.clsn), _frame_line(f, keys)))
            actions.setdefault(anim, [*heading, *lines])
        return [line for lines in actions.values() for line in lines]

    def _add(self, art: Art, cel: Cel) -> ActionFrame:
        if not cel.pixels.size:
            return ActionFrame(None, cel.ticks, cel.clsn)
        # The engines do not rotate an AIR offset, so the trimming goes into the sprite's axis.
        bitmap = Bitmap.of(cel.pixels, art.axis_of(cel), art.paletted)
        if bitmap.paletted or bitmap.digest not in self.pictures:
            self.pictures[bitmap.digest] = bitmap
        return ActionFrame(bitmap.digest, cel.ticks, cel.clsn, art.scale or 1)


def _clsn_lines(clsn: Clsn) -> Iterator[str]:
    for kind, boxes in enumerate(clsn, 1):
        if boxes:
            yield f"Clsn{kind}: {len(boxes)}"
        for index, box in enumerate(boxes):
            yield f"  Clsn{kind}[{index}] = {', '.join(map(str, box))}"


def _frame_line(frame: ActionFrame, keys: Mapping[str, Key]) -> str:
    if frame.digest is None:
        return f"-1,0, 0,0, {frame.ticks}"
    group, number = keys[frame.digest]
    look = f", ,{frame.blend}" + f", {frame.scale:g},{frame.scale:g}" * (frame.scale != 1)
    return f"{group},{number}, 0,0, {frame.ticks}{look.rstrip(', ')} ;#{frame.digest}"
