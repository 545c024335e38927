"""Meshes for the tests, as arrays of triangles [n, 3, 3], and the files that hold them."""

import numpy as np


def quads(points):
    """Two triangles for each cell of an array of points [rows, columns, 3]."""
    a, b, c, d = points[:-1, :-1], points[1:, :-1], points[1:, 1:], points[:-1, 1:]
    both = np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 3)
    return both[areas(both) > 0]


def areas(mesh):
    return np.linalg.norm(np.cross(mesh[:, 1] - mesh[:, 0], mesh[:, 2] - mesh[:, 0]), axis=1) / 2


def grid(cells, size=1.0):
    """A square about the origin in z = 0, of 2 cells^2 triangles."""
    x, y = np.meshgrid(*[np.linspace(-size / 2, size / 2, cells + 1)] * 2, indexing="ij")
    return quads(np.stack([x, y, 0 * x], axis=2))


def blocks(cells):
    """The outside of the unit cubes whose lowest corners are given."""
    cells, faces = set(cells), []
    for cell in sorted(cells):
        for axis in range(3):
            normal, u, v = np.roll(np.eye(3), -axis, axis=0)
            for side in 0, 1:
                if tuple(cell + (2 * side - 1) * normal) not in cells:
                    face = quads(cell + side * normal + np.array([[0 * u, v], [u, u + v]]))
                    faces.append(face if side else face[:, ::-1])
    return np.concatenate(faces)


def box(low=(0, 0, 0), high=(1, 1, 1)):
    return low + blocks([(0, 0, 0)]) * np.subtract(high, low)


def ell():
    return blocks([(0, 0, 0), (1, 0, 0), (2, 0, 0), (0, 0, 1)])


def horseshoe():
    return blocks([(0, 0, 0), (1, 0, 0), (2, 0, 0), (0, 0, 1), (2, 0, 1), (0, 0, 2), (2, 0, 2)])


def lathe(profile, sides):
    """Turns a line of (radius, z) about z. It runs anticlockwise around the solid."""
    radius, z = np.array(profile, float).T
    angle = 2 * np.pi * (np.arange(sides + 1) % sides)[:, None] / sides
    return quads(np.stack([radius * np.cos(angle), radius * np.sin(angle), z + 0 * angle], axis=2))


def cup(sides=24):
    return lathe([(0, 0), (1, 0), (1, 2), (0.8, 2), (0.8, 0.2), (0, 0.2)], sides)


def torus(sides=24, around=12):
    angle = 2 * np.pi * (np.arange(around + 1) % around) / around
    return lathe(np.c_[1 + 0.3 * np.cos(angle), 0.3 * np.sin(angle)], sides)


def ball(sides=24):
    angle = np.linspace(0, np.pi, sides // 2 + 1)
    return lathe(np.c_[np.sin(angle).round(12), -np.cos(angle)], sides)


def volume(mesh):
    return np.linalg.det(mesh).sum() / 6


def diagonal(mesh):
    return np.linalg.norm(np.ptp(mesh, axis=(0, 1)))


def inside(mesh, points):
    """By the solid angle of every triangle."""
    angle = np.zeros(len(points))
    for triangle in mesh:
        a, b, c = arms = triangle[:, None] - points
        la, lb, lc = np.linalg.norm(arms, axis=2)
        below = la * lb * lc + (a * b).sum(1) * lc + (b * c).sum(1) * la + (c * a).sum(1) * lb
        angle += np.arctan2((a * np.cross(b, c)).sum(1), below)
    return angle > np.pi


def distances(mesh, points):
    """To the surface, by trying every triangle."""
    least = np.full(len(points), np.inf)
    for triangle in mesh:
        edges = np.roll(triangle, -1, axis=0) - triangle
        normal = np.cross(edges[0], edges[1])
        over = np.ones(len(points), bool)
        for corner, edge in zip(triangle, edges):
            offset = points - corner
            over &= offset @ np.cross(normal, edge) >= 0
            along = np.clip(offset @ edge / (edge @ edge), 0, 1)
            least = np.minimum(least, np.linalg.norm(offset - np.outer(along, edge), axis=1))
        least[over] = np.minimum(least, abs(offset @ normal) / np.linalg.norm(normal))[over]
    return least


def ascii_stl(*solids):
    text = ""
    for mesh in solids:
        text += "solid part\n"
        for triangle in np.asarray(mesh, float).tolist():
            text += " facet normal 0 0 0\n  outer loop\n"
            text += "".join("   vertex %r %r %r\n" % tuple(corner) for corner in triangle)
            text += "  endloop\n endfacet\n"
        text += "endsolid part\n"
    return text


def binary_stl(mesh, title=b"solid part"):
    records = np.zeros(len(mesh), "(3,)<f4, (3,3)<f4, <u2")
    records["f1"] = mesh
    return title.ljust(80) + len(mesh).to_bytes(4, "little") + records.tobytes()


def obj(*objects):
    text, first = "", 1
    for mesh in objects:
        points, index = np.unique(np.reshape(mesh, (-1, 3)), axis=0, return_inverse=True)
        text += "o part\n" + "".join("v %r %r %r\n" % tuple(point) for point in points.tolist())
        text += "".join("f %d %d %d\n" % tuple(face) for face in index.reshape(-1, 3) + first)
        first += len(points)
    return text


def write(path, content):
    with open(path, "wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
