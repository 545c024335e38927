"""Fleets of forklifts that lift and carry: growth with their number, and speed beside Chrono."""
import math
import os
import statistics
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

import engines
import fleet
import frames
import programs
from ccp_frame import Frame
from columns import read_columns, read_steps
from context import Bench
from process import Failure, call, pipe, say, wall_seconds
from report import at_least, at_most

TIME_STEP = 0.005
# From 3 to 3.8 s the forks end their lift, the masts tilt, and the trucks pull away and steer.
FIRST_STEP, STEPS = 600, 160
SETTLE = 20  # steps before those, in which Chrono finds the impulses that it starts from

MOST_JOINT_ERROR = 0.031e-3  # Tasora's
LEAST_LIFT, LEAST_TRAVEL, MOST_SLIP = 0.02, 0.1, 0.005
MOTION_TOLERANCE = 0.1  # between the engines' pallets

SEARCH_TRUCKS = 4
ITERATIONS = {"psor": (100, 200, 300, 400, 500, 700, 1000),
              "bb": (100, 150, 200, 250, 300, 400, 600, 1000),
              "admm": (10, 20, 30, 50, 100)}


@dataclass(frozen=True)
class Fleet:
    count: int
    early: Path  # SETTLE steps before the start
    start: Path


@dataclass(frozen=True)
class Run:
    name: str
    count: int
    seconds: float  # a step
    work: fleet.Work

    def carries(self) -> bool:
        return (self.work.lift >= LEAST_LIFT and self.work.travel >= LEAST_TRAVEL
                and self.work.slip <= MOST_SLIP)

    def moves_like(self, other: "Run") -> bool:
        return self.carries() and all(
            math.isclose(own, others, rel_tol=MOTION_TOLERANCE) for own, others in
            ((self.work.lift, other.work.lift), (self.work.travel, other.work.travel)))

    def holds(self) -> bool:
        return self.work.joint_error <= MOST_JOINT_ERROR


def millimetres(length: float) -> str:
    return f"{1000 * length:.2g}" if length < 0.01 else f"{1000 * length:.0f}"


def lead_in(bench: Bench, count: int) -> Fleet:
    say(f"forklifts: {count:,}")
    early, start = (bench.work / f"forklifts-{count}-{name}.ccp" for name in ("early", "start"))
    pipe(["ccp-init", "forklifts", f"count={count}", f"time_step={TIME_STEP}"],
         ["ccp-run", "-n", FIRST_STEP - SETTLE, "-o", early], threads=2)
    call("ccp-run", "-n", SETTLE, "-i", early, "-o", start, threads=2)
    return Fleet(count, early, start)


def time_ours(bench: Bench, trucks: Fleet) -> float:
    samples = [wall_seconds("ccp-run", "-n", STEPS, "--compress", "none", "-i", trucks.start,
                            "-o", os.devnull) / STEPS
               for _ in range(bench.rounds(3 if trucks.count < 1000 else 1))]
    bench.report.record(f"forklifts, {trucks.count}", "seconds a step", *samples)
    return statistics.median(samples)


def every_step(trucks: Fleet, *reader: str) -> Path:
    table = trucks.start.with_suffix(".csv")
    pipe(["ccp-run", "-n", STEPS, "--every", 1, "-i", trucks.start], [*reader, "-o", table])
    return table


def judge_ours(trucks: Fleet, seconds: float) -> Run:
    with open(every_step(trucks, "ccp-export", "--to", "csv")) as file:
        poses = np.array(list(read_steps(file, fleet.POSE)))[-STEPS:]
    return Run("`ccp-run`", trucks.count, seconds,
               fleet.judge(frames.load(trucks.start).tables, poses))


def run_chrono(bench: Bench, program: Path, early: Frame, count: int, settings: str) -> Run:
    path = bench.work / "forklifts-chrono.poses"
    seconds = engines.chrono_fleet(program, f"{settings} {engines.CHRONO_FLEET}", early, path,
                                   SETTLE, STEPS)
    poses = np.fromfile(path).reshape(STEPS, -1, len(fleet.POSE))
    return Run(settings, count, seconds / STEPS, fleet.judge(early.tables, poses))


def search(bench: Bench, program: Path, trucks: Fleet, ours: Run) -> list[Run]:
    """For each solver, its first run that is good enough, or else its last."""
    early, last = frames.load(trucks.early), {}
    for solver, counts in ITERATIONS.items():
        for iterations in counts:
            settings = f"solver={solver} iters={iterations}"
            try:
                last[solver] = run = run_chrono(bench, program, early, trucks.count, settings)
            except Failure as failure:
                bench.report.notes.append(f"Chrono failed with `{settings}`: {failure}")
                continue
            if run.holds() and run.moves_like(ours):
                break
    if not last:
        raise Failure("Chrono failed with every solver")
    return list(last.values())


def choose(runs: list[Run], ours: Run) -> Run:
    """The cheapest that is good enough, or else the best."""
    if good := [run for run in runs if run.holds() and run.moves_like(ours)]:
        return min(good, key=lambda run: run.seconds)
    return min(runs, key=lambda run: (not run.moves_like(ours), run.work.joint_error))


def compare(bench: Bench, what: str, ours: Run, theirs: Run) -> None:
    """Chrono's larger error does not void the ratio, since a smaller one would take longer."""
    detail = f"{1000 * ours.seconds:.3g} ms, {1000 * theirs.seconds:.3g} ms a step"
    if not theirs.holds():
        detail += (f"; **Chrono is short of that error**, at "
                   f"{millimetres(theirs.work.joint_error)} mm")
    fault = ("our joints part too far" if not ours.holds() else
             "" if theirs.moves_like(ours) else "the pallets do not move alike")
    bench.report.measure(what, theirs.seconds / ours.seconds, at_least(10), detail, fault)


def report_runs(bench: Bench, runs: list[Run]) -> None:
    for run in runs:
        for name, value in {"seconds a step": run.seconds, **asdict(run.work)}.items():
            bench.report.record(f"forklifts, {run.count}, {run.name}", name, value)
    bench.report.detail(
        "Forklifts beside Chrono",
        f"The same {STEPS} steps, judged from poses. Chrono's time is that of its stepping loop, "
        "run once. Its small runs are the search: for each solver, the first that is good enough, "
        "or else the last. Lengths are the worst of any joint or pallet, in millimetres.\n\n"
        f"- Chrono: warm starts, `{engines.CHRONO_FLEET}`",
        ("engine", "trucks", "ms a step", "joint error", "lift", "travel", "slip on the forks"),
        [[run.name if run.name.startswith("`") else f"Chrono, `{run.name}`", f"{run.count:,}",
          f"{1000 * run.seconds:.3g}", *map(millimetres, asdict(run.work).values())]
         for run in runs])


def measure_growth(bench: Bench, fleets: list[Fleet]) -> dict[int, float]:
    """Returns the seconds a step of each."""
    seconds = {trucks.count: time_ours(bench, trucks) for trucks in fleets}
    errors = {trucks.count: read_columns(every_step(trucks, "ccp-stats"), ["max_joint_error"]).max()
              for trucks in fleets}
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
        f"{STEPS} steps of {1000 * TIME_STEP:g} ms from {FIRST_STEP * TIME_STEP:g} s, one thread. "
        "The time is the wall time of the whole process, and the error the worst that `ccp-stats` "
        "finds at any step.",
        ("trucks", "ms a step", "µs a truck and step", "joint error (mm)"),
        [[f"{count:,}", f"{1000 * seconds[count]:.3g}", f"{1e6 * each[count]:.3g}",
          millimetres(errors[count])] for count in seconds])
    return seconds


def measure(bench: Bench) -> None:
    fleets = [lead_in(bench, count) for count in ((1, 2, 4) if bench.quick
                                                  else (1, 25, 100, 400, 1600))]
    seconds, trucks = measure_growth(bench, fleets), fleets[-2]
    ours = judge_ours(trucks, seconds[trucks.count])
    bench.report.check(f"forklifts: each of {trucks.count:,} lifts and carries its pallet",
                       f"{millimetres(ours.work.lift)} mm up, {millimetres(ours.work.travel)} mm "
                       "along", f"≥ {millimetres(LEAST_LIFT)} mm, {millimetres(LEAST_TRAVEL)} mm",
                       ours.carries())
    what, runs = f"forklifts, {trucks.count:,}: speed against Chrono at equal joint error", [ours]
    if chrono := programs.peer(bench, "Chrono", programs.chrono_fleet):
        tried = search(bench, chrono, lead_in(bench, bench.size(SEARCH_TRUCKS, 1)), ours)
        settings = choose(tried, ours).name
        say(f"forklifts: Chrono, {settings}")
        theirs = run_chrono(bench, chrono, frames.load(trucks.early), trucks.count, settings)
        compare(bench, what, ours, theirs)
        runs += [theirs, *tried]
    else:
        bench.report.measure(what, None, at_least(10), f"{1000 * ours.seconds:.3g} ms a step")
    report_runs(bench, runs)
