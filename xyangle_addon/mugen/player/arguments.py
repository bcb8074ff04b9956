"""A controller's parameters, compiled and ready to be evaluated for any player."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property

from ...messages import Message, UserError
from ..air import Action
from ..controllers import Parameters
from ..engine import FULL_ALPHA
from ..expression.arithmetic import Value, to_float, to_integer
from ..expression.evaluate import Compiler
from ..expression.parser import NO_VALUE, is_variable, parse_expression
from ..expression.tables import Evaluate
from ..expression.tree import Call, Expression
from ..parameters import keyword
from .actor import Actor
from .entity import OPAQUE, Blending, Origin
from .triggers import LineTriggers
from .world import World

Fields = tuple[tuple[str, type, tuple[str, ...]], ...]
"""Keys, each with its type and the attributes that its values go to, in order of evaluation."""
_ALPHAS = {
    "add": (FULL_ALPHA, FULL_ALPHA),
    "add1": (FULL_ALPHA, FULL_ALPHA // 2),
    "addalpha": (FULL_ALPHA, 0),
    "sub": (FULL_ALPHA, FULL_ALPHA),
}


def compile_line(node: Expression, world: World, origin: Origin) -> Evaluate:
    return Compiler(world.setup.engine, LineTriggers(world, origin)).compile(node)


class Arguments:
    def __init__(
        self, world: World, parameters: Parameters, origin: Origin, lines: Mapping[str, int]
    ) -> None:
        self.world, self.parameters, self.origin = world, parameters, origin
        self.compiled = {
            key: [
                compile_line(node, world, (origin[0], lines.get(key, origin[1])))
                for node in nodes
                if node is not NO_VALUE
            ]
            for key, nodes in parameters.items()
        }
        self.words = {key: keyword(parameters, key) for key in parameters}
        self._plans: dict[int, list[tuple[str, Evaluate, Callable[[Value], Value]]]] = {}

    def __contains__(self, key: str) -> bool:
        return key in self.parameters

    @cached_property
    def variable(self) -> tuple[str, Evaluate, Evaluate] | None:
        """The kind of variable that a VarSet names in either form, its index and its value."""
        for key, values in self.compiled.items():
            if key in ("v", "fv") and "value" in self:
                return key + "ar", values[0], self.compiled["value"][0]
            with suppress(UserError):
                if is_variable(node := parse_expression(key)) and isinstance(node, Call):
                    index = compile_line(node.arguments[0], self.world, self.origin)
                    return node.name, index, values[0]
        return None

    def note(self, message: Message) -> None:
        self.world.note(self.origin, message)

    def word(self, key: str, default: str = "") -> str:
        return self.words.get(key) or default

    def integer(self, actor: Actor, key: str, default: int = 0, index: int = 0) -> int:
        values = self.compiled.get(key, ())
        return to_integer(values[index](actor)) if index < len(values) else default

    def decimal(self, actor: Actor, key: str, default: float = 0.0, index: int = 0) -> float:
        values = self.compiled.get(key, ())
        return to_float(values[index](actor)) if index < len(values) else default

    def pair(self, actor: Actor, key: str, default: float = 0.0) -> tuple[float, float]:
        return self.decimal(actor, key, default), self.decimal(actor, key, default, 1)

    def sign(self, actor: Actor, key: str) -> int:
        return -1 if key in self.compiled and self.integer(actor, key) < 0 else 1

    def apply(self, actor: Actor, fields: Fields, *entities: object) -> None:
        """Evaluates those of the fields that the controller has, and sets them on each entity."""
        if (plan := self._plans.get(id(fields))) is None:
            plan = self._plans[id(fields)] = [
                (name, evaluate, to_integer if kind is int else to_float)
                for key, kind, names in fields
                for name, evaluate in zip(names, self.compiled.get(key, ()), strict=False)
            ]
        for name, evaluate, convert in plan:
            value = convert(evaluate(actor))
            for entity in entities:
                setattr(entity, name, value)

    def blending(self, actor: Actor) -> Blending | None:
        """Returns what `trans` and `alpha` ask for, or None if the AIR frames decide."""
        trans = self.word("trans")
        if trans == "sub" and not self.world.ikemen:  # MUGEN ignores its `alpha`.
            return "sub", _ALPHAS[trans]
        if trans in _ALPHAS:
            source, behind = (
                max(0, min(self.integer(actor, "alpha", default, index), FULL_ALPHA))
                for index, default in enumerate(_ALPHAS[trans])
            )
            return "sub" if trans == "sub" else "add", (source, behind)
        return OPAQUE if trans == "none" else None

    def action(self, actor: Actor, key: str) -> Action | None:
        if self.word(key):
            self.note(Message("Animations from fightfx are not drawn."))
            return None
        number = self.integer(actor, key)
        action = self.world.actions.get(number)
        if action is None:
            self.note(Message("There is no action {number} to draw.", number=number))
        return action
