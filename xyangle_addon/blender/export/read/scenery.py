"""The artist's own view of the scene, and which objects are only the setting of the effect."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ....geometry.arrays import Flags, Floats
from ...common.animation import Watches
from ...scene.content import artists_camera, may_travel
from ...settings import sprite_settings
from ..game_view import transformed
from ..mode import Mode
from .extents import Extent, is_only_mesh
from .materials.reader import MaterialInfo, MaterialReader
from .source import makes_instances

_FILLS = 0.95
"""Of the frame's width or height."""
_FLAT = 0.1
_FEW_POINTS = 100
_WIDE = 0.6
"""Of the screen's width. That is half as much again as Fit gives an effect."""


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

    def spans(self, points: Floats) -> Floats:
        """Returns the shares of the frame's width and height that their bounds take."""
        seen = self.project(points)
        return np.asarray(np.ptp(seen[:, :2].clip(0, 1), axis=0) * (seen[:, 2] > 0).any())

    def misses(self, points: Floats) -> bool:
        """Says whether they all lie beyond one side of what it sees."""
        seen = transformed(points, np.linalg.inv(self.axes))
        low, high = self.frame[:, None] * (1 if self.is_orthographic else seen[:, 2:])
        beyond = np.hstack([seen[:, :2] < low, seen[:, :2] > high, seen[:, 2:] < 0])
        return bool(beyond.all(axis=0).any())

    @staticmethod
    def shows(seen: Floats) -> Flags:
        return np.asarray((seen > 0).all(axis=1) & (seen[:, :2] < 1).all(axis=1))


@dataclass(frozen=True, eq=False)
class Cloud:
    """Points of an object, or of its instances, in the world."""

    obj: Any
    frames: list[Floats]
    is_still: bool

    @cached_property
    def points(self) -> Floats:
        return np.concatenate(self.frames)

    @cached_property
    def is_dull(self) -> bool:
        """Whether it may be a floor, a wall or a panel of light."""
        infos = MaterialReader(Watches(1), Mode.PICTURES, "CYCLES", True).of_slots(self.obj)
        is_mesh = self.obj.type == "MESH" and is_only_mesh(self.obj)
        return is_mesh and self.is_still and _is_dull(self.frames[0], infos)


def subject_of(clouds: Sequence[Cloud], camera: ArtistsCamera | None) -> Floats:
    """Returns the points that decide the effect's size: none, if it is the whole frame."""
    slabs = [cloud for cloud in clouds if cloud.is_dull and is_flat(cloud.frames[0])]
    widths = {cloud: np.ptp(cloud.points, axis=0).max() for cloud in clouds}
    narrowest = min((widths[cloud] for cloud in clouds if cloud not in slabs), default=np.inf)
    clouds = [cloud for cloud in clouds if cloud not in slabs or widths[cloud] <= narrowest]
    framed = [cloud for cloud in clouds if camera and not camera.misses(cloud.points)]
    if not (camera and framed):
        return np.concatenate([cloud.points for cloud in clouds])
    parts: list[Floats] = [np.zeros((0, 3))]
    for cloud in framed:
        spans = np.min([camera.spans(points) for points in cloud.frames], axis=0)
        # Of smoke and strokes only the bounds are known, which are mostly empty.
        fills = is_only_mesh(cloud.obj) and (spans.max() if cloud.is_dull else spans.min()) > _FILLS
        if fills and not cloud.is_still:
            return parts[0]
        if not fills:
            seen = camera.project(cloud.points)
            # A large face may show where none of its corners does.
            is_coarse = not makes_instances(cloud.obj) and len(cloud.frames[0]) < _FEW_POINTS
            seen = seen[seen[:, 2] > 0] if is_coarse else seen[camera.shows(seen)]
            parts.append(camera.unproject(seen.clip(0, (1, 1, np.inf))))
    return np.concatenate(parts)


def is_scenery(obj: Any, extent: Extent, materials: Iterable[MaterialInfo]) -> bool:
    """Says whether it is still, opaque and far larger than the player, with no glowing pattern."""
    states: Any = extent.states
    changes = may_travel(obj) or extent.copied or len({shape for shape, _ in states}) > 1
    if changes or not is_only_mesh(obj) or sprite_settings(obj).form != "AUTO":
        return False
    wide = _WIDE * extent.view.options.screen.local_width
    return np.ptp(extent.tips[0], axis=0).max() > wide and _is_dull(extent.tips[0], materials)


def _is_dull(points: Floats, materials: Iterable[MaterialInfo]) -> bool:
    """Says whether it is broad and opaque, and glows only if it is a rectangle of one colour."""
    _, breadth, length = np.sort(np.ptp(points, axis=0))
    is_panel = len(np.unique(points, axis=0)) == 4
    return bool(breadth > length / 4) and all(
        info.opaque
        and not (info.refracts or info.keyed)
        and (not info.emits or (info.is_even and is_panel))
        for info in materials
    )


def is_flat(points: Floats) -> bool:
    spread = np.linalg.eigvalsh(np.cov(points.T, bias=True)).clip(0) ** 0.5
    return bool(spread[0] < _FLAT * spread[1])
