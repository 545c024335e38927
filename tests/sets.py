"""Preclik's friction sets by enumeration, and problems in the contacts' own axes."""

import ccp_frame
import numpy as np
from mechanics import Problem, minimiser
from numpy.linalg import norm
from physics import contacts, dot, scene

ALL_SOLVERS = (
    "auto jacobi pgs apgd nsgs pgd cpg spg gpminres gpminres-p kucera scip newton amg admm".split()
)
HOST_ONLY = ("gpminres-p", "newton", "amg")
FIXED = ("box", "prism", "cylinder")
CONVEX = ("frictionless", "ccp", *FIXED, "pyramid --relaxed", "polyhedral --relaxed --facets 6")
COUPLED = ("coulomb", "pyramid", "polyhedral --facets 6")


def takers(model, solvers=ALL_SOLVERS):
    return [s for s in solvers if s != "amg" or model in ("frictionless", "box", "pyramid")]


def corners(model):
    """Of the section of size 1, in order; None for the disc."""
    words = model.split()
    if words[0] in ("box", "pyramid"):
        return np.array([[1.0, 1], [-1, 1], [-1, -1], [1, -1]])
    if words[0] in ("prism", "polyhedral"):
        count = int(words[-1]) if "--facets" in words else 8
        angles = 2 * np.pi * np.arange(count) / count
        return np.column_stack([np.cos(angles), np.sin(angles)])
    return None


def axes(n):
    """The tangent basis of ccp-frame(5), as rows after the normal."""
    sign = np.sign(n[2] or n[1] or n[0])
    a = -1 / (sign + n[2])
    b = n[0] * n[1] * a
    first = [1 + sign * n[0] ** 2 * a, sign * b, -sign * n[0]]
    return np.array([n, first, [b, sign + n[1] ** 2 * a, -n[1]]])


class Local:
    """u = Nγ + r in the contacts' axes, with the sets of a model."""

    def __init__(self, N, r, mu, model, bound=None):
        self.N, self.r, self.mu, self.bound = N, r, mu * (model != "frictionless"), bound
        self.corners, self.coupled = corners(model), model in COUPLED

    @classmethod
    def of(cls, solved, model):
        dense, c = Problem(solved, "ccp"), contacts(solved)
        turn = np.zeros_like(dense.N)
        for k, normal in enumerate(c.normal):
            turn[3 * k : 3 * k + 3, 3 * k : 3 * k + 3] = axes(normal)
        bound = c.bound if model in FIXED else None
        local = cls(turn @ dense.N @ turn.T, turn @ dense.r, dense.mu, model, bound)
        local.turn, local.dense = turn, dense
        return local

    def impulse(self, solved):
        return self.turn @ contacts(solved).impulse.ravel()

    def motion(self, impulse):
        return self.dense.motion(self.turn.T @ impulse)

    def velocity(self, impulse):
        return (self.N @ impulse + self.r).reshape(-1, 3)

    def support(self, slip):
        return norm(slip, axis=1) if self.corners is None else (slip @ self.corners.T).max(1)

    def dilated(self, u):
        return u + np.outer(self.coupled * self.mu * self.support(u[:, 1:]), [1, 0, 0])

    def on_section(self, t):
        if self.corners is None:
            return t * np.minimum(self.bound / np.maximum(norm(t, axis=1), 1e-300), 1)[:, None]
        edges = np.roll(self.corners, -1, 0) - self.corners
        starts = self.bound[:, None, None] * self.corners
        offsets = t[:, None] - starts
        along = np.clip(dot(offsets, edges) / dot(edges, edges), 0, self.bound[:, None])
        inside = (edges[:, 0] * offsets[..., 1] >= edges[:, 1] * offsets[..., 0]).all(1)
        # Edges' ends differ in distance by less than rounding, so the facet is picked by its side.
        facet = (t @ (edges @ [[0, -1], [1, 0]]).T).argmax(1)
        edge = (starts + along[..., None] * edges)[np.arange(len(t)), facet]
        return np.where(inside[:, None], t, edge)

    def on_cone(self, z):
        slip = z[:, 1:]
        if self.corners is None:
            first = second = slip / np.maximum(norm(slip, axis=1), 1e-300)[:, None]
        else:
            following = np.roll(self.corners, -1, 0)
            facet = (slip @ (self.corners + following).T).argmax(1)
            first, second = self.corners[facet], following[facet]
        middle, half = (first + second) / 2, (second - first) / 2
        inside = (z[:, 0] >= 0) & (dot(slip, middle) <= self.mu * z[:, 0] * dot(middle, middle))

        def on_ray(direction):
            ray = np.column_stack([np.ones(len(z)), self.mu[:, None] * direction])
            return ray * (np.maximum(dot(z, ray), 0) / dot(ray, ray))[:, None]

        result = on_ray(middle)
        if self.corners is not None:
            aside = dot(slip, half) / dot(half, half)
            within = abs(aside) <= self.mu * result[:, 0]
            result[:, 1:] += aside[:, None] * half
            corner = np.where(aside[:, None] > 0, second, first)
            result = np.where(within[:, None], result, on_ray(corner))
        return np.where(inside[:, None], z, result)

    def project(self, z):
        z = z.reshape(-1, 3)
        if self.bound is None:
            return self.on_cone(z).ravel()
        return np.column_stack([np.maximum(z[:, 0], 0), self.on_section(z[:, 1:])]).ravel()

    def natural_error(self, impulse, step):
        u = self.dilated(self.velocity(impulse)).ravel()
        return (impulse - self.project(impulse - step * u)) / step

    def minimiser(self):
        return minimiser(self, 1e-12)


def imported(N, r, mu):
    """The frame that ccp-import makes of a dense problem."""
    count = len(mu)
    rows, columns = np.indices((count, count), np.int32).reshape(2, -1)
    blocks = np.array(N, float).reshape(count, 3, count, 3).transpose(0, 2, 1, 3).reshape(-1, 9)
    tables = scene([], 1).tables
    empty = {"a": np.int64, "b": np.int64, "feature": np.int32, "gap": float, "arm": float}
    tables["contacts"] = {
        **{name: np.zeros(0, kind) for name, kind in {**empty, "friction": float}.items()},
        **dict.fromkeys(["point", "normal", "impulse", "r"], np.zeros((0, 3))),
    }
    tables["matrix"] = {"row": rows, "column": columns, "block": blocks}
    tables["problem"] = {
        "r": np.array(r, float).reshape(-1, 3),
        "friction": np.array(mu, float),
        "impulse": np.zeros((count, 3)),
    }
    return ccp_frame.Frame(tables, stage=2)


def random_problem(seed, count=6, freedoms=12):
    """N is singular, and the contacts can all part."""
    random = np.random.default_rng(seed)
    H = random.normal(size=(freedoms, 3 * count))
    r = H.T @ random.normal(size=freedoms) + np.kron(random.uniform(0, 1, count), [1, 0, 0])
    return H.T @ H, r, random.uniform(0, 0.5, count) * (np.arange(count) > 0)
