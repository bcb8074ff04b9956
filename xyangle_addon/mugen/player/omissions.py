"""The parameters that change what is drawn and that the player does not apply."""

from collections.abc import Iterator

from ...messages import Message
from ..controllers import Controller
from ..expression.tree import Number
from ..parameters import keyword

_IKEMEN_KEYS = frozenset(
    """afterimage animelem animelemtime animfreeze animplayerno friction interpolation layerno palfx
    redirectid reflection shader spriteplayerno syncid under window xshear""".split()  # noqa: SIM905
)
"""MUGEN ignores these. Each also stands for the keys that go on after a dot, such as palfx.add."""
_PLAYED_IN_IKEMEN = frozenset(
    f"interpolation.{key}" for key in ("alpha", "angle", "focallength", "offset", "scale", "time")
)
_WITH_DEPTH = ("accel", "interpolation.offset", "pos", "vel", "velocity")
_DRAWING = ("angledraw", "explod", "helper", "modifyexplod", "trans")


def omissions(controller: Controller, ikemen: bool) -> Iterator[tuple[str, Message]]:
    """Yields each key of the controller that the player does not apply, with a note."""
    kind = controller.kind.lower()
    for key, values in controller.parameters.items() if kind in _DRAWING else ():
        only_ikemen = key.partition(".")[0] in _IKEMEN_KEYS or (
            kind == "angledraw" and key in ("x", "y")
        )
        played = key in _PLAYED_IN_IKEMEN and kind == "explod"
        if key in _WITH_DEPTH and values[2:3] not in ((), (Number(0),)):
            yield key, Message('The third value of "{name}" is not played.', name=key)
        elif not played and all(value == Number(0) for value in values) and key != "redirectid":
            continue
        elif only_ikemen and not ikemen:
            yield key, Message('MUGEN ignores "{name}", which only Ikemen has.', name=key)
        elif (only_ikemen and not played) or key == "remappal":
            yield key, Message('"{name}" is not played.', name=key)
        elif key == "trans" and keyword(controller.parameters, key) == "subadd":
            yield key, Message('"{name}" is not played.', name="trans = subadd")
