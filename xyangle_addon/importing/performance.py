"""The character performing a move: where he is and what he shows, tick by tick."""

from dataclasses import dataclass, replace

from ..export.options import Options
from ..messages import UserError
from ..mugen.cns import is_zss, read_cns
from ..mugen.controllers import State
from ..mugen.expression.tree import Number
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


@dataclass(frozen=True)
class Performance:
    character_poses: list[CharacterPose]
    """A pose for each tick on which the effect moves. The last is after the move, if it ends."""
    start: int | None
    """The index of the effect's first tick, or None if the state is left before that."""

    @property
    def first(self) -> int:
        return len(self.character_poses) - 1 if self.start is None else self.start


def perform(content: Content, options: Options) -> Performance:
    """Plays the effect's move as if it hit nothing and no key were pressed."""
    move = options.move
    assert move is not None
    if move not in content.states:
        raise UserError("The character has no state {move}. Choose another move.", move=move)
    content = _without_starters(content)
    if is_zss(content.states[move].file):  # Its controllers cannot be played, but its anim can.
        content.states[move] = replace(content.states[move], file="", controllers=_LEAVE_AT_END)
    width = round(content.local_width)
    player = Player(content, Setup(options.target, (width, width * 3 // 4)), move, as_helper=False)
    root, world = player.root, player.world
    if _is_aerial(content.states[move]):  # How he came to be in the air is not known.
        root.y = -_JUMP_HEIGHT * width
        content.constants = {**content.constants, "movement.yaccel": 0.0}
    x, y = root.x, root.y
    poses: list[CharacterPose] = []
    start = None

    def record(world: World) -> list[Quad]:
        quad = None if root.invisible else quad_of(root, world)
        if quad:
            pose = quad.pose
            quad.pose = pose._replace(x=pose.x - world.width / 2 - x, y=pose.y + world.top - y)
        anim = root.action.number if root.action else None
        place = root.x - x, root.y - y, root.facing
        poses.append(CharacterPose(*place, anim, root.anim_time, root.size, quad))
        return []

    for _ in range(_LONGEST):
        was_due = root.state == move and root.time == options.start_time
        before = root.time, root.state
        player.tick(record)
        freezes = options.freeze_in_super_pause if world.super_pause else options.freeze_in_pause
        if start is None and was_due and (not world.paused or before != (root.time, root.state)):
            start = len(poses) - 1
        elif world.paused and freezes:
            poses.pop()
        if root.state not in content.states:
            break
    return Performance(poses, start)


def _is_aerial(state: State) -> bool:
    launches = any(value != Number(0) for value in state.parameters.get("velset", ())[1:])
    return keyword(state.parameters, "type") == "a" and not launches


def _without_starters(content: Content) -> Content:
    """Leaves out the controllers that installed effects added, as they are no part of the move."""
    states = {
        number: replace(
            state, controllers=[c for c in state.controllers if not c.label.startswith("XYangle ")]
        )
        for number, state in content.states.items()
    }
    return replace(content, states=states)
