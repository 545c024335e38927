"""A snapshot of all that the cases read, so that editing the originals changes no case.

Each file is copied to a numbered folder, and the tools' --file puts the copies in place of the
scene's names. So no link, `..` or absolute path need be laid out again, here or on a host.
"""
import hashlib
import itertools
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import BinaryIO, Optional

from . import sheets
from .arguments import Options, split_off
from .errors import Failure, say
from .outputs import Identity, identity

CONTENT = "content of the scene, its files or the bed"
# Rates count from the last edit, so even a case that sets nothing needs one.
NO_CHANGE = ["--remove-above", "1e300"]


def is_built_in(scene: str) -> bool:
    listed = subprocess.run(["ccp-init", "--list"], capture_output=True, text=True).stdout
    return scene in re.findall(r"^\S+", listed, re.MULTILINE)


def digest(file: BinaryIO) -> str:
    state = hashlib.sha256()
    while block := file.read(1 << 20):
        state.update(block)
    return state.hexdigest()


class Snapshot:
    """The copies' names are relative to `folder`."""

    def __init__(self, options: Options, folder: Path, outputs: dict[Identity, str]) -> None:
        self.options, self.folder, self.outputs = options, folder, outputs
        self.originals: dict[str, str] = {}  # by copy
        self.digests: dict[str, str] = {}  # by original
        self.files: list[str] = []
        self.params: dict[str, str] = {}  # the unit of each, if the scene states it
        folder.mkdir()
        added, self.edit = split_off(options.edit, "--add")
        encoding, self.edit = split_off(self.edit, "--encoding")
        encoding = options.scene_encoding or encoding or ("" if options.cases else options.encoding)
        self.encoding = ["--encoding", encoding] if encoding else []
        self.bed = self.take_bed(options.bed) if options.bed else ""
        self.scene = options.scene or added
        if self.scene:
            self.take_scene()
        reference = split_off(options.run, "--reference")[0]
        self.reference = self.take(reference) if reference else ""

    def place_for(self, path: str) -> str:
        if output := self.outputs.get(identity(path)):
            raise Failure(1, f"{output} would replace {path}, which the sweep reads")
        copy = f"{len(self.originals)}/{os.path.basename(path)}"
        self.originals[copy] = path
        (self.folder / copy).parent.mkdir()
        return copy

    def copy(self, path: str) -> str:
        copy = self.place_for(path)
        with open(path, "rb") as original, open(self.folder / copy, "wb") as target:
            shutil.copyfileobj(original, target)
        return copy

    def take(self, path: str) -> str:
        copy = self.copy(path)
        with open(self.folder / copy, "rb") as file:
            self.digests[path] = digest(file)
        return copy

    def take_bed(self, path: str) -> str:
        """Only its last frame: it may be a long run."""
        if not os.path.isfile(path):
            raise Failure(1, f"'{path}' is not a file")
        copy = self.place_for(path)
        with open(path, "rb", buffering=0) as file:
            self.digests[path] = digest(file)
            file.seek(0)
            self.ask(["ccp-frames", "--last", "-o", str(self.folder / copy)], file)
        return copy

    def take_scene(self) -> None:
        home = os.path.dirname(self.scene)
        if not is_built_in(self.scene):
            if not os.path.isfile(self.scene):
                raise Failure(1, f"'{self.scene}' is not a file, nor a scene of ccp-init --list")
            self.scene = self.take(self.scene)
        command = ["ccp-init", "--inputs", *self.encoding, "--", self.scene_in(self.folder)]
        try:
            listed = self.ask(command)[1:]
        except Failure as failure:
            if self.options.cases:
                failure.message = failure.message.replace(" --encoding", " --scene-encoding")
            raise
        self.params = {name: unit for kind, name, unit in listed if kind == "param"}
        for path in (os.path.join(home, name) for kind, name, _ in listed if kind == "file"):
            if os.path.isfile(path):
                self.files.append(self.take(path))
            elif self.options.hosts and os.path.isabs(path):  # the hosts may have it
                self.files.append(path)
            else:  # a case that needs it will say so
                self.files.append(self.place_for(path))

    def ask(self, command: list[str], bed: Optional[BinaryIO] = None) -> list[list[str]]:
        """The rows that a tool prints."""
        done = subprocess.run(command, stdin=bed or subprocess.DEVNULL, capture_output=True)
        said = self.name_originals(os.fsdecode(done.stderr), self.folder)
        said = said.replace("standard input", self.options.bed) if bed else said
        lines = [line.removeprefix(f"{command[0]}: ") for line in said.splitlines()]
        if done.returncode:
            raise Failure(1, (lines or [f"{command[0]} ended with status {done.returncode}"])[-1])
        for warning in lines if bed else []:  # Any others come again in each case.
            say(warning)
        return sheets.rows(done.stdout)

    def name_originals(self, text: str, folder: Path) -> str:
        for copy, original in self.originals.items():
            text = text.replace(str(folder / copy), original)
        return text

    def scene_in(self, folder: Path) -> str:
        return str(folder / self.scene) if self.scene in self.originals else self.scene

    def start(self, folder: Path) -> list[str]:
        """The command that makes a case's first frame, where the snapshot is in that folder."""
        words = self.encoding + [f"--file={folder / copy}" for copy in self.files]
        if not self.bed:
            return ["ccp-init", *words, "--", self.scene_in(folder)]
        added = ["--add", self.scene_in(folder), *words] if self.scene else []
        return ["ccp-edit", *(self.edit + added or NO_CHANGE), "--"]

    def keys(self) -> list[str]:
        """Those of ccp-edit. A scene may add some, if it can be added with its own params."""
        if not self.bed:
            return []
        listing = ["ccp-edit", "--keys", "-i", str(self.folder / self.bed)]
        try:
            rows = self.ask(listing + self.start(self.folder)[1:])
        except Failure:
            rows = self.ask(listing)
        return [key for key, in rows[1:]]

    def describe(self, settings: list[dict[str, str]]) -> dict[str, object]:
        """All that shapes a case's folder. Files count by their content, so they may be moved."""
        return {
            "scene": os.path.basename(self.options.scene),
            CONTENT: list(self.digests.values()),
            "options of ccp-edit": self.options.edit,
            "options of ccp-run": self.options.run,
            "options of ccp-stats": self.options.stats,
            "--columns": self.options.columns,
            "--frames": self.options.frames,
            "cases": [[list(pair) for pair in each.items()] for each in settings],
        }

    def changed(self, former: list[str]) -> str:
        """The first file whose digest is not the former one."""
        pairs = itertools.zip_longest(self.digests, former)
        first = next(path for path, old in pairs if self.digests.get(path) != old)
        return first or "a file that is gone"
