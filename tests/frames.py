"""Frames built in Python for the tests, so that what they hold is known without the tools."""

import csv

import ccp_frame
import numpy as np


def repeated(value, rows, dtype=np.float64):
    return np.array([value], dtype).repeat(rows, axis=0)


def with_given(defaults, given):
    for name, values in given.items():
        defaults[name] = np.array(values, defaults[name].dtype if name in defaults else None)
    return defaults


def spheres(count, step=0, **columns):
    """Unit spheres at rest in a row, above a floor (id -1) and beside a side wall (id -2)."""
    bodies = {
        "id": np.arange(count),
        "name": repeated(0, count, np.int32),
        "material": repeated(0, count, np.int32),
        "radius": np.ones(count),
        "mass": np.ones(count),
        "position": np.outer(np.arange(count), [2.0, 0, 0]) + [1, 0, 1],
        "orientation": repeated([1, 0, 0, 0], count),
        "velocity": np.zeros((count, 3)),
        "angular_velocity": np.zeros((count, 3)),
    }
    tables = {
        "world": {
            "time_step": np.array([0.25]),
            "impulse_step": np.array([0.5]),
            "gravity": np.array([[0, 0, -10.0]]),
            "seed": np.array([1]),
        },
        "names": {"text": np.array([b"", b"floor", b"side", b"glass"])},
        "materials": {
            "name": np.array([3], np.int32),
            "density": np.array([2500.0]),
            "friction": np.array([0.5]),
        },
        "walls": {
            "id": np.array([-2, -1]),
            "name": np.array([2, 1], np.int32),
            "material": np.zeros(2, np.int32),
            "shape": np.zeros(2, np.int32),
            "size": np.array([[1.0, 0, 0, 0, 0, 0], [0, 0, 1, 0, 0, 0]]),
            "position": np.zeros((2, 3)),
            "orientation": repeated([1, 0, 0, 0], 2),
        },
        "bodies": with_given(bodies, columns),
    }
    return ccp_frame.Frame(tables, step=step, time=step * 0.25)


def add_contacts(frame, a, b, **columns):
    contacts = {
        "a": np.array(a, np.int64),
        "b": np.array(b, np.int64),
        "feature": np.zeros(len(a), np.int32),
        "point": np.zeros((len(a), 3)),
        "normal": repeated([0, 0, 1], len(a)),
        "gap": np.zeros(len(a)),
        "impulse": np.zeros((len(a), 3)),
    }
    frame.tables["contacts"] = with_given(contacts, columns)
    return frame


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def scattered(seed, count=40):
    """Random values throughout, with sparse ids and contacts that need not make physical sense."""
    random = np.random.default_rng(seed)
    ids = random.choice(10**9, count, replace=False)
    frame = spheres(
        count,
        step=seed,
        id=ids,
        radius=random.uniform(0.1, 2, count),
        mass=random.uniform(0.1, 5, count),
        position=random.normal(size=(count, 3)),
        orientation=unit(random.normal(size=(count, 4))),
        velocity=random.normal(size=(count, 3)),
        angular_velocity=random.normal(size=(count, 3)),
    )
    frame.tables["world"]["gravity"] = random.normal(size=(1, 3))
    frame.tables["walls"]["position"] = random.normal(size=(2, 3))
    rows = 3 * count
    return add_contacts(
        frame,
        a=np.concatenate([np.roll(ids, 1), np.roll(ids, 1), random.choice([-1, -2], count)]),
        b=np.tile(ids, 3),
        feature=np.repeat([1, 0, 0], count),
        point=random.normal(size=(rows, 3)),
        normal=unit(random.normal(size=(rows, 3))),
        gap=random.normal(scale=0.01, size=rows),
        impulse=random.normal(size=(rows, 3)) * random.integers(2, size=(rows, 1)),
    )


def shuffled(frame, seed=0):
    """The same state, with rows in another order and contacts of two bodies turned round."""
    random = np.random.default_rng(seed)
    for name in ("bodies", "walls", "contacts"):
        table = frame.tables[name]
        order = random.permutation(len(next(iter(table.values()))))
        frame.tables[name] = {key: table[key][order] for key in reversed(table)}
    contacts = frame.tables["contacts"]
    turn = (contacts["a"] >= 0) & (random.random(len(contacts["a"])) < 0.5)
    contacts["a"][turn], contacts["b"][turn] = contacts["b"][turn], contacts["a"][turn]
    contacts["normal"][turn] *= -1
    contacts["impulse"][turn] *= -1
    return frame


def save(path, *frames, **storage):
    with open(path, "wb") as file:
        file.writelines(ccp_frame.encode(frame, **storage) for frame in frames)


def load(path):
    with open(path, "rb") as file:
        return list(ccp_frame.read(file))


def read_csv(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, strict=True))


def numbers(rows, names):
    return np.array([[float(row[name]) for name in names.split()] for row in rows])
