import pytest

from .characters import make_character


@pytest.fixture
def hero(tmp_path):
    """The DEF of a Shift-JIS character, in a Japanese folder of a game."""
    (tmp_path / "game/data").mkdir(parents=True)
    return make_character(tmp_path / "game/chars/主人公")
