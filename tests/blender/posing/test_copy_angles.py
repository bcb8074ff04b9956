"""Copy Angles, and Rotation Only, played against the author's own Explod."""

import math

import bpy
import numpy as np
import pytest
from mathutils import Matrix

from xyangle_addon.blender.export.job import read_job
from xyangle_addon.blender.export.run import export_steps, finish
from xyangle_addon.blender.settings.options import read_options
from xyangle_addon.blender.ui import copy_angles
from xyangle_addon.effect.model import Blend
from xyangle_addon.messages import Message
from xyangle_addon.mugen.player.content import still_content
from xyangle_addon.mugen.player.player import Player
from xyangle_addon.mugen.player.setup import Setup

from ...effect.scenes import seen_from
from ...export.playing import eye_of, local_corners
from ..sampling.scenes import blender_corners, key, primitive, spin, sprite, timeline

AXIS = (400, 500)
OWN_CODE = """
[State 0]
type = Explod
trigger1 = Time = 0
anim = 5
id = 1
postype = p1
removetime = -1
{trans}
[State 0]
type = ModifyExplod
trigger1 = 1
id = 1
{lines}
"""


@pytest.fixture
def copied(monkeypatch):
    """Without a window Blender has no clipboard."""

    def copy(**arguments):
        texts = []
        keep = lambda _context, code: texts.append(code) or Message("Copied.")  # noqa: E731
        monkeypatch.setattr(copy_angles, "to_clipboard", keep)
        bpy.ops.xyangle.copy_angles(**arguments)
        return texts[0]

    return copy


def active_card(**keywords):
    card = sprite("Card", anim=5, axis=(10, 5), **keywords)
    bpy.context.view_layer.objects.active = card
    return card


def tumble(card, frames, seed=0):
    turns = np.random.default_rng(seed).uniform(-4, 4, (len(frames), 3)).tolist()
    key(card, "rotation_euler", dict(zip(frames, turns, strict=True)), "BEZIER")


def played(code, ticks):
    player = Player(still_content(code, {5: ((40, 20), (10, 5))}), Setup(axis=AXIS))
    return [quad for (quad,) in player.play(ticks)]


def worst_miss(quads, card, frames):
    options = read_options(bpy.context.scene)
    (true,) = blender_corners(card, frames)
    drawn = [local_corners(quad, options, 1, AXIS) for quad in quads]
    return np.abs(np.subtract(drawn, [seen_from(eye_of(options, 1, AXIS), c) for c in true])).max()


def test_this_frame_is_the_pose_as_it_stands_and_no_pose_is_lost(copied):
    other, cube = primitive("cube"), primitive("cube")
    for thing in (other, cube):
        spin(thing, {1: 0, 9: 90})
    bpy.context.view_layer.update()
    other.rotation_euler.x, cube.rotation_euler = 1, (0, 0, math.radians(30))
    assert copied().splitlines()[:3] == ["xangle = 0", "yangle = 30", "angle = 0"]
    assert (other.rotation_euler.x, cube.rotation_euler.z) == pytest.approx((1, math.radians(30)))


@pytest.mark.parametrize(("loop", "start"), [(False, 0), (False, 7), (True, 0), (True, 7)])
def test_all_frames_follow_blender_and_hold_outside_the_range(scene, copied, loop, start):
    timeline(40)
    scene.xyangle.loop, scene.xyangle.start_time = loop, start
    tumble(card := active_card(), (1, 12, 30, 41), seed=start + loop)
    quads = played(OWN_CODE.format(trans="", lines=copied(all_frames=True)), 100)
    ticks = (np.arange(100) - start).clip(0)
    assert worst_miss(quads, card, 1 + (ticks % 40 if loop else ticks.clip(0, 39))) < 0.1


@pytest.mark.parametrize("all_frames", [False, True])
def test_an_additive_explod_does_not_turn_black(copied, all_frames):
    timeline(5)
    spin(active_card(blend=Blend.ADD), {1: 10, 5: 50})
    quads = played(OWN_CODE.format(trans="trans = add", lines=copied(all_frames=all_frames)), 5)
    assert not any(quad.black for quad in quads)


def test_a_plain_sprite_gets_a_reminder_and_zss_its_own_syntax(scene, copied):
    active_card()
    assert copied().splitlines()[3].startswith("; Repeat the Explod's trans")
    scene.xyangle.format = "ZSS"
    assert copied().splitlines() == ["xangle: 0;", "yangle: 0;", "angle: 0;"]


def test_a_motion_too_long_for_a_line_is_refused(copied):
    timeline(1500)
    tumble(active_card(), range(1, 1500, 5))
    with pytest.raises(RuntimeError, match="too long for three lines"):
        copied(all_frames=True)


@pytest.mark.parametrize("shift", [(0, 0, 0), (0.5, 0, -0.3), (0.2, 0.4, 0)])
def test_rotation_only_turns_about_an_origin_that_was_moved_and_says_so(scene, shift):
    timeline(20)
    tumble(card := active_card(), (1, 20))
    card.data.transform(Matrix.Translation(shift))
    card.select_set(True)
    scene.xyangle.rotation_only = True
    export = finish(export_steps(bpy.context, read_job(bpy.context)))
    assert worst_miss(played(export.text, 20), card, 1 + np.arange(20)) < 0.25
    assert ("turns about its origin" in str(export.notes)) == any(shift)
