"""What in an object's faces and materials keeps it from being Live."""

from collections.abc import Collection, Iterable

from ..obstacles import Obstacle
from ..read.materials.looks import MaterialInfo
from ..read.recording import Track
from ..read.render_detail import keyed_for_renders
from ..render.setting import RenderConditions

AUTOMATIC_EXPLODS = 100
"""Both players may show the effect at once, and MUGEN has 256."""

_MOST_MOMENTS = 20_000
"""Instances times ticks, where each may look different."""


def looks_of(tracks: Iterable[Track]) -> dict[MaterialInfo, None]:
    layouts = {
        shape.layout: None
        for track in tracks
        for shape in track.shapes
        if not shape.layout.is_marker
    }
    surfaces = {track.surface: None for track in tracks if track.surface}
    patches = (patch.look for layout in layouts for patch, _ in layout.patches.values())
    facets = (facet.look for surface in surfaces for facet in surface.facets)
    return dict.fromkeys([*patches, *facets])


def obstacle_of_looks(
    tracks: list[Track], looks: Collection[MaterialInfo], setting: RenderConditions
) -> Obstacle | None:
    surfaces = {track.surface for track in tracks if track.surface}
    if not surfaces:
        looks = [look for look in looks if not look.image]
    if looks and setting.obstacle:
        return setting.obstacle
    if looks and keyed_for_renders(tracks[0].thing):
        return Obstacle.RENDER_MODIFIERS
    if any(surface.is_smooth for surface in surfaces):
        return Obstacle.SMOOTH
    if any(len(surface.facets) > AUTOMATIC_EXPLODS for surface in surfaces):
        return Obstacle.DENSE
    if any(surface.inputs for surface in surfaces):
        if any(look.traits.attributes for look in looks_of(tracks[:1])):
            return Obstacle.VIEW
        if sum(len(track.inputs) for track in tracks) > _MOST_MOMENTS:
            return Obstacle.BUDGET
    several = any(len(surface.facets) > 1 for surface in surfaces)
    for look in looks:
        traits = look.traits
        changes = bool(
            look.keyed or traits.plays_images or traits.attributes or traits.particle_inputs
        )
        if traits.obstacle:
            return traits.obstacle
        if traits.glows != look.opacity.additive and traits.emits:
            return Obstacle.MISMATCH
        if changes and several and not traits.uniform:
            return Obstacle.CHANGING_SOLID
        if traits.lit and setting.has_lamps:
            simple = traits.opaque or (look.is_plain and not look.image)
            if (
                setting.lamps_change
                or changes
                or not simple
                or (traits.reads_object and not look.is_plain)
            ):
                return Obstacle.LIGHTING
    return None
