"""The stage that gives Live sprites their pixels."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ....effect.imaging.condensing import Condensed, timed
from ....effect.imaging.masks import bled, masked, overlapping
from ....effect.imaging.resizing import regridded, wearing
from ....effect.imaging.tints import MOST_LAYERS, tint_layers
from ....effect.model import Art, Blend, Cel, Sprite
from ....geometry.arrays import Flags, Floats, Pixels
from ....geometry.tracks import runs
from ....progress import Steps, part
from ...scene.planes import Pair
from ..mode import Mode
from ..read.materials.looks import MaterialInfo
from ..read.patches import Patch
from ..read.recording import Recording
from ..render.game_view import GameView
from ..render.shoots import light_for
from ..render.stand_ins import StandIns
from ..render.studio import UNLIT_SAMPLES, Studio
from .drafts import UnpaintedSprite
from .images import ImageReader, size_for
from .memory import SpriteMemory
from .outlines import outline_coverage
from .pixels import to_pixel
from .rendered import RenderedFacet
from .shades import Shading, shading
from .sources import ColourPicture, ImagePicture, NoPicture, RenderedPicture

Painted = dict[UnpaintedSprite, list[Sprite]]
"""An action starts when its Explod appears, so one that comes back may need another sprite."""

_LARGEST = 2048
"""Pixels across a generated Live picture."""
_LARGEST_BLANK = 256
"""Across a rectangle of one colour, which is sharp at any size."""
_SIZES_PER_DOUBLING = 4
_SLIGHT_ZOOM = 0.2
"""Perspective that leaves the size alone, so that a solid's pictures do not depend on its turn."""
_STEADY_SHADE = 1 / 256


class Painter:
    def __init__(
        self, studio: Studio, view: GameView, recording: Recording, memory: SpriteMemory
    ) -> None:
        self._studio, self._view, self._recording, self._memory = studio, view, recording, memory
        self._images, self._stand_ins = ImageReader(), StandIns(studio)
        self._resizes = recording.mode is Mode.PICTURES
        self.reduced: list[str] = []
        """The names of images that lost pixels."""

    def paint(self, drafts: Sequence[UnpaintedSprite], most_explods: int) -> Steps[Painted]:
        self._spare_explods = most_explods - len(drafts)
        by_art: dict[Art, list[UnpaintedSprite]] = defaultdict(list)
        lit: dict[MaterialInfo, list[UnpaintedSprite]] = defaultdict(list)
        for draft in sorted(drafts, key=_image_name):
            by_art[draft.sprite.art].append(draft)
            if is_shaded(draft, self._studio.setting.has_lamps):
                lit[draft.patch.look].append(draft)
        shadings = {}
        for look, its_drafts in lit.items():
            shadings[look] = shading(self._studio, self._view, look, its_drafts)
            yield 0
        painted: Painted = {}
        for done, sharing in enumerate(by_art.values()):
            steps = self._paint_art(sharing, shadings.get(sharing[0].patch.look))
            painted |= yield from part(steps, done / len(by_art), (done + 1) / len(by_art))
        return {draft: painted[draft] for draft in drafts}

    def _paint_art(self, drafts: list[UnpaintedSprite], lit: Shading | None) -> Steps[Painted]:
        yield 0
        art = drafts[0].sprite.art
        match picture := drafts[0].picture:
            case NoPicture():
                if picture.problem and art.anim is None:
                    raise picture.problem
                return {draft: [draft.sprite] for draft in drafts}
            case ImagePicture():
                return self._image(picture, drafts)
            case ColourPicture() | RenderedPicture() if lit and drafts[0].patch.look.traits.uniform:
                colours = np.insert(lit.colours, 3, 255, axis=1).astype(np.uint8)[:, None, None]
                return self._dress(drafts, dict(enumerate(colours)), lit.of_draft, shaded=True)
            case ColourPicture():
                return self._dress(drafts, {0: to_pixel(picture.colour)}, {}, shaded=False)
        return (yield from self._rendered(drafts, lit))

    def _image(self, picture: ImagePicture, drafts: list[UnpaintedSprite]) -> Painted:
        art, size = drafts[0].sprite.art, picture.size
        if self._resizes and art.anim is None and not self._view.options.steering.scale:
            size = size_for(picture, self._drawn_size(drafts))
        cels = self._images.cels(picture, size)
        if size == picture.size:
            art = replace(art, cels=cels)
            return {draft: [replace(draft.sprite, art=art)] for draft in drafts}
        if np.less(size, picture.size).any():
            self.reduced.append(art.name)
        art = replace(regridded(art, size), cels=cels)
        return {draft: [wearing(draft.sprite, art)] for draft in drafts}

    def _rendered(self, drafts: list[UnpaintedSprite], lit: Shading | None) -> Steps[Painted]:
        look, options = drafts[0].patch.look, self._view.options
        light = light_for([look.traits], self._studio.setting.has_lamps)
        light = replace(
            light, needs_engine=False, samples=UNLIT_SAMPLES, glows=look.opacity.additive
        )
        if lit:
            light = replace(light, ambient=tuple(lit.colours[0].tolist()))
        size = self._drawn_size(drafts)
        facet = RenderedFacet(self._stand_ins, self._recording, drafts, options.frame_step)

        def reserve(count: int) -> None:
            self._memory.take(drafts[0], drafts[0].track.thing.name, count * size[0] * size[1])

        if look.traits.uniform:
            pictures, shown = yield from facet.render(None, light, lambda _: None)
            if len(pictures) > MOST_LAYERS and self._may_tint(drafts):
                reserve(MOST_LAYERS)
                return self._tinted(pictures, shown)
            reserve(len(pictures))
        else:
            pictures, shown = yield from facet.render(size, light, reserve)
        return self._dress(drafts, pictures, lit.of_draft if lit else shown, shaded=bool(lit))

    def _may_tint(self, drafts: list[UnpaintedSprite]) -> bool:
        """A rectangle of one colour is small in any case, and a solid's faces would show seams."""
        patch, blends = drafts[0].patch, {draft.sprite.blend for draft in drafts}
        more = (MOST_LAYERS - 1) * len(drafts)
        suits = patch.alone and patch.outline and blends in ({Blend.NORMAL}, {Blend.ADD})
        if not suits or more > self._spare_explods:
            return False
        self._spare_explods -= more
        return True

    def _tinted(
        self, colours: dict[int, Pixels], shown: dict[UnpaintedSprite, Condensed]
    ) -> Painted:
        table = np.zeros((max(colours) + 1, 4), np.uint8)
        table[list(colours)] = np.reshape(list(colours.values()), (-1, 4))
        drafts = list(shown)
        painted: Painted = defaultdict(list)
        for layer in tint_layers(table, drafts[0].sprite.blend is Blend.ADD):
            fading = {
                d: Condensed(0 * n, layer.opacity[n] * fade) for d, (n, fade) in shown.items()
            }
            blend = Blend.ADD if layer.adds else Blend.NORMAL
            for draft, sprites in self._dress(drafts, {0: layer.pixel}, fading, False).items():
                painted[draft] += (replace(sprite, blend=blend) for sprite in sprites)
        return painted

    def _dress(
        self,
        drafts: list[UnpaintedSprite],
        pictures: dict[int, Pixels],
        shown: dict[UnpaintedSprite, Condensed],
        shaded: bool,
    ) -> Painted:
        """Each picture is one pixel, or as `StandIns.pictures` gives it. The factors of `shown`
        are shades, or else fades."""
        patch, art = drafts[0].patch, drafts[0].sprite.art
        if shaded and patch.alone and len(drafts) == 1:
            chosen, shades = shown[drafts[0]]
            if np.ptp(shades) < _STEADY_SHADE:  # Then it can keep a smooth edge.
                tone = np.append([shades[0]] * 3, 1)
                pictures = {n: (p * tone + 0.5).astype(np.uint8) for n, p in pictures.items()}
                shown, shaded = {drafts[0]: Condensed(chosen, np.ones_like(shades))}, False
        one_colour = all(picture.shape[:2] == (1, 1) for picture in pictures.values())
        hard = shaded or (one_colour and not patch.alone)
        inner, margin = self._drawn_size(drafts, 2 if one_colour and hard else 1), 1
        if one_colour and not (patch.outline and self._resizes and art.anim is None):
            blank = self._resizes and art.anim is None and max(art.size) > _LARGEST_BLANK
            inner, margin = (_LARGEST_BLANK, _LARGEST_BLANK) if blank else art.size, 0
        fades = any(
            (draft.sprite.opacity < 1).any()
            or (not shaded and draft in shown and (shown[draft].factors < 1).any())
            for draft in drafts
        )
        covered = outline_coverage(patch.outline, inner, margin)
        sheet = replace(regridded(art, inner, margin), crisp=shaded)
        cut: dict[int, Pixels] = {}
        arts: dict[object, Art] = {}

        def art_for(numbers: tuple[Pair, ...]) -> Art:
            for number in dict(numbers).keys() - cut.keys():
                cut[number] = _cut_out(pictures[number], covered, patch, shaded, fades)
            if numbers not in arts:
                arts[numbers] = replace(sheet, cels=[Cel(cut[n], ticks) for n, ticks in numbers])
            return arts[numbers]

        painted: Painted = {}
        for draft in drafts:
            sprite, visible = draft.sprite, draft.sprite.visible
            chosen, factors = shown.get(draft, (np.zeros(len(visible), int), None))
            if factors is not None:
                sprite = (
                    replace(sprite, shade=factors)
                    if shaded
                    else replace(sprite, opacity=sprite.opacity * factors)
                )
            spells: list[tuple[Flags, tuple[Pair, ...]]]
            if not visible.any() or np.ptp(chosen[visible]) == 0:
                spells = [(visible, ((int(chosen[visible.argmax()]), -1),))]
            else:
                loops = self._view.options.loop and bool(visible.all())
                spells = [(run, timed(chosen[run], loops)) for run in runs(visible)]
            painted[draft] = [
                wearing(replace(sprite, visible=run), art_for(numbers), margin)
                for run, numbers in spells
            ]
        return painted

    def _drawn_size(self, drafts: Sequence[UnpaintedSprite], times: int = 1) -> Pair:
        """The most pixels that the screen gives it. It rises in steps, so that a small change of
        the motion keeps the picture."""
        most = np.ones(2)
        for sprite in (draft.sprite for draft in drafts):
            zoom = self._view.shrink(sprite.position[:, 2:])
            zoom = np.where(np.abs(zoom - 1) < _SLIGHT_ZOOM, 1, zoom) * sprite.visible[:, None]
            most = np.maximum(most, (np.abs(sprite.scale) * zoom).max(axis=0) * sprite.art.size)
        steps = np.ceil(np.log2(most * self._view.density * times) * _SIZES_PER_DOUBLING - 0.01)
        width, height = np.ceil(2 ** (steps / _SIZES_PER_DOUBLING)).clip(2, _LARGEST).tolist()
        return int(width), int(height)


def is_shaded(draft: UnpaintedSprite, has_lamps: bool) -> bool:
    if isinstance(draft.picture, ColourPicture):
        return draft.picture.lit is not None
    return isinstance(draft.picture, RenderedPicture) and has_lamps and draft.patch.look.traits.lit


def _image_name(draft: UnpaintedSprite) -> str:
    return str(draft.picture.image.name_full) if isinstance(draft.picture, ImagePicture) else ""


def _cut_out(picture: Pixels, covered: Floats, patch: Patch, crisp: bool, fades: bool) -> Pixels:
    if picture.shape[:2] != (1, 1):
        if patch.alone and not crisp:
            return picture  # Its edge is as Blender draws it.
        # The film's filter has mixed the edge with the nothing beyond it.
        inside = np.pad(covered > 0.99, 1)
        known = inside[2:, 1:-1] & inside[:-2, 1:-1] & inside[1:-1, 2:] & inside[1:-1, :-2]
        picture = bled(picture, known)
    opaque = patch.look.traits.opaque and not fades
    if opaque or crisp:
        picture = np.maximum(picture, np.array([0, 0, 0, 255], np.uint8))
    if opaque and not patch.alone:
        return masked(picture, overlapping(covered, smoothed=not crisp))
    return masked(picture, covered >= 0.5 if crisp else covered)
