"""The sidebar as an author meets it, with real dialogs, keys, clipboard and undo."""

import csv

import pytest
from PIL import Image

from tools.host import ToolError
from xyangle_addon.install.installer import installed_effects
from xyangle_addon.mugen.character import Character
from xyangle_addon.mugen.definition import read_definition

from ..mugen.test_snd import snd
from ..small_character import contents, picture, write_character
from .sidebar import (
    PLAIN_VIEW,
    open_tab,
    press,
    set_up_scene,
    unfold_panels,
    use_japanese,
    wait_for_jobs,
)

TURNING_CARD = """
    bpy.ops.ed.undo_push()
    bpy.ops.xyangle.set_up_scene("INVOKE_DEFAULT", True)
    bpy.context.space_data.shading.type = "WIREFRAME"
    bpy.ops.xyangle.choose_character("INVOKE_DEFAULT", True, filepath=definition)
    bpy.ops.xyangle.add_images("INVOKE_DEFAULT", True, filepath=image)
    for frame, turn in ((1, 0), (60, 1.5707963)):
        bpy.context.object.rotation_euler.z = turn
        bpy.context.object.keyframe_insert("rotation_euler", frame=frame)
    bpy.ops.ed.undo_push()
"""
COPY_KEYFRAMES_DOWN, COPY_ANGLES_DOWN = 15, 135
"""Pixels from the top of the sidebar to those buttons."""
EXPORT_DOWN = 433
"""The same for Export to Character, once a move is chosen."""
SLOW_SCENE = """
    import time
    bpy.context.scene.frame_set(7)
    bpy.context.scene.frame_end = 50_000
    bpy.app.handlers.frame_change_post.append(lambda *_: time.sleep(0.005))
"""
EVERY_OPTION = """
    settings, snippet = bpy.context.scene.xyangle, bpy.context.scene.xyangle_snippet
    settings.engine, settings.projection, settings.use_yxy = "IKEMEN", "PERSPECTIVE", True
    settings.rotation_only = bpy.context.object.active_material.xyangle.use_size = True
    bpy.context.object.xyangle.use_priority = True
    snippet.use_expressions, snippet.move_scratch, snippet.use = True, True, "EXPLOD"
"""


@pytest.fixture
def character(window, tmp_path):
    """A set-up scene with a character, and one turning sprite from an image."""
    definition = write_character(tmp_path / "chars" / "boxer")
    Image.fromarray(picture(60, 40, (0, 255, 0))).save(tmp_path / "card.png")
    window.run(PLAIN_VIEW)
    window.run(TURNING_CARD, definition=definition, image=tmp_path / "card.png")
    window.xdotool("mousemove", 500, 400)
    return definition


def finish(window, operator, **properties):
    press(window, operator, **properties)
    wait_for_jobs(window)


def test_from_an_empty_scene_to_an_effect_in_the_character(window, tmp_path):
    definition = write_character(tmp_path / "chars" / "boxer")
    open_tab(window)
    set_up_scene(window)
    press(window, "choose_character", filepath=definition)
    press(window, "browse_actions")
    window.xdotool("type", "fireb")
    window.xdotool("key", "Return")
    window.xdotool("key", "Return")
    assert window.run("bpy.context.object.name") == "Anim 120"

    press(window, "key_angles", system="YXY")
    window.run("bpy.context.scene.frame_set(60); bpy.context.scene.xyangle_angles.y1 = 720")
    press(window, "key_angles", system="YXY")
    finish(window, "engine_view")
    finish(window, "export_to_character")
    assert installed_effects(definition) == ["effect"]
    window.xdotool("key", "Return")
    assert "type = Helper" in window.run("bpy.context.window_manager.clipboard")

    finish(window, "copy")
    assert "anim = 120\n" in window.run("bpy.context.window_manager.clipboard")
    finish(window, "export", filepath=tmp_path / "angles.csv")
    with open(tmp_path / "angles.csv", encoding="utf-8-sig") as stream:
        assert float(list(csv.DictReader(stream))[-1]["y1"]) == 720


def test_each_step_can_be_undone_and_the_export_still_works(window, character, tmp_path):
    path = tmp_path / "effect.cns"
    finish(window, "export", filepath=path)
    written = path.read_bytes()
    finish(window, "export_text")
    state = "len(bpy.data.texts), bpy.context.scene.xyangle.path, len(bpy.data.objects)"
    states = [window.run(state)]
    for _ in range(6):
        window.xdotool("key", "ctrl+z")
        states.append(window.run(state))
    assert [objects for _, _, objects in states] == [7, 7, 7, 7, 6, 5, 0]
    assert [texts for texts, _, _ in states[:2]] == [1, 0]
    assert [remembered for _, remembered, _ in states[1:3]] == [str(path), ""]

    path.unlink()
    window.xdotool("key", *["ctrl+shift+z"] * 5)
    finish(window, "export")
    assert path.read_bytes() == written


def test_a_clicked_example_is_another_effect_and_undo_takes_it_back(window, character):
    state = """
        scene = bpy.context.scene
        scene.xyangle.collection.name, scene.xyangle.loop, scene.frame_end
    """
    open_tab(window)
    press(window, "add_example", name="rings")
    assert window.run(state) == ["Rings", True, 180]
    finish(window, "export_all")
    assert set(installed_effects(character)) == {"effect", "rings"}
    window.xdotool("key", "ctrl+z", "ctrl+z")
    assert window.run(state) == ["Effect", False, 60]


def test_one_click_copies_the_angles_of_a_selected_object(window):
    window.run(PLAIN_VIEW)
    window.run("bpy.ops.mesh.primitive_cube_add(rotation=(0, 0, 0.5235988))")
    open_tab(window)
    left, top, _, _ = window.box("UI")
    window.xdotool("mousemove", left + 160, top + COPY_KEYFRAMES_DOWN)
    window.xdotool("click", 1)
    wait_for_jobs(window)
    keyframe = "Time = 0\nid = 7000\nxangle = 0\nyangle = 30\nangle = 0\n; YXY 30, 0, 0\n"
    assert keyframe in window.run("bpy.context.window_manager.clipboard")
    for down in (COPY_KEYFRAMES_DOWN, COPY_ANGLES_DOWN):  # The first click opens the panel.
        window.xdotool("mousemove", left + 50, top + down)
        window.xdotool("click", 1)
    lines = window.run("bpy.context.window_manager.clipboard").splitlines()
    assert lines[:3] == ["xangle = 0", "yangle = 30", "angle = 0"]


def test_dropped_files_become_the_character_and_a_sprite(window, character, tmp_path):
    press(window, "forget_character")
    drop = 'bpy.ops.wm.drop_import_file("INVOKE_DEFAULT", directory=folder, files=[{"name": name}])'
    window.run(drop, folder=character.parent, name=character.name)
    assert window.run("bpy.context.scene.xyangle.character") == str(character)
    window.run(drop, folder=tmp_path, name="card.png")
    window.xdotool("key", "x")  # Blender's menu of all who take images. Ours is "Add XYangle...".
    assert window.run("bpy.context.scene.xyangle.collection.objects.keys()") == ["card", "card.001"]


def test_cancelling_the_file_browser_prints_no_traceback(window, character):
    press(window, "export_file")
    window.run("""
        browser = bpy.context.window_manager.windows[-1]
        with bpy.context.temp_override(window=browser, area=browser.screen.areas[0]):
            bpy.ops.file.cancel()
    """)
    wait_for_jobs(window)
    assert window.run("len(bpy.context.window_manager.windows)") == 1


def test_disabling_the_addon_cancels_an_export(window, character, tmp_path):
    window.run(SLOW_SCENE)
    assert press(window, "export", filepath=tmp_path / "long.cns") == ["RUNNING_MODAL"]
    window.run("import addon_utils; addon_utils.disable('xyangle_addon', default_set=True)")
    frame = window.run("bpy.context.scene.frame_current")
    window.run("from tools.inside import enable_addon; enable_addon()")
    assert frame == 7
    window.xdotool("mousemove", 510, 410)  # Blender forgets the dropped operator at the next event.
    window.run("bpy.context.scene.frame_end = 10")
    finish(window, "export", filepath=tmp_path / "short.cns")
    assert [path.name for path in tmp_path.glob("*.cns")] == ["short.cns"]


def test_opening_a_file_cancels_an_export(window, character, tmp_path):
    window.run(SLOW_SCENE)
    assert press(window, "export", filepath=tmp_path / "long.cns") == ["RUNNING_MODAL"]
    window.reset()
    wait_for_jobs(window)
    assert not (tmp_path / "long.cns").exists()


def test_escape_cancels_a_long_export(window, character, tmp_path):
    window.run(SLOW_SCENE)
    assert press(window, "export", filepath=tmp_path / "long.cns") == ["RUNNING_MODAL"]
    window.xdotool("key", "Delete", "Escape")
    wait_for_jobs(window)
    assert not (tmp_path / "long.cns").exists()
    assert window.run("bpy.context.scene.frame_current, len(bpy.data.objects)") == [7, 7]


def test_the_authors_own_code_is_only_replaced_after_asking(window, character):
    before, own = contents(character), character.with_suffix(".cns")
    press(window, "export", filepath=own)
    window.xdotool("key", "Return")
    assert contents(character) == before
    press(window, "export", filepath=own)
    window.xdotool("key", "r")
    wait_for_jobs(window)
    assert b"type = Explod" in own.read_bytes()


def test_a_full_copy_of_the_scene_replaces_the_effect_only_after_asking(window, character):
    window.run("bpy.ops.xyangle.export_to_character()")
    record = character.with_name("xyangle-record.json")
    before = record.read_bytes()
    window.run('bpy.ops.scene.new(type="FULL_COPY")')
    finish(window, "export_to_character")
    window.xdotool("key", "Return")
    assert record.read_bytes() == before
    finish(window, "export_to_character")
    window.xdotool("key", "r")
    wait_for_jobs(window)
    assert record.read_bytes() != before


def test_a_file_chosen_in_the_browser_is_replaced_only_after_asking(window, character):
    own = character.with_suffix(".cns")
    before = own.read_bytes()
    window.run("bpy.context.scene.xyangle.path = path", path=str(own))
    press(window, "export_file")
    window.run("""
        browser = bpy.context.window_manager.windows[-1]
        with bpy.context.temp_override(window=browser, area=browser.screen.areas[0]):
            bpy.ops.file.execute()
    """)
    wait_for_jobs(window)
    assert own.read_bytes() == before
    window.xdotool("key", "r")
    wait_for_jobs(window)
    assert b"type = Explod" in own.read_bytes()


def test_hand_edits_are_only_discarded_after_asking(window, character):
    window.run("bpy.ops.xyangle.export_to_character()")
    states = read_definition(character).state_files[1]
    written = states.read_bytes()
    states.write_bytes(written.replace(b"type = Explod", b"type = Explod\r\nontop = 1"))
    finish(window, "export_to_character")
    window.xdotool("key", "Return")
    assert b"ontop" in states.read_bytes()
    finish(window, "export_to_character")
    window.xdotool("key", "d")
    wait_for_jobs(window)
    assert states.read_bytes() == written

    press(window, "remove_from_character")
    assert installed_effects(character) == ["effect"]
    window.xdotool("key", "r")
    wait_for_jobs(window)
    assert installed_effects(character) == []


def test_a_move_and_a_sound_are_picked_from_lists_and_the_way_fits_one_screen(window, character):
    with (character.parent / "boxer.def").open("a") as file:
        file.write("sound = boxer.snd\n")
    (character.parent / "boxer.snd").write_bytes(snd((528, 5, 1), (0, 7, 3)))
    open_tab(window)
    for operator, words in (("choose_move", "200"), ("add_sound", "7")):
        press(window, operator)
        window.xdotool("type", words)
        window.xdotool("key", "Return")
    press(window, "make_projectile")
    left, top, right, _ = window.box("UI")
    window.xdotool("mousemove", (left + right) // 2, top + EXPORT_DOWN, "click", 1)
    wait_for_jobs(window)
    assert "XYangle begin starter" in (character.parent / "boxer.cns").read_text()
    assert "value = 7, 3" in (character.parent / "boxer_xyangle.cns").read_text()


def test_every_panel_draws_in_japanese(window, character):
    """It comes last, as the panels stay unfolded."""
    window.run(EVERY_OPTION)
    window.run("bpy.ops.xyangle.export_to_character()")
    unfold_panels(window)
    open_tab(window)
    english = window.screenshot("UI")
    use_japanese(window)
    assert window.screenshot("UI").tobytes() != english.tobytes()
    with pytest.raises(ToolError, match="フォルダーです"):
        window.run("bpy.ops.xyangle.export(filepath=folder)", folder=character.parent)


def test_a_finished_scene_is_seen_and_exported_through_the_games_camera(window, tmp_path):
    window.run("""
        scene = bpy.context.scene
        scene.render.engine, scene.cycles.samples, scene.frame_end = "CYCLES", 2, 1
        bpy.ops.object.camera_add(location=(30, 0, 9))
        scene.camera = bpy.context.object
        bpy.ops.mesh.primitive_uv_sphere_add(location=(30, 0, 0))
    """)
    set_up_scene(window)
    wait_for_jobs(window)
    cameras = window.run(
        "[each.camera.name for each in (bpy.context.scene, bpy.context.space_data)]"
    )
    assert cameras == ["Camera", "Game Camera"]
    definition = write_character(tmp_path / "boxer")
    press(window, "choose_character", filepath=definition)
    before = set(Character(definition).sff.sprites)
    finish(window, "export_to_character")
    character = Character(definition)
    layers = [character.pixels(key)[..., 3] > 128 for key in character.sff.sprites.keys() - before]
    assert max(layer.mean() for layer in layers if len(layer) > 50) == pytest.approx(0.78, abs=0.05)
