"""The character performing a move: where he is and what he shows, tick by tick."""

from dataclasses import dataclass, replace
from itertools import groupby

from ..export.options import Options
from ..messages import UserError
from ..mugen.cns import is_zss, read_cns
from ..mugen.parameters import keyword
from ..mugen.player.content import Content
from ..mugen.player.drawing import quad_of
from ..mugen.player.player import Player
from ..mugen.player.quads import Quad
from ..mugen.player.setup import Setup
from ..mugen.player.world import World
from ..preview.playback import CharacterPose

_LONGEST = 600
"""The most ticks that are played, for a move that never ends by itself."""
_LEAVE_AT_END = read_cns("[State]\ntype=ChangeState\ntrigger1=!AnimTime\nvalue=0")[0][0].controllers
_JUMP_HEIGHT = 0.25
"""How high an aerial move is performed, as a share of the screen's width."""
_OTHER_PLACES = ((-0.25, 0.0), (0.375, -0.2))
"""Shifts that bring the opponent near, and put him far off in the air, in screen widths."""


@dataclass(frozen=True)
class Performance:
    poses: list[CharacterPose]
    """A pose for each tick. The last is after the move, if it ends."""
    start: int | None
    """The index of the effect's first tick, or None if the state is left before that."""
    options: Options

    @property
    def first(self) -> int:
        return len(self.poses) - 1 if self.start is None else self.start

    @property
    def ends(self) -> bool:
        return len(self.poses) < _LONGEST

    def timeline(self, length: int = 0) -> list[int]:
        """Returns the ticks that Blender shows: all but those on which the effect is frozen.

        They go on past the move if an effect of this length does.
        """
        frozen = {} if self.options.play_own_pauses else self.options.freezes
        poses = enumerate(self.poses)
        ticks = [tick for tick, pose in poses if tick <= self.first or not frozen.get(pose.pause)]
        return [*ticks, *range(len(self.poses), len(self.poses) + self.first + length - len(ticks))]

    @property
    def own_pauses(self) -> dict[str, list[int]]:
        """The value for `Effect.own_pauses`."""
        found: dict[str, list[int]] = {}
        for tick, pose in enumerate(self.poses[self.first :]):
            if self.options.play_own_pauses and self.options.freezes.get(pose.pause):
                found.setdefault(pose.pause, []).append(tick)
        return found


def perform(content: Content, options: Options, shift: tuple[float, float] = (0, 0)) -> Performance:
    """Plays the effect's move as if it hit nothing and no key were pressed.

    `shift` moves the opponent from where a round starts.
    """
    move = options.move
    if move not in content.states:
        raise UserError("The character has no state {move}. Choose another move.", move=move)
    content = _without_starters(content)
    if is_zss(content.states[move].file):  # Its controllers cannot be played, but its anim can.
        content.states[move] = replace(content.states[move], file="", controllers=_LEAVE_AT_END)
    if keyword(content.states[move].parameters, "type") == "a":
        # How he came to be in the air is not known, unless the move itself takes him there.
        weightless = replace(content, constants={**content.constants, "movement.yaccel": 0.0})
        hanging = _play(weightless, options, shift, _JUMP_HEIGHT)
        if all(pose.y >= 0 for pose in hanging.poses):
            return hanging
    return _play(content, options, shift, 0)


def depends_on_opponent(content: Content, options: Options) -> bool:
    """Whether he travels another way when the opponent is somewhere else."""
    played = (perform(content, options, shift) for shift in ((0, 0), *_OTHER_PLACES))
    ways = ([(round(pose.x), round(pose.y)) for pose in each.poses] for each in played)
    return len({tuple(place for place, _ in groupby(way)) for way in ways}) > 1


def _play(
    content: Content, options: Options, shift: tuple[float, float], height: float
) -> Performance:
    move, width = options.move, round(content.local_width)
    player = Player(content, Setup(options.target, (width, width * 3 // 4)), move, as_helper=False)
    root, world = player.root, player.world
    root.y = -height * width
    world.opponent.x, world.opponent.y = world.opponent.x + shift[0] * width, shift[1] * width
    x, y = root.x, root.y
    poses: list[CharacterPose] = []
    start, is_waiting = None, not height and keyword(content.states[move].parameters, "type") == "a"

    def record(world: World) -> list[Quad]:
        quad = None if root.invisible else quad_of(root, world)
        if quad:
            pose = quad.pose
            quad.pose = pose._replace(x=pose.x - world.width / 2 - x, y=pose.y + world.top - y)
        anim = root.action.number if root.action else None
        place = root.x - x, root.y - y, root.facing
        pause = ("supermovetime" if world.super_pause else "pausemovetime") * world.paused
        poses.append(CharacterPose(*place, anim, root.anim_time, root.size, quad, pause))
        return []

    for _ in range(_LONGEST):
        was_due = root.state == move and root.time == options.start_time
        before = root.time, root.state
        player.tick(record)
        if start is None and was_due and (not world.paused or before != (root.time, root.state)):
            start = len(poses) - 1
        if is_waiting := is_waiting and root.y >= 0:  # He must not land before he has taken off.
            root.vel_y = min(root.vel_y, 0)
        if root.state not in content.states:
            break
    return Performance(poses, start, options)


def _without_starters(content: Content) -> Content:
    """Leaves out the controllers that installed effects added, as they are no part of the move."""
    states = {
        number: replace(
            state, controllers=[c for c in state.controllers if not c.label.startswith("XYangle ")]
        )
        for number, state in content.states.items()
    }
    return replace(content, states=states)
