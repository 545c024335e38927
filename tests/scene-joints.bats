load helpers
load scenes

ARMS='bodies: [{name: arm, sphere: {radius: 0.1}, position: [3, 0, 4]}, {name: hand, sphere: {radius: 0.1}}]'

# bad_joint TEXT KEYS: a joint of the arm to the world, on line 4, is refused with TEXT.
bad_joint() {
	bad_scene "s.yaml:4: $1" "$ARMS" "joints: [{bodies: [world, arm], $2}]"
}

@test "both sides of a joint start at its point, with z along its axis" {
	machines <<-'END'
		import json
		rng = np.random.default_rng(1)
		axes = [*rng.normal(size=(12, 3)), [0, 0, -2], [0, 0, 1], [1e-9, 0, -1]]
		points = rng.normal(size=(len(axes), 3))
		kinds = ["spherical", "revolute", "prismatic", "cylindrical", "fixed"]
		pairs = [["p", "q"], ["world", "q"], ["p", "world"]]
		lopsided = [{"box": {"size": [1, 2, 3]}, "position": [1, 0.5, 0]}]
		t = init(json.dumps({"time_step": 1, "bodies": [
		    {"name": name, "compound": lopsided, "mass": 1, "position": list(rng.normal(size=3)),
		     "orientation": list(rng.normal(size=4))} for name in "pq"], "joints": [
		    {"type": kinds[k % 5], "bodies": pairs[k % 3], "point": list(points[k]), "axis": list(axis)}
		    for k, axis in enumerate(axes)]}))
		for k, axis in enumerate(axes):
		    a, b = (side(t, f"joint{k + 1}", which) for which in "ab")
		    assert [a[0], b[0]] == pairs[k % 3] and t["joints"]["type"][k] == k % 5
		    same([a[1], b[1]], [points[k]] * 2, 1e-14)
		    same(a[2], b[2], 1e-14)
		    same(a[2][:, 2], axis / np.linalg.norm(axis), 1e-14)
	END
}

@test "limits, springs and motors reach the coordinate that the type has" {
	scene "$ARMS" 'joints:' \
		'- {name: hinge, type: revolute, bodies: [world, arm], axis: [0, 1, 0], limits: [-1, 2],' \
		'   stiffness: 3, damping: 4, rest: 5, motor: {speed: 6, max_torque: 7}}' \
		'- {type: prismatic, bodies: [arm, hand], axis: [1, 0, 0], motor: {force: t}, collide: true}' \
		'- {name: shaft, type: cylindrical, bodies: [arm, hand], axis: [1, 0, 0],' \
		'   slide: {limits: [0, 1]}, turn: {damping: 2}}' \
		'- {name: ball, type: spherical, bodies: [arm, world], point: [0, 0, 0], limits: 0.5}' \
		'- {type: distance, bodies: [arm, hand]}' \
		'- {type: distance, bodies: [arm, hand], limits: [0, 6], collide: false}' \
		'- {name: coil, type: spring, bodies: [world, hand], points: [[1, 2, 3], [0, 0, 1]], length: 2, stiffness: 9}' \
		'motors: [{joint: shaft, coordinate: turn, position: sin(t)}]'
	ccp-init s.yaml > s.ccp
	machines <<-'END'
		t = load("s.ccp")
		free = [-NONE, NONE, NONE, 0, 0, 0]
		same(t["joints"]["freedom"], [
		    free + [-1, 2, 7, 3, 4, 5], free + free, [0, 1, NONE, 0, 0, 0, -NONE, NONE, NONE, 0, 2, 0],
		    free + [-NONE, 0.5, NONE, 0, 0, 0], free[:5] + [5] + free, [-NONE, 6, NONE, 0, 0, 5] + free,
		    [-NONE, NONE, NONE, 9, 0, 2] + free])
		motor = t["joints"]["motor"]
		same(motor[:, ::2], [[0, 2], [3, 0], [0, 1]] + [[0, 0]] * 4)
		assert texts(t, [motor[0, 3], motor[1, 1], motor[2, 3]]) == ["6", "t", "sin(t)"]
		same(t["joints"]["collides"], [0, 1, 0, 0, 1, 0, 1])
		same(side(t, "hinge", "a")[1], [3, 0, 4])
		same(side(t, "ball", "b")[2][:, 2], [0.6, 0, 0.8], 1e-15)
		same([side(t, "coil", which)[1] for which in "ab"], [[1, 2, 3], [0, 0, 1]])
	END
}

@test "a bad joint gets its file, line and cause" {
	local hinge='type: revolute, axis: [0, 1, 0]'
	bad_scene "s.yaml:6: unknown body 'hnad' (the nearest is 'hand')" "$ARMS" 'joints:' '- type: fixed' '  bodies: [arm, hnad]'
	bad_scene "s.yaml:4: a joint cannot join 'arm' to itself" "$ARMS" 'joints: [{type: fixed, bodies: [arm, arm]}]'
	bad_scene "s.yaml:3: a joint cannot join 'world'" 'joints: [{type: fixed, bodies: [world, world]}]'
	bad_scene "s.yaml:3: unknown body 'a': the scene has none" 'joints: [{type: fixed, bodies: [world, a]}]'
	bad_scene "s.yaml:3: a joint's bodies must be a list of two" 'joints: [{type: fixed, bodies: [a]}]'
	bad_scene "s.yaml:4: more than one body is named 'arm'" "${ARMS/hand/arm}" 'joints: [{type: fixed, bodies: [world, arm]}]'
	bad_scene "s.yaml:4: 'world' is also the name" "${ARMS/hand/world}" 'joints: [{type: fixed, bodies: [world, arm]}]'
	bad_joint "unknown joint type 'revolve' (the nearest is 'revolute')" 'type: revolve'
	bad_joint "axis must not be zero" 'type: revolute, axis: [0, 0, 0]'
	bad_joint "a prismatic joint needs 'axis'" 'type: prismatic'
	bad_joint "limits are the wrong way round" "$hinge, limits: [1, -1]"
	bad_joint "limits [1, 2] exclude the start" "$hinge, limits: [1, 2]"
	bad_joint "limits [0, 4] exclude the start, which is at 5" 'type: distance, points: [[0, 0, 0], [3, 0, 4]], limits: [0, 4]'
	bad_joint "a cone's half angle is in radians" 'type: spherical, limits: 30'
	bad_joint "a fixed joint has no freedom for damping" 'type: fixed, damping: 1'
	bad_joint "in a cylindrical joint, limits goes under" 'type: cylindrical, axis: [1, 0, 0], limits: [0, 1]'
	bad_joint "only a cylindrical joint takes turn" "$hinge, turn: {damping: 1}"
	bad_joint "the world has no centre" 'type: spring'
	bad_joint "a distance joint's points must be apart" 'type: distance, points: [[1, 0, 0], [1, 0, 0]]'
	bad_joint "collide must be true or false" 'type: fixed, collide: 2'
}

@test "a bad motor gets its file, line and cause" {
	local hinge='type: revolute, axis: [0, 1, 0]'
	bad_scene "s.yaml:3: a motor needs a joint" 'bodies: [{sphere: {radius: 1}, motor: {speed: 1}}]'
	bad_scene "s.yaml:3: unknown joint 'hinge': the scene has none" 'motors: [{joint: hinge, speed: 1}]'
	bad_scene "s.yaml:3: a motor needs 'joint'" 'motors: [{speed: 1}]'
	local joints="joints: [{name: hinge, bodies: [world, arm], $hinge, motor: {speed: 1}}]"
	bad_scene "s.yaml:5: unknown joint 'hinje' (the nearest is 'hinge')" "$ARMS" "$joints" 'motors: [{joint: hinje, speed: 1}]'
	bad_scene "s.yaml:5: that joint already has a motor" "$ARMS" "$joints" 'motors: [{joint: hinge, speed: 1}]'
	bad_joint "a fixed joint has no slide or turn" 'type: fixed, motor: {speed: 1}'
	bad_joint "a spherical joint has no slide or turn" 'type: spherical, motor: {speed: 1}'
	bad_joint "a motor needs exactly one of" "$hinge, motor: {speed: 1, torque: 1}"
	bad_joint "a motor that turns takes torque, not force" "$hinge, motor: {force: 1}"
	bad_joint "max_torque is for a motor by position or speed" "$hinge, motor: {torque: 1, max_torque: 2}"
	bad_joint "position is 1 at t = 0, but the joint starts at 0" "$hinge, motor: {position: cos(t)}"
	bad_joint "position is 0 at t = 0, but the joint starts at 5" 'type: distance, points: [[0, 0, 0], [3, 0, 4]], motor: {position: t}'
	bad_joint "speed: '1 / t' is infinite" "$hinge, motor: {speed: 1 / t}"
	bad_joint "speed: 'w' is neither a number" "$hinge, motor: {speed: w * t}"
}

@test "functions keep their params' exact values, and equal ones are stored once" {
	machines <<-'END'
		t = init("""
		params: {e: 1 / 3, sin: -2, e3: 7}
		time_step: 1
		bodies:
		- {sphere: {radius: 1}, mass: 1, force: [1e3*e*t, sin^2 * sin (t), e3 * 0], torque: [e, e, pi * t]}
		- {sphere: {radius: 1}, mass: 1, force: [1 / 3, 0, 0]}
		""")
		assert texts(t, t["loads"]["force"][0]) == [f"1e3*{1 / 3}*t", "(-2)^2 * sin (t)", "0"]
		assert texts(t, t["loads"]["torque"][0]) == [str(1 / 3), str(1 / 3), "pi * t"]
		assert len(t["functions"]["text"]) == 4
	END
	scene 'params: {t: 2}' 'bodies: [{sphere: {radius: t}, force: [1, 0, 0]}]'
	[[ $(ccp-init s.yaml | ccp-export | column radius) == 2 ]]
	bad_scene "s.yaml:4: force: t is both the time and a param" 'params: {t: 2}' 'bodies: [{sphere: {radius: 1}, force: [t, 0, 0]}]'
	bad_scene "is over 1023 bytes long" 'params: {a: 1 / 3}' "bodies: [{sphere: {radius: 1}, force: [t$(printf '+a%.0s' {1..60}), 0, 0]}]"
}

@test "step, sign, clamp and ramp" {
	machines <<-'END'
		cases = {"step(-1)": 0, "step(0)": 1, "sign(-3)": -1, "sign(0)": 0, "sign(2)": 1,
		         "clamp(5, 1, 2)": 2, "clamp(-5, 1, 2)": 1, "clamp(1.5, 1, 2)": 1.5, "ramp(0, 1, 5)": 0,
		         "ramp(2, 1, 5)": 5 / 32, "ramp(9, 1, 5)": 1, "ramp(3, 2, 2)": 1}
		t = init("time_step: 1\nbodies:\n" + "".join(
		    f'- {{sphere: {{radius: 1}}, mass: 1, position: ["{case}", 0, 0]}}\n' for case in cases))
		same(t["bodies"]["position"][:, 0], list(cases.values()))
	END
	bad_scene "ramp takes three arguments, not 2" 'seed: ramp(1, 2)'
	bad_scene "is NaN" 'seed: ramp(1, 3, 2)'
}

@test "loads and driven walls reach the frame, and scenes without them have no such columns" {
	machines <<-'END'
		t = init("""
		time_step: 1
		walls:
		- {plane: {normal: [0, 0, 1]}}
		- {tube: {radius: 90}, velocity: [1, 0, t], angular_velocity: [0, 2, 0], conveyor: [3, 0, 0],
		   displacement: [0, t^2, 0]}
		- {tube: {radius: 99}, shake: {amplitude: [0.5, 0, -1], frequency: 4}}
		bodies:
		- {sphere: {radius: 1}, mass: 1}
		- {sphere: {radius: 1}, mass: 1, position: [1, 1, 1], orientation: [1, 0, 0, 1], force: [0, 0, t],
		   force_point: [1, 3, 1]}
		- {sphere: {radius: 1}, mass: 1, fill: {min: [0, 0, 0], max: [9, 9, 9]}, count: 2, torque: [5, 0, 0]}
		""")
		still, driven, shaken = (texts(t, drive) for drive in t["walls"]["drive"])
		assert still == ["0"] * 12 and driven == "1 0 t 0 2 0 0 t^2 0 3 0 0".split()
		assert shaken[6:9] == ["0.5 * sin(2 * pi * 4 * t)", "0", "-1 * sin(2 * pi * 4 * t)"]
		same(t["bodies"]["load_row"], [-1, 0, 1, 1])
		same(t["loads"]["point"], [[2, 0, 0], [0, 0, 0]], 1e-15)
		assert texts(t, t["loads"]["torque"][1]) == ["5", "0", "0"]
	END
	scene 'walls: [{tube: {radius: 9}}]' 'bodies: [{sphere: {radius: 1}}]'
	ccp-init s.yaml > plain.ccp
	scene 'walls: [{tube: {radius: 9}, conveyor: [0, 0, 0]}]' 'bodies: [{sphere: {radius: 1}, force: [0, 0, 0]}]' 'joints: []'
	ccp-init s.yaml | cmp - plain.ccp
	bad_scene "s.yaml:3: force must be a list of 3" 'bodies: [{sphere: {radius: 1}, force: 3}]'
	bad_scene "s.yaml:3: force_point needs 'force'" 'bodies: [{sphere: {radius: 1}, force_point: [0, 0, 1]}]'
	bad_scene "s.yaml:3: a shake needs 'frequency'" 'walls: [{tube: {radius: 1}, shake: {amplitude: [1, 0, 0]}}]'
	bad_scene "only one of shake and displacement" 'walls: [{tube: {radius: 1}, shake: {}, displacement: [t, 0, 0]}]'
}
