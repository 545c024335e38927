"""Takes a start of boxes and hulls in a container out of a frame, for the judge and for Chrono."""
import itertools
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import frames
from ccp_frame import Table
from columns import Array
from polytopes import matrix_of
from process import Failure

BOX, HULL = 1, 5  # kinds of part
CONTAINER = 1  # a shape of wall


@dataclass(frozen=True)
class Stone:
    vertices: Array  # in its own axes, about its centre of mass
    is_box: bool  # along those axes
    mass: float
    inertia: Array


@dataclass(frozen=True)
class Start:
    """Positions are from the container's low corner."""
    stones: list[Stone]
    motion: Array  # a row a stone: position, orientation, velocity and spin
    corner: Array
    size: Array
    friction: float
    gravity: float
    time_step: float


def stone_of(tables: dict[str, Table], row: int) -> Stone:
    bodies, shapes, parts = tables["bodies"], tables["shapes"], tables["parts"]
    shape = bodies["shape_row"][row]
    part, part_count = shapes["parts"][shape]
    if shape < 0 or part_count != 1 or parts["kind"][part] not in (BOX, HULL):
        raise Failure(f"body {bodies['id'][row]} is neither a box nor a hull")
    if parts["kind"][part] == BOX:
        vertices = np.array(list(itertools.product((-1, 1), repeat=3))) * parts["size"][part]
    else:
        first, count = parts["vertices"][part]
        vertices = tables["vertices"]["position"][first:first + count]
    scale = bodies["radius"][row] / shapes["radius"][shape]
    placed = vertices @ matrix_of(parts["orientation"][part]).T + parts["position"][part]
    axes, mass = matrix_of(shapes["axes"][shape]), float(bodies["mass"][row])
    return Stone(scale * placed, parts["kind"][part] == BOX and np.array_equal(placed, vertices),
                 mass, mass * scale**2 * axes @ np.diag(shapes["inertia"][shape]) @ axes.T)


def read(frame: Path) -> Start:
    tables = frames.load(frame).tables
    bodies, walls, world = tables["bodies"], tables["walls"], tables["world"]
    friction, gravity = np.unique(tables["materials"]["friction"]), world["gravity"][0]
    if (walls["shape"].tolist() != [CONTAINER] or walls["orientation"][0, 1:].any()
            or len(friction) != 1 or gravity[:2].any() or "shape_row" not in bodies):
        raise Failure("the scene must have shapes, one friction, and one upright container")
    low, high = walls["position"][0] + walls["size"][0].reshape(2, 3)
    order = np.argsort(bodies["id"])
    motion = np.hstack([bodies["position"] - low, bodies["orientation"], bodies["velocity"],
                        bodies["angular_velocity"]])
    return Start([stone_of(tables, row) for row in order], motion[order], low, high - low,
                 float(friction[0]), float(-gravity[2]), float(world["time_step"][0]))


def write_for_chrono(start: Start, path: Path) -> None:
    """As peers/chrono_gravel.cpp reads it."""
    with open(path, "w") as file:
        for stone, motion in zip(start.stones, start.motion):
            numbers = [stone.mass, *stone.inertia.flat, *motion, stone.is_box, len(stone.vertices),
                       *stone.vertices.flat]
            print(*map(float, numbers), file=file)
