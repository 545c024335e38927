"""Usage: judge.py < BODIES.csv

Judges the sediment scene from positions and velocities alone, sharing no code with ccp. The table
is that of ccp-export. Its last step is the end state, and `peak_overlap` is the worst of any step.
"""
import itertools
import sys
from dataclasses import asdict, dataclass

import numpy as np
from scipy.spatial import cKDTree  # type: ignore

from columns import Array, read_steps
from context import RADIUS, box_side

STATE = ("x", "y", "z", "vx", "vy", "vz")

MOST_RMS_SPEED = 0.012
MOST_MEAN_Z = 0.095


@dataclass(frozen=True)
class Level:
    name: str
    mean_overlap: float
    max_overlap: float
    peak_overlap: float
    least_mean_z: float  # a loose solve packs lower


ORDINARY = Level("ordinary", 1e-3, 2e-2, np.inf, 0.0895)
FINE = Level("fine", 1e-4, 2e-3, 5e-2, 0.092)


@dataclass(frozen=True)
class Quality:
    """Overlaps are fractions of the radius, walls included; the mean is over those that overlap."""
    escaped: float
    mean_overlap: float
    max_overlap: float
    mean_z: float
    rms_speed: float
    peak_overlap: float | None = None  # None if only the end was seen

    def reaches(self, level: Level) -> bool:
        return (self.escaped == 0 and self.mean_overlap <= level.mean_overlap
                and self.max_overlap <= level.max_overlap
                and (self.peak_overlap is None or self.peak_overlap <= level.peak_overlap)
                and level.least_mean_z <= self.mean_z <= MOST_MEAN_Z
                and self.rms_speed <= MOST_RMS_SPEED)

    def level(self) -> str:
        return next((level.name for level in (FINE, ORDINARY) if self.reaches(level)), "neither")

    def figures(self) -> dict[str, float]:
        return {name: value for name, value in asdict(self).items() if value is not None}


def judge(state: Array) -> Quality:
    """The state has a row a sphere, with the columns of STATE."""
    side = box_side(len(state))
    inside = (np.isfinite(state).all(axis=1) & (state[:, :3] >= 0).all(axis=1)
              & (state[:, :2] <= side).all(axis=1))
    if not inside.any():
        return Quality(len(state), 0, 0, np.nan, np.nan)
    x, v = state[inside, :3], state[inside, 3:]
    i, j = cKDTree(x, balanced_tree=False).query_pairs(2 * RADIUS, output_type="ndarray").T
    depths = np.concatenate([2 * RADIUS - np.linalg.norm(x[i] - x[j], axis=1),
                             (RADIUS - x).ravel(), (x[:, :2] + RADIUS - side).ravel()])
    overlaps = depths[depths > 0] / RADIUS
    return Quality(escaped=len(state) - len(x),
                   mean_overlap=float(overlaps.mean()) if overlaps.size else 0.0,
                   max_overlap=float(overlaps.max(initial=0.0)),
                   mean_z=float(x[:, 2].mean()),
                   rms_speed=float(np.sqrt(np.square(v).sum(axis=1).mean())))


def count_overlapping_pairs(spheres: Array) -> int:
    """Rows are x, y, z and radius. Each octave of size gets a tree, to keep the searches short."""
    octave = np.floor(np.log2(spheres[:, 3]))
    groups = [spheres[octave == value] for value in np.unique(octave)]
    trees = [cKDTree(group[:, :3]) for group in groups]
    count = 0
    for a, b in itertools.combinations_with_replacement(range(len(groups)), 2):
        first, second = groups[a][:, 3], groups[b][:, 3]
        near = trees[a].sparse_distance_matrix(trees[b], first.max() + second.max(),
                                               output_type="ndarray")
        overlap = near["v"] < first[near["i"]] + second[near["j"]]
        count += np.count_nonzero(overlap & (near["i"] < near["j"]) if a == b else overlap)
    return count


def main() -> None:
    try:
        steps = [judge(state) for state in read_steps(sys.stdin, STATE)]
    except ValueError as error:
        sys.exit(f"judge: {error}")
    if not steps:
        sys.exit("judge: the table has no rows")
    run = Quality(**steps[-1].figures(), peak_overlap=max(step.max_overlap for step in steps))
    print(*(f"{name}={value!r}" for name, value in run.figures().items()), f"steps={len(steps)}",
          f"level={run.level()}")


if __name__ == "__main__":
    main()
