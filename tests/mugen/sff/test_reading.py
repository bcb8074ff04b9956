import contextlib
import struct
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from xyangle_addon.messages import UserError
from xyangle_addon.mugen.character import Character
from xyangle_addon.mugen.sff.reader import open_sff, read_act
from xyangle_addon.mugen.sff.upgrade import write_upgraded

from .samples import COLOURS, FORMATS, SPRMAKE2, indices, painted, pcx, sff1, source

OTHER, ACT = COLOURS[::-1], COLOURS[:, ::-1]
VERSION_1 = sff1(
    [
        ((9000, 1), (0, 0), pcx(indices(), OTHER), False),
        ((0, 0), (3, -4), pcx(indices()), False),
        ((0, 1), (0, 0), pcx(indices(size=(8, 50))), True),
        ((50, 0), (0, 0), pcx(indices(), OTHER), False),
        ((0, 2), (9, 9), 1, False),
    ]
)


def opened(folder, data):
    (folder / "a.sff").write_bytes(data)
    return open_sff(folder / "a.sff")


def patched(*edits):
    """Each edit is a row of the sprite table, an offset in it, a struct format and values."""
    data = bytearray(SPRMAKE2.read_bytes())
    (table,) = struct.unpack_from("<I", data, 36)
    for row, at, layout, *values in edits:
        struct.pack_into(layout, data, table + 28 * row + at, *values)
    return data


@pytest.mark.parametrize("number", range(len(FORMATS)), ids=FORMATS)
def test_each_format_gives_back_what_sprmake2_was_given(number):
    sff, image = open_sff(SPRMAKE2), source(number)
    expected = painted(np.array(image)) if image.mode == "P" else np.array(image.convert("RGBA"))
    assert sff.sprite_rows["format"][number] == (0, 2, 3, 4, 10, 11, 12, 0, 0)[number]
    assert sff.sprites[0, number] == ((0, number), image.size, (number, -7))
    assert sff.is_indexed((0, number)) == (image.mode == "P")
    assert_array_equal(sff.pixels((0, number)), expected)


def test_a_link_has_its_own_axis():
    sff = open_sff(SPRMAKE2)
    assert sff.sprite_rows["length"][-1] == 0
    assert sff.sprites[1, 0].axis == (50, 60)
    assert_array_equal(sff.pixels((1, 0)), np.array(source(6)))


def test_version_1(tmp_path):
    sff = opened(tmp_path, VERSION_1)
    assert list(sff.sprites) == [(9000, 1), (0, 0), (0, 1), (50, 0), (0, 2)]
    assert sff.sprites[0, 2] == ((0, 2), (61, 40), (9, 9))
    assert_array_equal(sff.pixels((0, 2)), painted(indices()))
    assert_array_equal(sff.pixels((0, 1)), painted(indices(size=(8, 50))))


@pytest.mark.parametrize("upgrade", [False, True])
def test_an_act_file_colours_only_the_players_sprites(tmp_path, upgrade):
    (tmp_path / "a.def").write_text("[Info]\npal.defaults=2,1\n[Files]\nsprite=a.sff\npal2=b.act")
    (tmp_path / "b.act").write_bytes(ACT[::-1].tobytes())
    sff = opened(tmp_path, VERSION_1)
    if upgrade:
        with open(tmp_path / "new", "wb") as stream:
            write_upgraded(sff, stream, {2: read_act(tmp_path / "b.act")})
        (tmp_path / "new").replace(tmp_path / "a.sff")
        (tmp_path / "b.act").unlink()
    character = Character(tmp_path / "a.def")
    for key, colours in {(0, 0): ACT, (0, 2): ACT, (50, 0): OTHER, (9000, 1): OTHER}.items():
        assert_array_equal(character.pixels(key), painted(indices(), colours))


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        ([(0, 16, "<I", 1 << 30)], "past its own end"),
        ([(0, 4, "<HH", 60_000, 60_000)], "limit"),
        ([(0, 20, "<I", 9)], "does not fill"),
        ([(0, 14, "B", 77)], "unknown format"),
        ([(0, 24, "<H", 99)], "palette"),
        ([(0, 12, "<H", 1), (0, 20, "<I", 0), (1, 12, "<H", 0), (1, 20, "<I", 0)], "circle"),
    ],
)
def test_damage_is_named(tmp_path, edits, cause):
    with pytest.raises(UserError, match=cause):
        opened(tmp_path, patched(*edits)).pixels((0, 0))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not an SFF"),
        (b"ElecbyteSnd\0\0\1\0\1", "not an SFF"),
        (VERSION_1[:520], "cut short"),
        (VERSION_1[:512] + struct.pack("<I", 512) + VERSION_1[516:], "circle"),
        (VERSION_1[:20] + b"\xff" * 4 + VERSION_1[24:], "limit"),
    ],
    ids=range(5),
)
def test_foreign_and_truncated_files(tmp_path, data, cause):
    with pytest.raises(UserError, match=cause):
        opened(tmp_path, data)


@given(st.booleans(), st.lists(st.tuples(st.integers(12, 900), st.integers(0, 255)), max_size=30))
def test_damage_never_crashes(tmp_path_factory, old, edits):
    data = bytearray(VERSION_1 if old else SPRMAKE2.read_bytes())
    for at, value in edits:
        data[at] = value
    with contextlib.suppress(UserError):
        sff = opened(tmp_path_factory.mktemp("sff"), data)
        for key, sprite in sff.sprites.items():
            assert sff.pixels(key).shape == (*sprite.size[::-1], 4)


def test_one_sprite_of_a_large_file_takes_little_memory(tmp_path):
    path = tmp_path / "a.sff"
    with open(path, "wb") as stream:
        stream.write(patched((1, 20, "<I", 50 << 20)))
        stream.truncate(60 << 20)
    tracemalloc.start()
    pixels = open_sff(path).pixels((0, 1))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_array_equal(pixels, painted(indices()))
    assert peak < 4 << 20


def test_every_sprite_of_elecbytes_files_decodes(real_characters):
    counts = {"kfm": 281, "kfm720_png8": 281, "fightfx": 104, "num72": 22}
    for name, count in counts.items():
        sff = open_sff(real_characters / f"{name}.sff")
        assert len(sff.sprites) == count
        for key, sprite in sff.sprites.items():
            assert sff.pixels(key).shape == (*sprite.size[::-1], 4)
