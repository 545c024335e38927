"""The contact problem as dense matrices, built from a frame's geometry alone."""

import numpy as np
from numpy.linalg import norm
from physics import SOLVERS, TIGHT, bodies, close, contacts, dot, inertia, motion, pipe, world


def cross_matrix(v):
    return np.array([[0, -v[2], v[1]], [v[2], 0, -v[0]], [-v[1], v[0], 0]])


def minimiser(problem, tolerance):
    """By a plain dense ADMM, which shares no code with the solvers under test."""
    size = len(problem.r)
    rho = np.trace(problem.N) / size / 30
    inverse = np.linalg.inv(problem.N + rho * np.eye(size))
    z, dual = np.zeros(size), np.zeros(size)
    for _ in range(100000):
        x = inverse @ (rho * (z - dual) - problem.r)
        before, z = z, problem.project(x + dual)
        dual += x - z
        if norm(x - z) + norm(z - before) <= tolerance * norm(z):
            return z
    raise AssertionError("the reference solution has not converged")


class Problem:
    """u = Nγ + r of a solved frame, in which overlaps were not pushed out (--push-out 0)."""

    def __init__(self, frame, model):
        b, c, w = bodies(frame), contacts(frame), world(frame)
        row = {body: k for k, body in enumerate(b.id)}
        self.D = np.zeros((6 * len(b.id), 3 * len(c.a)))
        for k, point in enumerate(c.point):
            for body, sign in (c.a[k], -1), (c.b[k], 1):
                if body >= 0:
                    i = row[body]
                    block = np.vstack([np.eye(3), cross_matrix(point - b.position[i])])
                    self.D[6 * i : 6 * i + 6, 3 * k : 3 * k + 3] = sign * block
        self.inverse_mass = 1 / np.column_stack([b.mass] * 3 + [inertia(b)] * 3).ravel()
        free = np.hstack([b.start_velocity + w.time_step * w.gravity, b.start_angular_velocity])
        self.free, self.radius, self.normal = free.ravel(), b.radius, c.normal
        self.N = self.D.T @ (self.inverse_mass[:, None] * self.D)
        gaps = c.normal * np.maximum(c.gap, 0)[:, None] / w.time_step
        self.r = self.D.T @ self.free + gaps.ravel()

        friction = frame.tables["materials"]["friction"]
        walls = frame.tables["walls"]
        of = dict(zip([*b.id, *walls["id"]], friction[[*b.material, *walls["material"]]]))
        self.mu = np.array([min(of[i], of[j]) for i, j in zip(c.a, c.b)])
        self.mu *= model != "frictionless"

    def parts(self, vectors):
        vectors = vectors.reshape(-1, 3)
        along = dot(vectors, self.normal)
        return along, vectors - along[:, None] * self.normal

    def velocity(self, impulse):
        return self.N @ impulse.ravel() + self.r

    def objective(self, impulse):
        return impulse.ravel() @ (self.N @ impulse.ravel() / 2 + self.r)

    def motion(self, impulse):
        v = (self.free + self.inverse_mass * (self.D @ impulse.ravel())).reshape(-1, 6)
        return np.hstack([v[:, :3], v[:, 3:] * self.radius[:, None]])

    def project(self, impulse):
        along, across = self.parts(impulse)
        size = np.maximum(norm(across, axis=1), 1e-300)
        lifted = np.maximum((along + self.mu * size) / (1 + self.mu**2), 0)
        along = np.where(size <= self.mu * along, along, lifted)
        across *= np.minimum(self.mu * along / size, 1)[:, None]
        return (along[:, None] * self.normal + across).ravel()

    def minimiser(self):
        return minimiser(self, 1e-9)

    def coulomb_errors(self, impulse):
        """Speeds that are 0 under Coulomb's law: of approach, of parting under load, of slip
        inside the cone, and of slip that friction does not directly oppose."""
        pressure, friction = self.parts(impulse)
        parting, slip = self.parts(self.velocity(impulse))
        speed, scale = norm(slip, axis=1), pressure.max()
        return (
            -parting.min(),
            np.max(abs(parting) * pressure) / scale,
            np.max(speed * (self.mu * pressure - norm(friction, axis=1))) / scale,
            np.max(speed * norm(friction, axis=1) + dot(slip, friction)) / scale,
        )


def solutions(frame, model):
    assembled = pipe("ccp-collide | ccp-assemble --push-out 0", frame)
    return {s: pipe(f"ccp-solve -s {s} --model {model} {TIGHT}", assembled) for s in SOLVERS}


def check_convex(frame, model):
    solved = solutions(frame, model)
    problem = Problem(solved["auto"], model)
    best = problem.minimiser()
    for solver, result in solved.items():
        close(motion(result), problem.motion(best), 1e-4, f"{solver} in {model}")


def check_coulomb(frame):
    for solver, result in solutions(frame, "coulomb").items():
        problem, impulse = Problem(result, "coulomb"), contacts(result).impulse
        close(motion(result), problem.motion(impulse), 1e-10, f"{solver}: momentum")
        close(problem.project(impulse), impulse.ravel(), 1e-12, f"{solver}: cones")
        errors = problem.coulomb_errors(impulse)
        assert max(errors) < 1e-5 * abs(motion(frame)).max(), (solver, errors)
