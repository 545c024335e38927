"""Reads frames through the tools."""
import json
from pathlib import Path
from typing import Any

from process import call, pipe


def stats(frame: Path) -> dict[str, Any]:
    row: dict[str, Any] = json.loads(call("ccp-stats", "--json", frame))
    return row


def export(frame: Path, table: str = "bodies") -> Path:
    path = frame.with_suffix(f".{table}.csv")
    call("ccp-export", "--to", "csv", "--table", table, "-o", path, frame)
    return path


def content_hash(frame: Path) -> str:
    return call("ccp-frames", "--last", "--hash", frame).strip()


def freeze(frame: Path) -> Path:
    """The problem of the frame's next step, ready for ccp-solve."""
    problem = frame.with_suffix(".problem")
    pipe(["ccp-collide", "-i", frame], ["ccp-assemble", "--compress", "none", "-o", problem],
         threads=2)
    return problem
