"""The two conventions, as SciPy computes them."""

import numpy as np
from scipy.spatial.transform import Rotation

from xyangle_addon.geometry.euler import Angles

GRID = np.stack(np.meshgrid(*[np.arange(-180, 180, 15.0)] * 3), -1).reshape(-1, 3)
DIRECTIONS = [(Angles.XYZ, Angles.YXY), (Angles.YXY, Angles.XYZ)]


def rotation(angles, system):
    return Rotation.from_euler(system.name, -np.asarray(angles, float), degrees=True)


def degrees_between(one, other):
    return np.degrees((one.inv() * other).magnitude())


def near_singular(count, source, seed):
    """Angles in `source` of poses on, or very near, the gimbal lock of either system."""
    random = np.random.default_rng(seed)
    parts = []
    for system, locks in ((Angles.XYZ, (-90, 90)), (Angles.YXY, (0, -180))):
        angles = random.uniform(-180, 180, (count // 2, 3))
        offset = random.choice([-1, 0, 1], len(angles)) * 10 ** random.uniform(-8, 0, len(angles))
        angles[:, 1] = random.choice(locks, len(angles)) + offset
        if system is not source:
            angles = -rotation(angles, system).as_euler(source.name, degrees=True)
        parts.append(angles)
    return np.concatenate(parts)
