"""`xyangle export`, and the settings that it starts from."""

import csv
from dataclasses import fields, replace

import bpy
import pytest

from xyangle_addon.blender.settings.effect_list import add_effect
from xyangle_addon.blender.settings.options import read_options
from xyangle_addon.cli import main
from xyangle_addon.export.options import (
    Anchor,
    Contact,
    Ending,
    Format,
    HitBy,
    Options,
    OwnCode,
    Steering,
)
from xyangle_addon.mugen.character import Character
from xyangle_addon.mugen.engine import Engine, Screen

from ...small_character import contents, write_character
from .scenes import art, spin, sprite, timeline

CHANGED = Options(
    name="Fire",
    format=Format.ZSS,
    engine=Engine.IKEMEN,
    screen=Screen((640, 480), 640),
    ikemen_orthographic=False,
    ikemen_focal_length=900,
    rotation_only=True,
    offset=(0.1, -80),
    first_anim=11,
    first_id=12,
    start_time=13,
    loop=True,
    sharpness=50,
    sprite_budget=2.5,
    plain_action=True,
    frame_step=2,
    eight_bit=True,
    keyframes=True,
    decimals=4,
    tolerance=0.1,
    yxy_fvar=3,
    state=900,
    move=200,
    anchor=Anchor.STAGE,
    more_moves=((210, 4), (220, 13)),
    start_when="MoveHit",
    end_when="Ctrl",
    speed=2.5,
    speed_up="var(1)",
    on_contact=Contact.NEXT,
    hit_by=HitBy.ATTACKS,
    play_own_pauses=True,
    next_effect="Burst",
    next_state=7000,
    own_code=OwnCode("; Mine", "Code", (("Boom", 3),)),
    ending=Ending.NEVER,
    freeze_in_hit_pause=True,
    freeze_in_pause=False,
    freeze_in_super_pause=False,
    steering=Steering("Time", "1", "2", "3", (4, -5)),
    explod_budget=99,
)


@pytest.fixture
def card(scene):
    timeline(4)
    thing = sprite("Card")
    spin(thing, {1: 0, 4: 90})
    thing.select_set(True)
    return thing


def export(*arguments):
    return main(["export", *map(str, arguments)])


def test_a_new_scene_has_the_default_options(scene):
    assert read_options(scene) == Options()


@pytest.fixture
def second_effect(scene):
    """Active, with controllers and a marker, which have no flags. The first is named Burst."""
    scene.xyangle.effect_name = "Burst"
    add_effect(scene, "Fire")
    scene.xyangle.controllers = bpy.data.texts.new("Code")
    scene.xyangle.controllers.from_string("; Mine")
    scene.timeline_markers.new("Boom", frame=3)


def test_every_option_has_a_setting(scene, second_effect):
    same = [f.name for f in fields(Options) if getattr(CHANGED, f.name) == f.default]
    assert same == ["has_ikemenversion", "ikemen_orthographic", "for_own_explod", "loop_frames"]
    settings = scene.xyangle
    for field in fields(Options):
        value = getattr(CHANGED, field.name)
        if field.name in settings.bl_rna.properties and field.name not in ("name", "more_moves"):
            setattr(settings, field.name, getattr(value, "name", value))
    for move in CHANGED.more_moves:
        added = settings.more_moves.add()
        added.move, added.start_time = move
    settings.effect_name, settings.game_size, settings.localcoord = " Fire ", (640, 480), 640
    settings.projection, settings.focal_length = "PERSPECTIVE", 900
    settings.use_yxy = settings.self_contained = True
    settings.steer_yaw, settings.steer_pitch, settings.steer_roll = "Time", "1", "2"
    settings.steer_scale, settings.steer_pivot = "3", (4, -5)
    assert read_options(scene) == CHANGED
    assert read_options(scene, installing=True).state is None
    settings.projection = "ORTHOGRAPHIC"
    assert read_options(scene).ikemen_orthographic


def test_every_option_has_a_flag(card, second_effect, monkeypatch, tmp_path):
    asked = []

    def refuse(_effect, options):
        asked.append(options)
        raise SystemExit(7)

    monkeypatch.setattr("xyangle_addon.blender.export.run.build", refuse)
    flags = """--name Fire --engine ikemen --size 640 480 --localcoord 640 --focal-length 900
        --rotation-only --offset 0.1 -80 --anim 11 --id 12 --start-time 13 --loop --keyframes
        --decimals 4 --tolerance 0.1 --yxy-fvar 3 --state 900 --no-follow --ending never
        --freeze-in-hit-pause --no-freeze-in-pause --no-freeze-in-super-pause --yaw Time --pitch 1
        --roll 2 --scale 3 --pivot 4 -5 --explod-budget 99 --sharpness 50 --frame-step 2
        --eight-bit --move 200 --move 210:4 --move 220 --when MoveHit --end-when Ctrl
        --speed-up var(1) --speed 2.5 --on-contact next --next-effect Burst
        --hit-by attacks --play-own-pauses --sprite-budget 2.5"""
    assert export("--out", tmp_path / "a.ZSS", *flags.split()) == 7
    assert asked == [replace(CHANGED, plain_action=False)]  # That one needs pictures.


def test_csv_of_a_saved_file(card, scene, tmp_path):
    card.name, scene.render.fps = "=炎;]", 30
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.data.objects.remove(card)
    out = tmp_path / "a.csv"
    arguments = ["--object", "=炎;]", "--frames", 2, 4, "--frame-is-tick"]
    assert export(tmp_path / "a.blend", "--out", out, *arguments) == 0
    rows = list(csv.DictReader(out.read_text(encoding="utf-8-sig").splitlines()))
    assert [(row["tick"], row["frame"], row["angle"]) for row in rows] == [
        ("0", "2", "30"),
        ("1", "3", "60"),
        ("2", "4", "90"),
    ]


def test_the_starter_is_printed_and_messages_are_not(card, tmp_path, capsys):
    assert export("--out", tmp_path / "a.cns", "--state", 900) == 0
    printed = capsys.readouterr()
    assert "stateno = 900" in printed.out and "4 ticks" in printed.err
    assert export("--out", "-", "--state", 900) == 0
    assert (
        capsys.readouterr().out == (tmp_path / "a.cns").read_text().partition("; XYangle check")[0]
    )


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["--object", "card"], 1, 'no "card" in this file. It has: "Card"'),
        (["--collection", "Nope"], 1, 'no "Nope"'),
        (["--bone", "Card", "Arm"], 1, 'no "Arm"'),
        (["--frames", 5, -5], 1, "range is empty"),
        (["--orthographic"], 1, "Only Ikemen"),
        (["missing.blend"], 1, 'cannot open "missing.blend"'),
        (["--pixels-per-unit", "nan"], 2, "not a number"),
        (["--size", 0, 480], 2, "not a whole number"),
        (["--into", "a.def"], 2, "not allowed"),
    ],
)
def test_bad_input_leaves_the_file(card, tmp_path, capsys, arguments, status, said):
    (out := tmp_path / "a.cns").write_text("mine")
    assert export("--out", out, *arguments) == status
    assert said in capsys.readouterr().err and out.read_text() == "mine"


def test_an_unwritable_path(card, tmp_path, capsys):
    assert export("--out", tmp_path / "no folder" / "a.cns") == 1
    assert "Cannot write" in capsys.readouterr().err


def test_a_path_relative_to_the_blend(card, tmp_path, capsys):
    assert export("--out", "//a.cns") == 1
    assert "not saved yet" in capsys.readouterr().err
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    assert export("--out", "//a.cns") == 0
    assert "Explod" in (tmp_path / "a.cns").read_text()


def test_the_open_blend_is_never_the_output(card, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(blend := tmp_path / "a.blend"))
    saved = blend.read_bytes()
    assert export("--out", blend) == 1 and blend.read_bytes() == saved


def test_into_a_character_and_again_with_a_new_axis(card, tmp_path):
    definition = write_character(tmp_path / "boxer")
    card.xyangle.anim = 300
    assert export("--into", definition) == 0
    installed = contents(definition)
    assert export("--into", definition) == 0 and contents(definition) == installed
    for vertex in card.data.vertices:
        vertex.co.x += 0.1
    assert export("--into", definition) == 0
    frame, found = (character := Character(definition)).first_frame(300)
    assert found.axis == (15, 10) and (character.pixels(frame.key) == art()).all()
