import pytest

from xyangle_addon.cli import main
from xyangle_addon.export.options import Options
from xyangle_addon.install.installer import install
from xyangle_addon.mugen.character import Character

from .characters import art, effect


@pytest.mark.parametrize(
    ("key", "words"), [("sprite", "SFF lacks sprites"), ("anim", "AIR lacks action 7001")]
)
def test_check_names_an_effect_whose_file_was_put_back(hero, capsys, key, words):
    path = Character(hero).definition.require(key)
    before = path.read_bytes()
    install(effect(art(1, cels=2)), Options(name="spark"), hero)
    assert main(["check", str(hero)]) == 0
    path.write_bytes(before)
    assert main(["check", str(hero)]) == 1
    (line,) = capsys.readouterr().out.splitlines()
    assert words in line and '"spark"' in line
