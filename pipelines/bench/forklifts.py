"""Fleets of forklifts that lift and carry: growth with their number, and speed beside Chrono."""
import math
import os
import statistics
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

import engines
import frames
import programs
from columns import read_columns, read_steps
from context import Bench
from process import call, pipe, say, wall_seconds
from report import at_least, at_most
from trucks import POSE, Work, judge

TIME_STEP = 0.005
SETTLE = 10  # untimed steps, in which Chrono finds the impulses that it starts from

MOST_JOINT_ERROR = 0.031e-3  # Tasora's
LEAST_LIFT, LEAST_TRAVEL, MOST_SLIP = 0.02, 0.1, 0.005
MOTION_TOLERANCE = 0.1  # between the engines' pallets

SEARCH_TRUCKS = 4
# APGD throws the pallets off, and ADMM's time a truck grows steeply with their number.
ITERATIONS = {"psor": (200, 300, 400, 500, 700, 1000), "bb": (150, 200, 300, 400, 600)}


@dataclass(frozen=True)
class Window:
    first: int
    steps: int

    def __str__(self) -> str:
        return f"{self.first * TIME_STEP:g} to {(self.first + self.steps) * TIME_STEP:g} s"


# The forks end their lift, the masts tilt, and the trucks pull away and steer.
STRETCH = Window(600, 160)
END = Window(740, 20)  # of the stretch: all that there is time for with a large fleet in Chrono


@dataclass(frozen=True)
class Fleet:
    """Its frames at the window's start, and SETTLE steps before."""
    count: int
    window: Window
    start: Path
    early: Path


@dataclass(frozen=True)
class Run:
    fleet: Fleet
    settings: str  # Chrono's; ours has none
    seconds: float  # a step
    work: Work

    def name(self) -> str:
        return f"Chrono `{self.settings}`" if self.settings else "`ccp-run`"

    def holds(self) -> bool:
        return self.work.joint_error <= MOST_JOINT_ERROR

    def moves_like(self, other: "Run") -> bool:
        miss = math.hypot(self.work.lift - other.work.lift, self.work.travel - other.work.travel)
        return (miss <= MOTION_TOLERANCE * math.hypot(other.work.lift, other.work.travel)
                and self.work.slip <= MOST_SLIP)


def millimetres(length: float) -> str:
    return f"{1000 * length:.2g}" if abs(length) < 0.01 else f"{1000 * length:.0f}"


def lead_in(bench: Bench, count: int, window: Window, earlier: Fleet | None = None) -> Fleet:
    say(f"forklifts: {count:,}, up to {window.first * TIME_STEP:g} s")
    start = bench.work / f"forklifts-{count}-{window.first}.ccp"
    early = start.with_suffix(".early")
    if not earlier:
        call("ccp-init", "forklifts", f"count={count}", f"time_step={TIME_STEP}", "-o", start)
    source, step = (earlier.start, earlier.window.first) if earlier else (start, 0)
    call("ccp-run", "-n", window.first - SETTLE - step, "-i", source, "-o", early, threads=2)
    call("ccp-run", "-n", SETTLE, "-i", early, "-o", start, threads=2)
    return Fleet(count, window, start, early)


def time_ours(bench: Bench, fleet: Fleet) -> float:
    steps = fleet.window.steps
    samples = [wall_seconds("ccp-run", "-n", steps, "--compress", "none", "-i", fleet.start,
                            "-o", os.devnull) / steps
               for _ in range(bench.rounds(3 if fleet.count < 1000 else 1))]
    bench.report.record(f"forklifts, {fleet.count}, {fleet.window}", "seconds a step", *samples)
    return statistics.median(samples)


def every_step(fleet: Fleet, *reader: str) -> Path:
    table = fleet.start.with_suffix(".csv")
    pipe(["ccp-run", "-n", fleet.window.steps, "--every", 1, "-i", fleet.start],
         [*reader, "-o", table])
    return table


def run_ours(bench: Bench, fleet: Fleet) -> Run:
    with open(every_step(fleet, "ccp-export", "--to", "csv")) as file:
        poses = np.array(list(read_steps(file, POSE)))[-fleet.window.steps:]
    return Run(fleet, "", time_ours(bench, fleet), judge(frames.load(fleet.start).tables, poses))


def run_chrono(program: Path, fleet: Fleet, settings: str, settle: int = SETTLE) -> Run:
    early, steps = frames.load(fleet.early), fleet.window.steps
    path = fleet.start.with_suffix(".poses")
    seconds = engines.chrono_fleet(program, f"{settings} {engines.CHRONO_FLEET}", early, path,
                                   settle, steps)
    poses = np.fromfile(path).reshape(steps, -1, len(POSE))
    return Run(fleet, settings, seconds / steps, judge(early.tables, poses))


def search(program: Path, ours: Run) -> list[Run]:
    """For each solver, its first run that is as good as ours must be, or else its last."""
    runs = []
    for solver, counts in ITERATIONS.items():
        for iterations in counts:
            run = run_chrono(program, ours.fleet, f"solver={solver} iters={iterations}")
            if run.holds() and run.moves_like(ours):
                break
        runs.append(run)
    return runs


def choose(program: Path, tried: list[Run], ours: Run, large: Fleet) -> str:
    """The good settings that are cheapest for the large fleet, or else the best."""
    good = [run.settings for run in tried if run.holds() and run.moves_like(ours)]
    if not good:
        return min(tried, key=lambda run: (not run.moves_like(ours), run.work.joint_error)).settings
    # A fleet that outgrows the caches slows one solver more than another.
    probe = replace(large, window=Window(large.window.first, 1))
    return min(good, key=lambda settings: run_chrono(program, probe, settings, settle=1).seconds)


def compare(bench: Bench, what: str, ours: Run, theirs: Run) -> None:
    """Chrono's larger error does not void the ratio, since a smaller one would take longer."""
    detail = f"{1000 * ours.seconds:,.1f} ms, {1000 * theirs.seconds:,.1f} ms a step"
    if not theirs.holds():
        detail += (f"; **Chrono is short of that error**, at "
                   f"{millimetres(theirs.work.joint_error)} mm")
    fault = ("our joints part too far" if not ours.holds() else
             "" if theirs.moves_like(ours) else "the pallets do not move alike")
    bench.report.measure(what, theirs.seconds / ours.seconds, at_least(10), detail, fault)


def report_runs(bench: Bench, runs: list[Run]) -> None:
    for run in runs:
        case = f"forklifts, {run.fleet.count}, {run.fleet.window}, {run.name()}"
        for name, value in {"seconds a step": run.seconds, **asdict(run.work)}.items():
            bench.report.record(case, name, value)
    bench.report.detail(
        "Forklifts beside Chrono",
        "Both are judged from poses. Lengths are the worst of any joint or pallet, in millimetres. "
        "Chrono's time is that of its stepping loop, run once. Its runs of the small fleet are "
        "the search: for each solver, the first that is good enough, or else the last.\n\n"
        f"- Chrono: warm starts, `{engines.CHRONO_FLEET}`",
        ("engine", "trucks", "from", "ms a step", "joint error", "lift", "travel",
         "slip on the forks"),
        [[run.name(), f"{run.fleet.count:,}", str(run.fleet.window), f"{1000 * run.seconds:,.2f}",
          *map(millimetres, asdict(run.work).values())] for run in runs])


def measure_growth(bench: Bench, fleets: list[Fleet]) -> None:
    seconds = {fleet.count: time_ours(bench, fleet) for fleet in fleets}
    errors = {fleet.count: read_columns(every_step(fleet, "ccp-stats"), ["max_joint_error"]).max()
              for fleet in fleets}
    each = {count: time / count for count, time in seconds.items()}
    most = max(each)
    bench.report.measure(f"forklifts: time a truck at {most:,}, over the least at any smaller size",
                         each[most] / min(each[count] for count in each if count < most),
                         at_most(1.5), f"{1e6 * each[most]:.3g} µs a step")
    bench.report.measure(f"forklifts, 1 to {most:,}: worst joint error",
                         1000 * float(max(errors.values())),
                         at_most(1000 * MOST_JOINT_ERROR, " mm"))
    bench.report.detail(
        "Forklifts",
        f"{STRETCH.steps} steps, from {STRETCH}, on one thread. The time is the wall time of the "
        "whole process, and the error the worst that `ccp-stats` finds at any step.",
        ("trucks", "ms a step", "µs a truck and step", "joint error (mm)"),
        [[f"{count:,}", f"{1000 * seconds[count]:.3g}", f"{1e6 * each[count]:.3g}",
          millimetres(errors[count])] for count in seconds])


def measure(bench: Bench) -> None:
    counts = (1, 2, 4) if bench.quick else (1, 25, 100, 400, 1600)
    fleets = [lead_in(bench, count, STRETCH) for count in counts]
    measure_growth(bench, fleets)

    few = run_ours(bench, lead_in(bench, bench.size(SEARCH_TRUCKS, 1), STRETCH))
    bench.report.check(
        "forklifts: the pallets are lifted and carried",
        f"{millimetres(few.work.lift)} mm up, {millimetres(few.work.travel)} mm along",
        f"≥ {millimetres(LEAST_LIFT)} mm, {millimetres(LEAST_TRAVEL)} mm",
        few.work.lift >= LEAST_LIFT and few.work.travel >= LEAST_TRAVEL
        and few.work.slip <= MOST_SLIP)

    ours = run_ours(bench, lead_in(bench, counts[-2], END, fleets[-2]))
    what = f"forklifts, {counts[-2]:,} from {END}: speed against Chrono at equal joint error"
    if chrono := programs.peer(bench, "Chrono", programs.chrono_fleet):
        tried = search(chrono, few)
        settings = choose(chrono, tried, few, ours.fleet)
        say(f"forklifts: Chrono, {settings}")
        theirs = run_chrono(chrono, ours.fleet, settings)
        compare(bench, what, ours, theirs)
        report_runs(bench, [ours, theirs, few, *tried])
    else:
        bench.report.measure(what, None, at_least(10), f"{1000 * ours.seconds:,.1f} ms a step")
        report_runs(bench, [ours, few])
