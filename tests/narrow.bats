#!/usr/bin/env bats
# The narrow phase: contacts against the judge in convex.py, their features, and thin walls.

load helpers

narrow() {
	"$PYTHON" -c "from courses import *
from physics import *
from poses import *
def none(wrong):
    assert not wrong, '\n'.join(wrong)
$(cat)"
}

@test "every pair of shapes has the judge's gap and normal, and only real points" {
	narrow <<-'EOF'
		none(faults(list(itertools.product(SHAPES, SHAPES)), 1, ["random", "flush"]))
	EOF
}

@test "so has every shape at every wall, within 256 facets at tubes and funnels" {
	narrow <<-'EOF'
		none(faults(list(itertools.product(WALLS, SHAPES)), 2, poses=[]))
	EOF
}

@test "so have small and large pairs, far from the origin, unequal, and thin" {
	narrow <<-'EOF'
		pairs = list(itertools.product(SHAPES, SHAPES))
		none(faults(pairs, 3, poses=[], scale=1e-3, far=1e4, ratio=1000))
		none(faults(pairs, 4, poses=[], scale=1e3, aspect=100))
	EOF
}

@test "resting and sliding bodies keep their features, impulses and users' columns" {
	narrow <<-'EOF'
		slab = {"box": {"size": [40, 40, 2]}, "position": [0, 0, -1]}
		floors = {"plane": FLOOR, "container": box([-20, -20, 0], [20, 20, 9]), "slab": slab,
		          "mesh": mesh_wall(sheet(lambda x, y: 0 * x, 40, 60)), "body": FLOOR | {"position": [0, 0, -2]}}
		for (name, floor), speed in itertools.product(floors.items(), (0, 1)):
		    entries = [e | {"velocity": [speed, speed / 3, 0]} for e in lying(np.random.default_rng(1))]
		    start = load([floor], entries + [slab] * (name == "body"), h=0.01, gravity=[0, 0, -G])
		    last = advance(start, 5, TIGHT)
		    table = last.tables["contacts"]
		    table["mark"] = np.arange(1.0, len(table["a"]) + 1)
		    warm = pipe("ccp-collide", last)
		    assert keyed(warm, "mark") == keyed(last, "mark"), (name, speed)
		    for key, impulse in keyed(last, "impulse").items():
		        near(keyed(warm, "impulse")[key], impulse, 1e-9, name)
		    later = advance(last, 60, TIGHT)
		    assert keyed(later, "mark") == keyed(last, "mark"), (name, speed)
		    near(bodies(later).velocity, bodies(start).velocity, 1e-4, name)
	EOF
}

@test "the order of rows changes no contact" {
	narrow <<-'EOF'
		from frames import shuffled
		rng = np.random.default_rng(5)
		heap = [tumbled(kind, BUILDS[0], rng) | {"position": at + [0, 0, 1]}
		        for kind, at in zip(SHAPES * 4, lattice(3, 3, 3, 1.1) - [3.3, 3.3, 0])]
		walls = [mesh_wall(sheet(lambda x, y: abs(x) / 4, 12, 6)), {"tube": {"radius": 4.5}}]
		pile = advance(load(walls, heap, h=0.02, gravity=[0, 0, -G], mu=0.4), 80)
		first, second = pipe("ccp-collide", pile), pipe("ccp-collide", shuffled(pile))
		assert len(contacts(first).a) > 60
		for column in "point", "normal", "gap", "impulse":
		    one, other = keyed(first, column), keyed(second, column)
		    assert one.keys() == other.keys()
		    near([other[key] for key in one], list(one.values()), 1e-9, column)
	EOF
}

@test "no shape crosses a thin wall at 20 sizes a step, spinning or not" {
	narrow <<-'EOF'
		none(escapes(1))
	EOF
}

@test "a fast near miss of a body, a mesh's edge or a hole's rim is not deflected" {
	narrow <<-'EOF'
		for obstacle in "body", "edge", "hole":
		    none(near_misses(obstacle, 1))
	EOF
}

@test "a body falls through a hole that it fits, and not through one that it does not" {
	narrow <<-'EOF'
		rng = np.random.default_rng(1)
		entries = [tumbled(kind, [1, 0.9, 0.8], rng) for kind in SHAPES * 2]
		parts = [solids.typed_parts(e) for e in entries]
		wide = [1.03 * solids.support(p, convex.AROUND).max() for p in parts]
		widths = [max((solids.support([q], convex.SPREAD) + solids.support([q], -convex.SPREAD)).min() for q in p) for p in parts]
		dropped = [e | {"position": [0, 0, 2.5]} for e in entries]
		for radii, falls in (wide, True), (0.47 * np.array(widths), False):
		    positions, _ = paths([mesh_wall(holed(r, 30)) for r in radii], dropped, 200, h=0.02, gravity=[0, 0, -G], mu=0.3)
		    heights = positions[-1, :, 2]
		    assert (heights < -70).all() if falls else (heights > -0.5).all(), heights
	EOF
}

@test "a ball larger than a funnel's outlet comes to rest on the axis" {
	narrow <<-'EOF'
		outlets, slopes = np.array([0.5, 0, 0.9, 0.97]), np.array([1, 0.5, 1, 2])
		walls = [{"funnel": {"bottom_radius": r, "top_radius": r + 6 * s, "height": 6}} for r, s in zip(outlets, slopes)]
		ball = {"sphere": {"radius": 1}, "position": [0.4, 0.3, 4]}
		positions, velocities = paths(walls, [ball] * 4, 300, every=300, h=0.03, gravity=[0, 0, -G], mu=0.3)
		on_side = (np.hypot(1, slopes) - outlets) / slopes
		heights = np.where(outlets * np.hypot(1, slopes) < 1, on_side, np.sqrt(1 - outlets**2))
		near(positions[-1], np.outer(heights, [0, 0, 1]), 2e-3)
		near(velocities[-1], 0, 2e-3)
	EOF
}

@test "shapes slide and roll in a finely meshed bowl without being stopped or kicked" {
	narrow <<-'EOF'
		bowl = mesh_wall(sheet(lambda x, y: 30 - np.sqrt(900 - x * x - y * y), 20, 80))
		for mu in 0, 0.5:
		    entries = [e | {"position": e["position"] * [0, 0, 1] + [0, 0, 0.04], "velocity": [4, 1, 0]}
		               for e in lying(np.random.default_rng(1)) if mu == 0 or "sphere" in e]
		    p, v = paths([bowl] * len(entries), entries, 250, h=0.01, gravity=[0, 0, -G], mu=mu)
		    energies = (dot(v, v) / 2 * (1.4 if mu else 1) + G * (p[..., 2] - p[0, :, 2]))[40:]
		    near(energies / energies[0], 1, 0.03, "energy")
		    near(np.diff(v[40:], axis=0), 0, 0.2, "a step's change of velocity")
	EOF
}

@test "shapes cross shallow creases pushed at no steeper angle than the faces" {
	narrow <<-'EOF'
		for slope in 0.05, -0.05, 0.002, -0.002:
		    crease = mesh_wall(sheet(lambda x, y: slope * x.clip(0), 40, 10))
		    entries = [e | {"position": e["position"] * [0, 0, 1] - [3, 0, 0], "velocity": [5, 1, 0]}
		               for e in lying(np.random.default_rng(1))]
		    p, v = paths([crease] * len(entries), entries, 150, h=0.01, gravity=[0, 0, -G])
		    pushes = np.diff(v, axis=0) + [0, 0, 0.01 * G]
		    assert (p[-1, :, 0] > 3).all()
		    near((abs(pushes[..., 0]) - abs(slope) * pushes[..., 2]).clip(0), 0, 1e-3, f"lean at {slope}")
		    near(pushes[..., 2], 0.01 * G, 0.01 * G + 10 * abs(slope), f"lift at {slope}")
		    near(v[..., 1], 1, 1e-3, "speed along the crease")
	EOF
}

@test "a decomposed cup holds a ball" {
	narrow <<-'EOF'
		cells = [[x, y, z] for x, y, z in np.ndindex(5, 5, 4) if z == 0 or {x, y} & {0, 4}]
		solids.write_obj("cup.obj", solids.voxel_surface(cells))
		cup = {"mesh": {"file": "cup.obj"}}
		ball = {"sphere": {"radius": 0.8}, "position": [2.5, 2.5, 5], "velocity": [1, 0.5, -20]}
		frames = trace(load([FLOOR], [cup, ball], h=0.01, gravity=[0, 0, -G], mu=0.3), 300)
		within = np.array([bodies(f).position[1] - bodies(f).position[0] * [1, 1, 0] for f in frames])
		near(within[:, :2], 0, 0.72, "between the sides")
		near(within[-1, 2], 1.8, 0.01, "on the bottom")
	EOF
}
