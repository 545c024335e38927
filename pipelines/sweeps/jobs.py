"""Runs cases under GNU Parallel. That builds shell commands, so users' text stays in files."""
import contextlib
import os
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from . import remote
from .arguments import Options, split_off
from .cases import Case
from .folder import FRAMES, HISTORY, Folder
from .inputs import Snapshot

SCRIPT = Path(__file__).resolve().with_name("run-case")
LOCAL_COMMAND = 'bash "$SWEEP_SCRIPT" "$SWEEP_WORK"/{}.words "$SWEEP_CASES"/{}'
# The log shares its pipe with whatever a shell's start-up files print.
JOB_LINE = re.compile(rb"\d+\t[^\t]*\t *[\d.]+\t *[\d.]+\t")


def stats_options(case: Case, options: Options) -> list[str]:
    """The columns to plot are asked for too, unless --stats already chooses what is printed."""
    columns = [options.columns] if options.columns else []
    chosen = any(re.match("-c|--(columns|profile|residence)", word) for word in options.stats)
    if options.plot and not chosen:
        plotted = filter(None, [options.x or "time" * options.all_rows, *options.y])
        wanted = [name for name in plotted if name.removeprefix("param_") not in case.settings]
        columns = [options.columns or "default", *wanted]
    return (["--columns", ",".join(columns)] if columns else []) + options.stats


def write_words(case: Case, options: Options, snapshot: Snapshot, work: Path) -> Path:
    """The commands of a case, as run-case reads them."""
    folder = remote.INPUTS if options.hosts else snapshot.folder
    history, run = split_off(split_off(options.run, "--reference")[1], "--history")
    reference = ["--reference", str(folder / snapshot.reference)] if snapshot.reference else []
    tagged = {
        "bed": [str(folder / snapshot.bed)] if snapshot.bed else [],
        "start": snapshot.start(folder) + case.words(),
        "run": run + reference,
        "stats": stats_options(case, options),
        "frames": [""] if options.frames else [],
        "history": [""] if history else [],
    }
    path = work / f"{case.name}.words"
    path.write_bytes(os.fsencode("".join(f"{t}:{w}\0" for t in tagged for w in tagged[t])))
    return path


def remote_arguments(options: Options, snapshot: Snapshot, work: int) -> list[str]:
    """The working folder goes by its descriptor: GNU Parallel would expand braces in its name."""
    hosts = ",".join(options.hosts)
    block = 2 * sum(path.stat().st_size + 2048 for path in snapshot.folder.rglob("*")) + (1 << 20)
    words = ["--sshlogin", hosts, "--retries", str(hosts.count(",") + 1)]
    words += ["--ssh", options.ssh] if options.ssh else []
    words += ["--jobs", options.jobs] if options.jobs else []
    words += ["--pipe", "-N1", "--block", str(block), "--results", f"/dev/fd/{work}/{{#}}.tar"]
    return [*words, remote.COMMAND]


def feed(pipe: IO[bytes], records: Iterable[bytes]) -> None:
    with contextlib.suppress(BrokenPipeError), pipe:
        for record in records:
            pipe.write(record)


def stop(parallel: subprocess.Popen[bytes]) -> None:
    """It kills its jobs on SIGINT, but may miss one that comes while it starts."""
    while parallel.poll() is None:
        parallel.send_signal(signal.SIGINT)
        with contextlib.suppress(subprocess.TimeoutExpired):
            parallel.wait(1)


def follow(
    log: IO[bytes], cases: list[Case], remotely: bool, copies: Snapshot, folder: Folder, work: Path
) -> None:
    """Takes in each case as its line comes in GNU Parallel's job log."""
    for ended, line in enumerate(filter(JOB_LINE.match, log), 1):
        number, host, start, seconds = os.fsdecode(line).split("\t")[:4]
        case = cases[int(number) - 1]
        if remotely:
            remote.unpack(work / f"{number}.tar", folder.of(case))
        place = remote.INPUTS if remotely else copies.folder
        folder.reword_log(case, lambda text: copies.name_originals(text, place))
        folder.log_job(case, host, float(start), float(seconds))
        if sys.stderr.isatty():
            progress = f"{ended} of {len(cases)} cases" if ended < len(cases) else ""
            print(f"\033[K{progress}", end="\r", file=sys.stderr, flush=True)


def run(
    cases: list[Case], options: Options, snapshot: Snapshot, folder: Folder, work: Path
) -> None:
    if not cases:
        return
    wanted = {FRAMES: options.frames, HISTORY: split_off(options.run, "--history")[0]}
    for case in cases:
        folder.prepare(case, [name for name in wanted if not wanted[name]])
    words = [write_words(case, options, snapshot, work) for case in cases]
    work_descriptor = os.open(work, os.O_RDONLY)
    if options.hosts:
        arguments = remote_arguments(options, snapshot, work_descriptor)
        records = (remote.pack(SCRIPT, path, snapshot.folder) for path in words)
    else:
        arguments = ["--jobs", options.jobs or str(len(os.sched_getaffinity(0))), LOCAL_COMMAND]
        records = (f"{case.name}\n".encode() for case in cases)
    places = {"SWEEP_SCRIPT": SCRIPT, "SWEEP_WORK": work, "SWEEP_CASES": folder.cases}
    # --plain does not shut out this one, which is code for every job to run.
    inherited = {name: value for name, value in os.environ.items() if name != "PARALLEL_ENV"}
    parallel = subprocess.Popen(
        ["parallel", "--plain", "--will-cite", "--joblog", "-", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        pass_fds=[folder.lock, work_descriptor],
        env={**inherited, "PARALLEL_SHELL": "bash", **{k: str(v) for k, v in places.items()}},
    )
    try:
        assert parallel.stdin and parallel.stdout
        threading.Thread(target=feed, args=(parallel.stdin, records), daemon=True).start()
        follow(parallel.stdout, cases, bool(options.hosts), snapshot, folder, work)
        parallel.wait()
    finally:
        stop(parallel)
        os.close(work_descriptor)
