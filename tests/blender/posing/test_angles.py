import subprocess

import bpy
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from xyangle_addon.blender.common.fcurves import curves_of
from xyangle_addon.blender.export.read.present_pose import current_pose
from xyangle_addon.blender.posing.angles import read

NAMES = {"XYZ": ("xangle", "yangle", "angle"), "YXY": ("y1", "x2", "y3")}
TO_SCREEN = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])
MODES = ["XYZ", "ZXY", "QUATERNION", "AXIS_ANGLE"]


def expected(system, angles):
    return Rotation.from_euler(system, -np.array(angles, float), degrees=True).as_matrix()[:, :2]


def drawn(plane):
    """The directions on screen of a stock plane's right and down."""
    edges = TO_SCREEN @ np.array(plane.matrix_world)[:3, :2] * (1, -1)
    return edges / np.linalg.norm(edges, axis=0)


def type_in(system, angles):
    for name, angle in zip(NAMES[system], angles, strict=True):
        setattr(bpy.context.scene.xyangle_angles, name, angle)


def shown(system):
    return [getattr(bpy.context.scene.xyangle_angles, name) for name in NAMES[system]]


def motion(plane, frames=range(1, 22)):
    poses = []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        poses.append(drawn(plane))
    return np.array(poses)


def adopt(plane, scale=(2, 2, 2)):
    plane.parent = bpy.data.objects.new("Parent", None)
    bpy.context.scene.collection.objects.link(plane.parent)
    plane.parent.rotation_euler, plane.parent.scale = (0.3, -0.8, 2), scale
    bpy.context.view_layer.update()


@pytest.fixture
def plane():
    bpy.ops.mesh.primitive_plane_add(rotation=(np.pi / 2, 0, 0))
    return bpy.context.object


@pytest.fixture
def keyed(plane):
    plane.keyframe_insert("rotation_euler", frame=1)
    plane.rotation_euler = (2.5, 7, -1)
    plane.keyframe_insert("rotation_euler", frame=21)
    bpy.context.scene.frame_set(1)
    return plane


def test_typing_one_set_updates_the_other(plane):
    assert shown("XYZ") == [0, 0, 0]
    type_in("XYZ", (30, 40, 50))
    assert shown("YXY") == pytest.approx([-79.8516, -36.5947, 129.9779], abs=1e-3)


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.tuples(*[st.integers(-30, 30).map(lambda step: 15 * step)] * 3),
    st.sampled_from(list(NAMES)),
    st.sampled_from(MODES),
)
def test_typed_angles_turn_the_plane_and_stay_as_typed(plane, angles, system, mode):
    adopt(plane)
    plane.rotation_mode = mode
    type_in(system, angles)
    assert drawn(plane) == pytest.approx(expected(system, angles), abs=1e-4)
    assert (shown(system), plane.rotation_mode) == (list(angles), mode)


@pytest.mark.parametrize("driven", [False, True])
@pytest.mark.parametrize("own", [(1, 1, 1), (-1, 2, 1), (1, 1, -1), (0, 0, 0)])
@pytest.mark.parametrize("parents", [(1, 1, 1), (-1, 1, 1), (1, -1, 1)])
def test_mirrors_and_zero_scale_export_what_was_typed(plane, own, parents, driven):
    adopt(plane, parents)
    plane.scale = own
    if driven:
        bpy.ops.xyangle.key_angles(system="YXY")
    type_in("XYZ", (10, 20, 30))
    assert current_pose(plane).rotation[:, :2] == pytest.approx(
        expected("XYZ", (10, 20, 30)), abs=1e-4
    )


@pytest.mark.parametrize("system", NAMES)
def test_keys_at_0_and_720_spin_twice(plane, scene, system):
    adopt(plane)
    type_in(system, (20, -35, 0))
    bpy.ops.xyangle.key_angles(system=system)
    scene.frame_set(17)
    type_in(system, (20, -35, 720))
    bpy.ops.xyangle.key_angles(system=system)
    (curve,) = curves_of(plane, f'["xyangle_{NAMES[system][2]}"]')
    assert curve.evaluate(9) == pytest.approx(360)
    wanted = [expected(system, (20, -35, curve.evaluate(frame))) for frame in range(1, 22)]
    assert motion(plane) == pytest.approx(np.array(wanted), abs=1e-4)
    assert all(curve.driver.is_simple_expression for curve in plane.animation_data.drivers)


@pytest.mark.skipif(not bpy.app.binary_path, reason="the bpy wheel has no program to start")
def test_the_file_animates_without_the_addon_or_scripts(plane, scene, tmp_path):
    bpy.ops.xyangle.key_angles(system="YXY")
    scene.frame_set(9)
    type_in("YXY", (400, -30, 10))
    bpy.ops.xyangle.key_angles(system="YXY")
    scene.frame_set(1)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    script = (
        "import bpy, numpy; bpy.context.scene.frame_set(9);"
        f"numpy.save({str(tmp_path / 'a.npy')!r}, bpy.data.objects['Plane'].matrix_world)"
    )
    options = ["-b", "--factory-startup", "--disable-autoexec", tmp_path / "a.blend"]
    subprocess.run([bpy.app.binary_path, *options, "--python-expr", script], check=True)
    edges = TO_SCREEN @ np.load(tmp_path / "a.npy")[:3, :2] * (1, -1)
    assert edges == pytest.approx(expected("YXY", (400, -30, 10)), abs=1e-4)


def test_keys_are_converted_both_ways_and_the_old_action_is_kept(keyed):
    before, action = motion(keyed), keyed.animation_data.action
    for system in ("YXY", "XYZ"):
        bpy.ops.xyangle.key_angles(system=system)
        assert motion(keyed) == pytest.approx(before, abs=3e-3)
    bpy.ops.xyangle.release_angles()
    assert motion(keyed) == pytest.approx(before, abs=3e-3)
    assert (keyed.rotation_mode, len(keyed.animation_data.drivers)) == ("XYZ", 0)
    assert not [name for name in keyed.keys() if name.startswith("xyangle_")]  # noqa: SIM118
    assert action.use_fake_user
    keyed.animation_data.action = action
    assert motion(keyed) == pytest.approx(before, abs=1e-6)


def test_converting_keeps_unkeyed_edits(keyed):
    keyed.keyframe_insert("location")
    bpy.context.view_layer.update()
    keyed.location.x = 3
    type_in("XYZ", (10, 20, 30))
    bpy.ops.xyangle.key_angles(system="YXY")
    bpy.context.view_layer.update()
    assert keyed.location.x == 3
    assert drawn(keyed) == pytest.approx(expected("XYZ", (10, 20, 30)), abs=1e-4)


def test_an_object_that_shares_the_action_keeps_its_motion(keyed, scene):
    twin = keyed.copy()
    scene.collection.objects.link(twin)
    before = motion(twin)
    bpy.ops.xyangle.key_angles(system="YXY")
    assert motion(twin) == pytest.approx(before)


def test_a_duplicate_follows_its_own_angles(plane):
    bpy.ops.xyangle.key_angles(system="XYZ")
    bpy.ops.object.duplicate()
    type_in("XYZ", (0, 0, 45))
    assert drawn(bpy.context.object) == pytest.approx(expected("XYZ", (0, 0, 45)), abs=1e-5)
    assert drawn(plane) == pytest.approx(expected("XYZ", (0, 0, 0)), abs=1e-5)


def test_foreign_drivers_and_strips_are_refused(keyed):
    keyed.driver_add("rotation_euler", 0)
    with pytest.raises(RuntimeError, match="drivers of its own"):
        bpy.ops.xyangle.key_angles(system="XYZ")
    keyed.driver_remove("rotation_euler")
    animation = keyed.animation_data
    animation.nla_tracks.new().strips.new("Spin", 1, animation.action)
    with pytest.raises(RuntimeError, match="NLA strip"):
        bpy.ops.xyangle.key_angles(system="XYZ")
    assert keyed.rotation_mode == "XYZ"


@pytest.mark.parametrize("scale", [(1, 1, 1), (-1, 2, 1)])
def test_the_quick_reading_during_playback_is_the_full_one(keyed, scene, scale):
    keyed.keyframe_insert("scale", frame=1)
    keyed.scale = scale
    keyed.keyframe_insert("scale", frame=21)
    for frame in range(1, 22, 3):
        scene.frame_set(frame)
        assert read(keyed, quick=True).on_screen == pytest.approx(read(keyed).on_screen, abs=1e-5)


def test_auto_keying_keys_what_is_typed(plane, scene):
    scene.tool_settings.use_keyframe_insert_auto = True
    type_in("YXY", (25, -10, 0))
    assert motion(plane, [5, 1])[1] == pytest.approx(expected("YXY", (25, -10, 0)), abs=1e-5)
    assert len(curves_of(plane, "rotation_euler")) == 3


@pytest.mark.parametrize("driven", [False, True])
def test_a_pose_bone(driven):
    bpy.ops.object.armature_add(rotation=(0.2, 0.4, 0.6))
    rig = bpy.context.object
    bpy.ops.object.mode_set(mode="POSE")
    rig.data.bones.active = rig.data.bones[0]
    bone = rig.pose.bones[0]
    if driven:
        bpy.ops.xyangle.key_angles(system="YXY")
    type_in("XYZ", (0, 0, 0))
    rest = np.array(rig.matrix_world @ bone.matrix)[:3, :3]
    type_in("XYZ", (10, 20, 30))
    turn = TO_SCREEN @ np.array(rig.matrix_world @ bone.matrix)[:3, :3] @ rest.T @ TO_SCREEN.T
    assert turn[:, :2] == pytest.approx(expected("XYZ", (10, 20, 30)), abs=1e-4)
    assert tuple(rig.rotation_euler) == pytest.approx((0.2, 0.4, 0.6))
