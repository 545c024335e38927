"""The sediment scene at large sizes: threads, time a body, memory, and a sweep's bandwidth."""
import os
from functools import partial
from pathlib import Path

import frames
import programs
from columns import read_columns
from context import STEPS, Bench
from judge import STATE, judge
from process import (Word, call, compute_seconds, field, medians, say, seconds_and_peak_bytes,
                     seconds_side_by_side, take_turns, wall_seconds)
from report import at_least, at_most

# Both come before the 50th sweep, after which the solver rebuilds the velocities.
FEW_SWEEPS, MANY_SWEEPS = 5, 45


def sweep_bytes(bodies: int, contacts: int) -> int:
    """What a single-precision sweep of `auto` must move to and from memory, by its data layout.

    Padding and second visits to a body are left out, which can only understate our bandwidth.
    """
    contact_reads = 8 + 32 + 24  # two body numbers; normal, r, arm and friction; two impulses
    contact_writes = 12  # the new impulse
    body_reads, body_writes = 64, 32  # two records of velocities, for the momentum; the new one
    return contacts * (contact_reads + contact_writes) + bodies * (body_reads + body_writes)


def settling(bench: Bench, count: int) -> list[Word]:
    """The command, less its output, that runs the whole scene."""
    start = bench.work / f"start-{count}.ccp"
    if not start.exists():
        call("ccp-init", "sediment", f"count={count}", f"seed={bench.seed}", "-o", start, threads=2)
    return ["ccp-run", "-n", STEPS, "-i", start]


def measure_threads(bench: Bench) -> None:
    count = bench.size(100_000, 1000)
    command = settling(bench, count)
    ends = {threads: bench.work / f"threads-{threads}.ccp" for threads in (1, 2)}
    timers = {f"--threads {threads}": partial(wall_seconds, *command, "-o", end, threads=threads)
              for threads, end in ends.items()}
    # Cores that share a cache or a physical core cannot double any program's speed.
    timers["two runs at once"] = partial(seconds_side_by_side, [*command, "-o", os.devnull], 2)
    samples = take_turns(timers, bench.rounds(3))
    for name, values in samples.items():
        bench.report.record(f"{count} spheres, {name}", "seconds", *values)
    one, two, both = medians(samples).values()
    same = frames.content_hash(ends[1]) == frames.content_hash(ends[2])
    bench.report.measure(f"two threads against one, {count:,} spheres", one / two, at_least(1.8),
                         f"{two:.3g} s, {one:.3g} s; two separate runs gain {2 * one / both:.3g}×",
                         "" if same else "the results differ")


def measure_growth(bench: Bench, counts: tuple[int, int, int]) -> Path:
    """Returns the largest bed. The smallest size is timed before, between and after the others."""
    small, medium, large = counts
    samples: dict[int, list[float]] = {count: [] for count in counts}
    beds = {count: bench.work / f"bed-{count}.ccp" for count in counts}
    peaks = {}
    for count in (small, medium, small, large, small):
        say(f"million: {count:,} spheres")
        time, peaks[count] = seconds_and_peak_bytes(*settling(bench, count), "-o", beds[count])
        samples[count].append(time)

    seconds = medians(samples)
    cost = {count: 1e6 * seconds[count] / (count * STEPS) for count in counts}
    rows = []
    for count in counts:
        bench.report.record(f"growth, {count} spheres", "seconds", *samples[count])
        bench.report.record(f"growth, {count} spheres", "peak bytes", peaks[count])
        quality = judge(read_columns(frames.export(beds[count]), STATE))
        rows.append([f"{count:,}", f"{seconds[count]:.3g}", f"{cost[count]:.3g}",
                     f"{peaks[count] / 2**20:,.0f}", f"{100 * quality.mean_overlap:.2g}%",
                     f"{100 * quality.max_overlap:.2g}%", f"{quality.escaped:g}"])
    bench.report.measure(" → ".join(f"{count:,}" for count in counts)
                         + " spheres: growth of the time a body and step",
                         max(cost[medium], cost[large]) / cost[small], at_most(1.5),
                         " → ".join(f"{cost[count]:.3g}" for count in counts) + " µs")
    bench.report.measure(f"peak memory of the whole run, {large:,} spheres", peaks[large] / 2**30,
                         at_most(4, " GiB"))
    bench.report.detail(
        "Growth", f"`ccp-init sediment count=N`, then `ccp-run -n {STEPS}` on one thread.",
        ("spheres", "seconds", "µs a body and step", "peak MiB", "mean overlap", "worst overlap",
         "escaped"), rows)
    return beds[large]


def measure_memory(bench: Bench, bed: Path, count: int) -> None:
    _, peak = seconds_and_peak_bytes("ccp-run", "-n", 3, "-i", bed, "-o", bench.work / "next.ccp")
    bench.report.measure(f"memory a sphere in `ccp-run`, settled bed of {count:,}", peak / count,
                         at_most(1024, " bytes"))


def measure_sweep(bench: Bench, bed: Path, count: int) -> None:
    problem = frames.freeze(bed)
    contacts = frames.stats(problem)["contacts"]
    probe = programs.bandwidth(bench)
    solve = partial(compute_seconds, "ccp-solve", problem, "--precision", "single", "--tol", 0)
    few, many = f"seconds for {FEW_SWEEPS} sweeps", f"seconds for {MANY_SWEEPS} sweeps"
    ceiling = "bytes a second in place"
    samples = take_turns({
        few: partial(solve, "--max-iter", FEW_SWEEPS),
        many: partial(solve, "--max-iter", MANY_SWEEPS),
        ceiling: lambda: field(call(probe, bench.size(1024, 16)), "bytes_a_second"),
    }, bench.rounds(3))
    for quantity, values in samples.items():
        bench.report.record("sweep", quantity, *values)
    bench.report.record("sweep", "contacts", contacts)

    middle = medians(samples)
    seconds = (middle[many] - middle[few]) / (MANY_SWEEPS - FEW_SWEEPS)
    moved = sweep_bytes(count, contacts)
    what, target = f"a sweep at {count:,} spheres: share of the memory bandwidth", at_least(70, "%")
    if seconds > 0:
        bench.report.measure(what, 100 * moved / seconds / middle[ceiling], target,
                             f"{moved / seconds / 1e9:.3g} of {middle[ceiling] / 1e9:.3g} GB/s; "
                             f"{1e9 * seconds / contacts:.3g} ns a contact")
    else:
        bench.report.measure(what, None, target, "lost in the timing's noise")
    bench.report.measure("the same sweep: traffic a contact, its bodies included", moved / contacts,
                         at_most(160, " bytes"), f"counted from the layout; {contacts:,} contacts")


def measure_million(bench: Bench) -> None:
    counts = (100, 300, 2000) if bench.quick else (10_000, 100_000, 1_000_000)
    bed = measure_growth(bench, counts)
    measure_memory(bench, bed, counts[-1])
    measure_sweep(bench, bed, counts[-1])
