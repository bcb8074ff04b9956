"""What the exported objects need from the rest of the file, and what is only in the way."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import bpy

from ...common.animation import animated_paths, driven_curves

_SIMULATIONS = {"CLOTH", "SOFT_BODY", "PARTICLE_SYSTEM", "DYNAMIC_PAINT", "FLUID"}


class Dependencies:
    def __init__(self, scene: bpy.types.Scene, objects: Sequence[bpy.types.Object]) -> None:
        self._scene = scene
        users = bpy.data.user_map()
        self.blocks: list[Any] = _with_node_trees(users)
        self._uses = defaultdict(list)
        for block, its_users in users.items():
            for user in its_users:
                self._uses[user].append(block)
        self.needed = self._reach(objects)

    def simulation_start(self) -> int | None:
        """The frame from which a simulation that moves the objects has to be played."""
        starts = []
        for block in self.needed:
            if not isinstance(block, bpy.types.Object):
                continue
            world = self._scene.rigidbody_world
            if block.rigid_body and world and world.point_cache:
                starts.append(world.point_cache.frame_start)
            for modifier in block.modifiers:
                if modifier.type in _SIMULATIONS or getattr(modifier, "bakes", None):
                    starts.append(self._scene.frame_start)
                    simulation = getattr(modifier, "particle_system", modifier)
                    if cache := getattr(simulation, "point_cache", None):
                        starts.append(cache.frame_start)
        return min(starts, default=None)

    def that_may_show(self) -> set[Any]:
        """All that the objects need, and what lights or pushes them."""
        others = (o for o in self._scene.objects if o.type == "LIGHT" or _takes_part_in_physics(o))
        return self.needed | self._reach(filter(None, [self._scene.world, *others]))

    def costly_bystanders(self) -> list[bpy.types.Object]:
        """Objects that slow each frame and that provably change nothing in the export."""
        costly = [
            other
            for other in self._scene.objects
            if other not in self.needed and _is_costly(other) and _can_switch_off(other)
        ]
        if not costly:
            return []
        kept = self.needed | self._reach(filter(_takes_part_in_physics, self._scene.objects))
        if _scripts_may_read_anything([self._scene, *kept]):
            return []
        return [other for other in costly if other not in kept]

    def _reach(self, roots: Iterable[Any]) -> set[Any]:
        reached: set[Any] = set()
        waiting = list(roots)
        while waiting:
            block = waiting.pop()
            if block in reached or isinstance(block, bpy.types.Scene):
                continue
            reached.add(block)
            waiting += self._uses.get(block, ())
            if isinstance(block, bpy.types.Object) and repeats_children(block):
                waiting += block.children
        return reached


def repeats_children(parent: bpy.types.Object | None) -> bool:
    return parent is not None and parent.instance_type in {"VERTS", "FACES"}


def _with_node_trees(blocks: Iterable[Any]) -> list[Any]:
    """A material's node tree has its own animation, but is listed nowhere."""
    return [part for block in blocks for part in (block, getattr(block, "node_tree", None)) if part]


def _is_costly(other: bpy.types.Object) -> bool:
    return bool(other.modifiers or other.pose or getattr(other.data, "shape_keys", None))


def _can_switch_off(other: bpy.types.Object) -> bool:
    return (
        other.mode == "OBJECT"
        and not other.hide_viewport
        and "hide_viewport" not in animated_paths(other)
    )


def _takes_part_in_physics(other: bpy.types.Object) -> bool:
    return bool(
        other.rigid_body
        or other.rigid_body_constraint
        or (other.field and other.field.type != "NONE")
        or any(m.type in {"COLLISION", "DYNAMIC_PAINT", "FLUID"} for m in other.modifiers)
    )


def has_frame_handlers() -> bool:
    """Says whether a script in the file runs on each frame. It may change anything."""
    handlers = (*bpy.app.handlers.frame_change_pre, *bpy.app.handlers.frame_change_post)
    modules = (getattr(handler, "__module__", None) for handler in handlers)
    return any(name in (None, "__main__") or f"{name}.py" in bpy.data.texts for name in modules)


def _scripts_may_read_anything(blocks: Iterable[Any]) -> bool:
    """Python in a driver or in the file's own frame handler reads objects without declaring it."""
    return has_frame_handlers() or any(
        curve.driver.type == "SCRIPTED" and not curve.driver.is_simple_expression
        for block in _with_node_trees(blocks)
        for curve in driven_curves(block)
    )
