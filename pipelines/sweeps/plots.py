"""Sorts the table into curves, for draw-curves."""
import os
import subprocess
from pathlib import Path

from . import sheets
from .arguments import Options
from .errors import Failure
from .table import Table

Row = dict[str, str]


def curves_of(table: Table, x: str, varying: list[str]) -> dict[str, list[Row]]:
    """Against a parameter, a case is one point; against anything else, a curve of its own."""
    curves: dict[str, list[Row]] = {}
    for rows in filter(None, table.series):
        label = ", ".join(
            f"{table.parameters[other]}={rows[0][other] or 'default'}"
            for other in varying
            if other != x
        )
        curves.setdefault(label, []).extend(rows[-1:] if x in table.parameters else rows)
    return curves


def number(cell: str) -> str:
    return cell if sheets.NUMBER.fullmatch(cell) else "NaN"


def draw(table: Table, options: Options, work: Path) -> bytes:
    firsts = [rows[0] for rows in table.series if rows]
    varying = [each for each in table.parameters if len({row[each] for row in firsts}) > 1]
    x = options.x or ("time" if options.all_rows else (varying or list(table.parameters))[-1])
    headings = [*table.parameters, *table.columns]
    for name in x, *options.y:
        if name not in headings:
            raise Failure(1, f"no column '{name}' to plot: the table has {', '.join(headings)}")
    # Values such as 1/3 are not numbers to gnuplot, so they are spaced evenly and named.
    values = list(dict.fromkeys(row[x] for row in firsts)) if x in table.parameters else []
    tics = [] if all(map(sheets.NUMBER.fullmatch, values)) else values

    def abscissa(row: Row) -> str:
        return str(tics.index(row[x])) if tics else number(row.get(x, ""))

    words = [f"x:{x}", *(f"y:{y}" for y in options.y), *(f"tic:{t or 'default'}" for t in tics)]
    words.append("style:" + ("lines" if options.all_rows and not values else "linespoints pt 7"))
    for k, (label, rows) in enumerate(curves_of(table, x, varying).items()):
        if values:
            rows.sort(key=lambda row: float(abscissa(row)))
        points = [["x", *(f"y{panel}" for panel in range(len(options.y)))]]
        points += [[abscissa(row), *(number(row.get(y, "")) for y in options.y)] for row in rows]
        (work / f"curve-{k}.csv").write_text("".join(map(sheets.line, points)))
        words.append(f"curve:{label}")
    title = " + ".join(os.path.basename(path) for path in (options.bed, options.scene) if path)
    script = Path(__file__).resolve().with_name("draw-curves")
    drawn = subprocess.run([script, title, *words], cwd=work, capture_output=True)
    if drawn.returncode:
        last_words = os.fsdecode(drawn.stderr).strip().rpartition("\n")[2]
        raise Failure(1, f"gnuplot could not draw {options.plot}: {last_words}")
    return (work / "plot.png").read_bytes()
