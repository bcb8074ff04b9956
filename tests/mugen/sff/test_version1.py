import io
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from PIL import Image

from xyangle_addon.messages import UserError
from xyangle_addon.mugen.png import Picture
from xyangle_addon.mugen.sff.base import rgb_palette
from xyangle_addon.mugen.sff.reader import open_sff
from xyangle_addon.mugen.sff.upgrade import write_upgraded
from xyangle_addon.mugen.sff.writer import NewSprite

from .samples import COLOURS, SPRMAKE2, indices, painted, pcx, sff1
from .test_editing import edited
from .test_reading import opened

ACT = 255
# A sprite's key; the red of the palette that it brings, None to share one, or [a row] to link to;
# and the red that MUGEN 1.1b1 drew with an ACT file, and without.
MEASURED = [
    ((5, 0), 10, 10, 10),
    ((5, 1), None, 10, 10),
    ((60, 0), 30, 30, 30),
    ((62, 0), 62, 62, 62),
    ((63, 0), [1], 10, 10),
    ((63, 1), None, 62, 62),
    ((0, 5), 75, 75, 75),
    ((0, 0), 30, ACT, 30),
    ((0, 1), None, ACT, 30),
    ((8, 0), 95, ACT, 95),
    ((9000, 0), None, ACT, 95),
    ((9000, 1), None, ACT, 95),
]


def red(value):
    return np.tile(np.array([value, 0, 0], np.uint8), (256, 1))


def entry(row, key, brings):
    if isinstance(brings, list):
        return key, (row, 0), brings[0], False
    return key, (row, 0), pcx(indices(size=(5 + row, 4)), red(brings or 0)), brings is None


MIXED = sff1([entry(row, key, brings) for row, (key, brings, *_) in enumerate(MEASURED)])


def looks(sff):
    return {key: (info, sff.pixels(key).tobytes()) for key, info in sff.sprites.items()}


def new(key, picture):
    return NewSprite(key, (-3, 9), Picture(picture, rgb_palette(COLOURS.tobytes())))


@pytest.mark.parametrize("upgrade", [False, True])
@pytest.mark.parametrize("acts", [{}, {1: 7, 3: ACT}])
def test_palettes_fall_as_in_mugen(tmp_path, upgrade, acts):
    acts = {number: rgb_palette(red(value).tobytes()) for number, value in acts.items()}
    sff, worn = opened(tmp_path, MIXED), acts.get(3)
    if upgrade:
        with open(tmp_path / "b.sff", "wb") as stream:
            write_upgraded(sff, stream, acts)
        sff = open_sff(tmp_path / "b.sff")
        worn = sff.palette((1, 3))
    drawn = [sff.pixels(key, worn)[..., 0].max() for key, *_ in MEASURED]
    assert drawn == [row[2 if acts else 3] for row in MEASURED]


@given(st.binary(max_size=1000))
def test_bytes_after_a_palette_are_ignored(tmp_path_factory, junk):
    data = sff1([((0, 0), (0, 0), pcx(indices()) + junk, False)])
    sff = opened(tmp_path_factory.mktemp("sff"), data)
    assert_array_equal(sff.pixels((0, 0)), painted(indices()))


@given(st.sets(st.sampled_from([row[0] for row in MEASURED])))
def test_whatever_goes_the_others_look_the_same(tmp_path_factory, drop):
    folder = tmp_path_factory.mktemp("sff")
    before = looks(opened(folder, MIXED))
    after = looks(open_sff(edited(folder / "a.sff", folder / "b.sff", drop)))
    assert after == {key: look for key, look in before.items() if key not in drop}


@pytest.mark.parametrize("ends_with_zero", [False, True])
def test_adding_then_dropping_restores_the_file(tmp_path, ends_with_zero):
    data = bytearray(MIXED)
    if ends_with_zero:
        struct.pack_into("<I", data, data.rindex(struct.pack("<I", len(data))), 0)
    before = looks(opened(tmp_path, data))
    longer = edited(tmp_path / "a.sff", tmp_path / "b.sff", add=[new((7, 0), indices())])
    assert before.items() < looks(open_sff(longer)).items()
    assert edited(longer, tmp_path / "c.sff", drop=[(7, 0)]).read_bytes() == data


@given(
    st.integers(1, 140), st.lists(st.tuples(st.integers(0, 255), st.integers(1, 200)), min_size=1)
)
def test_new_sprites_are_read_back(tmp_path_factory, width, runs):
    picture = np.resize(np.repeat(*np.array(runs).T), (5, width)).astype(np.uint8)
    folder = tmp_path_factory.mktemp("sff")
    opened(folder, MIXED)
    data = edited(folder / "a.sff", folder / "b", add=[new((7, 0), picture)]).read_bytes()
    image = Image.open(io.BytesIO(data[len(MIXED) + 32 :]))
    assert_array_equal(np.array(image.convert("RGB")), COLOURS[picture] * (picture > 0)[..., None])
    version_2 = open_sff(edited(SPRMAKE2, folder / "c", add=[new((7, 0), picture)]))
    assert_array_equal(version_2.pixels((7, 0)), painted(picture))


def test_a_truncated_file_is_not_edited(tmp_path):
    opened(tmp_path, MIXED[:-5])
    with pytest.raises(UserError, match="cut short"):
        edited(tmp_path / "a.sff", tmp_path / "b", add=[new((7, 0), indices())])
