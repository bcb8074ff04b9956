"""The Blender end of window.py: runs the code that appears in a folder."""

import ast
import json
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

from .inside import enable_addon

PAUSE = 0.02
TURNS_TO_SETTLE = 3
"""Blender handles events and redraws between timer calls. Panels need two draws to lay out."""


def evaluate(code: str, names: dict[str, Any]) -> object:
    body = ast.parse(code).body
    last = body.pop() if body and isinstance(body[-1], ast.Expr) else None
    exec(compile(ast.Module(body, []), "<test>", "exec"), names)
    if not isinstance(last, ast.Expr):
        return None
    return eval(compile(ast.Expression(last.value), "<test>", "eval"), names)


def as_json(value: Any) -> object:
    try:
        return list(value)
    except TypeError:
        return value.item() if hasattr(value, "item") else str(value)


def answer(code: str, names: dict[str, Any]) -> str:
    context: Any = bpy.context
    window = context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    region = next(region for region in area.regions if region.type == "WINDOW")
    try:
        with context.temp_override(window=window, area=area, region=region):
            return json.dumps([evaluate(code, names), None], default=as_json)
    except Exception:
        return json.dumps([None, traceback.format_exc()])


def serve(folder: Path) -> Iterator[float]:
    context: Any = bpy.context
    names: dict[str, Any] = {"bpy": bpy}
    request, draft = folder / "request", folder / "draft-reply"
    while True:
        while not request.exists():
            yield PAUSE
        code, values = json.loads(request.read_text())
        request.unlink()
        names.update(values)
        draft.write_text(answer(code, names))
        for area in context.window_manager.windows[0].screen.areas:
            if area.type == "VIEW_3D":
                area.tag_redraw()
        for _ in range(TURNS_TO_SETTLE):
            yield PAUSE
        sys.stdout.flush()
        sys.stderr.flush()
        draft.rename(folder / "reply")


def main(arguments: list[str]) -> None:
    context: Any = bpy.context
    context.preferences.view.show_splash = False
    enable_addon()
    steps = serve(Path(arguments[0]))
    bpy.app.timers.register(lambda: next(steps), persistent=True)
