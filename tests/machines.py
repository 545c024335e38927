"""Reads joints, loads and functions back from frames, in the world's axes."""

import ccp_frame
import numpy as np
from scenes import names
from scipy.spatial.transform import Rotation

NONE = 1e300


def frames(path):
    with open(path, "rb") as stream:
        return list(ccp_frame.read(stream))


def turn_of(quaternions):
    return Rotation.from_quat(np.roll(quaternions, -1, axis=-1))


def row_of(t, table, name):
    (row,) = [row for row, found in enumerate(names(t, table)) if found == name]
    return row


def body(t, name, column="position"):
    return t["bodies"][column][row_of(t, "bodies", name)]


def named(t, word, column="position"):
    """Of the bodies whose names hold the word, in the order of their ids."""
    order = np.argsort(t["bodies"]["id"])
    chosen = np.array([word in name for name in names(t, "bodies")])
    return t["bodies"][column][order[chosen[order]]]


def side(t, joint, which):
    """The name of a joint's body a or b, and that side's anchor and axes in the world."""
    j, b, row = t["joints"], t["bodies"], row_of(t, "joints", joint)
    anchor, axes = j["anchor_" + which][row], turn_of(j["axes_" + which][row])
    if j[which][row] < 0:
        return "world", anchor, axes.as_matrix()
    (at,) = np.flatnonzero(b["id"] == j[which][row])
    turn = turn_of(b["orientation"][at])
    point = b["position"][at] + turn.apply(anchor.copy())
    return names(t, "bodies")[at], point, (turn * axes).as_matrix()


def ends(t, joint):
    return side(t, joint, "a")[0], side(t, joint, "b")[0]


def text(t, function):
    return "0" if function < 0 else t["names"]["text"][t["functions"]["text"][function]].decode()


def texts(t, functions):
    return [text(t, function) for function in functions]
