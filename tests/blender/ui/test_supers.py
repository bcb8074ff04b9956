"""A move with a SuperPause: its timeline, and all of its effects together in the engine view."""

import bpy
import pytest

from xyangle_addon.blender.engine_view.view import open_view
from xyangle_addon.blender.export.job import read_job
from xyangle_addon.blender.export.run import export_steps, finish
from xyangle_addon.blender.ui.results import latest
from xyangle_addon.messages import UserError
from xyangle_addon.mugen.character import Character
from xyangle_addon.mugen.player.content import make_content
from xyangle_addon.mugen.player.player import Player

from .test_moves import WAY, boxer, way  # noqa: F401

WHOLE = WAY[:13] + [WAY[12]] * 9 + WAY[13:]


@pytest.fixture
def flash(scene, boxer, card):  # noqa: F811
    """It starts two ticks before the SuperPause of nine, and moves a pixel a tick for 20."""
    card.animation_data_clear()
    card.rotation_euler = (0, 0, 0)
    card.driver_add("location", 0).driver.expression = "(frame - 1) / 50"
    bpy.ops.xyangle.set_move(state=1000)
    scene.xyangle.start_time, scene.xyangle.anchor, scene.frame_end = 11, "SCREEN", 20
    scene.xyangle.effect_name = "flash"
    return boxer


def test_choosing_a_move_shows_its_pause_on_the_timeline(scene, boxer, card):  # noqa: F811
    bpy.ops.xyangle.set_move(state=1000)
    assert way(scene, range(1, 61)) == WHOLE[:60]


def test_it_plays_through_its_own_pause_and_freezes_in_the_opponents(flash):
    bpy.ops.xyangle.export_to_character()
    game, places = Player(make_content(character=Character(flash)), state=1000), []
    for tick in range(40):
        places += [(quad.pose.x - 640) / 4 for quad in game.step() if quad.kind == "explod"]
        if tick == 25:
            game.world.pause(5, is_super=True)
    assert places == pytest.approx([*range(15), *[14] * 5, *range(15, 20)], abs=0.3)


def test_the_pause_is_remembered_without_the_character_and_cannot_be_pasted(scene, flash):
    bpy.ops.xyangle.export_to_character()
    flash.unlink()
    job = read_job(bpy.context)
    with pytest.raises(UserError, match="stops in the move's pause"):
        finish(export_steps(bpy.context, job))
    export = finish(export_steps(bpy.context, job.with_options(state=7000)))
    assert "supermovetime = 9" in export.starter


@pytest.mark.parametrize(("active", "frames"), [(0, (-10, 20)), (1, (-23, 7))])
def test_the_engine_view_plays_the_whole_move_with_all_its_effects(
    scene, flash, image_file, active, frames
):
    bpy.ops.xyangle.add_effect()
    bpy.ops.xyangle.add_images(filepath=str(image_file))
    bpy.ops.xyangle.set_move(state=1000)
    scene.xyangle.start_time, scene.frame_end = 15, 3
    bpy.ops.xyangle.add_effect()
    bpy.ops.xyangle.add_images(filepath=str(image_file))  # It has no move, so it is not shown.
    scene.xyangle_effects.active = active
    bpy.ops.xyangle.engine_view()
    view = open_view()
    list(view._replay)
    sprites = [len(frame.images) - 1 for frame in view.clip.frames]
    assert sprites == [0] * 11 + [1] * 13 + [2] * 3 + [1] * 4
    assert view.clip_tick(view.tick_at(1)) == (11, 24)[active]
    assert way(scene, [1]) == [WHOLE[(11, 24)[active]]]
    bpy.ops.xyangle.show_whole_move()
    assert (scene.frame_preview_start, scene.frame_preview_end) == frames


def test_a_travel_that_depends_on_the_opponent_is_named(scene, boxer, card):  # noqa: F811
    def notes():
        bpy.ops.xyangle.export_to_character()
        return str(latest(scene).notes)

    bpy.ops.xyangle.set_move(state=1000)
    assert "depends on where the opponent is" not in notes()
    states = boxer.parent / "boxer.cns"
    states.write_bytes(states.read_bytes().replace(b"x = 35", b"x = P2BodyDist x / 2"))
    assert "depends on where the opponent is" in notes()
