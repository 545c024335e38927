"""Takes machines on a floor out of a frame, for Chrono, and judges their joints from poses alone.
"""
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.linalg import norm
from scipy.spatial.transform import Rotation  # type: ignore

from ccp_frame import Frame, Table
from columns import Array
from polytopes import matrix_of
from process import Failure

POSE = ("x", "y", "z", "qw", "qx", "qy", "qz")
PRISMATIC = 2  # a type of joint
BY_SPEED = 2  # a kind of motor


def ramp(time: Array, start: float, end: float) -> Array:
    share = np.clip((time - start) / (end - start), 0, 1)
    return share**2 * (3 - 2 * share)


def sample(text: str, times: Array) -> Array:
    """A function of time in a built-in scene, whose arithmetic is Python's but for the power."""
    names = {"t": times, "pi": np.pi, "sin": np.sin, "tan": np.tan, "min": np.minimum, "ramp": ramp}
    try:
        return np.broadcast_to(eval(text.replace("^", "**"), {"__builtins__": {}}, names),
                               times.shape)
    except (NameError, SyntaxError, TypeError) as error:
        raise Failure(f"cannot sample {text}: {error}") from error


def names_of(tables: dict[str, Table], rows: Array) -> list[str]:
    return [text.decode() for text in tables["names"]["text"][rows]]


def motors_of(joints: Table) -> Array:
    """Each joint's kind of motor and function, along the coordinate that is free."""
    motors = joints["motor"]
    return np.where((joints["type"] == PRISMATIC)[:, None], motors[:, :2], motors[:, 2:])


def ends_of(tables: dict[str, Table], side: str) -> Array:
    """The joints' bodies, counted in the order of their ids."""
    ids, wanted = np.sort(tables["bodies"]["id"]), tables["joints"][side]
    if not np.isin(wanted, ids).all():
        raise Failure("a joint holds the world")
    return np.array(np.searchsorted(ids, wanted))


def function_rows(frame: Frame, steps: int) -> Iterator[list[float]]:
    """A speed is that of the middle of the step."""
    tables = frame.tables
    kinds, functions = motors_of(tables["joints"]).T
    for row, text in enumerate(names_of(tables, tables["functions"]["text"])):
        offset = 0.5 if row in functions[kinds == BY_SPEED] else 0
        times = frame.time + (np.arange(steps + 3) + offset) * tables["world"]["time_step"][0]
        yield [len(times), *sample(text, times)]


def body_rows(tables: dict[str, Table]) -> Iterator[list[float]]:
    bodies, shapes, parts = tables["bodies"], tables["shapes"], tables["parts"]
    for row in np.argsort(bodies["id"]):
        shape, mass = bodies["shape_row"][row], bodies["mass"][row]
        scale = bodies["radius"][row] / shapes["radius"][shape]
        axes = matrix_of(shapes["axes"][shape])
        inertia = mass * scale**2 * axes @ np.diag(shapes["inertia"][shape]) @ axes.T
        first, count = shapes["parts"][shape]
        numbers = [mass, *inertia.flat, *bodies["position"][row], *bodies["orientation"][row],
                   *bodies["velocity"][row], *bodies["angular_velocity"][row],
                   tables["materials"]["friction"][bodies["material"][row]], count]
        for part in range(first, first + count):
            numbers += [parts["kind"][part], *scale * parts["size"][part],
                        *scale * parts["position"][part], *parts["orientation"][part]]
        yield numbers


def write_for_chrono(frame: Frame, steps: int, path: Path) -> None:
    """As peers/chrono_fleet.cpp reads it."""
    tables, joints = frame.tables, frame.tables["joints"]
    walls = tables["walls"]
    if walls["size"].tolist() != [[0, 0, 1, 0, 0, 0]] or walls["position"].any():
        raise Failure("the scene's one wall must be the plane z = 0")
    joint_rows = np.column_stack([
        joints["type"], motors_of(joints), joints["collides"],
        ends_of(tables, "a"), joints["anchor_a"], joints["axes_a"],
        ends_of(tables, "b"), joints["anchor_b"], joints["axes_b"]]).tolist()
    with open(path, "w") as file:
        for rows in list(function_rows(frame, steps)), list(body_rows(tables)), joint_rows:
            print(len(rows), file=file)
            for numbers in rows:
                print(*map(float, numbers), file=file)


def turns_of(quaternions: Array) -> Rotation:
    """Of rows of w, x, y, z."""
    return Rotation.from_quat(np.roll(quaternions, -1, axis=1))


def joint_errors(tables: dict[str, Table], pose: Array) -> Array:
    """How far each joint's anchors are apart, or in a slider how far across its axis. The pose has
    a row a body in the order of their ids, with the columns of POSE."""
    joints = tables["joints"]
    a, b = pose[ends_of(tables, "a")], pose[ends_of(tables, "b")]
    turn_a, turn_b = turns_of(a[:, 3:]), turns_of(b[:, 3:])
    apart = (b[:, :3] + turn_b.apply(joints["anchor_b"].copy())
             - a[:, :3] - turn_a.apply(joints["anchor_a"].copy()))
    apart = (turn_a * turns_of(joints["axes_a"])).inv().apply(apart)
    apart[joints["type"] == PRISMATIC, 2] = 0
    return np.array(norm(apart, axis=1))


@dataclass(frozen=True)
class Work:
    """In metres: the worst of any joint and step, and the least of any pallet."""
    joint_error: float
    lift: float
    travel: float
    slip: float  # the most that one moves on its forks


def judge(tables: dict[str, Table], poses: Array) -> Work:
    """There is a pose a step."""
    if not np.isfinite(poses).all():
        return Work(np.inf, 0, 0, np.inf)
    bodies = tables["bodies"]
    names = np.array(names_of(tables, bodies["name"][np.argsort(bodies["id"])]))
    pallets, forks = (poses[[0, -1]][:, np.char.endswith(names, end)]
                      for end in (".pallet", ".carriage"))
    moved = pallets[1, :, :3] - pallets[0, :, :3]
    first, last = (turns_of(fork[:, 3:]).inv().apply((pallet - fork)[:, :3])
                   for pallet, fork in zip(pallets, forks))
    return Work(max(float(joint_errors(tables, pose).max()) for pose in poses),
                float(moved[:, 2].min()), float(norm(moved[:, :2], axis=1).min()),
                float(norm(last - first, axis=1).max()))
