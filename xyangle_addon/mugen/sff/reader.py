"""Opening SFF and ACT files."""

import re
from pathlib import Path

import numpy as np

from ...geometry.arrays import Pixels
from ...messages import UserError
from ..definition import Definition
from ..paths import reading
from ..png import SIGNATURE as PNG_SIGNATURE
from ..png import png_chunks
from .base import Sff, rgb_palette
from .layout import SIGNATURE, VERSION_AT
from .version1 import Sff1
from .version2 import Sff2


def open_sff(path: Path) -> Sff:
    """Reads the tables and no picture."""
    with reading(path) as stream:
        start = stream.read(VERSION_AT + 4)
        version = start[VERSION_AT + 3 :]
        if not start.startswith(SIGNATURE) or version not in (b"\1", b"\2"):
            raise UserError('"{path}" is not an SFF file of version 1 or 2.', path=path)
        return Sff1(path, stream) if version == b"\1" else Sff2(path, stream)


def read_acts(definition: Definition) -> dict[int, Pixels]:
    """The palettes that the DEF lists as files, by number."""
    keys = (key for key in definition.files if re.fullmatch("pal[1-9][0-9]{0,3}", key))
    return {int(key[3:]): read_act(path) for key in keys if (path := definition.find(key))}


def read_act(path: Path) -> Pixels:
    """256 RGBA colours. An ACT file lists them from last to first; Ikemen also takes a PNG."""
    with reading(path) as stream:
        data = stream.read(1 << 20)
    if data.startswith(PNG_SIGNATURE):
        if colours := dict(png_chunks(data)).get(b"PLTE"):
            return rgb_palette(colours)
    elif len(data) >= 768:
        return rgb_palette(np.frombuffer(data, np.uint8, 768).reshape(256, 3)[::-1].tobytes())
    raise UserError('"{path}" is not an ACT palette of 256 colours.', path=path)
