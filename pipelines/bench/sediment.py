"""The sediment scene in ccp and in its peers, from one start, with every end state judged."""
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import engines
import frames
import plot
import process
import programs
import starts
from columns import read_columns
from context import HERE, STEPS, Bench
from judge import FINE, ORDINARY, STATE, Level, Quality, judge
from process import Failure, Word, say
from report import Target, at_least, at_most

ORDINARY_OPTION = "--tol 2"
PLOTTED_OPTIONS = ("--tol 0.5", "--tol 0.002")
PIPELINE = "ccp-collide | ccp-assemble | ccp-solve | ccp-integrate"

DEFAULT = "`ccp-run`"
LOOSE = f"`ccp-run {ORDINARY_OPTION}`"
COULOMB = "`ccp-run --model coulomb`"
LOOP = "`ccp-loop` pipeline"
# One stage may read while another writes, so the pipeline can gain from a second core.
PINNED_LOOP = "`ccp-loop` pipeline held to one core"
CHRONO_ORDINARY, CHRONO_FINE, LIGGGHTS = "Chrono ordinary", "Chrono fine", "LIGGGHTS"


@dataclass
class Run:
    """An engine at one setting and thread count."""
    name: str
    threads: int
    go: Callable[[Path, int], float]  # writes the end state there, and returns the seconds
    final: Path
    point: tuple[str, str] | None = None  # its series and label in the plot
    samples: list[float] = field(default_factory=list)

    def take_sample(self) -> None:
        self.samples.append(self.go(self.final, self.threads))

    def seconds(self) -> float:
        return statistics.median(self.samples)


Results = dict[tuple[str, int], tuple[Run, Quality]]


def driver(start: Path, options: str = "") -> list[Word]:
    return ["ccp-run", "-n", STEPS, "-i", start, *options.split()]


def our_runs(start: Path) -> list[Run]:
    def go(command: list[Word], final: Path, threads: int) -> float:
        return process.wall_seconds(*command, "-o", final, threads=threads)

    loop: list[Word] = ["ccp-loop", "-n", STEPS, "-i", start, PIPELINE]
    cases: list[tuple[str, list[Word], tuple[int, ...], tuple[str, str] | None]] = [
        (DEFAULT, driver(start), (1, 2), ("ccp", "default")),
        (LOOSE, driver(start, ORDINARY_OPTION), (1, 2), ("ccp", ORDINARY_OPTION)),
        (COULOMB, driver(start, "--model coulomb"), (1, 2), ("ccp, coulomb", "")),
        (LOOP, loop, (1, 2), None),
        (PINNED_LOOP, process.on_one_core(loop), (1,), None),
        *((f"`ccp-run {option}`", driver(start, option), (1,), ("ccp", option))
          for option in PLOTTED_OPTIONS if option != ORDINARY_OPTION),
    ]
    return [Run(name, threads, partial(go, command), start.with_name(f"{i}-{threads}.ccp"), point)
            for i, (name, command, counts, point) in enumerate(cases) for threads in counts]


def peer_runs(bench: Bench, start: Path) -> list[Run]:
    runs = []
    if chrono := programs.peer(bench, "Chrono", programs.chrono):
        for name, settings, label, threads in (
                (CHRONO_ORDINARY, engines.CHRONO_ORDINARY, "ordinary", 1),
                (CHRONO_FINE, engines.CHRONO_FINE, "fine", 1),
                (CHRONO_ORDINARY, engines.CHRONO_ORDINARY, "ordinary", 2)):
            runs.append(Run(name, threads, partial(engines.chrono, chrono, settings, start),
                            start.with_name(f"chrono-{label}-{threads}.csv"), ("Chrono", label)))
    if liggghts := programs.peer(bench, LIGGGHTS, programs.liggghts):
        runs += [Run(LIGGGHTS, ranks, partial(engines.liggghts, liggghts, start),
                     start.with_name(f"liggghts-{ranks}.csv"), (LIGGGHTS, "")) for ranks in (1, 2)]
    return runs


def take_samples(bench: Bench, ours: list[Run], peers: list[Run]) -> None:
    """Ours run once a round. The peers run once in all, spread between the rounds."""
    rounds = bench.rounds(7)
    for turn in range(rounds):
        say(f"sediment: ccp, round {turn + 1} of {rounds}")
        for run in ours:
            run.take_sample()
        for run in peers[len(peers) * turn // rounds:len(peers) * (turn + 1) // rounds]:
            say(f"sediment: {run.name}, {on(run.threads)}")
            try:
                run.take_sample()
            except Failure as failure:
                bench.warn(f"{run.name}, {on(run.threads)}, failed: {failure}")


def watch(start: Path, options: str) -> tuple[str, float]:
    """An untimed run that judges every step. Returns its last hash, and its worst overlap."""
    every_step = start.with_name("every-step.ccp")
    process.call(*driver(start, options), "--every", 1, "--compress", "none", "-o", every_step,
                 threads=2)
    verdict = process.pipe(["ccp-export", every_step], [sys.executable, "-B", HERE / "judge.py"])
    if process.field(verdict, "steps") != STEPS:
        raise Failure(f"the judge did not see all {STEPS} steps")
    last_hash = frames.content_hash(every_step)
    every_step.unlink()
    return last_hash, process.field(verdict, "peak_overlap")


def judge_runs(bench: Bench, start: Path, count: int, ours: list[Run], peers: list[Run]) -> Results:
    say("sediment: judging")
    peaks = dict(watch(start, options) for options in ("", "--model coulomb"))
    results: Results = {}
    for run in ours:
        peak = peaks.get(frames.content_hash(run.final))
        quality = replace(judge(read_columns(frames.export(run.final), STATE)), peak_overlap=peak)
        results[run.name, run.threads] = run, quality
    for run in peers:
        state = read_columns(run.final, STATE)
        if len(state) == count:
            results[run.name, run.threads] = run, judge(state)
        else:
            bench.warn(f"{run.name}, {on(run.threads)}, lost {count - len(state)} spheres")
    return results


def on(threads: int) -> str:
    return "one thread" if threads == 1 else "two threads"


def shortfall(run: Run, quality: Quality, level: Level) -> str:
    if level == FINE and quality.peak_overlap is None:
        return f"{run.name} ends with other bytes than the run that was judged at every step"
    return "" if quality.reaches(level) else f"{run.name} is short of {level.name} quality"


def compare(bench: Bench, results: Results, ours: str, level: Level, other: str, threads: int,
            target: Target) -> None:
    """A minimum is a speed-up over the other, and a maximum a share of its time."""
    run, quality = results[ours, threads]
    relation = "speed against" if target.is_minimum else "time against"
    what = f"sediment, {on(threads)}: {ours} at {level.name} quality, {relation} {other}"
    if (other, threads) not in results:
        bench.report.measure(what, None, target, f"{run.seconds():.3g} s")
        return
    ratio = run.seconds() / results[other, threads][0].seconds()
    bench.report.measure(what, 1 / ratio if target.is_minimum else ratio, target,
                         f"{run.seconds():.3g} s, {results[other, threads][0].seconds():.3g} s",
                         shortfall(run, quality, level))


def report_targets(bench: Bench, results: Results) -> None:
    for name in (DEFAULT, COULOMB):
        run, quality = results[name, 1]
        bench.report.check(f"sediment: quality of {name}", quality.level(), FINE.name,
                           not shortfall(run, quality, FINE))
    for ours, level, other, counts, target in (
            (DEFAULT, FINE, CHRONO_FINE, (1,), at_least(100)),
            (DEFAULT, FINE, CHRONO_ORDINARY, (1, 2), at_least(30)),
            (DEFAULT, FINE, LIGGGHTS, (1, 2), at_least(12)),
            (LOOSE, ORDINARY, CHRONO_ORDINARY, (1, 2), at_least(60)),
            (DEFAULT, ORDINARY, CHRONO_ORDINARY, (1, 2), at_least(10)),
            (LOOP, ORDINARY, CHRONO_ORDINARY, (1, 2), at_least(5)),
            (COULOMB, FINE, DEFAULT, (1, 2), at_most(1.5)),
            (LOOP, FINE, DEFAULT, (1,), at_most(2))):
        for threads in counts:
            compare(bench, results, ours, level, other, threads, target)


def percent(fraction: float | None) -> str:
    return "–" if fraction is None else f"{100 * fraction:.2g}%"


def report_runs(bench: Bench, results: Results, count: int) -> None:
    rows = []
    for run, quality in results.values():
        case = f"sediment, {run.name}, {on(run.threads)}"
        bench.report.record(case, "seconds", *run.samples)
        for name, value in quality.figures().items():
            bench.report.record(case, name, value)
        rows.append([run.name, str(run.threads), f"{run.seconds():.3g}",
                     percent(quality.mean_overlap), percent(quality.max_overlap),
                     percent(quality.peak_overlap), f"{quality.mean_z:.4f}",
                     f"{quality.rms_speed:.2g}", f"{quality.escaped:g}", quality.level()])
    bench.report.detail(
        "Sediment",
        f"{count:,} spheres, {STEPS} steps. Our time is the median wall time of the whole process; "
        "a peer's is that of its stepping loop, run once. Overlaps are in radii, from positions. "
        "Where the worst of any step is not given, the level is that of the end state.\n\n"
        f"- {CHRONO_ORDINARY}: PSOR with warm starts, `{engines.CHRONO_ORDINARY}`\n"
        f"- {CHRONO_FINE}: the same with `{engines.CHRONO_FINE.split()[0]}`\n"
        f"- {LIGGGHTS}: Hertz-Mindlin, an MPI rank for a thread, `{engines.LIGGGHTS}`",
        ("engine", "threads", "seconds", "mean overlap", "worst overlap", "worst of any step",
         "mean z (m)", "rms speed (m/s)", "escaped", "level"), rows)


def measure(bench: Bench) -> None:
    count = bench.size(10_000, 300)
    table, start = starts.write(bench.work / "sediment", starts.sediment(count, bench.seed),
                                "sediment", f"count={count}")
    ours, peers = our_runs(start), peer_runs(bench, table)
    take_samples(bench, ours, peers)
    results = judge_runs(bench, start, count, ours, [run for run in peers if run.samples])
    report_targets(bench, results)
    report_runs(bench, results, count)
    plot.draw(bench.output / "time-accuracy.png", f"{count:,} spheres, {STEPS} steps, one thread",
              [plot.Point(*run.point, quality.mean_overlap, run.seconds())
               for run, quality in results.values() if run.point and run.threads == 1])
