"""Which sprites an object is made of, and where their corners are in its own space."""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ....geometry.arrays import Flags, Floats, Integers
from ....messages import UserError
from ...scene.planes import image_size
from ..mode import Mode
from .materials.reader import MaterialInfo, MaterialReader
from .meshes import FLAT, Faces, plane_normal, read_positions
from .patches import SQUARE, Patch, new_patch, plane_uvs, quad_patch, quad_uvs, spans_area
from .source import ObjectOrBone, can_deform

MAX_SPRITES = 4096
MARKER_PIXELS = 100
"""The size assumed for the sprite of an object that has none, such as an empty."""

_NEARLY = 0.1
_BY_CHANCE = 0.05
"""Any sculpted mesh has a few rectangles that nobody meant as sprites."""
_ENOUGH_FOR_ANGLES = 1024
_WHOLE = -1


@dataclass(frozen=True, eq=False)
class Layout:
    patches: dict[int, tuple[Patch, slice]]
    """By face number, with each one's share of `vertices`."""
    vertices: Integers
    left_out: int = 0
    """Faces that no sprite can draw."""
    is_marker: bool = False


@dataclass(frozen=True, eq=False)
class Shape:
    layout: Layout
    points: Floats


_NOTHING = Layout({}, np.arange(0))


class TooManySprites(UserError):
    """An export with pictures renders the object instead."""


def too_many_sprites(name: str) -> TooManySprites:
    return TooManySprites(
        'With "{name}" the effect has more than {limit} sprites: each flat rectangular face and '
        "each instance is one. Use fewer, or export Rotation Only.",
        name=name,
        limit=MAX_SPRITES,
    )


class Shapes:
    def __init__(self, infos: MaterialReader, pixels_per_unit: float) -> None:
        self._materials = infos
        self._marker_size = MARKER_PIXELS / pixels_per_unit
        self._layouts: dict[object, Layout] = {}
        self._quads: dict[object, Patch] = {}
        self._empties: dict[bpy.types.Object, Layout] = {}

    def of_faces(self, evaluated: Any) -> Shape | None:
        """One sprite for each rectangle. None for what is neither a mesh nor an image."""
        if evaluated.type != "MESH":
            return self._of_image(evaluated)
        positions = read_positions(evaluated.data)
        faces = Faces.read(evaluated.data, self._materials.of_slots(evaluated))
        key = (evaluated.original, evaluated.data.name, faces.fingerprint)
        if key not in self._layouts:
            if (positions == positions[:1]).all():
                return Shape(_NOTHING, positions[:0])  # Its faces are judged once it has grown.
            self._layouts[key] = self._face_layout(evaluated, faces, positions)
        layout = self._layouts[key]
        return Shape(layout, positions[layout.vertices])

    def of_cards(self, evaluated: Any, deforms: bool) -> Shape | None:
        """The same, if that draws all of it and needs no render."""
        if evaluated.type != "MESH":
            return self._of_image(evaluated)
        infos, count = self._materials.of_slots(evaluated), len(evaluated.data.polygons)
        pictured = all(info.image for info in infos)
        if not (count and all(info.is_plain for info in infos)):
            return None
        if count > 1 and not (pictured or deforms):
            return None
        shape = self.of_faces(evaluated)
        if shape is None or shape.layout.left_out:
            return None
        patches = shape.layout.patches.values()
        if not pictured and any(patch.outline for patch, _ in patches):
            return None
        if deforms or (pictured and count == 1):
            return shape
        exact = all(patch.is_exact(shape.points[share]) for patch, share in patches)
        return shape if exact else None

    def of_whole(self, obj: ObjectOrBone) -> Shape:
        """One sprite: the flat mesh or image that it is without modifiers, or else a marker."""
        if isinstance(obj, bpy.types.PoseBone) or obj.type != "MESH":
            return self._of_image(obj) or self.marker(obj)
        data: Any = obj.data
        try:
            # In Edit Mode the mesh itself hides its UVs.
            mesh: Any = obj.to_mesh() if data.is_editmode else data
            positions = read_positions(mesh)
            is_quad = len(mesh.loops) == 4
            normal = None if is_quad or not mesh.polygons else plane_normal(positions)
            if normal is None and not is_quad:
                return self.marker(obj)
            faces = Faces.read(mesh, self._materials.of_slots(obj))
        finally:
            if data.is_editmode:
                obj.to_mesh_clear()
        layout: Layout | None
        if normal is None:
            layout = self._quads_layout(faces, positions, np.ones(1, np.bool_))
        else:  # Where the faces disagree about the picture's direction, the first one decides.
            count = _ENOUGH_FOR_ANGLES if self._materials.mode is Mode.ANGLES else len(faces.starts)
            layout = _flat_layout(faces, positions, normal, min(count, len(faces.starts)))
            layout = layout or _flat_layout(faces, positions, normal, 1)
        return Shape(layout, positions[layout.vertices]) if layout else self.marker(obj)

    def marker(self, obj: ObjectOrBone) -> Shape:
        """A sprite that faces the front view while the object, or the bone's pose, is unrotated."""
        low, high = np.array([[-0.5], [0.5]]) * (self._marker_size, self._marker_size)
        if isinstance(obj, bpy.types.Object) and obj.type == "MESH":
            box = np.array(obj.bound_box)[:, ::2]
            if np.ptp(box, axis=0).min() > 0:
                low, high = box.min(axis=0), box.max(axis=0)
        points = np.insert(low + SQUARE * (high - low), 1, 0, axis=1)
        if isinstance(obj, bpy.types.PoseBone):
            points = points @ np.array(obj.bone.matrix_local)[:3, :3]
        patches = {_WHOLE: (self._quad(self._materials.blank, SQUARE, True), slice(4))}
        return Shape(Layout(patches, np.arange(4), is_marker=True), points.astype(np.float32))

    def _of_image(self, empty: Any) -> Shape | None:
        if not is_image_empty(empty):
            return None
        original = empty.original
        if original not in self._empties:
            patch = self._quad(self._materials.of_image_empty(original), SQUARE, True)
            self._empties[original] = Layout({_WHOLE: (patch, slice(4))}, np.arange(4))
        size = np.array(image_size(original.data))
        flat = (SQUARE + empty.empty_image_offset[:]) * size / size.max() * empty.empty_display_size
        return Shape(self._empties[original], np.pad(flat, ((0, 0), (0, 1))).astype(np.float32))

    def _face_layout(self, evaluated: Any, faces: Faces, positions: Floats) -> Layout:
        is_quad = len(faces.vertices) == 4
        chosen = np.ones(1, np.bool_) if is_quad else _rectangles(evaluated, faces, positions)
        # Rectangles that may move apart stay apart, and so do those whose sprites the author makes.
        merges = self._materials.mode is Mode.PICTURES and not (
            is_quad or can_deform(evaluated.original)
        )
        if (merges or not chosen.all()) and np.ptp(faces.slots) == 0:
            normal = plane_normal(positions[faces.vertices])
            if normal is not None and (
                layout := _flat_layout(faces, positions, normal, len(chosen))
            ):
                return layout
        if chosen.sum() > MAX_SPRITES:
            raise too_many_sprites(evaluated.name)
        return self._quads_layout(faces, positions, chosen)

    def _quads_layout(self, faces: Faces, positions: Floats, chosen: Flags) -> Layout:
        corners = faces.starts[chosen, None] + np.arange(4)
        patches = {}
        for place, face in enumerate(np.flatnonzero(chosen).tolist()):
            info, alone = faces.infos[faces.slots[face]], len(chosen) == 1
            uvs = faces.image_uvs(info, corners[place])
            patch = None if uvs is None else self._quad_if_any(info, uvs, alone)
            if patch is None or (patch.outline and info.image is None and not alone):
                patch = self._quad(info, quad_uvs(positions[faces.vertices[corners[place]]]), alone)
            patches[face] = (patch, slice(4 * place, 4 * place + 4))
        return Layout(patches, faces.vertices[corners].ravel(), int((~chosen).sum()))

    def _quad_if_any(self, info: MaterialInfo, uvs: Floats, alone: bool) -> Patch | None:
        known = self._quads.get((info, uvs.tobytes(), alone))
        return known or (self._quad(info, uvs, alone) if spans_area(uvs) else None)

    def _quad(self, info: MaterialInfo, uvs: Floats, alone: bool) -> Patch:
        key = (info, uvs.tobytes(), alone)
        if key not in self._quads:
            self._quads[key] = quad_patch(info, uvs, alone)
        return self._quads[key]


def is_image_empty(obj: Any) -> bool:
    return (
        getattr(obj, "type", "") == "EMPTY" and obj.empty_display_type == "IMAGE" and bool(obj.data)
    )


def _rectangles(evaluated: Any, faces: Faces, positions: Floats) -> Flags:
    """In a mesh made of rectangles, those that are a little off or bent by a modifier count too."""
    chosen = faces.parallelograms(positions, _NEARLY)
    original = evaluated.original
    if (
        not chosen.all()
        and original.type == "MESH"
        and len(original.data.loops) == len(faces.vertices)
    ):
        rest = read_positions(original.data)
        if len(rest) == len(positions):
            chosen |= faces.parallelograms(rest, FLAT)
    if 2 * chosen.sum() >= len(chosen):
        return chosen
    exact = faces.parallelograms(positions, FLAT)
    return exact if exact.mean() >= _BY_CHANCE else np.zeros_like(exact)


def _flat_layout(faces: Faces, positions: Floats, normal: Floats, count: int) -> Layout | None:
    """One sprite for the first `count` faces, if their UVs lay one picture evenly over them."""
    corners = np.arange(faces.sizes[:count].sum())
    info, points = faces.infos[faces.slots[0]], positions[faces.vertices[corners]]
    uvs = faces.image_uvs(info, corners)
    if uvs is None or not spans_area(uvs):
        uvs = quad_uvs(points) if len(points) == 4 else plane_uvs(points, normal)
    if not spans_area(uvs):
        return None
    patch, followed = new_patch(info, uvs, uvs[faces.border(corners)], alone=True)
    if count > 1 and patch.misfit(points[None, followed])[0] > _NEARLY * np.ptp(points, 0).max():
        return None
    return Layout({_WHOLE: (patch, slice(None))}, faces.vertices[corners[followed]])
