"""What a sweep writes replaces nothing that it reads, and replaces a file only once it is whole."""
import contextlib
import fcntl
import os
import stat
from pathlib import Path
from typing import Union

from .errors import Failure

# A file's device and inode, which all its names and links share; or where it will be.
Identity = Union[tuple[int, int], str]
STANDARD_OUTPUT = 1


def identity(file: Union[Path, str, int]) -> Identity:
    """Empty for a pipe or a device, in which nothing is replaced."""
    try:
        status = os.stat(file)
    except FileNotFoundError:
        return os.path.realpath(str(file))
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else ""


def check(
    named: dict[str, str], folder: Path, kept: list[Path], table: Path
) -> dict[Identity, str]:
    """What to call each output. The folder's table may be standard output, which gets the same."""
    written = {identity(path): str(path) for path in kept}
    if identity(STANDARD_OUTPUT) == identity(table):
        written.pop(identity(table))
    others = [(identity(STANDARD_OUTPUT), "standard output")]
    to_be_made = folder.resolve()
    for option, path in named.items():
        parent = Path(path).resolve().parent
        if not (parent.is_dir() or parent in [to_be_made, *to_be_made.parents]):
            raise Failure(1, f"{option}: there is no folder {parent}")
        others.append((identity(path), f"{option} {path}"))
    for file, name in others:
        if file and file in written:
            raise Failure(1, f"{name} and {written[file]} are the same file")
        written[file] = name
    written.pop("", "")
    return written


class Output(contextlib.AbstractContextManager["Output"]):
    """Opened before the work, so that a file that cannot be written costs no runs."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve() if identity(path) else path
        self.part = self.path.with_name(f".{self.path.name}.sweep") if identity(path) else None
        if path.exists() and not os.access(path, os.W_OK):
            raise Failure(1, f"cannot write {path}: Permission denied")
        try:
            self.file = open(self.part or path, "ab")
            if self.part:
                fcntl.flock(self.file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Failure(1, f"another sweep is writing {path}") from None
        except OSError as error:
            raise Failure(1, f"cannot write {path}: {error.strerror}") from None

    def commit(self, data: bytes) -> None:
        if self.part:
            self.file.truncate(0)
        self.file.write(data)
        self.file.flush()
        if self.part:
            os.fsync(self.file.fileno())
            with contextlib.suppress(FileNotFoundError):
                self.part.chmod(stat.S_IMODE(self.path.stat().st_mode))
            self.part.replace(self.path)
            self.part = None

    def __exit__(self, *_: object) -> None:
        if self.part:
            self.part.unlink(missing_ok=True)
        self.file.close()
