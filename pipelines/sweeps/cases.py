"""The cases of a sweep: the rows of a file, crossed with a grid."""
import itertools
import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from .arguments import Options
from .errors import Failure, say
from .inputs import Snapshot

# Headings under which even numbers are no values. A table's index has none.
REMARK = re.compile(
    r"(.*[\W_])?(note|remark|comment|label|description|date|name|id|measured|expected)s?([\W_].*)?"
    r"|(case|run|test|trial|experiment|sample|specimen|batch)?[ _]?(|#|no\.?|nr\.?|number|index)",
    re.IGNORECASE | re.DOTALL,
)
DATE_OR_TIME = re.compile(r"\d+([-/.])\d+\1\d\d|\d:\d\d")
# A word of arithmetic: not an exponent, nor a function's name.
WORD = re.compile(r"(?<![\w.])[^\W\d]\w*(?![\w(])")
# The share of letters that a heading has in common with the name that it was meant for.
MISSPELT = 0.75


@dataclass
class Case:
    name: str
    settings: dict[str, str]  # Every case has every parameter; an empty one keeps its default.
    remarks: dict[str, str]

    def words(self) -> list[str]:
        return [f"{name}={value}" for name, value in self.settings.items() if value]

    def __str__(self) -> str:
        return " ".join(self.words()) or f"case {self.name}"


def is_value(cell: str, names: list[str]) -> bool:
    is_arithmetic = re.search(r"\w", cell) and set(WORD.findall(cell)) <= {"pi", *names}
    return bool(is_arithmetic) and not DATE_OR_TIME.search(cell)


def check_remarks(
    path: str, heading: str, cells: list[str], params: list[str], keys: list[str]
) -> None:
    """A column that names no parameter may be meant for one, and would then be ignored."""
    values = [cell for cell in cells if is_value(cell, params)]
    if not heading:
        counts = [[str(k) for k in range(first, first + len(cells))] for first in (0, 1)]
        if values and cells not in counts:
            raise Failure(1, f"{path}: '{values[0]}' is under no heading")
    elif any(cells) and not REMARK.fullmatch(heading):
        likeness, nearest = max(
            (SequenceMatcher(None, heading.lower(), name.lower()).ratio(), name)
            for name in params + keys
        )
        # Only the keys of ccp-edit take words.
        is_misspelt = likeness >= MISSPELT and (values or nearest in keys)
        if is_misspelt or 2 * len(values) > sum(map(bool, cells)):
            raise Failure(
                1,
                f"{path}: '{heading}' is no parameter (the nearest is '{nearest}'): "
                "if it holds remarks, start its heading with 'note'",
            )
        say(f"{path}: '{heading}' is no parameter, and is kept as a remark")


def read(options: Options, snapshot: Snapshot) -> list[tuple[dict[str, str], dict[str, str]]]:
    """Each row's settings and remarks."""
    path, copy = options.cases, snapshot.copy(options.cases)
    keys = snapshot.keys()
    units = snapshot.params | dict.fromkeys(keys, "SI")
    if not units:
        raise Failure(1, f"{options.scene} has no params for {path} to set")
    command = ["ccp-import", *(f"--param={name} ({unit})" for name, unit in units.items())]
    command += ["--encoding", options.encoding] if options.encoding else []
    header, *rows = snapshot.ask([*command, str(snapshot.folder / copy)])
    if not rows:
        raise Failure(1, f"{path}: expected a row for each case under the header")
    for at, heading in enumerate(header):
        if heading and header.count(heading) > 1:
            raise Failure(1, f"{path}: '{heading}' is given twice")
        if heading not in units:
            check_remarks(path, heading, [row[at] for row in rows], list(snapshot.params), keys)
    settings = [heading for heading in header if heading in units]
    remarks = [heading for heading in header if heading and heading not in units]
    records = [dict(zip(header, row)) for row in rows]
    return [({n: each[n] for n in settings}, {n: each[n] for n in remarks}) for each in records]


def cross(options: Options, snapshot: Snapshot) -> list[Case]:
    grid = options.grid
    rows = read(options, snapshot) if options.cases else [({}, {})]
    for name in grid:
        if any(name in part for part in rows[0]):
            raise Failure(2, f"'{name}' is given twice: {options.cases} has it too")
    points = [dict(zip(grid, values)) for values in itertools.product(*grid.values())]
    every = [(settings | point, remarks) for settings, remarks in rows for point in points]
    digits = len(str(len(every)))
    return [Case(f"{number:0{digits}}", *each) for number, each in enumerate(every, 1)]
