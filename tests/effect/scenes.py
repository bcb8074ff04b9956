"""Effects built without Blender, and where plain perspective puts them."""

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.spatial import ConvexHull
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


def cut_out(ticks, points, body, centre, name="face", **more):
    """A convex face of a turning body. Its front is the side from which `points` run clockwise."""
    x = (points[1] - points[0]) / np.linalg.norm(points[1] - points[0])
    z = np.cross(x, points[2] - points[0])
    axes = np.column_stack([x, np.cross(z, x) / np.linalg.norm(z), z / np.linalg.norm(z)])
    middle = points.mean(axis=0)
    outline = (points - middle) @ axes[:, :2]
    axis = np.ceil(-outline.min(axis=0)).astype(int) + 2
    size = axis + np.ceil(outline.max(axis=0)).astype(int) + 2
    art = Art(name, tuple(size.tolist()), tuple(axis.tolist()), outline=outline)
    rotation = body * Rotation.from_matrix(axes)
    return sprite(ticks, name, art, rotation, body.apply(middle) + centre, **more)


def solid(ticks, vertices, spin=(3, 5, 2), centre=(20, -90, 10), cull=False):
    """The convex hull of the vertices, with one cut-out for each flat face."""
    body, hull = turning("xyz", np.arange(ticks)[:, None] * spin), ConvexHull(vertices)
    more = {"shown_side": np.ones(ticks, np.int8)} if cull else {}
    faces = []
    for *normal, level in np.unique(hull.equations.round(6), axis=0):
        points = vertices[np.abs(vertices @ normal + level) < 1e-3]
        arms = points - points.mean(axis=0)
        clockwise = np.argsort(np.arctan2(arms @ np.cross(arms[0], normal), arms @ arms[0] * 1.0))
        faces.append(cut_out(ticks, points[clockwise], body, centre, f"face {len(faces)}", **more))
    return effect(*faces)


def cone(sides, radius=30, height=60):
    turn = np.arange(sides) * 2 * np.pi / sides
    rim = np.column_stack([radius * np.cos(turn), turn * 0 + height / 2, radius * np.sin(turn)])
    return np.array([*rim, (0, -height / 2, 0)])


_GOLDEN = [(0, a, b * (1 + 5**0.5) / 2) for a in (-20, 20) for b in (-20, 20)]
SOLIDS = {
    "tetrahedron": 25.0 * np.array([(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)]),
    "icosahedron": np.concatenate([np.roll(_GOLDEN, shift, axis=1) for shift in range(3)]),
    "cone": cone(6),
    "round cone": cone(24),
}


def corners_in_space(item, tick):
    flat = item.art.polygon.astype(float) * item.scale[tick]
    return item.position[tick] + flat @ item.rotation[tick][:, :2].T


def seen_from(eye, points):
    """Where rays from the eye (x, y, z) through the points meet z = 0."""
    return eye[:2] + (points[:, :2] - eye[:2]) * (-eye[2] / (points[:, 2] - eye[2]))[:, None]


def wrongly_hidden(shapes, eye, margin=0.6):
    """Casts rays through shapes in draw order; gives pairs whose later one is really behind."""
    across, down = (part.reshape(-1, 1) for part in np.meshgrid(*[np.linspace(0.02, 0.98, 7)] * 2))
    wrong = []
    for later, top in enumerate(shapes):
        edges = np.array([top[1] - top[0], top[-1] - top[0]])
        normal = np.cross(*edges)
        outline = seen_from(eye, top)
        sides = np.roll(outline, -1, axis=0) - outline
        lengths = np.linalg.norm(sides, axis=1)
        if lengths.min() < 1e-6:
            continue
        for earlier, under in enumerate(shapes[:later]):
            a, b, c, d = under[np.arange(4) * len(under) // 4]
            points = (a + (b - a) * across) * (1 - down) + (d + (c - d) * across) * down
            offset = seen_from(eye, points)[:, None] - outline
            inset = (sides[:, 0] * offset[..., 1] - sides[:, 1] * offset[..., 0]) / lengths
            covered = (inset > margin).all(axis=1) | (inset < -margin).all(axis=1)
            nearer = (points - top[0]) @ normal * np.sign((eye - top[0]) @ normal)
            if (covered & (nearer > 0.1 * np.linalg.norm(normal))).any():
                wrong.append((earlier, later))
    return wrong
