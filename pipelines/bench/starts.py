"""Seeded starting positions, made without ccp so that every engine can be given the same file."""
import itertools
import math
import random
import shutil
from collections.abc import Callable
from pathlib import Path

from context import RADIUS, SCENES, box_side
from process import call

Sphere = tuple[float, float, float, float]

CLOUD_FRACTION = 0.35
SIZE_RATIO = 100
STRAY_DISTANCE = 1e6  # in box lengths


def sediment(count: int, seed: int) -> list[Sphere]:
    """Random sequential addition to a volume fraction of 0.21, with no overlaps."""
    generator = random.Random(seed)
    tops = (box_side(count), box_side(count), 50 * RADIUS)
    around = list(itertools.product((-1, 0, 1), repeat=3))
    cells: dict[tuple[int, int, int], list[tuple[float, float, float]]] = {}
    spheres: list[Sphere] = []
    while len(spheres) < count:
        x, y, z = (round(generator.uniform(RADIUS, top - RADIUS), 9) for top in tops)
        i, j, k = (int(coordinate / (2 * RADIUS)) for coordinate in (x, y, z))
        if all(math.dist((x, y, z), other) > 2 * RADIUS
               for a, b, c in around for other in cells.get((i + a, j + b, k + c), ())):
            cells.setdefault((i, j, k), []).append((x, y, z))
            spheres.append((x, y, z, RADIUS))
    return spheres


def cloud_side(radii: list[float]) -> float:
    return math.pow(4 / 3 * math.pi * math.fsum(r**3 for r in radii) / CLOUD_FRACTION, 1 / 3)


def cloud(radii: list[float], seed: int) -> list[Sphere]:
    """Centres uniform in a cube, so that spheres overlap."""
    side, uniform = cloud_side(radii), random.Random(seed).uniform
    return [(uniform(0, side), uniform(0, side), uniform(0, side), radius) for radius in radii]


def log_uniform(quantile: float) -> float:
    return RADIUS * math.pow(SIZE_RATIO, quantile - 1)


def equal_volume_by_octave(quantile: float) -> float:
    return RADIUS * math.pow(quantile + (1 - quantile) * SIZE_RATIO**3, -1 / 3)


def mixed_cloud(count: int, radius_at: Callable[[float], float], seed: int) -> list[Sphere]:
    """Sizes that span the whole ratio, which random draws would not, and one stray sphere."""
    radii = [radius_at(i / (count - 1)) for i in range(count)]
    random.Random(f"sizes {seed}").shuffle(radii)
    far = STRAY_DISTANCE * cloud_side(radii) / math.sqrt(3)
    return [*cloud(radii, seed), (far, far, far, RADIUS)]


def write(folder: Path, spheres: list[Sphere], scene: str, *params: str) -> tuple[Path, Path]:
    """Returns the spheres as a CSV file, and as the first frame of the scene."""
    folder.mkdir()
    table, frame = folder / "start.csv", folder / "start.ccp"
    with open(table, "w") as file:
        file.write("x,y,z,radius\n")
        file.writelines(",".join(map(repr, sphere)) + "\n" for sphere in spheres)
    call("ccp-init", shutil.copy(SCENES / f"{scene}.yaml", folder), *params, "-o", frame)
    return table, frame
