"""Hard piles: do they come to rest, and how soon does each solver reach a given error from cold?"""
import math
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

import frames
from columns import Array, read_columns
from context import GRAVITY, RADIUS, SCENES, TIME_STEP, Bench
from process import Word, call, compute_seconds, medians, pipe, say, take_turns
from report import at_least

ERROR = 1e-3  # rms over the bodies' centres, in h·g
REFERENCE_ERROR = ERROR / 10
MOST_STEPS = 4000
MOST_ITERATIONS = 50_000
REFERENCE_ITERATIONS = 100_000
SOLVERS = ("auto", "apgd")


@dataclass(frozen=True)
class Attempt:
    solver: str
    precision: str
    iterations: int

    def options(self) -> list[Word]:
        return ["-s", self.solver, "--precision", self.precision, "--cold", "--tol", 0,
                "--max-iter", self.iterations]


def least_passing(passes: Callable[[int], bool], guess: int, most: int) -> int | None:
    """Doubles the guess until it passes, then bisects to within 5%. None if `most` fails."""
    low, high = 0, guess
    while not passes(high):
        if high >= most:
            return None
        low, high = high, min(2 * high, most)
    while high - low > max(1, high // 20):
        middle = (low + high) // 2
        low, high = (low, middle) if passes(middle) else (middle, high)
    return high


def velocities(problem: Path, *options: Word) -> Array:
    with tempfile.TemporaryDirectory(dir=problem.parent) as folder:
        table = Path(folder) / "bodies.csv"
        pipe(["ccp-solve", "-i", problem, *options], ["ccp-integrate"], ["ccp-export", "-o", table])
        return read_columns(table, ("vx", "vy", "vz"))


def error(found: Array, reference: Array) -> float:
    return math.sqrt(np.square(found - reference).sum(axis=1).mean()) / (TIME_STEP * GRAVITY)


def settle(bench: Bench, scene: str, title: str, params: list[str]) -> Path:
    start, bed = bench.work / f"{scene}-start.ccp", bench.work / f"{scene}.ccp"
    call("ccp-init", SCENES / f"{scene}.yaml", f"seed={bench.seed}", *params, "-o", start)
    # One step more than is allowed tells rest at the last step from no rest.
    call("ccp-run", "--until-rest", "-n", MOST_STEPS + 1, "-i", start, "-o", bed)
    problem = frames.freeze(bed)
    end, overlap = frames.stats(bed), frames.stats(problem)["max_overlap"]
    heights = read_columns(frames.export(bed), ("z", "radius"))
    is_grain = heights[:, 1] == RADIUS
    depth = heights[is_grain, 0].mean() / RADIUS
    found = (f"{end['step']:,} steps, rms speed {end['rms_speed']:.2g} m/s, worst overlap "
             f"{100 * overlap:.2g}%; {end['bodies']:,} spheres, {depth:.1f} diameters deep")
    # A load that has sunk to the floor is at rest too, but makes an easy problem.
    clearances = (heights[~is_grain, 0] - heights[~is_grain, 1]) / (2 * RADIUS)
    found += "".join(f", the load {clearance:.1f} above the floor" for clearance in clearances)
    bench.report.check(f"{title}: comes to rest with default options", found,
                       f"rest within {MOST_STEPS:,} steps",
                       end["step"] <= MOST_STEPS and all(clearances > 0.5))
    for quantity in ("step", "rms_speed"):
        bench.report.record(title, quantity, end[quantity])
    bench.report.record(title, "max_overlap", overlap)
    return problem


def attempts_that_reach(problem: Path, reference: Array, solver: str) -> list[Attempt]:
    def passes(precision: str, iterations: int) -> bool:
        found = velocities(problem, *Attempt(solver, precision, iterations).options())
        return error(found, reference) <= ERROR

    attempts, guess, most = [], 100, MOST_ITERATIONS
    for precision in ("double", "single"):
        iterations = least_passing(partial(passes, precision), guess, most)
        if iterations is None:
            break
        attempts.append(Attempt(solver, precision, iterations))
        # Floats may never get there, and past this they could not be the quicker.
        guess, most = iterations, 3 * iterations
    return attempts


def race(bench: Bench, title: str, problem: Path) -> list[list[str]]:
    """Reports the ratio of the solvers' times, and returns the rows of the detailed table."""
    # Nothing is timed yet, so the two solvers can search side by side.
    with ThreadPoolExecutor() as pool:
        exact = partial(velocities, problem, "--tol", 1e-8, "--max-iter", REFERENCE_ITERATIONS)
        reference, second = pool.map(lambda start: exact(*start), ([], ["--cold"]))
        found = pool.map(partial(attempts_that_reach, problem, reference), SOLVERS)
        attempts = [attempt for own in found for attempt in own]
    doubt = error(second, reference)
    bench.report.record(title, "difference of the references", doubt)
    samples = take_turns({attempt: partial(compute_seconds, "ccp-solve", problem,
                                           *attempt.options()) for attempt in attempts},
                         bench.rounds(3))
    seconds = medians(samples)
    for attempt in attempts:
        case = f"{title}, {attempt.solver}, {attempt.precision}"
        bench.report.record(case, "iterations", attempt.iterations)
        bench.report.record(case, "seconds", *samples[attempt])

    best = {solver: min((seconds[a] for a in attempts if a.solver == solver), default=None)
            for solver in SOLVERS}
    detail = ", ".join(f"{solver} {time:.3g} s" if time else
                       f"{solver} short after {MOST_ITERATIONS:,} iterations"
                       for solver, time in best.items())
    bench.report.measure(
        f"{title}: `apgd`'s time over `auto`'s, from cold to {ERROR:g} h·g",
        best["apgd"] / best["auto"] if best["apgd"] and best["auto"] else None, at_least(5), detail,
        fault="" if doubt <= REFERENCE_ERROR else "the reference is in doubt")
    return [[title, a.solver, a.precision, f"{a.iterations:,}", f"{seconds[a]:.3g}", f"{doubt:.1e}"]
            for a in attempts]


def measure_pile(bench: Bench, scene: str, title: str, quick_params: list[str]) -> None:
    problem = settle(bench, scene, title, quick_params if bench.quick else [])
    say(f"{title}: settled; racing the solvers")
    bench.report.detail(
        title.capitalize(),
        f"The step after the last of `scenes/{scene}.yaml`, solved from cold on one thread to an "
        f"rms error of {ERROR:g} h·g in the centres' velocities. The reference is `auto` at "
        f"`--tol 1e-8`, which must agree from a warm and a cold start to "
        f"{REFERENCE_ERROR:g} h·g.",
        ("scene", "solver", "precision", "iterations", "seconds", "references differ by"),
        race(bench, title, problem))


def measure_deep(bench: Bench) -> None:
    measure_pile(bench, "deep", "deep pile", ["depth=6", "width=3.5"])


def measure_heavy(bench: Bench) -> None:
    measure_pile(bench, "heavy", "2,500:1 load", ["count=40", "width=3.5", "ratio=100"])
