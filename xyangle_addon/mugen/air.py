"""AIR files: the actions that say which sprite shows when, and how."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from .engine import FULL_ALPHA, Engine
from .text import (
    BLANKS,
    Section,
    code_lines,
    code_page_of,
    leading_decimal,
    leading_integer,
    read_text,
    readable,
    sections,
    split_lines,
)

FOR_EVER = -1
_HEADING = re.compile(r"begin action ?(?=[+-]? ?[0-9])")
_ALPHA = re.compile(r"as([0-9]{1,9})(?:d([0-9]{1,9}))?")
_ATTACK_BOXES = re.compile(r"clsn1(default)?[ \t]*:", re.IGNORECASE)
_INTERPOLATED = frozenset(("offset", "blend", "scale", "angle"))


@dataclass(frozen=True, slots=True)
class Frame:
    group: int
    number: int
    offset: tuple[float, float] = (0, 0)
    """As written: the flips do not change it."""
    ticks: int = FOR_EVER
    flip_x: bool = False
    flip_y: bool = False
    blend: str = ""
    """Empty for none, "add" or "sub"."""
    alpha: tuple[int, int] = (FULL_ALPHA, 0)
    """How much of the sprite and of what is behind it, out of 256."""
    scale: tuple[float, float] = (1.0, 1.0)
    angle: float = 0.0
    interpolate: frozenset[str] = frozenset()
    """Which of offset, blend, scale and angle change smoothly from the frame before."""
    attacks: bool = field(default=False, compare=False)
    """Whether it has a Clsn1 box."""

    @property
    def key(self) -> tuple[int, int]:
        return self.group, self.number


@dataclass(frozen=True)
class Action:
    number: int
    frames: tuple[Frame, ...]
    loop_start: int = 0
    line: int = 0
    label: str = ""
    """The comment just above its heading."""

    @cached_property
    def starts(self) -> list[int]:
        """The tick on which each frame starts, then the end unless a frame lasts for ever."""
        lengths = [frame.ticks for frame in self.frames]
        if FOR_EVER in lengths:
            del lengths[lengths.index(FOR_EVER) :]
        return list(accumulate(lengths, initial=0))

    @property
    def ticks(self) -> int:
        return self.starts[-1] if len(self.starts) > len(self.frames) else FOR_EVER

    def frame_index(self, tick: int) -> int:
        """Returns which frame shows this many ticks after the action began."""
        if self.ticks != FOR_EVER and tick >= self.ticks:
            loop = self.starts[self.loop_start]
            if loop < self.ticks:
                tick = loop + (tick - loop) % (self.ticks - loop)
        return max(0, min(bisect_right(self.starts, tick), len(self.frames)) - 1)


def read_air(path: Path) -> dict[int, Action]:
    return parse_air(read_text(path))


def parse_air(text: str) -> dict[int, Action]:
    """Reads the actions. As in the engines, the first of two with one number counts."""
    lines = split_lines(readable(text, code_page_of(text)))
    found: dict[int, Action] = {}
    copies: dict[int, int | None] = {}
    for section in sections(text):
        if (number := action_number(section)) is not None and number not in found:
            frames, loop_start, copies[number] = _read_frames(section)
            label = _label(lines, section.line)
            found[number] = Action(number, frames, loop_start, section.line, label)
    for number, source in copies.items():
        if source is not None and (same := found.get(source)):
            found[number] = replace(found[number], frames=same.frames, loop_start=same.loop_start)
    return found


def as_played(actions: Mapping[int, Action], engine: Engine) -> dict[int, Action]:
    """Returns the actions as the engine has them. MUGEN drops one that has no frames.

    Ikemen gives it the next one's frames, and drops the fractions of offsets.
    """
    if engine is Engine.MUGEN:
        return {number: action for number, action in actions.items() if action.frames}
    found = {}
    following = Action(0, ())
    for number, action in sorted(actions.items(), key=lambda item: -item[1].line):
        if not action.frames:
            action = replace(action, frames=following.frames, loop_start=following.loop_start)
        elif any(frame.offset[0] % 1 or frame.offset[1] % 1 for frame in action.frames):
            whole = (replace(f, offset=(int(f.offset[0]), int(f.offset[1]))) for f in action.frames)
            action = replace(action, frames=tuple(whole))
        found[number] = following = action
    return found


def shown_sprites(text: str) -> set[tuple[int, int]]:
    """Returns the sprite of every frame line, even in an action that the engines ignore."""
    frames = (line.text.split(",", 2) for line in code_lines(text) if is_frame(line.text))
    return {(leading_integer(group), leading_integer(number)) for group, number, _ in frames}


def is_frame(code: str) -> bool:
    return code[0] in "0123456789-+" and code.count(",") >= 4


def action_number(section: Section) -> int | None:
    name = section.name
    heading = _HEADING.match(name)
    return leading_integer(name[heading.end() :]) if heading else None


def _read_frames(section: Section) -> tuple[tuple[Frame, ...], int, int | None]:
    """Returns the frames, their loop's start, and the action that Ikemen's `Copy Action` names."""
    frames: list[Frame] = []
    loop_start = 0
    interpolate: frozenset[str] = frozenset()
    attacks = always_attacks = False
    for _, text in section.lines:
        if is_frame(text):
            frames.append(_frame(text.lower().split(",", 10), interpolate, attacks))
            interpolate, attacks = frozenset(), always_attacks
        elif boxes := _ATTACK_BOXES.match(text):
            attacks = leading_integer(text[boxes.end() :]) > 0
            always_attacks = attacks if boxes[1] else always_attacks
        elif text[0] in "LlIi" or text[:2].lower() == "co":
            first, *rest = text.lower().split(maxsplit=2)
            if first.startswith("loopstart"):
                loop_start = len(frames)
            elif first == "interpolate":
                interpolate |= _INTERPOLATED.intersection(rest[:1])
            elif first == "copy" and len(rest) == 2 and rest[0] == "action":
                return (), 0, leading_integer(rest[1])
    return tuple(frames), loop_start if loop_start < len(frames) else 0, None


def _frame(fields: list[str], interpolate: frozenset[str], attacks: bool) -> Frame:
    group, number, ticks = (leading_integer(fields[index]) for index in (0, 1, 4))
    flips, blend, scale_x, scale_y, angle = (fields[5:] + [""] * 5)[:5]
    # Old characters put the blend where the flips go.
    blend = "".join(blend.split()) or "".join(flips.split()).lstrip("hv")
    return Frame(
        group,
        number,
        (leading_decimal(fields[2]), leading_decimal(fields[3])),
        max(ticks, FOR_EVER),
        "h" in flips,
        "v" in flips,
        *_blend(blend),
        (leading_decimal(scale_x, 1.0), leading_decimal(scale_y, 1.0)),
        leading_decimal(angle),
        interpolate,
        attacks,
    )


def _blend(code: str) -> tuple[str, tuple[int, int]]:
    if match := _ALPHA.match(code):
        return "add", (min(int(match[1]), FULL_ALPHA), min(int(match[2] or 0), FULL_ALPHA))
    if code.startswith("a"):
        return "add", (FULL_ALPHA, FULL_ALPHA // 2 if code == "a1" else FULL_ALPHA)
    if code.startswith("s"):
        return "sub", (FULL_ALPHA, FULL_ALPHA)
    return "", (FULL_ALPHA, 0)


def _label(lines: list[str], heading: int) -> str:
    """Returns the nearest comment with words in it, on the heading's line or just above."""
    above = (line.lstrip(BLANKS) for line in reversed(lines[max(0, heading - 4) : heading - 1]))
    comments = [lines[heading - 1].partition(";")[2]]
    for line in above:
        if not line.startswith(";"):
            break
        comments.append(line)
    words = (comment.strip(BLANKS + ";-=*#/_") for comment in comments)
    return next(filter(None, words), "")[:80]
