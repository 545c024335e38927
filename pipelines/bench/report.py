"""Collects figures, holds them to their targets, and writes them as Markdown and CSV."""
import csv
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Target:
    limit: float
    is_minimum: bool
    unit: str

    def is_met(self, figure: float) -> bool:
        return figure >= self.limit if self.is_minimum else figure <= self.limit

    def show(self, figure: float) -> str:
        """Three digits, or as many as keep a miss from reading as the limit itself."""
        digits = 3
        while self.is_met(float(f"{figure:.{digits}g}")) != self.is_met(figure):
            digits += 1
        return f"{float(f'{figure:.{digits}g}'):,.15g}{self.unit}"

    def __str__(self) -> str:
        return f"{'≥' if self.is_minimum else '≤'} {self.limit:,g}{self.unit}"


def at_least(limit: float, unit: str = "×") -> Target:
    return Target(limit, True, unit)


def at_most(limit: float, unit: str = "×") -> Target:
    return Target(limit, False, unit)


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |\n"

    return line(header) + "|---" * len(header) + "|\n" + "".join(map(line, rows))


@dataclass
class Report:
    preamble: str
    rows: list[tuple[str, str, str, str]] = field(default_factory=list)
    details: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    figures: list[tuple[str, str, int, float]] = field(default_factory=list)

    def measure(self, what: str, figure: float | None, target: Target, detail: str = "",
                fault: str = "") -> None:
        """A figure of None was not measured. A fault voids the figure, however good it is."""
        if figure is None:
            self.rows.append((what, detail or "–", str(target), "not measured"))
            return
        verdict = f"**no**: {fault}" if fault else "yes" if target.is_met(figure) else "**no**"
        shown = target.show(figure) + (f" ({detail})" if detail else "")
        self.rows.append((what, shown, str(target), verdict))
        self.record(what, target.unit.strip(), figure)

    def check(self, what: str, found: str, wanted: str, is_met: bool) -> None:
        self.rows.append((what, found, wanted, "yes" if is_met else "**no**"))

    def record(self, case: str, quantity: str, *samples: float) -> None:
        self.figures += [(case, quantity, i, value) for i, value in enumerate(samples, 1)]

    def detail(self, title: str, text: str, header: Sequence[str],
               rows: Iterable[Sequence[str]]) -> None:
        self.details.append(f"## {title}\n\n{text}\n\n{markdown_table(header, rows)}")

    def markdown(self) -> str:
        parts = [f"# Benchmark\n\n{self.preamble}\n",
                 markdown_table(("what", "measured", "target", "met"), self.rows)]
        if self.notes:
            parts.append("".join(f"- {note}\n" for note in dict.fromkeys(self.notes)))
        return "\n".join(parts + self.details)

    def write(self, folder: Path) -> None:
        (folder / "report.md").write_text(self.markdown(), encoding="utf-8")
        with open(folder / "figures.csv", "w", newline="", encoding="utf-8") as file:
            csv.writer(file, lineterminator="\n").writerows(
                [("case", "quantity", "sample", "value"), *self.figures])
