import bpy
import numpy as np
import pytest

from tools.inside import PLANE_EXAMPLES, open_example, start_empty_file
from xyangle_addon.blender.export.job import read_job
from xyangle_addon.blender.export.run import export_steps
from xyangle_addon.blender.importing.scene import Builder
from xyangle_addon.blender.settings import GUIDE
from xyangle_addon.export.options import Options
from xyangle_addon.importing.recover import recover
from xyangle_addon.importing.sources import pasted_content
from xyangle_addon.mugen.character import Character
from xyangle_addon.mugen.player.content import make_content, still_content
from xyangle_addon.mugen.player.player import Player
from xyangle_addon.mugen.player.setup import Setup
from xyangle_addon.mugen.sff.writer import NewSprite, new_sff
from xyangle_addon.progress import finish

from ...mugen.player import controller

LOCAL_PIXEL = 4
"""Screen pixels, in the default window."""
SETUPS = [Setup(axis=(100, 660)), Setup(axis=(1150, 500), facing=-1)]

LOOSE = """
[State 0, top]
type = Explod
trigger1 = Time = 2
anim = 11
id = 1
postype = p1
pos = 30, -60
sprpriority = 3
vel = 2, -1
removetime = 20
trans = addalpha
alpha = 128, 256

[State 0, turn]
type = ModifyExplod
trigger1 = 1
id = 1
xangle = Time * 7
yangle = 100 * sin(Time / 5.0)
angle = -Time * 20
scale = 1 + Time / 20.0, -1
trans = addalpha
alpha = 128, 256

[State 0, under the player]
type = Explod
trigger1 = Time = 0
anim = 12
id = 2
postype = p1
pos = 40, -60
sprpriority = -2
removetime = 25

[State 0, between]
type = Explod
trigger1 = Time = 0
anim = 13
id = 3
postype = p1
pos = 35, -60
sprpriority = 2
removetime = 25

[State 0, to the top]
type = ModifyExplod
trigger1 = Time = 9
id = 3
sprpriority = 4
"""
AIR = """
[Begin Action 0]
0,0, 0,0, -1
[Begin Action 11]
1,0, 5,-7, 4, H
1,1, -3,2, 4
[Begin Action 12]
1,1, 0,0, -1
[Begin Action 13]
1,0, 0,9, -1, V
[Begin Action 14]
1,0, 2.5,-0.5, -1
"""
MOVE = f"""
[Statedef 1000]
anim = 0
{LOOSE}
[State 1000, done]
type = ChangeState
trigger1 = Time = 24
value = 0

[Statedef 1010]
anim = 0

[Statedef -2]
[State -2, gauge]
type = Explod
trigger1 = !NumExplod(9)
anim = 12
id = 9
postype = left
"""


@pytest.fixture
def character(tmp_path, scene):
    shapes = {(0, 0): (20, 50), (1, 0): (30, 18), (1, 1): (24, 24)}
    sprites = [
        NewSprite.from_pixels(key, (4, 11), np.full((height, width, 4), 255, np.uint8))
        for key, (width, height) in shapes.items()
    ]
    (tmp_path / "a.sff").write_bytes(new_sff(sprites))
    (tmp_path / "a.air").write_text(AIR)
    (tmp_path / "a.cns").write_text(MOVE)
    files = "[Files]\nsprite = a.sff\nanim = a.air\nst = a.cns\n"
    (tmp_path / "a.def").write_text(f"[Info]\nmugenversion = 1.1\n{files}")
    scene.xyangle.character = str(tmp_path / "a.def")
    return Character(tmp_path / "a.def")


def export():
    return finish(export_steps(bpy.context, read_job(bpy.context)))


def pictures(content, setup, ticks, state=None):
    """Each tick's Explods, without those too thin to see."""
    return [
        [quad for quad in quads if quad.kind == "explod" and quad.id != 9 and area(quad) > 100]
        for quads in Player(content, setup, state).play(ticks)
    ]


def area(quad):
    (a, b), (c, d) = quad.corners[2:] - quad.corners[:2]
    return abs(a * d - b * c) / 2


def farthest(first, second, setup, ticks):
    """In local pixels, from any corner that `first` draws to where `second` has it."""
    worst = 0
    for wanted, drawn in zip(
        pictures(first, setup, ticks), Player(second, setup).play(ticks), strict=True
    ):
        for quad in wanted:
            alike = [other for other in drawn if other.anim == quad.anim]
            match = min(alike, key=lambda other: np.abs(other.corners - quad.corners).max())
            worst = max(worst, np.linalg.norm(match.corners - quad.corners, axis=1).max())
    return worst / LOCAL_PIXEL


@pytest.mark.parametrize(
    ("name", "self_contained"), [*((name, True) for name in PLANE_EXAMPLES), ("cube", False)]
)
def test_export_import_and_export_again_keeps_every_corner(name, self_contained):
    scene, _ = open_example(name)
    scene.xyangle.self_contained, loop = self_contained, scene.xyangle.loop
    first = export()
    stills = {anim: (art.size, art.axis) for art, anim in first.anims.items()}

    start_empty_file()
    bpy.context.window_manager.xyangle_import.max_ticks = 2 * first.ticks
    bpy.ops.xyangle.import_code(code=first.text)
    second = export()
    assert bpy.context.scene.xyangle.loop == loop
    assert second.ticks == first.ticks or not loop
    before, after = (still_content(each.starter + each.text, stills) for each in (first, second))
    worst = max(
        farthest(*pair, setup, first.ticks)
        for setup in SETUPS
        for pair in ((before, after), (after, before))
    )
    assert worst < 0.5


def test_a_characters_state_keeps_its_poses_order_and_blend(character):
    bpy.ops.xyangle.import_state(state=1000)
    planes = [thing for thing in bpy.context.scene.objects if not thing.get(GUIDE)]
    assert [plane.active_material.xyangle.anim for plane in planes] == [12, 13, 11]
    assert sorted(filter(None, (o.get(GUIDE) for o in bpy.context.scene.objects))) == [
        "axis",
        "move",
        "pose",
    ]

    written = export()
    again = make_content(written.starter + written.text, character=character)
    for setup in SETUPS:
        original = pictures(make_content(character=character), setup, 26, 1000)
        for wanted, drawn in zip(original, pictures(again, setup, 26), strict=True):
            style = [(q.sprite, q.blend, q.alpha, q.priority) for q in wanted]
            assert [(q.sprite, q.blend, q.alpha, q.priority) for q in drawn] == style
            for one, other in zip(wanted, drawn, strict=True):
                assert np.abs(one.corners - other.corners).max() < 0.5 * LOCAL_PIXEL


def test_a_scene_with_its_own_animation_keeps_its_settings(scene):
    bpy.ops.mesh.primitive_plane_add()
    bpy.context.object.keyframe_insert("location")
    bpy.ops.xyangle.import_code(code=LOOSE)
    assert (scene.render.fps, scene.frame_end, scene.xyangle.source) == (24, 250, "SELECTED")

    scene.xyangle.source, scene.xyangle.collection = "COLLECTION", bpy.data.collections["Pasted"]
    stills = dict.fromkeys((11, 12, 13), ((64, 64), (32, 32)))
    before, after = still_content(LOOSE, stills), still_content(export().text, stills)
    assert farthest(before, after, SETUPS[0], 30) < 0.5
    assert farthest(after, before, SETUPS[0], 30) < 0.5


def test_a_scene_that_only_physics_moves_keeps_its_rate_and_range(scene):
    bpy.ops.mesh.primitive_cube_add()
    bpy.ops.rigidbody.object_add()
    bpy.ops.xyangle.import_code(code=LOOSE)
    assert (scene.render.fps, scene.frame_end) == (24, 250)


def explod(**parameters):
    return controller("Explod", "Time = 0", anim=11, removetime=8, **parameters)


def both_ways(character, code, ticks=8):
    """The Explods of each tick, as the code draws them and as an export of its import does."""
    bpy.ops.xyangle.import_code(code=code)
    written = export()
    contents = (
        make_content(t, character=character) for t in (code, written.starter + written.text)
    )
    return [[q for t in pictures(content, Setup(), ticks) for q in t] for content in contents]


@pytest.mark.parametrize(
    "more",
    [
        "facing = -1",
        "scale = -4, -3",
        "scale = 4, 4\nanim = 14",
        "angle = 30\nfacing = -1",
        controller("VelSet", x=3) + controller("Turn", "Time = 4"),
    ],
)
def test_mirrors_offsets_and_travel_keep_every_frame_in_place(character, more):
    code = explod(postype="p1", pos="20, -30", bindtime=-1)
    code = code.replace("anim = 11\n", "") if "anim" in more else code
    before, after = both_ways(character, code + more)
    assert len(before) == 8
    for one, other in zip(before, after, strict=True):
        assert np.abs(one.corners - other.corners).max() < 0.5 * LOCAL_PIXEL


def test_a_full_screen_flash_exports_and_still_covers_the_screen(character):
    code = explod(postype="left", scale="999999, 999999").replace("anim = 11", "anim = 12")
    _, after = both_ways(character, code)
    assert len(after) == 8
    for quad in after:
        assert (quad.corners.min(0) < 0).all() and (quad.corners.max(0) > (1280, 720)).all()


@pytest.mark.parametrize(("is_super", "ages"), [(True, [0, 1, 2, 3, 4]), (False, [0, 1, 1, 1, 1])])
def test_pause_times_and_hits_reach_the_export(character, is_super, ages):
    bpy.context.window_manager.xyangle_import.hits = True
    code = explod(postype="p1", supermovetime=-1).replace("Time = 0", "MoveHit = 1")
    try:
        bpy.ops.xyangle.import_code(code=code)
    finally:
        bpy.context.window_manager.xyangle_import.hits = False
    written = export()
    for text in (code, written.starter + written.text):
        game = Player(make_content(text, character=character), Setup(hits=True))
        while not (quads := [quad for quad in game.step() if quad.anim == 11]):
            assert game.world.tick < 3
        game.world.pause(9, is_super)  # As the opponent would.
        quads += (quad for _ in range(4) for quad in game.step() if quad.anim == 11)
        assert [quad.anim_time for quad in quads] == ages


def test_a_state_without_effects_gives_only_a_guide(character, scene):
    bpy.ops.xyangle.import_state(state=1010)
    assert sorted(thing.get(GUIDE) for thing in scene.objects) == ["axis", "move", "pose"]
    assert scene.xyangle.move == 1010


def test_bad_input_is_named_and_adds_nothing(character):
    with pytest.raises(RuntimeError, match="no Statedef 5"):
        bpy.ops.xyangle.import_state(state=5)
    with pytest.raises(RuntimeError, match="no CNS controllers"):
        bpy.ops.xyangle.import_code(code="Dear Sir")
    with pytest.raises(RuntimeError, match="Nothing is drawn"):
        bpy.ops.xyangle.import_code(code="[State 0]\ntype = Explod\ntrigger1 = 0\nanim = 11")
    assert not bpy.data.objects and not bpy.data.collections


def test_cancelling_leaves_nothing(scene):
    content, state = pasted_content(LOOSE, None, 320)
    found = finish(recover(content, state, Options(), 30))
    steps = Builder(scene, content, None).build("Pasted", found)
    next(steps)
    assert bpy.data.objects
    steps.close()
    kinds = ("objects", "collections", "meshes", "materials", "images", "actions")
    assert [kind for kind in kinds if getattr(bpy.data, kind)] == []
    assert scene.render.fps == 24
