"""The three angles as lines for a ModifyExplod that the author has already."""

from collections.abc import Sequence

import numpy as np

from ..effect.curves.fitting import Curve, Samples, fit
from ..effect.model import Blend, Sprite
from ..geometry.arrays import Floats
from ..geometry.euler import Angles
from ..geometry.tracks import track_angles
from ..messages import Message, UserError
from ..mugen.check import check_lines
from ..mugen.engine import Engine
from ..mugen.expression.build import TIME, Formula, binary, formula
from ..mugen.expression.printer import print_expression
from ..mugen.expression.tree import Piecewise
from .options import Format, Options

TOLERANCE = 0.04
"""Degrees in each angle. Together they move a point 100 px from the axis by at most 0.21 px."""

REPEAT_TRANS = "Repeat the Explod's trans and alpha, if any, or MUGEN draws it black."


def still_lines(angles: Floats, blend: Blend, options: Options) -> str:
    rounded = [round(float(angle), options.decimals) for angle in angles]
    return _lines([formula(int(a) if a.is_integer() else a) for a in rounded], blend, options)


def animated_lines(sprite: Sprite, options: Options) -> str:
    """Returns the angles as expressions of Time. The pose holds before and after the range."""
    angles = track_angles(sprite.rotation, Angles.XYZ).T.astype(np.float64)
    ticks, start = angles.shape[1], options.start_time
    clock, first = (binary("%", TIME - start, ticks), 0) if options.loop else (TIME, start)
    samples = Samples.where(np.ones((1, ticks), bool), first)
    (curves,) = fit(samples, angles, np.full(angles.shape, TOLERANCE))
    values = []
    for curve, track in zip(curves, angles.round(2).tolist(), strict=True):
        if curve.constant is not None:
            values.append(formula(curve.constant))
            continue
        # A polynomial runs away outside its ticks, and the author's trigger may well go there.
        if start:
            curve = Curve((first - start, *curve.starts), ((0, track[0]), *curve.pieces))
        if not options.loop:
            curve = Curve((*curve.starts, first + ticks), (*curve.pieces, (0, track[-1])))
        values.append(formula(Piecewise(clock.node, *curve)))
    text = _lines(values, sprite.blend, options)
    if options.target is Engine.MUGEN and check_lines(text):
        raise UserError(
            'The motion of "{name}" is too long for three lines of MUGEN. Shorten the range, or '
            "export it with Rotation Only.",
            name=sprite.name,
        )
    return text


def pose_warnings(sprite: Sprite) -> list[Message]:
    """Returns a warning for each part of the pose that three angles cannot express."""
    notes = []
    if (sprite.scale < 0).any():
        notes.append(
            Message(
                '"{name}" is mirrored, which angles do not say. Give your Explod a negative scale.',
                name=sprite.name,
            )
        )
    if any(sprite.pivot):
        notes.append(
            Message(
                '"{name}" turns about its origin, {pixels:.0f} px from the sprite\'s axis, but an '
                "Explod turns about the axis. Move the origin back, or export with Rotation Only.",
                name=sprite.name,
                pixels=np.linalg.norm(sprite.pivot),
            )
        )
    return notes


def _lines(values: Sequence[Formula], blend: Blend, options: Options) -> str:
    printed = zip(Angles.XYZ.names, (print_expression(value.node) for value in values), strict=True)
    if options.format is Format.ZSS:  # Ikemen GO keeps an Explod's trans by itself.
        return "".join(f"{name}: {text};\r\n" for name, text in printed)
    lines = [f"{name} = {text}" for name, text in printed]
    # MUGEN accepts this beside the author's own `trans = addalpha`, and still applies their alpha.
    lines.append("trans = add" if blend is Blend.ADD else f"; {REPEAT_TRANS}")
    return "".join(f"{line}\r\n" for line in lines)
