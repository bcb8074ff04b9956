"""Effects built without Blender, and where plain perspective puts them."""

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.spatial.transform import Rotation

from xyangle_addon.effect.model import Art, Effect, Sprite

CARD = Art("card", (40, 24), (10, 18))
FACE = Art("face", (60, 60), (30, 30))


def sprite(
    ticks,
    name="card",
    art=CARD,
    rotation=None,
    position=(0, -60, 0),
    scale=1,
    opacity=1,
    visible=True,
    **more,
):
    def track(value, *shape, kind=np.float32):
        return np.broadcast_to(np.asarray(value, kind), (ticks, *shape)).copy()

    matrices = np.eye(3) if rotation is None else rotation.as_matrix()
    return Sprite(
        name,
        art,
        track(matrices, 3, 3),
        track(scale, 2),
        track(position, 3),
        track(opacity),
        track(visible, kind=bool),
        **more,
    )


def effect(*sprites):
    return Effect(sprites, np.arange(len(sprites[0].visible)) + 1.0)


def turning(axes, degrees):
    return Rotation.from_euler(axes, np.reshape(degrees, (-1, len(axes))), degrees=True)


def keyed(count, ticks, seed, every=40, art=CARD, spread=(110, 60, 80)):
    random = np.random.default_rng(seed)
    keys = np.linspace(0, ticks, max(ticks // every + 1, 2))

    def curve(low, high, width):
        return PchipInterpolator(keys, random.uniform(low, high, (len(keys), width)))(
            np.arange(ticks)
        )

    return effect(
        *(
            sprite(
                ticks,
                f"card {index}",
                art,
                turning("xyz", curve(-180, 180, 3)),
                curve(-1, 1, 3) * spread - (0, 80, 0),
                curve(0.4, 1.5, 2),
            )
            for index in range(count)
        )
    )


def cube(ticks, spin=(3, 5, 2), centre=(20, -90, 10), cull=False):
    body = turning("xyz", np.arange(ticks)[:, None] * spin)
    sides = [turning("y", a) for a in (0, 90, 180, 270)] + [turning("x", a) for a in (90, 270)]
    more = {"shown_side": np.ones(ticks, np.int8)} if cull else {}
    return effect(
        *(
            sprite(
                ticks,
                f"face {i}",
                FACE,
                body * side[0],
                (body * side[0]).apply([0, 0, -30]) + centre,
                **more,
            )
            for i, side in enumerate(sides)
        )
    )


def corners_in_space(item, tick):
    flat = item.art.corners.astype(float) * item.scale[tick]
    return item.position[tick] + flat @ item.rotation[tick][:, :2].T


def seen_from(eye, points):
    """Where rays from the eye (x, y, z) through the points meet z = 0."""
    return eye[:2] + (points[:, :2] - eye[:2]) * (-eye[2] / (points[:, 2] - eye[2]))[:, None]


def wrongly_hidden(shapes, eye, margin=0.6):
    """Casts rays through shapes in draw order; gives pairs whose later one is really behind."""
    grid = np.stack(np.meshgrid(*[np.linspace(0.02, 0.98, 7)] * 2), -1).reshape(-1, 2)
    wrong = []
    for later, top in enumerate(shapes):
        edges = np.array([top[1] - top[0], top[3] - top[0]])
        normal = np.cross(*edges)
        outline = seen_from(eye, top)
        sides = np.roll(outline, -1, axis=0) - outline
        lengths = np.linalg.norm(sides, axis=1)
        if lengths.min() < 1e-6:
            continue
        for earlier, under in enumerate(shapes[:later]):
            points = under[0] + grid @ np.array([under[1] - under[0], under[3] - under[0]])
            offset = seen_from(eye, points)[:, None] - outline
            inset = (sides[:, 0] * offset[..., 1] - sides[:, 1] * offset[..., 0]) / lengths
            covered = (inset > margin).all(axis=1) | (inset < -margin).all(axis=1)
            nearer = (points - top[0]) @ normal * np.sign((eye - top[0]) @ normal)
            if (covered & (nearer > 0.1 * np.linalg.norm(normal))).any():
                wrong.append((earlier, later))
    return wrong
