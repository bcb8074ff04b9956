"""What XYangle tells its user, kept as templates so that Blender can translate it."""

from collections.abc import Callable, Sequence

_LISTED_NAMES = 5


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
        return translate(self.template).format(**values)

    def __str__(self) -> str:
        return self.render(str)

    def __repr__(self) -> str:
        return f"Message({str(self)!r})"


class UserError(Exception):
    """Bad input. Every interface shows its message in place of a traceback."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.message = Message(template, **values)
        super().__init__(str(self.message))


def listed(names: Sequence[str]) -> str:
    more = ", ..." if len(names) > _LISTED_NAMES else ""
    return ", ".join(f'"{name}"' for name in names[:_LISTED_NAMES]) + more
