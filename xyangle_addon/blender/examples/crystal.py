"""A lit crystal with shards and a halo. Each flat face is a Live sprite, shaded as it turns."""

from typing import Any

import bpy
import numpy as np

from .nodes import Material
from .workshop import Workshop

PROFILE = np.array([(0, -38), (15, -16), (15, 16), (0, 38)])
SHARD = np.array([(0, -10), (5, 0), (0, 10)])
SHARDS = 3
HALO = 58


def halo(shop: Workshop) -> Any:
    square = np.array([(-1, 0, -1), (1, 0, -1), (1, 0, 1), (-1, 0, 1)])
    card = shop.mesh("Halo", square * HALO, np.arange(4)[None])
    material = Material("Halo")
    place = material.node(
        "Mapping", material.coordinates("Object"), Scale=[shop.pixels_per_unit / HALO] * 3
    )
    falloff = material.node("TexGradient", place, gradient_type="QUADRATIC_SPHERE").outputs[1]
    card.data.materials.append(material.emit((0.1, 0.5, 1, 1), 2, falloff).material)
    shop.animate(card, "scale", {0: (1, 1, 1), 0.5: (1.15,) * 3, 1: (1, 1, 1)}, "SINE")
    return shop.place(card, at=(80, 50, 62))


def build(shop: Workshop) -> None:
    material = Material(
        "Crystal",
        Base_Color=(0.12, 0.5, 0.9, 1),
        Roughness=0.7,
        Emission_Color=(0.02, 0.08, 0.35, 1),
        Emission_Strength=1,
    ).material
    centre = shop.place(shop.pivot("Centre"), at=(80, 0, 62), turned=(12, 10, 0))
    orbit = shop.place(shop.pivot("Orbit"), centre)
    shop.spin(orbit, (0, 0, -360))
    parts: list[Any] = [shop.place(shop.lathed("Core", PROFILE, 6), centre)]
    for angle in np.arange(SHARDS) * 2 * np.pi / SHARDS:
        at = (34 * np.cos(angle), 34 * np.sin(angle), 0)
        parts.append(shop.place(shop.lathed("Shard", SHARD, 4), orbit, at))
    for part in parts:
        part.data.materials.append(material)
        shop.spin(part, (0, 0, 360))
    for part in (*parts, halo(shop)):
        # A face that shadows or lights another is more than a shade, and would need Frames.
        part.visible_shadow = part.visible_diffuse = part.visible_glossy = False

    if not any(obj.type == "LIGHT" for obj in shop.scene.objects):
        sun: Any = bpy.data.lights.new("Sun", "SUN")
        sun.energy = 3.5
        shop.place(shop.link(bpy.data.objects.new("Sun", sun)), at=(0, 0, 200), turned=(60, 0, -40))
