"""`released/boxer` is the small test character with two effects, installed by the first release."""

import shutil
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal

from xyangle_addon.export.options import Options
from xyangle_addon.install.errors import EditedByHand, NotRecognised, WouldReplace
from xyangle_addon.install.installer import install, installed_effects, remove
from xyangle_addon.install.ownership.record import Origin
from xyangle_addon.mugen.character import Character

from .. import small_character
from . import editors
from .characters import art, change, contents, effect, picture

RING, SPARK = Options(name="光の輪"), Options(name="spark")


@pytest.fixture
def boxer(tmp_path):
    return (
        shutil.copytree(Path(__file__).parent / "released/boxer", tmp_path / "moved") / "boxer.def"
    )


def remove_both(boxer, **consent):
    for options in (RING, SPARK):
        remove(boxer, options.name, **consent)
    assert list(Character(boxer).sff.sprites) == [(0, 0), (5, 0)]


def assert_as_before_installing(boxer):
    assert {name: data for name, data in contents(boxer.parent).items() if name != "boxer.sff"} == {
        "boxer.def": small_character.DEFINITION.format(info="").encode(),
        "boxer.air": small_character.ACTIONS.encode(),
        "boxer.cmd": small_character.COMMANDS.encode(),
        "boxer.cns": small_character.STATES.format(scale=1).encode(),
    }
    assert_array_equal(
        Character(boxer).pixels((5, 0)), small_character.picture(30, 20, (255, 0, 0))
    )


def test_they_are_listed_and_removed_whole(boxer):
    before = contents(boxer.parent)
    assert installed_effects(boxer) == [RING.name, SPARK.name]
    assert contents(boxer.parent) == before
    remove_both(boxer)
    assert_as_before_installing(boxer)


def test_they_export_again_under_their_numbers(boxer):
    origin = Origin("", ["plane 0", "plane 1"])
    done = install(effect(art(1), art(7, cels=2)), RING, boxer, origin=origin)
    assert (done.state, list(done.anims.values())) == (7000, [7000, 7001])
    assert "Updated" in str(done.report)
    character = Character(boxer)
    for anim, seed in ((7000, 1), (7001, 7), (7002, 1), (7003, 3)):
        assert_array_equal(character.pixels(character.first_frame(anim)[0].key), picture(seed))
    assert len(character.sff.sprites) == 6
    remove_both(boxer)
    assert_as_before_installing(boxer)


def test_other_objects_do_not_replace_one_unasked(boxer):
    with pytest.raises(WouldReplace):
        install(effect(art(1)), RING, boxer, origin=Origin("", ["Cube"]))


def test_the_first_change_records_the_other_effect_too(boxer):
    install(effect(art(1)), RING, boxer)
    editors.strip_comments(boxer.with_suffix(".air"))
    editors.strip_comments(boxer.with_name("boxer_xyangle.cns"))
    remove_both(boxer)
    assert list(Character(boxer).actions) == [0, 120, 20, 99]


@pytest.mark.parametrize("edited", [False, True])
def test_the_authors_work_between_their_marks_stays(boxer, edited):
    air, states = boxer.with_suffix(".air"), boxer.with_name("boxer_xyangle.cns")
    pasted = [b"[Begin Action 7004]", b"5,0, 0,0, -1 ;#5208bc3caf78e612"]
    editors.add_above_last_mark(air, editors.own_action(300) + pasted)
    editors.add_above_last_mark(states, editors.own_state(7101))
    editors.sort_actions(air)
    if edited:
        change(air, b"7001,0, 0,0", b"7001,0, 3,3")
        with pytest.raises(EditedByHand):
            remove(boxer, SPARK.name)
    remove_both(boxer, overwrite_edits=edited)
    assert list(Character(boxer).actions) == [0, 20, 99, 120, 300, 7004]
    assert b"XYangle" not in air.read_bytes()
    assert list(filter(None, editors.lines_of(states))) == editors.own_state(7101)


@pytest.mark.parametrize(
    ("file", "editor", "parts"),
    [
        ("boxer.air", editors.strip_comments, 'action 7000 in "boxer.air", action 7001 in'),
        ("boxer.air", editors.strip_trailing_comments, 'action 7000 in "boxer.air", action 7001'),
        ("boxer_xyangle.cns", editors.strip_comments, 'state 7000 in "boxer_xyangle.cns"'),
    ],
)
def test_what_has_lost_its_comments_is_named_and_nothing_changes(boxer, file, editor, parts):
    editor(boxer.with_name(file))
    before = contents(boxer.parent)
    for job in (lambda: remove(boxer, RING.name), lambda: install(effect(art(1)), RING, boxer)):
        with pytest.raises(NotRecognised, match=parts):
            job()
    assert contents(boxer.parent) == before
