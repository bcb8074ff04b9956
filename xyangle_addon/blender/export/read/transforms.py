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
        self, objects: Iterable[ObjectOrBone], placement: Floats | None = None, guide: Any = None
    ) -> None:
        """Matrices are from the game, if it has a `placement` or a `guide` among the `objects`."""
        self._placement, self._guide = np.eye(4) if placement is None else placement, guide
        self._parents: dict[ObjectOrBone, tuple[ObjectOrBone | None, Any]] = {}
        """Parents come before their children."""
        for obj in objects:
            chain: dict[ObjectOrBone, tuple[ObjectOrBone | None, Any]] = {}
            link: ObjectOrBone | None = obj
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
        for obj in self._parents:
            armature = object_of(obj) if isinstance(obj, bpy.types.PoseBone) else None
            prefix = f"{obj.path_from_id()}." if armature else ""
            names = [name for name in _CHANNELS if prefix + name in animated[object_of(obj)]]
            for name in ("matrix" if armature else "matrix_world", *names):
                wanted.setdefault((armature, name), []).append(obj)
        for (armature, name), members in wanted.items():
            collection = armature.pose.bones if armature and armature.pose else bpy.data.objects
            self._columns.append(column := _Column(collection, name, members, ticks))
            for row, member in enumerate(members):
                self._recorded[member, name] = column.values[:, row].T

    def record(self, tick: int) -> None:
        for column in self._columns:
            column.record(tick)

    def channel(self, obj: ObjectOrBone, name: str) -> Floats:
        """Returns (size, ticks)."""
        if (recorded := self._recorded.get((obj, name))) is not None:
            return np.asarray(recorded)
        return np.array(getattr(obj, name), np.float32).T.reshape(-1, 1)

    def shown(self, obj: ObjectOrBone) -> Flags:
        """Says on which ticks no key or driver hides it. What is simply hidden is exported."""
        shown = np.ones(1, np.bool_)
        for name, wanted in _SHOWN_WHEN.items():
            if (flag := self._recorded.get((object_of(obj), name))) is not None:
                shown = shown & (flag[0] == wanted)
        return shown

    def matrix(self, obj: ObjectOrBone) -> Floats:
        """Returns (4, 3, ticks): three axes, then the origin."""
        owner = object_of(obj)
        if (world := self._worlds.get(owner)) is None:
            world = self._worlds[owner] = self.in_game(columns(self.channel(owner, "matrix_world")))
        if isinstance(obj, bpy.types.Object):
            return world
        return _product(world, columns(self.channel(obj, "matrix")))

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

    def signs(self, obj: ObjectOrBone) -> Floats:
        """Returns (3, ticks): the sign of each axis's scale in the world."""
        for link in self._still_to_do(obj, self._signs):
            self._signs[link] = mirror_signs(self.matrix(link)[:3], self._expected_signs(link))
        return self._signs[obj]

    def rotation(self, obj: ObjectOrBone) -> Floats:
        """Returns the axes of the world rotation, whatever the scale."""
        for link in self._still_to_do(obj, self._rotations):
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
        return self._rotations[obj]

    def _still_to_do(
        self, obj: ObjectOrBone | None, done: dict[ObjectOrBone, Floats]
    ) -> list[ObjectOrBone]:
        chain: dict[ObjectOrBone, None] = {}
        while obj is not None and obj not in done and obj not in chain:
            chain[obj] = None
            obj = self._parents[obj][0]
        return list(reversed(chain))

    def _own_signs(self, obj: ObjectOrBone) -> Floats:
        scale = self.channel(obj, "scale")
        if isinstance(obj, bpy.types.Object):
            scale = scale * self.channel(obj, "delta_scale")
        return np.where(scale < 0, np.float32(-1), np.float32(1))

    def _expected_signs(self, obj: ObjectOrBone) -> Floats:
        """A mirrored parent mirrors the same axis of its child, unless the inverse undoes it."""
        parent, offset = self._parents[obj]
        if parent not in self._signs:
            return self._own_signs(obj)
        inherited = self._signs[parent]
        if determinant(_directions(offset))[0] < 0:
            flipped = inherited * np.array([[-1], [1], [1]], np.float32)
            inherited = np.where(inherited.prod(axis=0) < 0, np.float32(1), flipped)
        return self._own_signs(obj) * inherited


def columns(flat: Floats) -> Floats:
    """Returns (4, 3, ticks) from Blender's sixteen numbers a tick."""
    return np.ascontiguousarray(flat.reshape(4, 4, -1)[:, :3])


def _product(outer: Floats, inner: Floats) -> Floats:
    return np.array([*compose(outer, inner[:3]), apply(outer, inner[3]) + outer[3]])


def _parent(obj: ObjectOrBone) -> tuple[ObjectOrBone | None, Any]:
    """Returns what it follows, and the fixed matrix between the two."""
    if isinstance(obj, bpy.types.PoseBone):
        rest = obj.bone.matrix_local
        if obj.parent is None:
            return object_of(obj), rest
        return obj.parent, obj.parent.bone.matrix_local.inverted_safe() @ rest
    if obj.parent and obj.parent_type != "VERTEX":
        bone = obj.parent_bone if obj.parent_type == "BONE" else ""
        return _bone_or_object(obj.parent, bone), obj.matrix_parent_inverse
    for child_of in obj.constraints:
        if isinstance(child_of, bpy.types.ChildOfConstraint):  # noqa: SIM102
            if child_of.target and child_of.enabled and child_of.influence:
                return _bone_or_object(child_of.target, child_of.subtarget), child_of.inverse_matrix
    return None, None


def _bone_or_object(target: bpy.types.Object, bone: str) -> ObjectOrBone:
    return (target.pose.bones.get(bone) if target.pose else None) or target


def _directions(matrix: Any) -> Floats:
    """Returns the axes of a fixed matrix, without their lengths."""
    return unit(np.array(matrix, np.float32)[:3, :3, None]).swapaxes(0, 1)


def _own_rotation(transforms: Transforms, obj: ObjectOrBone) -> Floats:
    mode = obj.rotation_mode
    turn: Any = (1.0, 0.0, 0.0, 0.0)
    for prefix in ("", "delta_") if isinstance(obj, bpy.types.Object) else ("",):
        if mode == "QUATERNION":
            turns = [transforms.channel(obj, f"{prefix}rotation_quaternion")]
        elif mode != "AXIS_ANGLE":
            angles = transforms.channel(obj, f"{prefix}rotation_euler")
            turns = [_about(np.eye(3)[:, k, None], angles[k]) for k in map("XYZ".index, mode)]
        elif not prefix:
            channel = transforms.channel(obj, "rotation_axis_angle")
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
