"""Reads what ccp-init wrote, and checks it by brute force."""

import subprocess

import ccp_frame
import numpy as np


def load(path):
    with open(path, "rb") as stream:
        (frame,) = ccp_frame.read(stream)
    return frame.tables


def init(scene, *overrides):
    """The tables of the scene given as text."""
    command = ["ccp-init", "-", "-o", "init.ccp", *overrides]
    subprocess.run(command, input=scene.encode(), check=True)
    return load("init.ccp")


def names(tables, table):
    return [tables["names"]["text"][row].decode() for row in tables[table]["name"]]


def settings(tables):
    pairs = zip(tables["settings"]["key"], tables["settings"]["value"])
    return {key.decode(): value.decode() for key, value in pairs}


def same(actual, expected, tolerance=0):
    np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance)


def in_wall_axes(points, position, orientation):
    w, x, y, z = orientation
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return (points - position) @ (np.eye(3) + 2 * w * cross + 2 * cross @ cross)


def wall_distances(points, shape, size):
    if shape == 0:
        return points @ size[:3]
    if shape == 2:
        beyond = np.maximum(abs(points[:, 2]) - size[1] / 2, 0) if size[1] else 0
        return np.hypot(np.hypot(points[:, 0], points[:, 1]) - size[0], beyond)
    distances = []
    for axis, end in (0, 0), (0, 3), (1, 0), (1, 3), (2, 0):
        nearest = np.clip(points, size[:3], size[3:])
        nearest[:, axis] = size[axis + end]
        distances.append(np.linalg.norm(points - nearest, axis=1))
    return np.min(distances, axis=0)


def check_fill(tables, name, count, low, high):
    """The bodies of that name are whole inside the region, and touch no body and no wall."""
    centres, radii = tables["bodies"]["position"], tables["bodies"]["radius"]
    rows = np.flatnonzero(np.array(names(tables, "bodies")) == name)
    assert len(rows) == count, len(rows)
    reach = radii[rows] * (1 - 1e-9)
    assert (centres[rows] - reach[:, None] >= low).all()
    assert (centres[rows] + reach[:, None] <= high).all()
    for row in rows:
        gaps = np.linalg.norm(centres - centres[row], axis=1) - radii - radii[row]
        gaps[row] = 0
        assert gaps.min() >= 0, (row, gaps.argmin(), gaps.min())
    walls = tables["walls"]
    for wall, shape in enumerate(walls["shape"]):
        local = in_wall_axes(centres[rows], walls["position"][wall], walls["orientation"][wall])
        assert (wall_distances(local, shape, walls["size"][wall]) >= reach).all(), wall
    return centres[rows]
