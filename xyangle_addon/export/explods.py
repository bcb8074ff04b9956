"""The controllers of one sprite: make it, move it, remove it."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..effect.curves.fitting import Curve
from ..effect.model import Sprite
from ..geometry.arrays import Floats
from ..geometry.euler import Angles
from ..mugen.controllers import Controller, Parameters
from ..mugen.engine import Engine
from ..mugen.expression.build import TIME, Formula, between, binary, call, formula, negation, nodes
from ..mugen.expression.printer import number_text
from ..mugen.expression.tree import Expression, Number, Piecewise, Word
from ..mugen.printing import plain_text
from .curves import Curves
from .lines import line_cuts
from .options import Options
from .parameters import ExplodParameters
from .variables import Shared, focal_length

P1 = (Word("p1"),)
FOR_EVER = 1_000_000_000

# MUGEN 1.1 draws a translucent sprite black after a ModifyExplod that omits these.
_BLEND_KEYS = ("trans", "alpha")
_TRIGGERS_AT_ONCE = 32


@dataclass
class Plan:
    """What is decided about a sprite before any of its code is written. Ticks are the clock's."""

    sprite: Sprite
    anim: int
    explod_id: int
    slot: tuple[int, int]
    runs: list[tuple[int, int]]
    """Its first and last tick, for each time that it appears."""
    curves: Curves[Curve]
    lasts: bool
    """Shown all through a loop, so it is made only once."""
    other_angles: Floats | None = None
    """The YXY angles of each tick, for the comments of keyframes."""

    @property
    def turns(self) -> bool:
        """Whether it needs the angles of MUGEN 1.1, and so depends on the engine's perspective."""
        curves = self.curves
        return curves.system is not Angles.XYZ or any(c.constant != 0 for c in curves.rotation)

    def changes(self) -> list[int]:
        return sorted({start for curve in self.curves for start in curve.starts})


def lens_parameters(options: Options) -> Parameters:
    """MUGEN ignores both, and Ikemen's default depends on the character."""
    if np.isinf(options.focal_length):
        return {"projection": (Word("orthographic"),)}
    return {"projection": (Word("perspective"),), "focallength": nodes(focal_length(options))}


def pause_parameters(options: Options) -> Parameters:
    freezes = {
        "pausemovetime": options.freeze_in_pause,
        "supermovetime": options.freeze_in_super_pause,
    }
    return {key: nodes(FOR_EVER) for key, frozen in freezes.items() if not frozen}


def sprite_controllers(plan: Plan, shared: Shared, end: int, each_change: bool) -> list[Controller]:
    """`end` is the tick after the effect's last. With `each_change`, a value that changes gets a
    new ModifyExplod."""
    first, stop = plan.runs[0][0], plan.runs[-1][1] + 1
    whole = _parameters(plan, shared, first, stop)
    cuts = plan.changes() if each_change else line_cuts(whole)
    spans = list(pairwise([first, *(cut for cut in cuts if cut > first), stop]))
    poses = [_parameters(plan, shared, *span) for span in spans] if len(spans) > 1 else [whole]
    fixed = {
        key: values
        for key, values in poses[0].values.items()
        if all(isinstance(value, Number | Word) for value in values)
        and all(pose.values.get(key) == values for pose in poses)
    }
    moving = {key for pose in poses for key in pose.values} - set(fixed)
    controllers = _removers(plan, shared, end) + _makers(plan, shared, fixed)
    if plan.lasts and shared.options.pasted:
        controllers.append(_lease(plan, shared, poses[0].values))
    if moving or (each_change and len(poses) > 1):
        controllers += [
            _modifier(plan, shared, pose, span, moving, each_change)
            for pose, span in zip(poses, spans, strict=True)
        ]
    (width, height), (x, y) = plan.sprite.art.size, plan.sprite.art.axis
    about = f"anim {plan.anim}, a {width}x{height} sprite with its axis at {x},{y}"
    controllers[0].heading = (f"--- {plain_text(plan.sprite.name)}: {about}",)
    return controllers


def _parameters(plan: Plan, shared: Shared, low: int, high: int) -> ExplodParameters:
    """For the ticks from `low` up to `high`."""
    curves = plan.curves.map(lambda curve: _part(curve, shared.clock, low, high))
    return ExplodParameters(plan.sprite, curves, shared, plan.slot)


def _part(curve: Curve, clock: Formula, low: int, high: int) -> Formula:
    first = max(bisect_right(curve.starts, low) - 1, 0)
    chosen = slice(first, max(bisect_left(curve.starts, high), first + 1))
    part = Curve(curve.starts[chosen], curve.pieces[chosen])
    return formula(Piecewise(clock.node, *part) if part.constant is None else part.constant)


def _started(shared: Shared) -> list[Expression]:
    """A looping clock already runs before the start time."""
    options = shared.options
    waits = options.start_time and options.loop and options.pasted
    return [binary(">=", TIME, options.start_time).node] if waits else []


def _controller(
    kind: str, plan: Plan, shared: Shared, triggers: list[Formula], parameters: Parameters
) -> Controller:
    return Controller(
        kind,
        [[trigger.node] for trigger in triggers],
        {"id": nodes(plan.explod_id)} | parameters,
        trigger_all=_started(shared),
        label=plan.sprite.name,
    )


def _makers(plan: Plan, shared: Shared, fixed: Parameters) -> list[Controller]:
    options = shared.options
    defaults = {"scale": nodes(1, 1), **dict.fromkeys(Angles.XYZ.names, nodes(0))}
    parameters = {"anim": nodes(plan.anim), "postype": P1, "bindtime": nodes(-1)}
    if options.pasted:
        # Nothing runs once the player leaves the state, so each Explod has to end by itself.
        longest = max(last - first + 1 for first, last in plan.runs)
        parameters["removetime"] = nodes(2 if plan.lasts else longest)
        parameters |= {"removeongethit": nodes(1), "ignorehitpause": nodes(0)}
    else:
        parameters["removetime"] = nodes(-1)
    parameters |= {"ownpal": nodes(1), **pause_parameters(options)}
    if plan.turns or options.rotation_only:
        parameters |= lens_parameters(options)
    parameters |= {
        key: values
        for key, values in fixed.items()
        if values != defaults.get(key) or (options.rotation_only and key != "scale")
    }
    if plan.lasts:
        missing = negation(call("NumExplod", plan.explod_id))
        waits = options.start_time and options.state is not None
        triggers = [binary("&&", binary(">=", shared.clock, 0), missing) if waits else missing]
    else:
        triggers = [binary("=", shared.clock, first) for first, _ in plan.runs]
    return [_controller("Explod", plan, shared, group, parameters) for group in _grouped(triggers)]


def _modifier(
    plan: Plan,
    shared: Shared,
    pose: ExplodParameters,
    span: tuple[int, int],
    moving: set[str],
    each_change: bool,
) -> Controller:
    wanted = moving | {*_BLEND_KEYS} | set(Angles.XYZ.names if each_change and plan.turns else ())
    parameters = {key: values for key, values in pose.values.items() if key in wanted}
    if "pos" in parameters:
        parameters = {"postype": P1} | parameters
    if pose.follows_eye and plan.turns and shared.options.target is Engine.MUGEN:
        parameters["focallength"] = nodes(shared.focal_length)
    low, high = span
    live = pose.follows_eye or pose.scratch.assignments or "alpha" in moving
    settled = each_change and len(plan.runs) == 1 and not live
    trigger = between(shared.clock, low, low if settled else high - 1)
    controller = _controller("ModifyExplod", plan, shared, [trigger], parameters)
    controller.assignments = pose.scratch.assignments
    if each_change and plan.other_angles is not None:
        angles = plan.other_angles[low - plan.runs[0][0]].tolist()
        pairs = zip(Angles.YXY.names, angles, strict=True)
        controller.remark = ", ".join(
            f"{n} = {number_text(a).removesuffix('.0')}" for n, a in pairs
        )
    return controller


def _lease(plan: Plan, shared: Shared, pose: Parameters) -> Controller:
    """Puts off the Explod's end on every tick, so that it goes when the state does."""
    parameters = {"removetime": nodes(TIME + (2 - shared.options.start_time))}
    parameters |= {key: pose[key] for key in _BLEND_KEYS if key in pose}
    return _controller("ModifyExplod", plan, shared, [formula(1)], parameters)


def _removers(plan: Plan, shared: Shared, end: int) -> list[Controller]:
    options = shared.options
    if plan.lasts:
        return []
    ends = [last + 1 for _, last in plan.runs]
    if options.loop:
        ends = [tick % end for tick in ends]
    elif not options.pasted:
        ends = [tick for tick in ends if tick < end]
    triggers = [binary("=", shared.clock, tick) for tick in ends]
    return [_controller("RemoveExplod", plan, shared, group, {}) for group in _grouped(triggers)]


def _grouped(triggers: list[Formula]) -> list[list[Formula]]:
    return [triggers[i : i + _TRIGGERS_AT_ONCE] for i in range(0, len(triggers), _TRIGGERS_AT_ONCE)]
