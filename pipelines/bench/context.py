"""What every section of the benchmark is given."""
import math
from dataclasses import dataclass
from pathlib import Path

from process import say
from report import Report

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SCENES = HERE / "scenes"

# As in the scene files, in SI units.
RADIUS = 0.01
TIME_STEP = 2.5e-3
GRAVITY = 9.81
DENSITY = 2500
FRICTION = 0.3
STEPS = 240


def box_side(count: int) -> float:
    """The sediment scene's floor grows with the spheres, so the bed's depth stays the same."""
    return math.sqrt(0.04 * count / 1000)


@dataclass(frozen=True)
class Bench:
    report: Report
    output: Path  # the results, and the peers' programs
    work: Path  # removed at the end
    seed: int
    quick: bool
    with_peers: bool

    def size(self, full: int, quick: int) -> int:
        return quick if self.quick else full

    def rounds(self, full: int) -> int:
        return self.size(full, 1)

    def warn(self, text: str) -> None:
        say(text)
        self.report.notes.append(f"**{text}**")
