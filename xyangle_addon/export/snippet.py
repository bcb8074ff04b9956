"""Controllers that convert between XYZ and YXY while the game runs."""

from enum import Enum

from ..geometry.euler import Angles
from ..messages import UserError
from ..mugen.controllers import Controller, State
from ..mugen.engine import FVAR_COUNT
from ..mugen.expression.build import TIME, Formula, assign, binary, fvar, nodes
from ..version import VERSION
from .angle_lines import REPEAT_TRANS
from .conversion import convert, typed_formula
from .explods import P1, lens_parameters
from .lease import FIRST_TERM, renewal
from .options import Format, Options
from .text import checked_text


class Use(Enum):
    """What follows the conversion."""

    NOTHING = "nothing"
    EXPLOD = "explod"
    MODIFY = "modify"


def fvar_range(first: int, count: int = 3) -> range:
    if not 0 <= first <= FVAR_COUNT - count:
        raise UserError(
            "fvar({first}) to fvar({last}) do not all exist. Start from 0 to {highest}.",
            first=first,
            last=first + count - 1,
            highest=FVAR_COUNT - count,
        )
    return range(first, first + count)


def snippet(
    source: Angles,
    target: Angles,
    read: int | tuple[str, str, str],
    write: int,
    *,
    scratch: int | None = None,
    format: Format = Format.CNS,
    use: Use = Use.NOTHING,
    anim: int = Options.first_anim,
    explod_id: int = Options.first_id,
) -> str:
    """Returns code that converts three fvars from `read`, or three expressions, into fvars.

    Only expressions need scratch fvars: each is worked out once, as it may be long or random.
    """
    results = fvar_range(write)
    if isinstance(read, int):
        inputs, assignments, spent = fvar_range(read), [], "No scratch fvars."
    else:
        inputs = _highest_free(results) if scratch is None else fvar_range(scratch)
        assignments = [
            assign(fvar(i), typed_formula(text)) for i, text in zip(inputs, read, strict=True)
        ]
        spent = f"Scratch: {_named(inputs)}."
    if set(inputs) & set(results):
        raise UserError(
            "{one} overlap {other}. Move one of the two ranges.",
            one=_named(inputs),
            other=_named(results),
        )
    given, made = [fvar(i) for i in inputs], [fvar(i) for i in results]
    heading = (
        f"XYangle {VERSION}: {', '.join(source.names)} in {_named(inputs)}",
        f"become {', '.join(target.names)} in {_named(results)}. {spent}",
    )
    conversion = Controller(
        "Null",
        [list(nodes(1))],
        assignments=assignments + convert(given, source, target, made),
        label=f"{source.name} to {target.name}",
        heading=heading,
    )
    if use is not Use.NOTHING and Angles.XYZ not in (source, target):
        raise UserError("An Explod takes XYZ angles only. Convert from or to XYZ.")
    users = _users(use, made if target is Angles.XYZ else given, anim, explod_id)
    return checked_text([State(None, [conversion, *users])], Options(format=format))


def _users(use: Use, xyz: list[Formula], anim: int, explod_id: int) -> list[Controller]:
    angles = {name: nodes(value) for name, value in zip(Angles.XYZ.names, xyz, strict=True)}
    identity = {"id": nodes(explod_id)}
    modify = Controller("ModifyExplod", [list(nodes(1))], identity | angles)
    if use is not Use.EXPLOD:
        modify.remark = REPEAT_TRANS
        return [modify] if use is Use.MODIFY else []
    parameters = {"anim": nodes(anim), **identity, "postype": P1, "pos": nodes(0, 0)}
    parameters |= {"bindtime": nodes(-1), **angles, **lens_parameters(Options())}
    modify.parameters |= renewal(lambda ahead: TIME + ahead, Options())
    return [Controller("Explod", [[binary("=", TIME, 0).node]], parameters | FIRST_TERM), modify]


def _highest_free(taken: range) -> range:
    top = FVAR_COUNT if taken.stop <= FVAR_COUNT - 3 else taken.start
    return range(top - 3, top)


def _named(indices: range) -> str:
    return f"fvar({indices[0]}) to fvar({indices[-1]})"
