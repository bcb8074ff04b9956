"""Running an export through the player, and comparing it with the effect that it came from."""

import numpy as np

from xyangle_addon.mugen.engine import Engine
from xyangle_addon.mugen.player.content import still_content
from xyangle_addon.mugen.player.player import Player
from xyangle_addon.mugen.player.setup import Setup

from ..effect.scenes import corners_in_space, seen_from

PLACES = [(1, (640, 660)), (-1, (60, 660)), (1, (1220, 660)), (1, (60, 300)), (-1, (900, 660))]


def player(export, options, before="", engine=None, facing=1, axis=(400, 660), **more):
    arts = {number: (art.size, art.axis) for art, number in export.anims.items()}
    content = still_content(
        before + export.starter + export.text, arts, local_width=options.screen.local_width
    )
    for key in {"mugen_version", "for_ikemen"} & more.keys():
        setattr(content, key, more.pop(key))
    setup = Setup(
        engine=engine or options.engine, size=options.screen.size, facing=facing, axis=axis, **more
    )
    return Player(content, setup)


def explods(quads, options):
    return {
        quad.id - options.first_id: quad
        for quad in quads
        if quad.kind == "explod" and quad.pose.scale_x
    }


def eye_of(options, facing, axis, zoom=1):
    """In the effect's own coordinates."""
    across, down = (
        (np.array(options.screen.size) / 2 - axis) / options.screen.pixels_per_local / zoom
    )
    distance = min(options.focal_length, 1e9) / (zoom if options.engine is Engine.MUGEN else 1)
    return np.array([across * facing, down, -distance])


def on_quad(quad, art):
    """Where the corners of the art's outline are drawn."""
    u, v = ((art.polygon + art.axis) / art.size).T
    weights = np.stack([(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v], axis=1) * quad.w
    return weights @ quad.corners / weights.sum(axis=1, keepdims=True)


def local_corners(quad, options, facing, axis, zoom=1, art=None):
    corners = quad.corners if art is None or art.outline is None else on_quad(quad, art)
    return (np.array(corners) - axis) / options.screen.pixels_per_local / zoom * (facing, 1)


def worst_miss(effect, export, options, facing=1, axis=(400, 660), moved=None, ticks=None, **more):
    """Local pixels. Also checks that just the visible sprites are drawn, and nothing is guessed."""
    game, worst, zoom = (
        player(export, options, facing=facing, axis=axis, **more),
        0,
        more.get("zoom", 1),
    )
    for time, quads in enumerate(game.play(ticks or export.ticks + options.start_time + 3)):
        tick = time - options.start_time
        if options.loop and tick >= 0:
            tick %= export.ticks
        drawn = explods(quads, options)
        assert len(drawn) == sum(quad.kind == "explod" for quad in quads)
        shown = {
            i
            for i, item in enumerate(effect.sprites)
            if 0 <= tick < export.ticks and item.visible[tick]
        }
        assert set(drawn) == shown, f"tick {tick}"
        assert len({quad.priority for quad in drawn.values()}) == len(drawn)
        for index, quad in drawn.items():
            assert not quad.black
            points = corners_in_space(effect.sprites[index], tick)
            true = seen_from(
                eye_of(options, facing, axis, zoom), moved(points, time) if moved else points
            )
            miss = (
                local_corners(quad, options, facing, axis, zoom, effect.sprites[index].art) - true
            )
            worst = max(worst, np.linalg.norm(miss, axis=1).max())
    assert not game.notes
    return worst
