"""Where a group of Frames objects is on each tick, and the point that its pictures travel with."""

import numpy as np

from ....geometry.arrays import Floats
from ....geometry.tracks import last_known
from ....mugen.engine import Screen
from ..decide.groups import Group
from ..read.reading import Reading
from ..render.shot import Moment

AROUND = 2.0
"""Pixels by which something must reach both behind the player and before him, to be split."""

_PLAYER = np.array([(-25, -110), (25, 0)])
"""About where a character stands, at a localcoord of 320."""
_REACH = 2.0
"""Screens across which something may be seen, wherever he stands."""
_STEADIER = 0.9
"""The most that its bounds may move about its origin, as a share of their move on the screen."""


class Bounds:
    def __init__(self, reading: Reading, group: Group) -> None:
        view, self._frames = reading.view, reading.recording.frames
        own = [reading.recording.extents[obj] for obj in group.objects]
        present = np.array([extent.present for extent in own])
        boxes = np.array([extent.on_screen for extent in own])
        low = np.where(present[..., None], boxes[:, :, 0], np.inf).min(axis=0)
        high = np.where(present[..., None], boxes[:, :, 1], -np.inf).max(axis=0)
        centre, half = view.screen_box.mean(axis=0), np.ptp(view.screen_box, axis=0) / 2
        half *= 1 if view.is_framed else _REACH
        self.reach = np.array([centre - half, centre + half])
        self.boxes = np.stack([low, high], axis=1).clip(*self.reach)
        """(ticks, 2, 2) on the screen."""
        self.near, self.far = _depths(reading, group.objects)
        self.present = ((low < self.reach[1]) & (high > self.reach[0])).all(axis=1)
        self.present &= self.far > view.nearest
        body = _PLAYER * view.options.screen.local_width / Screen().local_width
        over = ((self.boxes[:, 0] < body[1]) & (self.boxes[:, 1] > body[0])).all(axis=1)
        self.split = self.present & over & (self.near < -AROUND) & (self.far > AROUND)
        """The ticks on which it surrounds the player, and has a picture on each side of him."""
        self.split &= group.given.priority is None and not view.lens
        self.anchors = self._anchors(reading, group)[last_known(self.present)]

    def moment(self, tick: int, frame: float) -> Moment:
        """Returns the moment of a picture that shows this frame, and is due on this tick."""
        before = int(np.searchsorted(self._frames, frame, "right")) - 1
        round_it = [before, before + (self._frames[before] != frame)]
        ticks = [each if self.present[each] else tick for each in round_it]
        anchors = self.anchors[ticks]
        anchor = np.array([np.interp(frame, self._frames[ticks], axis) for axis in anchors.T])
        return Moment(frame, ticks, anchors, anchor)

    def box(self, moment: Moment) -> Floats:
        corners = self.boxes[moment.ticks].reshape(-1, 2)
        return np.array([corners.min(axis=0), corners.max(axis=0)])

    def _anchors(self, reading: Reading, group: Group) -> Floats:
        """Follows the objects' origins, unless their faces and particles stay behind."""
        extents, present = reading.recording.extents, self.present
        anchors = np.mean([extents[obj].matrix[:, 3] for obj in group.objects], axis=0)
        if not present.any():
            return np.asarray(anchors)
        boxes, origins = self.boxes[present], reading.view.project(anchors[present])
        ways = (boxes, boxes - origins[:, None])
        in_world, following = (np.square(np.diff(each, axis=0)).sum() for each in ways)
        if following > _STEADIER * in_world:
            anchors[:] = anchors[present.argmax()]
        anchors[:, :2] = anchors[:, :2].clip(*(4 * self.reach))
        near, far = _depths(reading, group.touching)
        middle = np.where(present, (near + far) / 2, 0)
        if reading.view.lens:  # So near the screen, the engine's own perspective changes nothing.
            anchors[:] = (0, 0, 1)
        elif self.split.any() or ((near <= 0) & (far >= 0))[present].all():
            anchors[:, 2] = 0
        elif len(group.touching) > len(group.objects):
            anchors[:, 2] = middle
        else:  # The origins move more simply than the bounds.
            anchors[:, 2] += (middle - anchors[:, 2])[present].mean().round()
        anchors[:, 2] = np.maximum(anchors[:, 2], reading.view.nearest / 2)
        return np.asarray(anchors)


def _depths(reading: Reading, objects: list[object]) -> tuple[Floats, Floats]:
    """Returns the least and the greatest z on each tick."""
    extents = [reading.recording.extents[obj] for obj in objects]
    present = np.array([extent.present for extent in extents])[..., None]
    depths = np.array([extent.tips[..., 2] for extent in extents])
    nearest, farthest = np.where(present, depths, 1e9), np.where(present, depths, -1e9)
    return nearest.min(axis=(0, 2)), farthest.max(axis=(0, 2))
