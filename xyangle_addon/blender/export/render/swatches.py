"""The colour that the scene's lamps give a material, at many places and angles in one bake."""

from typing import Any

import bpy
import numpy as np

from ....geometry.arrays import Floats
from ..read.materials.looks import MaterialInfo
from ..read.materials.nodes import follow, material_output, upstream
from ..read.meshes import read_attribute
from .studio import Light, Studio

_LIGHT = Light(needs_engine=False, samples=16)
_SIDE = 0.002
"""Of a swatch, in Blender units."""


def lit_colours(
    studio: Studio, look: MaterialInfo | None, places: Floats, normals: Floats, eye: Floats
) -> Floats:
    """(2, n, 3): linear, then as displayed from 0 to 255. Without a look, of matt white.

    Swatches cast no shadow, so neither do Live faces.
    """
    both = np.concatenate([places, normals], axis=1).round(3) + 0.0
    distinct, which = np.unique(both, axis=0, return_inverse=True)
    material = look and (studio.fingerprint(look.material).digest if look.material else "default")
    key = (material if look else "white", distinct.tobytes(), eye.tolist())
    found: Floats = studio.cached(key, _LIGHT, lambda: _bake(studio, look, distinct, eye))
    return found[:, which.ravel()]


def _bake(studio: Studio, look: MaterialInfo | None, swatches: Floats, eye: Floats) -> Floats:
    place, normal = swatches[:, :3], swatches[:, 3:]
    across = np.cross(normal, np.eye(3)[np.abs(normal).argmin(axis=1)])
    across *= _SIDE / np.linalg.norm(across, axis=1, keepdims=True)
    along = np.cross(normal, across)
    corners = place[:, None] + np.stack([across, along, -across - along], axis=1)
    mesh: Any = studio.own(bpy.data.meshes.new("XYangle"))
    triangles = np.arange(3 * len(place)).reshape(-1, 3)
    mesh.from_pydata(corners.reshape(-1, 3).tolist(), [], triangles.tolist())
    mesh.materials.append(_opaque(studio, look))
    mesh.color_attributes.active_color = mesh.color_attributes.new("Lit", "FLOAT_COLOR", "POINT")
    sheet: Any = studio.own(bpy.data.objects.new("XYangle", mesh))
    sheet.visible_shadow = sheet.visible_diffuse = sheet.visible_glossy = False
    sheet.visible_transmission = False

    studio.show([sheet], _LIGHT)
    scene = studio.scene
    scene.camera.location, scene.camera.data.type = eye.tolist(), "PERSP"
    scene.render.bake.view_from = "ACTIVE_CAMERA"
    chosen: dict[str, Any] = {"active_object": sheet, "object": sheet, "selected_objects": [sheet]}
    layer = scene.view_layers[studio.stage.layer.name]
    light = {"DIRECT", "INDIRECT", "DIFFUSE", "GLOSSY", "TRANSMISSION", "EMIT"}
    bake: Any = bpy.ops.object.bake
    with bpy.context.temp_override(scene=scene, view_layer=layer, **chosen), studio.at_work():
        layer.update()
        sheet.select_set(True, view_layer=layer)
        bake(
            type="COMBINED", pass_filter=light, target="VERTEX_COLORS", use_selected_to_active=False
        )
    linear = read_attribute(mesh.color_attributes["Lit"]).reshape(-1, 3, 4).mean(axis=1)[:, :3]
    return np.array([linear, studio.displayed(linear)], np.float32)


def _opaque(studio: Studio, look: MaterialInfo | None) -> Any:
    """The Explod's alpha does the fading, so a plain material is baked without its own."""
    if look and (look.traits.opaque or look.material is None):
        return look.material
    original = look.material if look else None
    material: Any = studio.own(original.copy() if original else bpy.data.materials.new("XYangle"))
    if bpy.app.version < (5, 0):
        material.use_nodes = True
    tree, surface = (
        material.node_tree,
        material_output(material, studio.stage.scene.render.engine).inputs["Surface"],
    )
    tree.animation_data_clear()
    kinds = {"BSDF_PRINCIPLED", "BSDF_DIFFUSE"} if look else ()
    wires = (wire for wire in upstream(follow(surface)) if wire.kind in kinds and not wire.groups)
    if shader := next((wire.node for wire in wires), None):
        if alpha := shader.inputs.get("Alpha"):
            for link in alpha.links:
                tree.links.remove(link)
            alpha.default_value = 1
    else:
        shader = tree.nodes.new("ShaderNodeBsdfDiffuse")
        shader.inputs["Color"].default_value = (*((look and look.colour) or (1, 1, 1)), 1)
    tree.links.new(shader.outputs[0], surface)
    return material
