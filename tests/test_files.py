import pytest

from xyangle_addon.files import replacing, write_file
from xyangle_addon.messages import UserError


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.cns"
    path.write_bytes(b"old")
    return path


def test_a_failure_halfway_leaves_the_old_file_and_nothing_else(old):
    with pytest.raises(UserError, match="No space"), replacing(old) as stream:
        stream.write(b"half")
        raise OSError(28, "No space left on device")
    assert old.read_bytes() == b"old" and list(old.parent.iterdir()) == [old]


def test_a_read_only_file_is_kept(old):
    old.chmod(0o444)
    with pytest.raises(UserError, match="read-only"):
        write_file(old, b"new")
    assert old.read_bytes() == b"old"


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(UserError, match="nowhere"):
        write_file(tmp_path / "nowhere/a.cns", b"new")
