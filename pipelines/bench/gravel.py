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
from judge import FINE, MOST_RMS_SPEED, ORDINARY, Level
from polytopes import STATE, Bed, judge
from process import Failure, call, say, wall_seconds
from report import at_least
from sediment import percent

CHRONOS_MODEL = "--model ccp"
TOLERANCES = (1, 2, 4)
# The wider margin alone leaves more overlap than fine quality allows.
CHRONO = {ORDINARY: [f"iters={count} margin=5e-6" for count in (6, 8, 10, 15, 20, 30)],
          FINE: [f"iters={count} margin=2e-6" for count in (50, 100, 200)]}
LEAST_PACKING = 0.35  # inflated shapes have no overlap either
NEAR = 1.25  # more iterations that gain less than this factor only cost time
HEIGHT_TOLERANCE = 0.2  # a loose solve packs about a tenth lower


@dataclass(frozen=True)
class Run:
    name: str
    samples: list[float]
    bed: Bed

    def seconds(self) -> float:
        return statistics.median(self.samples)

    def reaches(self, level: Level) -> bool:
        """Any run may jitter."""
        return (self.bed.escaped == 0 and self.bed.mean_overlap <= level.mean_overlap
                and self.bed.max_overlap <= level.max_overlap
                and self.bed.packing >= LEAST_PACKING)

    def quality(self) -> str:
        name = next((level.name for level in (FINE, ORDINARY) if self.reaches(level)), "neither")
        return name if self.bed.rms_speed <= MOST_RMS_SPEED else f"{name}, and it jitters"


def steps(bench: Bench) -> int:
    """In a quick run one stone that still tumbles passes for jitter, so it has longer to stop."""
    return bench.size(STEPS, 3 * STEPS)


def judge_state(start: stones.Start, state: Array) -> Bed:
    if len(state) != len(start.stones):
        raise Failure(f"{len(state)} of {len(start.stones)} bodies are left at the end")
    return judge([stone.vertices for stone in start.stones], state, start.size)


def run_ours(bench: Bench, start: stones.Start, frame: Path, options: str) -> Run:
    final = frame.with_name("gravel-final.ccp")
    samples = [wall_seconds("ccp-run", "-n", steps(bench), *options.split(),
                            "-i", frame, "-o", final)
               for _ in range(bench.rounds(3))]
    state = read_columns(frames.export(final), STATE)
    state[:, :3] -= start.corner
    return Run(f"`ccp-run {options}".strip() + "`", samples, judge_state(start, state))


def run_chrono(bench: Bench, start: stones.Start, program: Path) -> list[Run]:
    """With more and more iterations, until a run is of each quality."""
    table, final = bench.work / "gravel.txt", bench.work / "gravel-chrono.csv"
    stones.write_for_chrono(start, table)
    runs: list[Run] = []
    for level, ladder in CHRONO.items():
        for settings in ladder:
            say(f"gravel: Chrono, {settings}")
            seconds = engines.chrono_gravel(program, f"{settings} {engines.CHRONO_GRAVEL}", start,
                                            table, final, steps(bench))
            runs.append(Run(f"Chrono `{settings}`", [seconds],
                            judge_state(start, read_columns(final, STATE))))
            if runs[-1].reaches(level):
                break
    return runs


def choose(runs: list[Run], level: Level) -> Run:
    """The cheapest of that quality, or else the cheapest whose overlap is near the least."""
    if good := [run for run in runs if run.reaches(level)]:
        return min(good, key=Run.seconds)
    best = min(runs, key=lambda run: (run.bed.escaped, run.bed.mean_overlap)).bed
    return min((run for run in runs if run.bed.escaped == best.escaped
                and run.bed.mean_overlap <= NEAR * best.mean_overlap), key=Run.seconds)


def compare(bench: Bench, what: str, level: Level, ours: Run, chronos: list[Run]) -> None:
    """Chrono's falling short does not void the ratio, since a better run would take longer."""
    if not chronos:
        bench.report.measure(what, None, at_least(10), f"{ours.name} {ours.seconds():.3g} s")
        return
    theirs = choose(chronos, level)
    detail = f"{ours.name} {ours.seconds():.3g} s; {theirs.name} {theirs.seconds():.3g} s"
    if not theirs.reaches(level):
        detail += f", near its least overlap, which is **short of {level.name} quality**"
    fault = ""
    if not ours.reaches(level):
        fault = f"{ours.name} is short of {level.name} quality"
    elif not abs(ours.bed.mean_z / theirs.bed.mean_z - 1) <= HEIGHT_TOLERANCE:
        fault = "the beds differ in height"
    bench.report.measure(what, theirs.seconds() / ours.seconds(), at_least(10), detail, fault)


def report_runs(bench: Bench, count: int, runs: list[Run]) -> None:
    for run in runs:
        bench.report.record(f"gravel, {run.name}", "seconds", *run.samples)
        for name, value in asdict(run.bed).items():
            bench.report.record(f"gravel, {run.name}", name, value)
    bench.report.detail(
        "Gravel",
        f"{count:,} boxes and hulls, {steps(bench)} steps, one thread. Our time is the median wall "
        "time of the whole process; Chrono's is that of its stepping loop, run once. Overlaps "
        "are between the true polytopes, in bounding radii. A run jitters if its rms speed is "
        f"over {MOST_RMS_SPEED} m/s.\n\n"
        f"- Chrono: warm starts, `{engines.CHRONO_GRAVEL}`",
        ("engine", "seconds", "overlaps", "mean overlap", "worst overlap", "mean z (m)",
         "packing", "rms speed (m/s)", "escaped", "quality"),
        [[run.name, f"{run.seconds():.3g}", f"{run.bed.overlaps:,}", percent(run.bed.mean_overlap),
          percent(run.bed.max_overlap), f"{run.bed.mean_z:.4f}", f"{run.bed.packing:.2f}",
          f"{run.bed.rms_speed:.2g}", str(run.bed.escaped), run.quality()] for run in runs])


def measure(bench: Bench) -> None:
    count, frame = bench.size(2000, 60), bench.work / "gravel.ccp"
    call("ccp-init", "gravel", f"count={count}", f"seed={bench.seed}", "-o", frame)
    start = stones.read(frame)
    default, same_model, *loose = (
        run_ours(bench, start, frame, options)
        for options in ("", CHRONOS_MODEL, *(f"--tol {tolerance}" for tolerance in TOLERANCES)))
    bench.report.check(f"gravel: quality of {default.name}", default.quality(),
                       f"{FINE.name}, at rest", default.quality() == FINE.name)
    chrono = programs.peer(bench, "Chrono", programs.chrono_gravel)
    chronos = run_chrono(bench, start, chrono) if chrono else []
    what = f"gravel, {count:,} bodies: speed against Chrono"
    compare(bench, f"{what} at ordinary quality", ORDINARY, choose([default, *loose], ORDINARY),
            chronos)
    compare(bench, f"{what} at equal overlap", FINE, default, chronos)
    report_runs(bench, count, [default, same_model, *loose, *chronos])
