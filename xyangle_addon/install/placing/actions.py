"""An effect's block of actions in the AIR, and the sprites in the SFF that it shows."""

from collections.abc import Collection, Sequence
from functools import cached_property, partial
from itertools import product

import numpy as np

from ...effect.model import Art, Effect
from ...export.artwork import Artwork, Bitmap
from ...messages import Message, UserError
from ...mugen.air import Action, action_number, is_frame, parse_air, shown_sprites
from ...mugen.sff.editing import write_edited
from ...mugen.sff.layout import Key
from ...mugen.sff.upgrade import write_upgraded
from ...mugen.sff.version1 import Sff1
from ...mugen.sff.writer import NewSprite
from ...mugen.text import sections
from ..ownership.installed import InstalledEffect
from ..ownership.marks import with_marks
from ..ownership.pieces import ACTIONS
from ..ownership.record import Entry
from ..ownership.splicing import appended, inserted, line_spans
from ..ownership.workspace import Workspace, real
from .artwork import MAX_KEY, free_group, free_keys, gather_artwork
from .conversion import prepare_conversion


class Actions:
    """One effect's share of a character's AIR and SFF."""

    def __init__(self, workspace: Workspace, installed: InstalledEffect) -> None:
        self._workspace, self._installed = workspace, installed
        self._old = installed.actions
        air = workspace.air_path
        self._rest = workspace.without(air, ACTIONS, installed.identity)
        self._others = [
            b for b in workspace.blocks(air, ACTIONS) if b.identity != installed.identity
        ]
        self._digests: dict[Key, str | None] = {}

    def gather(self, effect: Effect, first_anim: int) -> Artwork:
        self._check_given_anims(effect)
        kept = self._old and self._old.entry.numbers.get("first") == first_anim
        former = list(self._old.entry.pieces) if self._old and kept else []
        return gather_artwork(effect, first_anim, self._their_actions, former)

    def new_group(self, first: int) -> int:
        former = self._old.entry.numbers.get("group") if self._old else None
        if former is not None and former <= MAX_KEY:
            return former
        return free_group(first, self._used_keys)

    def place(self, artwork: Artwork, first_anim: int, *, convert: bool = False) -> list[Message]:
        """Sprites of ours that are there already, for this effect or another, are used again.

        With `convert`, an SFF 1 is written as SFF 2.
        """
        keys: dict[str, Key] = {}
        blocks = filter(None, (self._old, *self._others))
        for key, digest in (sprite for block in blocks for sprite in block.entry.sprites):
            if digest not in keys and self._can_serve(key, artwork.pictures.get(digest)):
                keys[digest] = key
        drop, notes = self._unneeded(set(keys.values()))
        lines, new = [], {}
        if artwork.frames:
            self._refuse_localized_artwork()
            group = self.new_group(first_anim)
            free = free_keys(group, self._used_keys - drop)
            new = {digest: next(free) for digest in artwork.pictures if digest not in keys}
            body, identity = artwork.air_lines(keys | new), self._installed.identity
            lines = with_marks(ACTIONS.name, body, ";", identity, first=first_anim, group=group)
        add = [artwork.pictures[digest].as_sprite(key) for digest, key in new.items()]
        workspace, air = self._workspace, self._workspace.air_path
        if convert and isinstance(sff := workspace.sff, Sff1):
            acts, told = prepare_conversion(workspace)
            workspace.edit_sff(partial(write_upgraded, sff, acts=acts, drop=drop, add=add))
            notes += told
        else:
            self._edit_sff(drop, add)
        cropped = {d: c for d, b in artwork.pictures.items() if (c := _cropped_digest(b)) != d}
        file = workspace.file_name(air)
        entry = Entry(ACTIONS.name, *self._installed.identity, file, cropped=cropped)
        workspace.put_block(air, ACTIONS, entry, lines, _added)
        return notes

    def take_out(self) -> list[Message]:
        drop, notes = self._unneeded(())
        self._edit_sff(drop, [])
        self._workspace.take_out(self._workspace.air_path, ACTIONS, self._installed.identity)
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

    def _refuse_localized_artwork(self) -> None:
        definition = self._workspace.definition
        for other, key in product(definition.localized, ("anim", "sprite")):
            if (path := other.find(key)) and real(path) != real(definition.require(key)):
                raise UserError(
                    '[{section}] in "{path}" has its own "{file}", which would lack the effect. '
                    "Name the same file as [Files] does, or export to a folder.",
                    section=other.section,
                    path=definition.path,
                    file=path.name,
                )

    def _check_given_anims(self, effect: Effect) -> None:
        holders = {anim: block.name for block in self._others for anim in block.numbers}
        for art in effect.arts:
            if art.anim in holders:
                raise UserError(
                    '"{name}" has anim {anim}, which belongs to the effect "{other}". Give it '
                    "another, or set its Anim to -1.",
                    name=art.name,
                    anim=art.anim,
                    other=holders[art.anim],
                )
            if art.anim is not None and self._is_another_picture(art, art.anim):
                raise UserError(
                    'The character already has anim {anim}, and it is not the image of "{name}". '
                    "Give it a free anim, set its Anim to -1, or add the character's own sprite.",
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
        if bitmap is None or self._digest(key) != bitmap.digest:
            return False
        return self._workspace.sff.is_indexed(key) == (bitmap.indexed is not None)

    def _digest(self, key: Key) -> str | None:
        """Going by the pixels, which stay the same when a sprite editor saves the file anew."""
        if key not in self._digests:
            bitmap = self._bitmap(key)
            self._digests[key] = bitmap.digest if bitmap else None
        return self._digests[key]

    def _bitmap(self, key: Key) -> Bitmap | None:
        sff = self._workspace.sff
        sprite = sff.sprites.get(key)
        return Bitmap.of(sff.pixels(key), sprite.axis) if sprite else None

    def _is_ours(self, key: Key, digests: set[str]) -> bool:
        if self._digest(key) in digests:
            return True
        bitmap = self._bitmap(key)
        return bitmap is not None and _cropped_digest(bitmap) in digests

    def _unneeded(self, needed: Collection[Key]) -> tuple[set[Key], list[Message]]:
        """The old block's sprites that can go. One that the author has repainted stays."""
        if not self._old:
            return set(), []
        written: dict[Key, set[str]] = {}
        for key, digest in self._old.entry.sprites:
            written.setdefault(key, set()).update((digest, self._old.entry.cropped.get(digest, "")))
        drop, notes = set(), []
        for key, digests in written.items():
            if key in needed or key in self._shown_elsewhere:
                continue
            if self._is_ours(key, digests):
                drop.add(key)
            elif key in self._workspace.sff.sprites:
                name = self._workspace.sff.sprite_name(key)
                notes.append(Message("{name} was changed by hand. It is kept, unused.", name=name))
        return drop, notes

    def _edit_sff(self, drop: Collection[Key], add: Sequence[NewSprite]) -> None:
        if drop or add:
            self._workspace.edit_sff(partial(write_edited, self._workspace.sff, drop=drop, add=add))


def _added(text: str, lines: Sequence[str]) -> str:
    """In Ikemen an action without frames shows those of the next, so ours must not follow one."""
    line = None
    for section in reversed(sections(text)):
        if action_number(section) is not None:
            if any(is_frame(code) for _, code in section.lines):
                break
            line = section.line
    if line is None:
        return appended(text, lines)
    return inserted(text, line_spans(text)[line - 1][0], lines)


def _cropped_digest(bitmap: Bitmap) -> str:
    """What it would be without its empty border, which sprite editors cut off."""
    seen = bitmap.pixels[..., 3] > 0
    rows, columns = np.flatnonzero(seen.any(axis=1)), np.flatnonzero(seen.any(axis=0))
    if not len(rows):
        return "empty"
    top, left = int(rows[0]), int(columns[0])
    pixels = bitmap.pixels[top : rows[-1] + 1, left : columns[-1] + 1]
    if pixels.shape == bitmap.pixels.shape:
        return bitmap.digest
    return Bitmap.of(pixels, (bitmap.axis[0] - left, bitmap.axis[1] - top)).digest
