"""Characters in another language, for Ikemen, or with several effects at once."""

from dataclasses import replace

import pytest

from xyangle_addon.export.options import Options
from xyangle_addon.install.installer import install, remove
from xyangle_addon.install.trial.copy import DEF_NAME, make_trial_copy
from xyangle_addon.messages import UserError
from xyangle_addon.mugen.definition import read_definition
from xyangle_addon.mugen.engine import Engine
from xyangle_addon.mugen.text import read_text, sections

from .characters import STATE, art, contents, effect

RING = Options(name="ring")
JAPANESE = (
    "[ja.Files]\r\ncmd = hero.cmd\r\nst = hero.cns\r\nst0 = ja.cns\r\nsprite = hero.sff\r\n"
    "anim = {}\r\n"
)


def add_to(hero, text):
    hero.write_bytes(hero.read_bytes() + text.encode())
    (hero.parent / "ja.cns").write_text(STATE.format(7100))


def trial_of(hero, folder):
    folder.mkdir()
    make_trial_copy(effect(art(1)), RING, hero, folder)
    return read_definition(folder / DEF_NAME)


def test_every_language_loads_the_effect(hero, tmp_path):
    add_to(hero, JAPANESE.format("hero.air"))
    before = contents(hero.parent)
    assert install(effect(art(1)), RING, hero).state == 7200
    for definition in (read_definition(hero), trial_of(hero, tmp_path / "trial")):
        assert len(definition.variants) == 2
        for variant in definition.variants:
            assert not variant.missing_state_files
            assert sum("[Statedef 7200]" in read_text(path) for path in variant.state_files) == 1
    assert not install(effect(art(1)), RING, hero).changed
    remove(hero, "ring")
    assert contents(hero.parent) == before


def test_a_language_with_actions_of_its_own_is_refused(hero):
    add_to(hero, JAPANESE.format("ja.cns"))
    with pytest.raises(UserError, match=r"ja\.files"):
        install(effect(art(1)), RING, hero)


def test_a_trial_finds_ikemens_effects_and_shaders(hero, tmp_path):
    (hero.parent / "fx").mkdir()
    files = [hero.parent / name for name in ("fx/a.def", "b.def", "c.frag", "d.frag.spv")]
    for path in files:
        path.touch()
    add_to(hero, "fx = FX\\a.def , b.def\r\n[Shaders]\r\nglow = c.frag\r\nwave = d.frag\r\n")
    trial = trial_of(hero, tmp_path / "trial")
    shaders = sections(read_text(trial.path))[-1].values()
    listed = [*trial.files["fx"].split(", "), shaders["glow"], shaders["wave"] + ".spv"]
    assert listed == [path.as_posix() for path in files]


@pytest.mark.parametrize(
    ("count", "engine", "told"),
    [(126, Engine.MUGEN, 0), (127, Engine.MUGEN, 1), (127, Engine.IKEMEN, 0)],
)
def test_two_effects_that_pass_mugens_limit_together(hero, count, engine, told):
    spark = art(1)
    install(effect(*[spark] * 130), Options(name="rain"), hero)
    done = install(effect(*[spark] * count), replace(RING, engine=engine), hero)
    assert sum('"rain" together take up to 257' in str(note) for note in done.notes) == told
