import io
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from xyangle_addon.messages import UserError
from xyangle_addon.mugen.sff.editing import write_edited
from xyangle_addon.mugen.sff.reader import open_sff
from xyangle_addon.mugen.sff.writer import NewSprite, new_sff

from .samples import SPRMAKE2, stored

KEYS = [sprite[0] for sprite in stored(SPRMAKE2)[0]]


def flat(key, value, axis=(1, -2)):
    return NewSprite.from_pixels(key, axis, np.full((2, 3, 4), value, np.uint8))


def edited(source, target, drop=(), add=()):
    with open(target, "wb") as stream:
        write_edited(open_sff(source), stream, drop, add)
    return target


@given(st.sets(st.sampled_from(KEYS)), st.lists(st.integers(0, 3), max_size=5))
def test_other_sprites_and_palettes_keep_their_bytes(tmp_path_factory, drop, values):
    add = [flat((9, number), value) for number, value in enumerate(values)]
    sprites, palettes = stored(edited(SPRMAKE2, tmp_path_factory.mktemp("sff") / "a", drop, add))
    before, palettes_before = stored(SPRMAKE2)
    kept = [sprite for sprite in before if sprite[0] not in drop]
    assert (sprites[: len(kept)], palettes) == (kept, palettes_before)
    for (_, axis, size, kind, _, data), value in zip(sprites[len(kept) :], values, strict=True):
        assert (axis, size, kind) == ((1, -2), (3, 2), (12, 32))
        assert Image.open(io.BytesIO(data[4:])).tobytes() == bytes([value] * 24)


def test_adding_then_dropping_restores_the_file(tmp_path):
    first = edited(SPRMAKE2, tmp_path / "a", add=[flat((9, 0), 1), flat((9, 1), 2)])
    second = edited(first, tmp_path / "b", add=[flat((8, 0), 1, axis=(5, 5))])
    assert second.stat().st_size == first.stat().st_size + 28
    third = edited(second, tmp_path / "c", drop=[(9, 0), (9, 1)])
    assert (open_sff(third).pixels((8, 0)) == 1).all()
    assert edited(third, tmp_path / "d", drop=[(8, 0)]).read_bytes() == SPRMAKE2.read_bytes()


@pytest.mark.parametrize("length", [0, 1 << 31])
def test_a_false_block_length_loses_nothing(tmp_path, length):
    data = bytearray(SPRMAKE2.read_bytes())
    struct.pack_into("<I", data, 56, length)
    (tmp_path / "a").write_bytes(data)
    sprites, palettes = stored(edited(tmp_path / "a", tmp_path / "b", add=[flat((9, 0), 1)]))
    assert (sprites[:-1], palettes) == stored(SPRMAKE2)


def test_a_truncated_file_is_not_edited(tmp_path):
    (tmp_path / "a").write_bytes(new_sff([flat((0, 0), 1)])[:-5])
    with pytest.raises(UserError, match="cut short"):
        edited(tmp_path / "a", tmp_path / "b", add=[flat((9, 0), 1)])
