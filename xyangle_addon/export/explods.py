"""The controllers of one sprite: make it, move it, remove it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ..effect.curves.fitting import Curve
from ..effect.model import Sprite
from ..geometry.arrays import Floats
from ..geometry.euler import Angles
from ..mugen.controllers import Controller, Parameters
from ..mugen.expression.build import (
    TIME,
    Formula,
    assign,
    between,
    binary,
    call,
    formula,
    negation,
    nodes,
)
from ..mugen.expression.printer import number_text
from ..mugen.expression.tree import Binary, Expression, Number, Piecewise, Word
from ..mugen.printing import plain_text
from .anchors import postype
from .conversion import convert
from .curves import Curves
from .lease import FIRST_TERM, renewal
from .lines import line_cuts
from .options import Options
from .parameters import ExplodParameters
from .variables import Shared, angle_fvars, focal_length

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
    jumps: tuple[int, ...] = ()
    """The ticks that the clock may jump to: the first of a loop, and the first of its end."""
    other_angles: Floats | None = None
    """The YXY angles of each tick, for the comments of keyframes."""

    @property
    def turns(self) -> bool:
        """Whether it needs the angles of MUGEN 1.1, and so depends on the engine's perspective."""
        curves = self.curves
        return curves.system is not Angles.XYZ or any(c.constant != 0 for c in curves.rotation)

    @property
    def keyframe_count(self) -> int:
        """The most controllers that it needs if every change gets one."""
        curves, others = self.curves, 2 * len(self.runs) + 1
        if curves.system is Angles.YXY:
            others += len(change_ticks(curves.rotation)) + 1
            curves = replace(curves, rotation=[])
        return len(change_ticks(curves)) + others


def change_ticks(curves: Iterable[Curve]) -> list[int]:
    return sorted({start for curve in curves for start in curve.starts})


def lens_parameters(options: Options) -> Parameters:
    """Returns Ikemen's projection, whose default depends on the character. MUGEN ignores it."""
    if np.isinf(options.focal_length):
        return {"projection": (Word("orthographic"),)}
    return {"projection": (Word("perspective"),), "focallength": nodes(focal_length(options))}


def pause_parameters(options: Options) -> Parameters:
    return {key: nodes(FOR_EVER) for key, frozen in options.freezes.items() if not frozen}


def sprite_controllers(plan: Plan, shared: Shared, end: int, each_change: bool) -> list[Controller]:
    """Returns the controllers that make, move and remove one sprite.

    `end` is the tick after the effect's last. With `each_change`, every change of a value gets a
    controller of its own.
    """
    options, first, stop = shared.options, plan.runs[0][0], plan.runs[-1][1] + 1
    setters = []
    if each_change and plan.curves.system is Angles.YXY:
        setters = _yxy_keyframes(plan, shared, stop)
        plan = replace(plan, curves=replace(plan.curves, rotation=[]))
    # Keyframes are there to be read and reused, so their lease has a controller to itself.
    leased = options.pasted and not (each_change or options.for_own_explod)
    whole = _parameters(plan, shared, first, stop, leased)
    cuts = change_ticks(plan.curves) if each_change else line_cuts(whole)
    spans = list(pairwise([first, *(cut for cut in cuts if cut > first), stop]))
    poses = (
        [_parameters(plan, shared, *span, leased) for span in spans] if len(spans) > 1 else [whole]
    )
    fixed = {
        key: values
        for key, values in poses[0].values.items()
        if all(isinstance(value, Number | Word) for value in values)
        and all(pose.values.get(key) == values for pose in poses)
    }
    moving = {key for pose in poses for key in pose.values} - set(fixed)
    makers, removers = _makers(plan, shared, fixed), _removers(plan, shared, end)
    # A loop may remove an Explod and make it again on one tick, so removal normally comes first.
    controllers = makers + removers if options.for_own_explod else removers + makers
    restated = moving | {*_BLEND_KEYS}
    if leased:  # Only a new `postype` takes an Explod round when its owner turns.
        restated.add("pos")
    elif options.pasted:
        controllers.append(_lease(plan, shared, fixed, (first, stop)))
    if (each_change and plan.turns) or options.for_own_explod:
        restated |= {*Angles.XYZ.names}
    modifiers = []
    if moving or (each_change and len(poses) > 1) or options.for_own_explod:
        modifiers = [
            _modifier(plan, shared, pose, span, restated, each_change)
            for pose, span in zip(poses, spans, strict=True)
        ]
    name = plain_text(plan.sprite.name)
    (width, height), (x, y) = plan.sprite.art.size, plan.sprite.art.axis
    about = f"anim {plan.anim}, a {width}x{height} sprite with its axis at {x},{y}"
    if options.for_own_explod:
        about = f"the Explod, in {len(controllers)} controllers ({about})"
        modifiers[0].heading = (f"--- {name}: the keyframes",)
    controllers[0].heading = (f"--- {name}: {about}",)
    return controllers + setters + modifiers


def _yxy_keyframes(plan: Plan, shared: Shared, stop: int) -> list[Controller]:
    """Returns a controller for each change of y1, x2 and y3, and one that converts them to XYZ."""
    assert shared.options.yxy_fvar is not None
    yxy, xyz = angle_fvars(shared.options.yxy_fvar)
    ticks = change_ticks(plan.curves.rotation)

    def null(low: int, high: int, assignments: list[Binary], label: str) -> Controller:
        triggers = [[between(shared.clock, low, high - 1).node]]
        return Controller("Null", triggers, {}, _started(shared), assignments, label)

    setters = []
    for span in pairwise([*ticks, stop]):
        values = (_part(curve, shared.clock, *span) for curve in plan.curves.rotation)
        setters.append(null(*span, [*map(assign, yxy, values)], plan.sprite.name))
    return [*setters, null(ticks[0], stop, convert(yxy, Angles.YXY, Angles.XYZ, xyz), "YXY to XYZ")]


def _parameters(plan: Plan, shared: Shared, low: int, high: int, leased: bool) -> ExplodParameters:
    """Returns the parameters for the ticks from `low` up to `high`."""
    curves = plan.curves.map(lambda curve: _part(curve, shared.clock, low, high))
    parameters = ExplodParameters(plan.sprite, curves, shared, plan.slot)
    if plan.turns and shared.lens is not None:
        parameters.values["focallength"] = nodes(shared.lens)
    if leased:
        parameters.values |= _renewal(plan, shared, low, high)
    return parameters


def _renewal(plan: Plan, shared: Shared, low: int, high: int) -> Parameters:
    def age(ahead: int) -> Formula:
        if plan.lasts:
            return TIME + (ahead - shared.options.start_time)
        starts = tuple(first for first, _ in plan.runs)
        born = _part(
            Curve(starts, tuple((0, tick - ahead) for tick in starts)), shared.clock, low, high
        )
        return shared.clock - born

    return renewal(age, shared.options)


def _part(curve: Curve, clock: Formula, low: int, high: int) -> Formula:
    first = max(bisect_right(curve.starts, low) - 1, 0)
    chosen = slice(first, max(bisect_left(curve.starts, high), first + 1))
    part = Curve(curve.starts[chosen], curve.pieces[chosen])
    return formula(Piecewise(clock.node, *part) if part.constant is None else part.constant)


def _started(shared: Shared) -> list[Expression]:
    """Returns a triggerall for a pasted loop, whose clock already runs before the start time."""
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
    parameters = {"anim": nodes(plan.anim), "postype": postype(options), "bindtime": nodes(-1)}
    parameters |= FIRST_TERM if options.pasted else {"removetime": nodes(-1)}
    parameters |= {"ownpal": nodes(1), **({} if options.pasted else pause_parameters(options))}
    if plan.turns or options.rotation_only:
        parameters |= lens_parameters(options)
    parameters |= {
        key: values
        for key, values in fixed.items()
        if values != defaults.get(key) or (options.rotation_only and key != "scale")
    }
    triggers = [_due(plan, shared, *run) for run in plan.runs]
    return [_controller("Explod", plan, shared, group, parameters) for group in _grouped(triggers)]


def _due(plan: Plan, shared: Shared, first: int, last: int) -> Formula:
    """Returns the Explod's trigger. It retries, so a sprite that found no room appears later."""
    options, missing = shared.options, negation(call("NumExplod", plan.explod_id))
    if options.for_own_explod:  # Made later, it would miss a keyframe.
        return binary("=", shared.clock, first)
    if options.pasted:  # The Explod of a state that is entered again has a tick left to live.
        starts = (TIME, options.start_time) if plan.lasts else (shared.clock, first)
        missing = binary("||", binary("=", *starts), missing)
    if plan.lasts and (options.pasted or not options.start_time):
        return missing
    return binary("&&", between(shared.clock, first, last), missing)


def _modifier(
    plan: Plan,
    shared: Shared,
    pose: ExplodParameters,
    span: tuple[int, int],
    keys: set[str],
    each_change: bool,
) -> Controller:
    if each_change and shared.options.for_own_explod:
        span = span[0], span[0] + 1
    parameters = {key: values for key, values in pose.values.items() if key in keys}
    controller = _modifying(plan, shared, span, parameters)
    controller.assignments = pose.scratch.assignments
    if plan.other_angles is not None:
        angles = plan.other_angles[span[0] - plan.runs[0][0]].tolist()
        controller.remark = "YXY " + ", ".join(number_text(a).removesuffix(".0") for a in angles)
    return controller


def _lease(plan: Plan, shared: Shared, fixed: Parameters, span: tuple[int, int]) -> Controller:
    # Restating `pos` would undo the one that the author types into the Explod.
    keys = _BLEND_KEYS if shared.options.for_own_explod else ("pos", *_BLEND_KEYS)
    parameters = {key: fixed[key] for key in keys if key in fixed}
    return _modifying(plan, shared, span, parameters | _renewal(plan, shared, *span))


def _modifying(
    plan: Plan, shared: Shared, span: tuple[int, int], parameters: Parameters
) -> Controller:
    if "pos" in parameters:
        parameters = {"postype": postype(shared.options)} | parameters
    trigger = between(shared.clock, span[0], span[1] - 1)
    return _controller("ModifyExplod", plan, shared, [trigger], parameters)


def _removers(plan: Plan, shared: Shared, end: int) -> list[Controller]:
    options = shared.options
    if plan.lasts:
        return []
    ends = [last + 1 for _, last in plan.runs]
    if options.loop:
        ends = [tick % end for tick in ends]
    elif not options.pasted:
        # It may be there from before a jump, and stays only if it is in mid-run at that tick.
        ends += [t for t in plan.jumps if not any(a < t <= b for a, b in plan.runs)]
        ends = [tick for tick in dict.fromkeys(ends) if tick < end]
    triggers = [binary("=", shared.clock, tick) for tick in ends]
    return [_controller("RemoveExplod", plan, shared, group, {}) for group in _grouped(triggers)]


def _grouped(triggers: list[Formula]) -> list[list[Formula]]:
    return [triggers[i : i + _TRIGGERS_AT_ONCE] for i in range(0, len(triggers), _TRIGGERS_AT_ONCE)]
