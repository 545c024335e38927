"""An independent judge of contacts. It knows shapes only by their support functions and by how far
a point is from their surfaces. Parts are as in solids.py, with two thin or endless kinds more."""

import itertools

import numpy as np
from numpy.linalg import norm
from scipy.spatial import ConvexHull

import solids
from physics import unit

AROUND = np.array([[np.cos(t), np.sin(t), 0] for t in np.arange(4096) * np.pi / 2048])
SPREAD = unit(np.random.default_rng(0).normal(size=(1500, 3)))


def reach(part, directions):
    """A frustum's size is its two radii and its height, and a flat part's is its corners."""
    kind, size, turn, at = part
    if kind != "frustum":
        return solids.support([("hull" if kind == "flat" else kind, size, turn, at)], directions)
    d = directions @ turn
    across = np.hypot(d[:, 0], d[:, 1])
    return np.maximum(size[0] * across, size[1] * across + size[2] * d[:, 2]) + directions @ at


def room(a, b, directions):
    return -reach(b, -directions) - reach(a, directions)


def vertices(part):
    kind, size, turn, at = part
    own = {"box": lambda: (2 * solids.CUBE - 1) * size, "hull": lambda: size, "flat": lambda: size}
    return own[kind]() @ turn.T + at if kind in own else None


def separation(a, b, hints):
    """The most room along any direction. The faces of two polytopes' Minkowski difference give
    their depth exactly; otherwise clouds of directions shrink about the best so far."""
    starts = [SPREAD, hints, a[2].T, -a[2].T, b[2].T, -b[2].T]
    if vertices(a) is not None and vertices(b) is not None:
        difference = (vertices(a)[:, None] - vertices(b)).reshape(-1, 3)
        starts.append(ConvexHull(difference - difference[0], qhull_options="Q12").equations[:, :3])
    starts = np.concatenate(starts)
    best = np.concatenate([starts[np.argsort(-room(a, b, starts))[:3]], hints[:1]])
    for k, width in enumerate(0.2 * 0.45 ** np.arange(20)):
        cloud = unit(best[:, None] + width * np.vstack([[0, 0, 0], SPREAD[k::40]]))
        rooms = room(a, b, cloud.reshape(-1, 3)).reshape(len(best), -1)
        best = cloud[np.arange(len(best)), rooms.argmax(axis=1)]
    return rooms.max()


def least_separation(of_a, of_b, hints):
    """Over all pairs of parts. Any direction bounds a pair from below, which spares most."""
    pairs, least = list(itertools.product(of_a, of_b)), np.inf
    bounds = [room(a, b, np.vstack([SPREAD[:200], hints])).max() for a, b in pairs]
    for k in np.argsort(bounds):
        if bounds[k] < least:
            least = min(least, separation(*pairs[k], hints))
    return least


def to_segment(p, start, end):
    along = np.subtract(end, start)
    share = np.clip((p - start) @ along / (along @ along), 0, 1)
    return norm(p - start - share[:, None] * along, axis=1)


def off_surface(part, points):
    """The distance of each point from the surface, to first order. A frustum has no ends."""
    kind, size, turn, at = part
    p = (points - at) @ turn
    across = np.hypot(p[:, 0], p[:, 1])
    if kind == "frustum":
        return to_segment(np.column_stack([across, p[:, 2]]), [size[0], 0], size[1:])
    if kind == "flat":
        sides = np.roll(size, -1, axis=0) - size
        normal = unit(np.cross(sides[0], sides[1]))
        beside = ((p[:, None] - size) * unit(np.cross(sides, normal))).sum(2).max(1)
        return np.maximum(beside, abs((p - size[0]) @ normal))
    if kind == "hull":
        planes = ConvexHull(size).equations
        return abs((p @ planes[:, :3].T + planes[:, 3]).max(1))
    if kind == "box":
        return abs((abs(p) - size).max(1))
    if kind == "cylinder":
        return abs(np.maximum(across - size[0], abs(p[:, 2]) - size[2]))
    if kind == "capsule":
        return abs(to_segment(p, [0, 0, -size[2]], [0, 0, size[2]]) - size[0])
    gauge = norm(p / size, axis=1)
    return abs(gauge - 1) * (gauge + 1e-300) / (norm(p / size**2, axis=1) + 1e-300)


def off_parts(parts, points, outward):
    """A capsule may bear with any of the balls that it is made of."""
    offs = [off_surface(part, points) for part in parts]
    for kind, size, turn, at in parts:
        if kind == "capsule":
            half = size[2] * turn[:, 2]
            offs.append(to_segment(points - size[0] * outward, at - half, at + half))
    return np.min(offs, axis=0)


def unreality(of_a, of_b, point, normal, gap):
    """How far each contact is from joining the two surfaces. Its point is at an end or midway, or
    between two spheres divides the gap as their radii do."""
    across, shares = gap[:, None] * normal, [0, 0.5, 1]
    if of_a[0][0] == of_b[0][0] == "sphere":
        shares.append(of_b[0][1][0] / (of_a[0][1][0] + of_b[0][1][0]))
    return np.min(
        [
            np.maximum(
                off_parts(of_a, point + (t - 1) * across, normal),
                off_parts(of_b, point + t * across, -normal),
            )
            for t in shares
        ],
        axis=0,
    )


def guards(parts, point, normal):
    """Whether each contact is of a ball about the centre of a part, well within it."""
    found = np.zeros(len(point), bool)
    for part in parts:
        kind, size, turn, at = part
        if kind == "hull":
            points, weights = solids.quadrature(size)
            at = at + turn @ np.average(points, axis=0, weights=weights)
        radius = off_surface(part, at[None])[0] / 2 if kind != "ellipsoid" else size.min() / 2
        found |= norm(point + radius * normal - at, axis=1) < 1e-3 * radius
    return found


def clearance(planes, parts):
    """The least height of the parts over planes, which are rows of a normal and an offset."""
    return min((-reach(part, -planes[:, :3]) - planes[:, 3]).min() for part in parts)


def inward_planes(part):
    """Those that bound a polytope, or the side of a frustum."""
    kind, size, turn, at = part
    if kind == "frustum":
        normals = unit([0, 0, size[1] - size[0]] - size[2] * AROUND)
        offsets = size[0] * (normals * AROUND).sum(1)
        return np.column_stack([normals @ turn.T, offsets + normals @ turn.T @ at])
    planes = ConvexHull(vertices(part) - at).equations
    return np.column_stack([-planes[:, :3], planes[:, 3] - planes[:, :3] @ at])
