"""A character's files, each read when first needed."""

from functools import cached_property
from pathlib import Path

from ..geometry.arrays import Pixels
from .air import Action, Frame, read_air
from .definition import read_definition
from .sff.base import Sff, SpriteInfo
from .sff.layout import Key
from .sff.reader import open_sff, read_act


class Character:
    """A character as its files were when read. Make a new one after they change."""

    def __init__(self, path: Path) -> None:
        self.definition = read_definition(Path(path))

    @cached_property
    def actions(self) -> dict[int, Action]:
        return read_air(self.definition.require("anim"))

    @cached_property
    def sff(self) -> Sff:
        return open_sff(self.definition.require("sprite"))

    @cached_property
    def colours(self) -> Pixels | None:
        """The palette that the character wears by default. With None, each sprite uses its own."""
        for number in (self.definition.default_palette, 1):
            if 1 <= number <= 0xFFFF and (own := self.sff.palette((1, number))) is not None:
                return own
            if act := self.definition.find(f"pal{number}"):
                return read_act(act)
        return None

    def sprite(self, key: Key) -> SpriteInfo | None:
        return self.sff.sprites.get(key)

    def pixels(self, key: Key) -> Pixels:
        return self.sff.pixels(key, self.colours)

    def first_frame(self, anim: int) -> tuple[Frame, SpriteInfo] | None:
        """Returns the action's first frame that shows a sprite, with that sprite."""
        action = self.actions.get(anim)
        for frame in action.frames if action else ():
            if sprite := self.sprite(frame.key):
                return frame, sprite
        return None
