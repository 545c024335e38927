"""Draws small scenes with ccp-render, and decodes the pictures with PIL."""
import io
import json
import subprocess

import numpy as np
from PIL import Image, ImageSequence
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

WIDTH, HEIGHT = 160, 120


def tool(command, given=b""):
    return subprocess.run(command.split(), input=given, stdout=subprocess.PIPE, check=True).stdout


def scene(bodies, **rest):
    keys = dict(time_step=0.01, materials={"glass": {"density": 1000, "friction": 0.3}}, **rest)
    with open("s.yaml", "w") as file:
        json.dump(dict(keys, bodies=bodies) if bodies else keys, file)
    return tool("ccp-init s.yaml")


def ball(x, y, z, radius=1, **rest):
    return dict(sphere={"radius": radius}, position=[x, y, z], **rest)


def pixels(image):
    return np.asarray(image.convert("RGB")).astype(int)


def draw(frames, options="", bare="--bare"):
    command = f"ccp-render --size {WIDTH}x{HEIGHT} {bare} {options}"
    return pixels(Image.open(io.BytesIO(tool(command, frames))))


def movie(path):
    return [pixels(image) for image in ImageSequence.Iterator(Image.open(path))]


def coloured(picture):
    """Bodies have colours; walls and the background are grey."""
    return np.ptp(picture, axis=2) > 22


def blue(picture):
    return coloured(picture) & (picture[..., 2] > picture[..., 0])


def warm(picture):
    return coloured(picture) & (picture[..., 2] < picture[..., 0])


def centre(mask):
    """Its column and its row."""
    return np.argwhere(mask).mean(axis=0)[::-1]


def outside(pieces, azimuth, elevation):
    """How many pixels each pixel is outside convex sets of points that fill 90% of the picture."""
    turn = Rotation.from_euler("xz", [-elevation, azimuth], degrees=True)
    flat = [turn.inv().apply(points)[:, [0, 2]] * [1, -1] for points in pieces]
    low, high = np.vstack(flat).min(axis=0), np.vstack(flat).max(axis=0)
    scale = 0.9 * min([WIDTH, HEIGHT] / (high - low))
    grid = np.dstack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT))) + 0.5
    grid -= [WIDTH / 2, HEIGHT / 2]
    edges = [ConvexHull((points - (low + high) / 2) * scale).equations for points in flat]
    return np.min([(grid @ e[:, :2].T + e[:, 2]).max(axis=2) for e in edges], axis=0)


def assert_outline(picture, distance, label=""):
    assert (picture[distance > 0.6] == 255).all(), f"{label} is too large"
    assert (picture[distance < -0.6].min(axis=1) < 245).all(), f"{label} is too small"


def unit_sphere(count=4000):
    z = np.linspace(-1, 1, count)
    angle = np.arange(count) * np.pi * (3 - 5 ** 0.5)
    return np.c_[np.sqrt(1 - z * z) * np.cos(angle), np.sqrt(1 - z * z) * np.sin(angle), z]


def ring(radius, z):
    angle = np.linspace(0, 2 * np.pi, 200)
    return np.c_[radius * np.cos(angle), radius * np.sin(angle), np.full(200, z)]


CUBE = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]) / 2
