"""Random pairs of polytopes at a chosen gap, and their exact separation."""

import numpy as np
from numpy.linalg import norm
from scipy.spatial import ConvexHull

import convex
import solids
from physics import bodies, contacts, dot, unit


def stone(rng, flush):
    """A box, or a hull that may be thin, and may have more vertices than a portal takes."""
    size = rng.choice([0.1, 1, 1], 3) * rng.uniform(0.5, 1)
    if rng.random() < 0.2:
        shape = {"box": {"size": 2 * size}}
    else:
        cloud = unit(rng.normal(size=(rng.choice([4, 8, 12, 32, 33]), 3)))
        shape = {"hull": {"points": size * (2 * solids.CUBE - 1 if flush else cloud)}}
    return shape | {"orientation": [1, 0, 0, 0] if flush else unit(rng.normal(size=4))}


def corners(entry):
    return convex.vertices(solids.typed_parts(entry)[0])


def separation(a, b):
    """The gap, which is negative for an overlap, and the normal from a to b."""
    hull = ConvexHull((corners(a)[:, None] - corners(b)).reshape(-1, 3), qhull_options="Q12")
    normals, heights = hull.equations[:, :3], hull.equations[:, 3]
    triangles = hull.points[hull.simplices]
    sides = np.roll(triangles, -1, axis=1) - triangles
    face = heights.argmax()
    foot = -heights[face] * normals[face]
    if heights[face] <= 0 or (normals @ foot + heights).max() < 1e-10:
        return heights[face], normals[face]
    starts, sides = triangles.reshape(-1, 3), sides.reshape(-1, 3)
    points = starts + (-dot(starts, sides) / dot(sides, sides)).clip(0, 1)[:, None] * sides
    nearest = points[norm(points, axis=1).argmin()]
    return norm(nearest), -unit(nearest)


def pair(rng, gap, at, flush=False):
    """Flush stones share their axes, and half of them lie square to each other."""
    square = flush and rng.random() < 0.5
    direction = np.eye(3)[rng.integers(3)] if square else unit(rng.normal(size=3))
    a = stone(rng, flush) | {"position": np.array(at, float)}
    b = stone(rng, flush) | {"position": at + 4 * direction * (1 if flush else rng.uniform(0.1, 1))}
    distance, normal = separation(a, b)
    return [a, b | {"position": b["position"] + (gap - distance) * normal}]


def least_gaps(frame, pairs):
    """Bodies 2k and 2k + 1 are pair k. Infinite where it has no contact."""
    c, least = contacts(frame), np.full(pairs, np.inf)
    first = bodies(frame).id.min()
    assert ((c.a - first) // 2 == (c.b - first) // 2).all()
    np.minimum.at(least, ((c.a - first) // 2).astype(int), c.gap)
    return least
