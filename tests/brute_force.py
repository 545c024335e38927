"""Contacts found by looking at every pair, to compare with those of ccp-collide."""

import numpy as np
from numpy.linalg import norm
from physics import Columns, bodies, contacts, dot, keyed, near, pipe, rotation, unit, world

PLANE, CONTAINER, TUBE = range(3)


def faces(wall, p):
    """Yield each face's distances and directions to points in the wall's own axes."""
    if wall.shape == PLANE:
        yield p @ wall.size[:3], np.broadcast_to(wall.size[:3], p.shape)
        return
    if wall.shape == TUBE:
        half = wall.size[1] / 2 or np.inf
        nearest = [np.column_stack([wall.size[0] * unit(p[:, :2]), p[:, 2].clip(-half, half)])]
    else:
        corners = wall.size.reshape(2, 3)
        nearest = [p.clip(*corners) for _ in range(5)]
        for on_face, (axis, side) in zip(nearest, [(2, 0), (0, 0), (0, 1), (1, 0), (1, 1)]):
            on_face[:, axis] = corners[side, axis]
    for on_face in nearest:
        yield norm(p - on_face, axis=1), unit(p - on_face)


def wall_gaps(frame, position):
    """Yield (wall id, feature, gaps, normals) for the bodies at these positions, in id order."""
    table, radius = frame.tables["walls"], bodies(frame).radius
    for row in range(len(table["id"])):
        wall = Columns(table, row)
        turn = rotation(wall.orientation)
        local = (position - wall.position) @ turn
        for feature, (distance, normal) in enumerate(faces(wall, local)):
            yield wall.id, feature, distance - radius, normal @ turn.T


def meetings(frame, moving):
    """The keys of all that overlap: now, or if `moving` anywhere along their free paths."""
    b, w = bodies(frame), world(frame)
    travel = moving * w.time_step * (b.velocity + w.time_step * w.gravity)
    for i in range(len(b.id)):
        apart = b.position[i + 1 :] - b.position[i]
        if moving:
            step = travel[i + 1 :] - travel[i]
            apart += step * (-dot(apart, step) / (dot(step, step) + 1e-300)).clip(0, 1)[:, None]
        meet = np.einsum("ij,ij->i", apart, apart) <= (b.radius[i + 1 :] + b.radius[i]) ** 2
        yield from ((b.id[i], other, 0) for other in b.id[i + 1 :][meet])
    for t in np.linspace(0, 1, 100 if moving else 1):
        for wall, feature, gap, _ in wall_gaps(frame, b.position + t * travel):
            yield from ((wall, body, feature) for body in b.id[gap <= 0])


def check_geometry(frame):
    """Every contact's gap, normal and point. Returns the gaps over the larger radius."""
    b = bodies(frame)
    keys = np.array(list(keyed(frame, "gap")), np.int64).reshape(-1, 3)
    gap, normal, point = (
        np.array(list(keyed(frame, name).values())).reshape(-1, width)
        for name, width in (("gap", 1), ("normal", 3), ("point", 3))
    )
    gap = gap[:, 0]
    i, j = np.searchsorted(b.id, keys[:, :2].T)
    pair = keys[:, 0] >= 0
    size = np.maximum(b.radius[j], b.radius[i] * pair)
    near(norm(normal, axis=1), 1, 1e-12, "normal's length")

    apart = b.position[j] - b.position[i]
    distance = norm(apart, axis=1)
    near(((gap - distance + b.radius[i] + b.radius[j]) / size)[pair], 0, 1e-9, "gap")
    near(((normal * distance[:, None] - apart) / size[:, None])[pair], 0, 1e-9, "normal")
    checked = pair.copy()
    for wall, feature, gaps, normals in wall_gaps(frame, b.position):
        here = (keys[:, 0] == wall) & (keys[:, 2] == feature)
        near(((gap - gaps[j]) / size)[here], 0, 1e-9, f"gap to wall {wall}")
        near(normal[here], normals[j[here]], 1e-9, f"normal of wall {wall}")
        checked |= here
    assert checked.all(), keys[~checked]

    # The point lies between the two surfaces, on the line of the normal.
    middle = b.position[j] - normal * (b.radius[j] + gap / 2)[:, None]
    along = dot(point - middle, normal)
    slack = 1e-9 * size + 1e-15 * norm(middle, axis=1)
    assert np.all(abs(along) <= abs(gap) / 2 + slack), "a point is outside its gap"
    assert np.all(norm(point - middle - along[:, None] * normal, axis=1) <= slack), "point"
    return gap / size


def check_at_rest(frame, least=0):
    collided = pipe("ccp-collide", frame)
    touching = set(meetings(frame, moving=False))
    assert len(touching) >= least, f"the scene has only {len(touching)} contacts"
    missing = touching - set(keyed(collided, "gap"))
    assert not missing, f"missing: {missing}"
    gaps, c = check_geometry(collided), contacts(collided)
    # A body that is about to be pushed out of another must already know the walls in its way.
    overlapping = (c.a >= 0) & (c.gap < 0)
    squeezed = (c.a < 0) & np.isin(c.b, [c.a[overlapping], c.b[overlapping]])
    assert gaps[~squeezed].max(initial=0) < 0.25, "a contact has a wide gap"
    assert gaps[squeezed].max(initial=0) < 2.25, "a squeezed body's wall has a wide gap"
    return collided


def check_moving(frame, least):
    # A tube's extra features stand for the same face, further along the path.
    tubes = set(frame.tables["walls"]["id"][frame.tables["walls"]["shape"] == TUBE])
    found = {(a, b, f * (a not in tubes)) for a, b, f in keyed(pipe("ccp-collide", frame), "gap")}
    meeting = set(meetings(frame, moving=True))
    assert len(meeting - set(meetings(frame, moving=False))) >= least, "too few bodies meet"
    assert not meeting - found, f"missing: {meeting - found}"


def turned_walls(random):
    """One of each kind, and a short tube, each somewhere in the cube of side 2 about the origin."""
    shapes = (
        {"container": {"min": [-0.5, -0.3, -0.4], "max": [0.4, 0.6, 0.3]}},
        {"tube": {"radius": 0.5}},
        {"tube": {"radius": 0.3, "length": 0.7}},
        {"plane": {"normal": random.normal(size=3)}},
    )
    return [
        {**shape, "position": random.uniform(-0.3, 0.3, 3), "orientation": random.normal(size=4)}
        for shape in shapes
    ]
