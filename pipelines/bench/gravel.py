"""Boxes and hulls poured into a container, in ccp and in Chrono, with one judge for both."""
import statistics
from dataclasses import asdict, dataclass
from pathlib import Path

import engines
import frames
import programs
import stones
from columns import Array, read_columns
from context import STEPS, Bench
from judge import MOST_RMS_SPEED, ORDINARY
from polytopes import STATE, Bed, judge
from process import Failure, call, say, wall_seconds
from report import at_least
from sediment import percent

OURS = ("", "--model ccp")  # the second is Chrono's model
ITERATIONS = (6, 8, 10, 15, 20, 30, 50, 100)
LEAST_PACKING = 0.35  # inflated shapes have no overlap either
HEIGHT_TOLERANCE = 0.2  # a loose solve packs about a tenth lower


@dataclass(frozen=True)
class Run:
    name: str
    samples: list[float]
    bed: Bed
    may_jitter: bool = False

    def seconds(self) -> float:
        return statistics.median(self.samples)

    def is_ordinary(self) -> bool:
        return (self.bed.escaped == 0 and self.bed.mean_overlap <= ORDINARY.mean_overlap
                and self.bed.max_overlap <= ORDINARY.max_overlap
                and self.bed.packing >= LEAST_PACKING
                and (self.may_jitter or self.bed.rms_speed <= MOST_RMS_SPEED))


def judge_state(start: stones.Start, state: Array) -> Bed:
    if len(state) != len(start.stones):
        raise Failure(f"{len(state)} of {len(start.stones)} bodies are left at the end")
    return judge([stone.vertices for stone in start.stones], state, start.size)


def run_ours(bench: Bench, start: stones.Start, frame: Path, options: str) -> Run:
    final = frame.with_name("gravel-final.ccp")
    samples = [wall_seconds("ccp-run", "-n", STEPS, *options.split(), "-i", frame, "-o", final)
               for _ in range(bench.rounds(5))]
    state = read_columns(frames.export(final), STATE)
    state[:, :3] -= start.corner
    return Run(f"`ccp-run {options}".strip() + "`", samples, judge_state(start, state))


def run_chrono(bench: Bench, start: stones.Start, program: Path) -> list[Run]:
    """With more and more iterations, until a run is of ordinary quality."""
    table, final = bench.work / "gravel.txt", bench.work / "gravel-chrono.csv"
    stones.write_for_chrono(start, table)
    runs: list[Run] = []
    for iterations in ITERATIONS:
        say(f"gravel: Chrono, {iterations} iterations")
        seconds = engines.chrono_gravel(program, f"iters={iterations} {engines.CHRONO_GRAVEL}",
                                        start, table, final, STEPS)
        runs.append(Run(f"Chrono, {iterations} iterations", [seconds],
                        judge_state(start, read_columns(final, STATE)), may_jitter=True))
        if runs[-1].is_ordinary():
            break
    return runs


def fault(ours: Run, theirs: Run) -> str:
    for run in ours, theirs:
        if not run.is_ordinary():
            return f"{run.name} is short of ordinary quality"
    alike = abs(ours.bed.mean_z / theirs.bed.mean_z - 1) <= HEIGHT_TOLERANCE
    return "" if alike else "the beds differ in height"


def report_runs(bench: Bench, count: int, runs: list[Run]) -> None:
    for run in runs:
        bench.report.record(f"gravel, {run.name}", "seconds", *run.samples)
        for name, value in asdict(run.bed).items():
            bench.report.record(f"gravel, {run.name}", name, value)
    bench.report.detail(
        "Gravel",
        f"{count:,} boxes and hulls, {STEPS} steps, one thread. Our time is the median wall time "
        "of the whole process; Chrono's is that of its stepping loop, run once. Overlaps are "
        "between the true polytopes, in bounding radii. Only we must be at rest to be "
        "ordinary.\n\n"
        f"- Chrono: warm starts, `{engines.CHRONO_GRAVEL}`",
        ("engine", "seconds", "overlaps", "mean overlap", "worst overlap", "mean z (m)",
         "packing", "rms speed (m/s)", "escaped", "ordinary"),
        [[run.name, f"{run.seconds():.3g}", f"{run.bed.overlaps:,}", percent(run.bed.mean_overlap),
          percent(run.bed.max_overlap), f"{run.bed.mean_z:.4f}", f"{run.bed.packing:.2f}",
          f"{run.bed.rms_speed:.2g}", str(run.bed.escaped),
          "yes" if run.is_ordinary() else "no"] for run in runs])


def measure(bench: Bench) -> None:
    count, frame = bench.size(2000, 60), bench.work / "gravel.ccp"
    call("ccp-init", "gravel", f"count={count}", f"seed={bench.seed}", "-o", frame)
    start = stones.read(frame)
    runs = [run_ours(bench, start, frame, options) for options in OURS]
    ours = runs[0]
    bench.report.check(f"gravel: quality of {ours.name}",
                       "ordinary" if ours.is_ordinary() else "less", "ordinary", ours.is_ordinary())
    what = f"gravel, {count:,} bodies: speed against Chrono at ordinary quality"
    if chrono := programs.peer(bench, "Chrono", programs.chrono_gravel):
        runs += run_chrono(bench, start, chrono)
        theirs = runs[-1]
        bench.report.measure(what, theirs.seconds() / ours.seconds(), at_least(10),
                             f"{ours.seconds():.3g} s, {theirs.seconds():.3g} s",
                             fault(ours, theirs))
    else:
        bench.report.measure(what, None, at_least(10), f"{ours.seconds():.3g} s")
    report_runs(bench, count, runs)
