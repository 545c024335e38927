"""Scenes for the four stages, and the mechanics to judge their answers by."""

import io
import json
import os
import shutil
import subprocess
from pathlib import Path

import ccp_frame
import numpy as np
from numpy.linalg import norm

G = 9.81
SEED = int(os.environ.get("SEED", 1))
SOLVERS = ("auto", "jacobi", "pgs", "apgd")
MODELS = ("coulomb", "ccp", "frictionless")
FLOOR = {"plane": {"normal": [0, 0, 1]}}
SOLVE = "ccp-collide | ccp-assemble | ccp-solve"
TIGHT = "--tol 1e-7 --max-iter 200000"


def shell(command, data=b""):
    result = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command], input=data, stdout=subprocess.PIPE, check=True
    )
    return list(ccp_frame.read(io.BytesIO(result.stdout)))


def seeded(stream=0):
    """Random numbers for a chaotic scene, which follow CCP_TEST_SEED."""
    return np.random.default_rng(stream + 1000 * (SEED - 1))


def has_module(name):
    return (Path(shutil.which("ccp-run")).parents[1] / f"lib/ccp-{name}.so").exists()


def pipe_all(command, frames):
    return shell(command, b"".join(map(ccp_frame.encode, frames)))


def pipe(command, frame):
    (result,) = pipe_all(command, [frame])
    return result


def advance(frame, steps, options=""):
    return pipe(f"ccp-run -n {steps} {options}", frame)


def trace(frame, steps, options="", every=1):
    return [frame] + pipe_all(f"ccp-run -n {steps} --every {every} {options}", [frame])


def scene(position, radius, walls=(), mu=0.3, h=1e-3, gravity=(0, 0, -G), keys=None, **columns):
    """Glass spheres. A list `mu` makes several materials, m0, m1, ..., for `material` to index."""
    text = {
        "time_step": h,
        "gravity": gravity,
        "materials": {f"m{i}": {"friction": f} for i, f in enumerate(np.atleast_1d(mu).tolist())},
        "walls": list(walls),
        **(keys or {}),
    }
    (frame,) = shell("ccp-init -", json.dumps(text, default=lambda a: a.tolist()).encode())
    position = np.array(position, float).reshape(-1, 3)
    count, table = len(position), frame.tables["bodies"]
    given = {
        "id": np.arange(count),
        "name": 0,
        "material": 0,
        "radius": radius,
        "mass": 2500 * 4 / 3 * np.pi * np.array(radius, float) ** 3,
        "position": position,
        "orientation": [1, 0, 0, 0],
        "velocity": 0,
        "angular_velocity": 0,
        **columns,
    }
    for name, values in given.items():
        shape = (count, *table[name].shape[1:])
        table[name] = np.broadcast_to(values, shape).astype(table[name].dtype)
    return frame


def box(low, high, **keys):
    return {"container": {"min": low, "max": high}, **keys}


def lattice(nx, ny, nz, radius):
    """The centres of touching spheres that fill a box with a corner at the origin."""
    return (2 * np.indices((nx, ny, nz)).reshape(3, -1).T + 1.0) * radius


def poured(count=40, side=0.07, seed=0, **keys):
    """Unequal spheres of about 1 cm, apart and a little astray, about to fall into a box."""
    random = seeded(seed)
    across = int(side / 0.023)
    centres = lattice(across, across, count, side / across / 2)
    centres = centres[np.argsort(centres[:, 2], kind="stable")[:count]]
    centres += random.uniform(-1e-3, 1e-3, centres.shape)
    walls = [box([0, 0, 0], [side, side, 1])]
    return scene(centres, random.uniform(0.007, 0.0105, count), walls, **keys)


class Columns:
    """A table's columns as attributes."""

    def __init__(self, table, order=slice(None)):
        self.__dict__.update({name: column[order] for name, column in table.items()})


def bodies(frame):
    table = frame.tables["bodies"]
    return Columns(table, np.argsort(table["id"]))


def contacts(frame):
    return Columns(frame.tables["contacts"])


def outcome(frame):
    return Columns(frame.tables["outcome"], 0)


def world(frame):
    return Columns(frame.tables["world"], 0)


def keyed(frame, column):
    """Contact values by (lower id, higher id, feature), with vectors as the higher id sees them."""
    c = contacts(frame)
    values = getattr(c, column)
    if column in ("normal", "impulse"):
        values = values * np.where(c.a < c.b, 1, -1)[:, None]
    keys = zip(np.minimum(c.a, c.b).tolist(), np.maximum(c.a, c.b).tolist(), c.feature.tolist())
    result = dict(zip(keys, values))
    assert len(result) == len(values), "a contact is there twice"
    return result


def dot(a, b):
    return (a * b).sum(-1)


def unit(vectors):
    return vectors / norm(vectors, axis=-1, keepdims=True)


def rotation(q):
    w, x, y, z = np.array(q) / norm(q)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + 2 * w * cross + 2 * cross @ cross


def inertia(b):
    return 0.4 * b.mass * b.radius**2


def kinetic_energy(frame):
    b = bodies(frame)
    spin = b.angular_velocity
    return (b.mass @ dot(b.velocity, b.velocity) + inertia(b) @ dot(spin, spin)) / 2


def energy(frame):
    b = bodies(frame)
    return kinetic_energy(frame) - b.mass @ b.position @ world(frame).gravity


def momenta(frame):
    """Linear, and angular about the origin."""
    b = bodies(frame)
    orbit = b.mass @ np.cross(b.position, b.velocity)
    return b.mass @ b.velocity, orbit + inertia(b) @ b.angular_velocity


def motion(frame):
    """Each body's velocity and rim velocity, in a row."""
    b = bodies(frame)
    return np.hstack([b.velocity, b.angular_velocity * b.radius[:, None]])


def worst_overlap(frame):
    """Between any two bodies, in radii of the smaller."""
    b = bodies(frame)
    i, j = np.triu_indices(len(b.id), 1)
    depth = b.radius[i] + b.radius[j] - norm(b.position[i] - b.position[j], axis=1)
    return (depth / np.minimum(b.radius[i], b.radius[j])).max()


def near(seen, expected, within, what=""):
    error = np.max(np.abs(np.subtract(seen, expected)), initial=0)
    assert error <= within, f"{what}: off by {error:g}, over {within:g}:\n{seen}\n{expected}"


def close(seen, expected, share, what=""):
    near(seen, expected, share * np.max(np.abs(expected)), what)


def frozen_pile(count=24, seed=0, **keys):
    """A settled pile whose bodies were then stirred, so that contacts stick, slip and open.

    The bodies also shrink by 3 µm. Otherwise one pile in ten is wedged between the walls, and
    Jacobi's method needs over 60,000 iterations for it, against 1,600 ± 600.
    """
    pile = advance(poured(count, seed=seed, **keys), 300)
    random = seeded(seed)
    table = pile.tables["bodies"]
    table["radius"] -= 3e-6
    table["velocity"] = random.normal(scale=0.02, size=(count, 3))
    table["angular_velocity"] = random.normal(scale=2, size=(count, 3))
    return pile


def studded(count, hub_mass=0.05, **keys):
    """A large sphere, with small ones all over it that move in on it."""
    k = np.arange(count)
    z, turn = 1 - (2 * k + 1) / count, k * np.pi * (3 - 5**0.5)
    out = np.column_stack([np.sqrt(1 - z * z) * np.cos(turn), np.sqrt(1 - z * z) * np.sin(turn), z])
    r = 0.1 / count**0.5
    velocity = np.random.default_rng(count).normal(scale=0.03, size=(count, 3)) - 0.05 * out
    return scene(
        [[0, 0, 0], *(0.1 + r) * out],
        [0.1] + [r] * count,
        mass=[hub_mass] + [1e-3] * count,
        velocity=[[0.05, 0, 0], *velocity],
        **keys,
    )


def rescaled(frame, length, mass):
    """The same scene under the same gravity: times go as the root of lengths."""
    time = length**0.5
    factors = {
        **dict.fromkeys(["position", "radius", "size", "point", "gap"], length),
        **dict.fromkeys(["time_step", "impulse_step", "velocity"], time),
        "angular_velocity": 1 / time,
        "mass": mass,
        "impulse": mass * time,
    }
    tables = {
        name: {key: cells * factors[key] if key in factors else cells for key, cells in t.items()}
        for name, t in frame.tables.items()
    }
    return ccp_frame.Frame(tables, frame.stage, frame.step, frame.time * time)


def load(bodies, walls=(), h=1e-4, gravity=(0, 0, -G), surface=None, **keys):
    """A scene as a user would write it, in one material unless `materials` is given."""
    text = {
        "time_step": h,
        "gravity": gravity,
        "seed": SEED,
        "materials": {"stone": {"density": 2000, "friction": 0.5, **(surface or {})}},
        "walls": list(walls),
        "bodies": list(bodies),
        **keys,
    }
    return shell("ccp-init -", json.dumps(text, default=lambda a: a.tolist()).encode())[0]


def about(axis, angle):
    return np.array([np.cos(angle / 2), *np.sin(angle / 2) * unit(np.array(axis, float))])


def box_mechanics(frame, sizes):
    """The momentum, angular momentum and kinetic energy of boxes with those edges."""
    b = bodies(frame)
    own = [np.diag(np.sum(np.square(size)) - np.square(size)) / 12 for size in sizes]
    spin = np.array([m * rotation(q) @ i @ rotation(q).T @ w
                     for m, q, i, w in zip(b.mass, b.orientation, own, b.angular_velocity)])
    return (b.mass @ b.velocity, b.mass @ np.cross(b.position, b.velocity) + spin.sum(0),
            (b.mass @ dot(b.velocity, b.velocity) + dot(spin, b.angular_velocity).sum()) / 2)


def table(frames, name):
    """The numbers of ccp-export's table, or of ccp-stats, by column."""
    command = ["ccp-stats"] if name == "stats" else ["ccp-export", "--table", name]
    text = subprocess.run(command, input=b"".join(map(ccp_frame.encode, frames)),
                          stdout=subprocess.PIPE, check=True).stdout
    return np.atleast_1d(np.genfromtxt(io.BytesIO(text), delimiter=",", names=True))
