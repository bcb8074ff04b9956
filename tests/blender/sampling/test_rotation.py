"""Which way a sprite lies, and the ways of turning it that trip other exporters."""

import math

import bpy
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from xyangle_addon.blender.export.read.present_pose import current_pose
from xyangle_addon.blender.scene.planes import new_image

from .scenes import (
    armature,
    art,
    assert_follows,
    empty,
    key,
    only,
    primitive,
    sampled,
    spin,
    sprite,
    standing_plane,
    timeline,
    turn_on_screen,
    xyz,
)

TURN = Rotation.from_euler("xyz", (0.3, -0.8, 1.9))
both_ways = pytest.mark.parametrize("rotation_only", [False, True])


@pytest.fixture(autouse=True)
def eleven_frames(scene):
    timeline(11)


def assert_turn(found, rotation):
    expected = np.broadcast_to(turn_on_screen(rotation), found.rotation.shape)
    assert_allclose(found.rotation, expected, atol=3e-6)


@both_ways
@pytest.mark.parametrize("applied", [False, True])
def test_a_stood_up_stock_plane_is_at_zero(applied, rotation_only):
    plane = standing_plane()
    bpy.ops.object.transform_apply(rotation=applied, location=False, scale=False)
    found = only(plane, rotation_only=rotation_only)
    assert_allclose(xyz(found), 0, atol=1e-4)
    assert_allclose(found.scale, 1, atol=1e-6)
    assert (found.art.size, found.art.axis) == ((100, 100), (50, 50))


@pytest.mark.parametrize(
    ("axis", "angles"), [(0, (-30, 0, 0)), (1, (0, 0, -30)), (2, (0, 30, 0))], ids="XYZ"
)
def test_signs_of_blenders_axes(axis, angles):
    thing = empty()
    thing.rotation_euler[axis] = math.radians(30)
    assert_allclose(xyz(only(thing))[0], angles, atol=1e-4)


@both_ways
def test_right_and_up_follow_the_uvs(rotation_only):
    plane = standing_plane()
    for uv in plane.data.uv_layers[0].uv:
        uv.vector = (uv.vector.y, 1 - uv.vector.x)  # The picture's right is now the plane's up.
    assert_allclose(xyz(only(plane, rotation_only=rotation_only))[0], (0, 0, 90), atol=1e-4)


@both_ways
@pytest.mark.parametrize("kind", ["plane", "circle"])
@pytest.mark.parametrize("applied", [False, True])
def test_a_flat_mesh_without_uvs_is_upright(kind, applied, rotation_only):
    extra = {"fill_type": "TRIFAN"} if kind == "circle" else {}
    plane = primitive(kind, rotation=(math.pi / 2, 0, 0), calc_uvs=False, **extra)
    bpy.ops.object.transform_apply(rotation=applied)
    assert_allclose(xyz(only(plane, rotation_only=rotation_only)), 0, atol=1e-3)


@pytest.mark.parametrize("kind", ["cube", "monkey"])
def test_a_solid_is_one_unrotated_sprite_for_rotation_only(kind):
    assert_allclose(xyz(only(primitive(kind), rotation_only=True)), 0, atol=1e-4)


def test_an_image_empty_follows_its_image():
    thing = empty()
    thing.empty_display_type, thing.data = "IMAGE", new_image("Picture", art())
    thing.empty_display_size, thing.empty_image_offset = 2, (-0.25, 0)
    thing.rotation_euler.x = math.pi / 2
    found = only(thing)
    assert_allclose(xyz(found), 0, atol=1e-4)
    assert (found.art.size, found.art.axis) == ((40, 20), (10, 20))
    assert_allclose(found.scale, 2.5, rtol=1e-6)


@pytest.mark.parametrize("scale", [1, 0])
@pytest.mark.parametrize("mode", ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"])
def test_euler_orders(mode, scale):
    thing = sprite()
    thing.rotation_mode, thing.scale = mode, [scale] * 3
    ordered = TURN.as_euler(mode.lower())
    thing.rotation_euler = [ordered[mode.index(axis)] for axis in "XYZ"]
    assert_turn(only(thing), TURN)


@pytest.mark.parametrize("scale", [1, 0])
def test_axis_angle_quaternion_and_delta(scale):
    first, second, third = sprite("A"), sprite("B"), sprite("C")
    first.rotation_mode, second.rotation_mode = "AXIS_ANGLE", "QUATERNION"
    first.rotation_axis_angle = (TURN.magnitude(), *TURN.as_rotvec())
    second.rotation_quaternion = 3 * np.roll(TURN.as_quat(), 1)
    third.rotation_euler.x = 0.4
    third.delta_rotation_euler = (TURN * Rotation.from_euler("x", -0.4)).as_euler("xyz")
    for thing in (first, second, third):
        thing.scale = [scale] * 3
        assert_turn(only(thing), TURN)


@pytest.mark.parametrize("total", [360, 720])
def test_whole_turns_on_two_keys(total):
    thing = sprite()
    spin(thing, {1: 0, 11: total})
    assert_allclose(xyz(only(thing)), np.linspace(0, (0, 0, total), 11), atol=1e-3)


@both_ways
@pytest.mark.parametrize("start", [(0, 0, 0), (0, 1, 1), (1, 1, 0), (0, 1, 0), (1, 0, 0)])
@pytest.mark.parametrize("on_parent", [False, True])
def test_growing_from_scale_zero_keeps_the_rotation(start, on_parent, rotation_only):
    thing = moved = sprite()
    if on_parent:
        thing.parent = moved = empty()
    key(moved, "rotation_euler", {1: (0.3, -0.8, 1.9), 11: (1.3, 0.2, 0.9)})
    key(moved, "scale", {4: start, 11: (1, 1, 1)})
    found = only(thing, rotation_only=rotation_only)
    assert_turn(
        found, Rotation.from_euler("xyz", np.linspace((0.3, -0.8, 1.9), (1.3, 0.2, 0.9), 11))
    )
    assert_allclose(found.scale[0], start[::2], atol=1e-6)


def test_at_scale_zero_a_constraints_rotation_holds():
    thing, target = sprite(), empty()
    target.rotation_euler = TURN.as_euler("xyz")
    thing.constraints.new("COPY_ROTATION").target = target
    key(thing, "scale", {3: (0, 0, 0), 11: (1, 1, 1)})
    found = only(thing)
    assert_allclose(found.rotation[3:], [turn_on_screen(TURN)] * 8, atol=1e-5)
    assert_allclose(found.rotation[:3], [turn_on_screen(TURN)] * 3, atol=1e-5)


@pytest.mark.parametrize("scale", [(-1, 1, 1), (1, 1, -2), (-1, 1, -1), (1, -1, 1), (-1, -1, -1)])
def test_negative_scale_keeps_the_rotation(scale):
    thing = sprite()
    thing.rotation_euler, thing.scale = TURN.as_euler("xyz"), scale
    (found,) = assert_follows(thing).sprites
    assert_turn(found, TURN)
    assert_allclose(found.scale[0], scale[::2], atol=1e-6)


def test_scale_passes_through_zero_without_a_flip():
    thing = sprite()
    thing.rotation_euler = TURN.as_euler("xyz")
    key(thing, "scale", {1: (1, 1, 1), 11: (-1, 1, 1)})
    found = only(thing)
    assert_turn(found, TURN)
    assert_allclose(found.scale[:, 0], np.linspace(1, -1, 11), atol=1e-6)


@pytest.mark.parametrize("how", ["parent", "child of"])
def test_a_mirrored_parent_mirrors_the_spin(how):
    thing, mirror = sprite(), empty()
    mirror.scale.x = -1
    if how == "parent":
        thing.parent = mirror
    else:
        constraint = thing.constraints.new("CHILD_OF")
        constraint.target, constraint.set_inverse_pending = mirror, False
    spin(thing, {1: 100, 11: 200})
    (found,) = assert_follows(thing).sprites
    assert_allclose(xyz(found), np.linspace((0, 0, -100), (0, 0, -200), 11), atol=1e-3)
    assert_allclose(found.scale, [(-1, 1)] * 11, atol=1e-6)


def test_parenting_to_a_mirror_in_place_changes_nothing():
    thing, mirror = sprite(), empty()
    mirror.scale.z, mirror.rotation_euler.y = -1, 2
    bpy.context.view_layer.update()
    thing.parent, thing.matrix_parent_inverse = mirror, mirror.matrix_world.inverted()
    thing.rotation_euler = TURN.as_euler("xyz")
    assert_turn(only(thing), TURN)


def test_child_of_with_keyed_influence():
    thing, holder = sprite(), empty()
    spin(holder, {1: 0, 11: 100})
    constraint = thing.constraints.new("CHILD_OF")
    constraint.target, constraint.set_inverse_pending = holder, False
    key(constraint, "influence", {1: 1, 7: 0}, "CONSTANT")
    (found,) = assert_follows(thing).sprites
    assert_allclose(xyz(found)[:, 2], [0, 10, 20, 30, 40, 50, 0, 0, 0, 0, 0], atol=1e-3)


def test_two_strips_on_one_nla_track():
    thing, actions = sprite(), []
    for keys in ({1: 0, 5: 40}, {1: 100, 5: 60}):
        spin(thing, keys)
        key(thing, "color", {1: (1, 1, 1, keys[5] / 100)})
        actions.append(thing.animation_data.action)
        thing.animation_data.action = None
    track = thing.animation_data.nla_tracks.new()
    track.strips.new("First", 1, actions[0])
    track.strips.new("Second", 7, actions[1])
    found = only(thing)
    assert_allclose(xyz(found)[:, 2], [0, 10, 20, 30, 40, 40, 100, 90, 80, 70, 60], atol=1e-3)
    assert_allclose(found.opacity, [0.4] * 6 + [0.6] * 5, atol=1e-6)


@pytest.mark.skipif(bpy.app.version < (4, 4), reason="Actions have slots from Blender 4.4.")
def test_two_slots_of_one_action():
    first, second = sprite("A"), sprite("B")
    spin(first, {1: 0, 11: 50})
    action = second.animation_data_create().action = first.animation_data.action
    second.animation_data.action_slot = action.slots.new("OBJECT", "B")
    spin(second, {1: 0, 11: -20})
    key(second, "hide_render", {1: False, 11: True})
    one, two = sampled(first, second).sprites
    assert_allclose([xyz(one)[-1, 2], xyz(two)[-1, 2]], [50, -20], atol=1e-3)
    assert one.visible.all() and two.visible.tolist() == [True] * 10 + [False]


def test_a_driver():
    thing = sprite()
    thing.driver_add("rotation_euler", 2).driver.expression = "radians(5 * frame)"
    assert_allclose(xyz(only(thing))[:, 1], np.arange(5, 56, 5), atol=1e-3)


@pytest.mark.parametrize("scale", [1, 0])
def test_selected_bones_are_unrotated_at_rest(scale):
    rig = armature(("Arm", (0, 0, 0), (0, 0, 1), ""), ("Hand", (0, 0, 1), (1, 2, 1), "Arm"))
    bpy.ops.object.mode_set(mode="POSE")
    bpy.ops.pose.select_all(action="SELECT")
    arm = rig.pose.bones["Arm"]
    arm.rotation_mode, arm.scale = "XYZ", [scale] * 3
    key(arm, "rotation_euler", {1: (0, 0, 0), 11: (0, 0, math.radians(50))})
    effect = sampled()
    assert [found.name for found in effect.sprites] == ["Arm", "Hand"]
    for found in effect.sprites:
        assert_allclose(xyz(found), np.linspace(0, (0, 0, 50), 11), atol=1e-3)
    assert bpy.context.mode == "POSE"


def test_linked_objects(tmp_path):
    thing = sprite()
    spin(thing, {1: 0, 11: 50})
    thing.hide_viewport = True
    bpy.data.libraries.write(str(tmp_path / "library.blend"), {thing})
    bpy.data.objects.remove(thing)
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (_, wanted):
        wanted.objects = ["Sprite"]
    (linked,) = wanted.objects
    bpy.context.scene.collection.objects.link(linked)
    found = only(linked)
    assert_allclose(xyz(found)[:, 2], np.linspace(0, 50, 11), atol=1e-3)
    assert (found.art.cels[0].pixels == art()).all()
    assert linked.hide_viewport


@pytest.mark.parametrize("scale", [(1, 2, 3), (0, 0, 0), (-1, 1, 1), (1, -1, -1)])
@pytest.mark.parametrize("make", [sprite, standing_plane, empty])
def test_the_live_pose_is_the_exported_one_and_can_be_set(make, scale):
    thing = make()
    thing.rotation_euler, thing.scale = TURN.as_euler("xyz"), scale
    bpy.context.view_layer.update()
    pose, found = current_pose(thing), only(thing, rotation_only=True)
    assert_allclose(pose.rotation, found.rotation[0], atol=1e-6)
    assert_allclose(pose.scale, found.scale[0], atol=1e-5)
    assert_allclose(pose.world_rotation, TURN.as_matrix(), atol=1e-6)

    wanted = Rotation.from_euler("xyz", (1, 0.5, -2)).as_matrix()
    thing.rotation_euler = Rotation.from_matrix(pose.world_rotation_for(wanted)).as_euler("xyz")
    bpy.context.view_layer.update()
    assert_allclose(current_pose(thing).rotation, wanted, atol=1e-5)
