# Joints, motors, springs, applied forces and driven walls, against closed forms.

load helpers
load physics

@test "a pendulum has its period at 5°, 30° and 90°, and keeps its swing" {
	physics <<-'END'
		for degrees, period in (5, 2.00702), (30, 2.04099), (90, 2.36784):
		    angle = np.radians(degrees)
		    bob = {"name": "bob", "sphere": {"radius": 0.01}, "position": [np.sin(angle), 0, -np.cos(angle)]}
		    for joint in ({"type": "revolute", "bodies": ["world", "bob"], "point": [0, 0, 0], "axis": [0, 1, 0]},
		                  {"type": "spherical", "bodies": ["bob", "world"], "point": [0, 0, 0]},
		                  {"type": "distance", "bodies": ["world", "bob"], "points": [[0, 0, 0], bob["position"]]}):
		        swing = table(trace(load([bob], h=1e-3, joints=[joint]), 3200, every=8), "bodies")
		        x, t = swing["x"], swing["time"]
		        down = np.nonzero((x[:-1] > 0) & (x[1:] <= 0))[0]
		        close(np.diff(t[down] + 0.008 * x[down] / (x[down] - x[down + 1])), [period], 1e-3, joint["type"])
		        close(swing["z"][t > 1.5].max() + 1, 1 - np.cos(angle), 1e-3, "swing")
	END
}

@test "the shared pendulum loads unchanged, and its hinge carries the weight and the swing" {
	needs_shared
	export SHARED
	physics <<-'END'
		frames = shell('ccp-init "$SHARED/scenes/pendulum.yaml" angle=60 | ccp-run -n 700 --every 1')
		hinge, bob = table(frames, "joints"), table(frames, "bodies")
		close(np.hypot(hinge["fx"], hinge["fz"]).max(), 2 * G * bob["mass"][0], 1e-3)
		close(hinge["turn"], np.radians(60) - np.arctan2(bob["x"], -bob["z"]), 1e-6)
		assert 0 < table(frames, "stats")["max_joint_error"].max() == hinge["error"].max() < 1e-7
	END
}

@test "four driven wheels go at ωr for 20 s, and their joints do not drift" {
	physics <<-'END'
		r = 0.3
		corners = {f"w{k}": [x, y, r] for k, (x, y) in enumerate([(1, 0.7), (1, -0.7), (-1, 0.7), (-1, -0.7)])}
		for wheel in {"cylinder": {"radius": r, "length": 0.2}}, {"sphere": {"radius": r}}:
		    parts = [{"name": "car", "box": {"size": [2.5, 1, 0.3]}, "position": [0, 0, 0.4], "mass": 1000}]
		    parts += [{"name": n, **wheel, "position": p, "orientation": [1, 1, 0, 0], "mass": 15} for n, p in corners.items()]
		    axles = [{"type": "revolute", "bodies": ["car", n], "axis": [0, 1, 0], "motor": {"speed": 5}} for n in corners]
		    frames = trace(load(parts, [FLOOR], 5e-3, surface={"friction": 0.8}, joints=axles), 4000, every=100)
		    close((bodies(frames[-1]).position[0] - bodies(frames[2]).position[0]) / 19, [5 * r, 0, 0], 5e-3)
		    assert table(frames, "stats")["max_joint_error"].max() < 1e-4 * r
		    close(table(frames[-1:], "joints")["turn"], 100, 1e-3)
		    close(table(frames[2:], "joints")["fz"].mean() * 4, -1000 * G, 1e-2)
	END
}

@test "a slider-crank, with its redundant joints, follows its closed form" {
	physics <<-'END'
		r, rod = 0.1, 0.35
		for turn in [1, 0, 0, 0], unit(np.array([4.0, 1, 2, 3])):
		    x, y, _ = rotation(turn).T
		    parts = [{"name": name, "box": {"size": [length, 0.02, 0.02]}, "position": middle * x, "orientation": turn}
		             for name, length, middle in (("crank", r, r / 2), ("rod", rod, r + rod / 2), ("slider", 0.05, r + rod))]
		    hinges = [{"type": "revolute", "bodies": pair, "point": at * x, "axis": y}
		              for pair, at in ((["world", "crank"], 0), (["crank", "rod"], r), (["rod", "slider"], r + rod))]
		    hinges[0]["motor"] = {"position": "7 * t"}
		    rail = {"type": "prismatic", "bodies": ["world", "slider"], "axis": x}
		    seen = table(trace(load(parts, h=1e-3, joints=[*hinges, rail]), 2000, "--strict", 10), "joints")
		    angle = 7 * seen["time"][3::4]
		    near(seen["slide"][3::4], r * np.cos(angle) + np.sqrt(rod**2 - (r * np.sin(angle)) ** 2) - r - rod, 1e-6)
		    assert max(abs(seen[k]).max() for k in ("fx", "fy", "fz")) < 100
	END
}

@test "a closed loop of hinges stays loose, and a loop with a millionfold ratio of masses holds" {
	physics <<-'END'
		random = np.random.default_rng(1)
		angles = 2 * np.pi * np.arange(34) / 34
		pins = 0.6 * np.column_stack([np.cos(angles), 0 * angles, np.sin(angles)]) + [0, 0, 0.7]
		plates = [{"name": f"p{k}", "box": {"size": [0.02, 0.3, 0.09]}, "position": (pins[k] + pins[k - 1]) / 2, "mass": 5,
		           "orientation": about([0, -1, 0], angles[k] - np.pi / 34), "velocity": random.normal(0, 0.3, 3)} for k in range(34)]
		hinges = [{"type": "revolute", "bodies": [f"p{k}", f"p{(k + 1) % 34}"], "point": pins[k], "axis": [0, 1, 0]} for k in range(34)]
		tilted = {"plane": {"normal": [0, 0.05, 1]}}
		frames = trace(load(plates, [tilted], 2e-3, joints=hinges), 600, every=20)
		seen = table(frames, "joints")
		assert max(abs(seen[k]).max() for k in ("fx", "fy", "fz")) < 1e5 and seen["error"].max() < 1e-3
		assert np.median(bodies(frames[-1]).position[:, 2]) < 0.1

		parts = [{"name": f"link{k}", "box": {"size": [0.02, 0.02, 0.9]}, "position": [k, 0, -0.5], "mass": 1} for k in range(2)]
		parts.append({"name": "load", "box": {"size": [1, 0.1, 0.1]}, "position": [0.5, 0, -1], "mass": 1e6, "velocity": [0.05, 0, 0]})
		hinges = [{"type": "revolute", "bodies": [other, f"link{k}"], "point": [k, 0, z], "axis": [0, 1, 0]}
		          for k in range(2) for other, z in (("world", 0), ("load", -1))]
		end = advance(load(parts, h=1e-3, joints=hinges), 500, "--strict")
		near(bodies(end).position[2], [0.5 + 0.05 / G**0.5 * np.sin(0.5 * G**0.5), 0, -1], 2e-4)
	END
}

@test "a chain of 100 links that holds 1,000 times a link's mass stretches by under 0.1%" {
	not_sanitized "thousands of direct solves"
	physics <<-'END'
		kinds = [("spherical", {"capsule": {"radius": 0.01, "length": 0.08}}), ("revolute", {"sphere": {"radius": 0.02}}),
		         ("distance", {"sphere": {"radius": 0.02}})]
		for kind, link in kinds:
		    for degrees, h in (0, 1e-2), (40, 5e-3), (90, 1e-3):
		        turn = about([0, 1, 0], np.radians(degrees))
		        down = -0.1 * rotation(turn)[:, 2]
		        names = ["world"] + [f"link{k}" for k in range(100)] + ["load"]
		        parts = [{"name": name, **link, "position": (k + 0.5) * down, "orientation": turn, "mass": 1}
		                 for k, name in enumerate(names[1:-1])]
		        parts.append({"name": "load", "sphere": {"radius": 0.2}, "position": 103 * down, "mass": 1000})
		        places = [0 * down] + [part["position"] for part in parts]
		        joints = [{"type": kind, "bodies": names[k:k + 2], "collide": False,
		                   **({"points": places[k:k + 2]} if kind == "distance" else {"point": k * down, "axis": [0, 1, 0]})}
		                  for k in range(101)]
		        frames = trace(load(parts, h=h, joints=joints), round(2.5 / h), "--strict", round(0.05 / h))
		        stretch = table(frames, "joints")["error"].reshape(-1, 101).sum(1).max() / 10.3
		        lowest = min(bodies(frame).position[-1, 2] for frame in frames)
		        assert stretch < 1e-3 and abs(lowest + 10.3) < 0.02, (kind, degrees, stretch, lowest)
		        assert max(map(energy, frames)) < energy(frames[0]) + 1e-2 * 1000 * G * 10
	END
}

@test "every joint frees just what it should, and keeps a free pair's momenta" {
	physics <<-'END'
		sizes, axis = [[0.3, 0.1, 0.2], [0.05, 0.4, 0.1]], unit(np.array([1.0, 2, 2]))
		freedoms = {"fixed": (0, 0), "revolute": (0, 1), "prismatic": (1, 0), "cylindrical": (1, 1), "spherical": (0, 1)}
		random = np.random.default_rng(5)
		for kind, free in freedoms.items():
		    parts = [{"name": "ab"[k], "box": {"size": size}, "position": [0.6 * k, 0, 0], "orientation": random.normal(size=4),
		              "velocity": k * axis, "angular_velocity": (2 + 3 * k) * axis + [1, 0, 0]} for k, size in enumerate(sizes)]
		    start = load(parts, gravity=[0, 0, 0], h=1e-3, joints=[{"type": kind, "bodies": ["a", "b"], "point": [0.3, 0.1, 0], "axis": axis}])
		    frames = trace(start, 300, "--strict", 30)
		    seen = [box_mechanics(frame, sizes) for frame in frames]
		    for k in 0, 1:
		        close([s[k] for s in seen], [seen[0][k]] * len(seen), 1e-9, kind)
		    close([s[2] for s in seen[1:]], seen[1][2], 5e-3, kind)
		    # From the bodies alone: b's pose in a's axes, against that at the start.
		    turns = [[rotation(q) for q in bodies(f).orientation] for f in (start, frames[-1])]
		    carry = [after @ before.T for before, after in zip(*turns)]
		    anchors = [p + c @ ([0.3, 0.1, 0] - q) for p, c, q in zip(bodies(frames[-1]).position, carry, bodies(start).position)]
		    apart, own = anchors[1] - anchors[0], carry[0] @ axis
		    near(np.cross(apart, own), 0, 1e-6, kind)
		    assert (abs(apart @ own) > 0.01) == free[0] and (abs(carry[0] - carry[1]).max() > 0.01) == free[1], kind
		    assert (norm(own - carry[1] @ axis) > 1e-6) == (kind == "spherical")
	END
}

@test "limits stop a slide, a turn, a swing and a rope, and let them go again" {
	physics <<-'END'
		ball = {"name": "ball", "sphere": {"radius": 0.05}, "position": [1, 0, 0]}
		hung = {"bodies": ["world", "ball"], "point": [0, 0, 0]}
		for joint, end in (({**hung, "type": "prismatic", "axis": [0, 0, 1], "limits": [-0.3, 1]}, [1, 0, -0.3]),
		                   ({**hung, "type": "revolute", "axis": [0, 1, 0], "limits": [-1, 0.4]}, [np.cos(0.4), 0, -np.sin(0.4)]),
		                   ({**hung, "type": "revolute", "axis": [0, 1, 0], "limits": [-0.4, 1], "bodies": ["ball", "world"]},
		                    [np.cos(0.4), 0, -np.sin(0.4)]),
		                   ({**hung, "type": "spherical", "limits": 0.4}, [np.cos(0.4), 0, -np.sin(0.4)]),
		                   ({"type": "distance", "bodies": ["world", "ball"], "points": [[1, 0, 0.2], [1, 0, 0]], "limits": [0, 0.5]},
		                    [1, 0, -0.3])):
		    frames = trace(load([ball], h=1e-3, joints=[joint]), 500, "--strict", 10)
		    close(bodies(frames[10]).position[0, 2], -G * 0.1 * 0.101 / 2, 2e-3, "falling")
		    near(bodies(frames[-1]).position[0], end, 1e-5, joint["type"])
		    assert min(bodies(frame).position[0, 2] for frame in frames) > end[2] - 1e-5
		    frames[-1].tables["world"]["gravity"] *= -1
		    assert bodies(advance(frames[-1], 100)).position[0, 2] > end[2] + 0.04
	END
}

@test "motors follow position, speed and effort, and give way past their limit" {
	physics <<-'END'
		def drive(kind, motor, steps=500):
		    part = {"name": "part", "sphere": {"radius": 0.5}, "mass": 10}
		    joint = {"type": kind, "bodies": ["world", "part"], "axis": [0.6, 0, 0.8], "motor": motor}
		    return table([advance(load([part], h=1e-3, gravity=[0, 0, 0], joints=[joint]), steps, "--strict")], "joints")
		for kind, value, effort, inertia in ("prismatic", "slide", "force", 10), ("revolute", "turn", "torque", 1):
		    close(drive(kind, {"position": "20 * t * t"})[value], 5, 1e-9)
		    close(drive(kind, {"position": "20 * t * t"})[effort[0] + "z"], 0.8 * 40 * inertia, 1e-6)
		    close(drive(kind, {"speed": "30 * cos(t)"})[value], 30 * np.sin(0.5), 1e-6)
		    close(drive(kind, {effort: 8})[value], 8 / inertia * 0.5 * 0.501 / 2, 1e-9)
		    close(drive(kind, {"speed": 100, f"max_{effort}": 8})[value], 8 / inertia * 0.5 * 0.501 / 2, 1e-6)
		    close(drive(kind, {"speed": 0.1, f"max_{effort}": 8})[value], 0.05 - 0.005 * inertia / 8, 2e-3)
	END
}

@test "motors that fight are named, and nothing blows up" {
	cat > fight.yaml <<-'END'
		params: {other: -2}
		time_step: 1e-3
		bodies: [{name: wheel, cylinder: {radius: 0.3, length: 0.1}, mass: 5}]
		joints:
		  - {name: one, type: revolute, bodies: [world, wheel], axis: [0, 0, 1], motor: {speed: 3}}
		  - {name: two, type: revolute, bodies: [world, wheel], axis: [0, 0, 1], motor: {speed: other}}
	END
	ccp-init fight.yaml > fight.ccp
	for solver in auto pgs scip; do
		ccp-run -n 2000 -s $solver -i fight.ccp -o end.ccp 2> warning
		[[ $(cat warning) == *"2000 of 2000 solves"*"joint 'two' fights"* ]]
		holds "abs($(ccp-export -i end.ccp | column wz)) < 3.01"
		holds "abs($(ccp-export -i end.ccp --table joints | column tz | tail -n 1)) < 1e3"
	done
	refused 3 "joint 'two' fights" ccp-run -n 5 --strict -i fight.ccp -o end.ccp
	ccp-init fight.yaml other=3 | ccp-run -n 100 --strict > /dev/null
}

@test "a motor that drives a body into a wall is reported, and nothing blows up" {
	physics <<-'END'
		ram = {"name": "ram", "box": {"size": [0.2, 0.2, 0.2]}, "position": [0, 0, 0.11]}
		joint = {"type": "prismatic", "bodies": ["world", "ram"], "axis": [0, 0, 1], "motor": {"speed": -0.1}}
		end = pipe("ccp-run -n 400 2> warning", load([ram], [FLOOR], 1e-3, joints=[joint]))
		assert "joint 'joint1' fights" in open("warning").read(), open("warning").read()
		assert abs(motion(end)).max() < 2e-3 and abs(bodies(end).position[0, 2] - 0.1) < 1e-4, motion(end)
	END
}

@test "a spring rings at its frequency and decays by its damper; a stiff one is stable" {
	physics <<-'END'
		def hang(stiffness, damping, steps, h):
		    ball = {"name": "ball", "sphere": {"radius": 0.05}, "position": [0, 0, -1], "mass": 2}
		    spring = {"type": "spring", "bodies": ["world", "ball"], "points": [[0, 0, 0], [0, 0, -1]],
		              "stiffness": stiffness, "damping": damping}
		    return table(trace(load([ball], h=h, joints=[spring]), steps, "--strict", 50), "joints")
		for damping in 0, 4:
		    seen = hang(200, damping, 10000, 1e-4)
		    decay = damping / 4
		    rate, t = np.sqrt(100 - decay**2), seen["time"]
		    close(seen["slide"] - 1, G / 100 * (1 - np.exp(-decay * t) * (np.cos(rate * t) + decay / rate * np.sin(rate * t))), 2e-3)
		for stiffness in 1e4, 1e6, 1e8:
		    seen = hang(stiffness, 100, 500, 1e-2)
		    close(seen["slide"][-1] - 1, 2 * G / stiffness, 1e-2)
		    close(seen["fz"][-1], 2 * G, 1e-3)
		disc = {"name": "disc", "sphere": {"radius": 0.5}, "mass": 10}
		coil = {"type": "revolute", "bodies": ["world", "disc"], "axis": [1, 0, 0], "stiffness": 9, "rest": 8}
		seen = table(trace(load([disc], h=1e-3, joints=[coil]), 2000, every=100), "joints")
		close(seen["turn"], 8 * (1 - np.cos(3 * seen["time"])), 2e-3)
	END
}

@test "--until-rest waits for a damped pendulum to hang still, on every device" {
	cat > hung.yaml <<-'END'
		time_step: 5e-3
		bodies: [{name: bob, sphere: {radius: 0.05}, position: [1, 0, 0], mass: 1}]
		joints: [{type: revolute, bodies: [bob, world], point: [0, 0, 0], axis: [0, 1, 0], damping: 6.3}]
	END
	for device in cpu cuda-host; do
		[[ $device == cpu ]] || needs_module $device
		ccp-init hung.yaml | ccp-run --until-rest -n 4000 --device $device | ccp-export > end.csv
		holds "100 < $(column step < end.csv) < 2000 and abs($(column x < end.csv)) < 1e-3"
	done
}

@test "applied forces and torques follow their functions of time" {
	physics <<-'END'
		ball = {"sphere": {"radius": 0.5}, "mass": 10}
		listed = [{**ball, "force": ["6 * t", 0, 10 * G], "torque": [0, "cos(t)", 0]},
		          {**ball, "position": [0, 5, 0], "force": [2, 0, 0], "force_point": [0, 5, 0.5]}]
		start = load(listed, h=1e-3)
		end = bodies(advance(start, 500))
		close(end.velocity, [[0.075, 0, 0], [0.1, 0, -G / 2]], 1e-9)
		close(end.angular_velocity[0], [0, np.sin(0.5), 0], 1e-6)
		close(bodies(advance(start, 10)).angular_velocity[1], [0, 0.01, 0], 1e-6)
	END
}

@test "jointed bodies pass through each other, unless they are to collide" {
	physics <<-'END'
		for collide in False, True:
		    pair = [{"name": "a", "sphere": {"radius": 0.1}}, {"name": "b", "sphere": {"radius": 0.1}, "position": [0.3, 0, 0], "velocity": [-1, 0, 0]}]
		    joint = {"type": "prismatic", "bodies": ["a", "b"], "axis": [1, 0, 0], "collide": collide}
		    end = advance(load(pair, h=1e-3, gravity=[0, 0, 0], joints=[joint]), 600)
		    close(table([end], "joints")["slide"], -0.1 if collide else -0.6, 1e-4)
	END
}

@test "a jointed body bounces, and one that starts in a wall is lifted with its joint closed" {
	physics <<-'END'
		pair = [{"name": name, "sphere": {"radius": 0.1}, "position": [0, 0, z]} for name, z in (("a", 0.6), ("b", 0.9))]
		weld = [{"type": "fixed", "bodies": ["a", "b"]}]
		z = table(trace(load(pair, [FLOOR], 1e-3, surface={"restitution": 0.5}, joints=weld), 600, every=5), "bodies")["z"][::2]
		close(z[80:].max() - 0.1, 0.125, 1e-2)
		frames = trace(load(pair, [{**FLOOR, "position": [0, 0, 0.56]}], 1e-3, joints=weld), 100)
		near(bodies(frames[-1]).position[:, 2], [0.66, 0.96], 1e-3)
		assert table(frames, "stats")["max_joint_error"].max() < 1e-6 and abs(motion(frames[-1])).max() < 0.1
	END
}

@test "a conveyor, a sliding floor and a turntable carry a block as friction allows" {
	physics <<-'END'
		block = {"box": {"size": [0.1, 0.1, 0.02]}, "position": [0.2, 0, 0.01]}
		slab = {"box": {"size": [5, 5, 1]}, "position": [0, 0, -0.5]}
		for wall in FLOOR, slab, box([-3, -3, 0], [3, 3, 1]):
		    for drive in "conveyor", "velocity":
		        frames = trace(load([block], [{**wall, drive: [0.6, 0.8, 0]}], 1e-3), 300, every=100)
		        close([bodies(f).velocity[0] for f in frames], np.outer([0, 0.05 * G, 0.1 * G, 1], [0.6, 0.8, 0]), 1e-3, drive)
		        moved = frames[-1].tables["walls"]["position"] - frames[0].tables["walls"]["position"]
		        near(moved, np.array([0.18, 0.24, 0]) * (drive == "velocity"), 1e-12)
		    end = advance(load([block], [{**wall, "angular_velocity": [0, 0, "2 * t"]}], 1e-3), 1000)
		    near(bodies(end).position[0], [0.2 * np.cos(1), 0.2 * np.sin(1), 0.01], 1e-3)
	END
}

@test "a shaken floor throws a ball only past g, and a fast wall passes through nothing" {
	physics <<-'END'
		ball = {"sphere": {"radius": 0.01}, "position": [0, 0, 0.01]}
		for share in 0.95, 1.3:
		    shake = {"displacement": [0, 0, f"{share * G / 400} * (1 - cos(20 * t))"]}
		    frames = trace(load([ball], [{**FLOOR, **shake}], 1e-3), 400, every=5)
		    gaps = [bodies(f).position[0, 2] - 0.01 - f.tables["walls"]["position"][0, 2] for f in frames]
		    assert min(gaps) > -1e-6 and (max(gaps) > 1e-3 if share > 1 else max(gaps) < 1e-6), (share, max(gaps))
		row = [{"sphere": {"radius": 0.01}, "position": [0.05 + 0.0201 * k, 0, 0]} for k in range(10)]
		paddle = {"box": {"size": [1e-3, 1, 1]}, "velocity": [15, 0, 0]}
		end = advance(load(row, [paddle], 1e-3, [0, 0, 0]), 20, "--tol 1e-4")
		near(bodies(end).position[:, 0], 0.3105 + 0.02 * np.arange(10), 1e-4)
		close(bodies(end).velocity[:, 0], 15, 1e-3)
	END
}

@test "a ball in a turning drum rolls on the spot" {
	physics <<-'END'
		drum = {"tube": {"radius": 0.5}, "orientation": [1, 1, 0, 0], "angular_velocity": [0, 4, 0]}
		ball = {"sphere": {"radius": 0.05}, "position": [0, 0, -0.45], "angular_velocity": [0, 40, 0]}
		end = advance(load([ball], [drum], 2e-3), 1000)
		near(bodies(end).position[0], ball["position"], 1e-6)
		near(bodies(end).angular_velocity[0], ball["angular_velocity"], 1e-4)
	END
}
