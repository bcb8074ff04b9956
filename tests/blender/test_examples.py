import bpy
import numpy as np
import pytest

from tools.inside import PLANE_EXAMPLES
from xyangle_addon.blender.examples import EXAMPLES, add_example
from xyangle_addon.blender.export.job import read_job
from xyangle_addon.blender.export.run import export_steps, finish, sample_steps

each_example = pytest.mark.parametrize("name", PLANE_EXAMPLES)


def sample():
    return finish(sample_steps(bpy.context, read_job(bpy.context)))


def corners(sprite):
    """(ticks, 4, 3)"""
    flat = sprite.art.corners * sprite.scale[:, None]
    return sprite.position[:, None] + flat @ sprite.rotation[:, :, :2].transpose(0, 2, 1)


@pytest.mark.parametrize(
    ("name", "sprites"), [("rings", 12), ("cube", 6), ("drill", 43), ("burst", 32)]
)
def test_it_exports_as_it_comes_with_nothing_to_warn_of(scene, name, sprites):
    scene.render.fps = 60
    add_example(bpy.context, name)
    export = finish(export_steps(bpy.context, read_job(bpy.context)))
    assert (export.explods, export.ticks) == (sprites, EXAMPLES[name].ticks)
    assert list(export.notes) == []


@pytest.mark.parametrize(("fps", "base", "frames"), [(24, 1, 72), (30, 1.001, 90), (60, 1, 180)])
def test_it_lasts_as_long_at_any_frame_rate(scene, fps, base, frames):
    scene.render.fps, scene.render.fps_base, scene.frame_start = fps, base, 11
    add_example(bpy.context, "cube")
    assert (scene.render.fps, scene.frame_start, scene.frame_end) == (fps, 11, 10 + frames)
    assert len(sample().frames) == 180


@pytest.mark.parametrize("name", ["rings", "cube", "drill", "crystal"])
def test_a_loop_ends_where_it_starts(scene, name):
    scene.render.fps = 60
    add_example(bpy.context, name)
    assert scene.xyangle.loop
    scene.frame_end += 1
    for track in map(corners, sample().sprites):
        np.testing.assert_allclose(track[-1], track[0], atol=0.01)
        assert np.abs(track - track[0]).max() > 1


def test_the_burst_comes_from_nothing_and_leaves_nothing():
    add_example(bpy.context, "burst")
    for sprite in sample().sprites:
        assert not sprite.scale[0].any() and sprite.opacity[-1] == 0


@each_example
def test_it_keeps_its_share_of_the_screen_at_another_localcoord(scene, name):
    add_example(bpy.context, name)
    small = corners(sample().sprites[0])
    scene.xyangle.localcoord, scene.xyangle.pixels_per_unit = 1280, 100
    add_example(bpy.context, name)
    np.testing.assert_allclose(corners(sample().sprites[0]), 4 * small, atol=0.01)


def test_it_leaves_the_authors_own_animation_alone(scene):
    bpy.ops.object.empty_add()
    own = bpy.context.object
    own.keyframe_insert("location")
    add_example(bpy.context, "drill")
    assert (scene.frame_end, scene.xyangle.loop) == (250, False)
    assert own.name in scene.objects and not own.select_get()


@pytest.mark.parametrize(("has_content", "view"), [(False, "Standard"), (True, "AgX")])
def test_an_example_chooses_the_view_transform_only_of_an_empty_scene(scene, has_content, view):
    if has_content:
        bpy.ops.mesh.primitive_monkey_add()
    bpy.ops.xyangle.add_example(name="slash")
    assert scene.view_settings.view_transform == view
