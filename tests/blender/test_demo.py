import bpy
from PIL import Image

from tools import demo
from tools.demo.character import SHOW_STATE
from xyangle_addon.blender.examples import EXAMPLES
from xyangle_addon.cli import main
from xyangle_addon.mugen.character import Character
from xyangle_addon.mugen.player.content import make_content
from xyangle_addon.mugen.player.player import Player
from xyangle_addon.mugen.player.setup import Setup


def test_the_demo_leaves_code_scenes_a_preview_and_a_character_that_plays_them(tmp_path):
    demo.main([str(tmp_path)])
    assert main(["check", *map(str, tmp_path.rglob("*.cns"))]) == 0
    with Image.open(tmp_path / "preview.gif") as preview:
        assert preview.n_frames > 30

    character = Character(tmp_path / "gimbal" / "gimbal.def")
    frames = [frame for action in character.actions.values() for frame in action.frames]
    assert all(character.sprite(frame.key) for frame in frames if frame.key[0] >= 0)
    player = Player(make_content(character=character), Setup(), SHOW_STATE)
    for index, example in enumerate(EXAMPLES.values()):
        middle = list(player.play(example.ticks))[example.ticks // 2]
        owners = {quad.anim // 100 for quad in middle if quad.kind == "explod"}
        assert owners == {70 + index}
    assert not [quad for quad in list(player.play(3))[-1] if quad.kind == "explod"]

    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "cube.blend"))
    assert main(["export", "--out", str(tmp_path / "again.cns")]) == 0
    assert (tmp_path / "again.cns").read_bytes() == (tmp_path / "cube.cns").read_bytes()
