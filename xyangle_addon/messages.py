"""What XYangle tells its user, kept as templates so that Blender can translate it."""

import re
import traceback
from collections.abc import Callable, Sequence

_LISTED_NAMES = 5
_COUNTED = re.compile(r"\{(\w+)\} (byte|controller|Explod|frame|object|sprite|tick|value)s\b")
FLAGS = {
    "8-Bit Sprites": "--eight-bit",
    "Anchor": "--anchor",
    "Explod Budget": "--explod-budget",
    "Find Free State": "--find-free-state",
    "Frame Step": "--frame-step",
    "Hit Pause": "--freeze-in-hit-pause",
    "On Contact": "--on-contact",
    "Own Helper": "--state",
    "Play Own Pauses": "--play-own-pauses",
    "Rotation Only": "--rotation-only",
    "Sharpness": "--sharpness",
    "Sprite Budget": "--sprite-budget",
    "Take Out Its Explods": "--take-out-explods",
    "YXY in fvars": "--yxy-fvar",
}
"""Of the settings that messages name."""
_LABEL = re.compile("|".join(FLAGS))


class Message:
    """A `str.format` template, always a literal, and its values."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def render(self, translate: Callable[[str], str]) -> str:
        values = {
            name: value.render(translate) if isinstance(value, Message) else value
            for name, value in self.values.items()
        }
        template = _COUNTED.sub(
            lambda noun: noun[0][:-1] if values[noun[1]] == 1 else noun[0], translate(self.template)
        )
        return template.format(**values)

    def __str__(self) -> str:
        return self.render(str)

    def __repr__(self) -> str:
        return f"Message({str(self)!r})"


def with_flags(message: Message) -> str:
    """For the command line: each label of a setting becomes its flag. Users' names stay."""
    return message.render(lambda template: _LABEL.sub(lambda label: FLAGS[label[0]], template))


class UserError(Exception):
    """Bad input. Every interface shows its message in place of a traceback."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.message = Message(template, **values)
        super().__init__(str(self.message))


def fault_message(error: Exception) -> Message:
    """Prints the traceback of an exception that we did not foresee, and returns what to say."""
    traceback.print_exception(error)
    return Message(
        "XYangle met a fault of its own and stopped ({fault}). To report it, send the text from "
        "the system console and your .blend to where you got XYangle.",
        fault=type(error).__name__,
    )


def listed(names: Sequence[str]) -> str:
    more = ", ..." if len(names) > _LISTED_NAMES else ""
    return ", ".join(f'"{name}"' for name in names[:_LISTED_NAMES]) + more
