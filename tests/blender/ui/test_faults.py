"""An exception that nobody foresaw becomes one message, and changes nothing."""

import os

import bpy
import pytest

from xyangle_addon.blender.scene import performer
from xyangle_addon.blender.ui import character as character_operators
from xyangle_addon.blender.ui import effects, sprites
from xyangle_addon.cli import main

from ...small_character import contents

ops = bpy.ops.xyangle


def fail(*_arguments, **_keywords):
    raise ZeroDivisionError("unforeseen")


def state_of(scene):
    kinds = ("objects", "collections", "meshes", "materials", "images")
    names = [getattr(bpy.data, kind).keys() for kind in kinds]
    settings, stored = scene.xyangle, scene.xyangle_effects.stored
    return names, settings.effect_name, settings.collection, settings.state, len(stored)


def test_an_operator_leaves_the_scene_as_it_was(scene, card, image_file, monkeypatch, capsys):
    monkeypatch.setattr(sprites, "place", fail)
    monkeypatch.setattr(effects, "show_active_effect", fail)
    before = state_of(scene)
    for operator in (lambda: ops.add_images(filepath=str(image_file)), ops.add_effect):
        with pytest.raises(RuntimeError, match="To report it") as raised:
            operator()
        assert "Traceback" not in str(raised.value)
        assert "ZeroDivisionError: unforeseen" in capsys.readouterr().err
        assert state_of(scene) == before


def test_an_export_leaves_the_files_as_they_were(scene, character, card, monkeypatch, capsys):
    before, rename = contents(character), os.replace
    monkeypatch.setattr(os, "replace", lambda a, b: (fail if b == character else rename)(a, b))
    with pytest.raises(RuntimeError, match="To report it"):
        ops.export_to_character()
    assert main(["export", "--into", str(character)]) == 3
    assert "To report it" in capsys.readouterr().err.splitlines()[-1]
    assert contents(character) == before


def test_a_handler_says_it_once_and_a_timer_stops(card, monkeypatch, capsys):
    monkeypatch.setattr(performer, "_wanted", fail)
    for card.location.x in (1, 2, 3):
        bpy.context.view_layer.update()
    printed = capsys.readouterr()
    assert printed.out.count("To report it") == 1 == printed.err.count("Traceback")
    monkeypatch.setattr(character_operators, "_trials", [None])
    assert character_operators.poll_trials() is None
