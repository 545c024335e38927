"""Beds whose figures are known, and brute-force versions of what ccp-stats measures."""

import io
import json
import subprocess

import ccp_frame
import numpy as np
from frames import add_contacts, spheres

FCC = [[0, 0, 0], [0, 0.5, 0.5], [0.5, 0, 0.5], [0.5, 0.5, 0]]
# The sites of a unit cube, the radius at which they touch, and how many each touches.
LATTICES = {
    "simple": ([[0, 0, 0]], 0.5, 6),
    "bcc": ([[0, 0, 0], [0.5, 0.5, 0.5]], 3**0.5 / 4, 8),
    "fcc": (FCC, 2**0.5 / 4, 12),
}


def stats(frames, *options):
    """The rows that ccp-stats prints for a frame, or for a list of them."""
    frames = frames if isinstance(frames, list) else [frames]
    data = b"".join(map(ccp_frame.encode, frames))
    text = subprocess.check_output(["ccp-stats", "--json", *options], input=data)
    return [json.loads(line) for line in text.splitlines()]


def pick(rows, names):
    return np.array([[row[name] for name in names.split()] for row in rows]).squeeze()


def close(got, expected, tolerance=1e-9):
    np.testing.assert_allclose(got, expected, rtol=tolerance, atol=tolerance)


def region(kind, *numbers):
    return f"--region={kind}:" + ",".join(repr(float(n)) for n in numbers)


def sites(basis, *cells):
    corners = np.stack(np.meshgrid(*map(np.arange, cells)), -1).reshape(-1, 1, 3)
    return (corners + np.array(basis, float)).reshape(-1, 3)


def bed(position, radius, **columns):
    count = len(position)
    return spheres(count, position=position, radius=np.full(count, radius), **columns)


def crystal(name, cells, shift, force):
    """A periodic lattice in which all neighbours push on each other with one force."""
    basis, radius, _ = LATTICES[name]
    position = (sites(basis, cells, cells, cells) + shift) % cells
    frame = bed(position, radius)
    frame.tables["world"]["periodic"] = np.array([[0, 0, 0, cells, cells, cells]], float)
    apart = position[None] - position[:, None]
    apart -= cells * np.rint(apart / cells)
    a, b = np.nonzero(np.triu(np.linalg.norm(apart, axis=2) < 2.01 * radius, 1))
    normal = apart[a, b] / (2 * radius)
    impulse = normal * force * frame.tables["world"]["impulse_step"]
    point = position[a] + radius * normal
    return add_contacts(frame, a, b, normal=normal, point=point, impulse=impulse)


def share_inside(centre, radius, low, high, axis=(0, 0), inner=0, outer=np.inf, steps=700):
    """The share of a sphere in a box and a ring, from upright chords on a fine grid."""
    ends = np.clip((np.array([low, high]) - centre) / radius, -1, 1)
    size = ends[1] - ends[0]
    u, v = np.meshgrid(*(ends[0, k] + size[k] * (np.arange(steps) + 0.5) / steps for k in (0, 1)))
    half = np.sqrt(np.maximum(0, 1 - u * u - v * v))
    chord = np.maximum(0, np.minimum(half, ends[1, 2]) - np.maximum(-half, ends[0, 2]))
    distance = np.hypot(centre[0] + radius * u - axis[0], centre[1] + radius * v - axis[1])
    volume = (chord * (distance >= inner) * (distance < outer)).mean() * size[0] * size[1]
    return volume / (4 / 3 * np.pi)


def partners(frame, least=0):
    """Each body's set of partners, once those with fewer than `least` are gone."""
    contacts = frame.tables["contacts"]
    sets = {int(i): set() for i in frame.tables["bodies"]["id"]}
    for a, b, impulse in zip(contacts["a"], contacts["b"], contacts["impulse"]):
        if impulse.any():
            sets.get(a, set()).add(b)
            sets.get(b, set()).add(a)
    while loose := {i for i in sets if len(sets[i]) < least}:
        sets = {i: sets[i] - loose for i in sets if i not in loose}
    return sets


def add_names(frame, *names):
    """Returns their rows."""
    old = list(frame.tables["names"]["text"])
    frame.tables["names"]["text"] = np.array(old + list(names))
    return np.arange(len(old), len(old) + len(names), dtype=np.int32)


def add_departures(frame, first, count, outlet=b"drain"):
    """Departure k is of body 100 + k, of mass 2, which entered at time k and stayed for k / 2."""
    serial, every = np.arange(first, first + count), np.arange(first + count)
    frame.tables["outlets"] = {
        "name": add_names(frame, outlet),
        "region": np.array([[-9.0, -9, -9, 9, 9, -8, 0, 0]]),
        "takes": np.array([-1], np.int32),
        "inlet": np.array([-1], np.int32),
        "count": np.array([len(every)]),
        "mass": np.array([2.0 * len(every)]),
        "residence": np.array([[(every / 2).sum(), ((every / 2) ** 2).sum()]]),
    }
    frame.tables["departures"] = {
        "serial": serial,
        "id": serial + 100,
        "name": np.zeros(count, np.int32),
        "outlet": np.zeros(count, np.int32),
        "time": serial * 1.5,
        "entry_time": serial * 1.0,
        "entry_position": np.outer(serial, [1.0, 2, 3]),
        "radius": np.full(count, 0.5),
        "mass": np.full(count, 2.0),
    }
    return frame


def shaped(bodies, **keys):
    """The frame that ccp-init makes of these bodies."""
    scene = {"time_step": 1, "materials": {"m": {"density": 1}}, "bodies": bodies, **keys}
    data = subprocess.check_output(["ccp-init", "-"], input=json.dumps(scene).encode())
    [frame] = ccp_frame.read(io.BytesIO(data))
    return frame


def union_points(parts, power=17):
    """Points spread evenly through a union of convex parts, and each one's share of it."""
    from solids import contains, samples

    points, weights = [], []
    for k, part in enumerate(parts):
        p, w = samples([part], power)
        for kind, size, turn, at in parts[:k]:
            w = w * ~contains(kind, size, (p - at) @ turn)
        points.append(p)
        weights.append(w)
    return np.concatenate(points), np.concatenate(weights) / sum(map(np.sum, weights))
