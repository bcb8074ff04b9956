"""Copy Keyframes, Save Keyframes and `xyangle angles`."""

import math
import re

import bpy
import numpy as np
import pytest
from mathutils import Matrix
from scipy.spatial.transform import Rotation

from xyangle_addon.blender.ui import copy_angles
from xyangle_addon.cli import main
from xyangle_addon.effect.model import Blend
from xyangle_addon.geometry.euler import Angles
from xyangle_addon.mugen.check import check_text
from xyangle_addon.mugen.player.content import still_content
from xyangle_addon.mugen.player.player import Player
from xyangle_addon.mugen.player.setup import Setup

from ...geometry.reference import degrees_between, rotation
from ..sampling.scenes import armature, empty, key, primitive, spin, timeline, turn_on_screen
from .test_copy_angles import AXIS, OWN_CODE, active_card, played, tumble, worst_miss

KEYFRAME = re.compile(
    r"type = ModifyExplod\ntrigger1 = Time = (\d+)\nid = (\d+)\n"
    r"xangle = (\S+)\nyangle = (\S+)\nangle = (\S+)\n; YXY (\S+), (\S+), (\S+)\n"
)


@pytest.fixture
def copied(monkeypatch):
    """Without a window Blender has no clipboard."""

    def copy():
        texts = []
        monkeypatch.setattr(copy_angles, "to_clipboard", lambda _context, code: texts.append(code))
        bpy.ops.xyangle.copy_keyframes()
        return texts[0].replace("\r\n", "\n")

    return copy


def keyframes(text):
    """Rows of Time, ID, and the six angles."""
    return np.array(KEYFRAME.findall(text), float)


def with_own_explod(text, trans=""):
    """Does what the heading says to an author who has an Explod with ID 1."""
    keys = text[text.index(": the keyframes") :].partition("\n")[2]
    return OWN_CODE.partition("{trans}")[0] + trans + "\n" + keys.replace("id = 7000", "id = 1")


def test_a_keyed_cube_gives_one_controller_for_each_tick_that_changes(copied):
    spin(primitive("cube"), {1: 0, 13: 90})
    text = copied()
    rows = keyframes(text)
    assert rows[:, 0].tolist() == [*range(31)]  # 12 frames at 24 fps are 30 ticks.
    np.testing.assert_allclose(rows[:, 2:5], np.arange(31)[:, None] * (0, 0, 3), atol=0.005)
    assert not check_text(text) and "Repeat the Explod's trans" in text


def test_a_still_object_has_one_keyframe(copied):
    primitive("cube")
    assert keyframes(copied()).tolist() == [[0, 7000, 0, 0, 0, 0, 0, 0]]


def test_both_sets_agree_with_scipy_and_are_continuous(scene, copied):
    timeline(49, fps=24).render.fps_base = 1.001
    parent, target, aimed, locked = (empty(name) for name in ("Parent", "Target", "A", "B"))
    tumble(parent, (1, 49), seed=1)
    key(target, "location", {1: (3, 1, 2), 49: (-1, 3, 1)})
    aimed.parent, aimed.location = parent, (0.5, 0, 0)
    aimed.constraints.new("DAMPED_TRACK").target = target
    # It starts in the gimbal lock of YXY, rests and spins in that of XYZ, and goes through it.
    quarter = math.pi / 2
    turns = {1: (0, 0, 0), 13: (0, 0, quarter), 25: (0, 3, quarter), 49: (1, 7, 2 * quarter)}
    key(locked, "rotation_euler", turns)
    aimed.select_set(True), locked.select_set(True)
    rows = keyframes(copied())
    frames = np.minimum(1 + np.arange(122) * 24 / 1.001 / 60, 49)
    for number, thing in enumerate((aimed, locked)):
        own = rows[rows[:, 1] == 7000 + number]
        held = own[np.searchsorted(own[:, 0], np.arange(len(frames)), "right") - 1]
        true = []
        for frame in frames:
            scene.frame_set(int(frame), subframe=frame % 1)
            true.append(turn_on_screen(Rotation.from_matrix(thing.matrix_world.to_3x3())))
        for system, angles in ((Angles.XYZ, held[:, 2:5]), (Angles.YXY, held[:, 5:])):
            worst = degrees_between(rotation(angles, system), Rotation.from_matrix(true)).max()
            assert worst < 0.02 and np.abs(np.diff(angles, axis=0)).max() <= 180


@pytest.mark.parametrize("ticks", [30, 600])
def test_it_plays_as_copied_and_on_the_authors_own_explod(copied, ticks):
    timeline(ticks)
    tumble(card := active_card(blend=Blend.ADD), (1, ticks // 2, ticks))
    text = copied()
    assert ("cond(" in text) == (ticks > 400) and not check_text(text)
    for code in (text, with_own_explod(text, "trans = add")):
        quads = played(code, ticks)
        assert worst_miss(quads[::7], card, 1 + np.arange(ticks)[::7]) < 0.02
        assert not any(quad.black for quad in quads)


def test_the_explod_stays_where_the_author_puts_it_and_ends_with_the_range(copied):
    timeline(5)
    spin(active_card(), {1: 0, 5: 40})
    code = copied().replace("pos = 0, 0", "pos = 30, -80", 1)
    ticks = list(Player(still_content(code, {5: ((40, 20), (10, 5))}), Setup(axis=AXIS)).play(7))
    assert [len(quads) for quads in ticks] == [1] * 5 + [0] * 2
    assert "postype" not in code.partition("type = RemoveExplod")[2]


def test_the_settings_of_the_files_effect_change_nothing(scene, copied):
    timeline(12)
    tumble(card := active_card(), (1, 12))
    card.select_set(True)
    before = copied()
    settings = scene.xyangle
    settings.loop = settings.self_contained = settings.use_yxy = True
    settings.source, settings.format, settings.use_scene_range = "COLLECTION", "CSV", False
    settings.steer_yaw, settings.anchor, settings.move, settings.speed = "Time", "SCREEN", 200, 3
    settings.decimals, settings.offset, settings.frame_end = 0, (5, 5), 3
    settings.controllers = bpy.data.texts.new("Code")
    settings.controllers.from_string("[State 0]\ntype = Null\ntrigger1 = 1")
    own = card.xyangle
    own.twist, own.box, own.drawn, own.use_priority = "Time", "ATTACK", False, True
    assert copied() == before


def test_a_huge_object_and_a_moved_origin_give_angles_alone(copied):
    timeline(9)
    tumble(primitive("cube", size=60), (1, 9))
    assert len(keyframes(copied())) == 9
    bpy.ops.object.delete()
    tumble(card := active_card(), (1, 9))
    card.data.transform(Matrix.Translation((0.5, 0.4, 0)))
    assert len(keyframes(copied())) == 9


def test_bones_start_time_and_zss(scene, copied):
    timeline(3)
    rig = armature(("Arm", (0, 0, 0), (0, 0, 1), ""), ("Hand", (0, 0, 1), (0, 0, 2), "Arm"))
    rig.pose.bones["Arm"].rotation_mode = "XYZ"
    key(rig.pose.bones["Arm"], "rotation_euler", {1: (0, 0, 0), 3: (1, 0, 0)})
    bpy.ops.object.mode_set(mode="POSE")
    bpy.ops.pose.select_all(action="SELECT")
    scene.xyangle.start_time = 10
    assert keyframes(copied())[:, :2].tolist() == [
        [t, i] for i in (7000, 7001) for t in (10, 11, 12)
    ]
    scene.xyangle.format = "ZSS"
    assert (
        "if Time = 12 {\n\tmodifyExplod{id: 7001; xangle: -57.3; yangle: 0; angle: 0}" in copied()
    )


def test_nothing_selected_is_refused(copied):
    with pytest.raises(RuntimeError, match="Select an object"):
        copied()


def test_saving_keeps_the_authors_file_and_the_effects_settings(scene, copied, tmp_path):
    spin(primitive("cube"), {1: 0, 3: 90})
    bpy.ops.xyangle.save_keyframes(filepath=str(tmp_path / "keys"))
    assert (tmp_path / "keys.cns").read_text().startswith(copied())
    bpy.ops.xyangle.save_keyframes(filepath=str(tmp_path / "keys.csv"))
    assert (tmp_path / "keys.csv").read_text().startswith("object,tick,frame,xangle")
    assert (scene.xyangle.path, scene.xyangle.format) == ("", "CNS")
    (own := tmp_path / "kfm.cns").write_text("[Statedef 0]")
    with pytest.raises(RuntimeError, match="no export wrote"):
        bpy.ops.xyangle.save_keyframes(filepath=str(own))
    assert own.read_text() == "[Statedef 0]"


def test_the_command_prints_the_same_or_writes_a_table(copied, capsys, tmp_path):
    spin(primitive("cube"), {1: 0, 13: 90})
    text = copied()
    primitive("cone")
    capsys.readouterr()
    assert main(["angles", "--object", "Cube"]) == 0
    assert capsys.readouterr().out == text
    out = tmp_path / "a.CSV"
    assert main(["angles", "--object", "Cube", "--frames", "3", "5", "--out", str(out)]) == 0
    rows = [line.split(",") for line in out.read_text().splitlines()[1:]]
    assert [row[5] for row in rows] == ["15", "18", "21", "24", "27", "30"]
    assert main(["angles", "--object", "Cub"]) == 1
    assert 'It has: "Cone", "Cube"' in capsys.readouterr().err
