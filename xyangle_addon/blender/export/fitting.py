"""Fit: where the game must lie in the scene to show the effect. It moves nothing but guides."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...geometry.arrays import Floats
from ...messages import UserError
from ...mugen.engine import Screen
from ...progress import Steps
from ..scene import content, guides
from ..settings import scene_settings
from .game_view import GameView, transformed
from .job import ExportJob
from .read.meshes import read_positions
from .read.scenery import ArtistsCamera, Cloud, subject_of
from .read.shapes import is_image_empty
from .read.source import object_of
from .read.stepper import stepping
from .read.surfaces import FACELESS, MESH_LIKE
from .read.visibility import Visibility

_SIZE, _LEFT, _MIDDLE = np.array([130, 110]), 25, -60
"""The room for the effect, at a localcoord of 320. It starts where the player's body ends."""
_BACKDROP_DEPTH = 30
_STRAIGHT, _FROM_ABOVE = math.cos(math.radians(10)), math.radians(30)
_MOST_FRAMES, _MOST_POINTS = 60, 2000
_CARD = np.array([(x, y, 0) for x in (-0.5, 0.5) for y in (-0.5, 0.5)])


def fit_steps(context: Any, job: ExportJob, if_off_screen: bool = False) -> Steps[bool]:
    """Places the guides round the job's objects, and says whether it moved them."""
    scene, source = context.scene, job.source
    theirs = content.artists_camera(scene)
    leader = theirs if content.may_travel(theirs) else None
    clouds = yield from _measure(context, job, leader)
    if not clouds:
        raise UserError(
            "There is nothing to fit. Select objects that show in a render, and that are not "
            "parented to a guide."
        )
    camera, view = ArtistsCamera.of(scene), GameView(job.options, source.pixels_per_unit, np.eye(4))
    subject = subject_of(clouds, camera)
    axes = camera.axes if camera else _from_the_front(subject)
    if if_off_screen and len(subject):
        seen = view.project(transformed(subject, view.from_scene))
        is_turned = axes[1, 2] < _STRAIGHT and not (theirs and content.is_start_up_camera(theirs))
        if (seen == seen.clip(*view.screen_box)).all() and not (is_turned or leader):
            return False
    lens, settings = None, scene_settings(scene)
    if camera and not len(subject):
        scale, shift, lens = _as_framed(camera, clouds, view)
    else:
        scale, shift = _before_player(transformed(subject, np.linalg.inv(axes)), view)
    to_game = np.diag([scale, scale, scale, 1])
    to_game[:3, 3] = shift
    guides.move_game(scene, axes @ np.linalg.inv(to_game) @ view.from_scene, leader)
    was_framed = guides.set_lens(scene, lens and lens / view.options.screen.local_width)
    if lens is not None and settings.anchor == "PLAYER":
        settings.anchor, settings.self_contained = "SCREEN", True
    elif lens is None and was_framed and settings.anchor == "SCREEN":
        settings.anchor = "PLAYER"
    return True


def _from_the_front(points: Floats) -> Floats:
    """Returns axes as a camera has them. What lies flat would be a line, and is seen from above."""
    width, depth, height = np.ptp(points, axis=0)
    tilt = _FROM_ABOVE * (height < 0.15 * min(width, depth))
    return np.array(Matrix.Rotation(-math.pi / 2 - tilt, 4, "X"), np.float64).round(6)


def _before_player(points: Floats, view: GameView) -> tuple[float, Floats]:
    """Returns the scale and the shift after which the points fill the room for the effect."""
    unit = view.options.screen.local_width / Screen().local_width
    room = np.minimum(_SIZE * unit, 0.75 * np.ptp(view.screen_box, axis=0))
    middle = max(_MIDDLE * unit, view.screen_box[0, 1] / 2)
    centre, size = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0) + 1e-9
    largest = -view.nearest / size[2]
    scale, shift = min(*(room / size[:2]), largest), np.array([room[0] / 2, middle, 0])
    for _ in range(12):  # Perspective makes the size depend on the place.
        seen = view.project((points - centre) * scale + shift)
        low, high = seen.min(axis=0), seen.max(axis=0)
        shift[:2] += (_LEFT * unit - low[0], middle - (low[1] + high[1]) / 2)
        scale = min(scale * (room / (high - low + 1e-9)).min() ** 0.7, largest)
    return scale, shift - centre * scale


def _as_framed(
    camera: ArtistsCamera, clouds: Sequence[Cloud], view: GameView
) -> tuple[float, Floats, float]:
    """Returns the scale and the shift after which the artist's frame covers the game's screen.

    What has depth looks the same only through their lens, whose focal length is the third value.
    """
    seen = camera.project(np.concatenate([cloud.points for cloud in clouds]))
    depths = seen[camera.shows(seen), 2] if camera.shows(seen).any() else abs(seen[:, 2])
    depth = float(np.quantile(depths, 0.05))
    is_deep = not camera.is_orthographic and np.ptp(seen[:, 2]) > 0.1 * depth
    frame, behind = camera.frame_at(depth), np.array([0, 0, 0 if is_deep else _BACKDROP_DEPTH])
    screen = view.box_at(behind, view.screen_box)
    scale = float((np.ptp(screen, axis=0) / np.ptp(frame, axis=0)).max())
    shift = np.append(screen.mean(0) - frame.mean(0) * scale, behind[2] - depth * scale)
    return scale, shift, float(depth * scale * is_deep)


def _measure(context: Any, job: ExportJob, leader: Any) -> Steps[list[Cloud]]:
    """Returns where each object, and apart from that its instances, is at some time.

    What the `leader` sees on other frames is moved to where it would be seen on this one.
    """
    first, last = map(int, job.source.tick_frames(False)[[0, -1]])
    frames = set(np.linspace(first, last, _MOST_FRAMES).round().astype(int).tolist())
    chosen = dict.fromkeys(map(object_of, job.source.objects))
    visibility = Visibility(context.view_layer, chosen)
    objects = [o for o in chosen if not (visibility.is_disabled(o) or content.rides_on_guide(o))]
    found: dict[tuple[Any, bool], dict[int, Floats]] = defaultdict(dict)
    wanted, copied = set(objects), set()
    here, moves = leader and leader.matrix_world.copy(), {}
    with stepping(context, [*objects, *filter(None, [leader])]) as stepper:
        for frame in sorted({*stepper.warm_up_frames(last), *frames}):
            stepper.go_to(frame)
            moves[frame] = np.array(
                here @ leader.matrix_world.inverted_safe() if leader else Matrix()
            )
            copies: dict[Any, list[Any]] = defaultdict(list)
            each: Any
            for each in stepper.depsgraph.object_instances if frame in frames else ():
                shown, owner = each.object, (each.parent or each.object).original
                if owner not in wanted or owner.hide_render or not _has_looks(shown):
                    continue
                if each.is_instance and shown.original != owner:
                    copied.add(shown.original)
                if each.is_instance:
                    key = owner, shown.data.as_pointer()
                    copies[key] = copies[key] or [_points(shown, 50)]
                    copies[key].append(each.matrix_world.copy())
                elif shown.type not in MESH_LIKE - {"MESH"} and not _is_hidden_emitter(shown):
                    points = _points(shown, _MOST_POINTS)
                    found[owner, False][frame] = transformed(points, np.array(each.matrix_world))
            for (owner, _), (points, *matrices) in copies.items():
                some = np.array(matrices[:: math.ceil(len(matrices) / _MOST_POINTS)])
                earlier = found[owner, True].get(frame, points[:0])
                found[owner, True][frame] = np.vstack([earlier, *transformed(points, some)])
            yield max(frame - first, 0) / (last - first + 1)
    clouds = []
    for (owner, _), shapes in found.items():
        shapes = {frame: p for frame, p in shapes.items() if len(p) and np.isfinite(p).all()}
        moved = [transformed(points, moves[frame]) for frame, points in shapes.items()]
        if owner not in copied and any(np.ptp(points, axis=0).any() for points in moved):
            is_still = all(np.array_equal(each, shapes[min(shapes)]) for each in shapes.values())
            clouds.append(Cloud(owner, moved[: 1 if is_still and not leader else None], is_still))
    return clouds


def _has_looks(shown: Any) -> bool:
    return shown.type in MESH_LIKE or shown.type in FACELESS or is_image_empty(shown)


def _is_hidden_emitter(shown: Any) -> bool:
    kinds = {each.settings.render_type for each in shown.particle_systems}
    carries = kinds - {"PATH"} or shown.instance_type != "NONE"
    return bool(carries) and not shown.show_instancer_for_render


def _points(shown: Any, most: int) -> Floats:
    """Returns some of its points, with the outermost ones."""
    if shown.type == "EMPTY":
        return np.asarray(_CARD * shown.empty_display_size)
    if not isinstance(shown.data, bpy.types.Mesh):
        box = np.array(shown.bound_box)
        return box if np.ptp(box, axis=0).any() else box[:0]
    points = read_positions(shown.data)[: None if shown.data.polygons else 0]
    if len(points) <= most:
        return points
    return points[
        [*points.argmin(0), *points.argmax(0), *range(0, len(points), len(points) // most)]
    ]
