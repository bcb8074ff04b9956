"""What the scene gives every render: its lamps, its world, its colours and its compositor."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ...common.animation import Watches, animated_paths
from ...common.compat import HAS_WHITE_BALANCE, compositor, nodes_in_use
from ...scene.content import may_travel
from .materials.nodes import all_nodes, follow, upstream
from .materials.reader import plays_images
from .source import can_deform, makes_instances
from .transforms import PLACING_PATHS

TRUE_COLOURS = {
    "view_transform": "Standard",
    "look": "None",
    "exposure": 0,
    "gamma": 1,
    "use_curve_mapping": False,
    **({"use_white_balance": False} if HAS_WHITE_BALANCE else {}),
}
"""The view settings that change nothing."""

_TONES = ("view_settings", "cycles.film_exposure")
_DEFAULT_WORLD = 0.051
_PASS_THROUGH = {
    *("COMPOSITE", "DENOISE", "FRAME", "GROUP", "GROUP_OUTPUT", "GROUP_INPUT", "OUTPUT_FILE"),
    *("REROUTE", "R_LAYERS", "VIEWER"),
}


class RenderConditions:
    def __init__(self, scene: Any, layer: Any, objects: Iterable[Any], watches: Watches) -> None:
        """`objects` are all of the scene that is in a collection which renders."""
        objects, render = list(objects), scene.render
        self.engine: str = render.engine
        self.has_cycles = hasattr(scene, "cycles")
        """The author may have turned that add-on off."""
        self.lamps = [
            lamp
            for lamp in objects
            if lamp.type == "LIGHT"
            and (not lamp.hide_render or "hide_render" in animated_paths(lamp))
        ]
        self.force_fields = [each for each in objects if each.field and each.field.type != "NONE"]
        is_known_engine = self.engine == "CYCLES" or self.engine.startswith("BLENDER_EEVEE")
        self.gives_light = bool(self.lamps) or not (is_known_engine and _is_default(scene.world))
        """Workbench has a light of its own."""
        self.surfaces_give_light = self.engine == "CYCLES" or scene.eevee.use_raytracing
        self.compositor = compositor(scene) if render.use_compositing else None
        nodes = (node for node in all_nodes(self.compositor) if not node.mute)
        if not any(
            n.type not in _PASS_THROUGH and any(o.is_linked for o in n.outputs) for n in nodes
        ):
            self.compositor = None
        self.tones_change = any(path.startswith(_TONES) for path in animated_paths(scene))
        moving = (o for o in objects if may_travel(o) or can_deform(o) or makes_instances(o))
        self.changes_neighbours = (
            bool(render.use_motion_blur and any(moving)) or render.use_freestyle
        )
        """A frame then shows more than the objects as they are on it."""
        self.is_ordinary = is_known_engine and not (
            self.compositor
            or self.changes_neighbours
            or self.tones_change
            or layer.material_override
        )
        """Each surface is drawn by its own material alone, and always in the same way."""

        lights = [*filter(None, [scene.world]), *(lamp.data for lamp in self.lamps)]
        light_nodes = list(all_nodes(*map(nodes_in_use, lights)))
        other_nodes = list(all_nodes(self.compositor, nodes_in_use(layer.material_override)))
        self.plays_images = any(map(plays_images, light_nodes + other_nodes))
        lights += [*self.lamps, *dict.fromkeys(node.id_data for node in light_nodes)]
        others = [scene, *dict.fromkeys(node.id_data for node in other_nodes)]
        self.keyed_light = [row for each in lights for row in watches.add_all(each, PLACING_PATHS)]
        self.keyed = self.keyed_light + [row for each in others for row in watches.add_all(each)]
        """Each animated value of all the above on each tick, but for where the lamps are."""


def view_tones(scene: Any) -> dict[str, object]:
    return {name: getattr(scene.view_settings, name) for name in TRUE_COLOURS}


def film_exposure(scene: Any) -> float:
    return float(scene.cycles.film_exposure) if scene.render.engine == "CYCLES" else 1


def shows_true_colours(scene: Any) -> bool:
    return film_exposure(scene) == 1 and view_tones(scene) == TRUE_COLOURS


def compresses_highlights(scene: Any) -> bool:
    return bool(scene.view_settings.view_transform.startswith(("AgX", "Filmic", "ACES")))


def _is_default(world: Any) -> bool:
    """Says whether the world is one even colour, and no brighter than a new world."""
    if world is None:
        return True
    if (tree := nodes_in_use(world)) is None:
        return bool(max(world.color) <= _DEFAULT_WORLD)
    output = tree.get_output_node("ALL")
    wires = list(upstream(follow(output.inputs["Surface"]))) if output else []
    if [wire.kind for wire in wires] != ["BACKGROUND"]:
        return not wires
    colour, strength = (wires[0].node.inputs[place].default_value for place in (0, 1))
    return bool(np.max(colour[:3]) * strength <= _DEFAULT_WORLD and not animated_paths(tree))
