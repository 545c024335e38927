load helpers
load scenes

@test "primitives have the textbook's volume, inertia and radius" {
	solids <<-'END'
		r, h, a, b, c = 0.3, 1.1, 0.5, 0.7, 1.3
		rod, ball = np.pi * r * r * h, 4 / 3 * np.pi * r ** 3
		squares = np.array([b * b + c * c, a * a + c * c, a * a + b * b])
		across = rod * (3 * r * r + h * h) / 12 + ball * (0.4 * r * r + h * h / 4 + 3 * h * r / 8)
		round = {"radius": r, "length": h}
		for shape, volume, inertia, radius in [
		    ({"box": {"size": [a, b, c]}}, a * b * c, squares / 12, np.linalg.norm([a, b, c]) / 2),
		    ({"ellipsoid": {"radii": [a, b, c]}}, 4 / 3 * np.pi * a * b * c, squares / 5, c),
		    ({"cylinder": round}, rod, [(3 * r * r + h * h) / 12] * 2 + [r * r / 2], np.hypot(r, h / 2)),
		    ({"capsule": round}, rod + ball,
		     np.array([across, across, r * r * (rod / 2 + 0.4 * ball)]) / (rod + ball), r + h / 2),
		    ({"compound": {"parts": [{"sphere": {"radius": r}}]}}, ball, [0.4 * r * r] * 3, r),
		]:
		    t = load_scene(bodies=[shape | {"position": [1, 2, 3]}])
		    same([t["bodies"]["mass"], t["shapes"]["volume"]], volume, 1e-14)
		    same(t["shapes"]["inertia"], [inertia], 1e-14)
		    same(t["shapes"]["axes"], [[1, 0, 0, 0]])
		    same(t["bodies"]["radius"], radius, 1e-14)
		    same(t["bodies"]["position"], [[1, 2, 3]])
	END
}

@test "random shapes lie where they were typed, with the mass that integration gives" {
	solids <<-'END'
		rng = np.random.default_rng(1)
		entries = [random_shape(rng, kind) | random_pose(rng) for kind in KINDS + ["compound"] * 6]
		t = load_scene(bodies=entries, walls=entries)
		directions = Rotation.random(5000, random_state=1).apply([0, 0, 1])
		assert t["bodies"]["shape_row"][0] == -1 and (t["walls"]["shape"] == 4).all()
		for row, entry in enumerate(entries):
		    typed = typed_parts(entry)
		    reach = support(typed, directions)
		    same(support(stored_parts(t, "walls", row), directions), reach, 1e-12)
		    if row > 0:
		        same(support(stored_parts(t, "bodies", row), directions), reach, 1e-12)
		        check_mass(t, row, *samples(typed), 3e-3)
		        farthest = (reach - directions @ t["bodies"]["position"][row]).max()
		        loose = len(typed) > 1 and any(part[0] == "ellipsoid" for part in typed)
		        assert 1 <= t["bodies"]["radius"][row] / farthest < (1.3 if loose else 1.01)
	END
}

@test "what the parts of a compound share counts once, however thin or deeply buried they are" {
	solids <<-'END'
		def block(low, high):
		    return {"box": {"size": np.subtract(high, low).tolist()}, "position": (np.add(low, high) / 2).tolist()}
		def check_blocks(parts, disjoint, tolerance, **pose):
		    t = load_scene(bodies=[{"compound": [{"compound": parts, **pose}]}])
		    points, weights = quadrature(*(low + CUBE * np.subtract(high, low) for low, high in disjoint))
		    check_mass(t, 0, points @ matrix(pose.get("orientation", [1, 0, 0, 0])).T, weights, tolerance)
		cube, thin = ([0, 0, 0], [1, 1, 1]), 1e-5
		beside = [1, 0.2, 0], [3, 0.7, 1]
		plates = ([0, 0, 0], [2, 1, thin]), ([1.3, 0.4, 0], [3, 2, thin])
		for pose in {}, {"orientation": [1, 2, 3, 4]}:
		    check_blocks([block(*cube)] * 50, [cube], 1e-12, **pose)
		    check_blocks([{"sphere": {"radius": 0.3}, "position": [0.6] * 3}, block(*cube)], [cube], 1e-12, **pose)
		    check_blocks([block(*cube), block(*beside)], [cube, beside], 1e-12, **pose)
		    check_blocks([block(*cube), block([0.4, 0.2, 0], beside[1])], [cube, beside], 5e-4, **pose)
		    check_blocks([block(*p) for p in plates],
		                 [plates[0], ([2, 0.4, 0], [3, 1, thin]), ([1.3, 1, 0], [3, 2, thin])], 5e-4, **pose)
		rod = {"cylinder": {"radius": 1, "length": 2}}
		t = load_scene(bodies=[{"compound": [rod, rod | {"orientation": [1, 1, 0, 0]}]}])
		same(t["bodies"]["mass"], 4 * np.pi - 16 / 3, 5e-4)  # less Steinmetz's solid
		for r in 1e-6, 1, 1e6:
		    row = [{"sphere": {"radius": r}, "position": [0.1 * r * k, 0, 0]} for k in range(200)]
		    lens = np.pi * 4.1 * 1.9 ** 2 / 12
		    same(load_scene(bodies=[{"compound": row}])["bodies"]["mass"] / r ** 3, 200 * 4 * np.pi / 3 - 199 * lens, 1e-3)
	END
}

@test "a clump of hundreds of spheres has the mass of their union, with any number of threads" {
	solids <<-'END'
		import os
		rng = np.random.default_rng(3)
		centres, radii = rng.uniform(-1, 1, (300, 3)) * [1, 0.6, 0.3], rng.uniform(0.05, 0.6, 300)
		clump = [{"sphere": {"radius": r}, "position": c} for c, r in zip(centres.tolist(), radii.tolist())]
		half = np.array([1.6, 1.2, 0.9])
		outside = points = (2 * qmc.Sobol(3, seed=1).random_base2(18) - 1) * half
		held = []
		for k in np.argsort(-radii):
		    within = ((outside - centres[k]) ** 2).sum(axis=1) < radii[k] ** 2
		    held, outside = held + [outside[within]], outside[~within]
		held, found = np.concatenate(held), []
		for os.environ["OMP_NUM_THREADS"] in "1", "3":
		    t = load_scene(bodies=[{"compound": clump}])
		    check_mass(t, 0, held, np.full(len(held), 8 * half.prod() / len(points)), 2e-3)
		    found.append(t["shapes"]["inertia"])
		same(*found)
	END
}

@test "overlap counts once among a mesh's shells and objects, and between a mesh and other parts" {
	solids <<-'END'
		import meshes
		shells = meshes.box(), meshes.box([0.4, 0.2, 0.1], [3, 0.7, 0.9])
		union = quadrature(CUBE, [1, 0.2, 0.1] + CUBE * [2, 0.5, 0.8])
		write_obj("both.obj", *shells)
		write_obj("cube.obj", shells[0])
		arm = {"box": {"size": [2.6, 0.5, 0.8]}, "position": [1.7, 0.45, 0.5]}
		for method in "decompose", "spheres", "objects":
		    for body in ({"mesh": {"file": "both.obj", "method": method}},
		                 {"compound": [arm, {"mesh": {"file": "cube.obj", "method": method}}]}):
		        check_mass(load_scene(bodies=[body]), 0, *union, 1e-3)
	END
}

@test "hulls agree with SciPy, at any scale and far from the origin" {
	solids <<-'END'
		rng = np.random.default_rng(2)
		for scale, away in (1, 0), (1e-9, 0), (1e9, 0), (1, 1e4):
		    clouds = [rng.normal(size=(n, 3)) * rng.uniform(0.01, 1, 3) @ matrix(rng.normal(size=4))
		              for n in (4, 5, 9, 30, 300)]
		    t = load_scene(bodies=[{"hull": {"points": (c + away).tolist(), "scale": scale}} for c in clouds])
		    for row, cloud in enumerate(clouds):
		        points, weights = quadrature(cloud)
		        check_mass(t, row, (points + away) * scale, weights * scale ** 3, 1e-9)
		        check_faces(t, row, 1e-10 * scale)
		        assert t["parts"]["faces"][row][1] == len(ConvexHull(cloud).simplices)
		    same(t["parts"]["position"], 0)
	END
}

@test "faces that are flat but for rounding are one face" {
	solids <<-'END'
		rng = np.random.default_rng(3)
		grid = np.array(list(itertools.product([0, 0.3, 0.5, 1], repeat=3))) * [1, 0.6, 0.2]
		prism = np.array([[np.cos(a) / 2, np.sin(a) / 2, z] for a in np.arange(24) * np.pi / 12 for z in (0, 1)])
		roof = np.array([*CUBE, [0.5, 0.5, 1.001]])
		roundings = np.array, np.float32, lambda p: np.float32(p + 20), lambda p: p.round(6)
		for points, faces, vertices in (CUBE, 6, 8), (grid, 6, 8), (prism, 26, 48), (roof, 9, 9):
		    clouds = [rounded(points @ matrix(rng.normal(size=4))) for rounded in roundings * 5]
		    t = load_scene(bodies=[{"hull": {"points": cloud.tolist()}} for cloud in clouds])
		    same(t["parts"]["faces"][:, 1], faces)
		    same(t["parts"]["vertices"][:, 1], vertices)
		    same(t["bodies"]["mass"], ConvexHull(points).volume, 1e-5)
		    for part in range(len(clouds)):
		        check_faces(t, part, 2e-7)
	END
}

@test "equal shapes share a row, and spheres need none" {
	solids <<-'END'
		t = init("""{time_step: 1, materials: {m: {density: 1}}, bodies: [
		    {capsule: &a {radius: 1, length: 2}}, {cylinder: *a}, {sphere: {radius: 1}}, {capsule: *a},
		    {cylinder: {radius: 1, length: 2}}, {cylinder: {radius: 1, length: 3}}]}""")
		same(t["bodies"]["shape_row"], [0, 1, -1, 0, 1, 2])
		t = load_scene(bodies=[{"sphere": {"radius": 1}}], walls=[{"tube": {"radius": 2}}])
		assert set(t) == {"world", "settings", "names", "materials", "walls", "bodies"}, set(t)
		assert "shape_row" not in t["bodies"] and "shape_row" not in t["walls"]
	END
}

@test "exported bodies load back exactly, and a radius scales the shape" {
	local shape='hull: {points: [[1, 1, 1], [2, 1, 1], [1, 3, 1], [1, 1, 4]]}'
	scene "bodies: [{$shape, count: 20, fill: {min: [0, 0, 0], max: [20, 20, 20]}}]"
	ccp-init s.yaml | ccp-export --to csv > first.csv
	scene "bodies: [{$shape, file: first.csv}]"
	ccp-init s.yaml | ccp-export --to csv | cmp - first.csv
	printf 'x,y,z,radius\n1,2,3,\n4,5,6,6\n' > two.csv
	scene "bodies: [{compound: [{box: {size: [2, 4, 4]}, position: [9, 9, 9]}], file: two.csv}]"
	ccp-init s.yaml > two.ccp
	check <<-'END'
		bodies = load("two.ccp")["bodies"]
		same(bodies["position"], [[1, 2, 3], [4, 5, 6]])
		same(bodies["mass"], [2500 * 32, 2500 * 32 * 8])
	END
}

@test "a fill of shapes is turned evenly at random, unless it has an orientation" {
	solids <<-'END'
		from scipy.stats import kstest
		entry = {"box": {"size": [1, 2, 2]}, "count": 3000, "fill": {"min": [0, 0, 0], "max": [60, 60, 60]}}
		t = load_scene(bodies=[entry])
		check_fill(t, "body", 3000, 0, 60)
		for row in Rotation.from_quat(t["bodies"]["orientation"]).as_matrix().reshape(-1, 9).T:
		    assert kstest(row, "uniform", (-1, 2)).pvalue > 1e-4
		other = load_scene(bodies=[entry], seed=2)
		assert (other["bodies"]["orientation"] != t["bodies"]["orientation"]).all()
		same(load_scene(bodies=[entry | {"orientation": [0, 1, 0, 0]}])["bodies"]["orientation"] - [0, 1, 0, 0], 0)
	END
}

@test "a crowded fill comes close to shaped walls and bodies, but never into them" {
	solids <<-'END'
		rng = np.random.default_rng(4)
		fill = {"sphere": {"radius": 0.25}, "count": 3000, "fill": {"min": [0, 0, 0], "max": [8, 8, 8]}}
		for kind in KINDS[1:] + ["compound"]:
		    entry = random_shape(rng, kind) | random_pose(rng, 4)
		    points, _ = samples(typed_parts(entry), 17)
		    check_clear(load_scene(walls=[entry], bodies=[fill]), points, 0.05)
		    check_clear(load_scene(bodies=[fill, entry]), points, 0.05)

		# The sphere around this plate, which a file makes twice as large, holds the whole region.
		open("plate.csv", "w").write(f"x,y,z,radius\n4,4,4,{np.linalg.norm([9, 9, 0.5])}")
		t = load_scene(bodies=[fill, {"box": {"size": [9, 9, 0.5]}, "file": "plate.csv"}])
		assert 0.75 - 1e-9 < abs(t["bodies"]["position"][:-1, 2] - 4).min() < 0.76
	END
}

@test "a fill keeps clear of a funnel, and inside one that is as wide as its box" {
	solids <<-'END'
		funnel = {"funnel": {"bottom_radius": 0, "top_radius": 4, "height": 6}, "position": [1, 2, 3]}
		for half, count in (4, 550), (5, 3200):
		    fill = {"min": [1 - half, 2 - half, 3], "max": [1 + half, 2 + half, 9]}
		    t = load_scene(walls=[funnel], bodies=[{"sphere": {"radius": 0.25}, "count": count, "fill": fill}])
		    same(t["walls"]["size"], [[0, 4, 6, 0, 0, 0]])
		    x, y, z = (t["bodies"]["position"] - [1, 2, 3]).T
		    flat = np.c_[np.hypot(x, y), z]
		    assert cKDTree(np.linspace([0, 0], [4, 6], 9999)).query(flat)[0].min() > 0.25 - 1e-9
		    assert (flat[:, 0] < z * 4 / 6).all() == (half == 4)
	END
}

@test "the arch is a half ring on the floor, and gravel loads at any count" {
	ccp-init arch ratio=0.2 radius=2 depth=1 > arch.ccp
	solids <<-'END'
		t = load("arch.ccp")
		assert len(set(names(t, "bodies"))) == 36 and len(t["shapes"]["radius"]) == 1
		for row in range(36):
		    ((_, vertices, turn, at),) = stored_parts(t, "bodies", row)
		    x, y, z = (vertices @ turn.T + at).T
		    same(sorted(np.hypot(x, z)), [1.8] * 4 + [2.2] * 4, 1e-13)
		    same(sorted(np.degrees(np.arctan2(x, z))), [85 - 5 * row] * 4 + [90 - 5 * row] * 4, 1e-12)
	END
	for count in 0 1 20 33 100 2000; do
		ccp-init gravel count=$count | ccp-export --to csv > gravel.csv
		[[ $(wc -l < gravel.csv) -eq $((count + 1)) ]]
	done
}

@test "a bad shape names its line and cause" {
	bad() { bad_scene "s.yaml:4: $1" "${3:-bodies}:" "- $2"; }
	bad "size must be positive along x, y and z" "box: {size: [1, 0, 1]}"
	bad "radii must be a list of 3" "ellipsoid: {radii: 1}"
	bad "a capsule needs 'length'" "capsule: {radius: 1}"
	bad "unknown key 'height' in a cylinder" "cylinder: {radius: 1, height: 1}"
	bad "the size of this box is out of range" "box: {size: [1e200, 1, 1]}"
	bad "a body has one shape, not both sphere and box" "{sphere: {radius: 1}, box: {size: [1, 1, 1]}}"
	bad "unknown key 'funnel' in a body" "funnel: {}"
	bad "a hull needs either 'points' or 'file'" "hull: {}"
	bad "each point must be a list of 3" "hull: {points: [1, 2, 3]}"
	bad "the hull is flat: it needs 4 points or more, not 1" "hull: {points: [[1, 2, 3]]}"
	bad "the hull is flat: its 4 points lie at one place" "hull: {points: [&p [1, 2, 3], *p, *p, *p]}"
	bad "the hull is flat: its 4 points lie on one line" "hull: {points: [&p [1, 2, 3], *p, *p, [0, 0, 0]]}"
	bad "the hull is flat: its 4 points lie in one plane" \
		"hull: {points: [[1, 0, 0], [0, 1, 0], [0, 0, 1], [0.3333333, 0.3333333, 0.3333333]]}" walls
	bad "a compound needs at least one part" "compound: []"
	bad "a compound must be a list" "compound: {sphere: {radius: 1}}"
	bad "a part needs a shape" "compound: [{position: [0, 0, 0]}]"
	bad "unknown key 'mass' in a part" "compound: [{sphere: {radius: 1}, mass: 1}]"
	bad "a funnel needs 'height'" "funnel: {bottom_radius: 0, top_radius: 1}" walls
	bad "a funnel's two radii must not both be 0" "funnel: {bottom_radius: 0, top_radius: 0, height: 1}" walls
}

@test "aliases cannot make a compound without end" {
	chain() {
		echo "- &a0 {sphere: {radius: 1}}"
		for i in $(seq "$1"); do echo "- &a$i {compound: [*a$((i - 1))${2//X/*a$((i - 1))}]}"; done
	}
	bad_scene "nested more than 16 deep" "bodies:" "$(chain 20 '')"
	bad_scene "at most 100000 parts" "bodies:" "$(chain 7 ', X, X, X, X, X, X')"
	bad_scene "aliases stand for more than" "bodies:" "$(chain 20 ', X, X, X, X, X, X')"
}

@test "surface properties reach the frame, and pairs override the smaller value" {
	check <<-'END'
		t = init("""
		time_step: 1
		materials:
		  a: {friction: 0.1, restitution: 0.9, rolling_friction: 0.3}
		  b: {friction: 0.5, restitution: 0.2, rolling_friction: 0.4, spinning_friction: 0}
		pairs:
		  - {materials: [b, a], friction: 0.8}
		  - {materials: [b, b], cohesion: 2, rolling_friction: 0}
		walls: [{tube: {radius: 1}}]
		""")
		materials = t["materials"]
		same(materials["restitution"], [0.9, 0.2, 0.9])
		same(materials["rolling_friction"], [0.3, 0.4, 0.4])
		same(materials["cohesion"], [0, 0, 0])
		assert "spinning_friction" not in materials and t["walls"]["material"] == [2]
		same(t["pairs"]["materials"], [[0, 1], [1, 1], [1, 2]])
		same(t["pairs"]["surface"], [[0.8, 0.2, 0.3, 0, 0], [0.5, 0.2, 0, 0, 2], [0.5, 0.2, 0, 0, 2]])

		t = init("{time_step: 1, materials: {a: {spinning_friction: 0.1, cohesion: 3}}, pairs: []}")
		assert "pairs" not in t and "restitution" not in t["materials"]
		same([t["materials"]["spinning_friction"], t["materials"]["cohesion"]], [[0.1], [3]])
	END
	bad_scene "s.yaml:3: unknown material 'glas' (the nearest is 'glass')" "pairs: [{materials: [glass, glas]}]"
	bad_scene "s.yaml:3: a pair's materials must be a list of two names" "pairs: [{materials: [glass]}]"
	bad_scene "a pair needs 'materials'" "pairs: [{friction: 1}]"
	bad_scene "unknown key 'density' in a pair" "pairs: [{materials: [glass, glass], density: 1}]"
	bad_scene "restitution must be at most 1, not 1.5" "pairs: [{materials: [glass, glass], restitution: 1.5}]"
	refused 1 "cohesion must not be negative" ccp-init - <<< "{time_step: 1, materials: {a: {cohesion: -1}}}"
	refused 1 "input:3: the pair of 'a' and 'b' appears twice (first on line 2)" ccp-init - \
		<<< $'{time_step: 1, materials: {a: , b: }, pairs: [\n {materials: [a, b]},\n {materials: [b, a]}]}'
}
