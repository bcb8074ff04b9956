"""A digest of data-blocks and all that they use, which is the same in the next Blender."""

import hashlib
import os
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..read.meshes import mesh_digest, read_attribute

_UNSEEN = {
    *("active", "asset_data", "child_particles", "id_type", "is_runtime_data", "library"),
    *("library_weak_reference", "motion_path", "original", "override_library"),
    *("particles", "point_caches", "preview", "rna_type", "select", "select_control_point"),
    *("select_head", "select_left_handle", "select_right_handle", "select_tail", "show_expanded"),
    *("tag", "texture_paint_images", "texture_paint_slots", "use_extra_user", "use_fake_user"),
    *("is_active", "xyangle"),
    *("bake", "denoiser", "ffmpeg", "image_settings", "preview_denoiser", "wireframe_color_type"),
}
"""Properties that no render sees, or that change by themselves."""
_UNSEEN_OF_NODES = {"location", "location_absolute", "width", "height", "hide", "label"}
_ONLY = {
    "Image": ("source", "alpha_mode", "colorspace_settings"),
    "Mesh": ("materials", "shape_keys", "animation_data", "texture_mesh"),
    "Scene": ("animation_data",),
}
_READ_FROM_ELSEWHERE = {"CacheFile", "FluidModifier", "MovieClip", "ShaderNodeScript", "Volume"}
_MOST_STRUCTS = 200_000
_fields: dict[str, list[tuple[str, str, bool]]] = {}


class Fingerprint:
    def __init__(self, roots: Iterable[Any]) -> None:
        self.blocks: list[Any] = []
        self._hash = hashlib.blake2b(digest_size=16)
        self._numbers: dict[object, int] = {}
        self._waiting: deque[Any] = deque()
        self._is_complete = True
        self._add([self._number(root) for root in roots])
        while self._waiting and self._is_complete:
            self._visit(self._waiting.popleft())
            self._is_complete &= len(self._numbers) < _MOST_STRUCTS

    @property
    def digest(self) -> bytes | None:
        """None if something could change without it."""
        return self._hash.digest() if self._is_complete else None

    def _add(self, value: object) -> None:
        self._hash.update(repr(value).encode())

    def _number(self, struct: Any) -> int | None:
        """Structs are numbered as they are met, so links between them count too."""
        if struct is None:
            return None
        key = (type(struct), struct.as_pointer())
        if key not in self._numbers:
            self._numbers[key] = len(self._numbers)
            self._waiting.append(struct)
        return self._numbers[key]

    def _visit(self, struct: Any) -> None:
        kind = struct.bl_rna.identifier
        self._is_complete &= _is_knowable(struct, kind)
        if isinstance(struct, bpy.types.Attribute):
            self._add((struct.name, read_attribute(struct).tobytes()))
            return
        if isinstance(struct, bpy.types.Mesh):
            self._add(mesh_digest(struct))
        elif isinstance(struct, bpy.types.Image):
            self._add_pixels(struct)
        values: list[object] = [kind]
        for name, form, is_path in _fields_of(struct, kind):
            value = getattr(struct, name)
            if form == "POINTER":
                value = self._number(value)
            elif form == "COLLECTION":
                value = [self._number(member) for member in value]
            elif is_path and value:
                value = _stamp(bpy.path.abspath(value, library=struct.id_data.library))
            values.append(_plain(value))
        if isinstance(struct, bpy.types.ID):
            self.blocks.append(struct)
        if isinstance(struct, bpy.types.ID | bpy.types.NodesModifier | bpy.types.PoseBone):
            values += self._custom_properties(struct)
        self._add(values)

    def _custom_properties(self, struct: Any) -> list[object]:
        found: list[object] = []
        with suppress(TypeError):  # Not every version lets a modifier have any.
            for name, value in struct.items():
                if not name.startswith(("xyangle", "cycles")):
                    is_block = isinstance(value, bpy.types.ID)
                    found.append((name, self._number(value) if is_block else _plain(value)))
        return found

    def _add_pixels(self, image: Any) -> None:
        """Cycles reads a file anew, and EEVEE shows what is loaded or painted, so both count."""
        path = Path(bpy.path.abspath(image.filepath, library=image.library))
        if image.source in {"SEQUENCE", "TILED"}:
            self._is_complete &= not (image.is_dirty or image.packed_files)
            self._add([path.name, *map(_stamp, sorted(path.parent.glob(f"*{path.suffix}")))])
        elif image.source == "MOVIE" or (image.source == "FILE" and not image.packed_file):
            self._add(_stamp(path))
        if image.source in {"FILE", "GENERATED"}:
            values = np.empty(len(image.pixels), np.float32)
            image.pixels.foreach_get(values)
            self._add(tuple(image.size))
            self._hash.update(values.data)


def _fields_of(struct: Any, kind: str) -> list[tuple[str, str, bool]]:
    if kind not in _fields:
        unseen = _UNSEEN | (_UNSEEN_OF_NODES if isinstance(struct, bpy.types.Node) else set())
        if kind == "RenderSettings":  # The output folder's date changes with any file in it.
            unseen = unseen | {"filepath"}
        if bpy.app.version >= (5, 0):  # It is always on, and reading it prints a warning.
            unseen = unseen | {"use_nodes"}
        _fields[kind] = [
            (field.identifier, field.type, field.type == "STRING" and field.subtype == "FILE_PATH")
            for field in struct.bl_rna.properties
            if field.identifier not in unseen
            and field.identifier in _ONLY.get(kind, (field.identifier,))
            and (not field.is_readonly or field.type in {"POINTER", "COLLECTION", "ENUM"})
        ]
    return _fields[kind]


def _is_knowable(struct: Any, kind: str) -> bool:
    if kind == "Driver":
        return bool(struct.type != "SCRIPTED" or struct.is_simple_expression)
    if kind == "ParticleSystem":
        return not struct.is_edited
    return kind not in _READ_FROM_ELSEWHERE


def _plain(value: Any) -> object:
    if value is None or isinstance(value, int | float | str | bytes):
        return value
    if isinstance(value, set):
        return sorted(value)
    if hasattr(value, "items"):
        return [(name, _plain(part)) for name, part in value.items()]
    return [_plain(part) for part in value] if hasattr(value, "__len__") else repr(value)


def _stamp(path: Path | str) -> tuple[object, ...]:
    try:
        status = os.stat(path)
    except OSError:
        return (str(path),)
    return (str(path), status.st_size, status.st_mtime_ns)
