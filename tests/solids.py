"""Shapes as a scene gives them, measured with SciPy, and the same shapes as a frame holds them."""

import itertools

import numpy as np
from scipy.spatial import ConvexHull, Delaunay, cKDTree
from scipy.spatial.transform import Rotation
from scipy.stats import qmc

from scenes import init

KINDS = ["sphere", "box", "ellipsoid", "capsule", "cylinder", "hull"]
CUBE = np.array(list(itertools.product([0.0, 1.0], repeat=3)))


def load_scene(**keys):
    return init(repr({"time_step": 1, "materials": {"m": {"density": 1}}, **keys}))


def matrix(quaternion):
    return Rotation.from_quat(np.roll(quaternion, -1)).as_matrix()


def random_pose(rng, middle=0):
    position = middle + rng.uniform(-1, 1, 3)
    return {"position": position.tolist(), "orientation": rng.normal(size=4).tolist()}


def random_shape(rng, kind, depth=0):
    a, b, c = rng.uniform(0.3, 1.5, 3).tolist()
    if kind == "compound":
        kinds = [*rng.choice(KINDS, 3).tolist(), *["compound"][depth:]]
        return {kind: [random_shape(rng, k, depth + 1) | random_pose(rng) for k in kinds]}
    points = (rng.uniform(-1, 2, (20, 3)) * [a, b, c]).tolist()
    sizes = {"sphere": {"radius": a}, "box": {"size": [2 * a, 2 * b, 2 * c]},
             "ellipsoid": {"radii": [a, b, c]}, "hull": {"points": points}}
    return {kind: sizes.get(kind, {"radius": a, "length": 2 * b})}


def typed_parts(entry):
    """Each convex part as (kind, half extents or points, rotation, position)."""
    turn, shift = matrix(entry.get("orientation", [1, 0, 0, 0])), entry.get("position", 0)
    if "compound" in entry:
        return [(kind, size, turn @ inner, turn @ at + shift) for part in entry["compound"]
                for kind, size, inner, at in typed_parts(part)]
    (kind,) = set(KINDS) & set(entry)
    given = entry[kind]
    if "radius" in given:
        r = given["radius"]
        size = np.array([r, r, given.get("length", 2 * r) / 2])
    else:
        size = np.array(*given.values()) / (2 if kind == "box" else 1)
    return [(kind, size, turn, np.zeros(3) + shift)]


def rows(span):
    return slice(span[0], span[0] + span[1])


def stored_parts(t, table, row):
    """The same for a body or wall of a frame."""
    owner, parts, found = t[table], t["parts"], []
    turn, shape = matrix(owner["orientation"][row]), owner["shape_row"][row]
    scale = owner["radius"][row] / t["shapes"]["radius"][shape] if table == "bodies" else 1
    for p in range(len(parts["kind"]))[rows(t["shapes"]["parts"][shape])]:
        kind, size = KINDS[parts["kind"][p]], parts["size"][p]
        if kind == "hull":
            size = t["vertices"]["position"][rows(parts["vertices"][p])]
        found.append((kind, scale * size, turn @ matrix(parts["orientation"][p]),
                      owner["position"][row] + scale * turn @ parts["position"][p]))
    return found


def support(parts, directions):
    """How far the parts reach along each unit direction."""
    reaches = []
    for kind, size, turn, at in parts:
        d = directions @ turn
        if kind == "hull":
            own = (d @ size.T).max(axis=1)
        elif kind == "box":
            own = abs(d) @ size
        elif kind in ("capsule", "cylinder"):
            across = 1 if kind == "capsule" else np.hypot(d[:, 0], d[:, 1])
            own = size[0] * across + size[2] * abs(d[:, 2])
        else:
            own = np.linalg.norm(d * size, axis=1)
        reaches.append(own + directions @ at)
    return np.max(reaches, axis=0)


def contains(kind, size, p):
    if kind == "hull":
        planes = ConvexHull(size).equations
        return (p @ planes[:, :3].T + planes[:, 3] <= 0).all(axis=1)
    if kind == "box":
        return (abs(p) <= size).all(axis=1)
    across, beyond = np.hypot(p[:, 0], p[:, 1]), np.maximum(abs(p[:, 2]) - size[2], 0)
    if kind in ("capsule", "cylinder"):
        return (np.hypot(across, beyond) <= size[0]) & ((kind == "capsule") | (beyond == 0))
    return np.linalg.norm(p / size, axis=1) <= 1


def samples(parts, power=16):
    """Points spread evenly through the union of the parts, and the volume that each stands for."""
    unit, points, weights = qmc.Sobol(3, seed=1).random_base2(power), [], []
    for count, (kind, size, turn, at) in enumerate(parts):
        alone = [(kind, size, np.eye(3), np.zeros(3))]
        low, high = -support(alone, -np.eye(3)), support(alone, np.eye(3))
        p = low + unit * (high - low)
        p = p[contains(kind, size, p)] @ turn.T + at
        for kind, size, turn, at in parts[:count]:
            p = p[~contains(kind, size, (p - at) @ turn)]
        points.append(p)
        weights.append(np.full(len(p), np.prod(high - low) / len(unit)))
    return np.concatenate(points), np.concatenate(weights)


def quadrature(*clouds):
    """The same for the hulls of those points, exact to the second degree."""
    corners = np.concatenate([cloud[Delaunay(cloud).simplices] for cloud in clouds])
    volumes = abs(np.linalg.det(corners[:, 1:] - corners[:, :1])) / 6
    rule = (5 - 5**0.5) / 20 + np.eye(4) / 5**0.5
    return (rule @ corners).reshape(-1, 3), np.repeat(volumes / 4, 4)


def check_mass(t, row, points, weights, tolerance):
    """For a density of one."""
    bodies, shapes = t["bodies"], t["shapes"]
    shape, radius = bodies["shape_row"][row], bodies["radius"][row]
    centre = np.average(points, axis=0, weights=weights)
    spread = np.cov(points.T, aweights=weights, bias=True)
    axes = matrix(bodies["orientation"][row]) @ matrix(shapes["axes"][shape])
    inertia = axes * shapes["inertia"][shape] @ axes.T * (radius / shapes["radius"][shape]) ** 2
    errors = (abs(bodies["mass"][row] / weights.sum() - 1),
              abs(bodies["position"][row] - centre).max() / radius,
              abs(inertia + spread - np.trace(spread) * np.eye(3)).max() / np.trace(spread))
    assert max(errors) < tolerance, (row, errors)


def check_faces(t, part, tolerance):
    """A closed convex polyhedron, whose faces run anticlockwise and lie in their planes."""
    vertices = t["vertices"]["position"][rows(t["parts"]["vertices"][part])]
    faces, edges = rows(t["parts"]["faces"][part]), set()
    for plane, span in zip(t["faces"]["plane"][faces], t["faces"]["corners"][faces]):
        ring = t["corners"]["vertex"][rows(span)]
        heights = vertices @ plane[:3] - plane[3]
        assert abs(heights[ring]).max() < tolerance and heights.max() < 2 * tolerance
        sides = vertices[np.roll(ring, -1)] - vertices[ring]
        assert (np.cross(sides, np.roll(sides, -1, axis=0)) @ plane[:3] > 0).all()
        edges |= set(zip(ring, np.roll(ring, -1)))
    assert edges == {(b, a) for a, b in edges}
    assert len(vertices) - len(edges) // 2 + t["parts"]["faces"][part][1] == 2


def check_clear(t, points, slack):
    """No sphere holds one of the points, and one is within `slack` radii of doing so."""
    bodies = t["bodies"]
    spheres = bodies.get("shape_row", np.full(len(bodies["id"]), -1)) < 0
    distances = cKDTree(points).query(bodies["position"][spheres])[0] / bodies["radius"][spheres]
    assert 1 - 1e-9 < distances.min() < 1 + slack, distances.min()


def write_obj(path, *objects):
    """Each object is an array of triangles, which share no vertex."""
    with open(path, "w") as out:
        for number, triangles in enumerate(objects):
            print("o part", number, file=out)
            for triangle in np.asarray(triangles).tolist():
                print(*(f"v {x} {y} {z}" for x, y, z in triangle), "f -3 -2 -1", sep="\n", file=out)


def voxel_surface(cells):
    """The triangles around unit cubes at those places, wound either way."""
    triangles = []
    for cell, axis, side in itertools.product(cells, range(3), (0, 1)):
        if (cell + (2 * side - 1) * np.eye(3)[axis]).tolist() not in cells:
            square = cell + CUBE[CUBE[:, axis] == side]
            triangles += [square[:3], square[1:]]
    return np.array(triangles)
