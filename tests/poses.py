"""Pairs of things in random and in awkward poses, many to a frame, for convex.py to judge."""

import itertools
from dataclasses import dataclass

import numpy as np
from numpy.linalg import norm
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

import convex
import physics
import solids
from physics import contacts, pipe, unit

SHAPES = [*solids.KINDS, "compound"]
HOLLOW = ["container", "tube", "funnel", "mesh"]
WALLS = [
    "plane",
    "triangle",
    *HOLLOW,
    *(f"in {k}" for k in HOLLOW),
    *(f"fixed {k}" for k in SHAPES),
]
POSES = ["random", "about an axis", "square", "flush", "nearly square"]
QUARTER_TURNS = Rotation.create_group("O")
FACETING = 1 / np.cos(np.pi / 256) - 1


def load(walls, entries, h=1, gravity=(0, 0, 0), mu=0):
    materials = {"m": {"density": 1000, "friction": mu}}
    return physics.load(entries, walls, h, gravity, materials=materials)


def quaternion(turn):
    return np.roll(turn.as_quat(), 1)


def shape_of(kind, half, rng):
    """About the origin, with roughly those half extents."""
    a, b, c = half = np.array(half, float)
    if kind == "compound":
        parts = [shape_of(k, half * 0.6, rng) for k in rng.choice(solids.KINDS, 3).tolist()]
        return {kind: [part | {"position": half * rng.uniform(-0.4, 0.4, 3)} for part in parts]}
    sides = rng.integers(3, 24)
    prism = [
        [np.cos(t), np.sin(t), z] for t in np.arange(sides) * 2 * np.pi / sides for z in (-1, 1)
    ]
    lump = unit(
        np.vstack([solids.CUBE - 0.5 + rng.uniform(-0.2, 0.2, (8, 3)), rng.normal(size=(6, 3))])
    )
    sizes = {
        "sphere": {"radius": a},
        "box": {"size": 2 * half},
        "ellipsoid": {"radii": half},
        "hull": {"points": half * (prism if rng.random() < 0.5 else lump)},
    }
    return {kind: sizes.get(kind, {"radius": min(a, b), "length": 2 * c})}


def mesh_wall(triangles, names=itertools.count()):
    path = f"mesh{next(names)}.obj"
    solids.write_obj(path, triangles)
    return {"mesh": {"file": path}}


def thin_wall(kind, half, rng):
    """The wall, its surface, and the convex solid that it wraps, as (kind, size, position)."""
    a, b, c = half
    if kind in ("tube", "funnel"):
        b = a if kind == "tube" else a + b
        wall = {
            "tube": {"radius": a, "length": 6 * c},
            "funnel": {"bottom_radius": a, "top_radius": b, "height": 6 * c},
        }[kind]
        solid = ("frustum", np.array([a, b, 6 * c]), [0, 0, -3 * c * (kind == "tube")])
        return {kind: wall}, [solid], solid
    if kind == "triangle":
        corners = half * np.array([[-1, -1, 0], [1, -1, 0], [rng.uniform(-1, 1), 1, 0]])
        return mesh_wall([corners]), [("flat", corners, [0, 0, 0])], ("flat", corners, [0, 0, 0])
    if kind == "mesh":
        points = shape_of("hull", half, rng)["hull"]["points"]
        wall, solid = mesh_wall(points[ConvexHull(points).simplices]), ("hull", points, [0, 0, 0])
        return wall, [solid], solid
    solid = ("box", half, [0, 0, 0])
    if kind == "plane":
        return {kind: {"normal": [0, 0, 1]}}, [("box", half * 1e3, [0, 0, -1e3 * c])], solid
    return {kind: {"min": -half, "max": half}}, [solid], solid


@dataclass
class Case:
    kind: str
    label: str
    a: dict
    b: dict
    of_a: list
    of_b: list
    size: float  # of the smaller
    span: float  # of both
    thinnest: float
    planes: np.ndarray = None  # that hold b in, if a is no convex obstacle

    def move(self, shift):
        self.b["position"] = self.b["position"] + shift
        self.of_b = solids.typed_parts(self.b)


def turn_for(pose, rng):
    square = QUARTER_TURNS[int(rng.integers(24))]
    twist = {
        "random": rng.normal(size=3) * 3,
        "about an axis": np.eye(3)[rng.integers(3)] * rng.normal(),
        "nearly square": rng.normal(size=3) * 10 ** rng.uniform(-10, -2),
    }
    return Rotation.from_rotvec(twist.get(pose, np.zeros(3))) * square


def make_case(kind, other, pose, at, scale, rng, ratio, aspect):
    """b is clear of a: outside it, or near its middle."""
    halves = rng.uniform(0.5, 1, (2, 3)) ** (pose != "flush") * scale
    halves[1] /= aspect ** (rng.random(3) < 0.4)
    inside, name = kind.startswith("in "), kind.split()[-1]
    if name in SHAPES:
        halves[0] /= aspect ** (rng.random(3) < 0.4)
    halves[rng.integers(2) if name in SHAPES else 1] /= ratio ** rng.random()
    halves[1] /= 8 if inside else 3 if name in HOLLOW else 1
    turn = Rotation.from_rotvec(rng.normal(size=3) * (name != "plane") * rng.integers(2))
    placed = {"position": at, "orientation": quaternion(turn)}
    if name in SHAPES:
        a = shape_of(name, halves[0], rng) | placed
        of_a = solids.typed_parts(a)
    else:
        a, surface, _ = thin_wall(name, halves[0], rng)
        a |= placed
        of_a = [(k, size, turn.as_matrix(), at + turn.apply(p)) for k, size, p in surface]
    way = (
        unit(rng.normal(size=3))
        if pose == "random"
        else np.eye(3)[rng.integers(3)] * rng.choice([-1, 1])
    )
    aside = np.cross(way, rng.uniform(-0.4, 0.4, 3)) * halves[0] * (pose != "flush")
    if name in ("container", "tube", "funnel"):
        way = unit(way * [1, 1, 0.2] + [abs(way[2]) == 1, 0, 0])
    way = np.array([0, 0, 1.0]) if name == "plane" else way
    b = shape_of(other, halves[1], rng) | {
        "position": at,
        "orientation": quaternion(turn * turn_for(pose, rng)),
    }
    case = Case(
        kind,
        f"{kind}, {other}, {pose}",
        a,
        b,
        of_a,
        solids.typed_parts(b),
        norm(halves, axis=1).min(),
        norm(halves, axis=1).sum(),
        halves.min(),
    )
    middle = [0, 0, 3 * halves[0, 2] * (name == "funnel")]
    if inside:
        case.planes = convex.inward_planes(of_a[0])
        case.move(
            turn.apply(
                middle + 0.1 * way * halves[0] - [0, 0, 0.2 * halves[0, 2] * (name == "container")]
            )
        )
        return case
    case.move(turn.apply(aside + middle))
    way = turn.apply(way)[None]
    gap = min(convex.room(p, q, way)[0] for p in case.of_a for q in case.of_b)
    case.move(way[0] * (rng.uniform(0.05, 0.5) * case.size - gap))
    if name == "plane":
        case.planes = np.array([[0, 0, 1, at[2]]])
    return case


def collide(cases, envelope):
    """Each case's contacts as point, normal and gap. Bodies are thrown up so that they stay put,
    which leaves gravity only to widen the envelope."""
    walls = [c.a for c in cases if c.kind not in SHAPES]
    entries = [c.b for c in cases] + [c.a for c in cases if c.kind in SHAPES]
    frame = load(
        walls, [e | {"velocity": [0, 0, envelope]} for e in entries], gravity=[0, 0, -envelope]
    )
    c, found = contacts(pipe("ccp-collide", frame)), []
    assert np.isfinite(np.column_stack([c.point, c.normal, c.gap])).all()
    assert len(set(zip(c.a, c.b, c.feature))) == len(c.a), "a feature is there twice"
    wall_ids, body_ids = itertools.count(-1, -1), itertools.count(len(cases))
    for b, case in enumerate(cases):
        a = next(body_ids if case.kind in SHAPES else wall_ids)
        rows = np.flatnonzero((c.a == a) & (c.b == b) | (c.a == b) & (c.b == a))
        rows = rows[np.argsort(c.gap[rows])]
        found.append(
            (c.point[rows], c.normal[rows] * np.where(c.a[rows] == a, 1, -1)[:, None], c.gap[rows])
        )
    return found


def fault(case, point, normal, gap, deep=False):
    """What is wrong with a case's contacts, if anything."""
    name = case.kind.split()[-1]
    hints = normal if len(gap) else convex.SPREAD[:1]
    if case.planes is None:
        truth = convex.least_separation(case.of_a, case.of_b, hints)
        along = min(
            abs(convex.room(p, q, hints[:1])[0] - truth) for p in case.of_a for q in case.of_b
        )
    else:
        truth = convex.clearance(case.planes, case.of_b)
        along = (
            convex.clearance(case.planes[[np.argmax(case.planes[:, :3] @ hints[0])]], case.of_b)
            - truth
        )
    facets = FACETING * case.of_a[0][1][1] if name in ("tube", "funnel") else 0
    if not len(gap):
        return (
            f"missed at a gap of {truth / case.size:.3g}"
            if truth + facets < 1e-6 * case.size
            else None
        )
    within = facets + 2e-7 * case.size + 1e-10 * case.span + 1e-14 * norm(case.b["position"])
    within += 1e-4 * max(-truth, 0) * deep
    if name in [*HOLLOW, "triangle"] or "compound" in case.label:
        within += 1e-3 * case.size * (truth < 1e-6 * case.size)
    unreal = convex.unreality(case.of_a, case.of_b, point, normal, gap)
    if case.kind not in SHAPES:
        unreal[1:] *= ~convex.guards(case.of_b, point, normal)[1:]
    # A thin wall that is pierced bears with its faces' planes, which go on beyond the faces.
    unreal -= max(-truth, 0) * (name in HOLLOW)
    errors = {
        "gap": abs(gap[0] - truth) / within,
        "normal": along / within,
        "length": abs(norm(normal, axis=1) - 1).max() / 1e-12,
        "point": unreal.max() / (within + 3e-4 * case.size),
    }
    wrong = [
        f"{what} {error:.3g} times its tolerance"
        for what, error in errors.items()
        if not error <= 1
    ]
    return wrong and f"{', '.join(wrong)}; gap {gap[0]:.6g} for {truth:.6g}"


def faults(kinds, seed, poses=POSES, scale=1, far=0, ratio=1, aspect=1):
    """Judges the pairs apart, and then slides them along the normal to touch and to overlap.
    With no poses, each pair gets one at random."""
    rng = np.random.default_rng(seed)
    cases = []
    for pair in kinds:
        for pose in poses or [rng.choice(POSES)]:
            at = scale * (far + 20.0 * np.array([*divmod(len(cases), 16), 0]))
            cases.append(make_case(*pair, pose, at, scale, rng, ratio, aspect))
    found, wrong = collide(cases, 2 * scale), []

    def judge(stage, chosen, found):
        for case, own in zip(chosen, found):
            text = fault(case, *own, deep=stage in ("deep", "coincident"))
            wrong.extend([f"{stage}: {case.label}: {text}"] * bool(text))

    judge("apart", cases, found)
    in_reach = [k for k, (_, _, gap) in enumerate(found) if len(gap)]
    assert len(in_reach) >= 0.9 * len(cases)
    cases, found = [cases[k] for k in in_reach], [found[k] for k in in_reach]
    ways = [normal[0] for _, normal, _ in found]
    for case, (_, normal, gap) in zip(cases, found):
        case.move(normal[0] * (rng.choice([0, 1e-9, -1e-9]) * case.size - gap[0]))
    judge("touching", cases, collide(cases, 0))
    for case, way in zip(cases, ways):
        case.move(-way * case.thinnest * 10 ** rng.uniform(-4, -1.5))
    judge("shallow", cases, collide(cases, 0.01 * scale))
    solid = [k for k, case in enumerate(cases) if case.kind.split()[-1] not in HOLLOW]
    for k in solid:
        cases[k].move(-ways[k] * cases[k].size * rng.uniform(0.1, 0.6))
        cases[k].move((cases[k].a["position"] - cases[k].b["position"]) * (rng.random() < 0.3))
    if solid:
        judge("deep", [cases[k] for k in solid], collide([cases[k] for k in solid], 0))
    return wrong
