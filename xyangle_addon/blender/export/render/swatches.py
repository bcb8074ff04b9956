"""The colour that the scene's lamps give a material, at many places and angles in one bake."""

from typing import Any

import bpy
import numpy as np

from ....geometry.arrays import Floats
from ...common.compat import turn_nodes_on
from ..game_view import transformed
from ..read.materials.reader import MaterialInfo
from ..read.meshes import read_attribute
from .film import rendering
from .studio import Studio
from .style import RenderStyle

_STYLE = RenderStyle()
_SIDE = 0.002
"""Of a swatch, in Blender units."""


def lit_colours(
    studio: Studio, info: MaterialInfo | None, places: Floats, normals: Floats
) -> Floats:
    """Returns (2, n, 3): linear, then as displayed from 0 to 255. Without `info`, of matt white.

    The places and normals are in the screen frame. Swatches cast no shadow.
    """
    matrix = studio.reading.view.to_scene
    eye = transformed(studio.reading.view.eye[None], matrix)[0]
    turned = normals @ matrix[:3, :3].T / np.linalg.norm(matrix[:3, 0])
    both = np.concatenate([transformed(places, matrix), turned], axis=1).round(3) + 0.0
    distinct, which = np.unique(both, axis=0, return_inverse=True)
    material = info and (studio.fingerprint(info.material).digest if info.material else "default")
    key = (material if info else "white", distinct, eye, *_lamp_places(studio))
    found: Floats = studio.cached(key, lambda: [_bake(studio, info, distinct, eye)])[0]
    return found[:, which.ravel()]


def _lamp_places(studio: Studio) -> list[Floats]:
    return [np.array(lamp.matrix_world) for lamp in studio.reading.conditions.lamps]


def _bake(studio: Studio, info: MaterialInfo | None, swatches: Floats, eye: Floats) -> Floats:
    place, normal = swatches[:, :3], swatches[:, 3:]
    across = np.cross(normal, np.eye(3)[np.abs(normal).argmin(axis=1)])
    across *= _SIDE / np.linalg.norm(across, axis=1, keepdims=True)
    along = np.cross(normal, across)
    corners = place[:, None] + np.stack([across, along, -across - along], axis=1)
    mesh: Any = studio.own(bpy.data.meshes.new("XYangle"))
    triangles = np.arange(3 * len(place)).reshape(-1, 3)
    mesh.from_pydata(corners.reshape(-1, 3).tolist(), [], triangles.tolist())
    mesh.materials.append(info.material if info else _matt_white(studio))
    mesh.color_attributes.active_color = mesh.color_attributes.new("Lit", "FLOAT_COLOR", "POINT")
    sheet: Any = studio.own(bpy.data.objects.new("XYangle", mesh))
    sheet.visible_shadow = sheet.visible_diffuse = sheet.visible_glossy = False
    sheet.visible_transmission = False

    studio.show([sheet], _STYLE, keeps_data=False)
    scene = studio.scene
    scene.camera.location, scene.camera.data.type = eye.tolist(), "PERSP"
    scene.render.bake.view_from = "ACTIVE_CAMERA"
    chosen: dict[str, Any] = {"active_object": sheet, "object": sheet, "selected_objects": [sheet]}
    layer = scene.view_layers[studio.reading.stepper.layer.name]
    light = {"DIRECT", "INDIRECT", "DIFFUSE", "GLOSSY", "TRANSMISSION", "EMIT"}
    bake: Any = bpy.ops.object.bake
    with bpy.context.temp_override(scene=scene, view_layer=layer, **chosen), rendering():
        layer.update()
        sheet.select_set(True, view_layer=layer)
        bake(
            type="COMBINED", pass_filter=light, target="VERTEX_COLORS", use_selected_to_active=False
        )
    studio.show_nothing()
    linear = read_attribute(mesh.color_attributes["Lit"]).reshape(-1, 3, 4).mean(axis=1)[:, :3]
    return np.array([linear, studio.view_transform(_STYLE)(linear)], np.float32)


def _matt_white(studio: Studio) -> Any:
    material = studio.own(bpy.data.materials.new("XYangle"))
    tree = turn_nodes_on(material)
    shader = tree.nodes.new("ShaderNodeBsdfDiffuse")
    shader.inputs["Color"].default_value = (1, 1, 1, 1)
    tree.links.new(shader.outputs[0], tree.get_output_node("ALL").inputs["Surface"])
    return material
