"""Makes the sprites of the Live objects, and finds out which cannot be Live after all."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ....effect.cutting import cut_where_crossing
from ....effect.encoding.encoder import Encoder
from ....effect.encoding.flipbook import Flipbook
from ....effect.model import Sprite
from ....messages import Message
from ....progress import Steps, part
from ..decide.forms import LiveTrial, is_automatic
from ..mode import Mode
from ..read.reading import Reading
from ..read.shapes import TooManySprites
from ..read.source import ObjectOrBone
from ..render.studio import Studio
from .arts import Arts
from .checking import mismatched
from .painting import Painter
from .posing import SpriteMaker
from .sources import ColourPicture, RenderedPicture
from .unpainted import UnpaintedSprite


class LiveObjects:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._mode = reading, reading.recording.mode
        self._arts = Arts(reading.source, self._mode, reading.has_light)
        self._unpainted: dict[ObjectOrBone, list[UnpaintedSprite]] = defaultdict(list)
        self._made: dict[ObjectOrBone, list[Sprite | Flipbook]] = {}
        self.trial = LiveTrial()

    def place(self, objects: Sequence[ObjectOrBone]) -> Steps[LiveTrial]:
        """Gives each face its pose on each tick."""
        reading, crowded, count = self._reading, set(), 0
        maker = SpriteMaker(reading, self._arts)
        for done, obj in enumerate(objects):
            its = self._unpainted[obj]
            try:
                for track in reading.roles.drawn[obj]:
                    for each in maker.sprites(track):
                        its.append(each)
                        reading.recording.require_room(count + len(its), obj.name)
                    yield done / len(objects)
            except TooManySprites:
                if not is_automatic(reading, obj):
                    raise
                crowded.add(obj)
                its.clear()
            count += len(its)
        sprites = {obj: [each.sprite for each in its] for obj, its in self._unpainted.items()}
        self._made = {obj: list(its) for obj, its in sprites.items()}
        generated = (obj for obj, its in self._unpainted.items() if any(map(_is_generated, its)))
        self.trial = LiveTrial(sprites, frozenset(generated), maker.errors, frozenset(crowded))
        return self.trial

    def paint(self, objects: Sequence[Any], studio: Studio, encoder: Encoder) -> Steps[LiveTrial]:
        """Gives them their pictures, and compares the generated ones with Blender's render."""
        painter = Painter(studio, encoder)
        unpainted = [each for obj in objects for each in self._unpainted[obj]]
        painted = yield from part(painter.paint(unpainted), 0, 1)
        self._made = {o: [made for e in self._unpainted[o] for made in painted[e]] for o in objects}
        doubtful = {
            obj: self._made[obj]
            for obj in objects
            if obj in self.trial.generated and is_automatic(self._reading, obj)
        }
        unlike = yield from part(mismatched(studio, doubtful), 1, 1)
        sprites = self._sprites(objects, encoder.in_full_colour(self.flipbooks(objects)))
        self.trial = replace(
            self.trial, sprites=sprites, mismatched=frozenset(unlike), reduced=painter.reduced
        )
        return self.trial

    def flipbooks(self, objects: Iterable[ObjectOrBone]) -> list[Flipbook]:
        return [each for obj in objects for each in self._made[obj] if isinstance(each, Flipbook)]

    def finished(
        self, objects: Sequence[ObjectOrBone], encoded: Mapping[Flipbook, list[Sprite]]
    ) -> dict[ObjectOrBone, list[Sprite]]:
        """Returns their sprites, cut where they cross."""
        sprites = self._sprites(objects, encoded)
        if self._mode is not Mode.PICTURES:
            return sprites
        whole = [sprite for its in sprites.values() for sprite in its]
        spared = [not sprite.art.cels or sprite.art.anim is not None for sprite in whole]
        pieces = dict(zip(whole, cut_where_crossing(whole, spared), strict=True))
        return {obj: [piece for s in its for piece in pieces[s]] for obj, its in sprites.items()}

    def notes(self, objects: Sequence[ObjectOrBone]) -> list[Message]:
        patches = (each.patch for obj in objects for each in self._unpainted[obj])
        missed = [note for patch in patches if not patch.facet for note in patch.info.notes]
        return ([] if self._mode.one_sprite_each else missed) + self._arts.notes

    def _sprites(
        self, objects: Sequence[ObjectOrBone], encoded: Mapping[Flipbook, list[Sprite]]
    ) -> dict[ObjectOrBone, list[Sprite]]:
        def of(made: Sprite | Flipbook) -> list[Sprite]:
            return encoded[made] if isinstance(made, Flipbook) else [made]

        return {obj: [s for made in self._made[obj] for s in of(made)] for obj in objects}


def _is_generated(unpainted: UnpaintedSprite) -> bool:
    is_ours = isinstance(unpainted.picture, ColourPicture | RenderedPicture)
    return is_ours and unpainted.sprite.art.anim is None
