"""ccp-mpi against one process."""

import os
import subprocess
import tempfile

import ccp_frame
import numpy as np
from frames import load as load_frames
from physics import bodies, keyed, motion, near, pipe, seeded


def attempt(ranks, frame, options, prefix=""):
    with tempfile.TemporaryDirectory(dir=".") as folder:
        with open(f"{folder}/in.ccp", "wb") as start:
            start.write(ccp_frame.encode(frame))
        command = f"{prefix} ranks {ranks} ccp-mpi -i {folder}/in.ccp -o {folder}/out.ccp {options}"
        run = subprocess.run(
            ["bash", "-c", f'. "$0"; {command}', os.path.dirname(__file__) + "/mpi.bash"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        return run, [] if run.returncode else load_frames(f"{folder}/out.ccp")


def across(ranks, frame, options, prefix=""):
    """The last frame."""
    run, frames = attempt(ranks, frame, options, prefix)
    assert run.returncode == 0, (ranks, options, run.returncode, run.stderr)
    return frames[-1]


def same_contacts(seen, expected, what):
    gaps, wanted = keyed(seen, "gap"), keyed(expected, "gap")
    assert wanted and gaps.keys() == wanted.keys(), (what, len(wanted), gaps.keys() ^ wanted.keys())
    size = bodies(expected).radius.max()
    near([gaps[key] for key in wanted], list(wanted.values()), 1e-12 * size, what)


def same_step(frame, counts, options, within, serial_options=None):
    """One step gives one process's contacts, and its velocities."""
    expected = pipe(f"ccp-run -n 1 --strict {serial_options or options}", frame)
    assert np.abs(motion(expected) - motion(frame)).max() > 100 * within
    for ranks in counts:
        seen = across(ranks, frame, f"-n 1 --strict {options}")
        same_contacts(seen, expected, f"{ranks} ranks, {options}")
        near(motion(seen), motion(expected), within, f"{ranks} ranks, {options}")
    return seen, expected


def stirred(frame, speed, seed=0):
    table = frame.tables["bodies"]
    table["velocity"] += seeded(seed).normal(0, speed, table["velocity"].shape)
    return frame
