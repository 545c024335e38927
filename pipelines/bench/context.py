"""What every section of the benchmark is given."""
from dataclasses import dataclass
from pathlib import Path

from report import Report

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SCENES = HERE / "scenes"

# Of every scene here but the clouds, in SI units.
RADIUS = 0.01
TIME_STEP = 2.5e-3
GRAVITY = 9.81
STEPS = 240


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
