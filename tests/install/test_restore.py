import json
import random
import shutil
from mmap import mmap
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xyangle_addon.cli import main
from xyangle_addon.export.options import Options
from xyangle_addon.install.disk.delta import runs_of
from xyangle_addon.install.installer import install, installed_effects, remove
from xyangle_addon.install.restore import backups_of, restore
from xyangle_addon.messages import UserError
from xyangle_addon.mugen.sff.writer import NewSprite

from .characters import art, assert_loads, change, contents, effect
from .editors import put_sprites

RING, FIRE = Options(name="ring"), Options(name="炎", move=7000)
SECOND_RELEASE = Path(__file__).parents[1] / "blender/released/second/boxer"


def add_large_sprite(hero, number=0, side=640):
    noise = np.random.default_rng(number).integers(1, 256, (side, side, 4), np.uint8)
    put_sprites(hero.with_suffix(".sff"), [NewSprite.from_pixels((900, number), (0, 0), noise)])


def history(hero):
    """Returns each backup's name, and the files as they were before it."""
    states = []
    for job in (
        lambda: install(effect(art(1)), RING, hero),
        lambda: install(effect(art(2), art(3)), FIRE, hero),
        lambda: add_large_sprite(hero, 1, side=64),
        lambda: install(effect(art(4)), RING, hero),
        lambda: remove(hero, FIRE.name),
        lambda: remove(hero, RING.name),
    ):
        before = contents(hero.parent)
        if done := job():
            states.append((done.backup.name, before))
    return states


@pytest.mark.parametrize("is_large", [False, True])
def test_every_backup_restores_its_state_exactly_in_any_order(hero, is_large):
    if is_large:
        add_large_sprite(hero)
    states, chance = history(hero), random.Random(0)
    for name, expected in chance.sample(states, len(states)):
        before = contents(hero.parent)
        states.append((restore(hero, name).backup.name, before))
        assert contents(hero.parent) == expected
    for name, expected in chance.sample(states, len(states)):
        restore(hero, name)
        assert contents(hero.parent) == expected


def test_backups_of_a_large_sff_are_small_and_outlast_older_ones(hero):
    add_large_sprite(hero)
    size, states = hero.with_suffix(".sff").stat().st_size, history(hero)
    root = hero.parent / "xyangle-backups"
    assert sum(path.stat().st_size for path in root.rglob("*") if path.is_file()) < 1.1 * size
    shutil.rmtree(root / states[0][0])
    hero.with_suffix(".sff").write_bytes(b"ruined")
    hero.write_bytes(b"")
    restore(hero, states[2][0])
    assert contents(hero.parent) == states[2][1]


@pytest.mark.parametrize("pattern", ["shared/*", "*/xyangle-backup.json"])
def test_a_damaged_backup_changes_nothing(hero, pattern):
    add_large_sprite(hero)
    name = install(effect(art(1)), RING, hero).backup.name
    (damaged,) = (hero.parent / "xyangle-backups").glob(pattern)
    damaged.write_bytes(damaged.read_bytes()[:-9])
    before = contents(hero.parent)
    with pytest.raises(UserError, match="is damaged"):
        restore(hero, name)
    assert contents(hero.parent) == before and len(backups_of(hero)) == 1


def test_files_elsewhere_are_restored_only_inside_the_game(hero, tmp_path):
    shared = hero.with_suffix(".air").rename(tmp_path / "game/data/shared.air")
    change(hero, b"hero.air", b"../../data/shared.air")
    before = contents(tmp_path)
    backup = install(effect(art(1)), RING, hero).backup
    restore(hero, backup.name)
    assert contents(tmp_path) == before
    manifest = backup / "xyangle-backup.json"
    manifest.write_text(json.dumps({"files": {"../../../other.air": {"copy": "hero.def"}}}))
    with pytest.raises(UserError, match="outside the game"):
        restore(hero, backup.name)
    assert shared.exists() and not (tmp_path / "other.air").exists()


def test_backups_of_the_second_release(tmp_path):
    boxer = shutil.copytree(SECOND_RELEASE, tmp_path / "boxer") / "boxer.def"
    second, first = (each.name for each in backups_of(boxer))
    restore(boxer, second)
    assert installed_effects(boxer) == ["炎"]
    # This is what it wrote in place of an SFF over 8 MB.
    folder = boxer.parent / "xyangle-backups" / second
    (folder / "boxer.sff").unlink()
    (folder / "boxer.sff.txt").write_text(f"This version differed\n{first}\\boxer.sff\nCopy\n")
    assert "Export the effects" in str(*restore(boxer, second).notes)
    assert not restore(boxer, first).notes and installed_effects(boxer) == []
    for copy in (folder.parent / first).iterdir():
        assert boxer.with_name(copy.name).read_bytes() == copy.read_bytes()
    assert_loads(boxer)


def test_the_command_lists_and_restores(hero, capsys):
    before = contents(hero.parent)
    install(effect(art(1)), RING, hero)
    assert main(["restore", str(hero)]) == 0
    name, label = capsys.readouterr().out.split("\t")
    assert 'before exporting "ring"' in label
    assert main(["restore", str(hero), "yesterday"]) == 1 and name in capsys.readouterr().err
    assert main(["restore", str(hero), name]) == 0
    assert contents(hero.parent) == before


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 299_999), *[st.integers(0, 9000)] * 2), max_size=4))
def test_runs_make_up_any_edited_file(edits):
    chance = random.Random(0)
    new = old = chance.randbytes(300_000)
    for at, taken, added in edits:
        new = new[:at] + chance.randbytes(added) + new[at + taken :]
    with mmap(-1, len(new)) as data, mmap(-1, len(old)) as earlier:
        data.write(new), earlier.write(old)
        runs = list(runs_of(data, earlier))
    assert b"".join((old if r.is_shared else new)[r.start :][: r.length] for r in runs) == new
    assert sum(run.length for run in runs if not run.is_shared) <= 30_000 * len(edits)
