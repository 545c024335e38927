"""What ccp-init makes of a mesh file, checked by brute force."""

import subprocess

import numpy as np
from meshes import areas, diagonal, distances, inside, obj, write
from scenes import load

WALL = "walls: [{material: m, mesh: {file: mesh, %s}}]"
BODY = "bodies: [{material: m, position: [0, 0, 0], mesh: {file: mesh, %s}}]"


def attempt(content, entry=WALL, keys=""):
    """The status of ccp-init, and its messages."""
    write("mesh", content)
    write("m.yaml", "time_step: 1\nmaterials: {m: {density: 1, friction: 0}}\n" + entry % keys)
    done = subprocess.run(["ccp-init", "m.yaml", "-o", "m.ccp"], capture_output=True)
    return done.returncode, done.stderr.decode(errors="replace")


def tables_of(*arguments):
    status, message = attempt(*arguments)
    assert status == 0, message
    return load("m.ccp")


def refused(text, *arguments):
    status, message = attempt(*arguments)
    assert status == 1 and text in message and message.count("\n") == 1, (status, message, text)


def wall(content, keys=""):
    tables = tables_of(content, WALL, keys)
    return tables["vertices"]["position"][tables["triangles"]["vertices"]]


def unordered(mesh):
    return sorted(sorted(triangle) for triangle in np.asarray(mesh).tolist())


def moved_back(tables):
    """With the parts in the mesh's own axes."""
    tables["parts"]["position"] = tables["parts"]["position"] + tables["bodies"]["position"][0]
    return tables


def body(mesh, keys=""):
    return moved_back(tables_of(obj(mesh), BODY, keys))


def hull_heights(tables, points):
    """Of each point over each hull: negative inside it."""
    heights = []
    for (first, count), position in zip(tables["parts"]["faces"], tables["parts"]["position"]):
        planes = tables["faces"]["plane"][first:first + count]
        heights.append(((points - position) @ planes[:, :3].T - planes[:, 3]).max(1))
    return np.array(heights)


def samples(mesh, count=3000):
    """Points on the surface, its corners, and points around it."""
    rng = np.random.default_rng(1)
    rows = rng.choice(len(mesh), count, p=areas(mesh) / areas(mesh).sum())
    surface = np.einsum("ni,nij->nj", rng.dirichlet([1, 1, 1], count), mesh[rows])
    around = rng.uniform(mesh.min((0, 1)), mesh.max((0, 1)), (4 * count, 3))
    return np.r_[surface, mesh.reshape(-1, 3)], around


def check_hulls(mesh, error, keys=""):
    """They hold the solid, do not overlap, and reach no further out than the error."""
    tables, size = body(mesh, "error: %r, %s" % (error, keys)), diagonal(mesh)
    surface, around = samples(mesh)
    points = np.r_[surface, around]
    heights = hull_heights(tables, points) / size
    solid = np.r_[np.ones(len(surface), bool), inside(mesh, around)]
    assert heights.min(0)[solid].max() < 1e-4, heights.min(0)[solid].max()
    assert (heights < -1e-4).sum(0).max() == 1
    excess = distances(mesh, points[~solid & (heights.min(0) < 0)]).max(initial=0) / size
    print(len(heights), "hulls, error", excess)
    assert excess <= error
    return len(heights)


def check_spheres(mesh, error, keys=""):
    """They are inscribed, and no point of the solid is further from them than the error."""
    parts, size = body(mesh, "method: spheres, " + keys)["parts"], diagonal(mesh)
    centres, radii = parts["position"], parts["size"][:, 0]
    assert inside(mesh, centres).all()
    np.testing.assert_allclose(distances(mesh, centres), radii, atol=1e-9 * size)
    surface, around = samples(mesh)
    points = np.r_[surface, around[inside(mesh, around)]]
    gap = (np.linalg.norm(points[:, None] - centres, axis=2) - radii).min(1).max() / size
    print(len(radii), "spheres, error", gap)
    assert gap <= error
    return len(radii)
