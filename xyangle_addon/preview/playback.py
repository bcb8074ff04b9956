"""Playing an effect's exported text, so that the preview shows what ships."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

import numpy as np

from ..effect.model import Effect, Sprite
from ..export.anchors import opponent_distance
from ..export.build import build
from ..export.options import AXIS_ON_SCREEN, Anchor, Contact, Format, Options
from ..geometry.arrays import Pixels
from ..mugen.engine import FULL_ALPHA, FVAR_COUNT, Engine, Screen
from ..mugen.player.content import make_content
from ..mugen.player.player import Player
from ..mugen.player.quads import Quad
from ..mugen.player.setup import Setup
from ..mugen.player.world import World
from .assets import Assets, gather_assets
from .clip import Clip, Frame

SLIDERS = ("yaw", "pitch", "roll", "scale", "twist")
_SLIDER_FVARS = range(FVAR_COUNT - len(SLIDERS), FVAR_COUNT)
_ANY_STATE = 7000
Boxes = dict[str, Any]
"""The attack and hurt boxes, as fields of a Frame."""


@dataclass(frozen=True)
class PlaybackSetup:
    """Which engine plays, and how the character stands in it."""

    engine: Engine = Engine.MUGEN
    facing: int = 1
    place: tuple[float, float] = AXIS_ON_SCREEN
    """The character's axis, as fractions of the screen from its top left."""
    sliders: tuple[float, ...] = ()
    """The values of SLIDERS, or none while the effect's own steering is used."""

    def axis(self, screen: Screen) -> tuple[float, float]:
        return (self.place[0] * screen.size[0], self.place[1] * screen.size[1])

    def setup(self, screen: Screen) -> Setup:
        fvars = dict(zip(_SLIDER_FVARS, self.sliders, strict=False))
        return Setup(self.engine, screen.size, self.facing, self.axis(screen), fvars=fvars)


@dataclass(frozen=True)
class CharacterPose:
    """The character on one tick of a move, in local pixels from where he began it facing right."""

    x: float
    y: float
    facing: int
    anim: int | None
    anim_time: int
    size: tuple[float, float]
    quad: Quad | None
    """The sprite that he shows, if any."""
    pause: str = ""
    """In a pause, the parameter that lets something move in it, such as "supermovetime"."""


class PlayableEffect:
    """An effect that has been exported and read back, ready to be played.

    When `steerable`, the sliders take the place of its own steering expressions. The character
    takes the `character_poses`, one a tick, and holds the last. The effect begins on pose `start`.
    """

    def __init__(
        self,
        effect: Effect,
        options: Options,
        assets: Assets,
        steerable: bool = False,
        character_poses: Sequence[CharacterPose] = (),
        start: int = 0,
    ) -> None:
        # The player reads CNS, and ZSS is another printing of the same controllers.
        options = replace(options, format=Format.CNS, engine=options.target)
        # It plays once from start to end, as the timeline does.
        options = replace(options, start_when="", end_when="", loop_frames=None)
        fights = effect.boxes or options.own_code.text or options.anchor is not Anchor.PLAYER
        if options.pasted and (fights or options.move is not None):  # As an install would be.
            options = replace(options, state=_ANY_STATE)
        if options.move is not None:
            # The character is in no state here, and a speed may ask which it is.
            speed, up = (_in_state(each, options.move) for each in options.speeds)
            options = replace(options, start_time=0, speed=speed, speed_up=up)
        if options.next_state is None:  # Nothing is hit here.
            options = replace(options, on_contact=Contact.GO_ON)
        if steerable:
            effect, options = _with_sliders(effect, options)
        export = build(effect, options, assets.artwork)
        self.assets = assets
        self.screen = options.screen
        self._poses, self._start, self._boxes = character_poses, start, effect.boxes
        self._delay = options.start_time
        self._content = make_content(
            export.starter + export.text,
            actions=assets.actions,
            sprites=assets.sprites,
            local_width=options.screen.local_width,
        )

    def play(self, playback: PlaybackSetup, ticks: int) -> Iterator[tuple[list[Quad], Boxes]]:
        player = Player(self._content, playback.setup(self.screen))
        root, world = player.root, player.world
        world.opponent.x = root.x + root.facing * opponent_distance(self.screen)
        for _ in range(self._delay):
            player.advance()
        if not (self._poses or self._boxes):  # Nothing acts between ticks, so it can run ahead.
            yield from ((quads, {}) for quads in player.play(ticks))
            return
        x, y, facing = root.x, root.y, root.facing
        for tick in range(ticks):
            if self._poses:
                pose = self._poses[min(tick, len(self._poses) - 1)]
                root.x, root.y = x + facing * pose.x, y + pose.y
                root.facing, root.size = facing * pose.facing, pose.size
                root.action = None if pose.anim is None else world.actions.get(pose.anim)
                root.anim_time, root.time = pose.anim_time, tick - self._start
                root.pause_move_time = root.super_move_time = 1
                if pose.pause and tick < len(self._poses):
                    world.pause(1, pose.pause == "supermovetime")
            yield player.step(), self._collision_boxes(world)

    def _collision_boxes(self, world: World) -> Boxes:
        """Returns the boxes of the frame that the helper has just shown, in screen pixels."""
        art, found = self._boxes, {}
        for helper in world.helpers(0):
            action = helper.action
            if art and action and action.number == self.assets.artwork.anims[art]:
                clsn = art.cels[action.frame_index(helper.anim_time - 1)].clsn
                axis = helper.x + world.width / 2, helper.y - world.top
                for kind, boxes in clsn._asdict().items():
                    corners = np.reshape(boxes, (-1, 2, 2)) * (helper.facing, 1) + axis
                    on_screen = np.sort(corners, axis=1).reshape(-1, 4) * world.stage_scale
                    found[kind] = list(map(tuple, on_screen.tolist()))
        return found


def play_together(
    effects: Sequence[PlayableEffect], playback: PlaybackSetup, ticks: int
) -> Iterator[Frame]:
    """Yields the frames for `clip_of`. The character and the boxes are the first effect's."""
    offsets = accumulate((len(each.assets.images) for each in effects), initial=0)
    images = [(each.assets.image_indices, at) for each, at in zip(effects, offsets, strict=False)]
    for played in zip(*(each.play(playback, ticks) for each in effects), strict=True):
        shown = [
            (quad, indices[quad.sprite] + offset)
            for number, ((quads, _), (indices, offset)) in enumerate(
                zip(played, images, strict=True)
            )
            for quad in quads
            if not (quad.clipped or (number and quad.kind == "player"))
        ]
        if len(effects) > 1:
            shown.sort(key=lambda pair: pair[0].priority)
        yield replace(_frame(shown), **played[0][1])


def clip_of(
    effects: Sequence[PlayableEffect], frames: Sequence[Frame], playback: PlaybackSetup
) -> Clip:
    images: list[Pixels] = []
    unfiltered: set[int] = set()
    for each in effects:
        unfiltered.update(len(images) + index for index in each.assets.unfiltered)
        images += each.assets.images
    screen = effects[0].screen
    return Clip(frames, images, screen, playback.axis(screen), unfiltered, playback.engine)


def play_effect(effect: Effect, options: Options, playback: PlaybackSetup | None = None) -> Clip:
    playback = playback or PlaybackSetup(options.target)
    alone = [PlayableEffect(effect, options, gather_assets(effect, options.first_anim))]
    return clip_of(alone, list(play_together(alone, playback, len(effect.frames))), playback)


def _in_state(speed: float | str, state: int) -> float | str:
    own = r"(?i)\b(?:(?:root|parent)\s*,\s*)?stateno\b"
    return re.sub(own, str(state), speed) if isinstance(speed, str) else speed


def play_sprites(sprites: Sequence[Sprite], options: Options) -> Clip:
    """Plays only what the scene shows, with no steering, move or anchor."""
    lens = ("engine", "format", "screen", "ikemen_orthographic", "ikemen_focal_length")
    same = {name: getattr(options, name) for name in lens}
    plain = Options(state=_ANY_STATE, keyframes=True, explod_budget=len(sprites), **same)
    still = [replace(sprite, twist="") for sprite in sprites]
    return play_effect(Effect(still, np.zeros(len(sprites[0].visible))), plain)


def _with_sliders(effect: Effect, options: Options) -> tuple[Effect, Options]:
    """Steers by the sliders' fvars. Twist turns the sprites that have a twist, or else all."""
    yaw, pitch, roll, scale, twist = (f"root,fvar({number})" for number in _SLIDER_FVARS)
    every = not any(sprite.twist for sprite in effect.sprites)
    sprites = [replace(s, twist=twist) if every or s.twist else s for s in effect.sprites]
    return replace(effect, sprites=sprites), replace(
        options,
        steering=replace(options.steering, yaw=yaw, pitch=pitch, roll=roll, scale=scale),
        state=_ANY_STATE if options.pasted else options.state,
    )


def _frame(shown: list[tuple[Quad, int]]) -> Frame:
    quads = [quad for quad, _ in shown]
    corners = np.array([quad.corners for quad in quads], np.float32).reshape(-1, 4, 2)
    images = np.array([image for _, image in shown], np.int32)
    factors = np.array([_factors(quad) for quad in quads], np.float32).reshape(-1, 2)
    drawn = np.isfinite(corners).all(axis=(1, 2))
    return Frame(corners[drawn], images[drawn], factors[drawn] / FULL_ALPHA)


def _factors(quad: Quad) -> tuple[int, int]:
    if quad.black:
        return (0, 0)
    source, screen = quad.alpha if quad.blend else (FULL_ALPHA, 0)
    return (-source if quad.blend == "sub" else source, screen)
