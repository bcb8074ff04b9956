"""States made ready to run, and the table of what each controller does."""

import math
import operator
from collections.abc import Callable

from ...messages import Message
from ..cns import trigger_key
from ..controllers import Controller, State
from ..expression.parser import excerpt
from ..expression.tables import Evaluate
from ..expression.tokens import walk
from ..expression.tree import Binary, Expression
from ..parameters import constant
from . import actor_controllers as actors
from . import explod_controllers as explods
from . import hits
from . import variable_controllers as variables
from .actor import Actor
from .arguments import Arguments, compile_line
from .omissions import omissions
from .world import World


def _replace(_: float, value: float) -> float:
    return value


def _setter(name: str, value: Callable[[Actor, Arguments], object]) -> actors.Act:
    return lambda actor, arguments: setattr(actor, name, value(actor, arguments))


_PLAYED: dict[str, actors.Act] = {
    "explod": explods.create,
    "modifyexplod": explods.modify,
    "removeexplod": explods.remove,
    "explodbindtime": explods.set_bind_time,
    "helper": actors.make_helper,
    "destroyself": actors.destroy_self,
    "bindtoparent": actors.binding(to_root=False),
    "bindtoroot": actors.binding(to_root=True),
    "changestate": actors.change_state,
    "selfstate": actors.change_state,
    "changeanim": actors.change_anim,
    "statetypeset": actors.set_state_type,
    "assertspecial": actors.assert_special,
    "pause": actors.pausing(is_super=False),
    "superpause": actors.pausing(is_super=True),
    "posset": actors.changing(_replace, x="x", y="y"),
    "posadd": actors.changing(operator.add, x="x", y="y"),
    "velset": actors.changing(_replace, x="vel_x", y="vel_y"),
    "veladd": actors.changing(operator.add, x="vel_x", y="vel_y"),
    "velmul": actors.changing(operator.mul, x="vel_x", y="vel_y"),
    "angleset": actors.changing(_replace, value="angle"),
    "angleadd": actors.changing(operator.add, value="angle"),
    "anglemul": actors.changing(operator.mul, value="angle"),
    "angledraw": actors.draw_rotated,
    "offset": actors.set_offset,
    "gravity": actors.fall,
    "turn": _setter("facing", lambda actor, _: -actor.facing),
    "trans": _setter("blending", lambda actor, given: given.blending(actor)),
    "sprpriority": _setter("priority", lambda actor, given: given.integer(actor, "value")),
    "ctrlset": _setter("ctrl", lambda actor, given: given.integer(actor, "value")),
    "posfreeze": _setter("held", lambda actor, given: bool(given.integer(actor, "value", 1))),
    "varset": variables.setting(adds=False, in_parent=False),
    "varadd": variables.setting(adds=True, in_parent=False),
    "parentvarset": variables.setting(adds=False, in_parent=True),
    "parentvaradd": variables.setting(adds=True, in_parent=True),
    "varrangeset": variables.set_range,
    "varrandom": variables.set_random,
}
_NOT_VISUAL = frozenset(
    """appendtoclipboard attackdist attackmulset clearclipboard defencemulset displaytoclipboard
    forcefeedback hitadd hitby hitoverride lifeadd lifeset movehitreset nothitby null playerpush
    playsnd poweradd powerset screenbound sndpan stopsnd targetdrop targetlifeadd targetpoweradd
    victoryquote width""".split()  # noqa: SIM905
)
"""These controllers are skipped without a note, as they do not change what is drawn."""


class CompiledController:
    """One controller. Its parameters are compiled when it first runs."""

    def __init__(self, controller: Controller, file: str, world: World) -> None:
        self.controller, self.world = controller, world
        self.origin = file, controller.line
        self.act = _PLAYED.get(controller.kind.lower())
        if world.setup.hits and controller.kind.lower() == "hitdef":
            self.act = hits.start_attack
        self.arguments: Arguments | None = None
        persistent = constant(controller.parameters, "persistent")
        self.persistent = 1 if persistent is None else persistent
        self.ignores_hit_pause = bool(constant(controller.parameters, "ignorehitpause"))
        self.common, *self.groups = (
            [self._compile(node, trigger_key(group, index)) for index, node in enumerate(nodes)]
            for group, nodes in enumerate([controller.trigger_all, *controller.triggers])
        )

    def _compile(self, node: Expression, key: str) -> Evaluate:
        return compile_line(node, self.world, (self.origin[0], self.controller.lines[key]))

    def is_triggered(self, actor: Actor) -> bool:
        # These are plain loops, since a generator costs more than most triggers do.
        for line in self.common:
            if not line(actor):
                return False
        for group in self.groups:
            for line in group:
                if not line(actor):
                    break
            else:
                return True
        return False

    def run(self, actor: Actor) -> None:
        """Runs the triggered controller, unless its `persistent` skips this time."""
        if self.persistent != 1:
            skips = actor.skips.get(id(self), 0)
            actor.skips[id(self)] = skips - 1 if skips else (self.persistent or math.inf) - 1
            if skips:
                return
        controller = self.controller
        if self.act:
            if self.arguments is None:
                lines = controller.lines
                self.arguments = Arguments(self.world, controller.parameters, self.origin, lines)
                for key, message in omissions(controller, self.world.ikemen):
                    self.world.note((self.origin[0], lines.get(key, controller.line)), message)
            self.act(actor, self.arguments)
        elif controller.kind.lower() not in _NOT_VISUAL:
            message = Message('"{name}" is not played.', name=excerpt(controller.kind))
            self.world.note(self.origin, message)


class CompiledState:
    """A state whose Statedef and controllers are ready to run."""

    def __init__(self, state: State, world: World) -> None:
        self.state = state
        self.statedef = Arguments(world, state.parameters, (state.file, state.line), {})
        self.controllers = [
            CompiledController(controller, state.file, world)
            for controller in state.controllers
            if controller.kind.lower() not in _NOT_VISUAL or _assigns(controller)
        ]


def _assigns(controller: Controller) -> bool:
    parts = (part for node in controller.trigger_lines for part in walk(node))
    return any(isinstance(part, Binary) and part.operator == ":=" for part in parts)
