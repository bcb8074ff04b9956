"""Gives Live sprites their pixels."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ....effect.encoding.blending import to_bytes
from ....effect.encoding.encoder import Encoder
from ....effect.encoding.flipbook import Flipbook
from ....effect.imaging.condensing import Condensed
from ....effect.imaging.masks import bled, overlapping
from ....effect.imaging.resizing import regridded, straight, with_regridded_art
from ....effect.model import Art, Blend, Cel, Sprite
from ....geometry.arrays import Floats, Pixels
from ....progress import Steps, part
from ...scene.planes import Pair
from ..mode import Mode
from ..read.materials.reader import MaterialInfo
from ..read.patches import Patch
from ..render.stand_ins import StandIns
from ..render.studio import Studio
from ..render.style import style_for
from .images import ImageReader, size_for
from .outlines import outline_coverage
from .pixels import to_pixel
from .rendered import RenderedFacet
from .shades import Shading, shading
from .sources import ColourPicture, ImagePicture, NoPicture, RenderedPicture
from .unpainted import UnpaintedSprite

Painted = dict[UnpaintedSprite, list[Sprite | Flipbook]]
"""A sprite that keeps an image's own pixels is finished. A flipbook has yet to be encoded."""
Shown = dict[UnpaintedSprite, Condensed]

_LARGEST = 2048
"""Pixels across a generated Live picture."""
_LARGEST_BLANK = 256
"""Across a rectangle of one colour, which is sharp at any size."""
_SIZES_PER_DOUBLING = 4
_SLIGHT_ZOOM = 0.2
"""Perspective that leaves the size alone, so that a solid's pictures do not depend on its turn."""
_STEADY_SHADE = 1 / 256
_MOST_TINTED = 8
"""Sprites that may each take four Explods, to spare the pictures of a changing colour."""
_OPAQUE = np.array([0, 0, 0, 255], np.uint8)
_BLACK_THEN_PRIMARIES = (3, 0, 1, 2)


class Painter:
    def __init__(self, studio: Studio, encoder: Encoder) -> None:
        self._studio, self._encoder, self._reading = studio, encoder, studio.reading
        self._view, self._resizes = (
            self._reading.view,
            self._reading.recording.mode is Mode.PICTURES,
        )
        self._images, self._stand_ins = ImageReader(), StandIns(studio)
        self.reduced: list[str] = []
        """The names of images that lost pixels."""

    def paint(self, unpainted: Sequence[UnpaintedSprite]) -> Steps[Painted]:
        by_art: dict[Art, list[UnpaintedSprite]] = defaultdict(list)
        lit: dict[MaterialInfo, list[UnpaintedSprite]] = defaultdict(list)
        for each in sorted(unpainted, key=_image_name):
            by_art[each.sprite.art].append(each)
            if self._is_shaded(each):
                lit[each.patch.info].append(each)
        shadings = {}
        for info, its in lit.items():
            shadings[info] = shading(self._studio, info, its)
            yield 0
        painted: Painted = {}
        for done, sharing in enumerate(by_art.values()):
            steps = self._paint_art(sharing, shadings.get(sharing[0].patch.info))
            painted |= yield from part(steps, done / len(by_art), (done + 1) / len(by_art))
        return {each: painted[each] for each in unpainted}

    def _is_shaded(self, unpainted: UnpaintedSprite) -> bool:
        picture, reading = unpainted.picture, self._reading
        if isinstance(picture, RenderedPicture):
            return reading.has_light and reading.conditions.has_cycles and picture.patch.info.lit
        return isinstance(picture, ColourPicture) and bool(
            picture.lit and reading.conditions.has_cycles
        )

    def _paint_art(self, sharing: list[UnpaintedSprite], lit: Shading | None) -> Steps[Painted]:
        yield 0
        art = sharing[0].sprite.art
        match picture := sharing[0].picture:
            case NoPicture():
                if picture.problem and art.anim is None:
                    raise picture.problem
                return {each: [each.sprite] for each in sharing}
            case ImagePicture():
                return self._image(picture, sharing)
            case ColourPicture() if not self._resizes or art.anim is not None:
                pixels = np.broadcast_to(to_pixel(picture.colour), (*art.size[::-1], 4)).copy()
                art = replace(art, cels=[Cel(pixels)])
                return {each: [replace(each.sprite, art=art)] for each in sharing}
            case ColourPicture() | RenderedPicture() if lit and sharing[0].patch.info.is_even:
                colours = np.insert(lit.colours, 3, 255, axis=1).astype(np.uint8)[:, None, None]
                return self._flipbooks(sharing, list(colours), lit.shown, is_shaded=True)
            case ColourPicture():
                return self._flipbooks(sharing, [to_pixel(picture.colour)], {})
        return (yield from self._rendered(sharing, lit))

    def _image(self, picture: ImagePicture, sharing: list[UnpaintedSprite]) -> Painted:
        art, size = sharing[0].sprite.art, picture.size
        if self._resizes and art.anim is None and not self._view.options.steering.scale:
            size = size_for(picture, self._drawn_size(sharing, is_rendered=False))
        cels = self._images.cels(picture, size)
        if size == picture.size:
            art = replace(art, cels=cels)
            return {each: [replace(each.sprite, art=art)] for each in sharing}
        if np.less(size, picture.size).any():
            self.reduced.append(art.name)
        art = replace(regridded(art, size), cels=cels)
        return {each: [with_regridded_art(each.sprite, art)] for each in sharing}

    def _rendered(self, sharing: list[UnpaintedSprite], lit: Shading | None) -> Steps[Painted]:
        patch, style = sharing[0].patch, style_for(self._reading, [sharing[0].patch.info])
        if lit:
            style = replace(style, ambient=tuple(lit.colours[0].tolist()))
        facet = RenderedFacet(self._stand_ins, self._reading, sharing, style)
        size = None if patch.info.is_even else self._drawn_size(sharing, is_rendered=True)
        pictures, shown, factor = yield from facet.render(size, self._encoder)
        # A rectangle of one colour is small in any case, and a solid's faces would show seams.
        may_tint = (
            patch.info.is_even and patch.alone and patch.outline and len(sharing) <= _MOST_TINTED
        )
        if (
            may_tint
            and len(pictures) > 4
            and all(e.sprite.blend != Blend.SUBTRACT for e in sharing)
        ):
            return self._tinted(np.reshape(pictures, (-1, 4)), shown)
        return self._flipbooks(sharing, pictures, lit.shown if lit else shown, bool(lit), factor)

    def _tinted(self, colours: Pixels, shown: Shown) -> Painted:
        """Draws an outline in any colour, as black with red, green and blue added."""
        painted: Painted = defaultdict(list)
        for channel in (each for each in _BLACK_THEN_PRIMARIES if colours[:, each].any()):
            amounts = colours[:, channel] / np.float32(255)
            fading = {
                each: Condensed(0 * n, amounts[n] * fade) for each, (n, fade) in shown.items()
            }
            pixel = 255 * np.eye(4, dtype=np.uint8)[None, None, channel]
            for each, books in self._flipbooks(list(shown), [pixel], fading).items():
                painted[each] += books
        return painted

    def _flipbooks(
        self,
        sharing: list[UnpaintedSprite],
        pictures: list[Pixels],
        shown: Shown,
        is_shaded: bool = False,
        factor: int = 1,
    ) -> Painted:
        """Each picture is one pixel, or as `StandIns.pictures` gives it. The factors of `shown`
        are shades, or else fades."""
        patch, art = sharing[0].patch, sharing[0].sprite.art
        if is_shaded and patch.alone and len(sharing) == 1:
            chosen, shades = shown[sharing[0]]
            if np.ptp(shades) < _STEADY_SHADE:  # Then it can keep a smooth edge.
                pictures = [to_bytes(each * np.append([shades[0]] * 3, 1)) for each in pictures]
                shown, is_shaded = {sharing[0]: Condensed(chosen, np.ones_like(shades))}, False
        inner, margin = (pictures[0].shape[1] - 2, pictures[0].shape[0] - 2), 1
        is_even = pictures[0].shape[:2] == (1, 1)
        if is_even and patch.outline:  # A hard edge needs more pixels than a render does.
            is_hard = is_shaded or not patch.alone
            inner = self._drawn_size(sharing, is_rendered=is_hard, times=1 + is_hard)
        elif is_even:
            inner, margin = (_LARGEST_BLANK,) * 2 if max(art.size) > _LARGEST_BLANK else art.size, 0
        ticks = len(sharing[0].sprite.visible)
        still = Condensed(np.zeros(ticks, int), np.ones(ticks, np.float32))
        fades = any((each.sprite.opacity < 1).any() for each in sharing)
        fades |= not is_shaded and any((shown.get(e, still).factors < 1).any() for e in sharing)
        covered = outline_coverage(patch.outline, inner, margin)
        cels = [Cel(_cut_out(picture, covered, patch, is_shaded, fades)) for picture in pictures]
        sheet = replace(regridded(art, inner, margin), cels=cels, paletted=is_shaded)
        coarseness = factor if patch.alone and margin and not is_shaded else None
        painted: Painted = {}
        for each in sharing:
            (pages, factors), sprite = shown.get(each, still), each.sprite
            sprite = with_regridded_art(
                replace(sprite, shade=factors if is_shaded else None), sheet, margin
            )
            painted[each] = [
                Flipbook(sprite, pages, still.factors if is_shaded else factors, coarseness)
            ]
        return painted

    def _drawn_size(
        self, sharing: Sequence[UnpaintedSprite], is_rendered: bool, times: int = 1
    ) -> Pair:
        """Returns the most pixels that the screen gives it. That rises in steps, so that a small
        change of the motion keeps the picture."""
        most = np.ones(2)
        for sprite in (each.sprite for each in sharing):
            zoom = self._view.shrink(sprite.position[:, 2:])
            zoom = np.where(np.abs(zoom - 1) < _SLIGHT_ZOOM, 1, zoom) * sprite.visible[:, None]
            most = np.maximum(most, (np.abs(sprite.scale) * zoom).max(axis=0) * sprite.art.size)
        most *= self._view.density(is_rendered) * times
        steps = np.ceil(np.log2(most) * _SIZES_PER_DOUBLING - 0.01)
        width, height = np.ceil(2 ** (steps / _SIZES_PER_DOUBLING)).clip(2, _LARGEST).tolist()
        return int(width), int(height)


def _image_name(unpainted: UnpaintedSprite) -> str:
    picture = unpainted.picture
    return str(picture.image.name_full) if isinstance(picture, ImagePicture) else ""


def _cut_out(picture: Pixels, covered: Floats, patch: Patch, is_hard: bool, fades: bool) -> Pixels:
    if picture.shape[:2] != (1, 1):
        if patch.alone and not is_hard:
            return picture  # Its edge is as Blender draws it.
        # The film's filter has mixed the edge with the nothing beyond it.
        inside = np.pad(covered > 0.99, 1)
        known = inside[2:, 1:-1] & inside[:-2, 1:-1] & inside[1:-1, 2:] & inside[1:-1, :-2]
        picture = bled(picture, known)
    is_opaque = patch.info.opaque and not fades
    if is_opaque or is_hard:
        picture = np.maximum(straight(picture.astype(np.float32)), _OPAQUE)
    if is_opaque and not patch.alone:
        covered = overlapping(covered, smoothed=not is_hard).astype(np.float32)
    elif is_hard:
        covered = covered.round()
    return to_bytes(picture * covered[..., None])
