"""An image's own colours as bytes, and the part of them that a face covers."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ....geometry.arrays import Floats, Integers, Pixels
from ....messages import UserError
from ...common.compat import to_rec709
from ...scene.planes import image_size

Box = tuple[int, int, int, int]
"""Left, top, right and bottom in pixels. It may reach past an image that repeats."""


def read_image(image: Any) -> Pixels:
    """No view transform is applied: a PNG gives back the bytes that it holds."""
    if image.source in {"MOVIE", "TILED"}:
        raise UserError(
            'The image "{name}" is a movie or has UDIM tiles. Use one image or an image sequence.',
            name=image.name,
        )
    width, height = image_size(image)
    values: Floats = np.empty(len(image.pixels), np.float32)
    image.pixels.foreach_get(values)
    values = values.reshape(height, width, -1)[::-1]
    channels = values.shape[2]
    # Blender holds float images as linear and premultiplied, and others as their files do.
    linear = image.is_float and not image.colorspace_settings.is_data
    if channels == 4 and not image.is_float and image.alpha_mode in {"STRAIGHT", "CHANNEL_PACKED"}:
        values *= 255
        return np.rint(values, out=values).astype(np.uint8)
    values = np.nan_to_num(values, copy=False)
    colour: Floats = values[..., :3] if channels >= 3 else values[..., :1].repeat(3, axis=2)
    opaque = channels < 4 or image.alpha_mode == "NONE"
    alpha = np.ones_like(colour[..., :1]) if opaque else values[..., 3:]
    if image.alpha_mode == "PREMUL" or (linear and image.alpha_mode == "STRAIGHT"):
        colour = colour / np.where(alpha > 0, alpha, 1)
    return _to_bytes(
        np.concatenate([_to_srgb(to_rec709(colour)) if linear else colour, alpha], axis=2)
    )


def read_sequence_frame(image: Any, number: int) -> Pixels:
    """An image's pixels are those of whichever frame was last drawn, so its file is read anew."""
    path = sequence_file(image, number)
    if not path.is_file():
        raise UserError(
            'The image sequence "{name}" has no file "{path}". Check its Frames and Offset.',
            name=image.name,
            path=path,
        )
    frame: Any = bpy.data.images.load(str(path))
    try:
        frame.alpha_mode = image.alpha_mode
        frame.colorspace_settings.name = image.colorspace_settings.name
        return read_image(frame)
    finally:
        bpy.data.images.remove(frame)


def sequence_file(image: Any, number: int) -> Path:
    """As Blender names it: the last digits of the file's name are the frame."""
    path = Path(bpy.path.abspath(image.filepath, library=image.library))
    end = len(path.stem)
    while end and path.stem[end - 1] not in "0123456789":
        end -= 1
    head = path.stem[:end].rstrip("0123456789")
    digits = f"{max(number, 0):0{end - len(head)}}" if end else ""
    return path.with_name(f"{head}{digits}{path.name[end:]}")


def to_pixel(linear: tuple[float, ...]) -> Pixels:
    """(1, 1, 4), opaque."""
    return _to_bytes(np.append(_to_srgb(to_rec709(np.array(linear))), 1))[None, None]


def cropped(pixels: Pixels, box: Box, extension: str) -> Pixels:
    """`extension` is the image node's, for a box that reaches past the image's edge."""
    if not extension:
        return pixels[box[1] : box[3], box[0] : box[2]]
    rows, columns = np.arange(box[1], box[3]), np.arange(box[0], box[2])
    height, width = pixels.shape[:2]
    part = pixels[_inside(rows, height, extension)][:, _inside(columns, width, extension)]
    if extension == "CLIP":
        part[(rows < 0) | (rows >= height)] = 0
        part[:, (columns < 0) | (columns >= width)] = 0
    return part


def _inside(places: Integers, size: int, extension: str) -> Integers:
    if extension == "MIRROR":
        return np.minimum(places % (2 * size), (-1 - places) % (2 * size))
    return places % size if extension == "REPEAT" else places.clip(0, size - 1)


def _to_srgb(linear: Floats) -> Floats:
    linear = linear.clip(0, 1)
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)


def _to_bytes(values: Floats) -> Pixels:
    return np.asarray(values.clip(0, 1) * 255 + 0.5, np.uint8)
