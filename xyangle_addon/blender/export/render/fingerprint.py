"""A digest of the settings and nodes that shade a picture, which is the same in the next Blender.

It covers only the kinds of data listed here, and gives up when it meets any other. Shapes and
animation are no part of it: a cache key holds what they came to on the frame.
"""

import os
from collections import deque
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ....hashing import digest
from ...common.compat import ALWAYS_USES_NODES
from ..read.materials.known_nodes import CACHEABLE

_COVERED = ("Image", "Light", "Material", "World", "ShaderNodeTree", "CompositorNodeTree")
_WIRING = {"FRAME", "GROUP", "GROUP_INPUT", "GROUP_OUTPUT", "REROUTE"}
_ONLY = {
    "Image": ("source", "alpha_mode", "colorspace_settings"),
    "Object": (
        *("color", "cycles", "hide_probe", "hide_render", "is_holdout", "is_shadow_catcher"),
        *("light_linking", "material_slots", "name", "pass_index", "shadow_terminator"),
        *("show_instancer_for_render", "visible_"),
    ),
    "Scene": ("cycles", "display", "eevee", "render", "unit_settings", "view_settings", "world"),
    "ViewLayer": ("aovs", "cycles", "eevee", "material_override", "samples", "use", "world_"),
}
"""The properties that count, by how their names begin. Of other structs all do, but these:"""
_UNSEEN = {
    *("active", "animation_data", "asset_data", "bake", "denoiser", "ffmpeg", "filepath"),
    *("id_type", "image_settings", "is_active", "is_runtime_data", "library"),
    *("library_weak_reference", "original", "override_library", "preview", "preview_denoiser"),
    *("rna_type", "select", "show_expanded", "tag", "texture_paint_images", "texture_paint_slots"),
    *("use_extra_user", "use_fake_user", "wireframe_color_type", "xyangle"),
    *["use_nodes"] * ALWAYS_USES_NODES,  # Reading it prints a warning.
}
_UNSEEN_OF_NODES = {"location", "location_absolute", "width", "height", "hide", "label"}
_fields: dict[object, list[tuple[str, str]]] = {}


class Fingerprint:
    def __init__(self, roots: Iterable[Any], scene: Any) -> None:
        self.node_kinds: set[str] = set()
        self._scene, self._is_covered = scene, True
        self._numbers: dict[object, int] = {}
        self._waiting: deque[Any] = deque()
        parts: list[object] = [[self._number(root) for root in roots]]
        while self._waiting and self._is_covered:
            parts += self._visit(self._waiting.popleft())
        self.digest = digest(parts) if self._is_covered else None
        """None if something could change without it."""

    def _number(self, struct: Any) -> int | None:
        """Numbers structs as they are met, so that the links between them count too."""
        if struct is None:
            return None
        key = (type(struct), struct.as_pointer())
        if key not in self._numbers:
            self._numbers[key] = len(self._numbers)
            self._waiting.append(struct)
        return self._numbers[key]

    def _follow(self, struct: Any) -> int | None:
        if struct == self._scene:  # A Render Layers node names it.
            return -1
        if isinstance(struct, bpy.types.ID):
            self._is_covered &= isinstance(struct, tuple(getattr(bpy.types, n) for n in _COVERED))
        return self._number(struct)

    def _visit(self, struct: Any) -> list[object]:
        kind = struct.bl_rna.identifier
        values: list[object] = [kind]
        if isinstance(struct, bpy.types.Node):
            self.node_kinds.add(kind)
            is_known = struct.type in CACHEABLE | _WIRING or isinstance(
                struct.id_data, bpy.types.CompositorNodeTree
            )
            self._is_covered &= is_known and getattr(struct, "attribute_type", "") != "VIEW_LAYER"
        for name, form in _fields_of(struct, kind):
            value = getattr(struct, name)
            if form == "POINTER":
                value = self._follow(value)
            elif form == "COLLECTION":
                value = [self._follow(member) for member in value]
            values.append(_plain(value))
        if isinstance(struct, bpy.types.Object):  # An Attribute node may read these.
            own = (pair for pair in struct.items() if not pair[0].startswith(("xyangle", "cycles")))
            values.append(_plain(dict(own)))
        return [values, *(self._pixels(struct) if kind == "Image" else ())]

    def _pixels(self, image: Any) -> list[object]:
        """Cycles reads a file anew, and EEVEE shows what is loaded or painted, so both count."""
        path = Path(bpy.path.abspath(image.filepath, library=image.library))
        if image.source in {"SEQUENCE", "TILED"}:
            self._is_covered &= not (image.is_dirty or image.packed_files)
            return [path.name, *map(_stamp, sorted(path.parent.glob(f"*{path.suffix}")))]
        self._is_covered &= image.source in {"FILE", "GENERATED", "MOVIE"}
        if image.source == "MOVIE":
            return [_stamp(path)]
        values = np.empty(len(image.pixels), np.float32)
        image.pixels.foreach_get(values)
        is_on_disk = image.source == "FILE" and not image.packed_file
        return [is_on_disk and _stamp(path), tuple(image.size), values]


def _fields_of(struct: Any, kind: str) -> list[tuple[str, str]]:
    if (key := (kind, len(struct.bl_rna.properties))) not in _fields:  # Add-ons add and take some.
        unseen = _UNSEEN | (_UNSEEN_OF_NODES if isinstance(struct, bpy.types.Node) else set())
        _fields[key] = [
            (field.identifier, field.type)
            for field in struct.bl_rna.properties
            if field.identifier not in unseen
            and field.identifier.startswith(_ONLY.get(kind, ""))
            and (not field.is_readonly or field.type in {"POINTER", "COLLECTION", "ENUM"})
        ]
    return _fields[key]


def _plain(value: Any) -> object:
    if value is None or isinstance(value, int | float | str | bytes):
        return value
    if isinstance(value, set):
        return sorted(value)
    if hasattr(value, "items") and not isinstance(value, bpy.types.ID):
        return [(name, _plain(part)) for name, part in value.items()]
    return [_plain(part) for part in value] if hasattr(value, "__len__") else repr(value)


def _stamp(path: Path) -> tuple[object, ...]:
    try:
        status = os.stat(path)
    except OSError:
        return (str(path),)
    return (str(path), status.st_size, status.st_mtime_ns)
