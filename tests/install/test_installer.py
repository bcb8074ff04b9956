import shutil
from dataclasses import replace

import pytest
from numpy.testing import assert_array_equal

from xyangle_addon.cli import main
from xyangle_addon.export.options import Format, Options, Steering
from xyangle_addon.install.errors import EditedByHand
from xyangle_addon.install.installer import install, installed_anims, installed_effects, remove
from xyangle_addon.install.ownership.record import RECORD_NAME
from xyangle_addon.messages import UserError
from xyangle_addon.mugen.character import Character
from xyangle_addon.mugen.sff.editing import write_edited
from xyangle_addon.mugen.sff.reader import open_sff
from xyangle_addon.mugen.sff.writer import NewSprite

from ..mugen.sff.samples import SPRMAKE2, stored
from .characters import STATE, art, assert_loads, change, contents, effect, make_character, picture

RING, SPARK = Options(name="光の輪; [1]"), Options(name="spark")


def test_the_character_gets_states_actions_and_sprites(hero):
    change(hero, b"mugenversion = 1.1", b"localcoord = 1280,720")
    still, moving, own = art(1, axis=(-3, 40)), art(2, cels=3), art(0, cels=0, anim=0)
    done = install(effect(still, moving, own), RING, hero)
    character = Character(hero)
    assert (done.state, done.anims) == (7100, {still: 7001, moving: 7002, own: 0})
    states = character.definition.require("st0").read_text()
    assert "[Statedef 7100]" in states
    assert "localcoord width of 1280" in states
    assert installed_anims(hero, RING.name) == {7001, 7002}
    frame, sprite = character.first_frame(7001)
    assert (frame.key, frame.ticks, sprite.axis) == ((7001, 0), -1, (-3, 40))
    assert_array_equal(character.pixels(frame.key), picture(1))
    for frame, seed in zip(character.actions[7002].frames, (2, 102, 202), strict=True):
        assert frame.ticks == 3
        assert_array_equal(character.pixels(frame.key), picture(seed))
    sprites, palettes = stored(character.sff.path)
    assert (sprites[:-4], palettes) == stored(SPRMAKE2)
    assert any("MUGEN 1.1" in str(note) for note in done.notes)


@pytest.mark.parametrize("encoding", ["cp932", "utf-8-sig"])
@pytest.mark.parametrize("newline", ["\r\n", "\n", "\r"])
@pytest.mark.parametrize("ending", [None, "", "\n\x1a"])
def test_removing_restores_every_byte(tmp_path, encoding, newline, ending):
    hero = make_character(tmp_path / "hero", encoding, newline, ending)
    before = contents(hero.parent)
    install(effect(art(1), art(2)), RING, hero)
    install(effect(art(2), art(3)), SPARK, hero)
    assert installed_effects(hero) == [RING.name, SPARK.name]
    air = (hero.parent / "hero.air").read_bytes()
    assert not set(air.replace(newline.encode(), b"").removesuffix(b"\x1a")) & set(b"\r\n\x1a")
    remove(hero, RING.name)
    character = Character(hero)
    assert_array_equal(character.pixels(character.first_frame(7003)[0].key), picture(2))
    remove(hero, SPARK.name)
    assert contents(hero.parent) == before


def test_exporting_again_changes_only_what_changed(hero):
    install(effect(art(1)), RING, hero)
    install(effect(art(5)), SPARK, hero)
    before = contents(hero.parent)
    again = install(effect(art(1)), RING, hero)
    assert (again.changed, again.backup) == ([], None)
    longer = install(effect(art(1), ticks=9), RING, hero)
    assert [path.name for path in longer.changed] == ["hero_xyangle.cns"]
    for seed in (2, 3, 4):
        assert install(effect(art(seed)), RING, hero).state == again.state
        assert len(Character(hero).sff.sprites) == len(stored(SPRMAKE2)[0]) + 2
    install(effect(art(1)), RING, hero)
    after = contents(hero.parent)
    assert len(after.pop("hero.sff")) == len(before.pop("hero.sff"))
    assert after == before


def test_identical_images_are_stored_once(hero):
    install(effect(art(1), art(1), art(1, axis=(0, 0))), RING, hero)
    install(effect(art(1), art(1, axis=(2, 2))), SPARK, hero)
    png = stored(hero.with_suffix(".sff"))[0][-1][-1]
    assert hero.with_suffix(".sff").read_bytes().count(png) == 1


@pytest.mark.parametrize(
    ("shown", "options", "cause"),
    [
        ([art(1)], replace(SPARK, state=7000), r'7000 is already used in "hero\.cns"'),
        ([art(1)], replace(SPARK, state=7100), r"7100 .*hero_xyangle\.cns"),
        ([art(1)], replace(SPARK, state=5000), "common1"),
        ([art(1, anim=7001)], SPARK, "7001, which belongs to the effect"),
        ([art(1, anim=0)], SPARK, "already has anim 0"),
        ([art(1, anim=9), art(2, anim=9)], SPARK, "same anim"),
        ([art(1, cels=0, anim=9)], SPARK, "does not have"),
        ([art(1, cels=0)], SPARK, "no image"),
        ([art(1, axis=(40_000, 0))], SPARK, "origin"),
        ([art(1)], replace(SPARK, format=Format.CSV), "CSV"),
        ([art(1)], Options(name=" "), "name"),
    ],
)
def test_refusals_name_their_cause_and_change_nothing(hero, shown, options, cause):
    install(effect(art(1)), RING, hero)
    before = contents(hero.parent)
    with pytest.raises(UserError, match=cause):
        install(effect(*shown), options, hero)
    assert contents(hero.parent) == before


def test_a_trigger_that_the_characters_version_lacks_is_refused(hero):
    change(hero, b"mugenversion = 1.1", b"mugenversion = 1.0")
    with pytest.raises(UserError, match=r"(?i)CameraZoom"):
        install(effect(art(1)), replace(RING, steering=Steering(scale="CameraZoom")), hero)
    assert installed_effects(hero) == []


def test_an_effect_moves_when_the_author_takes_its_state(hero):
    install(effect(art(1)), RING, hero)
    change(hero.with_suffix(".cns"), b"Statedef 7000", b"StateDef\t7100")
    moved = install(effect(art(1)), RING, hero)
    assert moved.state == 7000
    assert any("7100 to 7000" in str(note) for note in moved.notes)


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("hero.air", b"0,0, -1 ;#", b"5,0, -1 ;#"),
        ("hero_xyangle.cns", b"ctrl = 0", b"ctrl = 1"),
        ("hero_xyangle.cns", b"ctrl = 0", b"ctrl = 0 ; mine"),
    ],
)
def test_hand_edits_are_asked_about_and_backed_up(hero, file, old, new):
    install(effect(art(1)), RING, hero)
    clean = contents(hero.parent)
    change(hero.parent / file, old, new)
    with pytest.raises(EditedByHand, match=file):
        install(effect(art(1)), RING, hero)
    with pytest.raises(EditedByHand):
        remove(hero, RING.name)
    done = install(effect(art(1)), RING, hero, overwrite_edits=True)
    assert new in (done.backup / file).read_bytes()
    assert contents(hero.parent) == clean


def test_an_editors_tidying_is_no_hand_edit(hero):
    install(effect(art(1)), SPARK, hero)
    air = hero.with_suffix(".air")
    air.write_bytes(air.read_bytes().replace(b"\r\n", b" \n\n").replace(b", ", b",\t"))
    remove(hero, SPARK.name)
    assert hero.with_suffix(".sff").read_bytes() == SPRMAKE2.read_bytes()


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("hero.air", b"format=2", b"format=3", "newer"),
        (RECORD_NAME, b'"format": 2', b'"format": 3', "newer"),
        (RECORD_NAME, b'"blocks": [', b"", "damaged. Delete it"),
        (RECORD_NAME, b'"pieces": {', b'"pieces": {"x": 1, ', "damaged. Delete it"),
    ],
)
def test_marks_and_records_that_cannot_be_trusted_are_refused(hero, file, old, new, cause):
    install(effect(art(1)), RING, hero)
    change(hero.parent / file, old, new)
    with pytest.raises(UserError, match=cause):
        remove(hero, RING.name, overwrite_edits=True)


def test_sprites_that_the_author_shows_or_repainted_stay(hero):
    install(effect(art(1), art(2), art(3)), RING, hero)
    change(hero.with_suffix(".air"), b"7000,0,", b"7001,0,")
    sff = hero.with_suffix(".sff")
    with open(hero.parent / "new", "wb") as stream:
        repainted = NewSprite.from_pixels((7001, 1), (4, 3), picture(9))
        write_edited(open_sff(sff), stream, [(7001, 1)], [repainted])
    (hero.parent / "new").replace(sff)
    assert "7001,1" in str(remove(hero, RING.name).notes[0])
    assert [key for key in open_sff(sff).sprites if key[0] == 7001] == [(7001, 0), (7001, 1)]


@pytest.mark.parametrize(
    ("value", "file"), [(" more.cns", "more.cns"), (" ; 空", "hero_xyangle.cns")]
)
def test_a_def_that_lists_every_slot(hero, value, file):
    (hero.parent / "more.cns").write_text(STATE.format(1))
    slots = "".join(f"st{slot} ={value}\r\n" for slot in range(10))
    change(hero, b"stcommon", slots.encode("cp932") + b"stcommon")
    before = contents(hero.parent)
    install(effect(art(1)), RING, hero)
    assert "Statedef 7100" in Character(hero).definition.require("st0").read_text()
    assert Character(hero).definition.require("st0").name == file
    assert not install(effect(art(1)), RING, hero).changed
    remove(hero, RING.name)
    assert contents(hero.parent) == before


def test_defs_that_share_files_keep_their_own_effects(hero):
    boss = shutil.copy(hero, hero.with_name("ボス.def"))
    before = contents(hero.parent)
    install(effect(art(1)), RING, hero)
    (anim,) = install(effect(art(1)), RING, boss).anims.values()
    remove(hero, RING.name)
    assert (installed_effects(hero), installed_effects(boss)) == ([], [RING.name])
    assert Character(boss).first_frame(anim)
    remove(boss, RING.name)
    assert contents(hero.parent) == before


def test_a_copy_made_after_installing_still_loads_after_removing(hero):
    install(effect(art(1)), RING, hero)
    boss = shutil.copy(hero, hero.with_name("boss.def"))
    remove(hero, RING.name)
    assert_loads(boss)


def test_a_sprite_that_another_air_shows_stays(hero):
    install(effect(art(1)), RING, hero)
    hero.with_name("boss.def").write_text("[Files]\nsprite = hero.sff\nanim = boss.air")
    hero.with_name("boss.air").write_text("[Begin Action 0]\n7001,0, 0,0, 1")
    remove(hero, RING.name)
    assert Character(hero.with_name("boss.def")).first_frame(0)


def test_a_renamed_character_and_a_deleted_state_file(hero):
    install(effect(art(1)), RING, hero)
    before = contents(hero.parent)
    hero.with_name("hero_xyangle.cns").unlink()
    install(effect(art(1)), RING, hero)
    assert contents(hero.parent) == before
    renamed = hero.rename(hero.with_name("new.def"))
    assert not install(effect(art(1)), RING, renamed).changed


def test_switching_to_zss_and_back(hero):
    before = contents(hero.parent)
    for kind in (Format.CNS, Format.ZSS, Format.CNS):
        install(effect(art(1)), replace(RING, format=kind), hero)
        added = contents(hero.parent).keys() - before.keys()
        assert added == {f"hero_xyangle.{kind.value}", RECORD_NAME}
        assert_loads(hero)
    remove(hero, RING.name)
    assert contents(hero.parent) == before


def test_a_blank_last_action_stays_blank(hero):
    change(hero.with_suffix(".air"), b"7000,0, 0,0, 5", b"")
    install(effect(art(1)), RING, hero)
    assert Character(hero).actions[7000].frames == ()


def test_the_command_lists_and_removes(hero, capsys):
    install(effect(art(1)), SPARK, hero)
    assert main(["remove", str(hero)]) == 0
    assert capsys.readouterr().out == "spark\n"
    assert main(["remove", str(hero), "sprak"]) == 1
    assert "It has: spark" in capsys.readouterr().err
    assert main(["remove", str(hero), "spark"]) == 0
    assert installed_effects(hero) == []


@pytest.mark.parametrize("name", ["kfm", "kfm720"])
def test_kung_fu_man_comes_back_byte_for_byte(mugen_folder, tmp_path, name):
    folder = shutil.copytree(mugen_folder / "chars" / name, tmp_path / name)
    before = contents(folder)
    assert len(install(effect(art(1)), RING, folder / f"{name}.def").changed) == 4
    remove(folder / f"{name}.def", RING.name)
    assert contents(folder) == before
