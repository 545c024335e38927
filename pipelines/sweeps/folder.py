"""The results folder. Nothing in it is written or removed but the files named here."""
import fcntl
import json
import os
import signal
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from . import sheets
from .cases import Case
from .errors import Failure
from .inputs import CONTENT, Snapshot
from .outputs import Output

DESCRIPTION, TABLE, JOBS, CASES = "sweep.json", "table.csv", "jobs.csv", "cases"
SETTINGS, FRAMES, HISTORY = "settings.csv", "frames.ccp", "history.csv"
# What run-case leaves, in the order to copy it: the status vouches for the rest.
RESULTS = ("stats.csv", "log", FRAMES, HISTORY, "status")


def files_in(path: Path) -> list[Path]:
    """All that is there already, and that a sweep might write."""
    of_cases = [each for each in path.glob(f"{CASES}/*/*") if each.name in (SETTINGS, *RESULTS)]
    return [path / DESCRIPTION, path / TABLE, path / JOBS, *of_cases]


def replace(path: Path, text: str) -> None:
    with Output(path) as output:
        output.commit(os.fsencode(text))


def lines(path: Path) -> list[str]:
    return os.fsdecode(path.read_bytes()).splitlines() if path.exists() else []


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.cases = path.absolute() / CASES
        path.mkdir(parents=True, exist_ok=True)
        # The jobs inherit this, so the lock lasts as long as any of them does.
        self.lock = os.open(path, os.O_RDONLY)
        try:
            fcntl.flock(self.lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Failure(1, f"another sweep is running in {self.path}") from None

    def claim(self, description: dict[str, object], snapshot: Snapshot, resume: bool) -> None:
        try:
            former = json.loads((self.path / DESCRIPTION).read_bytes())
        except (FileNotFoundError, ValueError):
            former = None
        if isinstance(former, dict) and former.keys() == description.keys():
            for key, value in description.items():
                if former[key] != value:
                    what = f"content of {snapshot.changed(former[key])}" if key == CONTENT else key
                    raise Failure(
                        1, f"{self.path} holds a sweep that differs in {what}: choose another --dir"
                    )
            if not resume:
                raise Failure(1, f"{self.path} already holds this sweep: add --resume")
            return
        for name in DESCRIPTION, TABLE, JOBS, CASES:
            if os.path.lexists(self.path / name):
                raise Failure(1, f"{self.path / name} is in the way: choose another --dir")
        replace(self.path / DESCRIPTION, json.dumps(description, indent=1) + "\n")

    def of(self, case: Case) -> Path:
        return self.cases / case.name

    def prepare(self, case: Case, unwanted: list[str]) -> None:
        """Clears what an earlier try left. A file that this sweep never writes is the user's."""
        self.of(case).mkdir(parents=True, exist_ok=True)
        for name in reversed(RESULTS):
            if name not in unwanted:
                (self.of(case) / name).unlink(missing_ok=True)
        rows = [case.settings.keys(), case.settings.values()]
        text = "".join(sheets.line(map(sheets.guard, row)) for row in rows)
        (self.of(case) / SETTINGS).write_bytes(os.fsencode(text))

    def reword_log(self, case: Case, reword: Callable[[str], str]) -> None:
        path = self.of(case) / "log"
        if path.exists():
            path.write_bytes(os.fsencode(reword(os.fsdecode(path.read_bytes()))))

    def statuses(self, case: Case) -> list[tuple[str, int]]:
        """Each tool's exit status, or nothing if the case did not come to its end."""
        pairs = (line.partition(" ") for line in lines(self.of(case) / "status"))
        return [(tool, int(status) if status.isdecimal() else 1) for tool, _, status in pairs]

    def finished(self, case: Case) -> bool:
        stats = self.of(case) / "stats.csv"
        succeeded = {status for _, status in self.statuses(case)} == {0}
        return succeeded and stats.exists() and stats.stat().st_size > 0

    def log(self, case: Case) -> list[str]:
        return lines(self.of(case) / "log")

    def cause(self, case: Case) -> str:
        """The last words of the first tool to fail; those before it die of the broken pipe."""
        log, statuses = self.log(case), self.statuses(case)
        for tool, status in statuses:
            if status in (0, 128 + signal.SIGPIPE):
                continue
            if status > 128:
                return f"{tool} was killed by signal {status - 128}"
            said = [line for line in log if f"{tool}:" in line]
            return said[-1] if said else f"{tool} ended with status {status}"
        if statuses:
            return "ccp-stats printed nothing"
        return log[-1] if log else "it was killed, or never started"

    def log_job(self, case: Case, host: str, start: float, seconds: float) -> None:
        when = datetime.fromtimestamp(start).astimezone().isoformat(timespec="seconds")
        result = ["done", ""] if self.finished(case) else ["failed", self.cause(case)]
        row = [case.name, str(case), host, when, f"{seconds:.3f}", *result]
        with open(self.path / JOBS, "ab") as file:
            if file.tell() == 0:
                file.write(b"case,settings,host,start,seconds,result,cause\n")
            file.write(os.fsencode(sheets.line(map(sheets.guard, row))))

    def keep_table(self, text: str) -> None:
        replace(self.path / TABLE, text)
