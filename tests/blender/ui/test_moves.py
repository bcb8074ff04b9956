"""An effect in a move: the performer on the timeline, boxes, markers and the Projectile preset."""

import bpy
import numpy as np
import pytest
from PIL import Image

from xyangle_addon.blender.engine_view.view import open_view
from xyangle_addon.blender.export.job import read_job
from xyangle_addon.blender.export.run import finish, sample_steps
from xyangle_addon.blender.scene import guides, performer
from xyangle_addon.blender.settings.migration import migrate, stored_values
from xyangle_addon.blender.settings.moves import character_moves
from xyangle_addon.blender.ui.results import latest
from xyangle_addon.cli import main
from xyangle_addon.effect.boxes import SLACK
from xyangle_addon.mugen.character import Character
from xyangle_addon.mugen.player.content import make_content
from xyangle_addon.mugen.player.player import Player

from ...small_character import contents, picture

LUNGE = """
;-------
; 突き
; Remarks.
[Statedef 1000]
anim = 120
[State 1000]
type = PosAdd
trigger1 = Time = 4
x = 35
[State 1000]
type = VelSet
trigger1 = Time = 10
x = 2
[State 1000]
type = SuperPause
trigger1 = Time = 12
time = 9
[State 1000]
type = ChangeState
trigger1 = Time = 20
value = 0
"""
WAY = [0] * 4 + [35] * 6 + list(range(37, 56, 2)) + [55] * 40
"""Where he is on each tick but those of the SuperPause."""


@pytest.fixture
def boxer(character):
    with (character.parent / "boxer.cns").open("a", encoding="utf-8") as file:
        file.write(LUNGE)
    return character


@pytest.fixture
def lunge(boxer, card):
    card.animation_data_clear()
    card.location, card.rotation_euler = (2, 0, 1), (0, 0, 0)
    bpy.ops.xyangle.set_move(state=1000)
    bpy.context.scene.xyangle.play_own_pauses = False
    performer.keep_in_step(bpy.context.scene)
    return boxer


def way(scene, frames):
    places = []
    for frame in frames:
        scene.frame_set(frame)
        places.append(round(guides.find(scene, guides.AXIS).matrix_world.translation.x * 50, 3))
    return places


def figure(scene, frame):
    """The size and the left edge of what shows of him, in pixels."""
    scene.frame_set(frame)
    planes = [*guides.find_all(scene, performer.POSE), guides.find(scene, guides.STANDING)]
    [plane] = [each for each in planes if each.scale.x and not each.hide_viewport]
    points = np.array([plane.matrix_world @ vertex.co for vertex in plane.data.vertices]) * 50
    return np.round([*np.ptp(points, axis=0)[::2], points[:, 0].min()], 2).tolist()


def in_game(path, ticks, state=1000):
    """The Explod's x from where the move began, on each tick outside a pause."""
    game = Player(make_content(character=Character(path)), state=state)
    start, places = game.world.setup.start[0], []
    while len(places) < ticks:
        found = [(quad.pose.x - start) / 4 for quad in game.step() if quad.kind == "explod"]
        places += [] if game.world.paused else found or [None]
    return places


def sampled():
    return finish(sample_steps(bpy.context, read_job(bpy.context)))


def test_the_list_names_each_state_by_its_comment(scene, boxer):
    assert {n: move.name for n, move in character_moves(scene).items()} == {200: "", 1000: "突き"}


def test_he_performs_the_move_in_place_of_standing(scene, lunge):
    assert way(scene, range(1, 61)) == WAY
    assert (figure(scene, 6), figure(scene, 40)) == ([30, 20, 25], [40, 100, 35])
    blocks = len(bpy.data.images), len(bpy.data.actions)
    bpy.ops.xyangle.set_move()
    assert way(scene, [30]) == [0] and figure(scene, 6) == [40, 100, -20]
    bpy.ops.xyangle.set_move(state=1000)
    assert (len(bpy.data.images), len(bpy.data.actions)) == blocks


def test_the_performance_follows_the_start_time_the_range_and_the_rate(scene, lunge):
    scene.xyangle.start_time, scene.frame_start, scene.render.fps = 2, 11, 30
    bpy.context.view_layer.update()
    assert bpy.app.timers.is_registered(performer._catch_up)
    performer._catch_up()
    assert way(scene, range(10, 30)) == WAY[:40:2]


def test_a_missing_state_is_refused_and_changes_nothing(scene, lunge):
    with pytest.raises(RuntimeError, match="no state 5"):
        bpy.ops.xyangle.set_move(state=5)
    assert scene.xyangle.move == 1000 and way(scene, [6]) == [35]


@pytest.mark.parametrize("anchor", ["PLAYER", "STAGE"])
@pytest.mark.parametrize("start_time", [0, 4, 11])
@pytest.mark.parametrize("rides", [False, True])
def test_the_game_has_it_where_the_scene_does(scene, lunge, card, anchor, start_time, rides):
    scene.xyangle.anchor, scene.xyangle.start_time, scene.frame_end = anchor, start_time, 25
    card.parent = guides.find(scene, guides.AXIS) if rides else None
    bpy.ops.xyangle.export_to_character()
    places = in_game(lunge, start_time + 26)
    assert places[:start_time] == [None] * start_time and places[-1] is None
    wanted = [100 + rides * x for x in WAY[start_time:][:25]]
    assert places[start_time:-1] == pytest.approx(wanted, abs=0.3)


def test_the_engine_view_has_him_perform_it(scene, lunge, card):
    card.xyangle.box = "ATTACK"
    bpy.ops.xyangle.engine_view()
    view = open_view()
    list(view._replay)
    frames = view.clip.frames
    assert [frames[t].corners[0, 0, 0] for t in (0, 6, 40)] == [600, 600 + 140, 560 + 220]
    for tick in (0, 6):
        assert frames[tick].attack[0] == pytest.approx((920, 332, 1160, 492), abs=4 * SLACK + 0.01)


def test_each_effect_has_its_own_move(scene, lunge, image_file):
    bpy.ops.xyangle.add_effect()
    bpy.ops.xyangle.add_images(filepath=str(image_file))
    scene.xyangle.anchor = "SCREEN"
    bpy.ops.xyangle.export_all(to="CHARACTER")
    assert in_game(lunge, 30) == pytest.approx([100] * 30, abs=0.3)
    scene.xyangle_effects.active = 0
    assert (scene.xyangle.move, scene.xyangle.anchor) == (1000, "PLAYER")
    scene.xyangle_effects.active = 1
    assert (scene.xyangle.move, scene.xyangle.anchor) == (-1, "SCREEN")


def test_a_file_whose_character_is_elsewhere_still_exports_the_way(scene, lunge):
    lunge.unlink()
    assert sampled().sprites[0].position[:, 0] == pytest.approx(np.subtract(100, WAY), abs=1e-3)


def test_the_command_line_adds_the_starter_and_remove_restores_every_byte(boxer, card, capsys):
    before = contents(boxer)
    into = ["export", "--into", str(boxer), "--name", "slash"]
    assert main([*into, "--move", "1000", "--start-time", "2"]) == 0
    assert capsys.readouterr().out == ""
    # The scene shows him standing, so the effect goes wherever he does.
    assert in_game(boxer, 6) == pytest.approx([None, None, 0, 0, 35, 35], abs=0.3)
    bpy.ops.xyangle.remove_from_character(name="slash")
    assert contents(boxer) == before


def test_importing_a_move_as_a_guide_makes_it_the_effects_move(scene, boxer):
    bpy.ops.xyangle.import_state(state=1000)
    assert scene.xyangle.move == 1000 and way(scene, range(1, 21)) == WAY[:20]
    assert figure(scene, 6) == [30, 20, 25]


def test_follow_of_the_first_release_is_the_anchor(scene):
    settings = scene.xyangle
    settings.follow = False
    assert settings.anchor == "STAGE"
    settings.anchor = "OPPONENT"
    assert not settings.follow
    settings.follow = True
    assert settings.anchor == "PLAYER"


def test_on_the_opponent_it_is_measured_from_his_guide(scene, boxer, card):
    scene.xyangle.anchor, card.location = "OPPONENT", (2, 0, 0)
    x = sampled().sprites[0].position[0, 0]
    assert x == pytest.approx((2 - guides.find(scene, performer.OPPONENT).location.x) * 50)


def test_a_box_that_is_not_drawn_has_no_sprite_and_keys_turn_it_off(scene, card):
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.2, location=(1, 0, 1))
    ball = bpy.context.object
    ball.xyangle.box, ball.xyangle.drawn = "ATTACK", False
    for frame, hidden in ((1, True), (11, False), (21, True)):
        ball.hide_viewport = hidden
        ball.keyframe_insert("hide_viewport", frame=frame)
    empty = bpy.data.objects.new("Body", None)
    empty.xyangle.box, empty.empty_display_size = "HURT", 0.5
    for each in (ball, empty):
        scene.xyangle.collection.objects.link(each)
    effect = sampled()
    assert [sprite.name for sprite in effect.sprites] == [card.name]
    body = ((-25, -25, 25, 25),)
    assert [(cel.ticks, *cel.clsn) for cel in effect.boxes.cels[:-1]] == [
        (10, (), body),
        (10, ((40, -60, 60, -40),), body),
        (40, (), body),
    ]
    card.xyangle.box, card.xyangle.drawn = "HURT", False
    with pytest.raises(Exception, match="only boxes"):
        sampled()


def test_the_projectile_preset_needs_no_typing(scene, lunge, card):
    scene.xyangle.start_time = 4
    bpy.ops.xyangle.make_projectile()
    scene.frame_set(3)
    bpy.ops.xyangle.add_sound(value=(5, 1))
    bpy.ops.xyangle.add_shake()
    bpy.ops.xyangle.make_projectile()
    scene.timeline_markers["Shake"].frame = 9
    for _ in range(2):
        bpy.ops.xyangle.export_to_character()
    places = in_game(lunge, 60)
    assert places[3:8] == [None, 100, 105, 110, 115] and places[-1] is None
    code = (lunge.parent / "boxer_xyangle.cns").read_text()
    assert code.count("HitDef]\ntype = HitDef") == 1
    assert "type = PlaySnd\ntrigger1 = var(0) = 2\ntrigger1 = !var(10)\nvalue = 5, 1\n" in code
    assert "type = EnvShake\ntrigger1 = var(0) = 8\n" in code
    assert "Clsn1[0] = 35, -70, 95, -30" in (lunge.parent / "boxer.air").read_text()


def test_a_marker_belongs_to_one_effect(scene, card):
    bpy.ops.xyangle.add_shake()
    bpy.ops.xyangle.add_effect()
    bpy.ops.xyangle.add_shake()
    assert sorted(scene.timeline_markers.keys()) == ["Shake", "Shake (2)"]
    assert "Shake]" not in scene.xyangle.controllers.as_string()


def test_all_exports_the_effect_that_a_contact_starts_first(scene, lunge, image_file):
    bpy.ops.xyangle.make_projectile()
    scene.xyangle.on_contact, scene.xyangle.next_effect = "NEXT", "burst"
    scene.xyangle.effect_name = "ball"
    bpy.ops.xyangle.add_effect()
    scene.xyangle.effect_name = "burst"
    bpy.ops.xyangle.add_images(filepath=str(image_file))
    bpy.ops.xyangle.export_all(to="CHARACTER")
    code = (lunge.parent / "boxer_xyangle.cns").read_text()
    assert code.index("effect burst") < code.index("effect ball") < code.rindex("stateno = 7000")


def test_a_spinning_round_picture_keeps_one_box_of_its_own_size(scene, tmp_path):
    y, x = np.mgrid[:80, :80] - 39.5
    pixels = picture(80, 80, (255, 0, 0))
    pixels[..., 3] *= np.hypot(x, y) < 20
    Image.fromarray(pixels).save(tmp_path / "ball.png")
    bpy.ops.xyangle.set_up_scene()
    bpy.ops.xyangle.add_images(filepath=str(tmp_path / "ball.png"))
    ball = bpy.context.object
    ball.location, ball.xyangle.box = (2, 0, 1), "ATTACK"
    for frame in (1, 60):
        ball.rotation_euler.y = frame / 10
        ball.keyframe_insert("rotation_euler", frame=frame)
    [cel, _] = sampled().boxes.cels
    assert cel.clsn.attack[0] == pytest.approx((80, -70, 120, -30), abs=1)


@pytest.mark.parametrize(("time", "is_late"), [(20, False), (21, True)])
def test_a_start_time_that_the_move_never_reaches_is_named(scene, lunge, time, is_late):
    scene.xyangle.start_time = time
    bpy.ops.xyangle.export_to_character()
    assert ("would never start" in str(latest(scene).notes)) == is_late
    assert any(in_game(lunge, 25)) != is_late


@pytest.mark.parametrize(("bindtime", "anchor"), [(-1, "PLAYER"), (1, "STAGE")])
def test_an_explod_imported_after_a_pause_is_exported_where_it_was(scene, boxer, bindtime, anchor):
    own = f"""[State 1000]
type = Explod
trigger1 = Time = 14
anim = 120
postype = p1
pos = 9, 0
bindtime = {bindtime}
removetime = 4
"""
    states = boxer.parent / "boxer.cns"
    states.write_bytes(states.read_bytes() + own.encode())
    wanted = in_game(boxer, 22)
    bpy.ops.xyangle.import_state(state=1000)
    states.write_bytes(states.read_bytes().removesuffix(own.encode()))
    bpy.ops.xyangle.export_to_character()
    assert scene.xyangle.anchor == anchor and any(wanted)
    assert in_game(boxer, 22) == pytest.approx(wanted, abs=0.3)


JABS = "[Statedef 1100]\nanim = 1100\n[Statedef 1110]\nanim = 1110\n"
JAB = "[Begin Action {}]\n0,0, 0,0, {}\n0,0, 0,0, 9\n"


@pytest.fixture
def jabs(boxer, card):
    for name, text in (("cns", JABS), ("air", JAB.format(1100, 3) + JAB.format(1110, 6))):
        with (boxer.parent / f"boxer.{name}").open("a") as file:
            file.write("\n" + text)
    bpy.ops.xyangle.set_move(state=1100)
    bpy.context.scene.xyangle.start_time = 3
    bpy.ops.xyangle.set_move(state=1110, row=1)
    return boxer


def first_tick(path, state):
    return next((t for t, x in enumerate(in_game(path, 12, state)) if x is not None), None)


def test_an_added_move_starts_on_the_same_element_and_the_next_takes_over(scene, jabs):
    bpy.ops.xyangle.add_effect()
    assert not scene.xyangle.more_moves
    scene.xyangle_effects.active = 0
    bpy.ops.xyangle.export_to_character()
    assert (first_tick(jabs, 1100), first_tick(jabs, 1110)) == (3, 6)
    bpy.ops.xyangle.set_move()
    bpy.ops.xyangle.export_to_character()
    assert (first_tick(jabs, 1100), first_tick(jabs, 1110)) == (None, 6)


def test_exporting_again_keeps_to_the_element_of_a_retimed_move(scene, jabs):
    air = jabs.with_suffix(".air")
    air.write_bytes(air.read_bytes().replace(b"0,0, 0,0, 6", b"0,0, 0,0, 10"))
    bpy.ops.xyangle.export_to_character()
    assert scene.xyangle.more_moves[0].start_time == first_tick(jabs, 1110) == 10


def test_a_time_that_a_further_move_never_reaches_is_named(scene, jabs):
    bpy.ops.xyangle.set_move(state=1000, row=2)
    scene.xyangle.more_moves[1].start_time = 21
    bpy.ops.xyangle.export_to_character()
    assert "State 1000 seems to end before Time = 21" in str([*map(str, latest(scene).notes)])


def test_a_zss_move_is_performed_by_its_animation(scene, boxer, card):
    (boxer.parent / "more.zss").write_text("[StateDef 1200; type: S;\n anim: 120;]\n")
    boxer.write_bytes(boxer.read_bytes().replace(b"[Files]", b"[Files]\nst7 = more.zss"))
    bpy.ops.xyangle.set_move(state=1200)
    assert figure(scene, 1)[:2] == [30, 20]
    bpy.ops.xyangle.export_to_character()
    assert "helper{" in (boxer.parent / "more.zss").read_text()


def test_loop_markers_cut_the_timeline(scene, lunge, card):
    scene.frame_end, scene.xyangle.anchor = 6, "STAGE"
    for scene.frame_current in range(1, 7):
        card.location.x = scene.frame_current / 50
        card.keyframe_insert("location")
    bpy.ops.xyangle.add_loop_markers()
    scene.xyangle.end_when = "Time = 8"
    bpy.ops.xyangle.export_to_character()
    assert in_game(lunge, 11) == pytest.approx([1, 2, 3, 4, 3, 4, 3, 4, 5, 6, None], abs=0.3)
    assert main(["export", "--into", str(lunge), "--loop-frames", "2", "5"]) == 0
    assert in_game(lunge, 11) == pytest.approx([1, 2, 3, 4, 2, 3, 4, 2, 5, 6, None], abs=0.3)
    assert main(["export", "--into", str(lunge), "--no-loop"]) == 0
    assert in_game(lunge, 7) == pytest.approx([1, 2, 3, 4, 5, 6, None], abs=0.3)


def test_a_stored_speed_becomes_its_text(scene):
    stored_values(scene.xyangle)["speed"] = 2.5
    migrate(scene.xyangle, 0)
    assert (scene.xyangle.speed_forward, scene.xyangle.speed) == ("2.5", 2.5)


def test_a_plain_action_goes_on_a_move(scene, lunge):
    settings = scene.xyangle
    settings.plain_action = True
    bpy.ops.xyangle.set_move()
    bpy.ops.xyangle.set_move(state=1000)
    assert bpy.ops.xyangle.export_to_character() == {"FINISHED"}
    assert settings.freeze_in_hit_pause
