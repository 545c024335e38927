load helpers
load scenes

# An L of three unit cubes, and an open pyramid 2 m wide that stands on its tip.
meshes() {
	solids <<-'END'
		write_obj("l.obj", voxel_surface([[0, 0, 0], [1, 0, 0], [0, 1, 0]]))
		rim = [[1, 1, 1], [-1, 1, 1], [-1, -1, 1], [1, -1, 1]]
		write_obj("hopper.obj", [[[0, 0, 0], rim[k - 1], rim[k]] for k in range(4)])
	END
}

# warns TEXT LINE...: a scene with those lines loads, with one warning, or with none if TEXT is empty.
warns() {
	scene "${@:2}"
	ccp-init s.yaml -o s.ccp 2> warnings
	cat warnings
	if [[ $1 ]]; then
		[[ $(wc -l < warnings) -eq 1 && $(< warnings) == "ccp-init: warning: s.yaml:"*"$1"* ]]
	else
		[[ ! -s warnings ]]
	fi
}

@test "a wall keeps its triangles, scaled, welded and sorted, and a fill keeps clear of them" {
	solids <<-'END'
		rng = np.random.default_rng(1)
		grid = np.dstack([*np.mgrid[:17, :17], rng.uniform(0, 1, (17, 17))]) - [8, 8, 0]
		squares = [grid[i:i + 2, j:j + 2].reshape(4, 3) for i in range(16) for j in range(16)]
		typed = rng.permutation([s[:3] for s in squares] + [s[1:] for s in squares])
		write_obj("ground.obj", typed)
		pose = random_pose(rng, 4)
		fill = {"sphere": {"radius": 0.25}, "count": 3000, "fill": {"min": [0, 0, 0], "max": [8, 8, 8]}}
		t = load_scene(bodies=[fill], walls=[{"hull": {"points": (CUBE + 20).tolist()}},
		                                     {"mesh": {"file": "ground.obj", "scale": 0.5}, **pose}])
		stored = t["vertices"]["position"][t["triangles"]["vertices"]]
		as_set = lambda triangles: {frozenset(map(tuple, triangle)) for triangle in triangles}
		assert as_set(stored) == as_set(typed / 2) and len(t["vertices"]["position"]) == 8 + 17 * 17
		assert np.ptp(stored.reshape(16, -1, 3), axis=1).max() < 3
		points = (rng.dirichlet([0.5] * 3, 400) @ stored).reshape(-1, 3)
		check_clear(t, points @ matrix(pose["orientation"]).T + pose["position"], 0.02)
	END
}

@test "a body has the mass of its mesh, whatever stands for its surface" {
	meshes
	solids <<-'END'
		cubes = [2 * (CUBE + cell) for cell in ([0, 0, 0], [1, 0, 0], [0, 1, 0])]
		write_obj("blocks.obj", *(voxel_surface([cell]) for cell in ([0, 0, 0], [1, 0, 0], [0, 1, 0])))
		directions = Rotation.random(500, random_state=1).apply([0, 0, 1])
		reach = (directions @ np.concatenate(cubes).T).max(axis=1)
		for given, kind, most, error in [
		    ({"file": "l.obj"}, "hull", 4, 1e-9),
		    ({"file": "l.obj", "method": "spheres", "error": 0.05, "max_parts": 300}, "sphere", 300, 0.05 * 6),
		    ({"file": "blocks.obj", "method": "objects"}, "hull", 3, 1e-9),
		]:
		    t = load_scene(bodies=[{"mesh": given | {"scale": 2}}])
		    check_mass(t, 0, *quadrature(*cubes), 1e-12)
		    parts = stored_parts(t, "bodies", 0)
		    assert 1 < len(parts) <= most and {part[0] for part in parts} == {kind}
		    assert abs(support(parts, directions) - reach).max() <= error
		    assert not any(contains(k, size, ([[2.8, 2.8, 1]] - at) @ turn) for k, size, turn, at in parts)

		t = load_scene(bodies=[{"hull": {"file": "l.obj", "scale": 2}}])
		check_mass(t, 0, *quadrature(np.concatenate(cubes)), 1e-12)
		assert len(t["faces"]["plane"]) == 7
	END
	warns "l.obj: the error is" "bodies: [{mesh: {file: l.obj, max_parts: 1}}]"
}

@test "repairs are counted in one warning" {
	meshes
	warns "" "walls: [{mesh: {file: hopper.obj}}]"
	printf 'f 1 2 3\nf 3 2 1\nf 1 2 2\n' >> hopper.obj
	warns "3: ./hopper.obj: removed 2 duplicate triangles and 1 sliver; 4 left" \
		"walls: [{mesh: {file: hopper.obj}}]"
}

@test "a mesh in other units gets a warning, and one of the right size does not" {
	meshes
	local fill='fill: {min: [-0.3, -0.3, 1], max: [0.3, 0.3, 1.4]}, count: 10'
	local grains="bodies: [{sphere: {radius: 0.01}, $fill}]"
	warns "3: hopper.obj is 3000 m across, or 1.5e+05 grain diameters" \
		"walls: [{mesh: {file: hopper.obj, scale: 1000}}]" "$grains"
	grep -q 'units (scale: 0.001' warnings
	warns "0.15 grain diameters" "walls: [{mesh: {file: hopper.obj, scale: 0.001}}]" "$grains"
	for scale in 0.1 1 30; do
		warns "" "walls: [{mesh: {file: hopper.obj, scale: $scale}}]" "$grains"
	done
	warns "" "walls: [{mesh: {file: hopper.obj}}]" "bodies: [{sphere: {radius: 0.005}}]"
	warns "" "walls: [{mesh: {file: hopper.obj}}]" "bodies: [{sphere: {radius: 1e-4}, $fill}]"
	warns "" "walls: [{mesh: {file: hopper.obj, scale: 1000}}]"

	local box="walls: [{container: {min: [0, 0, 0], max: [9, 9, 9]}}]"
	warns "l.obj is 3000 m across" "$box" "bodies: [{hull: {file: l.obj, scale: 1000}}]"
	warns "" "$box" "bodies: [{hull: {file: l.obj}}]"
	warns "" "bodies: [{hull: {file: l.obj, scale: 1000}}]"
	warns "l.obj is 0.003 m across" "bodies: [{hull: {file: l.obj, scale: 0.001}}, {sphere: {radius: 1}}]"
}

@test "units are also checked against inlets, and against the frame that a scene is added to" {
	meshes
	local inlet='region: {centre: [0, 0, 1.2], radius: 0.1, length: 0.1}, rate: 100'
	local pours="inlets: [{sphere: {radius: 0.01}, $inlet}]"
	local wall='walls: [{name: bin, mesh: {file: hopper.obj, scale: 1000}}]'
	warns "hopper.obj is 3000 m across" "$wall" "$pours"
	warns "hopper.obj is 0.003 m across" "${wall/1000/0.001}" "$pours"
	warns "" "${wall/1000/1}" "$pours"
	warns "" "${wall/1000/50}" "inlets: [{sphere: {radius: 0.01}, $inlet, total_mass: 1e5}]"
	warns "l.obj is 0.0003 m across" "bodies: [{sphere: {radius: 1}}]" "inlets: [{hull: {file: l.obj, scale: 1e-4}, $inlet}]"
	for grains in "$pours" "bodies: [{sphere: {radius: 0.01}}]"; do
		warns "" "$grains"
		ccp-edit -i s.ccp --add - -o both.ccp <<< "$wall" 2>&1 | grep "hopper.obj is 3000 m across"
		warns "" "$wall"
		ccp-edit -i s.ccp --add - -o both.ccp <<< "$grains" 2>&1 | grep "bin is 3000 m across"
	done
}

@test "a bad mesh names the scene's line, the file and the cause" {
	meshes
	bad() { bad_scene "s.yaml:4: $1" "${3:-bodies}:" "- $2"; }
	: > empty.stl
	printf 'v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n' > line.obj
	printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 4 3\n' > flat.obj
	printf 'v 0 0 0\nf 1 2 3\n' > torn.obj
	bad "cannot read ./none.stl" "mesh: {file: none.stl}" walls
	bad "./empty.stl" "mesh: {file: empty.stl}" walls
	bad "./torn.obj:2: " "hull: {file: torn.obj}"
	bad "./line.obj: no triangle has any area" "mesh: {file: line.obj}" walls
	bad "./flat.obj: the hull is flat" "hull: {file: flat.obj}"
	bad "./flat.obj: object 1: the hull is flat" "mesh: {file: flat.obj, method: objects}"
	bad "./hopper.obj: the mesh is not closed" "mesh: {file: hopper.obj}"
	bad "./l.obj: the mesh's size, inf, is out of range" "mesh: {file: l.obj, scale: 1e300}" walls
	bad "a mesh needs 'file'" "mesh: {scale: 1}"
	bad "scale must be positive" "mesh: {file: l.obj, scale: 0}"
	bad "weld is a share" "mesh: {file: l.obj, weld: 1}" walls
	bad "unknown key 'method' in a wall's mesh" "mesh: {file: l.obj, method: spheres}" walls
	bad "method must be decompose, spheres or objects, not 'hull'" "mesh: {file: l.obj, method: hull}"
	bad "method objects takes no 'error'" "mesh: {file: l.obj, method: objects, error: 0.1}"
}
