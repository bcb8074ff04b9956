"""What both versions of SFF offer."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...geometry.arrays import Pixels
from ...messages import Message, UserError
from ..paths import reading
from .layout import MAX_SPRITES, Key, Span

_COPY_BYTES = 1 << 22


class SpriteInfo(NamedTuple):
    key: Key
    size: tuple[int, int]
    axis: tuple[int, int]


class SpriteTable(Mapping[Key, SpriteInfo]):
    """Sprites by key, described only when asked for. The first with a key counts."""

    def __init__(self, keys: NDArray[Any], describe: Callable[[int], SpriteInfo]) -> None:
        codes = keys[:, 0].astype(np.int64) << 16 | keys[:, 1]
        self._codes, self._rows = np.unique(codes, return_index=True)
        self._describe = describe
        self._described: dict[Key, SpriteInfo] = {}

    def row(self, key: Key) -> int:
        # Some tools store groups past 32767 and call them negative in the AIR.
        if all(-0x8000 <= part <= 0xFFFF for part in key) and key[0] != -1:
            code = (key[0] & 0xFFFF) << 16 | key[1] & 0xFFFF
            at = int(np.searchsorted(self._codes, code))
            if at < len(self._codes) and self._codes[at] == code:
                return int(self._rows[at])
        raise KeyError(key)

    def __getitem__(self, key: Key) -> SpriteInfo:
        if key not in self._described:
            self._described[key] = self._describe(self.row(key))
        return self._described[key]

    def __iter__(self) -> Iterator[Key]:
        return (divmod(code, 0x10000) for code in self._codes[np.argsort(self._rows)].tolist())

    def __len__(self) -> int:
        return len(self._codes)


class Sff(ABC):
    """Knows its tables, and opens the file anew for each picture: on Windows an open file could
    not be saved by the author's sprite editor."""

    version: int
    sprites: SpriteTable

    def __init__(self, path: Path, stream: BinaryIO) -> None:
        self.path = path
        self._stamp = _stamp(stream)
        self.file_size = self._stamp[0]

    def pixels(self, key: Key, colours: Pixels | None = None) -> Pixels:
        """`colours` (256, 4) take the place of the palette that the player's sprites share."""
        name = self.sprite_name(key)
        if key not in self.sprites:
            raise UserError("{name} does not exist.", name=name)
        with self.opened() as stream:
            return self._decode(stream, self.sprites.row(key), colours, name)

    def sprite_name(self, key: Key) -> Message:
        group, number = key
        return Message(
            'Sprite {group},{number} of "{path}"', group=group, number=number, path=self.path
        )

    @abstractmethod
    def _decode(self, stream: BinaryIO, row: int, colours: Pixels | None, name: Message) -> Pixels:
        """The RGBA picture of the sprite in this row of the table."""

    def is_indexed(self, key: Key) -> bool:
        """MUGEN draws such sprites unfiltered. Version 1 has no others."""
        return True

    def palette(self, key: Key) -> Pixels | None:
        """Only version 2 has palettes with numbers."""
        return None

    @contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        with reading(self.path) as stream:
            if _stamp(stream) != self._stamp:
                raise UserError('"{path}" changed while it was in use. Try again.', path=self.path)
            yield stream

    def read_at(self, stream: BinaryIO, at: int, length: int) -> bytes:
        if length and at + length > self.file_size:
            raise self.cut_short()
        stream.seek(at)
        return stream.read(length)

    def read(self, at: int, length: int) -> bytes:
        with self.opened() as stream:
            return self.read_at(stream, at, length)

    def copy(self, spans: Iterable[Span], out: BinaryIO) -> None:
        """Writes outside `opened`, which would report a full disk as a fault in reading."""
        for start, end in spans:
            for at in range(start, end, _COPY_BYTES):
                out.write(self.read(at, min(_COPY_BYTES, end - at)))

    def check_count(self, count: int, limit: int = MAX_SPRITES) -> None:
        if count > limit:
            raise self.damaged(
                Message(
                    "it lists {count:,} items, over the limit of {limit:,}",
                    count=count,
                    limit=limit,
                )
            )

    def follow_links(self, row: int, links: NDArray[Any], lengths: NDArray[Any]) -> int:
        """The row that holds the data. An empty row that links to itself is a blank."""
        seen = set()
        while not lengths[row] and links[row] != row:
            seen.add(row)
            row = int(links[row])
            if row in seen or row >= len(links):
                raise self.bad_link()
        return row

    def full(self) -> UserError:
        return UserError(
            '"{path}" has no room for more sprites: an SFF holds 65,535 of them and 4 GB.',
            path=self.path,
        )

    def cut_short(self) -> UserError:
        return self.damaged(Message("it points past its own end, so it may be cut short"))

    def bad_link(self) -> UserError:
        return self.damaged(Message("a link leads in a circle or to nothing"))

    def damaged(self, cause: Message) -> UserError:
        return UserError(
            '"{path}" is damaged: {cause}. Restore it from a copy, or save it again in a sprite '
            "editor.",
            path=self.path,
            cause=cause,
        )


def undecodable(name: Message) -> UserError:
    return UserError("{name} is damaged: its data does not fill its picture.", name=name)


def rgb_palette(data: bytes) -> Pixels:
    """256 RGBA colours from RGB triples. Colour 0 is the transparent one."""
    palette = np.full((256, 4), 255, np.uint8)
    palette[:, :3] = np.frombuffer(data[:768].ljust(768, b"\0"), np.uint8).reshape(256, 3)
    palette[0] = 0
    return palette


def paint(indices: Pixels, palette: Pixels) -> Pixels:
    packed = np.ascontiguousarray(palette).view(np.uint32)[:, 0]
    return packed[indices].reshape(*indices.shape, 1).view(np.uint8)


def _stamp(stream: BinaryIO) -> tuple[int, int]:
    status = os.fstat(stream.fileno())
    return status.st_size, status.st_mtime_ns
