"""Frames to export, and what any reader must then find. The readers are the callers'."""

import subprocess

import ccp_frame
import h5py
import numpy as np
from frames import load, save, scattered, shuffled, spheres
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

SCENE = """
time_step: 1e-3
materials: {stone: {density: 2000, friction: 0.5}, wood: {density: 700, friction: 0.5}}
walls:
  - {plane: {normal: [0, 0, 1]}}
  - {container: {min: [-1, -1, -1], max: [9, 2, 3]}, velocity: [0.5, 0, 0]}
  - {tube: {radius: 20}, orientation: [1, 1, 0, 0]}
  - {tube: {radius: 0.5, length: 2}, position: [0, 5, 3], angular_velocity: [9, 0, 0]}
  - {funnel: {bottom_radius: 0, top_radius: 1, height: 2}, position: [4, 5, 1]}
  - {box: {size: [1, 2, 3]}, position: [7, 5, 2]}
  - {mesh: {file: sheet.obj}, position: [0, -3, 1]}
bodies:
  - {sphere: {radius: 0.3}, material: stone, position: [0, 0, 0.3], name: =big grain}
  - {box: {size: [0.2, 0.4, 0.6]}, material: wood, position: [0, 0, 0.9]}
  - {ellipsoid: {radii: [0.1, 0.2, 0.3]}, position: [2, 0, 1], %(turned)s}
  - {cylinder: {radius: 0.2, length: 0.6}, position: [3, 0, 1], %(turned)s}
  - {capsule: {radius: 0.1, length: 0.6}, position: [4, 0, 1], %(turned)s}
  - {hull: {points: [[0, 0, 0], [0.4, 0, 0], [0, 0.4, 0], [0, 0, 0.4]]}, position: [5, 0, 1],
     %(turned)s}
  - {compound: [{box: {size: [0.2, 0.4, 0.6]}, orientation: [1, 1, 0, 0]},
                {sphere: {radius: 0.1}, position: [0.2, 0, 0]},
                {sphere: {radius: 0.1}, position: [-0.2, 0, 0]}], position: [7, 0, 1], %(turned)s}
""" % {"turned": "material: wood, orientation: [1, 2, 3, 4], angular_velocity: [1, 5, 2]"}
# By id. The compound's volume is its box's: its spheres are vertices.
VOLUMES = [None, 0.048, 0.008 * np.pi, 0.024 * np.pi, (0.006 + 0.004 / 3) * np.pi, 0.064 / 6, 0.048]
HALF_EXTENTS = [[0.3] * 3, [0.1, 0.2, 0.3], [0.1, 0.2, 0.3], [0.2, 0.2, 0.3], [0.1, 0.1, 0.4],
                [0.3] * 3, [0.3, 0.3, 0.2]]
DUMP = {"position": "x y z", "velocity": "vx vy vz", "angular_velocity": "omegax omegay omegaz",
        "radius": "radius", "mass": "mass", "orientation": "quatw quati quatj quatk"}


def make_streams():
    """grains.ccp has random spheres, whose count changes and is once 0; shapes.ccp is a run."""
    frames = [shuffled(scattered(step, count)) for step, count in enumerate([40, 7, 1, 900, 12])]
    frames[2] = spheres(0, step=2)
    for frame in frames:
        bodies = frame.tables["bodies"]
        bodies["heat"] = bodies["mass"] / 3
        bodies["tint"] = (bodies["position"] * 100).astype(np.int32)
        bodies["note"] = np.full(len(bodies["id"]), b"text")
    save("grains.ccp", *frames)
    with open("sheet.obj", "w") as file:
        file.write("v 0 0 0\nv 2 0 0\nv 0 0 3\nf 1 2 3\n")
    with open("shapes.yaml", "w") as file:
        file.write(SCENE)
    subprocess.run("ccp-init shapes.yaml | ccp-run -n 30 --every 10 -o shapes.ccp",
                   shell=True, check=True)


def export(source, output, *options):
    subprocess.run(["ccp-export", source, "-o", output, *options], check=True)
    return load(source)


def by_id(frame):
    bodies = frame.tables["bodies"]
    return {name: values[np.argsort(bodies["id"])] for name, values in bodies.items()}


def turn(quaternion):
    return Rotation.from_quat(np.roll(quaternion, -1))


def contacts_of(frame):
    c = frame.tables.get("contacts")
    if c is None:
        return None
    a, b = np.minimum(c["a"], c["b"]), np.maximum(c["a"], c["b"])
    sign = np.sign(c["b"] - c["a"])[:, None]
    normal, force = sign * c["normal"], sign * c["impulse"] / frame.tables["world"]["impulse_step"]
    pressing = (force * normal).sum(1)
    found = {"a": a, "b": b, "gap": c["gap"], "point": c["point"], "normal": normal, "force": force,
             "normal_force": pressing, "tangential_force": force - pressing[:, None] * normal}
    return {name: values[np.lexsort([c["feature"], b, a])] for name, values in found.items()}


def read_vtkhdf(path):
    """Each step as a dictionary, by the format's specification."""
    with h5py.File(path) as file:
        root, steps = file["VTKHDF"], file["VTKHDF/Steps"]
        assert root.attrs["Type"] == b"UnstructuredGrid" and list(root.attrs["Version"]) == [2, 0]
        for s in range(steps.attrs["NSteps"]):
            part, cell = steps["PartOffsets"][s], steps["CellOffsets"][s, 0]
            points, cells, ids = (root["NumberOf" + what][part]
                                  for what in ("Points", "Cells", "ConnectivityIds"))
            grid = {"time": steps["Values"][s]}
            for name, first, count in (
                    ("Points", steps["PointOffsets"][s], points), ("Types", cell, cells),
                    ("Offsets", cell + part, cells + 1),
                    ("Connectivity", steps["ConnectivityIdOffsets"][s, 0], ids)):
                grid[name] = root[name][first:first + count]
            for group, count in (("PointData", points), ("CellData", cells)):
                for name, values in root.get(group, {}).items():
                    first = steps[group + "Offsets"][name][s]
                    grid[name] = values[first:first + count]
            yield grid


def triangles_of(grid):
    return grid["Connectivity"][grid["Offsets"][:-1][grid["Types"] == 5, None] + np.arange(3)]


def check_surface(grid, body, bodies):
    """It is closed, faces outwards, and has the solid's place, extents and volume."""
    triangles = triangles_of(grid)
    triangles = triangles[grid["id"][triangles[:, 0]] == body]
    edges = [(t[i - 1], t[i]) for t in triangles for i in range(3)]
    assert sorted(edges) == sorted((b, a) for a, b in set(edges))
    own = turn(bodies["orientation"][body]).inv().apply(grid["Points"] - bodies["position"][body])
    volume = np.linalg.det(own[triangles]).sum() / 6
    assert_allclose(volume, ConvexHull(own[np.unique(triangles)]).volume)
    assert 0.97 < volume / VOLUMES[body] < 1 + 1e-9, (body, volume)
    reach = (abs(own) + grid["radius"][:, None])[grid["id"] == body].max(0)
    assert_allclose(reach, HALF_EXTENTS[body], atol=1e-12)


def check_bodies(grid, frame):
    bodies = by_id(frame)
    count = len(bodies["id"])
    shaped = bodies.get("shape_row", np.full(count, -1)) >= 0
    assert_array_equal(grid["Points"][:count], bodies["position"])
    assert_array_equal(grid["id"][:count], bodies["id"])
    assert_array_equal(grid["radius"][:count], np.where(shaped, 0, bodies["radius"]))
    assert_array_equal(grid["Types"][:count], 1)
    assert_array_equal(grid["Connectivity"][:count], np.arange(count))
    owner = np.searchsorted(bodies["id"], grid["id"])
    assert_array_equal(grid["bounding_radius"], bodies["radius"][owner])
    for name in set(bodies) - {"position", "radius", "name", "note", "shape_row"}:
        assert_array_equal(grid[name], bodies[name][owner], name)
    for body in np.flatnonzero(shaped):
        check_surface(grid, body, bodies)
    assert shaped.any() or len(grid["Points"]) == len(grid["Types"]) == count


def check_contacts(grid, frame):
    contacts, bodies = contacts_of(frame), by_id(frame)
    if contacts is None:
        assert len(grid["Points"]) == 0
        return
    for name, values in contacts.items():
        assert_allclose(grid[name], values, rtol=0, atol=1e-11, err_msg=name)
    assert_array_equal(grid["Types"], 3)
    assert_array_equal(np.diff(grid["Offsets"]), 2)
    assert_allclose(grid["load"], np.linalg.norm(contacts["force"], axis=1).repeat(2))
    for end, ids in enumerate((contacts["a"], contacts["b"])):
        centres = bodies["position"][np.searchsorted(bodies["id"], ids)]
        assert_array_equal(grid["Points"][grid["Connectivity"][end::2]],
                           np.where(ids[:, None] < 0, contacts["point"], centres))


def check_walls(grid, frame):
    """Those of SCENE, each in its own axes."""
    walls, bodies = frame.tables["walls"], frame.tables["bodies"]
    own, area = {}, {}
    for row, wall in enumerate(walls["id"]):
        mine = grid["id"] == wall
        corners = grid["Points"][triangles_of(grid)[mine]]
        sides = np.diff(corners, axis=1)
        area[wall] = np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1).sum() / 2
        own[wall] = turn(walls["orientation"][row]).inv().apply(
            corners.reshape(-1, 3) - walls["position"][row])
        for name in ("velocity", "angular_velocity"):
            assert (grid[name][mine] == walls[name][row]).all()
    assert_allclose([area[k] for k in (-2, -6, -7)], [134, 22, 3])
    assert_allclose([area[k] for k in (-4, -5)], [2 * np.pi, 5**0.5 * np.pi], rtol=2e-3)
    assert_allclose([own[-2].min(0), own[-2].max(0)], [[-1, -1, -1], [9, 2, 3]])
    assert_allclose(np.hypot(*own[-3].T[:2]), 20)
    assert_allclose(np.hypot(*own[-4].T[:2]), 0.5)
    assert_allclose(np.hypot(*own[-5].T[:2]), own[-5][:, 2] / 2, atol=1e-12)
    assert_allclose(abs(own[-6]) / [0.5, 1, 1.5], 1)
    # The endless ones end where the others and the bodies do.
    finite = grid["Points"][triangles_of(grid)[~np.isin(grid["id"], [-1, -3])]].reshape(-1, 3)
    scene = np.vstack([finite, bodies["position"]])
    assert_array_equal(own[-1][:, 2], 0)
    assert_allclose([own[-1].min(0)[:2], own[-1].max(0)[:2]], [scene.min(0)[:2], scene.max(0)[:2]])
    assert_allclose(np.ptp(own[-3][:, 2]), np.ptp(scene[:, 1]))


def check_vtkhdf(read, source, table):
    frames = export(source, "out.vtkhdf", "--table", table)
    check = {"bodies": check_bodies, "contacts": check_contacts, "walls": check_walls}[table]
    for grid, frame in zip(read("out.vtkhdf"), frames, strict=True):
        assert grid["time"] == frame.time
        check(grid, frame)


def read_dump(path):
    """Each frame of a dump with times, as a dictionary of its items and its columns."""
    with open(path) as file:
        items = file.read().split("ITEM: ")[1:]
    for start in range(0, len(items), 5):
        time, step, count, box, (head, *rows) = (i.splitlines() for i in items[start:start + 5])
        assert (time[0], step[0], int(count[1])) == ("TIME", "TIMESTEP", len(rows))
        names = head.split()[1:]
        values = np.array([row.split() for row in rows], float).reshape(len(rows), len(names))
        yield dict(zip(names, values.T), time=float(time[1]), step=int(step[1]), head=head,
                   box=np.array([line.split() for line in box[1:]], float))


def stacked(columns, names):
    found = np.column_stack([columns[name] for name in names.split()])
    return found if " " in names else found[:, 0]


def check_xyz(arrays, frame):
    bodies = by_id(frame)
    for theirs, ours in dict(id="id", pos="position", radius="radius", mass="mass", velo="velocity",
                             omega="angular_velocity", heat="heat", tint="tint").items():
        if ours in bodies:
            assert_array_equal(arrays[theirs], bodies[ours], theirs)
    assert_array_equal(arrays["masses"], bodies["mass"])
    assert_array_equal(arrays["momenta"], bodies["mass"][:, None] * bodies["velocity"])
    assert_array_equal(arrays["orientation"], bodies["orientation"][:, [1, 2, 3, 0]])
    assert ("aspherical_shape" in arrays) == ("shape_row" in bodies)
    if "shape_row" in bodies:
        assert_allclose(arrays["aspherical_shape"], HALF_EXTENTS)
        assert list(arrays["name"][:2]) == ["_big_grain", "body"]


def long_stream(stream, frames, count):
    frame = scattered(0, count)
    for frame.step in range(frames):
        frame.time = frame.step / 4
        ccp_frame.write(stream, frame)
