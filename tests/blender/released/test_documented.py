"""Each operator, argument, flag and Python name of that release's manual is run here."""

import shlex
from pathlib import Path

import bpy
import pytest
from PIL import Image

from xyangle_addon.cli import main
from xyangle_addon.mugen.character import Character
from xyangle_addon.mugen.player.content import make_content, still_content
from xyangle_addon.mugen.player.player import Player
from xyangle_addon.mugen.player.setup import Setup

from ...small_character import picture, write_character
from ..sampling.scenes import armature, spin, sprite, timeline

ops = bpy.ops.xyangle

COMMANDS = """
export --object Card --out angles.csv --frames 1 3 --frame-is-tick --decimals 3
export --bone Rig Bone --out bone.csv
export --object Card --out - --paste --format cns --character boxer/boxer.def --pixels-per-unit 9
export --object Card --out a.zss --engine ikemen --orthographic --size 640 480 --localcoord 640
export --object Card --out b.zss --no-orthographic --focal-length 900 --no-rotation-only
export --object Card --out c.cns --rotation-only --offset 1 -2 --keyframes --yxy-fvar 34 --no-loop
export --object Card --out d.cns --anim 1 --id 2 --start-time 3 --tolerance 1 --explod-budget 9
export --object Card --out e.cns --state 7 --no-follow --ending never --loop --no-keyframes
export --object Card --out f.cns --state 7 --follow --freeze-in-hit-pause --no-freeze-in-pause
export --object Card --out g.cns --state 7 --no-freeze-in-hit-pause --no-freeze-in-super-pause
export --object Card --out h.cns --state 7 --freeze-in-pause --freeze-in-super-pause
export --object Card --out i.cns --state 7 --yaw Time --pitch 1 --roll 2 --scale 3 --pivot 4 -5
export --collection "Scene Collection" --into boxer/boxer.def --name Fx --state 9 --overwrite-edits
check boxer/boxer.def e.cns
play boxer/boxer.def --state 9 --ticks 2 --engine mugen --json --facing -1 --size 640 480 --helper
play boxer/boxer.def --state 200 --axis 1 2 --zoom 2 --seed 3 --fvar 0 1 --standing --no-helper
remove boxer/boxer.def
remove boxer/boxer.def Fx
convert --from xyz --to yxy 30 40 50
snippet --from yxy --to xyz --read-fvar 0 --write-fvar 3 --use modify
snippet --from yxy --to xyz --read Time 30 0 --write-fvar 3 --scratch-fvar 9 --use explod --anim 1
"""


@pytest.fixture
def card(scene, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_character(tmp_path / "boxer")
    timeline(4)
    card = sprite("Card")
    spin(card, {1: 0, 4: 90})
    card.select_set(True)
    return card


def test_the_flags(card, capsys):
    armature(("Bone", (0, 0, 0), (0, 0, 1), ""))
    for command in COMMANDS.strip().splitlines():
        assert main(shlex.split(command)) == 0, (command, capsys.readouterr().err)
    assert "-79.851633 -36.594728 129.977891" in capsys.readouterr().out


def test_the_operators(scene, tmp_path):
    for number in (1, 2):
        Image.fromarray(picture(8, 8, (number, 0, 0))).save(tmp_path / f"fire{number}.png")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "effect.blend"))
    files = [{"name": "fire1.png"}, {"name": "fire2.png"}]
    scene.frame_end = 3
    results = [
        ops.set_up_scene(),
        ops.choose_character(filepath=str(write_character(tmp_path / "boxer"))),
        ops.add_action(anim=120),
        ops.add_images(filepath="//fire1.png", axis="BOTTOM"),
        ops.add_images(directory=str(tmp_path), files=files, as_animation=True),
    ]
    scene.xyangle_angles.y1 = 45
    results += [
        ops.key_angles(system="YXY"),
        ops.export(filepath="//effect.cns"),
        ops.export(),
        ops.copy(),
        ops.export_text(),
        ops.export_to_character(overwrite_edits=True),
        ops.copy_starter(),
        ops.remove_from_character(name="effect", overwrite_edits=True),
        ops.export_folder(directory="//loose"),
        ops.copy_snippet(),
        ops.snippet_text(),
        ops.engine_view(),
        ops.save_movie(filepath="//effect.gif", width=48),
        ops.import_code(code=(tmp_path / "effect.cns").read_text()),
        ops.import_state(state=200),
        ops.forget_character(),
        *(ops.add_example(name=name) for name in ("rings", "cube", "drill", "burst")),
    ]
    assert results == [{"FINISHED"}] * len(results)
    assert bpy.data.objects["fire1.001"]["xyangle_y1"] == pytest.approx(45)
    with pytest.raises(RuntimeError, match="No character"):
        ops.try_it(filepath="//mugen.exe")


def test_the_python_names(card):
    character = Character(Path("boxer/boxer.def"))
    frame, found = character.first_frame(0)
    assert (found.size, found.axis) == ((40, 100), (20, 100))
    assert character.pixels(frame.key).shape == (100, 40, 4)

    main(["export", "--out", "effect.cns", "--state", "7000"])
    content = still_content(Path("effect.cns").read_text(), {7000: ((64, 40), (32, 20))})
    ticks = list(Player(content, Setup(facing=-1), state=7000).play(3))
    assert [[len(quad.corners) for quad in quads] for quads in ticks] == [[4]] * 3

    player = Player(make_content(character=character), Setup(), state=200)
    player.root.hit_pause = 2
    player.step()
    assert player.root.hit_pause == 1
