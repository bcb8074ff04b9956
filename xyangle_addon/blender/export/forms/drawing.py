"""The stage that makes all pictures: Live sprites are painted, and the rest is rendered."""

from collections.abc import Sequence
from typing import Any

from ....effect.cutting import cut_where_crossing
from ....effect.model import Sprite
from ....progress import Steps, part
from ..live.drafts import UnpaintedSprite
from ..live.memory import SpriteMemory
from ..live.painting import Painted, Painter, is_shaded
from ..live.sources import ImagePicture, NoPicture
from ..mode import Mode
from ..obstacles import Obstacle
from ..read.recording import Recording
from ..read.source import ObjectOrBone
from ..render.game_view import GameView
from ..render.studio import Studio
from .choice import Choice, Drafts, Form
from .comparing import mismatched
from .extents import Extent, survey
from .frames import FrameGroup
from .hindrances import AUTOMATIC_EXPLODS


class Drawing:
    def __init__(
        self, studio: Studio, view: GameView, recording: Recording, choice: Choice, drafts: Drafts
    ) -> None:
        self._studio, self._view, self._recording = studio, view, recording
        self._choice, self._drafts = choice, drafts
        self._memory = SpriteMemory()
        self.painter = Painter(studio, view, recording, self._memory)
        self._extents: dict[Any, Extent] = {}
        self._groups: list[FrameGroup] = []

    def sprites(self) -> Steps[dict[ObjectOrBone, list[Sprite]]]:
        """Objects that are rendered together share one list."""
        choice = self._choice
        yield from part(self._plan_frames(), 0, 0.05)
        share = 0.2 if self._groups else 0.8
        most = min(AUTOMATIC_EXPLODS, self._view.options.explod_budget) - 4 * len(self._groups)
        painted = yield from part(self.painter.paint(self._live(), most), 0.05, share)
        if suspects := self._suspects():
            own = {t: sprites for t, sprites in self._by_thing(painted).items() if t in suspects}
            traits = [draft.patch.look.traits for t in suspects for draft in self._drafts[t]]
            copied = {draft.track.copied for t in suspects for draft in self._drafts[t]}
            others = [t for t in choice.in_renders() if t not in suspects and t not in copied]
            frames = self._recording.frames
            steps = mismatched(self._studio, self._view, frames, own, traits, others)
            if choice.render_instead((yield from part(steps, share, share)), Obstacle.MISMATCH):
                yield from part(self._plan_frames(), share, share)
        found: dict[ObjectOrBone, list[Sprite]] = self._by_thing(painted)
        total, done = sum(group.pixels for group in self._groups), 0
        for group in self._groups:
            start, done = done / total, done + group.pixels
            steps_of_group = part(group.sprites(), start, done / total)
            found |= dict.fromkeys(group.things, (yield from part(steps_of_group, share, 1)))
        return {thing: found[thing] for thing in choice.verdicts if thing in found}

    def _live(self) -> list[UnpaintedSprite]:
        things = self._choice.having(Form.LIVE, Form.MARKER)
        return [draft for thing in things for draft in self._drafts.get(thing, ())]

    def _by_thing(self, painted: Painted) -> dict[Any, list[Sprite]]:
        owned = [(draft, sprite) for draft in self._live() for sprite in painted[draft]]
        pieces = [[sprite] for _, sprite in owned]
        if self._recording.mode is Mode.PICTURES:
            spared = [not sprite.art.cels or sprite.art.anim is not None for _, sprite in owned]
            pieces = cut_where_crossing([sprite for _, sprite in owned], spared)
        found: dict[Any, list[Sprite]] = {}
        for (draft, _), its in zip(owned, pieces, strict=True):
            found.setdefault(draft.track.thing, []).extend(its)
        return found

    def _plan_frames(self) -> Steps[None]:
        choice = self._choice
        if not (choice.having(Form.FRAMES) or choice.masks):
            return
        if not self._extents:
            self._extents = yield from survey(
                self._studio.stage, self._recording, self._view, choice.in_renders()
            )
        for group in self._groups:
            self._memory.release(group)
        groups = (
            FrameGroup(
                things, choice.masks, self._extents, self._studio, self._view, self._recording
            )
            for things in choice.groups(
                self._drafts, self._extents, self._studio.setting.composites
            )
        )
        self._groups = [group for group in groups if group.pixels]
        for group in self._groups:
            self._memory.take(group, group.name, group.pixels)

    def _suspects(self) -> set[ObjectOrBone]:
        """Those that may look otherwise than their render: lamps also cast shadows and fall off,
        and Blender lays translucent faces over each other in linear light."""
        has_lamps = self._studio.setting.has_lamps
        generated = [
            draft
            for draft in self._live()
            if not isinstance(draft.picture, ImagePicture | NoPicture)
            and self._choice.is_automatic(draft.track.thing)
        ]
        clear = [draft for draft in generated if not draft.patch.look.traits.opaque]
        doubtful: Sequence[UnpaintedSprite] = [
            *(draft for draft in generated if is_shaded(draft, has_lamps)),
            *(clear if len(clear) > 1 else ()),
        ]
        return {d.track.thing for d in doubtful if not _fades_unrendered(d, self._recording)}


def _fades_unrendered(draft: UnpaintedSprite, recording: Recording) -> bool:
    """The game follows the object's own alpha, which a render ignores unless nodes read it."""
    thing: Any = draft.track.thing
    fades = (recording.transforms.channel(thing, "color")[3] < 1).any()
    return bool(fades and not draft.patch.look.traits.reads_object)
