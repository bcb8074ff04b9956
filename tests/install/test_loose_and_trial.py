import os
import plistlib
import shutil
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from xyangle_addon.export.options import Options
from xyangle_addon.install.installer import install, installed_effects
from xyangle_addon.install.loose import write_folder
from xyangle_addon.install.trial.launch import try_it
from xyangle_addon.messages import UserError
from xyangle_addon.mugen.air import read_air
from xyangle_addon.mugen.character import Character
from xyangle_addon.mugen.text import read_text, sections

from ..mugen.sff.samples import indices, painted, pcx, sff1
from .characters import art, assert_loads, change, contents, effect, picture

RING = Options(name="ring")


def use_sff1(hero):
    hero.with_suffix(".sff").write_bytes(sff1([((0, 0), (1, 2), pcx(indices()), False)]))


def test_the_list_the_pngs_and_the_actions_agree(tmp_path):
    folder = tmp_path / "new"
    write_folder(effect(art(1, axis=(-3, 40)), art(2, cels=2)), RING, folder)
    listed = sections(read_text(folder / "xyangle_ring-sff.def"))[-1]
    rows = [[field.strip() for field in line.text.split(",")] for line in listed.lines]
    actions = read_air(folder / "xyangle_ring.air")
    frames = [frame for action in actions.values() for frame in action.frames]
    assert list(actions) == [7000, 7001]
    assert rows[0][3:] == ["-3", "40"]
    for (group, number, file, *_), frame, seed in zip(rows, frames, (1, 2, 102), strict=True):
        assert (int(group), int(number)) == frame.key
        assert_array_equal(np.array(Image.open(folder / file)), picture(seed))


def test_sff1_takes_an_effect_made_of_its_own_sprites(hero):
    use_sff1(hero)
    done = install(effect(art(0, cels=0, anim=0)), RING, hero)
    assert [path.name for path in done.changed] == ["hero_xyangle.cns", "hero.def"]


@pytest.fixture
def engine(tmp_path):
    """A program that keeps a copy of the character that it is asked to load."""
    if os.name == "nt":
        pytest.skip("the stand-in for the engine is a script")
    path = tmp_path / "game" / "my engine"
    path.write_text(
        f"#!{sys.executable}\nimport os, shutil, sys\n"
        "player = sys.argv[sys.argv.index('-p1') + 1]\n"
        "shutil.copytree('chars/' + os.path.dirname(player), '../seen')\n"
    )
    path.chmod(0o755)
    return path


@pytest.mark.parametrize("version", [1, 2])
def test_try_it_plays_a_copy_and_cleans_up(hero, engine, tmp_path, version):
    if version == 1:
        use_sff1(hero)
    shutil.move(hero.with_suffix(".air"), tmp_path / "game/data")
    change(hero, b"hero.air", b"..\\..\\data\\hero.air")
    hero.with_suffix(".sff").chmod(0o444)
    before = contents(tmp_path / "game")
    trial = try_it(effect(art(1)), RING, hero, engine)
    assert trial.poll(timeout=60)
    assert contents(tmp_path / "game") == before
    assert not trial.folder.exists()

    seen = tmp_path / "seen/trial.def"
    assert_loads(seen)
    assert installed_effects(seen) == ["ring"]
    assert_array_equal(Character(seen).pixels((0, 0)), painted(indices()))
    starter = sections(read_text(Character(seen).definition.require("cmd")))[2].values()
    assert (starter["type"], starter["stateno"]) == ("Helper", "7100")


def test_try_it_refuses_clearly_and_leaves_nothing(hero, engine, tmp_path):
    before = sorted(tmp_path.rglob("*"))
    for shown, program, cause in (
        (art(1), tmp_path / "missing", "not a program"),
        (art(1), hero, "Cannot start"),
        (art(1, cels=0), engine, "no image"),
    ):
        with pytest.raises(UserError, match=cause):
            try_it(effect(shown), RING, hero, program)
    assert sorted(tmp_path.rglob("*")) == before


def test_try_it_starts_the_program_inside_a_macos_app(hero, engine, tmp_path):
    app = engine.with_name("I.K.E.M.E.N-Go.app")
    (app / "Contents/MacOS").mkdir(parents=True)
    engine.rename(app / "Contents/MacOS/bundle_run.sh")
    (app / "Contents/Info.plist").write_bytes(
        plistlib.dumps({"CFBundleExecutable": "bundle_run.sh"})
    )
    assert try_it(effect(art(1)), RING, hero, app).poll(timeout=60)
    assert installed_effects(tmp_path / "seen/trial.def") == ["ring"]
