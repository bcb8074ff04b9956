import struct

import pytest

from xyangle_addon.messages import UserError
from xyangle_addon.mugen.snd import sound_numbers


def snd(*entries):
    """Each entry is the offset of the next, a group and a number."""
    header = b"ElecbyteSnd\0" + struct.pack("<4xII", 99, 512)
    return header.ljust(512, b"\0") + b"".join(struct.pack("<IIii", a, 0, *k) for a, *k in entries)


@pytest.mark.parametrize("last", [0, 512, 544, 99_999])
def test_the_chain_is_read_to_its_end_or_its_damage(tmp_path, last):
    (tmp_path / "a.snd").write_bytes(snd((528, 5, 1), (last, 0, 3)))
    assert sound_numbers(tmp_path / "a.snd") == [(0, 3), (5, 1)]


def test_another_file_is_refused(tmp_path):
    (tmp_path / "a.snd").write_bytes(b"RIFF")
    with pytest.raises(UserError, match="not an SND"):
        sound_numbers(tmp_path / "a.snd")
