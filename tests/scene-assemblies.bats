load helpers
load scenes

BALL='sphere: {radius: 0.1}'

@test "nested copies have the names, poses, velocities and joints that their placings compose to" {
	machines <<-'END'
		t = init("""
		params: {size: 0.5, far: 100}
		time_step: 1
		assemblies:
		  leg:
		    params: {length: 1, twice: 2 * length}
		    bodies: [{name: foot, sphere: {radius: size}, mass: length, position: [twice, 0, 0],
		              velocity: [1, 0, 0], force: [length, 0, 0], force_point: [0, 0, 0]}]
		    joints: [{name: hip, type: revolute, bodies: [trunk, foot], point: [1, 0, 0], axis: [0, 1, 0]}]
		    motors: [{joint: hip, speed: length * t}]
		  beast:
		    params: {size: 3}
		    bodies:
		    - {name: trunk, sphere: {radius: size}, mass: 1}
		    - {assembly: leg, position: [0, 0, 1], orientation: [1, 0, 0, 1], params: {length: size + 1}}
		bodies:
		- {assembly: beast, name: cat, position: [far, 0, 0], orientation: [1, 1, 0, 0],
		   velocity: [0, 7, 0], angular_velocity: [1, 0, 0]}
		- {assembly: beast, params: {size: 2}}
		joints: [{name: lead, type: distance, bodies: [cat.leg.foot, beast.trunk]}]
		""")
		assert names(t, "bodies") == ["cat.trunk", "cat.leg.foot", "beast.trunk", "beast.leg.foot"]
		same(t["bodies"]["radius"], [3, 0.5, 2, 0.5])
		same(t["bodies"]["mass"], [1, 4, 1, 3])
		same(t["bodies"]["position"], [[100, 0, 0], [100, -1, 8], [0, 0, 0], [0, 6, 1]], 1e-14)
		same(body(t, "cat.leg.foot", "orientation"), [0.5, 0.5, -0.5, 0.5], 1e-14)
		same(body(t, "cat.leg.foot", "velocity"), [0, 7 - 8, -1 + 1], 1e-14)
		same(body(t, "cat.leg.foot", "angular_velocity"), [1, 0, 0], 1e-14)
		same(t["loads"]["point"], [[-8, 0, 0], [-6, 0, 0]], 1e-14)
		assert ends(t, "cat.leg.hip") == ("cat.trunk", "cat.leg.foot")
		assert ends(t, "lead") == ("cat.leg.foot", "beast.trunk")
		_, point, axes = side(t, "cat.leg.hip", "b")
		same([point, axes[:, 2]], [[100, -1, 1], [-1, 0, 0]], 1e-14)
		assert texts(t, t["joints"]["motor"][1:, 3]) == ["4 * t", "3 * t"]
	END
}

@test "repeats step, turn, fill grids, count, and link each copy to the next" {
	machines <<-'END'
		t = init("""
		time_step: 1
		assemblies: {pair: {bodies: [{name: end, sphere: {radius: 1}, mass: 1, repeat: {count: 2, step: [0, 0, 1]}}]}}
		bodies:
		- {name: grid, sphere: {radius: 1}, mass: k + 1, position: [0, 0, 5],
		   repeat: {count: 5, index: k, columns: 3, step: [1, 0, 0], row_step: [0, 2, 0]}}
		- name: ring
		  sphere: {radius: 1}
		  mass: 1
		  position: [3, 0, 0]
		  repeat: {count: 4, closed: true, step: [0, 0, 1], turn: {axis: [0, 0, 2], angle: pi / 2, point: [1, 0, 0]},
		           joints: [{name: tie, type: spherical, bodies: [this, next], point: [2, 1, 0]}]}
		- assembly: pair
		  repeat: {count: 3, step: [4, 0, 0], joints: [{name: tie, type: fixed, bodies: [this.end2, next.end1]},
		                                               {name: stay, type: fixed, bodies: [grid1, end1]}]}
		- {sphere: {radius: 1}, repeat: {count: 0}}
		""")
		assert names(t, "bodies")[4:6] == ["grid5", "ring1"] and len(t["bodies"]["id"]) == 15
		same(named(t, "grid"), [[0, 0, 5], [1, 0, 5], [2, 0, 5], [0, 2, 5], [1, 2, 5]])
		same(named(t, "grid", "mass"), [1, 2, 3, 4, 5])
		same(named(t, "ring"), [[3, 0, 0], [1, 2, 1], [-1, 0, 2], [1, -2, 3]], 1e-14)
		same(side(t, "ring2.tie", "b")[1], [0, 1, 1], 1e-14)
		same(body(t, "pair3.end2"), [8, 0, 1])
		assert ends(t, "ring4.tie") == ("ring4", "ring1")
		assert ends(t, "pair2.tie") == ("pair2.end2", "pair3.end1")
		assert ends(t, "pair3.stay") == ("grid1", "pair3.end1")
		assert len(t["joints"]["type"]) == 4 + 2 + 3
	END
}

@test "links on a path have equal chords, and their ends meet on it" {
	machines <<-'END'
		import json
		from scipy.spatial import ConvexHull

		def pins(count, closed, axis, through):
		    t = init(json.dumps({"time_step": 1, "bodies": [{"sphere": {"radius": "chord / 2"}, "mass": 1,
		        "repeat": {"count": count, "closed": closed, "path": {"axis": list(axis), "through": through}}}]}))
		    b = t["bodies"]
		    turn = turn_of(b["orientation"])
		    half = turn.apply([1, 0, 0]) * b["radius"][:, None]
		    same(turn.apply([0, 1, 0]), [axis] * count, 1e-12)
		    tails, heads = b["position"] - half, b["position"] + half
		    same(np.roll(tails, -1, axis=0)[:count - 1 + closed], heads[:count - 1 + closed], 1e-11)
		    return np.vstack([tails, heads[-1:]])

		def wheel(centre, radius):
		    return {"centre": list(centre), "radius": radius}

		y, angles = [0, 1, 0], np.arange(8) * 2 * np.pi / 7
		same(pins(7, True, y, [wheel([0, 0, 0], 2)]), 2 * np.c_[np.sin(angles), 0 * angles, np.cos(angles)], 1e-12)
		same(pins(3, False, y, [[0, 0, 0], [2, 0, 0], [2, 0, 1]]), [[0, 0, 0], [1, 0, 0], [2, 0, 0], [2, 0, 1]], 1e-12)
		# Over one wheel and under the next.
		bent = pins(60, False, y, [[-1, 0, -3], wheel([0, 0, 0], 1), wheel([2.5, 0, -3], -1), [3.5, 0, 0]])
		same([bent[:, 2].max(), bent[:, 2].min()], [1, -4], 0.01)

		rng = np.random.default_rng(1)
		around = np.linspace(0, 2 * np.pi, 4000)
		for _ in range(10):
		    turn, size = Rotation.random(random_state=rng), 10 ** rng.uniform(-3, 3)
		    centres = size * (np.array([[0, 0], [4, 0], [4, 3], [0, 3]]) + rng.uniform(-0.3, 0.3, (4, 2)))
		    radii = size * rng.uniform(0.4, 1, 4)
		    found = pins(int(rng.integers(20, 90)), True, turn.apply([0, 0, 1]),
		                 [wheel(turn.apply([*c, 0]), r) for c, r in zip(centres, radii)])
		    belt = ConvexHull(np.vstack([c + r * np.c_[np.cos(around), np.sin(around)]
		                                 for c, r in zip(centres, radii)])).equations
		    flat = turn.inv().apply(found)
		    same((flat[:, :2] @ belt[:, :2].T + belt[:, 2]).max(axis=1) / size, 0, 1e-6)
	END
}

@test "copies share a shape if, and only if, its numbers come out the same" {
	machines <<-'END'
		t = init("""
		params: {a: 5}
		time_step: 1
		assemblies: {brick: {params: {a: 1, m: 1}, bodies: [{box: &shape {size: [a, 1, 1]}, mass: m}]}}
		bodies:
		- {assembly: brick, params: {a: "1 + mod(i, 2)", m: i + 1}, repeat: {count: 4}}
		- {box: *shape, mass: 1}
		- {assembly: brick}
		""")
		same(t["bodies"]["shape_row"], [0, 1, 0, 1, 2, 0])
		same(t["shapes"]["volume"], [1, 2, 5])
	END
	ccp-init forklifts > one.ccp
	ccp-init forklifts count=1600 > fleet.ccp
	machines <<-'END'
		one, fleet = load("one.ccp"), load("fleet.ccp")
		for table, column, each in ("bodies", "id", 8), ("joints", "type", 6):
		    assert len(one[table][column]) == each and len(fleet[table][column]) == 1600 * each
		assert len(one["shapes"]["volume"]) == len(fleet["shapes"]["volume"])
		assert len(one["functions"]["text"]) == len(fleet["functions"]["text"])
	END
}

@test "a bad assembly gets its file, line and cause" {
	local leg="assemblies: {leg: {params: {size: 1}, bodies: [{$BALL}]}}"
	bad_scene "s.yaml:4: unknown assembly 'lag' (the nearest is 'leg')" "$leg" 'bodies: [{assembly: lag}]'
	bad_scene "s.yaml:4: unknown key 'sise' in the assembly's params" "$leg" 'bodies: [{assembly: leg, params: {sise: 2}}]'
	bad_scene "s.yaml:4: unknown key 'mass' in a placed assembly" "$leg" 'bodies: [{assembly: leg, mass: 2}]'
	bad_scene "s.yaml:3: an assembly needs 'bodies'" 'assemblies: {leg: {}}'
	bad_scene "s.yaml:4: assembly 'a' contains itself" 'assemblies: {a: {bodies: [{assembly: b}]},' \
		'  b: {bodies: [{assembly: a}]}}' 'bodies: [{assembly: a}]'
	bad_scene "s.yaml:3: unknown body 'a.fot' (the nearest is 'a.foot')" \
		"assemblies: {a: {bodies: [{name: foot, $BALL}], joints: [{type: fixed, bodies: [world, fot]}]}}" 'bodies: [{assembly: a}]'
	local levels=()
	for level in {1..17}; do
		levels+=("  a$level: {bodies: [{assembly: a$((level + 1))}]}")
	done
	bad_scene "nested more than 16 deep" 'assemblies:' "${levels[@]}" 'bodies: [{assembly: a1}]'
}

@test "a bad repeat gets its file, line and cause" {
	bad_repeat() {
		bad_scene "s.yaml:3: $1" "bodies: [{$BALL, repeat: {$2}}]"
	}
	local path='count: 3, path: {axis: [0, 1, 0], through'
	bad_repeat "a repeat needs 'count'" 'step: [1, 0, 0]'
	bad_repeat "a repeat makes at most" 'count: 1e15'
	bad_repeat "a grid needs both" 'count: 2, columns: 2'
	bad_repeat "axis must not be zero" 'count: 2, turn: {axis: [0, 0, 0], angle: 1}'
	bad_repeat "a path needs two places" "$path: [[0, 0, 0]]}"
	bad_repeat "the path must be square to its axis" "$path: [[0, 0, 0], [1, 1, 0]]}"
	bad_repeat "no straight line leads from place 1" "$path: [[0, 0, 0], {centre: [1, 0, 0], radius: 2}]}"
	bad_repeat "the path bends too sharply" "closed: true, $path: [[0, 0, 0], [1, 0, 0]]}"
	bad_repeat "a repeat on a path takes no step" "step: [1, 0, 0], $path: []}"
	bad_scene "s.yaml:3: a fill or a file cannot be repeated" 'bodies: [{file: a.csv, repeat: {count: 2}}]'
}

@test "the manual's examples load" {
	machines <<-END
		import re
		import textwrap
		page = open("$ROOT/man/ccp-machines.7.md").read()
		cart, _, pendulum, chain, track, _ = map(textwrap.dedent, re.findall(r"(?m)(?:^    .*\n)+", page))
		start = "time_step: 1\n"
		for text, joints in (cart, 2), (start + pendulum, 1), (start + "bodies:\n" + chain, 99), (start + "bodies:\n" + track, 30):
		    assert len(init(text)["joints"]["type"]) == joints
	END
}
