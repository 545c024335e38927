"""Judges a bed of convex polytopes from their vertices and poses alone, sharing no code with ccp.
"""
from dataclasses import dataclass

import numpy as np
from numpy.linalg import norm
from scipy.spatial import ConvexHull, cKDTree  # type: ignore
from scipy.spatial.transform import Rotation  # type: ignore

from columns import Array

STATE = ("x", "y", "z", "vx", "vy", "vz", "qw", "qx", "qy", "qz")


@dataclass(frozen=True)
class Polytope:
    vertices: Array
    volume: float
    normals: Array
    edges: Array  # their directions, and those of the diagonals that cut faces into triangles


@dataclass(frozen=True)
class Bed:
    """Overlaps are over the smaller bounding radius, walls included; the mean is over those that
    overlap."""
    escaped: int
    overlaps: int
    mean_overlap: float
    max_overlap: float
    mean_z: float
    rms_speed: float
    packing: float  # the solid share of an even bed with that mean height


def matrix_of(quaternion: Array) -> Array:
    """Of w, x, y, z."""
    return np.array(Rotation.from_quat(np.roll(quaternion, -1)).as_matrix())


def polytope(vertices: Array) -> Polytope:
    hull = ConvexHull(vertices)
    ends = np.concatenate([hull.simplices[:, pair] for pair in ([0, 1], [1, 2], [2, 0])])
    first, second = np.unique(np.sort(ends), axis=0).T
    return Polytope(vertices, hull.volume, hull.equations[:, :3],
                    vertices[second] - vertices[first])


def least_overlap(a: Polytope, b: Polytope, axes: Array) -> float:
    first, second = a.vertices @ axes.T, b.vertices @ axes.T
    return float(np.minimum(first.max(axis=0) - second.min(axis=0),
                            second.max(axis=0) - first.min(axis=0)).min())


def depth(a: Polytope, b: Polytope) -> float:
    """The shortest move that parts them, or 0. It is along a face's normal or across two edges, and
    no other axis shows less, so spare axes do no harm."""
    by_faces = least_overlap(a, b, np.concatenate([a.normals, b.normals]))
    if by_faces <= 0:
        return 0
    across = np.cross(a.edges[:, None], b.edges[None, :]).reshape(-1, 3)
    length = norm(across, axis=1)
    axes = across[length > 0] / length[length > 0, None]
    return max(0, min(by_faces, least_overlap(a, b, axes)))


def judge(shapes: list[Array], state: Array, size: Array) -> Bed:
    """Each body has vertices about its centre, and a row of STATE. The container reaches from the
    origin to `size`, and is open above."""
    inside = (np.isfinite(state).all(axis=1) & (state[:, :3] >= 0).all(axis=1)
              & (state[:, :2] <= size[:2]).all(axis=1))
    if not inside.any():
        return Bed(len(state), 0, 0, 0, np.nan, np.nan, np.nan)
    shapes = [shape for shape, kept in zip(shapes, inside) if kept]
    x, v, q = np.split(state[inside], [3, 6], axis=1)
    radius = np.array([norm(shape, axis=1).max() for shape in shapes])
    bodies = [polytope(shape @ matrix_of(turn).T + at) for shape, at, turn in zip(shapes, x, q)]
    pairs = cKDTree(x).query_pairs(2 * radius.max(), output_type="ndarray")
    pairs = pairs[norm(x[pairs[:, 0]] - x[pairs[:, 1]], axis=1) < radius[pairs].sum(axis=1)]
    depths = [depth(bodies[i], bodies[k]) / min(radius[i], radius[k]) for i, k in pairs]
    for body, own_radius in zip(bodies, radius):
        beyond = [*-body.vertices.min(axis=0), *(body.vertices.max(axis=0) - size)[:2]]
        depths += [length / own_radius for length in beyond]
    overlaps = np.array([overlap for overlap in depths if overlap > 0])
    filled = size[0] * size[1] * 2 * x[:, 2].mean()
    return Bed(escaped=len(state) - len(x), overlaps=len(overlaps),
               mean_overlap=float(overlaps.mean()) if overlaps.size else 0.0,
               max_overlap=float(overlaps.max(initial=0.0)), mean_z=float(x[:, 2].mean()),
               rms_speed=float(np.sqrt(np.square(v).sum(axis=1).mean())),
               packing=float(sum(body.volume for body in bodies) / filled))
