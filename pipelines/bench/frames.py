"""Reads frames through the tools, or whole with examples/ccp_frame.py."""
import json
from pathlib import Path
from typing import Any

import ccp_frame
from process import call, pipe


def load(path: Path) -> ccp_frame.Frame:
    with open(path, "rb") as file:
        return next(ccp_frame.read(file))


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
