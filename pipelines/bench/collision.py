"""Collision detection from cold, on clouds of equal and of very unequal spheres."""
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import programs
import starts
from columns import read_columns
from context import RADIUS, Bench
from judge import count_overlapping_pairs
from process import call, compute_seconds, field, medians, pipe, take_turns
from report import at_least, at_most

EQUAL = "equal sizes"
BULLET = "equal sizes, Bullet"
MIXES = {"1:100 sizes, log-uniform, and a stray": starts.log_uniform,
         "1:100 sizes, equal volume an octave, and a stray": starts.equal_volume_by_octave}


def our_gaps(frame: Path) -> tuple[int, int]:
    """The number of our contacts, and of those that overlap."""
    table = frame.with_name("contacts.csv")
    pipe(["ccp-collide", "-i", frame], ["ccp-export", "--table", "contacts", "-o", table])
    gaps = read_columns(table, ("gap",))
    table.unlink()
    return len(gaps), np.count_nonzero(gaps < 0)


def measure(bench: Bench) -> None:
    count = bench.size(200_000, 3000)
    clouds = {EQUAL: starts.cloud([RADIUS] * count, bench.seed)}
    clouds |= {name: starts.mixed_cloud(count, mix, bench.seed) for name, mix in MIXES.items()}
    timers: dict[str, Callable[[], float]] = {}
    tables, contacts, pairs, expected = {}, {}, {}, {}
    for index, (name, spheres) in enumerate(clouds.items()):
        tables[name], frame = starts.write(bench.work / f"cloud{index}", spheres, "cloud",
                                           f"least_radius={min(s[3] for s in spheres)}")
        timers[name] = partial(compute_seconds, "ccp-collide", frame)
        contacts[name], pairs[name] = our_gaps(frame)
        expected[name] = count_overlapping_pairs(np.array(spheres))
    if bullet := programs.peer(bench, "Bullet", programs.bullet):
        run_bullet = partial(call, bullet, tables[EQUAL], "fat=0")
        timers[BULLET] = lambda: field(run_bullet(), "seconds")
        contacts[BULLET] = pairs[BULLET] = int(field(run_bullet(), "pairs"))
        expected[BULLET] = expected[EQUAL]
    samples = take_turns(timers, bench.rounds(5))
    seconds = medians(samples)

    def compare(what: str, name: str) -> None:
        target = at_least(15) if name == BULLET else at_most(3)
        if name not in seconds:
            bench.report.measure(what, None, target, f"{seconds[EQUAL]:.3g} s")
            return
        first, second = (EQUAL, name) if name == BULLET else (name, EQUAL)
        agree = all(pairs[case] == expected[case] for case in (EQUAL, name))
        bench.report.measure(what, seconds[name] / seconds[EQUAL], target,
                             f"{seconds[first]:.3g} s, {seconds[second]:.3g} s",
                             "" if agree else "the counts of pairs differ")

    compare(f"collision, {count:,} spheres: speed against Bullet", BULLET)
    for name in MIXES:
        compare(f"collision, {name}: time against equal sizes", name)
    for name in timers:
        bench.report.record(f"collision, {name}", "seconds", *samples[name])
        bench.report.record(f"collision, {name}", "contacts", contacts[name])
        bench.report.record(f"collision, {name}", "overlapping pairs", pairs[name])
    bench.report.detail(
        "Collision detection",
        f"{count:,} spheres at random, whose volumes sum to {starts.CLOUD_FRACTION:.0%} of their "
        f"cube's; a stray is {starts.STRAY_DISTANCE:,.0f} box lengths away. One thread, from cold, "
        "without reading or writing. Our contacts include the near misses that a step needs; "
        "Bullet, in double precision with no margins, finds only overlaps.",
        ("cloud", "seconds", "contacts", "overlapping pairs", "pairs by SciPy"),
        [[name, f"{seconds[name]:.3g}", f"{contacts[name]:,}", f"{pairs[name]:,}",
          f"{expected[name]:,}"] for name in timers])
