"""Every setting can be reached in a panel, and looked up in the manual."""

import random
import re
from types import SimpleNamespace

import bpy

from tools.host import ROOT
from xyangle_addon.blender.common.layout import Panel
from xyangle_addon.blender.settings.options import read_options
from xyangle_addon.blender.ui.results import ExportResult, keep_result
from xyangle_addon.cli import main
from xyangle_addon.messages import FLAGS, Message

from .test_registration import registered

SET_BY_A_BUTTON = {"path", "character", "move", "self_contained", "find_free_state"}
AUTOMATIC = {"frame_step"}


class Recorder:
    """Stands in for a layout, which only a window has, and notes the properties put in it."""

    def __init__(self):
        self.drawn = set()

    def prop(self, owner, name, **_options):
        self.drawn.add(f"{type(owner).__name__}.{name}")

    def prop_search(self, owner, name, *_where, **_options):
        self.prop(owner, name)

    def __getattr__(self, _name):
        return lambda *_arguments, **_options: self


def own_properties(group):
    return [
        p
        for p in group.bl_rna.properties
        if p.is_runtime and p.identifier != "name" and not p.is_hidden
    ]


def saved_groups(scene, card):
    return [scene.xyangle, scene.xyangle_snippet, card.xyangle]


def unsaved_groups():
    manager = bpy.context.window_manager
    return [manager.xyangle_view, manager.xyangle_rings, manager.xyangle_import]


def test_every_setting_is_drawn_in_a_panel(scene, card):
    bpy.ops.xyangle.engine_view()
    bpy.ops.xyangle.edit_controllers()
    bpy.ops.xyangle.add_loop_markers()
    groups = [*saved_groups(scene, card), *unsaved_groups()]
    settings = [(group, prop) for group in groups for prop in own_properties(group)]
    layout, chance = Recorder(), random.Random(0)
    area = next(area for area in bpy.context.screen.areas if area.type == "VIEW_3D")
    with bpy.context.temp_override(area=area, region=area.regions[-1]):
        for _ in range(60):
            for group, prop in settings:
                if prop.type == "BOOLEAN":
                    setattr(group, prop.identifier, chance.random() < 0.5)
                elif prop.type == "ENUM" and prop.enum_items:
                    setattr(group, prop.identifier, chance.choice(prop.enum_items.keys()))
            for panel in registered(Panel):
                for method in ("draw", "draw_header"):
                    if draw := getattr(panel, method, None):
                        draw(SimpleNamespace(layout=layout), bpy.context)
    names = {f"{type(group).__name__}.{prop.identifier}" for group, prop in settings}
    assert names - layout.drawn == {f"SceneSettings.{name}" for name in SET_BY_A_BUTTON | AUTOMATIC}


def test_a_rare_setting_shows_with_a_sharpness_or_when_a_note_names_it(scene):
    def shown():
        panel = SimpleNamespace(layout=Recorder())
        bpy.types.XYANGLE_PT_advanced.draw(panel, bpy.context)
        return {name.removeprefix("SceneSettings.") for name in panel.layout.drawn}

    plain = shown()
    keep_result(bpy.context, ExportResult(notes=[Message("Use 8-Bit Sprites.")]))
    assert shown() - plain == {"eight_bit"}
    scene.xyangle.sharpness = 100
    assert shown() - plain == {"eight_bit", "frame_step"}


def test_one_choice_sets_the_helper_and_its_state(scene):
    scene.xyangle.state = 9100
    for choice, states in (("FIXED", [9100, 9100]), ("FREE", [9100, None]), ("PASTE", [None] * 2)):
        scene.xyangle.helper = choice
        assert [read_options(scene, installing=each).state for each in (False, True)] == states
        assert scene.xyangle.helper == choice


def test_every_saved_setting_is_documented_by_its_name(scene, card):
    documented = re.findall(r"`(\w+)`", (ROOT / "docs/sidebar.md").read_text(encoding="utf-8"))
    names = {p.identifier for group in saved_groups(scene, card) for p in own_properties(group)}
    assert names - set(documented) == set()


def test_every_unsaved_setting_is_documented_by_its_label():
    pages = (ROOT / "docs/preview.md", ROOT / "docs/angles.md")
    page = "".join(each.read_text(encoding="utf-8") for each in pages)
    labels = {prop.name for group in unsaved_groups() for prop in own_properties(group)}
    assert {label for label in labels if label not in page} == set()


def test_the_settings_that_messages_name_have_that_label_and_that_flag(scene, capsys):
    buttons = bpy.ops.xyangle.export_to_character.get_rna_type().properties
    assert FLAGS.keys() <= {prop.name for prop in (*own_properties(scene.xyangle), *buttons)}
    main(["export", "--help"])
    assert set(FLAGS.values()) <= set(re.findall(r"--[a-z-]+", capsys.readouterr().out))
