"""What the scene gives every render: its lamps, its world and its effects."""

from collections.abc import Iterable
from typing import Any

import bpy

from ...common.animation import animated_paths
from ..obstacles import Obstacle
from ..read.materials.nodes import Wire, follow, upstream

_WORKBENCH = "BLENDER_WORKBENCH"
_TONES = ("view_settings", "cycles.film_exposure")
_PASS_THROUGH = {
    *("COMPOSITE", "DENOISE", "FRAME", "GROUP_OUTPUT", "GROUP_INPUT", "OUTPUT_FILE", "REROUTE"),
    *("R_LAYERS", "VIEWER"),
}


class RenderConditions:
    def __init__(
        self, scene: Any, layer: bpy.types.ViewLayer, objects: Iterable[Any], instanced_lamps: bool
    ) -> None:
        self.lamps = [
            lamp
            for lamp in objects
            if lamp.type == "LIGHT"
            and (not lamp.hide_render or "hide_render" in animated_paths(lamp))
        ]
        world = _world_wires(scene.world)
        is_workbench = scene.render.engine == _WORKBENCH
        has_sky = any(wire.kind.startswith("TEX_") for wire in world)
        self.has_lamps = bool(self.lamps) or instanced_lamps or has_sky or is_workbench
        """An environment or a sky counts as one, and so does Workbench's own light."""
        trees = {wire.node.id_data for wire in world}
        self.lamps_change = (
            instanced_lamps or any(map(_moves, self.lamps)) or any(map(animated_paths, trees))
        )
        self.composites = bool(scene.render.use_compositing and _alters(compositor(scene)))
        self.tones_change = any(path.startswith(_TONES) for path in animated_paths(scene))
        self.obstacle = self._obstacle(scene, layer)
        """What keeps all but plain images from being Live."""

    def _obstacle(self, scene: Any, layer: bpy.types.ViewLayer) -> Obstacle | None:
        if self.composites or scene.render.use_motion_blur or scene.render.use_freestyle:
            return Obstacle.SCENE_EFFECTS
        if scene.render.engine == _WORKBENCH:
            return Obstacle.WORKBENCH
        if layer.material_override:
            return Obstacle.OVERRIDE
        return Obstacle.KEYED_TONES if self.tones_change else None


def compositor(scene: Any) -> Any:
    if bpy.app.version >= (5, 0):
        return scene.compositing_node_group
    return scene.node_tree if scene.use_nodes else None


def _alters(tree: Any) -> bool:
    return tree is not None and any(
        node.type not in _PASS_THROUGH and not node.mute and any(o.is_linked for o in node.outputs)
        for node in tree.nodes
    )


def _world_wires(world: Any) -> list[Wire]:
    uses_nodes = world and (bpy.app.version >= (5, 0) or world.use_nodes) and world.node_tree
    output = world.node_tree.get_output_node("ALL") if uses_nodes else None
    return list(upstream(follow(output.inputs["Surface"]))) if output else []


def _moves(thing: Any) -> bool:
    if thing is None:
        return False
    blocks = (thing, thing.data, getattr(thing.data, "node_tree", None))
    return any(map(animated_paths, blocks)) or bool(thing.constraints) or _moves(thing.parent)
