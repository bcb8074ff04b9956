"""The actions and pictures that an exported effect needs in order to be played."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..effect.model import Art, Effect, anim_numbers
from ..export.artwork import Artwork
from ..geometry.arrays import Pixels
from ..mugen.air import Action, Frame, parse_air
from ..mugen.character import Character
from ..mugen.player.content import Box
from ..mugen.sff.layout import Key
from .placeholder import placeholder

STANDING = 0
# Past every group that an SFF can have.
_NEW_GROUP, _PLACEHOLDER_GROUP = 1 << 16, 1 << 17


@dataclass(eq=False)
class Assets:
    """The actions and sprites to play, with the pixels of each sprite."""

    artwork: Artwork
    actions: dict[int, Action] = field(default_factory=dict)
    sprites: dict[Key, Box] = field(default_factory=dict)
    image_indices: dict[Key, int] = field(default_factory=dict)
    images: list[Pixels] = field(default_factory=list)
    unfiltered: set[int] = field(default_factory=set)

    def add_new_actions(self) -> None:
        """Adds the effect's own actions, read from the AIR text that an install would write."""
        pictures = self.artwork.pictures
        keys = {digest: (_NEW_GROUP, number) for number, digest in enumerate(pictures)}
        self.actions |= parse_air("\n".join(self.artwork.air_lines(keys)))
        for digest, bitmap in pictures.items():
            height, width = bitmap.pixels.shape[:2]
            self._add(keys[digest], (width, height), bitmap.axis, bitmap.pixels, bitmap.paletted)

    def add_placeholder(self, anim: int, art: Art) -> None:
        self.actions[anim] = Action(anim, (Frame(_PLACEHOLDER_GROUP, anim),))
        self._add((_PLACEHOLDER_GROUP, anim), art.size, art.axis, placeholder(), False)

    def add_action(self, anim: int, character: Character) -> None:
        self.actions[anim] = character.actions[anim]
        for key in (frame.key for frame in self.actions[anim].frames):
            if key not in self.sprites and (sprite := character.sprite(key)):
                paletted = character.sff.is_indexed(key)
                self._add(key, sprite.size, sprite.axis, character.pixels(key), paletted)

    def _add(
        self, key: Key, size: tuple[int, int], axis: tuple[int, int], pixels: Pixels, paletted: bool
    ) -> None:
        if pixels.size:
            if paletted:
                self.unfiltered.add(len(self.images))
            self.sprites[key], self.image_indices[key] = Box(size, axis), len(self.images)
            self.images.append(pixels)


def gather_assets(
    effect: Effect, first_anim: int, character: Character | None = None, own: Iterable[int] = ()
) -> Assets:
    """Collects what the effect shows. Art that stands for a character's action shows that action.

    `own` are the actions that the character himself performs.
    """
    own = {STANDING, *own} & character.actions.keys() if character else set()
    anims = anim_numbers(effect, first_anim, own)
    existing = {anim for art, anim in anims.items() if character and art.anim in character.actions}
    assets = Assets(Artwork.of(anims, existing))
    if character:
        for anim in sorted(own | existing):
            assets.add_action(anim, character)
    for art, anim in anims.items():
        if anim not in existing and not art.cels:
            assets.add_placeholder(anim, art)
    assets.add_new_actions()
    return assets
