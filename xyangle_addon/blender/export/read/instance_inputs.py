"""What a particle or a geometry-nodes instance tells its material, such as its age."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np

from ....geometry.arrays import Floats
from .materials.nodes import all_nodes
from .meshes import read_attribute
from .stepper import SceneStepper
from .surfaces import PARTICLE, Surface


class InstanceInputs:
    """Each instance gets a row of four numbers for each of its surface's `inputs`."""

    def __init__(self, stepper: SceneStepper, makers: Iterable[Any]) -> None:
        self._stepper = stepper
        self._waiting: dict[Any, list[tuple[Floats, list[str]]]] = defaultdict(list)
        with_nodes = [m for m in makers if any(each.type == "NODES" for each in m.modifiers)]
        wanted = with_nodes if with_nodes and _any_material_asks() else []
        self._readers = {maker: self._new_reader(maker) for maker in wanted}

    def note(self, instance: Any, surface: Surface, rows: list[Floats]) -> None:
        if not (names := surface.inputs):
            return
        rows.append(row := np.zeros((len(names), 4), np.float32))
        scene, system = self._stepper.scene, instance.particle_system
        number = instance.persistent_id[0]
        # Only Cycles has Particle Info, and it tells a child particle nothing.
        if system and str(scene.render.engine) == "CYCLES" and number < len(system.particles):
            particle = system.particles[number]
            age = scene.frame_current - particle.birth_time
            told = {
                "Age": age,
                "Lifetime": particle.lifetime,
                "Index": number,
                "Size": particle.size,
            }
            row[:] = [[told.get(name.removeprefix(PARTICLE), 0)] for name in names]
        if not names[-1].startswith(PARTICLE):
            self._waiting[instance.parent.original].append((row, names))

    def finish_tick(self) -> list[Any]:
        """Fills in the attributes. Returns the instancers whose attributes cannot be read."""
        waiting, self._waiting = self._waiting, defaultdict(list)
        return [maker for maker, rows in waiting.items() if not self._fill(maker, rows)]

    def _fill(self, maker: Any, rows: list[tuple[Floats, list[str]]]) -> bool:
        if maker not in self._readers:
            return False
        mesh: Any = self._readers[maker].evaluated_get(self._stepper.depsgraph).data
        wanted = {name for _, names in rows for name in names if not name.startswith(PARTICLE)}
        if len(mesh.vertices) != len(rows) or not wanted <= {*mesh.attributes.keys()}:
            return False
        columns = {}
        for name in wanted:
            values = read_attribute(mesh.attributes[name]).reshape(len(rows), -1)
            columns[name] = column = np.ones((len(rows), 4), np.float32)
            column[:, : 3 if values.shape[1] == 1 else values.shape[1]] = values[:, :4]
        for place, (row, names) in enumerate(rows):
            for line, name in zip(row, names, strict=True):
                line[:] = columns[name][place] if name in columns else line
        return True

    def _new_reader(self, maker: Any) -> Any:
        """Makes a mesh with a vertex for each instance, since Python cannot read an instance's
        attributes before Blender 4.5."""
        afterwards = self._stepper.afterwards
        tree: Any = bpy.data.node_groups.new("XYangle", "GeometryNodeTree")
        afterwards.callback(bpy.data.node_groups.remove, tree)
        tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
        info = tree.nodes.new("GeometryNodeObjectInfo")
        info.inputs["Object"].default_value = maker
        output = info.outputs["Geometry"]
        steps = ("GeometryNodeInstancesToPoints", "GeometryNodePointsToVertices", "NodeGroupOutput")
        for node in map(tree.nodes.new, steps):
            tree.links.new(output, node.inputs[0])
            output = next(iter(node.outputs), None)
        mesh = bpy.data.meshes.new("XYangle")
        afterwards.callback(bpy.data.meshes.remove, mesh)
        reader: Any = bpy.data.objects.new("XYangle", mesh)
        afterwards.callback(bpy.data.objects.remove, reader)
        reader.modifiers.new("XYangle", "NODES").node_group = tree
        self._stepper.scene.collection.objects.link(reader)
        return reader


def _any_material_asks() -> bool:
    nodes = all_nodes(*(material.node_tree for material in bpy.data.materials))
    return any(getattr(node, "attribute_type", "GEOMETRY") != "GEOMETRY" for node in nodes)
