"""The artist's own view of the scene, and which objects are only the setting of the effect."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ....geometry.arrays import Flags, Floats
from ...common.animation import Watches
from ...scene.content import artists_camera
from ..game_view import transformed
from ..mode import Mode
from .materials.reader import MaterialReader

_FILLS = 0.95
"""Of the frame's width or height."""
_FLAT = 0.1


@dataclass(frozen=True, eq=False)
class ArtistsCamera:
    axes: Floats
    """(4, 4): from its own screen frame, in Blender units, to the world."""
    frame: Floats
    """(2, 2): what it sees at a depth of 1."""
    is_orthographic: bool

    @classmethod
    def of(cls, scene: Any) -> "ArtistsCamera | None":
        camera: Any = artists_camera(scene)
        if camera is None:
            return None
        place, turn, _ = camera.matrix_world.decompose()
        axes = np.eye(4)
        axes[:3, :3], axes[:3, 3] = np.array(turn.to_matrix()) * (1, -1, -1), place
        corners = np.array(camera.data.view_frame(scene=scene)) * (1, -1, -1)
        is_flat = camera.data.type == "ORTHO"
        corners = corners[:, :2] / (1 if is_flat else corners[:, 2:])
        return cls(axes, np.array([corners.min(axis=0), corners.max(axis=0)]), is_flat)

    def frame_at(self, depth: float) -> Floats:
        return self.frame * (1 if self.is_orthographic else depth)

    def project(self, points: Floats) -> Floats:
        """Returns the place in the frame, from 0 to 1, and the depth."""
        seen = transformed(points, np.linalg.inv(self.axes))
        if not self.is_orthographic:
            seen[:, :2] /= np.maximum(seen[:, 2:], 1e-6)
        seen[:, :2] = (seen[:, :2] - self.frame[0]) / np.ptp(self.frame, axis=0)
        return seen

    def unproject(self, seen: Floats) -> Floats:
        flat = self.frame[0] + seen[:, :2] * np.ptp(self.frame, axis=0)
        flat *= 1 if self.is_orthographic else seen[:, 2:]
        return transformed(np.column_stack([flat, seen[:, 2]]), self.axes)

    @staticmethod
    def shows(seen: Floats) -> Flags:
        return np.asarray((seen > 0).all(axis=1) & (seen[:, :2] < 1).all(axis=1))


@dataclass(frozen=True, eq=False)
class Cloud:
    """Points of an object, or of its instances, from all frames and in the world."""

    thing: Any
    is_scattered: bool
    points: Floats
    is_still: bool

    @classmethod
    def of(cls, thing: Any, is_scattered: bool, frames: Sequence[Floats]) -> "Cloud":
        is_still = all(np.array_equal(each, frames[0]) for each in frames)
        points = np.concatenate(frames[:1] if is_still else frames).astype(np.float64)
        return cls(thing, is_scattered, points[np.isfinite(points).all(axis=1)], is_still)


def subject_of(clouds: Sequence[Cloud], camera: ArtistsCamera | None) -> Floats:
    """Returns the points that decide the effect's size: none, if it is the whole frame."""
    clouds = [cloud for cloud in clouds if not _is_floor(cloud, clouds)]
    everything = np.concatenate([cloud.points for cloud in clouds])
    if camera is None:
        return everything
    parts, is_covered = [np.zeros((0, 3))], False
    for cloud in clouds:
        seen = camera.project(cloud.points)
        framed = seen.clip((0, 0, 0), (1, 1, np.inf))
        spans = np.ptp(framed[:, :2], axis=0) * (seen[:, 2] > 0).any()
        if spans.min() > _FILLS or (cloud.is_still and spans.max() > _FILLS and spans.min()):
            is_covered = True
        elif spans.min() or camera.shows(seen).any():
            # A large face may show where none of its corners does.
            parts.append(framed[camera.shows(seen) if cloud.is_scattered else seen[:, 2] > 0])
    seen = np.concatenate(parts)
    if not (len(seen) or is_covered):
        return everything
    fills = len(seen) and np.ptp(seen[:, :2], axis=0).min() > _FILLS
    return seen[:0] if fills else camera.unproject(seen)


def _is_floor(cloud: Cloud, clouds: Sequence[Cloud]) -> bool:
    """Says whether it is a floor or a wall: still, flat, unlit by itself, and the widest."""
    others = [each for each in clouds if not _is_slab(each)]
    width = np.ptp(cloud.points, axis=0).max()
    return (
        bool(others)
        and cloud not in others
        and any(width > np.ptp(each.points, axis=0).max() for each in others)
    )


def _is_slab(cloud: Cloud) -> bool:
    if cloud.is_scattered or not cloud.is_still or len(cloud.points) < 3:
        return False
    spread = np.linalg.eigvalsh(np.cov(cloud.points.T)).clip(0) ** 0.5
    infos = MaterialReader(Watches(1), Mode.ANGLES, "CYCLES", True).of_slots(cloud.thing)
    return bool(spread[0] < _FLAT * spread[1]) and not any(info.emits for info in infos)
