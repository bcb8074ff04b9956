"""World transforms of objects and bones, with the channels that say what a matrix cannot."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import bpy
import numpy as np

from ....geometry import quaternions
from ....geometry.arrays import Flags, Floats
from ....geometry.decompose import apply, compose, determinant, mirror_signs, true_rotation, unit
from ...common.animation import animated_paths
from .source import ObjectOrBone, object_of

PLACING_PATHS = ("location", "rotation_", "scale", "delta_", "constraints", "pose.", "xyangle")
"""Keys on these paths of an object change nothing in a render but its matrix or its mesh."""

_SHOWN_WHEN = {"hide_render": False, "hide_viewport": False, "visible_camera": True}
_CHANNELS = {
    "scale": 3,
    "delta_scale": 3,
    "rotation_euler": 3,
    "rotation_quaternion": 4,
    "rotation_axis_angle": 4,
    "delta_rotation_euler": 3,
    "delta_rotation_quaternion": 4,
    "color": 4,
    **dict.fromkeys(_SHOWN_WHEN, 1),
}


class _Column:
    """One property of some members of a Blender collection, read with one call a tick."""

    def __init__(
        self, collection: Any, name: str, members: Sequence[ObjectOrBone], ticks: int
    ) -> None:
        size = _CHANNELS.get(name, 16)
        kind: Any = np.bool_ if size == 1 else np.float32
        places = {member: place for place, member in enumerate(collection)}
        self._collection, self._name = collection, name
        self._rows = np.array([places[member] for member in members])
        self._all = np.empty((len(places), size), kind)
        self._flat = self._all.reshape(-1)
        self.values = np.empty((ticks, len(members), size), kind)

    def record(self, tick: int) -> None:
        self._collection.foreach_get(self._name, self._flat)
        self._all.take(self._rows, axis=0, out=self.values[tick], mode="clip")


class Transforms:
    """Arrays have ticks last, as geometry.decompose wants, and one tick where nothing changes.

    Without `watch` and `record` it describes the present frame.
    """

    def __init__(
        self, things: Iterable[ObjectOrBone], placement: Floats | None = None, guide: Any = None
    ) -> None:
        """Matrices are from the game, if it has a `placement` or a `guide` among the `things`."""
        self._placement, self._guide = np.eye(4) if placement is None else placement, guide
        self._parents: dict[ObjectOrBone, tuple[ObjectOrBone | None, Any]] = {}
        """Parents come before their children."""
        for thing in things:
            chain: dict[ObjectOrBone, tuple[ObjectOrBone | None, Any]] = {}
            link: ObjectOrBone | None = thing
            while link is not None and link not in self._parents and link not in chain:
                chain[link] = _parent(link)
                link = chain[link][0]
            self._parents.update(reversed(chain.items()))
        self._columns: list[_Column] = []
        self._recorded: dict[tuple[ObjectOrBone, str], Any] = {}
        self._worlds: dict[ObjectOrBone, Floats] = {}
        self._signs: dict[ObjectOrBone, Floats] = {}
        self._rotations: dict[ObjectOrBone, Floats] = {}

    def watch(self, ticks: int) -> None:
        wanted: dict[tuple[bpy.types.Object | None, str], list[ObjectOrBone]] = {}
        animated = {owner: animated_paths(owner) for owner in set(map(object_of, self._parents))}
        for thing in self._parents:
            armature = object_of(thing) if isinstance(thing, bpy.types.PoseBone) else None
            prefix = f"{thing.path_from_id()}." if armature else ""
            names = [name for name in _CHANNELS if prefix + name in animated[object_of(thing)]]
            for name in ("matrix" if armature else "matrix_world", *names):
                wanted.setdefault((armature, name), []).append(thing)
        for (armature, name), members in wanted.items():
            collection = armature.pose.bones if armature and armature.pose else bpy.data.objects
            self._columns.append(column := _Column(collection, name, members, ticks))
            for row, member in enumerate(members):
                self._recorded[member, name] = column.values[:, row].T

    def record(self, tick: int) -> None:
        for column in self._columns:
            column.record(tick)

    def channel(self, thing: ObjectOrBone, name: str) -> Floats:
        """Returns (size, ticks)."""
        if (recorded := self._recorded.get((thing, name))) is not None:
            return np.asarray(recorded)
        return np.array(getattr(thing, name), np.float32).T.reshape(-1, 1)

    def shown(self, thing: ObjectOrBone) -> Flags:
        """Says on which ticks no key or driver hides it. What is simply hidden is exported."""
        shown = np.ones(1, np.bool_)
        for name, wanted in _SHOWN_WHEN.items():
            if (flag := self._recorded.get((object_of(thing), name))) is not None:
                shown = shown & (flag[0] == wanted)
        return shown

    def matrix(self, thing: ObjectOrBone) -> Floats:
        """Returns (4, 3, ticks): three axes, then the origin."""
        owner = object_of(thing)
        if (world := self._worlds.get(owner)) is None:
            world = self._worlds[owner] = self.in_game(columns(self.channel(owner, "matrix_world")))
        if isinstance(thing, bpy.types.Object):
            return world
        return _product(world, columns(self.channel(thing, "matrix")))

    def in_game(self, matrix: Floats, ticks: Any = slice(None)) -> Floats:
        if self._to_game is None:
            return matrix
        return _product(self._to_game[..., ticks] if self._guide else self._to_game, matrix)

    @cached_property
    def _to_game(self) -> Floats | None:
        flat = self.channel(self._guide, "matrix_world").T if self._guide else self._placement.T
        inverses = np.linalg.inv(flat.reshape(-1, 4, 4).astype(np.float64)).astype(np.float32)
        is_needed = self._guide or (inverses != np.eye(4)).any()
        return columns(inverses.reshape(-1, 16).T) if is_needed else None

    def signs(self, thing: ObjectOrBone) -> Floats:
        """Returns (3, ticks): the sign of each axis's scale in the world."""
        for link in self._still_to_do(thing, self._signs):
            self._signs[link] = mirror_signs(self.matrix(link)[:3], self._expected_signs(link))
        return self._signs[thing]

    def rotation(self, thing: ObjectOrBone) -> Floats:
        """Returns the axes of the world rotation, whatever the scale."""
        for link in self._still_to_do(thing, self._rotations):
            parent, offset = self._parents[link]
            guess: Floats = _own_rotation(self, link) * self._own_signs(link)[:, None]
            if parent in self._rotations:
                above = self._rotations[parent] * self.signs(parent)[:, None]
                guess = compose(above, compose(_directions(offset), guess))
            elif self._to_game is not None:
                guess = compose(np.array(list(map(unit, self._to_game[:3]))), guess)
            axes = self.matrix(link)[:3] * self.signs(link)[:, None]
            guess = np.broadcast_to(guess * self._expected_signs(link)[:, None], axes.shape)
            self._rotations[link] = true_rotation(axes, guess)
        return self._rotations[thing]

    def _still_to_do(
        self, thing: ObjectOrBone | None, done: dict[ObjectOrBone, Floats]
    ) -> list[ObjectOrBone]:
        chain: dict[ObjectOrBone, None] = {}
        while thing is not None and thing not in done and thing not in chain:
            chain[thing] = None
            thing = self._parents[thing][0]
        return list(reversed(chain))

    def _own_signs(self, thing: ObjectOrBone) -> Floats:
        scale = self.channel(thing, "scale")
        if isinstance(thing, bpy.types.Object):
            scale = scale * self.channel(thing, "delta_scale")
        return np.where(scale < 0, np.float32(-1), np.float32(1))

    def _expected_signs(self, thing: ObjectOrBone) -> Floats:
        """A mirrored parent mirrors the same axis of its child, unless the inverse undoes it."""
        parent, offset = self._parents[thing]
        if parent not in self._signs:
            return self._own_signs(thing)
        inherited = self._signs[parent]
        if determinant(_directions(offset))[0] < 0:
            flipped = inherited * np.array([[-1], [1], [1]], np.float32)
            inherited = np.where(inherited.prod(axis=0) < 0, np.float32(1), flipped)
        return self._own_signs(thing) * inherited


def columns(flat: Floats) -> Floats:
    """Returns (4, 3, ticks) from Blender's sixteen numbers a tick."""
    return np.ascontiguousarray(flat.reshape(4, 4, -1)[:, :3])


def _product(outer: Floats, inner: Floats) -> Floats:
    return np.array([*compose(outer, inner[:3]), apply(outer, inner[3]) + outer[3]])


def _parent(thing: ObjectOrBone) -> tuple[ObjectOrBone | None, Any]:
    """Returns what it follows, and the fixed matrix between the two."""
    if isinstance(thing, bpy.types.PoseBone):
        rest = thing.bone.matrix_local
        if thing.parent is None:
            return object_of(thing), rest
        return thing.parent, thing.parent.bone.matrix_local.inverted_safe() @ rest
    if thing.parent and thing.parent_type != "VERTEX":
        bone = thing.parent_bone if thing.parent_type == "BONE" else ""
        return _bone_or_object(thing.parent, bone), thing.matrix_parent_inverse
    for child_of in thing.constraints:
        if isinstance(child_of, bpy.types.ChildOfConstraint):  # noqa: SIM102
            if child_of.target and child_of.enabled and child_of.influence:
                return _bone_or_object(child_of.target, child_of.subtarget), child_of.inverse_matrix
    return None, None


def _bone_or_object(target: bpy.types.Object, bone: str) -> ObjectOrBone:
    return (target.pose.bones.get(bone) if target.pose else None) or target


def _directions(matrix: Any) -> Floats:
    """Returns the axes of a fixed matrix, without their lengths."""
    return unit(np.array(matrix, np.float32)[:3, :3, None]).swapaxes(0, 1)


def _own_rotation(transforms: Transforms, thing: ObjectOrBone) -> Floats:
    mode = thing.rotation_mode
    turn: Any = (1.0, 0.0, 0.0, 0.0)
    for prefix in ("", "delta_") if isinstance(thing, bpy.types.Object) else ("",):
        if mode == "QUATERNION":
            turns = [transforms.channel(thing, f"{prefix}rotation_quaternion")]
        elif mode != "AXIS_ANGLE":
            angles = transforms.channel(thing, f"{prefix}rotation_euler")
            turns = [_about(np.eye(3)[:, k, None], angles[k]) for k in map("XYZ".index, mode)]
        elif not prefix:
            channel = transforms.channel(thing, "rotation_axis_angle")
            turns = [_about(unit(channel[1:]), channel[0])]
        else:
            turns = []
        for then in turns:
            turn = quaternions.product(then, turn)
    parts = np.array(turn, np.float32)
    parts /= np.maximum(np.linalg.norm(parts, axis=0), 1e-12)
    return np.array(quaternions.matrix_rows(*parts)).swapaxes(0, 1)


def _about(axis: Floats, angle: Floats) -> Floats:
    return np.array([np.cos(angle / 2), *(axis * np.sin(angle / 2))])
