"""The real readers of what ccp-export writes."""

import os
import pickle
import subprocess
from pathlib import Path

import numpy as np


def read_with_vtk(path):
    script = Path(__file__).with_name("vtk_read.py")
    done = subprocess.run([os.environ["VTK_PYTHON"], "-I", script, path], capture_output=True)
    assert done.returncode == 0 and not done.stderr, done.stderr.decode()
    return [{name: np.array(values) for name, values in step.items()}
            for step in pickle.loads(done.stdout)]


def held_by(program, commands, columns):
    """Runs LAMMPS or LIGGGHTS, and returns those columns of its atoms, by id and in full."""
    exact = " ".join(["%d", "%d"] + ["%.17g"] * len(columns.split()))
    Path("in.script").write_text("\n".join([
        "units si", "atom_style sphere", "boundary f f f", "atom_modify sort 0 0", "newton off",
        *commands, f"dump held all custom 1 held.dump id type {columns}",
        f'dump_modify held first yes format {"line" * (program == "lmp")} "{exact}"', "run 0", ""]))
    subprocess.run([program, "-in", "in.script", "-log", "none"], check=True)
    rows = np.loadtxt("held.dump", skiprows=9, ndmin=2)
    return rows[np.argsort(rows[:, 0])]
