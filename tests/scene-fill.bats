load helpers
load scenes

@test "fills of seeded random scenes overlap no body and no wall" {
	check <<-'END'
		for seed in range(12):
		    rng = np.random.default_rng(seed)
		    pose = lambda: {"position": rng.uniform(3, 7, 3).tolist(),
		                    "orientation": rng.normal(size=4).tolist()}
		    walls = [{"plane": {"normal": rng.uniform(0, 1, 3).tolist()}, "position": [2, 2, 2]},
		             {"tube": {"radius": 2, "length": 4}, **pose()}, {"tube": {"radius": 0.5}, **pose()},
		             {"container": {"min": [-2, -1, -2], "max": [2, 3, 1]}, **pose()}]
		    # Crowded enough that the spheres have to be pushed apart.
		    radii = {"a": 0.3, "b": rng.uniform(0.25, 0.5), "c": rng.uniform(0.6, 0.8)}
		    counts = {name: int(70 / (4.19 * r ** 3)) for name, r in radii.items()}
		    bodies = [{"name": name, "sphere": {"radius": r}, "count": counts[name],
		               "fill": {"min": [0, 0, 0], "max": [10, 10, 10]}} for name, r in radii.items()]
		    bodies += [{"sphere": {"radius": 10 ** rng.uniform(-4, 0)}, **pose()} for _ in range(15)]
		    bodies += [{"sphere": {"radius": 1e4}, "position": [5, 5, 1e4 + 9]},
		               {"sphere": {"radius": 1}, "position": [1e300, 0, 0]}]
		    rng.shuffle(bodies)
		    t = init(repr({"time_step": 1, "seed": seed, "materials": {"m": {"density": 1}},
		                   "walls": walls, "bodies": bodies}))
		    with np.errstate(over="ignore"):
		        for name, count in counts.items():
		            check_fill(t, name, count, 0, 10)
	END
}

@test "a fill reaches half of its volume, in one size or shared between fills" {
	ccp-init packing fraction=0.5 > small.ccp
	scene "bodies:" \
		"- {name: a, sphere: {radius: 0.5}, count: 900, fill: &f {min: [0, 0, 0], max: [12, 12, 12]}}" \
		"- {name: b, sphere: {radius: 0.5}, count: 900, fill: *f}"
	ccp-init s.yaml > shared.ccp
	check <<-'END'
		check_fill(load("small.ccp"), "sphere", 220, 0, [20, 20, 220 * 4.18880 * 1.6 ** 3 / 200])
		for name in "ab":
		    check_fill(load("shared.ccp"), name, 900, 0, 12)
	END
}

@test "small spheres fill the gaps of large ones, whichever is listed first" {
	scene "bodies:" \
		"- {name: s, sphere: {radius: 0.01}, count: 3000, fill: &f {min: [0, 0, 0], max: [9, 9, 9]}}" \
		"- {name: m, sphere: {radius: 0.25}, count: 1800, fill: *f}" \
		"- {name: l, sphere: {radius: 1}, count: 70, fill: *f}"
	ccp-init s.yaml > s.ccp
	check 'for name, count in ("s", 3000), ("m", 1800), ("l", 70):
    check_fill(load("s.ccp"), name, count, 0, 9)'
}

@test "a large fill is even, and has no overlap" {
	ccp-init sediment count=20000 > s.ccp
	check <<-'END'
		centres, side = load("s.ccp")["bodies"]["position"], 0.8 ** 0.5
		octants = np.bincount((centres > [side / 2, side / 2, 0.25]) @ [1, 2, 4])
		assert (abs(octants - 2500) < 150).all(), octants
		centres = centres[centres[:, 0].argsort()]
		for shift in range(1, 600):
		    assert np.linalg.norm(centres[shift:] - centres[:-shift], axis=1).min() >= 0.02
		assert (centres[600:, 0] - centres[:-600, 0]).min() > 0.02
	END
}

@test "the seed alone decides the positions" {
	OMP_NUM_THREADS=1 ccp-init packing > one.ccp
	OMP_NUM_THREADS=3 ccp-init packing > three.ccp
	cmp one.ccp three.ccp
	ccp-init packing seed=2 > other.ccp
	check 'assert (load("one.ccp")["bodies"]["position"] != load("other.ccp")["bodies"]["position"]).any()'
}

@test "a scaled scene gives the scaled positions" {
	check <<-'END'
		for scene, radius, *more in [("sediment", 0.01, "count=1000"), ("mixture", 0.003),
		                             ("packing", 1.6), ("packing", 1.6, "fraction=0.5")]:
		    text = subprocess.check_output(["ccp-init", "--print", scene], text=True)
		    base = init(text, *more)["bodies"]["position"] / radius
		    for scale in 1e-4, 1e3:
		        scaled = init(text, f"radius={radius * scale}", *more)["bodies"]["position"]
		        same(scaled / (radius * scale), base, 1e-7)
	END
}

@test "a region that is only as wide as a tube fills its inside; a wider one, both sides" {
	check <<-'END'
		text = """{time_step: 1, params: {w: 4}, walls: [{tube: {radius: 4}}], bodies: [{name: a,
		    sphere: {radius: 0.4}, mass: 1, count: 400, fill: {min: [-w, -w, 0], max: [w, w, 5]}}]}"""
		inside = lambda centres: np.hypot(centres[:, 0], centres[:, 1]) < 4
		assert inside(check_fill(init(text), "a", 400, [-4, -4, 0], [4, 4, 5])).all()
		assert 50 < inside(check_fill(init(text, "w=6"), "a", 400, [-6, -6, 0], [6, 6, 5])).sum() < 250
	END
}

@test "a region may be one sphere thick, or vast" {
	check <<-'END'
		text = """{time_step: 1, params: {x: 3, z: 0.3, n: 0.1 * 3000}, bodies: [{name: a, mass: 1,
		    sphere: {radius: 0.05}, count: n, fill: {min: [0, 0, 0.2], max: [x, x, z]}}],
		    walls: [{plane: {normal: [0, 0, 1]}, position: [0, 0, 0.2]}]}"""
		check_fill(init(text), "a", 300, [0, 0, 0.2], [3, 3, 0.3])
		check_fill(init(text, "n=800"), "a", 800, [0, 0, 0.2], [3, 3, 0.3])
		check_fill(init(text, "x=1e11", "z=1e11"), "a", 300, [0, 0, 0.2], 1e11)
	END
}

@test "a fill that cannot fit says how many it placed" {
	scene "params: {n: 1, r: 0.5, floor: 0}" \
		"walls: [{plane: {normal: [0, 0, 1]}, position: [0, 0, floor]}]" \
		"bodies: [{sphere: {radius: r}, count: n, fill: {min: [0, 0, 0], max: [5, 5, 5]}}]"
	for count in 145 1000000000000; do
		refused 1 "of $count bodies" ccp-init s.yaml n=$count
		# shellcheck disable=SC2154 # set by refused
		[[ $stderr =~ s.yaml:5:\ placed\ only\ [67][0-9]\ of ]]
	done
	refused 1 "placed only 0 of 1 bodies" ccp-init s.yaml floor=9
	refused 1 "placed 0 of 1 bodies: the fill is narrower" ccp-init s.yaml r=3
	refused 1 "count must not be negative" ccp-init s.yaml n=-1
	refused 1 "lost in rounding" ccp-init s.yaml r=1e-20
	refused 1 "holds at most" ccp-init s.yaml r=1e-6 n=1e12
}

@test "fills go around and between thousands of bodies from a file" {
	ccp-init sediment count=3000 | ccp-export --to csv > bed.csv
	scene "bodies:" \
		"- {name: big, sphere: {radius: 0.05}, count: 80, fill: &f {min: [0, 0, 0], max: [.4, .4, 1]}}" \
		"- {file: bed.csv}" \
		"- {name: small, sphere: {radius: 0.003}, count: 1000, fill: *f}"
	ccp-init s.yaml > s.ccp
	check <<-'END'
		t = load("s.ccp")
		check_fill(t, "big", 80, 0, [0.4, 0.4, 1])
		assert (check_fill(t, "small", 1000, 0, [0.4, 0.4, 1])[:, 2] < 0.5).sum() > 300
	END
}
