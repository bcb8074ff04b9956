"""Ticks, hidden objects, simulations, bad input, and the scene afterwards."""

import math

import bmesh
import bpy
import numpy as np
import pytest
from numpy.testing import assert_allclose

from xyangle_addon.blender.common.temporary import is_sampling
from xyangle_addon.blender.export import run as exporting
from xyangle_addon.blender.export.job import read_job
from xyangle_addon.blender.export.read.dependencies import Dependencies
from xyangle_addon.messages import UserError

from .scenes import (
    K,
    armature,
    as_code,
    assert_follows,
    blender_corners,
    corners,
    empty,
    key,
    key_visibility,
    only,
    primitive,
    sampled,
    spin,
    sprite,
    standing_plane,
    timeline,
    xyz,
)


def spinning(first=1, last=11, fps=60):
    """One degree a frame, from 0 on the first."""
    timeline(last, max(first, 0), fps)
    thing = sprite()
    spin(thing, {first: 0, first + 170: 170})
    return thing


def heavy_mesh():
    heavy = primitive("ico_sphere", location=(9, 0, 0))
    heavy.modifiers.new("Wave", "WAVE")
    return heavy


def test_24_fps_keeps_its_speed_and_reaches_the_last_pose():
    assert_allclose(xyz(only(spinning(last=4, fps=24)))[:, 2], [*np.arange(8) * 0.4, 3], atol=1e-4)


def test_29_97_fps(scene):
    thing = spinning(last=101, fps=30)
    scene.render.fps_base = 1.001
    assert_allclose(xyz(only(thing))[:, 2], [*np.arange(201) / 2.002, 100], atol=1e-3)


def test_one_frame_is_one_tick(scene):
    thing = spinning(fps=24)
    scene.xyangle.frame_is_tick = True
    assert_allclose(xyz(only(thing))[:, 2], range(11), atol=1e-4)


@pytest.mark.parametrize(("fps", "ticks"), [(60, 24), (24, 60), (25, 58)])
def test_a_loop_lasts_the_ranges_frame_count(fps, ticks):
    angles = xyz(only(spinning(last=24, fps=fps), loop=True))[:, 2]
    assert_allclose(angles, np.arange(ticks) * 24 / ticks, atol=1e-4)


def test_negative_frames(scene):
    thing = spinning(first=-5, fps=30)
    settings = scene.xyangle
    settings.use_scene_range, settings.frame_start, settings.frame_end = False, -5, 2
    effect = sampled(thing)
    assert_allclose(effect.frames, np.arange(-5, 2.1, 0.5))
    assert_allclose(xyz(effect.sprites[0])[:, 2], np.arange(15) / 2, atol=1e-4)


@pytest.mark.parametrize("how", ["eye", "disabled", "render", "excluded", "collection", "unlinked"])
def test_hidden_objects_are_sampled(scene, how):
    thing, shelf = spinning(), bpy.data.collections.new("Shelf")
    scene.collection.children.link(shelf)
    scene.collection.objects.unlink(thing)
    if how != "unlinked":
        shelf.objects.link(thing)
    if how == "eye":
        thing.hide_set(True)
    thing.hide_viewport, thing.hide_render = how == "disabled", how == "render"
    shelf.hide_viewport = how == "collection"
    bpy.context.view_layer.layer_collection.children["Shelf"].exclude = how == "excluded"
    was_visible = thing.visible_get()
    found = only(thing)
    assert_allclose(xyz(found)[:, 2], range(11), atol=1e-4)
    assert found.visible.all() and thing.visible_get() == was_visible
    assert list(bpy.data.collections) == [shelf]


def test_keyed_visibility_still_has_its_poses():
    thing = spinning()
    for frame, visible in ((4, False), (9, True), (1, True)):
        key_visibility(thing, visible, frame)
    thing.select_set(True)
    found = only()
    assert found.visible.tolist() == [True] * 3 + [False] * 5 + [True] * 3
    assert_allclose(xyz(found)[:, 2], range(11), atol=1e-4)
    assert thing.select_get() and list(bpy.data.objects) == [thing]


def falling_plane():
    plane = standing_plane()
    bpy.ops.rigidbody.object_add()
    return plane


@pytest.mark.parametrize(("first", "fps"), [(1, 60), (1, 24), (9, 60), (1, 120)])
def test_an_unbaked_rigid_body(scene, first, fps):
    timeline(20, first, fps)
    plane = falling_plane()
    effect = sampled(plane)
    heights = blender_corners(plane, range(1, 21))[0, ..., 1].mean(axis=-1)
    assert heights[-1] > 0.1 * K
    ours = effect.sprites[0].position[:, 1]
    assert (np.diff(ours) > 0).all()
    assert_allclose(ours, np.interp(effect.frames, range(1, 21), heights), atol=0.25)


def test_a_simulation_shows_the_same_pose_afterwards(scene):
    timeline(10)
    plane = falling_plane()
    heavy_mesh()
    for frame in range(1, 31):
        scene.frame_set(frame)
    before = plane.matrix_world.copy()
    sampled(plane)
    assert plane.matrix_world == before


def test_only_unrelated_heavy_objects_are_switched_off(scene):
    timeline(30)
    body, floor = falling_plane(), primitive("cube", location=(0, 0, -2.2), rotation=(0, 0.3, 0))
    bpy.ops.rigidbody.object_add(type="PASSIVE")
    floor.modifiers.new("Bevel", "BEVEL")
    unrelated, wavy, read = heavy_mesh(), heavy_mesh(), heavy_mesh()
    key(read, "location", {1: (0, 0, 0), 30: (1, 0, 0)})
    riding, driven = sprite("Riding"), sprite("Driven")
    riding.parent, riding.parent_type, riding.parent_vertices = wavy, "VERTEX", (3, 0, 0)
    driver = driven.driver_add("rotation_euler", 0).driver
    driver.expression = "var + frame / 50"
    target = driver.variables.new().targets[0]
    target.id, target.data_path = read, "location.x"
    things = [body, riding, driven]
    assert Dependencies(scene, things).costly_bystanders() == [unrelated]

    effect = as_code(*things)
    assert not unrelated.hide_viewport
    for thing, found in zip(things, effect.sprites, strict=True):
        assert_allclose(corners(found), blender_corners(thing, effect.frames)[0], atol=2e-3)
        assert np.ptp(corners(found), axis=0).max() > 1


def test_nothing_is_switched_off_when_a_script_could_read_it(scene):
    thing = spinning()
    heavy_mesh()
    thing.driver_add("location", 0).driver.expression = "bpy.data.objects['Icosphere'].location.x"
    assert Dependencies(scene, [thing]).costly_bystanders() == []


@pytest.mark.parametrize("ending", ["finished", "cancelled", "failed"])
def test_the_scene_is_as_it_was(scene, ending):
    thing, heavy = spinning(), heavy_mesh()
    rig = armature(("Bone.L", (0, 0, 0), (0, 0, 1), ""))
    bone, strength = rig.pose.bones[0], thing.active_material.node_tree.nodes["XYangle Normal"]
    key(bone, "location", {1: (0, 0, 0), 11: (1, 0, 0)})
    key(strength.inputs[1], "default_value", {1: 1, 11: 0})
    thing["a.b"] = 1.0
    thing.keyframe_insert('["a.b"]', frame=1)
    if ending == "failed":
        thing.driver_add("scale", 0).driver.expression = "1e30 if frame == 8 else 1"
    scene.frame_set(5, subframe=0.25)
    thing.rotation_euler.y, bone.location.z, thing["a.b"] = 1, 2, 3.0
    strength.inputs[1].default_value = 4
    thing.select_set(True)
    bpy.context.view_layer.update()
    matrix = thing.matrix_world.copy()

    steps = exporting.sample_steps(bpy.context, read_job(bpy.context, objects=[thing]))
    if ending == "cancelled":
        assert 0 <= next(steps) < next(steps) < 1
        assert is_sampling() and heavy.hide_viewport
        steps.close()
    elif ending == "failed":
        with pytest.raises(UserError, match=r'"Sprite" has an infinite .* on frame 8\.'):
            exporting.finish(steps)
    else:
        assert_allclose(xyz(exporting.finish(steps).sprites[0])[:, 2], range(11), atol=1e-4)

    bpy.context.evaluated_depsgraph_get()
    assert (scene.frame_current, scene.frame_subframe) == (5, 0.25)
    assert (thing.rotation_euler.y, bone.location.z, thing["a.b"]) == (1, 2, 3)
    assert strength.inputs[1].default_value == 4 and thing.matrix_world == matrix
    assert set(bpy.context.selected_objects) == {thing, heavy}
    assert bpy.context.object == rig and not is_sampling()


@pytest.mark.parametrize("rotation_only", [False, True])
def test_exporting_from_edit_mode_sees_the_edit(rotation_only):
    timeline(2)
    plane = standing_plane()
    bpy.ops.object.mode_set(mode="EDIT")
    mesh = bmesh.from_edit_mesh(plane.data)
    for vertex in mesh.verts:
        vertex.co.x *= 2
    found = only(rotation_only=rotation_only)
    assert found.art.size == (200, 100) and bpy.context.mode == "EDIT_MESH"
    assert_allclose(xyz(found), 0, atol=1e-4)


def test_an_object_follows_a_bone():
    timeline(5)
    rig, thing = armature(("Arm", (0, 0, 0), (1, 0, 1), "")), sprite()
    thing.parent, thing.parent_type, thing.parent_bone = rig, "BONE", "Arm"
    key(rig.pose.bones[0], "rotation_quaternion", {1: (1, 0, 0, 0), 5: (1, 1, 2, 0)})
    key(rig.pose.bones[0], "scale", {1: (0, 0, 0), 5: (1, 1, 1)})
    (found,) = assert_follows(thing).sprites
    key(rig.pose.bones[0], "scale", {1: (1, 1, 1)})
    assert_allclose(found.rotation, only(thing).rotation, atol=1e-5)


def test_bad_choices_and_ranges(scene):
    guide = empty()
    guide["xyangle_guide"] = "camera"
    guide.select_set(True)
    with pytest.raises(UserError, match="Nothing is selected"):
        sampled()
    scene.xyangle.source = "COLLECTION"
    with pytest.raises(UserError, match="No collection"):
        sampled()
    with pytest.raises(UserError, match='"Shelf" has nothing'):
        sampled(collection=bpy.data.collections.new("Shelf"))
    scene.xyangle.use_scene_range, scene.xyangle.frame_end = False, 0
    with pytest.raises(UserError, match="range is empty"):
        sampled(sprite())
    scene.xyangle.frame_end = 40_002
    with pytest.raises(UserError, match="100004 ticks, and the limit is 100000"):
        sampled(sprite())


def test_a_matrix_that_is_not_a_number():
    thing = spinning()
    thing.parent = empty()
    thing.matrix_parent_inverse[0][0] = math.nan
    with pytest.raises(UserError, match='"Sprite" has an infinite or undefined transform'):
        sampled(thing)


def test_never_visible():
    thing = spinning()
    key_visibility(thing, False, 1)
    with pytest.raises(UserError, match='Nothing of "Sprite" is visible on frames 1 to 11'):
        sampled(thing)
