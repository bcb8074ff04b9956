"""The one way from an effect to its text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..effect.model import Art, Blend, Effect, anim_numbers
from ..messages import Message, UserError
from ..mugen.controllers import Controller, State
from ..mugen.engine import MAX_CONTROLLERS, MAX_NUMBER, Engine
from ..mugen.expression.build import TIME, Formula, binary
from ..mugen.printing import plain_text
from ..mugen.text import code_lines
from ..version import VERSION
from .anchors import screen_cover
from .angle_lines import REPEAT_TRANS
from .artwork import Artwork
from .channels import turns_at_run_time
from .explods import Plan, sprite_controllers
from .helper import Helper, starter
from .options import Anchor, Format, Options
from .planning import Planner
from .ranges import DECIMALS, TOLERANCE
from .snippet import fvar_range
from .table import angle_table
from .text import checked_text
from .variables import Shared

PASTED_CONTROLLERS = MAX_CONTROLLERS - 112
"""The rest of the state is left for the author's own."""


@dataclass(frozen=True)
class Export:
    text: str
    data: bytes
    """What to write to a file."""
    ticks: int
    report: Message
    notes: Sequence[Message] = ()
    states: list[State] = field(default_factory=list)
    starter: str = ""
    """The Helper controller that starts a self-contained effect."""
    artwork: Artwork = field(default_factory=lambda: Artwork.of({}))
    """The actions that the code shows."""
    explods: int = 0
    """The most Explods at one time."""
    controllers: int = 0
    worst_error: float = 0
    """The worst error of a corner, in local pixels."""
    turns: bool = False
    """Whether the code turns an Explod, which needs MUGEN 1.1 or Ikemen GO."""
    forms: Sequence[Message] = ()
    """What each object became, and why."""
    triggers: Mapping[Message, str] = field(default_factory=dict)
    """What the character can ask about an effect that attacks."""

    @property
    def anims(self) -> dict[Art, int]:
        return self.artwork.anims


def build(effect: Effect, options: Options, artwork: Artwork | None = None) -> Export:
    """Writes the effect's code or table. Without `artwork`, anims count from `first_anim`."""
    _refuse_bad_options(effect, options)
    ticks = len(effect.frames)
    if options.format is Format.CSV:
        text = angle_table(effect, options.decimals)
        # Excel reads UTF-8 only with the mark; some scripts only without it.
        data = text.encode("utf-8" if text.isascii() else "utf-8-sig")
        report = Message(
            "{ticks} ticks, {objects} objects, {size} bytes.",
            ticks=ticks,
            objects=len(effect.sprites),
            size=len(data),
        )
        return Export(text, data, ticks, report, effect.notes)

    artwork = artwork or Artwork.of(anim_numbers(effect, options.first_anim))
    given = options
    if options.move is not None and not options.pasted:  # Its starter does the waiting.
        options = replace(options, start_time=0)
    first_tick = options.start_time if options.pasted and not options.loop else 0
    planner = Planner(effect, options, artwork.anims, first_tick)
    count = sum(plan.keyframe_count for plan in planner.plans) if options.keyframes else 0
    each_change = 0 < count <= PASTED_CONTROLLERS
    if count > PASTED_CONTROLLERS:
        planner.notes.append(
            Message(
                "The keyframes need {count} controllers and a state has room for {most}, so the "
                "values are packed into tables. For one controller a tick, shorten the range.",
                count=count,
                most=PASTED_CONTROLLERS,
            )
        )
    if each_change and options.yxy_fvar is None:
        planner.add_yxy_comments()
    if options.pasted:
        states, start = [_pasted(planner.plans, options, first_tick, ticks, each_change)], ""
        about_fight, triggers = _left_out(effect, options), {}
    else:
        helper = Helper(effect, options, artwork.anims)
        states = _self_contained(planner.plans, helper, options, ticks, each_change)
        start = checked_text([State(None, [starter(effect, given)])], options)
        about_fight, triggers = helper.notes, helper.triggers
    if options.for_own_explod:
        states[0].heading = _own_explod_heading(planner.plans, options, each_change)
    else:
        states[0].heading = _heading(options, ticks, start)
        states[0].heading += tuple(f"{asked}: {code}" for asked, code in triggers.items())
    text = checked_text(states, options)
    controllers = sum(len(state.controllers) for state in states)
    report = Message(
        "{ticks} ticks, {explods} Explods, {controllers} controllers, {size} bytes, worst error "
        "{error:.3f} px.",
        ticks=ticks,
        explods=planner.explods,
        controllers=controllers,
        size=len(text),
        error=planner.worst_error,
    )
    notes = (*effect.notes, *planner.notes, *about_fight)
    return Export(
        text,
        text.encode("ascii"),
        ticks,
        report,
        notes,
        states,
        start,
        artwork,
        planner.explods,
        controllers,
        planner.worst_error,
        any(plan.turns for plan in planner.plans),
        effect.forms,
        triggers,
    )


def _refuse_bad_options(effect: Effect, options: Options) -> None:
    if not effect.sprites or not len(effect.frames):
        raise UserError("There is nothing to export: the effect has no sprites or no ticks.")
    numbers = (options.first_anim, options.first_id, options.start_time, options.state or 0)
    if not all(0 <= number <= MAX_NUMBER for number in numbers):
        raise UserError("Anim, ID, state and start time must be from 0 to {most}.", most=MAX_NUMBER)
    if not options.tolerance >= TOLERANCE["min"] or not 0 <= options.decimals <= DECIMALS["max"]:
        raise UserError(
            "The tolerance must be at least {least} px, and decimals from 0 to {most}.",
            least=TOLERANCE["min"],
            most=DECIMALS["max"],
        )
    if options.yxy_fvar is not None:
        fvar_range(options.yxy_fvar, 6)
    turning = any(turns_at_run_time(sprite, options) for sprite in effect.sprites)
    if turning and options.pasted and not (options.format is Format.CSV or options.for_own_explod):
        raise UserError(
            "Steering and twist need a helper's variables. Use Own Helper, or clear them."
        )
    is_timed = options.start_when or options.end_when or options.loop_frames
    if is_timed and options.pasted and options.format is not Format.CSV:
        raise UserError(
            "Start When, End When and loop markers need a helper. Use Own Helper, or clear them."
        )
    if effect.own_pauses and options.pasted and options.format is not Format.CSV:
        raise UserError(
            "Pasted code stops in the move's pause. Use Own Helper, or turn off Play Own Pauses."
        )
    # Pasted code has always followed the player, whatever this setting.
    stays = options.anchor is Anchor.STAGE and (options.move is not None or options.flies)
    elsewhere = stays or options.anchor in (Anchor.OPPONENT, Anchor.SCREEN)
    if elsewhere and options.pasted and options.format is not Format.CSV:
        raise UserError(
            "Pasted code can only follow the player. Use Own Helper, or change the Anchor."
        )


def _left_out(effect: Effect, options: Options) -> list[Message]:
    note = Message("Pasted code has no boxes, and none of your own controllers. Use Own Helper.")
    return [note] if effect.boxes or any(code_lines(options.own_code.text)) else []


def _body(
    plans: Sequence[Plan], options: Options, clock: Formula, end: int, each_change: bool
) -> tuple[Shared, list[Controller]]:
    looks_at_eye = options.steering.used or any(
        curves.position[2].constant != 0 or curves.side is not None or curves.shifts
        for curves in (plan.curves for plan in plans)
    )
    shared = Shared(options, clock, looks_at_eye, any(plan.turns for plan in plans))
    shared.cover = shared.scratch.keep(screen_cover((plan.sprite for plan in plans), options))
    return shared, [c for plan in plans for c in sprite_controllers(plan, shared, end, each_change)]


def _pasted(
    plans: Sequence[Plan], options: Options, first_tick: int, ticks: int, each_change: bool
) -> State:
    clock = binary("%", TIME - options.start_time, ticks) if options.loop else TIME
    _, body = _body(plans, options, clock, first_tick + ticks, each_change)
    if len(body) > PASTED_CONTROLLERS and options.target is Engine.MUGEN:
        raise UserError(
            "The effect needs {count} controllers, too many to paste into one state. Use "
            "fewer objects, or export with Own Helper, which can take several states.",
            count=len(body),
        )
    return State(None, body)


def _self_contained(
    plans: Sequence[Plan], helper: Helper, options: Options, ticks: int, each_change: bool
) -> list[State]:
    clock = helper.clock(2 * len(plans))
    shared, body = _body(plans, options, clock, ticks, each_change)
    if (needed := helper.clock(max(len(body), 2 * len(plans)))) != clock:
        shared, body = _body(plans, options, needed, ticks, each_change)
    return helper.states(shared, body)


def _own_explod_heading(
    plans: Sequence[Plan], options: Options, each_change: bool
) -> tuple[str, ...]:
    (first, last), one = plans[0].runs[0], plans[0].explod_id
    ids = f"id = {one}" + f" to {plans[-1].explod_id}" * (len(plans) > 1)
    lines = [
        f"XYangle {VERSION} keyframes for Time = {first} to {last}.",
        "Paste them into the state of your move.",
        "If you have no Explod yet, give the one below your anim and pos.",
        f'If you have one, delete the part "the Explod", and change {ids} to your ID.',
    ]
    if options.target is Engine.MUGEN and any(p.sprite.blend is Blend.NORMAL for p in plans):
        lines += [REPEAT_TRANS, "With the sprite's Blend set to Add, XYangle writes trans for you."]
    if not each_change:
        lines.append("A state cannot hold one controller a tick, so cond picks each tick's value.")
    return tuple(lines)


def _heading(options: Options, ticks: int, start: str) -> tuple[str, ...]:
    screen = options.screen
    engine = "MUGEN 1.1 and Ikemen GO" if options.target is Engine.MUGEN else "Ikemen GO"
    window = f"at {screen.size[0]}x{screen.size[1]}" if options.pasted else "in any window,"
    lines = [
        f"XYangle {VERSION} effect {plain_text(options.name)}: "
        f"{ticks} ticks{', looping' * options.repeats}.",
        f"For {engine}, {window} with a localcoord width of {screen.local_width:g}.",
    ]
    if options.rotation_only and options.target is Engine.MUGEN:
        lines += ["To turn an Explod of your own, give its ID to each ModifyExplod.", REPEAT_TRANS]
    if options.yxy_fvar is not None and not options.steering.used:
        y1, xangle = options.yxy_fvar, options.yxy_fvar + 3
        lines.append(
            f"y1, x2, y3 go in fvar({y1}) to fvar({y1 + 2}), and become XYZ in fvar({xangle}) to "
            f"fvar({xangle + 2})."
        )
    return (
        *lines,
        *(["Start it with:", *start.splitlines()] if start else ["Paste it into a state."]),
    )
