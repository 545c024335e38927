# Bodies with faces and unequal moments, against closed forms.

load helpers
load physics

@test "a block sticks at 26.4° and slips at 26.7°, and slides at 30° alike on any heading" {
	physics <<-'END'
		def slide(degrees, heading, steps=2000):
		    angle = np.radians(degrees)
		    down = np.array([np.cos(heading), np.sin(heading), 0])
		    block = {"box": {"size": [0.3, 0.2, 0.1]}, "position": [0, 0, 0.05], "orientation": about([0, 0, 1], 0.3)}
		    end = advance(load([block], [FLOOR], gravity=G * (np.sin(angle) * down - [0, 0, np.cos(angle)])), steps)
		    near(bodies(end).angular_velocity, 0, 1e-5)
		    return bodies(end).velocity[0] / end.time, down
		for heading in 0, 0.3, np.pi / 4, 2, 4.5:
		    near(slide(26.4, heading)[0], 0, 1e-6, "sticking")
		    seen, down = slide(26.7, heading)
		    close(seen, G * (np.sin(np.radians(26.7)) - 0.5 * np.cos(np.radians(26.7))) * down, 1e-2, "slipping")
		    seen, down = slide(30, heading)
		    close(seen, 0.65715 * down, 1e-3, "sliding")
	END
}

@test "a block on 20° does not creep in 100 s" {
	physics <<-'END'
		turn = about([1, 2, 0], np.radians(20))
		up = rotation(turn)[:, 2]
		start = load([{"box": {"size": [0.3, 0.2, 0.1]}, "position": 0.05 * up, "orientation": turn}],
		             [{"plane": {"normal": up}}], h=1e-2)
		end = advance(start, 10000)
		near(bodies(end).position, bodies(start).position, 1e-6)
		assert outcome(end).iterations < 100
	END
}

@test "a sliding block stays down and stops after v²/2μg; in the convex model it hops, or floats" {
	physics <<-'END'
		block = {"box": {"size": [0.4, 0.4, 0.05]}, "position": [0, 0, 0.025], "velocity": [1.2, 1.6, 0]}
		frames = trace(load([block], [FLOOR]), 4500, every=10)
		near([bodies(f).position[0, 2] for f in frames], 0.025, 1e-7, "height")
		close(bodies(frames[-1]).position[0, :2], np.array([0.6, 0.8]) * 4 / G, 5e-3)
		near(bodies(frames[-1]).velocity, 0, 1e-6)
		assert max(bodies(f).position[0, 2] for f in trace(load([block], [FLOOR]), 1000, "--model ccp", 10)) > 0.045
		# Gravity tilted to the angle of friction keeps it sliding at 2 m/s.
		block["position"][2] += 1e-4 * 0.5 * 2
		end = advance(load([block], [FLOOR], gravity=[0.3 * G, 0.4 * G, -G]), 2000, "--model ccp")
		close(bodies(end).position[0, 2] - 0.025, 1e-4 * 0.5 * 2, 5e-3, "floating")
		close(bodies(end).velocity[0], [1.2, 1.6, 0], 5e-3)
	END
}

@test "a free box keeps its angular momentum and energy, and flips about its middle axis on time" {
	physics <<-'END'
		from scipy.integrate import solve_ivp
		size, spin = np.array([0.1, 0.2, 0.4]), [0.05, 10, 0.02]
		moments = np.sum(size**2) - size**2
		for h, steps, within in (1e-4, 20000, 1e-3), (0.2, 200, None):
		    start = load([{"box": {"size": size}, "angular_velocity": spin}], gravity=[0, 0, 0], h=h)
		    frames = trace(start, steps, every=steps // 100)
		    for frame in frames:
		        close(box_mechanics(frame, [size])[1], box_mechanics(start, [size])[1], 1e-10, "momentum")
		        close(box_mechanics(frame, [size])[2], box_mechanics(start, [size])[2], 1e-10, "energy")
		    own = np.array([bodies(f).angular_velocity[0] @ rotation(bodies(f).orientation[0]) for f in frames])
		    assert own[:, 1].min() < -9.9
		    if within:
		        euler = solve_ivp(lambda t, w: np.cross(moments * w, w) / moments, (0, 2.001), spin,
		                          t_eval=[f.time for f in frames], rtol=1e-11, atol=1e-12)
		        close(own, euler.y.T, within)
	END
}

@test "a rocking block strikes and rises again as Housner has it" {
	physics <<-'END'
		tilt = np.arctan(0.25) / 2
		turn = about([0, 1, 0], tilt)
		centre = [0.125, 0, 0] + rotation(turn) @ [-0.125, 0, 0.5]
		start = load([{"box": {"size": [0.25, 0.4, 1]}, "position": centre, "orientation": turn}], [FLOOR],
		             surface={"friction": 2})
		frames = trace(start, 7500, every=5)
		angles = np.array([2 * np.arcsin(bodies(f).orientation[0, 2]) for f in frames])
		close(frames[np.argmax(angles <= 1e-9)].time, 0.3492, 1e-2, "impact")
		close(-angles.min(), 0.09474, 1e-2, "next peak")
	END
}

@test "an arch stands at t/R 0.111 and falls at 0.104" {
	physics <<-'END'
		def drop(ratio):
		    (start,) = shell(f"ccp-init arch ratio={ratio}")
		    return (bodies(start).position - bodies(advance(start, 1500)).position)[:, 2].max()
		assert drop(0.111) < 1e-3, drop(0.111)
		assert drop(0.104) > 0.5, drop(0.104)
	END
}

@test "a tower of 20 boxes stands for 60 s, even at a step in which a box falls a hundredth of its size" {
	not_sanitized "a minute of steps"
	physics <<-'END'
		for stray in 0, 1:
		    random = np.random.default_rng(3)
		    boxes = [{"box": {"size": [0.1, 0.1, 0.1]}, "position": [*stray * random.uniform(-5e-3, 5e-3, 2), 0.05 + 0.1 * k],
		              "orientation": about([0, 0, 1], stray * random.uniform(0, 3))} for k in range(20)]
		    frames = trace(load(boxes, [FLOOR], h=1e-2), 6000, every=50)
		    places = np.array([bodies(frame).position for frame in frames])
		    near(places, places[0], 1e-3, "sway")
		    near(places[..., 2], places[0, :, 2], 1e-4, "height")
		    close(table(frames[1:], "walls")["fz"].mean(), -40 * G, 1e-2)
	END
}

@test "a plate 10,000 times heavier than the grains under it rests on them" {
	not_sanitized "many sweeps"
	physics <<-'END'
		r = 0.01
		grain = 2000 * 4 / 3 * np.pi * r**3
		bed = {"sphere": {"radius": r}, "fill": {"min": [0, 0, 0], "max": [0.12, 0.12, 0.12]}, "count": 120}
		plate = {"box": {"size": [0.115, 0.115, 0.02]}, "position": [0.06, 0.06, 0.135], "mass": 1e4 * grain}
		start = load([plate, bed], [box([0, 0, 0], [0.12, 0.12, 0.3])], h=1e-3)
		# The bed packs down in small slips, and rounding decides when the last one comes: at step 5,000,
		# with a deviation of a factor of 1.7.
		settled = advance(start, 70000, "--until-rest --rest-speed 1e-4")
		assert settled.step < 70000
		frames = trace(settled, 500, every=500)
		stats = table(frames, "stats")[-1]
		near(bodies(frames[-1]).position[0], bodies(frames[-2]).position[0], 0.01 * r)
		assert bodies(frames[-1]).position[0, 2] > 0.06 and stats["max_overlap"] < 0.01 and stats["converged"]
		close(table(trace(frames[-1], 100)[1:], "walls")["fz"].mean(), -10120 * grain * G, 1e-2)
	END
}

@test "a ball and a box cross a flat mesh of 20,000 triangles as they cross a plane" {
	physics <<-'END'
		x, y = (a.ravel() for a in np.meshgrid(*[np.linspace(-0.5, 1.5, 101)] * 2))
		cells = [101 * i + j + 1 for i in range(100) for j in range(100)]
		with open("floor.obj", "w") as obj:
		    obj.writelines(f"v {a!r} {b!r} 0\n" for a, b in zip(x.tolist(), y.tolist()))
		    obj.writelines(f"f {k} {k + 1} {k + 102}\nf {k} {k + 101} {k + 102}\n" for k in cells)
		things = [{"sphere": {"radius": 0.03}, "position": [0, 0, 0.03], "velocity": [2, 0.7, 0]},
		          {"sphere": {"radius": 0.005}, "position": [0, -0.2, 0.005], "velocity": [2, 0, 0]},
		          {"box": {"size": [0.08, 0.08, 0.04]}, "position": [0, 0.4, 0.02], "velocity": [2, 0, 0]},
		          {"box": {"size": [0.1, 0.07, 0.03]}, "position": [0, 0.6, 0.015], "velocity": [2, 0.5, 0]},
		          # A turning box has no one answer, as four corners can share its weight in many ways.
		          {"hull": {"points": [[0.06, 0, 0], [-0.03, 0.05, 0], [-0.03, -0.05, 0], [0, 0, 0.02]]},
		           "position": [0, 0.9, 0], "velocity": [2, 0.5, 0], "angular_velocity": [0, 0, 9]}]
		for turn in [1, 0, 0, 0], unit(np.array([1.0, 2, 3, 4])):
		    r = rotation(turn)
		    placed = [{**t, "orientation": turn, **{k: r @ t[k] for k in t if k not in ("sphere", "box", "hull")}} for t in things]
		    mesh, plane = (trace(load(placed, [{**wall, "orientation": turn}], 1e-3, -G * r[:, 2], {"friction": 0.2}),
		                         600, TIGHT, 50) for wall in ({"mesh": {"file": "floor.obj"}}, FLOOR))
		    assert len(mesh[0].tables["triangles"]["vertices"]) == 20000
		    for seen, expected in zip(mesh, plane):
		        near(bodies(seen).position, bodies(expected).position, 1e-6)
		        near(motion(seen), motion(expected), 1e-5)
	END
}

@test "colliding boxes keep their momenta and gain no energy, in every solver" {
	physics <<-'END'
		random = np.random.default_rng(2)
		sizes = [[0.3, 0.1, 0.2], [0.05, 0.4, 0.1]]
		for options in *(f"-s {s}" for s in (*SOLVERS, "nsgs", "newton", "admm")), "--model ccp", "--explicit":
		    start = load([{"box": {"size": size}, "position": [0.45 * k, 0.03 * k, 0], "velocity": [2 - 5 * k, 0, 0],
		                   "orientation": random.normal(size=4), "angular_velocity": random.normal(scale=5, size=3)}
		                  for k, size in enumerate(sizes)], gravity=[0, 0, 0], h=1e-3)
		    frames = trace(start, 120, options + " --tol 1e-4 --max-iter 100000")
		    seen = [box_mechanics(frame, sizes) for frame in frames]
		    assert norm(motion(frames[-1])[1] - motion(start)[1]) > 0.5, f"{options}: no collision"
		    for k in 0, 1:
		        near([s[k] for s in seen], seen[0][k], 1e-10 * norm(seen[0][0]), options)
		    assert np.diff([s[2] for s in seen]).max() < 1e-4 * seen[0][2], options
		    close(table(frames, "stats")["kinetic_energy"], [s[2] for s in seen], 1e-12)
	END
}

@test "a cylinder, a capsule and a ring of parts roll down an incline at their own rates" {
	physics <<-'END'
		r, length, angle = 0.05, 0.2, 0.2
		barrel, ends = length, 4 / 3 * r
		shapes = [({"cylinder": {"radius": r, "length": length}}, 1 / 2),
		          ({"capsule": {"radius": r, "length": length}}, (barrel / 2 + 0.4 * ends) / (barrel + ends)),
		          ({"compound": [{"sphere": {"radius": r}, "position": [0, 0, z]} for z in (-0.1, 0.1)]}, 0.4)]
		slab = {"box": {"size": [9, 9, 1]}, "position": [0, 0, -0.5]}
		for wall in FLOOR, slab:
		    listed = [{**shape, "position": [0, k, r], "orientation": about([1, 0, 0], np.pi / 2)} for k, (shape, _) in enumerate(shapes)]
		    end = advance(load(listed, [wall], gravity=[G * np.sin(angle), 0, -G * np.cos(angle)]), 4000)
		    for k, (_, share) in enumerate(shapes):
		        close(bodies(end).velocity[k], [G * np.sin(angle) / (1 + share) * 0.4, 0, 0], 1e-3, k)
	END
}

@test "bodies that start deep in each other are parted gently, whatever the step" {
	physics <<-'END'
		for shape in {"sphere": {"radius": 0.1}}, {"box": {"size": [0.2, 0.2, 0.2]}}, {"ellipsoid": {"radii": [0.1, 0.12, 0.15]}}:
		    for h in 1e-5, 1e-2:
		        pair = [{**shape, "position": [x, x / 9, 0]} for x in (0, 0.05)]
		        frames = trace(load(pair, gravity=[0, 0, 0], h=h), 100)
		        assert table(frames, "stats")["max_overlap"][-1] < 2e-3
		        steps = np.diff([bodies(f).position for f in frames], axis=0)
		        assert abs(steps).max() < 0.01 and abs(steps[-1]).max() < 2e-5
		    sunk = trace(load([{**shape, "position": [0, 0, 0.02]}], [FLOOR], h=1e-3), 200)
		    heights = [bodies(f).position[0, 2] for f in sunk]
		    assert heights[-1] > 0.0999 and max(heights) < heights[-1] + 0.005
	END
}
