"""How much memory a character's sprites take in the game, from the SFF's tables alone."""

from pathlib import Path

import numpy as np

from ...effect.encoding.encoder import MEGABYTE
from ...messages import Message, UserError
from ...mugen.definition import Definition
from ...mugen.sff import pcx
from ...mugen.sff.layout import Format
from ...mugen.sff.reader import open_sff
from ...mugen.sff.version1 import Sff1
from ...mugen.sff.version2 import Sff2

CROWDED = 400 * MEGABYTE
"""Four such characters, as in simul, leave little of MUGEN's 2 GB for itself and the stage."""


def unpacked_size(path: Path) -> int:
    """Returns bytes. A linked sprite has no pixels of its own."""
    sff = open_sff(path)
    if isinstance(sff, Sff2):
        rows = sff.sprite_rows[sff.sprite_rows["length"] > 0]
        is_deep = (rows["depth"] > 8) | np.isin(rows["format"], (Format.PNG24, Format.PNG32))
        return int(rows["size"].prod(axis=1, dtype=np.int64) @ np.where(is_deep, 4, 1))
    assert isinstance(sff, Sff1)
    with sff.opened() as stream:
        starts = sff.spans[sff.rows["length"] >= pcx.HEADER.size, 0].tolist()
        headers = (pcx.Header.of(sff.read_at(stream, at, pcx.HEADER.size)) for at in starts)
        return sum(header.width * header.height for header in headers)


def memory_report(definition: Definition) -> tuple[list[Message], list[Message]]:
    """Returns a line to show, and a warning if one is due. A damaged SFF gives neither."""
    try:
        size = unpacked_size(definition.require("sprite"))
    except UserError:
        return [], []
    line = Message("All the character's sprites take {size:.1f} MB unpacked.", size=size / MEGABYTE)
    warning = Message(
        "Two of this character take {size:.0f} MB, and MUGEN has 2 GB for itself, the stage and "
        "all players. Lower the Sprite Budget of the largest effects, and export them again.",
        size=2 * size / MEGABYTE,
    )
    return [line], [warning] * (size > CROWDED and not definition.needs_ikemen)
