import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector

from xyangle_addon.blender.scene import guides

from ...small_character import write_character

ops = bpy.ops.xyangle


def on_screen(scene, point):
    """Where Blender's camera shows a point, in screen pixels from the screen's centre."""
    bpy.context.view_layer.update()
    across, up, _ = world_to_camera_view(scene, scene.camera, Vector(point))
    return np.array([across - 0.5, 0.5 - up]) * (
        scene.render.resolution_x,
        scene.render.resolution_y,
    )


def test_sets_the_rate_and_keeps_one_of_each_guide(scene):
    ops.set_up_scene()
    names = set(scene.objects.keys())
    ops.set_up_scene()
    assert set(scene.objects.keys()) == names
    assert names == {"Game", "Game Camera", "Screen", "Ground", "Player Axis"}
    assert (scene.render.fps, scene.render.fps_base, scene.frame_end) == (60, 1, 60)


def test_keeps_the_range_of_an_animated_scene(scene):
    bpy.ops.mesh.primitive_plane_add()
    bpy.context.object.keyframe_insert("location", frame=200)
    ops.set_up_scene()
    assert scene.frame_end == 250


@pytest.mark.parametrize(
    ("changes", "screen_pixels_per_unit", "focal_screen_pixels"),
    [
        ({}, 200, 2000),
        ({"game_size": (640, 480)}, 100, 2000),
        ({"localcoord": 1280, "pixels_per_unit": 10}, 10, 2000),
        ({"engine": "IKEMEN", "projection": "PERSPECTIVE", "focal_length": 300}, 200, 1200),
        ({"format": "ZSS", "projection": "ORTHOGRAPHIC"}, 200, np.inf),
    ],
)
def test_camera_follows_the_engine(scene, changes, screen_pixels_per_unit, focal_screen_pixels):
    ops.set_up_scene()
    for name, value in changes.items():
        setattr(scene.xyangle, name, value)
    flat = on_screen(scene, (0, 0, 0)) + np.array([1.5, -1]) * screen_pixels_per_unit
    expected = flat / (1 + 2 * screen_pixels_per_unit / focal_screen_pixels)
    assert on_screen(scene, (1.5, 2, 1)) == pytest.approx(expected, abs=0.01)
    outline = [on_screen(scene, vertex.co) for vertex in scene.objects["Screen"].data.vertices]
    assert 2 * np.abs(outline) == pytest.approx(np.tile(scene.xyangle.game_size, (4, 1)), abs=0.01)


def test_a_character_gives_its_localcoord_engine_and_height(scene, tmp_path):
    info = "localcoord = 1280,720\nikemenversion = 1.0"
    ops.choose_character(filepath=str(write_character(tmp_path, info, scale=0.5)))
    assert (scene.xyangle.localcoord, scene.xyangle.engine) == (1280, "IKEMEN")
    scene.xyangle.pixels_per_unit = 25
    bpy.context.view_layer.update()
    standing = guides.find(scene, guides.STANDING)
    corners = np.array([standing.matrix_world @ v.co for v in standing.data.vertices]) * 25
    assert corners.min(axis=0)[::2] == pytest.approx((-10, 0), abs=1e-4)
    assert corners.max(axis=0)[::2] == pytest.approx((10, 50), abs=1e-4)


def test_choosing_again_and_forgetting_leave_nothing_over(scene, character):
    ops.choose_character(filepath=str(character))
    assert len(bpy.data.images) == len(scene.objects) == 1
    ops.forget_character()
    assert not (scene.xyangle.character or scene.objects or bpy.data.images or bpy.data.materials)


def test_a_file_that_is_no_character_changes_nothing(scene, character, image_file):
    stage = image_file.with_name("stage.def")
    stage.write_text("[Info]\nname = Stage\n[StageInfo]\nlocalcoord = 640,480")
    with pytest.raises(RuntimeError, match="not the DEF of a character"):
        ops.choose_character(filepath=str(stage))
    assert scene.xyangle.character == str(character)
    assert guides.find(scene, guides.STANDING)


def test_a_character_without_its_sprites_can_still_be_chosen(scene, tmp_path):
    definition = write_character(tmp_path, "localcoord = 640,480")
    definition.with_suffix(".sff").unlink()
    assert ops.choose_character(filepath=str(definition)) == {"FINISHED"}
    assert scene.xyangle.localcoord == 640


@pytest.mark.parametrize("source", ["SELECTED", "COLLECTION"])
def test_guides_are_never_exported(scene, character, card, source):
    for item in scene.objects:
        item.hide_select = False
        item.select_set(True)
        if item != card:
            scene.xyangle.collection.objects.link(item)
    scene.xyangle.source, scene.xyangle.format = source, "CSV"
    ops.export_text()
    rows = bpy.data.texts[0].as_string().splitlines()[1:]
    assert {row.split(",")[0].strip('"') for row in rows} == {"card"}


@pytest.mark.parametrize("is_keyed", [False, True])
def test_only_an_untouched_cube_is_hidden_to_show_the_character(scene, tmp_path, is_keyed):
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    if is_keyed:
        cube.keyframe_insert("rotation_euler")
    bpy.ops.xyangle.choose_character(filepath=str(write_character(tmp_path)))
    assert cube.visible_get() == is_keyed
