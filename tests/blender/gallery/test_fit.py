"""Fit, and that everything follows the guide that says where the game lies."""

import csv
import io
from contextlib import ExitStack

import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Euler, Matrix, Vector
from scipy.spatial.transform import Rotation

from tools.inside import start_empty_file
from xyangle_addon.blender.engine_view.watching import Watcher
from xyangle_addon.blender.examples.nodes import Material
from xyangle_addon.blender.export.job import read_job
from xyangle_addon.blender.export.mode import Mode
from xyangle_addon.blender.export.read.reading import read_scene
from xyangle_addon.blender.export.run import export_steps, finish, sample_steps
from xyangle_addon.blender.scene import guides
from xyangle_addon.blender.scene.content import own_objects
from xyangle_addon.blender.settings import GUIDE
from xyangle_addon.cli import main
from xyangle_addon.preview.playback import play_effect
from xyangle_addon.preview.raster import Rasteriser

from ...small_character import write_character
from .building import add, compositor, emitter, key, linked, start, sun, tumble
from .comparing import export

ops = bpy.ops.xyangle
FAR = Vector((40, -25, 9))


def similarity(seed):
    random = np.random.default_rng(seed)
    turn = Matrix(Rotation.random(random_state=seed).as_matrix().tolist()).to_quaternion()
    return Matrix.LocRotScale(random.uniform(-9, 9, 3), turn, [8 ** random.uniform(-1, 1)] * 3)


def move_everything(scene, matrix):
    carrier = linked("Carrier")
    carrier.matrix_basis, carrier[GUIDE] = matrix, True
    for thing in scene.objects:
        if thing.parent is None and thing != carrier:
            thing.parent = carrier
    bpy.context.view_layer.update()


def glow():
    return Material("Glow").emit((1, 0.4, 0.1, 1), 2)


def film(scene, at, toward, lens=50):
    camera = scene.camera = linked("Theirs", bpy.data.cameras.new("Theirs"))
    camera.location, camera.data.lens = at, lens
    camera.rotation_euler = (Vector(toward) - Vector(at)).to_track_quat("-Z", "Y").to_euler()
    bpy.context.view_layer.update()
    return camera


def seen(scene, points):
    """Where Blender's own projection puts points, in local pixels from the player's axis."""
    camera = guides.find(scene, guides.CAMERA)
    points = [guides.game_matrix(scene).translation, *map(Vector, points)]
    places = np.array([world_to_camera_view(scene, camera, point)[:2] for point in points])
    return (places[1:] - places[0]) * (320, -180)


def box_on_screen(scene, things):
    points = []
    for frame in range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        for each in bpy.context.evaluated_depsgraph_get().object_instances:
            if (each.parent or each.object).original in things:
                points += [each.matrix_world @ v.co for v in each.object.data.vertices]
    places = seen(scene, points)
    return places.min(axis=0), places.max(axis=0)


def assert_fits(scene, *things):
    low, high = box_on_screen(scene, things)
    assert low[0] == pytest.approx(25, abs=3) and low[1] > -120 and high[1] < 0
    assert ((high - low) / (130, 110)).max() == pytest.approx(1, abs=0.04)


def live():
    ops.add_example(name="cube")


def frames():
    key(add("uv_sphere", glow(), smooth=True, radius=0.5), "scale", {1: [0.5] * 3, 4: [1, 1, 2]})


def sparks():
    card = add("plane", glow(), size=0.3, rotation=(1.5, 0.2, 0))
    cloud = card.parent = add("circle", vertices=5)
    cloud.instance_type = "VERTS"
    card.location = (0, 0, 0)
    tumble(cloud)


def lit():
    sun()
    tumble(add("cube", size=0.9), (0.4, 0.2, 0.3))


def boxes():
    card = tumble(add("plane", glow(), rotation=(1, 0.3, 0), size=1))
    card.xyangle.box, card.xyangle.drawn = "ATTACK", True
    key(add("cube", size=0.51), "location", {1: (1, 0, 1), 4: (2.11, 1, 1.33)}).xyangle.box = "HURT"
    bpy.context.object.xyangle.drawn = False


def pictures(effect, options):
    rasteriser = Rasteriser(play_effect(effect, options), (0, 0, *options.screen.size))
    return np.array([rasteriser.render(tick) for tick in (0, 3)], float)


def table(scene):
    things = [thing for thing in scene.objects if thing.type == "MESH"]
    job = read_job(bpy.context, objects=things)
    job = job.with_options(format=type(job.options.format).CSV)
    rows = list(csv.reader(io.StringIO(finish(export_steps(bpy.context, job)).text)))[1:]
    return np.array([row[1:] for row in rows], float)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("build", [live, sparks, frames, lit, boxes])
def test_moving_the_scene_with_the_game_changes_no_export(build, seed):
    """With the second seed they go on moving, as with an animated camera."""
    scene = start()
    build()
    scene.frame_end = 4
    (before, options), rows = export(), table(scene)
    move_everything(scene, similarity(seed + len(build.__name__) * 10))
    if seed and build is not lit:  # The shades of Live faces are for lamps that stand still.
        tumble(key(carrier := scene.objects["Carrier"], "location", {1: FAR / 9, 4: FAR / 7}))
        scene.frame_set(3)
        assert guides.travelling_game(scene).parent == carrier
    after, _ = export()
    assert table(scene) == pytest.approx(rows, abs=0.02)
    assert len(after.sprites) == len(before.sprites)
    first, second = pictures(before, options), pictures(after, options)
    shown = (first != first[0, 0, 0]).any(axis=-1)
    assert shown.sum() > 1000 and np.abs(first - second).sum() / shown.sum() < 3
    if build is boxes:
        assert [cel.clsn for cel in after.boxes.cels] == [cel.clsn for cel in before.boxes.cels]


@pytest.mark.parametrize("seed", range(6))
def test_fit_finds_an_effect_anywhere_and_moves_nothing(scene, seed):
    scene.frame_end = 10
    ball = key(add("ico_sphere", glow()), "location", {1: (0, 0, 0), 10: (seed, 1, 2)})
    camera = film(scene, (9, -20, 7), (1, 0, 1))
    move_everything(scene, similarity(seed))
    del scene.objects["Carrier"][GUIDE]
    places = [thing.matrix_world.copy() for thing in (ball, camera)]
    ops.set_up_scene()
    assert [ball.matrix_world, camera.matrix_world] == places
    ours = guides.find(scene, guides.CAMERA).matrix_world.normalized().to_3x3()
    assert np.array(ours) == pytest.approx(np.array(places[1].normalized().to_3x3()), abs=1e-4)
    assert_fits(scene, ball)


@pytest.mark.parametrize("has_camera", [True, False])
def test_floors_walls_and_prototypes_do_not_decide_the_size(scene, has_camera):
    scene.frame_end = 12
    sparks = emitter(add("ico_sphere", glow(), at=(90, 0, 0), radius=0.1))
    sparks.location = FAR
    add("plane", at=FAR - Vector((0, 0, 2)), size=200)
    add("plane", at=FAR + Vector((0, 3, 0)), size=5, rotation=(1.57, 0, 0))
    add("cube", at=(0, 0, 0)).hide_render = True
    if has_camera:
        film(scene, FAR + Vector((2, -12, 2)), FAR)
        add("cube", glow(), at=FAR + Vector((30, 0, 0)))
        add("plane", glow(), at=FAR + Vector((-20, 40, 0)), size=20, rotation=(1.57, 0, 0))
        add("uv_sphere", glow(), at=FAR, radius=60)
    ops.set_up_scene()
    assert_fits(scene, sparks)


@pytest.mark.parametrize("kind", ["PERSP", "ORTHO"])
def test_a_backdrop_is_on_screen_as_in_the_artists_frame(scene, kind):
    add("plane", glow(), at=FAR, size=30)
    camera = film(scene, FAR + Vector((0, 0, 10)), FAR, lens=30)
    camera.data.type, camera.data.ortho_scale = kind, 12
    ops.set_up_scene()
    corners = seen(scene, [FAR + Vector((-6, 3.375, 0)), FAR + Vector((6, -3.375, 0))])
    outline = guides.find(scene, guides.SCREEN)
    screen = seen(scene, [outline.matrix_world @ v.co for v in outline.data.vertices])
    assert corners == pytest.approx(screen[::2], abs=0.1)


def test_a_finished_scene_keeps_its_settings(scene):
    add("ico_sphere", glow(), at=FAR)
    camera, render = film(scene, FAR * 1.2, FAR), scene.render
    render.resolution_x, render.resolution_y, render.resolution_percentage = 500, 400, 50
    ops.set_up_scene()
    scene.xyangle.game_size = (640, 480)
    assert (render.fps, scene.frame_end, scene.view_settings.view_transform) == (24, 250, "AgX")
    assert (render.resolution_x, render.resolution_y, render.resolution_percentage) == (
        500,
        400,
        50,
    )
    assert scene.camera == camera and scene.sync_mode != "FRAME_DROP"


def test_a_new_file_is_empty(scene):
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    ops.set_up_scene()
    scene = bpy.context.scene
    assert scene.render.fps == 60 and scene.camera.get(GUIDE)
    assert guides.game_matrix(scene).is_identity


def test_what_is_on_screen_or_was_set_up_stays(scene):
    ball = add("ico_sphere", glow(), radius=0.5)
    ops.set_up_scene()
    bpy.data.objects.remove(guides.find(scene, guides.GAME))  # As older files are.
    ball.location = FAR
    ops.set_up_scene()
    assert guides.game_matrix(scene).is_identity
    ops.fit()
    assert_fits(scene, ball)


def test_the_flag_fits(scene, tmp_path):
    scene.frame_end = 2
    add("plane", glow(), at=FAR, rotation=(np.pi / 2, 0, 0))
    assert main(["export", "--fit", "--out", str(path := tmp_path / "card.cns")]) == 0
    assert "pos = 80, -60" in path.read_text()


@pytest.mark.parametrize("spoil", ["stretch", "mirror", "flatten", "key"])
def test_a_guide_that_the_game_cannot_follow_is_refused_until_fit(spoil):
    scene = start(2)
    ball, game = add("ico_sphere", glow()), guides.find(scene, guides.GAME)
    game.scale.x = {"stretch": 2, "mirror": -1, "flatten": 0}.get(spoil, 1)
    if spoil == "key":
        key(game, "scale", {1: (1, 1, 1), 2: (2, 2, 2)})
    with pytest.raises(RuntimeError, match='"Game" must have one'):
        ops.export_text()
    ops.fit()
    assert_fits(scene, ball)


def test_angles_sprites_and_the_character_follow_the_game(tmp_path):
    scene = start()
    game = guides.find(scene, guides.GAME)
    game.matrix_basis = matrix = similarity(3)
    ops.choose_character(filepath=str(write_character(tmp_path)))
    assert guides.find(scene, guides.STANDING).parent == game
    ops.add_action(anim=0)
    fields, card = scene.xyangle_angles, bpy.context.object
    bpy.context.view_layer.update()
    assert np.array(card.matrix_world) == pytest.approx(np.array(matrix), abs=1e-4)
    assert (fields.xangle, fields.yangle, fields.angle) == pytest.approx((0, 0, 0), abs=0.01)
    fields.angle = 30
    turned = matrix @ Euler((0, np.radians(-30), 0)).to_matrix().to_4x4()
    assert np.array(card.matrix_world) == pytest.approx(np.array(turned), abs=1e-4)
    game.matrix_basis = turned
    assert fields.angle == pytest.approx(0, abs=0.01)


def covered(effect, options, tick=0):
    """The box of the pixels that the game draws, in local pixels, and how many those are."""
    picture = Rasteriser(play_effect(effect, options), (0, 0, *options.screen.size)).render(tick)
    rows, columns = np.nonzero((picture != picture[-1, 0]).any(axis=2))
    return np.array([columns.min(), rows.min(), columns.max(), rows.max()]) / 4, len(rows) / 16


def test_the_game_travels_with_an_animated_camera(scene):
    scene.frame_end = 3
    way = {1: FAR, 3: FAR * 2}
    key(add("uv_sphere", glow(), smooth=True), "location", way)
    camera = film(scene, FAR + Vector((0, -9, 0)), FAR)
    key(camera, "location", {frame: at + Vector((0, -9, 0)) for frame, at in way.items()})
    scene.frame_set(2)
    ops.set_up_scene()
    effect, options = export()
    for tick in (0, 3, 5):
        box, _ = covered(effect, options, tick)
        assert box[2:] - box[:2] == pytest.approx((110, 110), abs=3)
        assert box == pytest.approx(covered(effect, options)[0], abs=1)


def test_scenery_only_lights_the_effect_unless_it_is_asked_for(scene):
    scene.frame_end = 1
    add("uv_sphere", glow(), smooth=True, at=FAR)
    floor = add("plane", at=FAR - Vector((0, 0, 1.1)), size=5)
    add("plane", glow(), at=FAR + Vector((0, 0, 9)), size=6).name = "Panel"
    film(scene, FAR + Vector((0, -12, 2)), FAR)
    ops.set_up_scene()
    effect, options = export()
    assert covered(effect, options)[1] == pytest.approx(np.pi * 55**2, rel=0.05)
    assert any("scenery" in str(note) and "Panel" in str(note) for note in effect.notes)
    floor.xyangle.form = "FRAMES"
    assert covered(*export())[1] > 1.2 * np.pi * 55**2


@pytest.mark.parametrize("kind", ["over", "add"])
def test_the_stage_replaces_the_compositors_background(kind):
    scene = start(1)
    scene.render.resolution_percentage = 25
    add("uv_sphere", glow(), smooth=True, radius=0.5)
    mix = "ShaderNodeMixRGB" if bpy.app.version >= (5, 0) else "CompositorNodeMixRGB"
    name = "CompositorNodeAlphaOver" if kind == "over" else mix
    node = compositor(scene, lambda tree: tree.nodes.new(name))
    links, (link,) = node.id_data.links, node.inputs[0].links
    behind, in_front = (each for each in node.inputs if each.type == "RGBA")
    links.new(link.from_socket, in_front)
    links.remove(link)
    behind.default_value = (0, 0.5, 0, 1)
    if kind == "add":
        node.blend_type = "ADD"
    assert covered(*export())[1] == pytest.approx(np.pi * 25**2, rel=0.15)


def test_motion_blur_costs_nothing_where_nothing_moves(renders):
    start(30).render.use_motion_blur = True
    add("uv_sphere", glow(), smooth=True, radius=0.3)
    export()
    assert len(renders) == 1


def test_what_lies_flat_is_seen_from_above(scene):
    scene.frame_end = 1
    ring = add("torus", glow(), at=(0, 0, 0), minor_radius=0.02)
    ops.set_up_scene()
    low, high = box_on_screen(scene, [ring])
    assert high - low == pytest.approx((130, 65), abs=8)


def test_an_explosion_that_leaves_the_frame_is_as_large_as_the_player(scene):
    scene.frame_end = 9
    ball = key(add("uv_sphere", glow(), at=FAR), "scale", {1: [0.1] * 3, 9: [5, 0.1, 5]})
    film(scene, FAR + Vector((0, -6, 0)), FAR)
    ops.set_up_scene()
    frame = seen(scene, [ball.location + Vector((x, 0, 0)) for x in (-2.16, 2.16)])
    assert frame[:, 0] == pytest.approx((25, 155), abs=5)


def test_a_glow_across_the_frame_counts_for_the_size(scene):
    scene.frame_end = 1
    add("uv_sphere", at=FAR, radius=0.3)
    add("cube", glow(), at=FAR).scale = (9, 0.01, 0.1)
    film(scene, FAR + Vector((0, -6, 0)), FAR)
    ops.set_up_scene()
    frame = seen(scene, [FAR + Vector((x, 0, 0)) for x in (-2.16, 2.16)])
    assert frame[:, 0] == pytest.approx((25, 155), abs=2)


def test_the_game_stays_inside_a_tunnel_and_keeps_its_walls(scene):
    scene.frame_end = 2
    walls = add("uv_sphere", at=FAR, radius=9)
    tumble(add("ico_sphere", glow(), at=FAR, radius=8)).modifiers.new("Wires", "WIREFRAME")
    add("ico_sphere", glow(), at=FAR + Vector((0, 5, 0)), radius=0.1)
    film(scene, FAR, FAR + Vector((0, 1, 0)), lens=20)
    ops.set_up_scene()
    assert guides.find(scene, guides.CAMERA).matrix_world.translation[:] == pytest.approx(
        FAR[:], abs=1e-3
    )
    with ExitStack() as afterwards:
        job = read_job(bpy.context, objects=own_objects(scene))
        steps = read_scene(bpy.context, job.source, job.options, Mode.PICTURES, [], afterwards)
        assert walls in finish(steps).roles.drawn


def test_a_tunnel_is_seen_through_the_artists_lens_and_behind_the_player(scene, renders):
    scene.frame_end, scene.cycles.samples, scene.xyangle.sharpness = 1, 1, 25
    tube = add("cylinder", glow(), at=FAR, radius=1, depth=8, end_fill_type="NOTHING")
    film(scene, FAR + Vector((0, 0, 1)), FAR, lens=18)
    ops.set_up_scene()
    effect, options = export()
    picture = Rasteriser(play_effect(effect, options), (0, 0, *options.screen.size)).render(0)
    # Its far end is 2 wide and 5 away, and this lens sees 10 across at that distance.
    assert (picture[360, :, 0] < 128).mean() == pytest.approx(0.2, abs=0.01)
    assert all(sprite.position[0, 2] > 0 for sprite in effect.sprites)
    assert scene.xyangle.anchor == "SCREEN" and max(renders)[0] < 1280 / 4 + 10
    tube.scale = [0.1] * 3
    ops.fit()
    assert scene.xyangle.anchor == "PLAYER"
    assert_fits(scene, tube)


def test_an_example_keeps_the_range_of_an_effect_timed_by_its_material(scene):
    material = add("ico_sphere", glow(), at=FAR).active_material
    key(material.node_tree.nodes["Emission"].inputs["Strength"], "default_value", {1: 6, 200: 0})
    ops.set_up_scene()
    ops.add_example(name="cube")
    assert (scene.render.fps, scene.frame_end) == (24, 250)
    low, high = box_on_screen(scene, [scene.objects["Die"]])
    assert (low + high) / 2 == pytest.approx((75, -68), abs=8)


def test_a_magic_circle_is_no_floor(scene):
    scene.frame_end = 1
    circle = add("circle", glow(), at=FAR, fill_type="NGON")
    ball = add("ico_sphere", glow(), at=FAR, radius=0.1)
    ops.set_up_scene()
    assert_fits(scene, circle, ball)


def test_the_engine_view_notices_the_guide_but_not_its_travel(scene):
    ball = add("ico_sphere", glow(), at=FAR)
    key(film(scene, FAR * 1.2, FAR), "location", {1: FAR * 1.2, 250: FAR * 1.3})
    ops.set_up_scene()
    watcher = Watcher(bpy.context, [ball])
    watcher.start()
    try:
        scene.frame_set(9)
        watcher.compare_settings(scene)
        assert not watcher.is_stale
        guides.find(scene, guides.GAME).location.x += 1
        bpy.context.view_layer.update()
        assert watcher.is_stale
    finally:
        watcher.stop()


def test_a_move_and_its_import_are_the_same_wherever_the_game_is(tmp_path):
    definition = write_character(tmp_path)
    with definition.with_suffix(".cns").open("a") as file:
        file.write(
            "\n[Statedef 900]\nphysics = N\nanim = 0\nvelset = 3, 0\n"
            "[State 0]\ntype = Explod\ntrigger1 = Time = 0\nanim = 120\npos = 30, -40\n"
            "vel = 1, -2\nangle = 20\nremovetime = 8\n"
            "[State 0]\ntype = ChangeState\ntrigger1 = Time = 9\nvalue = 0\n"
        )
    found = []
    for matrix in (Matrix(), similarity(5)):
        start_empty_file()
        scene = start()
        guides.find(scene, guides.GAME).matrix_basis = matrix
        ops.choose_character(filepath=str(definition))
        ops.import_state(state=900)
        (sprite,) = finish(sample_steps(bpy.context, read_job(bpy.context))).sprites
        scene.frame_set(6)
        axis = matrix.inverted() @ guides.find(scene, guides.AXIS).matrix_world.translation
        found.append(np.hstack([sprite.position.ravel(), sprite.rotation.ravel(), axis * 50]))
    assert found[0][-3] > 10 and found[1] == pytest.approx(found[0], abs=0.01)
