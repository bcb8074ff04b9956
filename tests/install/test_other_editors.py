"""Authors save the character in other tools between exports."""

import shutil

import pytest
from numpy.testing import assert_array_equal

from xyangle_addon.cli import main
from xyangle_addon.export.options import Options
from xyangle_addon.install.installer import install, installed_effects, remove
from xyangle_addon.install.loose import write_folder
from xyangle_addon.messages import UserError
from xyangle_addon.mugen.character import Character

from ..mugen.sff.samples import SPRMAKE2, stored
from . import editors
from .characters import art, assert_loads, change, contents, effect, picture
from .editors import add_above_last_mark, lines_of, own_action, own_state, strip_comments

RING, SPARK = Options(name="ring"), Options(name="spark")


def states_file(hero):
    return hero.with_name("hero_xyangle.cns")


def shown(hero, anim):
    character = Character(hero)
    return character.pixels(character.first_frame(anim)[0].key)


def assert_clean(hero, actions=(0, 7000)):
    assert sorted(Character(hero).actions) == sorted(actions)
    assert stored(hero.with_suffix(".sff")) == stored(SPRMAKE2)
    assert sorted(contents(hero.parent)) == [
        f"hero.{e}" for e in ("air", "cmd", "cns", "def", "sff")
    ]
    assert_loads(hero)


@pytest.mark.parametrize("discarding", [False, True])
def test_the_authors_actions_and_states_between_our_marks_stay(hero, discarding):
    install(effect(art(1)), RING, hero)
    air, states = hero.with_suffix(".air"), states_file(hero)
    add_above_last_mark(air, own_action(300))
    add_above_last_mark(states, own_state(300))
    change(states, b"ctrl = 0", b"ctrl = 1" if discarding else b"; why\r\nctrl = 0")
    install(effect(art(2)), RING, hero, overwrite_edits=discarding)
    assert_array_equal(shown(hero, 7001), picture(2))
    remove(hero, RING.name)
    assert lines_of(air)[-3:] == own_action(300)
    assert list(filter(None, lines_of(states))) == [b"; why"] * (not discarding) + own_state(300)
    assert states in Character(hero).definition.state_files


@pytest.mark.parametrize("reverse", [False, True])
def test_sorted_actions(hero, reverse):
    air = hero.with_suffix(".air")
    add_above_last_mark(air, own_action(7002) + own_action(9000))
    install(effect(art(1), art(2)), RING, hero)
    install(effect(art(3)), SPARK, hero)
    editors.sort_actions(air, reverse)
    install(effect(art(4), art(5)), RING, hero)
    assert_array_equal(shown(hero, 7003), picture(5))
    remove(hero, RING.name)
    remove(hero, SPARK.name)
    assert_clean(hero, (0, 7000, 7002, 9000))
    assert b"XYangle" not in air.read_bytes()


@pytest.mark.parametrize("files", ["air", "states", "air states def"])
@pytest.mark.parametrize("editor", [strip_comments, editors.strip_comment_lines])
def test_our_work_is_known_without_its_comments(hero, files, editor):
    paths = {"air": hero.with_suffix(".air"), "states": states_file(hero), "def": hero}
    install(effect(art(9)), SPARK, hero)
    for seed in (1, 2, 3):
        assert install(effect(art(seed)), RING, hero).state == 7200
        for name in files.split():
            editor(paths[name])
        assert sorted(Character(hero).actions) == [0, 7000, 7001, 7002]
    assert installed_effects(hero) == ["spark", "ring"]
    remove(hero, SPARK.name)
    assert_array_equal(shown(hero, 7002), picture(3))
    remove(hero, RING.name)
    assert_clean(hero)


@pytest.mark.parametrize(
    ("file", "old", "new", "part"),
    [
        ("hero.air", b"7001,0, 0,0", b"7001,0, 9,9", 'action 7001 in "hero.air"'),
        ("hero_xyangle.cns", b"ctrl = 0", b"ctrl = 1", 'state 7100 in "hero_xyangle.cns"'),
    ],
)
def test_what_is_both_unmarked_and_changed_is_named_and_never_deleted(hero, file, old, new, part):
    install(effect(art(1)), RING, hero)
    strip_comments(hero.parent / file)
    change(hero.parent / file, old, new)
    before = contents(hero.parent)
    for job in (lambda: remove(hero, RING.name), lambda: install(effect(art(2)), RING, hero)):
        with pytest.raises(UserError, match=part):
            job()
    assert contents(hero.parent) == before
    assert part in str(remove(hero, RING.name, overwrite_edits=True).notes[0])
    assert (hero.parent / file).read_bytes() == before[file]
    assert_array_equal(shown(hero, 7001), picture(1))
    assert installed_effects(hero) == []


def test_deleting_the_marks_makes_an_effect_the_authors_own(hero):
    install(effect(art(1)), RING, hero)
    for path in (hero.with_suffix(".air"), states_file(hero)):
        marks = (b"; XYangle begin", b"; XYangle end")
        editors.save(path, (line for line in lines_of(path) if not line.startswith(marks)))
    before = contents(hero.parent)
    assert installed_effects(hero) == []
    assert install(effect(art(2)), RING, hero).state == 7200
    remove(hero, RING.name)
    assert contents(hero.parent).items() <= before.items()
    assert_array_equal(shown(hero, 7001), picture(1))


def test_cropped_sprites_are_still_ours(hero):
    for seed in (1, 1, 2):
        install(effect(editors.bordered(seed)), RING, hero)
        editors.crop_sprites(hero.with_suffix(".sff"))
    assert not any("by hand" in str(note) for note in remove(hero, RING.name).notes)
    assert_clean(hero)


@pytest.mark.parametrize("stripped", [False, True])
@pytest.mark.parametrize("name", ["effects.st", "効果.cns"])
def test_a_renamed_state_file_goes_with_its_last_effect(hero, name, stripped):
    before = contents(hero.parent)
    install(effect(art(1)), RING, hero)
    install(effect(art(2)), SPARK, hero)
    renamed = states_file(hero).rename(hero.with_name(name))
    change(hero, b"hero_xyangle.cns", name.encode("cp932"))
    if stripped:
        strip_comments(renamed)
    remove(hero, RING.name)
    remove(hero, SPARK.name)
    assert contents(hero.parent) == before


@pytest.mark.parametrize("text", [b"", b"; nothing\r\n"])
def test_check_refuses_an_empty_state_file(hero, capsys, text):
    hero.with_name("empty.cns").write_bytes(text)
    change(hero, b"stcommon", b"st1 = empty.cns\r\nstcommon")
    assert main(["check", str(hero)]) == 1
    assert "empty.cns: error" in capsys.readouterr().out


def test_an_install_that_was_undone_from_its_backup_stays_undone(hero):
    before = contents(hero.parent)
    shutil.copytree(install(effect(art(1)), RING, hero).backup, hero.parent, dirs_exist_ok=True)
    assert installed_effects(hero) == []
    install(effect(art(2)), SPARK, hero)
    assert installed_effects(hero) == ["spark"]
    states = b"".join(path.read_bytes() for path in Character(hero).definition.state_files)
    assert b"name=ring" not in states
    strip_comments(hero.with_suffix(".air"))
    (anim,) = install(effect(art(1)), RING, hero).anims.values()
    assert_array_equal(shown(hero, anim), picture(1))
    assert_array_equal(shown(hero, 7001), picture(2))
    remove(hero, RING.name)
    remove(hero, SPARK.name)
    assert_clean(hero)
    assert hero.read_bytes() == before["hero.def"]


def test_a_later_backup_brings_the_earlier_effect_back(hero):
    install(effect(art(1)), RING, hero)
    before = contents(hero.parent)
    done = install(effect(art(2), art(3)), RING, hero)
    shutil.copytree(done.backup, hero.parent, dirs_exist_ok=True)
    assert contents(hero.parent) == before


@pytest.mark.parametrize("copied", ["air", "air sff"])
@pytest.mark.parametrize("stripped", [False, True])
def test_a_def_copied_with_its_own_air_has_its_own_effect(hero, copied, stripped):
    install(effect(art(1)), RING, hero)
    boss = shutil.copy(hero, hero.with_name("boss.def"))
    for ending in copied.split():
        shutil.copy(hero.with_suffix(f".{ending}"), boss.with_suffix(f".{ending}"))
        change(boss, f"hero.{ending}".encode(), f"boss.{ending}".encode())
    if stripped:
        strip_comments(boss.with_suffix(".air"))
    install(effect(art(2), art(3)), RING, hero)
    assert b"anim = 7002" not in Character(boss).definition.require("st0").read_bytes()
    remove(hero, RING.name)
    assert (installed_effects(hero), installed_effects(boss)) == ([], ["ring"])
    assert_array_equal(shown(boss, 7001), picture(1))
    install(effect(art(4)), RING, boss)
    assert_array_equal(shown(boss, 7001), picture(4))
    remove(boss, RING.name)
    for definition in (hero, boss):
        assert sorted(Character(definition).actions) == [0, 7000]
        assert stored(Character(definition).sff.path) == stored(SPRMAKE2)
    assert not [name for name in contents(hero.parent) if "xyangle" in name]


def test_actions_left_in_a_copy_without_their_states_can_be_removed(hero):
    before = contents(hero.parent)
    install(effect(art(1)), RING, hero)
    boss = hero.with_name("boss.def")
    boss.write_bytes(before["hero.def"].replace(b"hero.air", b"boss.air"))
    shutil.copy(hero.with_suffix(".air"), boss.with_suffix(".air"))
    assert installed_effects(boss) == ["ring"]
    remove(boss, RING.name)
    assert boss.with_suffix(".air").read_bytes() == before["hero.air"]
    assert_array_equal(shown(hero, 7001), picture(1))


def test_names_that_differ_in_letter_case_get_files_of_their_own(tmp_path):
    written = [
        write_folder(effect(art(seed)), Options(name=name), tmp_path).changed
        for seed, name in enumerate(("Ring", "ring", "RING"))
    ]
    assert len({path.name.lower() for paths in written for path in paths}) == 12
    assert (tmp_path / "xyangle_Ring.cns") in written[0]
    assert not write_folder(effect(art(1)), Options(name="ring"), tmp_path).changed


def test_a_state_that_the_author_renumbered_keeps_its_actions(hero):
    install(effect(art(1)), RING, hero)
    change(states_file(hero), b"Statedef 7100", b"Statedef 500")
    with pytest.raises(UserError, match="state 500"):
        remove(hero, RING.name)
    remove(hero, RING.name, overwrite_edits=True)
    assert b"Statedef 500" in states_file(hero).read_bytes()
    assert_array_equal(shown(hero, 7001), picture(1))
