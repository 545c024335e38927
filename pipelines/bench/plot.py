"""Draws time against accuracy with gnuplot."""
from dataclasses import dataclass
from pathlib import Path

from judge import FINE, ORDINARY
from process import call

# A shape and a colour for each series, which are told apart without colour too.
STYLES = {"ccp": (7, "#0072b2"), "ccp, coulomb": (6, "#0072b2"), "Chrono": (5, "#d55e00"),
          "LIGGGHTS": (9, "#009e73")}


@dataclass(frozen=True)
class Point:
    series: str
    label: str
    mean_overlap: float
    seconds: float


def script(name: str, title: str, points: list[Point]) -> str:
    # A logarithmic axis has no place for a bed with no overlap at all.
    points = sorted((p for p in points if p.mean_overlap > 0), key=lambda p: p.mean_overlap)
    percents = [100 * item.mean_overlap for item in points] + [100 * FINE.mean_overlap,
                                                               100 * ORDINARY.mean_overlap]
    times = [point.seconds for point in points]
    lines = [
        "set terminal pngcairo size 880,560 font 'sans,11' noenhanced",
        f"set output '{name}'",
        f"set title 'Sediment: {title}'",
        "set xlabel 'mean overlap at the end (% of the radius)'",
        "set ylabel 'time (s)'",
        "set logscale xy; set format xy '%g'; set grid linecolor '#d0d0d0'",
        "set key top left reverse Left box width 1",
        f"set xrange [{min(percents) / 2}:{max(percents) * 2.5}]",
        f"set yrange [{min(times) / 4}:{max(times) * 3}]",
    ]
    for level in (FINE, ORDINARY):
        x = 100 * level.mean_overlap
        lines += [f"set arrow from {x}, graph 0 to {x}, graph 1 nohead dashtype 2",
                  f"set label '{level.name} limit' at {x}, graph 0.97 right offset -0.7,0"]
    clauses = []
    for index, (series, (shape, colour)) in enumerate(STYLES.items()):
        own = [point for point in points if point.series == series]
        if not own:
            continue
        lines += [f"$series{index} << END",
                  *(f"{100 * point.mean_overlap} {point.seconds}" for point in own), "END"]
        # Neighbours' labels go above and below by turns, so that they do not collide.
        lines += [f"set label '{point.label}' at {100 * point.mean_overlap}, {point.seconds} "
                  f"right offset 0.5,{(1.1, -1.1)[i % 2]} textcolor '{colour}' "
                  "font ',10'" for i, point in enumerate(own)]
        clauses.append(f"$series{index} with linespoints pointtype {shape} pointsize 1.5 "
                       f"linecolor '{colour}' title '{series}'")
    return "\n".join([*lines, "plot " + ", ".join(clauses), ""])


def draw(picture: Path, title: str, points: list[Point]) -> None:
    """The script stays beside the picture, for redrawing it."""
    source = picture.with_suffix(".gp")
    source.write_text(script(picture.name, title, points))
    call("gnuplot", source.name, folder=picture.parent)
