"""An effect's block of actions in the AIR, and the sprites in the SFF that it shows."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, partial

from ..effect.model import Art, Effect
from ..export.artwork import Artwork, Bitmap
from ..messages import Message, UserError
from ..mugen.air import Action, action_number, is_frame, parse_air, shown_sprites
from ..mugen.sff.editing import write_edited
from ..mugen.sff.layout import Key
from ..mugen.sff.version2 import Sff2
from ..mugen.sff.writer import NewSprite
from ..mugen.text import sections
from .artwork import MAX_KEY, effect_arts, free_group, free_keys, gather_artwork
from .marks import ACTIONS, Block, fenced
from .residents import Resident, block_in
from .splicing import appended, inserted, line_spans, replaced
from .workspace import Workspace, real

_FRAME = re.compile(
    r"(?<![0-9])([0-9]{1,5})[ \t]*,[ \t]*([0-9]{1,5})[-0-9, \t]{1,60};[ \t]*#(\w{16})"
)


class Actions:
    """One effect's share of a character's AIR and SFF."""

    def __init__(self, workspace: Workspace, resident: Resident) -> None:
        self._workspace, self._resident = workspace, resident
        self._old = resident.actions
        text = workspace.text(workspace.air_path)
        self._rest = replaced(text, self._old.span, []) if self._old else text
        self._others = [b for b in workspace.blocks(workspace.air_path, ACTIONS) if b != self._old]
        self._intact: dict[tuple[Key, str], bool] = {}

    def gather(self, effect: Effect, first_anim: int) -> Artwork:
        self._check_given_anims(effect)
        kept = self._old and self._old.number("first") == first_anim
        former = list(parse_air(self._old.body)) if self._old and kept else []
        return gather_artwork(effect, first_anim, self._their_actions, former)

    def new_group(self, first: int) -> int:
        former = self._old.number("group") if self._old else None
        if former is not None and former <= MAX_KEY:
            return former
        return free_group(first, self._used_keys)

    def place(self, artwork: Artwork, first_anim: int) -> list[Message]:
        """Sprites of ours that are there already, for this effect or another, are used again."""
        if not artwork.frames:
            return self.take_out()
        keys: dict[str, Key] = {}
        for key, digest in _listed_sprites(filter(None, (self._old, *self._others))):
            if digest not in keys and self._can_serve(key, artwork.pictures.get(digest)):
                keys[digest] = key
        drop, notes = self._unneeded(set(keys.values()))
        group = self.new_group(first_anim)
        free = free_keys(group, self._used_keys - drop)
        new = {digest: next(free) for digest in artwork.pictures if digest not in keys}
        self._edit_sff(
            drop, [artwork.pictures[digest].as_sprite(key) for digest, key in new.items()]
        )
        name, owner = self._resident.name, self._resident.owner
        body = artwork.air_lines(keys | new)
        self._edit_air(fenced(ACTIONS, body, ";", name, owner, first=first_anim, group=group))
        return notes

    def take_out(self) -> list[Message]:
        if not self._old:
            return []
        drop, notes = self._unneeded(())
        self._edit_sff(drop, [])
        self._edit_air([])
        return notes

    @cached_property
    def _their_actions(self) -> dict[int, Action]:
        return parse_air(self._rest)

    @cached_property
    def _shown_elsewhere(self) -> set[Key]:
        """By other actions, here or in another AIR that goes with the same SFF."""
        workspace = self._workspace
        shown = shown_sprites(self._rest)
        for other in workspace.siblings:
            sff, air = other.find("sprite"), other.find("anim")
            if sff and air and real(sff) == workspace.sff.path and real(air) != workspace.air_path:
                shown |= shown_sprites(workspace.text(air))
        return shown

    @cached_property
    def _used_keys(self) -> set[Key]:
        """Authors show a sprite that does not exist to show nothing, so those count too."""
        return {*self._workspace.sff.sprites, *self._shown_elsewhere}

    def _check_given_anims(self, effect: Effect) -> None:
        holders = {anim: block.name for block in self._others for anim in parse_air(block.body)}
        for art in effect_arts(effect):
            if art.anim in holders:
                raise UserError(
                    '"{name}" has anim {anim}, which belongs to the effect "{other}". Give it '
                    "another, or let XYangle choose.",
                    name=art.name,
                    anim=art.anim,
                    other=holders[art.anim],
                )
            if art.anim is not None and self._is_another_picture(art, art.anim):
                raise UserError(
                    'The character already has anim {anim}, and it is not the image of "{name}". '
                    "Give it a free anim or let XYangle choose, or add the character's own sprite.",
                    name=art.name,
                    anim=art.anim,
                )

    def _is_another_picture(self, art: Art, anim: int) -> bool:
        """By size alone: the colours of a character's own sprite vary with its palette."""
        if anim not in self._their_actions or not art.cels:
            return False
        sprites = map(
            self._workspace.sff.sprites.get, (f.key for f in self._their_actions[anim].frames)
        )
        sizes = {sprite.size for sprite in sprites if sprite}
        return not any(cel.pixels.shape[1::-1] in sizes for cel in art.cels)

    def _can_serve(self, key: Key, bitmap: Bitmap | None) -> bool:
        if bitmap is None or not self._is_intact(key, bitmap.digest):
            return False
        return self._workspace.sff.is_indexed(key) == (bitmap.indexed is not None)

    def _is_intact(self, key: Key, digest: str) -> bool:
        """Going by the pixels, which stay the same when a sprite editor saves the file anew."""
        if (key, digest) not in self._intact:
            sff = self._workspace.sff
            sprite = sff.sprites.get(key) if isinstance(sff, Sff2) else None
            same = sprite is not None and Bitmap.of(sff.pixels(key), sprite.axis).digest == digest
            self._intact[key, digest] = same
        return self._intact[key, digest]

    def _unneeded(self, needed: Collection[Key]) -> tuple[set[Key], list[Message]]:
        """The old block's sprites that can go. One that the author has repainted stays."""
        drop, notes = set(), []
        for key, digest in _listed_sprites([self._old] if self._old else []):
            if key in needed or key in self._shown_elsewhere:
                continue
            if self._is_intact(key, digest):
                drop.add(key)
            elif key in self._workspace.sff.sprites:
                name = self._workspace.sff.sprite_name(key)
                notes.append(Message("{name} was changed by hand. It is kept, unused.", name=name))
        return drop, notes

    def _edit_sff(self, drop: Collection[Key], add: Sequence[NewSprite]) -> None:
        sff = self._workspace.sff
        if isinstance(sff, Sff2) and (drop or add):
            self._workspace.edit_sff(partial(write_edited, sff, drop=drop, add=add))

    def _edit_air(self, lines: Sequence[str]) -> None:
        workspace = self._workspace
        text = workspace.text(workspace.air_path)
        if old := block_in(workspace, workspace.air_path, ACTIONS, self._resident):
            text = replaced(text, old.span, lines)
        elif (line := self._first_trailing_blank(text)) is not None:
            text = inserted(text, line_spans(text)[line - 1][0], lines)
        else:
            text = appended(text, lines)
        workspace.edit(workspace.air_path, text)

    def _first_trailing_blank(self, text: str) -> int | None:
        """An action without frames shows those of the next, so ours must not follow one."""
        line = None
        for section in reversed(sections(text)):
            if action_number(section) is not None:
                if any(is_frame(code) for _, code in section.lines):
                    break
                line = section.line
        return line


def _listed_sprites(blocks: Iterable[Block]) -> list[tuple[Key, str]]:
    frames = (frame for block in blocks for frame in _FRAME.findall(block.body))
    return list(dict.fromkeys(((int(g), int(n)), digest.lower()) for g, n, digest in frames))
