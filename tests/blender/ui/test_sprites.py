import shutil

import bpy
import numpy as np
import pytest

from xyangle_addon.blender.examples import EXAMPLES
from xyangle_addon.blender.export.job import read_job
from xyangle_addon.blender.export.run import sample_steps
from xyangle_addon.blender.ui.thumbnails import Thumbnails, fit
from xyangle_addon.mugen.character import Character
from xyangle_addon.progress import finish

ops = bpy.ops.xyangle


def extent(plane):
    """Left, bottom, right and top, in local pixels with y up."""
    bpy.context.view_layer.update()
    corners = np.array([plane.matrix_world @ v.co for v in plane.data.vertices])[:, ::2] * 50
    return pytest.approx([*corners.min(axis=0), *corners.max(axis=0)], abs=1e-4)


def numbered(image_file, *numbers):
    for number in numbers:
        shutil.copy(image_file, image_file.with_name(f"fire{number}.png"))
    files = [{"name": f"fire{number}.png"} for number in numbers]
    return {"directory": str(image_file.parent), "files": files}


def test_an_action_has_its_size_axis_and_number(character):
    ops.add_action(anim=120)
    plane = bpy.context.object
    assert extent(plane) == [-10, -15, 20, 5]
    assert plane.active_material.xyangle.anim == 120


def test_an_action_has_its_flip_offset_and_blend(character):
    ops.add_action(anim=20)
    assert extent(bpy.context.object) == [-13, -12, 17, 8]
    assert bpy.context.object.active_material.xyangle.blend == "ADD"


@pytest.mark.parametrize("anim", [99, 12345])
def test_an_action_without_a_sprite_is_refused(scene, character, anim):
    with pytest.raises(RuntimeError, match=f"no action {anim}"):
        ops.add_action(anim=anim)
    assert (len(scene.objects), scene.xyangle.collection) == (1, None)


def test_an_action_needs_a_character():
    with pytest.raises(RuntimeError, match="Choose Character"):
        ops.add_action(anim=0)


@pytest.mark.parametrize(
    ("axis", "expected"), [("CENTRE", [20, -20, 80, 20]), ("BOTTOM", [20, 0, 80, 40])]
)
def test_an_image_is_added_at_the_cursor(scene, image_file, axis, expected):
    scene.cursor.location.x = 1
    ops.add_images(filepath=str(image_file), axis=axis)
    assert extent(bpy.context.object) == expected


def test_every_added_sprite_is_in_the_export(scene, image_file):
    ops.add_images(**numbered(image_file, 1, 2))
    ops.add_images(filepath=str(image_file))
    assert scene.xyangle.source == "COLLECTION"
    assert set(scene.xyangle.collection.objects.keys()) == {"fire1", "fire2", "card"}


def test_an_animated_scene_goes_on_exporting_its_selection(scene, image_file):
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.keyframe_insert("location")
    ops.add_images(filepath=str(image_file))
    assert scene.xyangle.source == "SELECTED"
    assert scene.objects["Cube"].visible_get()


def test_the_start_up_cube_is_hidden_and_kept(scene, image_file):
    bpy.ops.mesh.primitive_cube_add()
    ops.add_images(filepath=str(image_file))
    assert not scene.objects["Cube"].visible_get()


def test_one_bad_image_adds_none(scene, image_file):
    files = numbered(image_file, 1, 2)
    image_file.with_name("fire2.png").write_text("not a picture")
    with pytest.raises(RuntimeError, match="fire2"):
        ops.add_images(**files)
    assert not scene.objects and not bpy.data.images


def test_numbered_files_become_one_animation(scene, image_file):
    ops.add_images(**numbered(image_file, 10, 8, 9), as_animation=True)
    (plane,) = scene.objects
    texture = plane.active_material.node_tree.nodes.active
    assert (texture.image.source, texture.image.name) == ("SEQUENCE", "fire8.png")
    assert (texture.image_user.frame_duration, texture.image_user.frame_offset) == (3, 7)
    with pytest.raises(RuntimeError, match="within 10000"):
        ops.add_images(**numbered(image_file, 1, 30_000), as_animation=True)


def test_files_rendered_with_a_frame_step_each_stay_until_the_next(scene, image_file):
    ops.add_images(**numbered(image_file, 3, 5, 7), as_animation=True)
    (plane,) = scene.objects
    user = plane.active_material.node_tree.nodes.active.image_user
    shown = []
    for frame in range(1, 15):
        scene.frame_set(frame)
        shown.append((frame - 1) % user.frame_duration + 1 + user.frame_offset)
    assert shown == [3, 3, 5, 5, 7, 7] * 2 + [3, 3]
    scene.render.fps, scene.frame_end = 30, 6
    (sprite,) = finish(sample_steps(bpy.context, read_job(bpy.context))).sprites
    assert [cel.ticks for cel in sprite.art.cels] == [4, 4, -1]


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_ready_to_export(scene, name):
    ops.add_example(name=name)
    bpy.ops.object.select_all(action="DESELECT")
    ops.export_text()
    assert "type = Explod" in bpy.data.texts[f"{name}.cns"].as_string()


def test_a_thumbnail_is_centred_and_bottom_row_first():
    pixels = np.array([[(255, 0, 0, 255)], [(0, 0, 255, 255)]], np.uint8)
    square = fit(pixels, 4)
    assert square[..., 3].tolist() == [[0, 255, 255, 0]] * 4
    assert square[:, 1, 0].tolist() == [0, 0, 255, 255]


def test_thumbnails_outlast_a_damaged_sprite_file(character):
    thumbnails = Thumbnails(Character(character))
    character.with_suffix(".sff").write_bytes(b"cut")
    assert thumbnails.icon(0) == thumbnails.icon(0)
    thumbnails.close()
