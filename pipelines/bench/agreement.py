"""Negrut's Table 2: our contacts between spheres beside those of Bullet."""
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.linalg import norm
from numpy.typing import NDArray

import frames
import programs
import starts
from columns import Array
from context import RADIUS, Bench
from judge import count_overlapping_pairs
from process import call
from report import at_most

FRACTION = 0.1  # of the cube that the spheres' volumes sum to
SIZE_RATIO = 4
PLANTED = 0.02  # the share of the spheres that is placed for each rare case
BARELY = 1e-6  # of the sum of the radii
ROUNDING = 1e-13  # of the cloud's side, and for normals of 1
ERRORS = ("distance (m)", "normal", "point (m)")

Keys = NDArray[np.int64]


@dataclass(frozen=True)
class Contacts:
    """In the order of their keys. Normals point to the later sphere."""
    key: Keys
    distance: Array
    normal: Array
    point: Array


def keys_of(a: Keys, b: Keys) -> Keys:
    return np.array(np.minimum(a, b) << 32 | np.maximum(a, b), np.int64)


def overlapping(a: Keys, b: Keys, distance: Array, normal: Array, point: Array) -> Contacts:
    key = keys_of(a, b)
    rows = np.flatnonzero(distance < 0)
    rows = rows[np.argsort(key[rows])]
    return Contacts(key[rows], distance[rows], (normal * np.sign(b - a)[:, None])[rows],
                    point[rows])


def make_spheres(count: int, seed: int) -> tuple[Array, Keys]:
    """A random cloud with the rare cases planted in it, and the pairs that barely miss."""
    random = np.random.default_rng(seed)
    radius = RADIUS * SIZE_RATIO ** -random.random(count)
    side = (4 / 3 * np.pi * np.sum(radius**3) / FRACTION) ** (1 / 3)
    centre = random.uniform(0, side, (count, 3))
    planted = random.permutation(count)[:6 * int(PLANTED * count)]
    touching, missing, inside = planted.reshape(3, 2, -1)
    hair = BARELY * 10 ** random.uniform(-4, -0.1, touching.shape[1])
    for (a, b), distance in (
            (touching, radius[touching].sum(axis=0) * (1 - hair)),
            (missing, radius[missing].sum(axis=0) * (1 + hair)),
            (inside, np.ptp(radius[inside], axis=0) * random.uniform(0.1, 1, len(hair)))):
        direction = random.normal(size=(len(a), 3))
        centre[b] = centre[a] + direction * (distance / norm(direction, axis=1))[:, None]
    return np.column_stack([centre, radius]), keys_of(*missing)


def our_contacts(start: Path) -> Contacts:
    collided = start.with_name("collided.ccp")
    call("ccp-collide", "--compress", "none", "-i", start, "-o", collided)
    table = frames.load(collided).tables["contacts"]
    return overlapping(*(table[name] for name in ("a", "b", "gap", "normal", "point")))


def bullet_contacts(program: Path, table: Path, radius: Array) -> Contacts:
    path = table.with_name("bullet.contacts")
    call(program, table, path)
    rows = np.fromfile(path).reshape(-1, 12)
    a, b = rows[:, :2].astype(np.int64).T
    # What divides the line of centres by the radii also divides Bullet's two points so.
    share = (radius[a] / (radius[a] + radius[b]))[:, None]
    return overlapping(a, b, rows[:, 2], rows[:, 3:6],
                       (1 - share) * rows[:, 6:9] + share * rows[:, 9:12])


def errors_between(ours: Contacts, theirs: Contacts) -> tuple[Keys, Array]:
    """The pairs that both found, and for each a row of ERRORS."""
    both, i, k = np.intersect1d(ours.key, theirs.key, return_indices=True)
    return both, np.column_stack([np.abs(ours.distance[i] - theirs.distance[k]),
                                  norm(ours.normal[i] - theirs.normal[k], axis=1),
                                  norm(ours.point[i] - theirs.point[k], axis=1)])


def cases(spheres: Array, keys: Keys) -> dict[str, NDArray[np.bool_]]:
    a, b = spheres[keys >> 32], spheres[keys & 0xffffffff]
    apart = norm(a[:, :3] - b[:, :3], axis=1)
    barely = apart > (1 - BARELY) * (a[:, 3] + b[:, 3])
    inside = apart <= np.abs(a[:, 3] - b[:, 3])
    return {"barely touching": barely, "overlapping": ~barely & ~inside,
            "one inside another": inside, "all": np.ones(len(keys), bool)}


def report_errors(bench: Bench, spheres: Array, both: Keys, errors: Array, missing: str) -> None:
    rows = []
    for case, chosen in cases(spheres, both).items():
        bench.report.record(f"bullet, {case}", "pairs", int(chosen.sum()))
        if not chosen.any():
            continue
        cells = []
        for name, column in zip(ERRORS, errors[chosen].T):
            figures = {"mean": column.mean(), "sd": column.std(), "max": column.max()}
            for kind, figure in figures.items():
                bench.report.record(f"bullet, {case}", f"{kind} error of {name}", float(figure))
            cells.append(", ".join(f"{figure:.2g}" for figure in figures.values()))
        rows.append([case, f"{chosen.sum():,}", *cells])
    bench.report.detail(
        "Contacts beside Bullet's",
        f"{len(spheres):,} random spheres with sizes of 1:{SIZE_RATIO}. {missing} Each error is "
        "the length of the difference from Bullet in double precision: its mean, standard "
        "deviation and maximum.", ("case", "pairs", *ERRORS), rows)


def measure(bench: Bench) -> None:
    spheres, misses = make_spheres(bench.size(1_000_000, 5000), bench.seed)
    table, start = starts.write(bench.work / "bullet", spheres.tolist(), "cloud",
                                f"least_radius={RADIUS / SIZE_RATIO}")
    ours, expected = our_contacts(start), count_overlapping_pairs(spheres)
    title = f"contacts of {len(spheres):,} spheres"
    bench.report.check(f"{title}: overlapping pairs", f"{len(ours.key):,}",
                       f"SciPy's {expected:,}", len(ours.key) == expected)
    differing, worst = f"{title}: pairs that only we or Bullet find", f"{title}: worst error"
    bullet = programs.peer(bench, "Bullet", programs.bullet_contacts)
    if not bullet:
        bench.report.measure(differing, None, at_most(0, ""))
        bench.report.measure(worst, None, at_most(ROUNDING, ""))
        return
    theirs = bullet_contacts(bullet, table, spheres[:, 3])
    both, errors = errors_between(ours, theirs)
    bench.report.measure(differing, len(ours.key) + len(theirs.key) - 2 * len(both), at_most(0, ""),
                         f"of {len(ours.key):,} and {len(theirs.key):,}")
    side = np.ptp(spheres[:, :3])
    bench.report.measure(worst, float((errors / [side, 1, side]).max(initial=0)),
                         at_most(ROUNDING, ""), f"lengths over the cloud's side, {side:.3g} m")
    report_errors(bench, spheres, both, errors,
                  f"Of {len(misses):,} disjoint pairs that miss by under {BARELY:g} of their "
                  f"radii, we take {np.isin(misses, ours.key).sum()} to overlap, and Bullet "
                  f"{np.isin(misses, theirs.key).sum()}.")
