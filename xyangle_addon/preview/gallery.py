"""The actions and pictures that an exported effect needs in order to be played."""

from dataclasses import dataclass, field

from ..effect.model import Art, Cel
from ..geometry.arrays import Pixels
from ..mugen.air import Action, Frame
from ..mugen.character import Character
from ..mugen.sff.layout import Key
from .placeholder import placeholder

STANDING = 0
_OWN_GROUPS = 1 << 16
"""Past every group that an SFF can have."""


@dataclass(frozen=True)
class Shape:
    size: tuple[int, int]
    axis: tuple[int, int]
    image: int


@dataclass(eq=False)
class Gallery:
    actions: dict[int, Action] = field(default_factory=dict)
    shapes: dict[Key, Shape] = field(default_factory=dict)
    images: list[Pixels] = field(default_factory=list)
    unfiltered: set[int] = field(default_factory=set)

    def add_art(self, anim: int, art: Art) -> None:
        cels = art.cels or [Cel(placeholder())]
        frames = [
            Frame(_OWN_GROUPS + anim, index, ticks=cel.ticks) for index, cel in enumerate(cels)
        ]
        self.actions[anim] = Action(anim, tuple(frames))
        for frame, cel in zip(frames, cels, strict=True):
            self._add(frame.key, art.size, art.axis, cel.pixels)

    def add_action(self, anim: int, character: Character) -> None:
        self.actions[anim] = character.actions[anim]
        for frame in self.actions[anim].frames:
            if frame.key not in self.shapes and (sprite := character.sprite(frame.key)):
                self._add(frame.key, sprite.size, sprite.axis, character.pixels(frame.key))
                if frame.key in self.shapes and character.sff.is_indexed(frame.key):
                    self.unfiltered.add(self.shapes[frame.key].image)

    def _add(self, key: Key, size: tuple[int, int], axis: tuple[int, int], pixels: Pixels) -> None:
        if pixels.size:
            self.shapes[key] = Shape(size, axis, len(self.images))
            self.images.append(pixels)


def gather(anims: dict[Art, int], character: Character | None = None) -> Gallery:
    """An Art that stands for one of the character's actions shows that action, as the game will."""
    gallery = Gallery()
    if character and STANDING in character.actions:
        gallery.add_action(STANDING, character)
    for art, anim in anims.items():
        if character and art.anim in character.actions:
            gallery.add_action(anim, character)
        else:
            gallery.add_art(anim, art)
    return gallery
