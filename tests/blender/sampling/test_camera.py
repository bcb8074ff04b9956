"""Exported text, played as the engines do, against Blender's own camera."""

import math

import bpy
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tools.inside import PLANE_EXAMPLES, open_example
from xyangle_addon.blender.export.job import read_job
from xyangle_addon.blender.export.run import finish, sample_steps
from xyangle_addon.blender.scene.planes import new_image, new_material
from xyangle_addon.effect.model import Blend
from xyangle_addon.export.build import build
from xyangle_addon.mugen.air import Action, Frame
from xyangle_addon.mugen.engine import Engine, Screen
from xyangle_addon.mugen.player.content import Box, make_content, still_content
from xyangle_addon.mugen.player.player import Player
from xyangle_addon.mugen.player.setup import Setup

from .scenes import K, art, empty, face_corners, key, key_visibility, primitive, sprite, timeline

PLACES = [(facing, across) for facing in (1, -1) for across in (0, 0.5, 1)]
GROUND = 0.9


def blender_faces(frames):
    """For each tick, every face's world corners (n, 4, 3), its opacity and whether it is culled."""
    for frame in frames:
        bpy.context.scene.frame_set(math.floor(frame), subframe=frame % 1)
        faces = [
            (corners, each.object.color[3], each.object.active_material.use_backface_culling)
            for each in bpy.context.evaluated_depsgraph_get().object_instances
            if each.object.type == "MESH"
            for corners in face_corners(each.object, each.matrix_world)
        ]
        yield [np.array(column) for column in zip(*faces, strict=True)] or [
            np.empty((0, 4, 3)),
            0,
            0,
        ]


def camera_matrix(screen, across):
    """World to clip space, for a camera 2000 screen pixels in front of the screen's middle."""
    width, height = screen.size
    unit = K * width / screen.local_width
    camera = bpy.data.objects.new("Eye", bpy.data.cameras.new("Eye"))
    camera.data.sensor_fit, camera.data.lens = "HORIZONTAL", 36 * 2000 / width
    camera.location = np.array([(0.5 - across) * width, -2000, (GROUND - 0.5) * height]) / unit
    camera.rotation_euler.x = math.pi / 2
    lens = camera.calc_matrix_camera(bpy.context.evaluated_depsgraph_get(), x=width, y=height)
    return np.array(lens @ camera.matrix_basis.inverted())


def seen(corners, camera, screen, facing):
    clip = (corners * (facing, 1, 1)) @ camera[:, :3].T + camera[:, 3]
    return (clip[..., :2] / clip[..., 3:] * (0.5, -0.5) + 0.5) * screen.size


def drawn(quads, order):
    """A face that is culled at run time has its width set to 0."""
    kept = [quad.corners[list(order)] for quad in quads if quad.pose.scale_x]
    return np.reshape(kept, (-1, 4, 2))


def worst_error(job, content_of=still_content, order=(0, 1, 2, 3)):
    """In local pixels. Also asserts that what Blender plainly shows is drawn, and nothing else."""
    effect, screen = finish(sample_steps(bpy.context, job)), job.options.screen
    assert not effect.notes
    export = build(effect, job.options)
    stills = {anim: (picture.size, picture.axis) for picture, anim in export.anims.items()}
    content = content_of(export.starter + export.text, stills, screen.local_width)
    faces, worst, compared = list(blender_faces(effect.frames)), 0, 0
    for facing, across in PLACES:
        camera, axis = camera_matrix(screen, across), np.multiply((across, GROUND), screen.size)
        setup = Setup(Engine.MUGEN, screen.size, facing, tuple(axis))
        played = Player(content, setup).play(len(faces))
        for tick, (quads, (corners, opacity, culled)) in enumerate(zip(played, faces, strict=True)):
            theirs = seen(corners, camera, screen, facing) / screen.pixels_per_local
            ours = drawn(quads, order) / screen.pixels_per_local
            apart = np.linalg.norm(ours[:, None] - theirs, axis=-1).max(axis=-1, initial=0)
            (ax, ay), (bx, by) = (theirs[:, 2] - theirs[:, 0]).T, (theirs[:, 3] - theirs[:, 1]).T
            area = facing * (ax * by - ay * bx) / 2
            edge_on = 0.5 * np.ptp(theirs, axis=1).sum(axis=-1) + 1
            plain = (np.where(culled, area, abs(area)) > edge_on) & (opacity > 0.01)
            unseen = (culled & (area < -edge_on)) | (opacity == 0)
            assert plain.sum() <= len(ours) <= len(theirs) - np.sum(unseen), (facing, across, tick)
            for nearest in (apart.min(1, initial=np.inf), apart.min(0, initial=np.inf)[plain]):
                worst = max(worst, nearest.max(initial=0))
            compared += len(ours)
    assert compared
    return worst


def random_scene(seed):
    random = np.random.default_rng(seed)
    timeline(last := int(random.integers(15, 40)), fps=int(random.choice([24, 30, 60])))

    def animate(thing, uniform, mirror=True):
        frames = sorted({1, last, *random.integers(1, last, 2).tolist()})
        thing.rotation_mode = str(random.choice(["XYZ", "ZXY", "YZX", "QUATERNION"]))
        if thing.rotation_mode == "QUATERNION":
            turns = Rotation.random(len(frames), random).as_quat()
            key(thing, "rotation_quaternion", dict(zip(frames, turns, strict=True)), "BEZIER")
        else:
            key(thing, "rotation_euler", {f: random.uniform(-4, 4, 3) for f in frames}, "BEZIER")
        key(thing, "location", {f: random.uniform(-1.2, 1.2, 3) for f in frames}, "BEZIER")
        sizes = {f: np.resize(random.uniform(0.3, 1.4, 1 if uniform else 3), 3) for f in frames}
        signs = random.choice([1, 1, -1 if mirror else 1], 3)
        key(thing, "scale", {f: size * signs for f, size in sizes.items()})
        return thing

    root = animate(empty("Root"), uniform=True)
    for index in range(5):
        blend = [Blend.NORMAL, Blend.ADD][index % 2]
        pixels, axis = art(*random.integers(9, 70, 2)), tuple(random.integers(-10, 60, 2).tolist())
        thing = animate(sprite(f"Sprite {index}", pixels, axis=axis, blend=blend), uniform=False)
        thing.parent = root if index < 3 else None
        if index == 1:
            key(thing, "color", {3: (1, 1, 1, 1), last - 2: (1, 1, 1, 0)})
        if index == 2:
            for frame, visible in ((4, True), (9, False), (12, True), (1, False)):
                key_visibility(thing, visible, frame)
        if index == 3:
            key(thing, "scale", {1: (0, 0, 0)})
    cube = animate(primitive("cube", size=0.9), uniform=False, mirror=False)
    cube.data.materials.append(
        new_material("Cube", new_image("Cube", art(64, 64)), cull=seed % 2 == 0)
    )


@pytest.mark.parametrize("seed", range(8))
def test_random_scenes(scene, seed):
    random_scene(seed)
    screen = [Screen(), Screen((640, 480), 320), Screen((1920, 1080), 640)][seed % 3]
    job = read_job(bpy.context, collection=scene.collection).with_options(
        screen=screen, state=[None, 900][seed // 2 % 2], keyframes=seed == 5, loop=seed == 7
    )
    assert worst_error(job) <= job.options.tolerance


@pytest.mark.parametrize("name", PLANE_EXAMPLES)
def test_examples(name):
    _, collection = open_example(name)
    job = read_job(bpy.context, collection=collection).with_options(state=900)
    assert worst_error(job) <= job.options.tolerance


@pytest.mark.parametrize(
    ("flip", "order"), [((0, 0), (0, 1, 2, 3)), ((1, 0), (1, 0, 3, 2)), ((1, 1), (2, 3, 0, 1))]
)
def test_an_action_with_its_own_offset_and_flip(flip, order):
    timeline(20)
    thing = sprite(axis=(7, 18), anim=5, flip=flip, offset=(12, -30))
    key(thing, "rotation_euler", {1: (0, 0, 0), 20: (1, 2, 3)})
    key(thing, "scale", {1: (1, 1, 1), 20: (-2, 1, 0.5)})
    frame = Frame(1, 0, offset=(12, -30), flip_x=flip[0], flip_y=flip[1])

    def content_of(text, _stills, _width):
        sprites = {(1, 0): Box((40, 20), (7, 18))}
        return make_content(text, {5: Action(5, (frame,))}, sprites)

    job = read_job(bpy.context, objects=[thing])
    assert worst_error(job, content_of, order) <= job.options.tolerance
