#!/usr/bin/env bats

load helpers

edits() {
	"$PYTHON" -c "from edits import *
$(cat)"
}

# bed.ccp: grains that rest on a plug, in a tube that has no other floor.
settle_bed() {
	ccp-init - <<- END | ccp-run -n 150 --threads 1 -o bed.ccp
		seed: $SEED
		time_step: 0.004
		materials: {glass: {density: 2500, friction: 0.3}}
		walls: [{name: pipe, tube: {radius: 0.04}}, {name: plug, plane: {normal: [0, 0, 1]}}]
		bodies:
		  - {name: grain, sphere: {radius: 0.01}, count: 40,
		     fill: {min: [-0.04, -0.04, 0], max: [0.04, 0.04, 0.2]}}
	END
}

@test "with no edit the bytes are unchanged, in any number of frames and at any stage" {
	settle_bed
	{ ccp-run -n 3 --every 1 -i bed.ccp && ccp-collide -i bed.ccp | ccp-assemble; } | cat > many.ccp
	ccp-edit -i many.ccp | cmp - many.ccp
	ccp-edit -i bed.ccp glass.friction=0.3 -o again.ccp
	cmp bed.ccp again.ccp
}

@test "every frame is edited, or with --last only the last, and -o may name the input" {
	settle_bed
	ccp-run -n 3 --every 1 -i bed.ccp -o run.ccp
	ccp-edit --last --stop -i run.ccp -o last.ccp
	ccp-edit --stop -i run.ccp -o run.ccp
	[[ $(ccp-stats -i run.ccp | column kinetic_energy | paste -sd ' ') == '0 0 0' ]]
	ccp-frames --last run.ccp -o expected.ccp
	cmp last.ccp expected.ccp
}

@test "a frame in mid-step goes back to the start of the step" {
	ccp-init sediment count=20 | ccp-run -n 2 -o start.ccp
	ccp-collide -i start.ccp | ccp-assemble | ccp-solve | ccp-edit seed=2 -o back.ccp
	[[ $(ccp-frames back.ccp | column stage) == start ]]
	ccp-diff start.ccp back.ccp
}

@test "settings give the bytes of the scene that has them" {
	edits <<- 'END'
		rest = "bodies: [{sphere: {radius: 1}, mass: 1}]\n"
		before = init(rest + "time_step: 1\nsolver: {max_iter: 7}")
		after = init(rest + """time_step: 0.25\ngravity: [1, 0, -3]\nseed: 6\nmodel: ccp
		solver: {name: apgd, tol: 1e-3 / 3, max_iter: 3}""")
		words = ["gravity=1,0,min(-3,0)", "seed=2*3", "solver.tol=1e-3/3", "solver.max_iter=0.1*30"]
		assert edit(before, "time_step=1/4", "model=ccp", "solver=apgd", *words) == after
		assert edit(before, "solver.name=apgd", *words, "model=ccp", "--time-step", ".25") == after
	END
}

@test "any sequence of changes to materials gives the bytes of the scene that has them" {
	edits <<- 'END'
		import random
		def scene(materials):
		    return init(f"""time_step: 0.01\nmaterials: {materials}
		pairs: [{{materials: ['a.b c', 'a.b c'], friction: 0.77}}, {{materials: ['a.b c', solver], cohesion: 0.11}}]
		walls: [{{plane: {{normal: [0, 0, 1]}}}}]
		bodies:
		  - {{material: a.b c, sphere: {{radius: 0.3}}, position: [0, 0, 1]}}
		  - {{material: x=y, box: {{size: [1, 2, 0.3]}}, position: [3, 0, 1]}}
		  - {{material: x=y, sphere: {{radius: 1}}, position: [6, 0, 1], mass: 2}}""")
		materials = {name: {"density": 1000} for name in ("a.b c", "x=y", "solver")}
		keys = "density friction restitution rolling_friction spinning_friction cohesion".split()
		frame, dice = scene(materials), random.Random(1)
		for _ in range(60):
		    name, key = dice.choice(list(materials)), dice.choice(keys)
		    value = dice.random() * (key == "density" or dice.choice([0, 1]))
		    materials[name][key] = value
		    frame = edit(frame, f"{name}.{key}={value}")
		    assert frame == scene(materials), (name, key, value)
	END
}

@test "a pair keeps what it gave even where the rule agrees, also once a scene is added" {
	edits <<- 'END'
		keys = "friction restitution rolling_friction spinning_friction cohesion".split()
		def scene(given, **a):
		    return init(repr({"time_step": 1, "materials": {"a": dict.fromkeys(keys, 0.25) | a, "b": dict.fromkeys(keys, 1)},
		                      "pairs": [{"materials": ["a", "b"], given: 0.25}]}))
		changes = [f"a.{key}=0.75" for key in keys]
		for k, key in enumerate(keys):
		    right = [[0.25 if j == k else 0.75 for j in range(5)]]
		    for frame in edit(scene(key), *changes), add(scene(key), "materials: {c: {density: 1}}", *changes):
		        assert content(frame)["pairs"]["surface"].tolist() == right
		    there_and_back = edit(edit(scene(key, **{key: 0.5}), f"a.{key}=0.25"), *changes)
		    assert content(there_and_back)["pairs"]["surface"].tolist() == right
	END
}

@test "a frame that does not say what its pairs gave is judged by their values" {
	edits <<- 'END'
		def without_given(pair):
		    frame = decode(init(f"""time_step: 1\nmaterials: {{a: {{friction: 0.25}}, b: {{friction: 1, cohesion: 9}}}}
		pairs: [{{materials: [a, b], {pair}}}]"""))
		    del frame.tables["pairs"]["given"]
		    stream = io.BytesIO()
		    ccp_frame.write(stream, frame)
		    return stream.getvalue()
		for pair, right in ("friction: 0.25", [0.25, 2]), ("friction: 0.5", [0.5, 2]), ("cohesion: 3", [0.75, 3]):
		    for frame in without_given(pair), add(without_given(pair), "materials: {c: {density: 1}}"):
		        frame = edit(edit(frame, "a.friction=0.5"), "a.friction=0.75", "a.cohesion=2")
		        assert content(frame)["pairs"]["surface"][0, [0, 4]].tolist() == right
	END
}

@test "a bed steps on as rolling friction and cohesion come and go" {
	settle_bed
	ccp-edit -i bed.ccp glass.rolling_friction=0.1 glass.cohesion=0.01 | ccp-run -n 3 |
		ccp-edit glass.rolling_friction=0 glass.cohesion=0 | ccp-run -n 3 -o end.ccp
	edits <<- 'END'
		bed, end = (content(open(name, "rb").read()) for name in ("bed.ccp", "end.ccp"))
		for table in "materials", "contacts":
		    assert end[table].keys() == bed[table].keys(), table
	END
}

@test "a body that was given a mass keeps it, with a warning" {
	ccp-init - -o a.ccp <<< '{time_step: 1, materials: {m: {density: 1}}, bodies: [{sphere: {radius: 1}, mass: 2}]}'
	run -0 ccp-edit -i a.ccp -o b.ccp m.density=5
	[[ $output == "ccp-edit: warning: bodies of 'm' that were given a mass keep it" ]]
	[[ $(ccp-export --to csv -i b.ccp | column mass) == 2 ]]
}

@test "the impulses survive, and scale with the step" {
	settle_bed
	edits <<- 'END'
		bed = open("bed.ccp", "rb").read()
		changed = edit(bed, "time_step=0.002", "glass.friction=0.5", "--reset-clock", "--stop")
		assert impulses(changed) == impulses(bed)
		full, half = (impulses(tool(frame, "ccp-collide")) for frame in (bed, changed))
		pressed = [key for key in full if any(full[key])]
		assert len(pressed) > 40
		for key in pressed:
		    assert np.array_equal(np.array(half[key]) * 2, full[key])
	END
}

@test "a bed whose plug is pulled falls, and keeps its other impulses" {
	settle_bed
	edits <<- 'END'
		bed = open("bed.ccp", "rb").read()
		opened = edit(bed, "--remove-wall", "plug")
		assert impulses(opened) == {key: i for key, i in impulses(bed).items() if key[0] != -2}
		assert len(impulses(opened)) < len(impulses(bed))
		assert opened == edit(bed, "plug.until=0.5") == edit(bed, "--remove", "plug")
		falling = run(edit(opened, "glass.friction=0", "--stop"), 25)
		speeds = content(falling)["bodies"]["velocity"][:, 2]
		assert abs(speeds.mean() + 9.81 * 0.1) < 1e-6, speeds.mean()
	END
}

@test "a wall's time and material are those of the scene that has them" {
	edits <<- 'END'
		def scene(keys):
		    return init("""time_step: 0.01\nmaterials: {a: {friction: 1}, b: {friction: 0}}
		walls: [{plane: {normal: [1, 0, 0]}, material: a}, {name: w, plane: {normal: [0, 0, 1]}, %s}]""" % keys)
		plain, timed = scene("material: a"), scene("material: b, until: 2")
		assert edit(plain, "w.material=b", "w.until=1+1") == timed
		assert edit(timed, "w.material=a", "w.until=never") == plain
	END
}

@test "a bed is struck level, or a box is cut out of it" {
	settle_bed
	edits <<- 'END'
		bed = open("bed.ccp", "rb").read()
		ids, (x, y, z) = content(bed)["bodies"]["id"], content(bed)["bodies"]["position"].T
		for words, kept in (
		    (["--remove-above", "0.06/2"], z <= 0.03),
		    (["--remove-below", "0.02", "--remove-above", "0.05"], (z >= 0.02) & (z <= 0.05)),
		    (["--remove-inside", "0,1,1,1,0,0", "--remove-inside=-1,-1,0,0,0,1"], x * y < 0),
		):
		    cut = edit(bed, *words)
		    assert 0 < kept.sum() < 40 and list(content(cut)["bodies"]["id"]) == list(ids[kept])
		    gone = set(ids[~kept])
		    assert impulses(cut) == {k: i for k, i in impulses(bed).items() if not gone & set(k[:2])}
		    run(cut, 1)
		assert len(content(run(edit(bed, "--remove", "grain"), 2))["bodies"]["id"]) == 0
	END
}

@test "what is removed takes its joints, loads, functions and shapes along" {
	edits <<- 'END'
		head = "time_step: 0.01\nmaterials: {m: {density: 1000, friction: 0.4}}\n"
		def scene(walls, bodies, joints):
		    return init(head + f"walls: [{walls}]\nbodies: [{bodies}]\njoints: [{joints}]")
		def hull(k):
		    return f"hull: {{points: [[0, 0, 0], [{k}, 0, 0], [0, 1, 0], [0, 0, 1]]}}"
		floor = "{name: floor, plane: {normal: [0, 0, 1]}},"
		paddle = f"{{name: paddle, {hull(2)}, position: [9, 9, 0], velocity: [sin(t), 0, 0], until: 5}},"
		ball = "{name: ball, sphere: {radius: 1}, position: [0, 0, 1]},"
		arm = f"{{name: arm, {hull(3)}, position: [3, 0, 2], force: [0, t, 0]}},"
		leg = f"{{name: leg, {hull(4)}, position: [3, 5, 2], torque: [0, 0, 7]}},"
		hinge = "{name: h%s, type: revolute, bodies: [world, %s], axis: [0, 1, 0], motor: {speed: %s}},"
		arm_hinge, leg_hinge = hinge % (1, "arm", "2 * t"), hinge % (2, "leg", "3 * t")
		whole = scene(floor + paddle, ball + arm + leg, leg_hinge + arm_hinge)
		assert_equivalent(edit(whole, "--remove", "h2"), scene(floor + paddle, ball + arm + leg, arm_hinge))
		lamed = edit(whole, "--remove", "leg", "--remove-wall", "paddle")
		assert_equivalent(lamed, scene(floor, ball + arm, arm_hinge))
		assert_equivalent(edit(lamed, "--remove", "arm"), scene(floor, ball, ""))
	END
}

@test "a copy of an assembly is removed by its name" {
	ccp-init forklifts count=2 -o two.ccp
	name=$(ccp-export --to csv -i two.ccp | column name | grep -F . | tail -n 1)
	ccp-edit -i two.ccp --remove "${name%%.*}" | ccp-export --to csv | column name > left
	ccp-export --to csv -i two.ccp | column name | grep -v "^${name%%.*}\." | diff - left
}

@test "--reset-clock leaves the future as it was" {
	edits <<- 'END'
		frame = run(init("""time_step: 1/64\nmaterials: {m: {density: 1000}}
		walls: [{name: lid, plane: {normal: [0, 0, 1]}, velocity: [0, 0, t^2 + tan(t)], until: 5}]
		bodies: [{name: b, sphere: {radius: 1}, position: [0, 0, 9], force: [1e3 * t, 0, 0]}]
		joints: [{type: cylindrical, bodies: [world, b], axis: [1, 0, 0], turn: {motor: {position: t}}}]"""), 16)
		reset = edit(frame, "--reset-clock")
		assert (decode(reset).step, decode(reset).time) == (0, 0)
		assert content(reset)["walls"]["until"] == [4.75]
		assert content(edit(frame, "lid.until=1", "--reset-clock"))["walls"]["until"] == [1]
		actual, expected = content(run(reset, 8)), content(run(frame, 8))
		for table in "walls", "bodies":
		    for column in "position", "orientation", "velocity":
		        np.testing.assert_array_equal(actual[table][column], expected[table][column])
	END
}

@test "bad edits are refused in one line, and leave the file whole" {
	ccp-init - -o a.ccp <<< '{time_step: 1, materials: {glass: {density: 1}},
		walls: [{name: plug, plane: {normal: [0, 0, 1]}}], bodies: [{name: ball, sphere: {radius: 1}}]}'
	cp a.ccp before.ccp
	bad() { refused "$1" "$2" ccp-edit -i a.ccp -o a.ccp "${@:3}"; }
	bad 1 "no material 'glas' (the nearest is 'glass')" glas.friction=1
	bad 1 "no material 'steel'" plug.material=steel
	bad 1 "--remove-wall: the frame has no wall 'plog' (the nearest is 'plug')" --remove-wall plog
	bad 1 "'bal' (the nearest is 'ball')" --remove bal
	bad 1 "'plog' (the nearest is 'plug')" --last plog.until=1
	bad 2 "unknown key 'fricton' (the nearest is 'friction')" glass.fricton=1
	bad 2 "unknown key 'timestep' (the nearest is 'time_step')" timestep=1
	bad 2 "say of which material, as in NAME.friction" friction=1
	bad 2 "unknown key 'toll' in solver (the nearest is 'tol')" solver.toll=1
	bad 2 "model=colomb: 'colomb' is not one of" model=colomb
	bad 2 'solver.max_iter=2.5: must be a whole number' solver.max_iter=2.5
	bad 2 'solver.tol=-1: must be' solver.tol=-1
	bad 2 'glass.friction=-1: must not be negative' glass.friction=-1
	bad 2 'must be at most 1' glass.restitution=2
	bad 2 'with a decimal point' glass.friction=0,3
	bad 2 'time_step=0: must be positive' time_step=0
	bad 2 'time_step=1/0' --time-step 1/0
	bad 2 'out of range' glass.density=1e308
	bad 2 'expected x,y,z' gravity=0,-1
	bad 2 'expected two corners' --remove-inside 0,0,0
	bad 2 'expected KEY=VALUE (a file of frames needs -i)' a.ccp
	bad 2 'expected KEY=VALUE' seed=
	cmp a.ccp before.ccp
}

@test "a scene added to another is the scene that has both" {
	printf '%s\n' 'v -9 -9 0' 'v 9 -9 0' 'v 9 9 0' 'v -9 9 0' 'f 1 2 3' 'f 1 3 4' > sheet.obj
	edits <<- 'END'
		import itertools, json
		def part(k, rich):
		    hull = {"points": [[0, 0, 0], [k, 0, 0], [0, 1, 0], [0, 0, 1]]}
		    own = {"material": f"m{k}"}
		    scene = {
		        "materials": {f"m{k}": {"density": 100 * k, "friction": k / 4}, f"n{k}": {"friction": 0.1}},
		        "walls": [{"plane": {"normal": [0, 0, 1]}, "position": [0, 0, -k]}],
		        "bodies": [{"sphere": {"radius": 0.5}, "position": [4 * k, 4, -0.5], **own}],
		        "pairs": [], "joints": [],
		    }
		    if rich:
		        scene["materials"][f"m{k}"]["rolling_friction"] = k / 50
		        scene["pairs"] += [{"materials": [f"m{k}", f"m{k}"], "restitution": k / 5}]
		        scene["walls"] += [{"mesh": {"file": "sheet.obj", "scale": k}, "position": [0, 0, -1],
		                            "velocity": [f"{k} * t", 0, 0], "until": k / 30}]
		        scene["bodies"] += [{"name": f"b{k}", "hull": hull, "position": [4 * k, 0, -1],
		                             "force": [0, f"{k} + t", 0], **own}]
		        scene["joints"] += [{"type": "prismatic", "bodies": ["world", f"b{k}"], "axis": [0, 1, 0],
		                             "motor": {"speed": f"t / {k}"}}]
		    return scene
		for rich in itertools.product([False, True], repeat=2):
		    a, b = part(1, rich[0]), part(2, rich[1])
		    both = {key: a[key] | b[key] if key == "materials" else a[key] + b[key] for key in a}
		    first, expected = (init(json.dumps(s | {"time_step": 0.01})) for s in (a, both))
		    actual = add(first, json.dumps(b))
		    if all(rich):  # Shapes and functions are then in another order.
		        assert_same_motion(run(actual, 10), run(expected, 10))
		        cut = "--remove", "b1", "--remove-wall", "wall2"
		        assert_equivalent(edit(actual, *cut), edit(expected, *cut))
		    else:
		        assert_equivalent(actual, expected)
	END
}

@test "an added fill keeps clear of the bed and its walls, and takes fresh ids" {
	settle_bed
	edits <<- 'END'
		import scenes
		bed = edit(open("bed.ccp", "rb").read(), "--remove-above", "0.05")
		scene = """params: {n: 1}\nbodies: [{name: fine, sphere: {radius: 0.003}, count: n,
		    fill: {min: [-0.028, -0.028, -0.02], max: [0.028, 0.028, 0.08]}}]"""
		more = add(bed, scene, "n=150")
		tables, before = decode(more).tables, len(content(bed)["bodies"]["id"])
		scenes.check_fill(tables, "fine", 150, [-0.028, -0.028, 0], [0.028, 0.028, 0.08])
		assert before < 40 and list(tables["bodies"]["id"][before:]) == list(range(40, 190))
		assert impulses(more) == impulses(bed)
		assert_same(edit(more, "--remove", "fine"), bed)
		other = content(add(bed, scene, "n=150", "seed=2"))["bodies"]["position"]
		assert (other[before:] != tables["bodies"]["position"][before:]).all()
	END
}

@test "an added scene's times count from the frame's clock, and its walls take no old impulses" {
	edits <<- 'END'
		scene = """walls: [{name: ram, plane: {normal: [0, 0, 1]}, velocity: [0, 0, 2 * t], until: 1}]
		bodies: [{name: b, sphere: {radius: 1}, mass: 1, position: [9, 0, 5]}]
		joints: [{type: revolute, bodies: [world, b], axis: [0, 0, 1], motor: {position: t}}]\n"""
		old = run(init("""time_step: 1/64\nwalls: [{plane: {normal: [0, 0, 1]}}]
		bodies: [{name: b, sphere: {radius: 1}, mass: 1, position: [0, 0, 1]}]"""), 32)
		new = add(old, scene)
		assert list(content(new)["walls"]["until"]) == [1e300, 1.5]
		late, alone = content(run(new, 16)), content(run(init(scene + "time_step: 1/64"), 16))
		assert late["walls"]["position"][1][2] == alone["walls"]["position"][0][2] == 0.25**2
		assert abs(late["joints"]["angle"][0] - 0.25) < 0.02
		assert list(late["joints"]["b"]) == [1]

		frame = decode(old)
		frame.tables["walls"] = {key: column[:0] for key, column in frame.tables["walls"].items()}
		assert list(frame.tables["contacts"]["a"]) == [-1]
		assert list(content(add(ccp_frame.encode(frame), scene))["walls"]["id"]) == [-2]
	END
}

@test "an added scene may use the frame's materials and bodies, and replace its pairs" {
	edits <<- 'END'
		head = "time_step: 0.01\nmaterials: {a: {density: 1}, b: {density: 2}}\n"
		one = "{name: one, sphere: {radius: 1}, material: a}"
		two = "{name: two, sphere: {radius: 1}, material: b, position: [3, 0, 0]}"
		rest = "pairs: [{materials: [b, a], friction: 2}]\njoints: [{type: fixed, bodies: [one, two]}]\n"
		first = init(head + f"pairs: [{{materials: [a, b], cohesion: 1}}]\nbodies: [{one}]")
		expected = init(head + rest + f"bodies: [{one}, {two}]")
		assert_equivalent(add(first, rest + f"bodies: [{two}]"), expected)
		assert_same(add(first, head + rest + f"bodies: [{two}]"), expected)
		sole = add(first, "materials: {c: {density: 3}}\nbodies: [{sphere: {radius: 1}}]", "c.density=6")
		assert list(content(sole)["bodies"]["material"]) == [0, 2]
		assert np.allclose(content(sole)["bodies"]["mass"], [4 / 3 * np.pi, 8 * np.pi])
	END
}

@test "users' columns and tables survive on both sides" {
	printf '%s\n' x,y,z,radius,id,tag,charge 0,0,0,1,7,a,5 > old.csv
	printf '%s\n' x,y,z,radius,id,tag,heat 9,0,0,1,7,longer,3 > new.csv
	edits <<- 'END'
		frame = decode(init("time_step: 1\nmaterials: {m: {density: 1}}\nbodies: [{file: old.csv}]"))
		frame.tables["notes"] = {"value": np.arange(3.0)}
		for table in "world", "materials":
		    frame.tables[table]["mine"] = np.array([4.0])
		scene = "materials: {n: {density: 1}}\nbodies: [{file: new.csv}]"
		tables = content(add(ccp_frame.encode(frame), scene, "m.cohesion=1", "solver.tol=1"))
		bodies = {key: list(tables["bodies"][key]) for key in ("id", "tag", "charge", "heat")}
		assert bodies == {"id": [7, 8], "tag": [b"a", b"longer"], "charge": [5, 0], "heat": [0, 3]}
		assert list(tables["notes"]["value"]) == [0, 1, 2]
		assert list(tables["world"]["mine"]) == [4] and list(tables["materials"]["mine"]) == [4, 0]
	END
}

@test "a scene from a pipe is added to every frame, and the frame keeps its settings" {
	ccp-init sediment count=5 | ccp-run -n 2 --every 1 -o run.ccp
	scene='{gravity: [0, 0, 0], solver: pgd, materials: {x: {density: 1}},
	  bodies: [{sphere: {radius: 1}, position: [0, 0, 99]}]}'
	ccp-edit -i run.ccp --add - -o more.ccp <<< "${scene//$'\t'/}" 2> warnings
	[[ $(ccp-frames more.ccp | column bodies | paste -sd ' ') == '6 6' ]]
	printf 'ccp-edit: warning: standard input:1: the frame keeps its own %s, which differs\n' \
		gravity solver | diff - warnings
}

@test "a bad added scene is refused in one line, and leaves the file whole" {
	settle_bed
	cp bed.ccp before.ccp
	bad() {
		echo "$3" > s.yaml
		refused "$1" "$2" ccp-edit -i bed.ccp -o bed.ccp --add s.yaml "${@:4}"
	}
	bad 1 "s.yaml:1: material 'glass' has friction 0.5 here but 0.3 in the frame" \
		'materials: {glass: {density: 2500, friction: 0.5}}'
	bad 1 "unknown material 'glas' (the nearest is 'glass')" 'bodies: [{sphere: {radius: 1}, material: glas}]'
	bad 1 "more than one body is named 'grain'" 'joints: [{type: fixed, bodies: [world, grain]}]'
	bad 1 'of 20 bodies' \
		'bodies: [{sphere: {radius: 0.008}, count: 20, fill: {min: [-0.028, -0.028, 0], max: [0.028, 0.028, 0.04]}}]'
	bad 2 "has no param 'm' (the nearest is 'n')" 'params: {n: 1}' m=2
	bad 2 '--add takes one scene' '{}' --add s.yaml
	refused 2 'the frames need -i' ccp-edit --add - < bed.ccp
	refused 1 'absent.yaml' ccp-edit -i bed.ccp -o bed.ccp --add absent.yaml
	cmp bed.ccp before.ccp
}

@test "inlets and outlets are added, set and removed as in the scene that has them" {
	edits <<- 'END'
		region = "region: {min: [0, 0, 1], max: [1, 1, 2]}"
		def gates(inlets, outlets):
		    return f"inlets: [{inlets}]\noutlets: [{outlets}]\n"
		def scene(inlets, outlets):
		    return init("time_step: 0.02\nmaterials: {m: {density: 1000}}\n" + gates(inlets, outlets))
		sand = f"{{name: sand, sizes: {{radii: [0.05, 0.1], shares: [1, 1]}}, rate: 50, {region}}},"
		dice = f"{{name: dice, box: {{size: [0.1, 0.1, 0.1]}}, mass_rate: 30, count: 9, from: 0.1, {region}}},"
		sieve, drain = "{name: sieve, below: 0.9, takes: sand, recycle: sand},", "{name: drain, below: 0.8},"
		whole = scene(sand + dice, drain + sieve)
		assert_equivalent(add(scene(sand, drain), gates(dice, sieve)), whole, 30)
		assert_equivalent(add(scene("", ""), gates(sand + dice, drain + sieve)), whole, 30)
		assert_equivalent(edit(whole, "--remove", "dice", "--remove", "drain"), scene(sand, sieve), 30)
		assert_equivalent(edit(scene(dice + sand, sieve), "--remove", "dice"), scene(sand, sieve), 30)
		assert_same(edit(scene(sand, drain), "--remove", "sand", "--remove", "drain"), scene("", ""))
		other = dice.replace("mass_rate: 30, count: 9, from: 0.1", "rate: 4, total_mass: 2, until: 3")
		words = "dice.mass_rate=30", "dice.count=3*3", "dice.total_mass=1e300", "dice.until=never"
		assert edit(scene(sand + other, drain + sieve), "dice.from=0.1", *words) == whole

		used = run(whole, 40)
		assert set(content(used)["departures"]["outlet"]) == {0, 1}
		cut = content(edit(used, "--remove", "drain", "--remove", "sand"))
		assert set(cut["departures"]["name"]) == {b"sand"} and set(cut["departures"]["outlet"]) == {0}
		assert list(cut["outlets"]["inlet"]) == [-1] and b"sand" in cut["bodies"]["name"]
		assert b"sand" not in content(edit(used, "--remove", "sand", "--remove", "sand"))["bodies"]["name"]
	END
}

@test "an inlet's new rate applies from now, and the counts begin again with the clock" {
	edits <<- 'END'
		inlet = "{name: %s, sphere: {radius: 0.01}, mass: 2, rate: 40, count: 50, region: {min: [0, 0, 1], max: [1, 1, 2]}}"
		frame = run(init("time_step: 1/40\noutlets: [{below: 1}]\ninlets: [%s]" % inlet % "a"), 20)
		def made(frame, steps):
		    return list(content(run(frame, steps))["inlets"]["made"])
		assert made(frame, 10) == [30]
		assert made(edit(frame, "a.rate=80"), 10) == [40] == made(edit(frame, "a.mass_rate=160"), 10)
		assert made(edit(frame, "a.rate=8"), 10) == [22]
		assert made(edit(frame, "a.from=0.6"), 10) == [26]
		for pause, resume in ("a.rate=0", "a.rate=40"), ("a.until=0", "a.until=never"), ("a.count=20", "a.count=99"):
		    assert made(edit(run(edit(frame, pause), 10), resume), 10) == [30], pause
		assert made(add(frame, "inlets: [%s]" % inlet % "b, from: 0.1"), 10) == [30, 6]

		assert content(frame)["outlets"]["count"][0] > 0
		reset = edit(frame, "--reset-clock")
		tables = content(reset)
		assert "departures" not in tables and not tables["bodies"]["entry_time"].any()
		assert np.array_equal(tables["bodies"]["entry_position"], tables["bodies"]["position"])
		assert not any(tables["outlets"][key].any() for key in ("count", "mass", "residence"))
		assert made(reset, 10) == [10] and made(reset, 60) == [30]
		late = content(run(reset, 30))
		present = len(tables["bodies"]["id"]) + late["inlets"]["count"][0] - late["outlets"]["count"][0]
		assert len(late["bodies"]["id"]) == present
	END
}
