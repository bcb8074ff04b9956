"""Both sets of angles for every tick, as CSV."""

import numpy as np

from ..effect.model import Effect
from ..geometry import quaternions
from ..geometry.arrays import Floats, Pixels
from ..geometry.euler import Angles
from ..geometry.tracks import angle_channels

_HEADER = ",".join(("object", "tick", "frame", *Angles.XYZ.names, *Angles.YXY.names))
_ROWS_AT_ONCE = 40_000
_FRAME_DECIMALS = 4


def angle_table(effect: Effect, decimals: int) -> str:
    count = len(effect.frames)
    times = np.concatenate(
        [_cells(np.arange(count) * 1.0, 0), _cells(effect.frames, _FRAME_DECIMALS)]
    )
    parts = [_HEADER]
    group = max(_ROWS_AT_ONCE // count, 1)
    for start in range(0, len(effect.sprites), group):
        sprites = effect.sprites[start : start + group]
        track = quaternions.from_matrix(np.array([sprite.rotation for sprite in sprites]))
        cells = [
            _cells(angle, decimals) for system in Angles for angle in angle_channels(track, system)
        ]
        line_start = np.full((1, count), ord("\n"), np.uint8)
        for index, sprite in enumerate(sprites):
            rows = np.concatenate([line_start, times, *(cell[:, index] for cell in cells)]).T
            text = rows.tobytes().translate(None, b"\0").decode()
            parts.append(text.replace("\n", "\r\n" + _name_cell(sprite.name)))
    return "".join(parts) + "\r\n"


def _name_cell(name: str) -> str:
    """Quotes a name. An apostrophe keeps a spreadsheet from running one such as =A1."""
    if name.lstrip().startswith(tuple("=+-@＝＋－＠")) or name.startswith(("\t", "\r")):
        name = "'" + name
    return '"' + name.replace('"', '""') + '"' if set(name) & set(',;"\t\r\n') else name


def _cells(values: Floats, decimals: int) -> Pixels:
    """Prints a comma and each number as (characters, ...), padded with 0. `format` is slower."""
    scaled = np.rint(values * 10**decimals)
    largest = int(np.abs(scaled).max())
    rest = np.abs(scaled).astype(np.uint32 if largest < 2**32 else np.uint64)
    characters = []
    has_fraction = np.zeros(values.shape, bool)
    for place in range(-decimals, max(len(str(largest)) - decimals, 1)):
        higher = rest // 10
        digit = (rest - higher * 10).astype(np.uint8)
        if place < 0:
            has_fraction |= digit > 0
        elif place == 0:
            characters.append(has_fraction * np.uint8(ord(".")))
        shown = has_fraction if place < 0 else (rest > 0) | (place == 0)
        characters.append((digit + np.uint8(ord("0"))) * shown)
        rest = higher
    characters += [(scaled < 0) * np.uint8(ord("-")), np.full(values.shape, ord(","), np.uint8)]
    return np.array(characters[::-1])
