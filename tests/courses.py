"""Bodies thrown at walls and past them. Many share a frame, each with a wall of its own."""

import numpy as np
from numpy.linalg import norm

import convex
import solids
from physics import bodies, trace, unit
from poses import SHAPES, load, mesh_wall, shape_of

BUILDS = [[1, 0.8, 0.6], [0.15, 0.15, 1], [1, 1, 0.1]]


def sheet(height, side, cells):
    """The triangles of z = height(x, y) over a square about the origin."""
    x, y = np.meshgrid(*[np.linspace(-side / 2, side / 2, cells + 1)] * 2)
    p = np.dstack([x, y, height(x, y)])
    halves = [p[:-1, :-1], p[1:, :-1], p[1:, 1:]], [p[:-1, :-1], p[1:, 1:], p[:-1, 1:]]
    return np.concatenate([np.stack(half, axis=2).reshape(-1, 3, 3) for half in halves])


def holed(radius, outer, sides=32):
    """A flat ring."""
    ring = convex.AROUND[:: len(convex.AROUND) // sides]
    on = np.roll(ring, 1, axis=0)
    halves = [radius * ring, outer * ring, outer * on], [radius * ring, outer * on, radius * on]
    return np.concatenate([np.stack(half, axis=1) for half in halves])


def tumbled(kind, half, rng):
    return shape_of(kind, half, rng) | {"orientation": rng.normal(size=4), "position": np.zeros(3)}


def places(count):
    return 1000 * np.array([[*divmod(k, 8), 0.0] for k in range(count)]).reshape(-1, 3)


def placed(things):
    return [
        t | {"position": t.get("position", 0) + at} for t, at in zip(things, places(len(things)))
    ]


def paths(walls, entries, steps, every=1, **keys):
    """Each body's positions and velocities, about its own wall, as [frame, body, axis]."""
    frames = [
        bodies(f) for f in trace(load(placed(walls), placed(entries), **keys), steps, "", every)
    ]
    return np.array([f.position - places(len(entries)) for f in frames]), np.array(
        [f.velocity for f in frames]
    )


def pens():
    """Thin walls, each with how far a point is beyond it, and a corner to aim at."""

    def under(height, cells):
        return (
            mesh_wall(sheet(height, 400, cells)),
            lambda p: height(p[..., 0], p[..., 1]) - p[..., 2],
        )

    def across(p):
        return np.hypot(p[..., 0], p[..., 1])

    return {
        "flat mesh": (*under(lambda x, y: 0 * x - 8, 30), [0, 0, -1]),
        "groove": (*under(lambda x, y: 1.5 * abs(x) - 12, 4), [0, 0, -1]),
        "pit": (*under(lambda x, y: abs(x) + abs(y) - 12, 4), [0, 0, -1]),
        "container": (
            {"container": {"min": [-8, -8, -8], "max": [8, 8, 400]}},
            lambda p: (p * [1, 1, -1]).max(-1).clip(-p[..., :2].min(-1)) - 8,
            [1, 1, -1],
        ),
        "tube": ({"tube": {"radius": 8}}, lambda p: across(p) - 8, [1, 0, 0]),
        "funnel": (
            {
                "funnel": {"bottom_radius": 0, "top_radius": 200, "height": 400},
                "position": [0, 0, -16],
            },
            lambda p: across(p) - (p[..., 2] + 16) / 2,
            [0, 0, -1],
        ),
    }


def escapes(seed, repeats=1):
    """Bodies up to 2 across go up to 40 a step, and turn by up to 3 radians."""
    rng, wrong = np.random.default_rng(seed), []
    for name, (wall, beyond, corner) in pens().items():
        for mu in 0, 0.5:
            labels, entries = [], []
            for kind in SHAPES * repeats:
                for build in BUILDS:
                    way = unit(corner + rng.normal(size=3) * rng.choice([0, 0.05, 0.5]))
                    speed, spin = rng.choice([3, 10, 40]), rng.choice([0, 0.3, 3])
                    entries.append(
                        tumbled(kind, build, rng)
                        | {
                            "position": way * rng.uniform(0, 3),
                            "velocity": speed * way,
                            "angular_velocity": spin * unit(rng.normal(size=3)),
                        }
                    )
                    labels.append(f"{name}, friction {mu}: {kind} {build} at {speed}, spin {spin}")
            positions, _ = paths([wall] * len(entries), entries, 4, mu=mu)
            depths = beyond(positions)
            wrong += [
                f"{label}: {depth.round(2)}"
                for label, depth in zip(labels, depths.T)
                if not depth.max() < 0
            ]
    return wrong


def near_misses(obstacle, seed):
    """Bodies of each shape, 2 across, pass 0.1 clear. Returns those that are deflected."""
    rng, walls, entries, others = np.random.default_rng(seed), [], [], []
    x = np.array([[1.0, 0, 0]])
    for kind in SHAPES * 3:
        body = tumbled(kind, BUILDS[0], rng)
        parts = solids.typed_parts(body)
        start, speed = rng.uniform(4, 12), rng.choice([3, 10, 40])
        edge = solids.support(parts, x)[0] + 0.1
        if obstacle == "edge":
            walls.append(mesh_wall(sheet(lambda x, y: 0 * x, 8, 4) + [4 + edge, 0, 0]))
        elif obstacle == "hole":
            radius = solids.support(parts, convex.AROUND).max() + 0.1
            walls.append(mesh_wall(holed(radius / np.cos(np.pi / 32), 10)))
        else:
            other = tumbled(rng.choice(SHAPES), BUILDS[0], rng)
            others.append(
                other | {"position": x[0] * (edge + solids.support(solids.typed_parts(other), -x))}
            )
        entries.append(body | {"position": [0, 0, start], "velocity": [0, 0, -speed]})
    frames = trace(load(placed(walls), placed(entries) + placed(others), mu=0.5), 6)
    change = norm(bodies(frames[-1]).velocity - bodies(frames[0]).velocity, axis=1)
    return [
        f"{kind} at {-e['velocity'][2]}: {c:.3g}"
        for kind, e, c in zip(SHAPES * 3, entries, change)
        if c > 1e-9
    ]


def lying(rng):
    """A body of each shape, in a row, at rest on z = 0."""
    pair = [{"box": {"size": [0.8, 1, 1]}, "position": [x, 0, 0]} for x in (-0.5, 0.5)]
    wedge = [[x, y, z] for x, y in [(-1, -0.6), (1, -0.6), (0, 1)] for z in (-0.3, 0.3)]
    on_side = {"orientation": [1, 1, 0, 0]}
    entries = [
        shape_of(kind, [1, 0.8, 0.6], rng) for kind in ("sphere", "box", "ellipsoid", "cylinder")
    ]
    entries += [shape_of(kind, [0.5, 0.5, 0.7], rng) | on_side for kind in ("capsule", "cylinder")]
    entries += [{"hull": {"points": wedge}}, {"compound": pair}]
    down = np.array([[0, 0, -1.0]])
    return [
        e
        | {
            "position": np.array(
                [0.123, 3.01 * k - 11, solids.support(solids.typed_parts(e), down)[0]]
            )
        }
        for k, e in enumerate(entries)
    ]
