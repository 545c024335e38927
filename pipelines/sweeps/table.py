"""One table of all the cases. Their columns may differ, and are matched by name."""
from dataclasses import dataclass

from . import sheets
from .cases import Case
from .folder import Folder


@dataclass
class Table:
    parameters: dict[str, str]  # each one's heading, and its name
    remarks: list[str]
    columns: list[str]
    series: list[list[dict[str, str]]]  # each case's rows, by heading

    def csv(self) -> str:
        headings = [*self.parameters, *self.remarks, *self.columns]
        rows = [dict(zip(headings, headings)), *(row for rows in self.series for row in rows)]
        cells = ([sheets.guard(row.get(heading, "")) for heading in headings] for row in rows)
        return "".join(map(sheets.line, cells)) if self.series else ""


def last_frame(records: list[dict[str, str]]) -> list[dict[str, str]]:
    """A profile has a row for each slice, and residence times belong to the whole run."""
    if not records or "exit_time" in records[0]:
        return records
    if "step" not in records[0]:
        return records[-1:]
    return [record for record in records if record["step"] == records[-1]["step"]]


def merge(cases: list[Case], folder: Folder, file: str, all_rows: bool) -> Table:
    """Of the file of that name that each case has."""
    columns: dict[str, None] = {}
    series = []
    for case in cases:
        header, *rows = sheets.rows((folder.of(case) / file).read_bytes()) or [[]]
        columns.update(dict.fromkeys(header))
        records = [dict(zip(header, cells)) for cells in rows]
        series.append(records if all_rows else last_frame(records))
    settings, remarks = (cases[0].settings, cases[0].remarks) if cases else ({}, {})
    names = settings | remarks
    headings: dict[str, str] = {}
    for name in names:
        heading = name
        while heading in columns or heading in headings or (heading != name and heading in names):
            heading = ("param_" if name in settings else "remark_") + heading
        headings[heading] = name
    for case, records in zip(cases, series):
        cells = case.settings | case.remarks
        for record in records:
            record.update({heading: cells[name] for heading, name in headings.items()})
    parameters = {heading: name for heading, name in headings.items() if name in settings}
    others = [heading for heading in headings if heading not in parameters]
    return Table(parameters, others, list(columns), series)
