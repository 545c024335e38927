"""FCLIB problems: `auto` beside the best of Siconos's solvers for each."""
import os
import statistics
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import h5py  # type: ignore[import]
import numpy as np
import programs
import scipy.io  # type: ignore[import]
import scipy.sparse  # type: ignore[import]
from context import ROOT, Bench
from numpy.typing import NDArray
from process import Failure, call, compute_seconds, field, medians, pipe, say, take_turns
from report import at_least

Array = NDArray[np.float64]

TOLERANCE = 1e-8
OPTIONS = ("--residual", "fclib", "--tol", "1e-8", "--max-iter", "1000000", "--cold")
SOLVERS = ("nsn_ac", "admm", "admm_rb", "nsgs", "nsgs_full")
LONGEST = 10.0  # seconds
FEWEST_CONTACTS = 20


@dataclass(frozen=True)
class Problem:
    """In local form, so that neither side is timed for the reduction of a global one."""
    local: Path
    frame: Path
    w: scipy.sparse.csr_matrix
    q: Array
    mu: Array

    def residual(self, impulses: Array) -> float:
        """Of the natural map under Coulomb's law, over the length of q."""
        r, u = impulses.reshape(-1, 3), (self.w @ impulses + self.q).reshape(-1, 3)
        normal = r[:, 0] - u[:, 0] - self.mu * np.hypot(u[:, 1], u[:, 2])
        tangent = r[:, 1:] - u[:, 1:]
        size = np.maximum(np.hypot(tangent[:, 0], tangent[:, 1]), 1e-300)
        edge = np.maximum(normal + self.mu * size, 0) / (1 + self.mu**2)
        normal = np.where(size <= self.mu * normal, normal, edge)
        tangent *= np.minimum(self.mu * normal / size, 1)[:, None]
        error = r - np.column_stack([normal, tangent])
        return float(np.linalg.norm(error) / (np.linalg.norm(self.q) or 1))


def load(bench: Bench, path: Path) -> Problem:
    frame, local = bench.work / "problem.ccp", bench.work / "local.hdf5"
    call("ccp-import", "--triangle", "literal", path, "-o", frame)
    call("ccp-export", frame, "-o", bench.work / "n.mtx")
    w = scipy.io.mmread(bench.work / "n.mtx").tocsr()
    q, mu = (scipy.io.mmread(bench.work / f"n_{name}.mtx").ravel() for name in ("r", "mu"))
    integers = {"spacedim": [3], "W/m": [q.size], "W/n": [q.size], "W/nz": [-2],
                "W/nzmax": [w.nnz], "W/p": w.indptr, "W/i": w.indices}
    with h5py.File(local, "w") as file:
        for name, values in integers.items():
            file[f"fclib_local/{name}"] = np.array(values, np.int32)
        for name, values in {"W/x": w.data, "vectors/q": q, "vectors/mu": mu}.items():
            file[f"fclib_local/{name}"] = values
    return Problem(local, frame, w, q, mu)


def our_residual(bench: Bench, problem: Problem) -> float:
    solved = bench.work / "solved.hdf5"
    pipe(["ccp-solve", *OPTIONS, "-i", problem.frame], ["ccp-export", "-o", solved])
    with h5py.File(solved) as file:
        return problem.residual(file["solution/r"][()])


def run_siconos(program: Path, problem: Problem, solver: str, tolerance: float,
                limit: float) -> tuple[float, float]:
    """Its seconds and its residual."""
    impulses = problem.local.with_suffix(".raw")
    seconds = field(call(program, problem.local, solver, tolerance, limit, impulses), "seconds")
    return seconds, problem.residual(np.fromfile(impulses))


def best_of_siconos(program: Path, problem: Problem) -> tuple[str, float] | None:
    """The fastest solver and its tolerance. Siconos scales its error in another way, so each gets
    the loosest power of ten at which it meets ours."""
    best, least = None, LONGEST
    for solver in SOLVERS:
        for exponent in range(8, 14):
            try:
                seconds, residual = run_siconos(program, problem, solver, 10.0**-exponent,
                                                min(2 * least + 0.01, LONGEST))
            except Failure:
                break
            if residual <= TOLERANCE:
                if seconds < least:
                    best, least = (solver, 10.0**-exponent), seconds
                break
    return best


def race(bench: Bench, name: str, problem: Problem,
         siconos: Path | None) -> tuple[float, float | None, str]:
    """Our seconds, and those of Siconos's best solver, with its name."""
    best = best_of_siconos(siconos, problem) if siconos else None
    timers = {"auto": partial(compute_seconds, "ccp-solve", problem.frame, *OPTIONS)}
    if siconos and best:
        run = partial(run_siconos, siconos, problem, *best, LONGEST)
        timers["Siconos"] = partial(lambda: run()[0])
    samples = take_turns(timers, bench.rounds(7))
    for who, values in samples.items():
        bench.report.record(f"{name}, {who}", "seconds", *values)
    middle = medians(samples)
    return middle["auto"], middle.get("Siconos"), best[0] if best else "–"


def problem_files(bench: Bench) -> list[Path]:
    if bench.quick:
        pile = bench.work / "pile.hdf5"
        pipe(["ccp-init", "sediment", "count=15", f"seed={bench.seed}"], ["ccp-run", "-n", 200],
             ["ccp-collide"], ["ccp-assemble"], ["ccp-export", "-o", pile])
        return [pile]
    folder = os.environ.get("FCLIB_PROBLEMS", ROOT.parent / "shared" / "fclib")
    return sorted(Path(folder).glob("*.hdf5"))


def measure(bench: Bench) -> None:
    files = problem_files(bench)
    if not files:
        bench.warn("There are no FCLIB problems: set FCLIB_PROBLEMS to a folder of them.")
        return
    siconos = programs.peer(bench, "Siconos", programs.siconos)
    rows, ratios, solved = [], [], 0
    for path in files:
        say(f"fclib: {path.stem}")
        problem = load(bench, path)
        residual = our_residual(bench, problem)
        ours, theirs, solver = race(bench, path.stem, problem, siconos)
        solved += residual <= TOLERANCE
        if theirs and problem.mu.size >= FEWEST_CONTACTS:
            ratios.append(theirs / ours)
        rows.append((path.stem, str(problem.mu.size), f"{residual:.1e}", f"{1e3 * ours:.3g}",
                     solver, f"{1e3 * theirs:.3g}" if theirs else "–",
                     f"{theirs / ours:.2g}" if theirs else "–"))
    bench.report.check("FCLIB: `auto` reaches a Coulomb residual of 1e-8",
                       f"{solved} of {len(files)}", "all", solved == len(files))
    bench.report.measure(
        "FCLIB: speed against Siconos's best solver for each, geometric mean",
        statistics.geometric_mean(ratios) if ratios else None, at_least(3),
        f"{len(ratios)} problems of {FEWEST_CONTACTS} contacts or more",
        "" if solved == len(files) else "not all were solved")
    bench.report.detail(
        "FCLIB", f"`ccp-solve {' '.join(OPTIONS)}` on one thread. Times are medians, of the solve "
        f"alone. Siconos's is the fastest of {', '.join(SOLVERS)} to meet the same residual within "
        f"{LONGEST:g} s.",
        ("problem", "contacts", "residual", "auto (ms)", "Siconos's best", "its ms", "ratio"), rows)
