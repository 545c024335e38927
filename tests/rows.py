"""Mechanisms of spheres, and their problems as dense matrices, with the rows of joints."""

import json

import numpy as np
import scipy.linalg
from mechanics import cross_matrix, minimiser
from numpy.linalg import norm
from physics import FLOOR, Columns, bodies, contacts, inertia, near, pipe, shell
from sets import FIXED, Local, axes

RADIUS = 0.1
STEP = 0.01
GRAVITY = np.array([0, 1, -9.81])
EXACT = "--strict --tol 1e-7 --max-iter 400000"

# The motion at each convex problem's minimum, once it has been found.
LEAST = {}


def mechanism(places, joints, seed=0, floor=False, stir=1, **material):
    """Assembled, with bodies b0, b1, ... that have been stirred."""
    random = np.random.default_rng(seed)
    text = {
        "time_step": STEP,
        "gravity": GRAVITY.tolist(),
        "materials": {"m": {"density": 1000, "friction": 0.4, **material}},
        "walls": [FLOOR] * floor,
        "bodies": [
            {
                "name": f"b{k}",
                "sphere": {"radius": RADIUS},
                "position": place,
                "velocity": random.normal(scale=0.05 * stir, size=3).tolist(),
                "angular_velocity": random.normal(scale=0.5 * stir, size=3).tolist(),
            }
            for k, place in enumerate(places)
        ],
        "joints": joints,
    }
    command = "ccp-init - | ccp-collide | ccp-assemble --push-out 0"
    return shell(command, json.dumps(text).encode())[0]


def joint(kind, a, b, point, axis=(0, 1, 0), **keys):
    return {"type": kind, "bodies": [a, b], "point": point, "axis": axis, **keys}


def pendulum(**keys):
    return mechanism([[0.2, 0, -0.3]], [joint("revolute", "world", "b0", [0, 0, 0], **keys)])


def four_bar(stir=0):
    """Twenty constraints on eighteen freedoms, one of which is left."""
    pins = np.array([[0, 0, 0], [0.1, 0, 0.4], [0.6, 0, 0.5], [0.7, 0, 0]])
    names = ["world", "b0", "b1", "b2", "world"]
    joints = [joint("revolute", *names[k : k + 2], pin.tolist()) for k, pin in enumerate(pins)]
    return mechanism(((pins[1:] + pins[:-1]) / 2).tolist(), joints, stir=stir)


def train(**motor):
    """On the floor, with free, fixed, soft and one-sided rows, of which both kinds hold."""
    places = [[0.3 * k, 0, RADIUS] for k in range(5)]
    joints = [
        joint("revolute", "b0", "b1", [0.15, 0, RADIUS], motor=motor or {"torque": -0.3}),
        joint("prismatic", "b1", "b2", [0.45, 0, RADIUS], [1, 0, 0], limits=[0, 1]),
        {"type": "spring", "bodies": ["b1", "b2"], "stiffness": 2e4, "length": 0.29},
        joint("prismatic", "b2", "b3", [0.75, 0, RADIUS], [1, 0, 0], limits=[-1, 0]),
        {"type": "spring", "bodies": ["b2", "b3"], "stiffness": 2e4, "length": 0.31},
        {"type": "distance", "bodies": ["b3", "b4"]},
    ]
    return mechanism(places, joints, floor=True)


def rolling_pair(resistance=0.1):
    places = [[0, 0, RADIUS], [2 * RADIUS, 0, RADIUS], [1, 0, RADIUS], [2, 0, RADIUS]]
    joints = [joint("spherical", "b1", "b2", [0.6, 0, RADIUS])]
    return mechanism(places, joints, 3, True, rolling_friction=resistance, spinning_friction=0.1)


class Rows:
    """u = Nγ + r in the rows' axes. The limits of rolling, and fixed bounds, are the solution's."""

    def __init__(self, assembled, solved, model):
        self.bodies, self.model = bodies(assembled), model
        self.columns, self.turns, self.rights, self.limits, self.softness = [], [], [], [], []
        self.impulses = []
        c = contacts(solved)
        self.cones = len(c.a)
        for k, point in enumerate(c.point):
            levers = [point - self.bodies.position[max(body, 0)] for body in (c.a[k], c.b[k])]
            self.add((c.a[k], c.b[k]), levers, 0, c.normal[k], c.r[k], c.impulse[k])
        self.add_joints(solved)
        if hasattr(c, "resistance") and model != "frictionless":
            self.add_rolling(c)
        turn = scipy.linalg.block_diag(*self.turns)
        b = self.bodies
        more = getattr(b, "steadying", np.zeros((len(b.id), 2)))
        mass = np.column_stack([b.mass + more[:, 0]] * 3 + [inertia(b) + more[:, 1]] * 3).ravel()
        self.response = np.hstack(self.columns) @ turn.T / mass[:, None]
        self.N = self.response.T @ (mass[:, None] * self.response)
        self.N += np.diag(np.kron(self.softness, [1, 0, 0]))
        self.r, self.impulse = turn @ np.hstack(self.rights), turn @ np.hstack(self.impulses)
        self.limits = np.array(self.limits)
        bound = c.bound if model in FIXED and self.cones else None
        self.law = Local(None, None, c.friction, model, bound)

    def add(self, ends, levers, turning, normal, r, impulse, softness=0):
        column = np.zeros((6 * len(self.bodies.id), 3))
        for body, lever, sign in zip(ends, levers, (-1, 1)):
            if body >= 0:
                parts = [np.eye(3) * (turning == 0), cross_matrix(lever) + turning * np.eye(3)]
                column[6 * body : 6 * body + 6] = sign * np.vstack(parts)
        self.columns.append(column)
        self.turns.append(axes(normal))
        self.rights.append(r)
        self.impulses.append(impulse)
        self.softness.append(softness)

    def add_joints(self, solved):
        joints, rows = Columns(solved.tables["joints"]), Columns(solved.tables["joint_rows"])
        for k, (j, coupling) in enumerate(zip(rows.joint, rows.coupling)):
            turning, (cap, lower, upper, softness) = coupling[3], coupling[7:]
            way = -1 if joints.b[j] < 0 else 1
            impulse = way * rows.impulse[k] / (turning or 1)
            ends, levers = (joints.a[j], joints.b[j])[::way], (coupling[:3], coupling[4:7])
            self.add(ends, levers, turning, rows.normal[k], rows.r[k], impulse, softness)
            self.limits.append([lower, upper, cap])

    def add_rolling(self, c):
        spin = np.vstack([self.bodies.angular_velocity, [0, 0, 0]])
        for k, (rolling, spinning) in enumerate(c.resistance):
            r = RADIUS * (spin[c.b[k]] - spin[max(c.a[k], -1)])
            ends, load = (c.a[k], c.b[k]), c.impulse[k] @ c.normal[k] / RADIUS
            self.add(ends, np.zeros((2, 3)), RADIUS, c.normal[k], r, c.moment[k] / RADIUS)
            self.limits.append([-spinning * load, spinning * load, rolling * load])

    def project(self, z):
        z = z.reshape(-1, 3)
        rest, (lower, upper, cap) = z[self.cones :], self.limits.T
        size = np.maximum(norm(rest[:, 1:], axis=1), 1e-300)
        across = rest[:, 1:] * (np.minimum(cap, size) / size)[:, None]
        limited = np.column_stack([np.clip(rest[:, 0], lower, upper), across]).ravel()
        return np.append(self.law.project(z[: self.cones]) if self.cones else [], limited)

    def velocity(self):
        return self.N @ self.impulse + self.r

    def natural_error(self, step):
        u = self.velocity().reshape(-1, 3)
        if self.cones:
            u[: self.cones] = self.law.dilated(u[: self.cones])
        return (self.impulse - self.project(self.impulse - step * u.ravel())) / step

    def motion(self, impulse):
        return (self.response @ impulse).reshape(-1, 6) * ([1] * 3 + [RADIUS] * 3)


def check(assembled, model, options):
    """The law holds, the bodies move as the impulses say, and a convex problem is at its least."""
    what = f"--model {model} {options}"
    solved = pipe(f"ccp-solve {EXACT} {what}", assembled)
    rows, before, after = Rows(assembled, solved, model), bodies(assembled), bodies(solved)
    near(rows.natural_error(1), 0, 1e-6, what)
    gain = after.velocity - before.velocity - STEP * GRAVITY
    gain = np.hstack([gain, RADIUS * (after.angular_velocity - before.angular_velocity)])
    near(gain, rows.motion(rows.impulse), 1e-9, what)
    if not rows.law.coupled:
        key = (model, rows.r.tobytes(), rows.limits.clip(-1e9, 1e9).round(9).tobytes())
        if key not in LEAST:
            LEAST[key] = rows.motion(minimiser(rows, 1e-10))
        near(gain, LEAST[key], 1e-5, what)
    return rows
