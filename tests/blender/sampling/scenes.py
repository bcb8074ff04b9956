"""Building small scenes, and Blender's own answer to where their corners are."""

import math

import bpy
import numpy as np
from scipy.spatial.transform import Rotation

from xyangle_addon.blender.common.animation import keyed_curves
from xyangle_addon.blender.export.job import read_job
from xyangle_addon.blender.export.run import finish, sample_steps
from xyangle_addon.blender.scene.planes import new_plane
from xyangle_addon.geometry.euler import Angles
from xyangle_addon.geometry.tracks import track_angles

K = 50
"""The default pixels per unit."""


def timeline(last, first=1, fps=60):
    scene = bpy.context.scene
    scene.render.fps, scene.frame_start, scene.frame_end = fps, first, last
    return scene


def art(width=40, height=20, seed=0):
    return np.random.default_rng(seed).integers(1, 256, (height, width, 4), np.uint8)


def sprite(name="Sprite", pixels=None, **keywords):
    pixels = art() if pixels is None else pixels
    return new_plane(name, pixels, bpy.context.scene.collection, K, **keywords)


def empty(name="Empty"):
    made = bpy.data.objects.new(name, None)
    bpy.context.scene.collection.objects.link(made)
    return made


def primitive(kind, **keywords):
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(**keywords)
    return bpy.context.object


def standing_plane():
    return primitive("plane", rotation=(math.pi / 2, 0, 0))


def armature(*bones):
    """Each bone is a name, a head, a tail and its parent's name."""
    rig = bpy.data.objects.new("Rig", bpy.data.armatures.new("Rig"))
    bpy.context.scene.collection.objects.link(rig)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for name, head, tail, parent in bones:
        bone = rig.data.edit_bones.new(name)
        bone.head, bone.tail, bone.parent = head, tail, rig.data.edit_bones.get(parent)
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def key(owner, path, keys, interpolation="LINEAR"):
    for frame, value in keys.items():
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)
    for curve in keyed_curves(owner.id_data):
        if curve.data_path.rpartition(".")[2] == path:
            for point in curve.keyframe_points:
                point.interpolation = interpolation


def key_visibility(thing, visible, frame):
    for path in ("hide_viewport", "hide_render"):
        key(thing, path, {frame: not visible}, "CONSTANT")


def spin(owner, keys):
    """Degrees of `angle`, anticlockwise in the front view, by frame."""
    key(owner, "rotation_euler", {f: (0, -math.radians(a), 0) for f, a in keys.items()})


def sampled(*things, collection=None, **options):
    job = read_job(bpy.context, objects=things, collection=collection)
    return finish(sample_steps(bpy.context, job.with_options(**options)))


def as_code(*things, collection=None, **options):
    """As Copy Code and Export to File sample it: without pictures."""
    job = read_job(bpy.context, objects=things, collection=collection).with_options(**options)
    return finish(sample_steps(bpy.context, job, with_pictures=False))


def only(*things, **options):
    (found,) = sampled(*things, **options).sprites
    return found


def xyz(found):
    return track_angles(found.rotation, Angles.XYZ)


def on_screen(points):
    return np.asarray(points)[..., [0, 2, 1]] * (K, -K, K)


def turn_on_screen(rotation):
    """A SciPy rotation in Blender's frame, as a screen-frame matrix."""
    return Rotation.from_rotvec(on_screen(rotation.as_rotvec()) / K).as_matrix()


def corners(found):
    """(ticks, 4, 3), by the formula in the Sprite's description."""
    flat = found.art.corners * found.scale[:, None]
    return found.position[:, None] + np.einsum("tij,tkj->tki", found.rotation[..., :2], flat)


def face_corners(shown, matrix):
    """Blender's world corners of each four-sided face: top left of its UVs first, clockwise."""
    mesh, faces = shown.data, []
    for face in mesh.polygons:
        points = np.array([matrix @ mesh.vertices[index].co for index in face.vertices])
        uvs = np.array([mesh.uv_layers[0].uv[index].vector for index in face.loop_indices])
        if len(points) == 4:
            faces.append(points[np.argmax(uvs @ [[-1, 1, 1, -1], [1, 1, -1, -1]], axis=0)])
    return faces


def blender_corners(owner, frames):
    """(faces, ticks, 4, 3) on the screen, stepping the timeline in the plainest way."""
    ticks = []
    for frame in frames:
        bpy.context.scene.frame_set(math.floor(frame), subframe=frame % 1)
        shown = owner.evaluated_get(bpy.context.evaluated_depsgraph_get())
        ticks.append(face_corners(shown, shown.matrix_world))
    return on_screen(ticks).swapaxes(0, 1)


def assert_follows(owner, effect=None):
    effect = effect or sampled(owner)
    ours = [corners(found) for found in effect.sprites]
    np.testing.assert_allclose(ours, blender_corners(owner, effect.frames), atol=2e-3)
    assert not effect.notes
    return effect
