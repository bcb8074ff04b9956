import bpy
import numpy as np
import pytest
from PIL import Image

import xyangle_addon
from xyangle_addon.blender.engine_view import refreshing
from xyangle_addon.blender.engine_view.inset import inset
from xyangle_addon.blender.engine_view.view import open_view
from xyangle_addon.blender.posing import rings
from xyangle_addon.blender.scene.planes import new_plane
from xyangle_addon.progress import finish


@pytest.fixture
def card(scene):
    """40 by 20 local pixels. It slides from 50 to 100 right of the axis, 50 above it."""
    scene.render.fps, scene.frame_end = 60, 11
    card = new_plane(
        "Card", np.full((20, 40, 4), (255, 128, 0, 255), np.uint8), scene.collection, 50
    )
    for frame, x in ((11, 2), (1, 1)):
        card.location = (x, 0, 1)
        card.keyframe_insert("location", frame=frame)
    card.select_set(True)
    bpy.context.view_layer.objects.active = card
    return card


@pytest.fixture
def view():
    yield bpy.context.window_manager.xyangle_view
    bpy.context.window_manager.property_unset("xyangle_view")


def corners(view, tick):
    """In local pixels from the player's axis."""
    opened = open_view()
    finish(opened.play(view.controls()))
    return (opened.clip.frames[tick].corners[0] - opened.clip.axis) / 4


def is_stale():
    bpy.context.view_layer.update()
    return open_view().watcher.is_stale


def rectangle(x, y, across=20, down=10):
    box = [(-across, -down), (across, -down), (across, down), (-across, down)]
    return pytest.approx(np.add(box, (x, y)), abs=0.26)


@pytest.mark.parametrize(
    "settings", [{}, {"self_contained": True}, {"format": "ZSS"}, {"format": "CSV"}]
)
@pytest.mark.parametrize("start_time", [0, 7])
def test_each_frame_shows_its_own_tick(card, scene, view, settings, start_time):
    for name, value in {"start_time": start_time, **settings}.items():
        setattr(scene.xyangle, name, value)
    bpy.ops.xyangle.engine_view()
    assert [open_view().tick_at(frame) for frame in (-5, 1, 4.4, 4.6, 99)] == [0, 0, 3, 4, 10]
    assert corners(view, 0) == rectangle(50, -50)
    assert corners(view, 10) == rectangle(100, -50)


def test_facing_and_place(card, view):
    bpy.ops.xyangle.engine_view()
    view.facing, view.place_x = "LEFT", 0.75
    assert corners(view, 0) == rectangle(-50, -50, across=-20)
    assert open_view().clip.axis[0] == 960


def test_sliders_steer_without_changing_the_settings(card, scene, view):
    bpy.ops.xyangle.engine_view()
    view.steer, view.yaw, view.scale = True, 180, 2
    assert corners(view, 0) == rectangle(-100, -100, -40, 20)
    view.yaw, view.scale, view.twist = 0, 1, 180
    assert corners(view, 0) == rectangle(50, -50, across=-20)
    view.steer = False
    assert corners(view, 0) == rectangle(50, -50)
    assert not (scene.xyangle.steer_yaw or scene.xyangle.self_contained or is_stale())


def test_playing_and_selecting_are_no_edits(card, scene):
    bpy.ops.xyangle.engine_view()
    scene.frame_set(5)
    card.select_set(False)
    assert not is_stale()


@pytest.mark.parametrize(
    "edit",
    [
        "card.rotation_euler.x = 1",
        "card.color[3] = 0.5",
        "card.keyframe_insert('location', frame=5)",
        "card.active_material.xyangle.blend = 'ADD'",
        "scene.xyangle.loop = True; scene.update_tag()",
        "scene.frame_end = 20",
        "bpy.context.view_layer.material_override = card.active_material",
        "card.hide_render = True",
        "card.is_holdout = True",
        "card.visible_camera = False",
        "bpy.data.objects.remove(card)",
    ],
)
def test_an_edit_makes_it_out_of_date(card, scene, edit):
    bpy.ops.xyangle.engine_view()
    assert not is_stale()
    exec(edit)
    assert is_stale()


@pytest.mark.parametrize("flag", ["exclude", "holdout", "indirect_only", "collection.hide_render"])
def test_switching_its_collection_makes_it_out_of_date(card, scene, flag):
    shelf = bpy.data.collections.new("Shelf")
    scene.collection.children.link(shelf)
    shelf.objects.link(card)
    bpy.ops.xyangle.engine_view()
    assert not is_stale()
    exec(f"bpy.context.view_layer.layer_collection.children['Shelf'].{flag} = True")
    assert is_stale()


def test_film_exposure_makes_it_out_of_date(card, scene):
    scene.render.engine = "CYCLES"
    bpy.ops.xyangle.engine_view()
    scene.cycles.film_exposure = 2
    scene.update_tag()
    assert is_stale()


def test_playing_a_keyed_flag_is_no_edit(card, scene):
    for frame, is_hidden in ((1, False), (4, True)):
        card.hide_render = is_hidden
        card.keyframe_insert("hide_render", frame=frame)
    scene.frame_set(1)
    bpy.ops.xyangle.engine_view()
    scene.frame_set(5)
    open_view().watcher.compare_settings(scene)
    assert card.hide_render and not is_stale()


def test_refreshing_keeps_an_unkeyed_pose(card, scene):
    scene.frame_set(4)
    card.location.z = 7
    bpy.ops.xyangle.engine_view()
    assert not is_stale()
    assert (scene.frame_current, card.location.z, card.matrix_world[2][3]) == (4, 7, 7)


@pytest.mark.parametrize(
    "edit",
    [
        "other.location.x += 1",
        "other.active_material.diffuse_color[0] = 0",
        "bpy.ops.object.empty_add()",
        "card.name = 'Renamed'",
        "bpy.ops.xyangle.export(filepath=str(tmp_path / 'effect.cns'))",
        "bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / 'scene.blend'))",
    ],
)
def test_what_changes_nothing_in_the_effect_leaves_it_up_to_date(card, scene, edit, tmp_path):
    other = new_plane("Other", np.zeros((2, 2, 4), np.uint8), scene.collection, 50)
    bpy.ops.xyangle.engine_view()
    exec(edit, {"bpy": bpy, "card": card, "other": other, "tmp_path": tmp_path})
    assert not is_stale()


def test_a_quick_edit_shows_by_itself_and_keeps_pose_and_objects(card, scene, view, monkeypatch):
    monkeypatch.setattr(refreshing, "QUICK_SECONDS", 60)
    bpy.ops.xyangle.engine_view()
    card.delta_location.z, card.location.z = 1, 7
    card.select_set(False)
    assert is_stale()
    refreshing.follow_edits()
    assert not is_stale() and card.location.z == 7
    assert corners(view, 0) == rectangle(50, -100)


@pytest.mark.parametrize(("seconds", "form"), [(0, "AUTO"), (60, "FRAMES")])
def test_a_slow_edit_waits_for_the_button(card, monkeypatch, seconds, form):
    monkeypatch.setattr(refreshing, "QUICK_SECONDS", seconds)
    bpy.ops.xyangle.engine_view()
    card.delta_location.z, card.xyangle.form = 1, form
    assert is_stale()
    refreshing.follow_edits()
    assert is_stale() and not open_view().is_quick


@pytest.mark.parametrize("ending", ["close", "load", "disable"])
def test_nothing_is_left_running(card, view, ending):
    handlers = list(bpy.app.handlers.depsgraph_update_post)
    bpy.ops.xyangle.engine_view()
    bpy.context.window_manager.xyangle_rings.show_rings = ending != "close"
    view.facing = "LEFT"
    timer = open_view()._timer
    assert bpy.app.timers.is_registered(timer)
    if ending == "close":
        bpy.ops.xyangle.close_engine_view()
    elif ending == "load":
        bpy.ops.wm.read_homefile(use_empty=True)
    else:
        xyangle_addon.unregister()
        xyangle_addon.register()
    assert not (open_view() or inset.overlay.shown or rings.overlay.shown)
    assert not bpy.app.timers.is_registered(timer)
    assert list(bpy.app.handlers.depsgraph_update_post) == handlers


@pytest.mark.parametrize(("name", "frames"), [("a.gif", 6), ("a.png", 11)])
def test_saving_an_animated_picture(card, tmp_path, name, frames):
    bpy.ops.xyangle.save_movie(filepath=str(tmp_path / name), width=90)
    with Image.open(tmp_path / name) as image:
        assert (image.width, image.n_frames) == (90, frames)
        assert image.convert("RGB").getpixel((20, image.height // 2)) == (255, 128, 0)


@pytest.mark.skipif(not bpy.app.ffmpeg.supported, reason="this Blender has no FFmpeg")
def test_saving_a_video(card, tmp_path):
    bpy.ops.xyangle.save_movie(filepath=str(tmp_path / "動画#.mp4"), width=91)
    assert len(bpy.data.scenes) == 1
    video = bpy.data.movieclips.load(str(tmp_path / "動画#.mp4"))
    assert (video.size[0], video.frame_duration, video.fps) == (90, 11, 60)
    still = bpy.data.images.load(video.filepath)
    first = np.reshape(still.pixels, (-1, 90, 4))
    assert first[len(first) // 2, 20, :3] * 255 == pytest.approx((255, 128, 0), abs=6)
