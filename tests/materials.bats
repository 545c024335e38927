# Restitution, rolling and spinning friction, cohesion, and the table of pairs.

load helpers
load physics

@test "a ball with a restitution of 0.5 rises to a quarter each time, and never bounces early" {
	physics <<-'END'
		for shape in {"sphere": {"radius": 0.05}}, {"box": {"size": [0.2, 0.3, 0.1]}}:
		    start = load([{**shape, "position": [0, 0, 1.05]}], [FLOOR], surface={"restitution": 0.5})
		    z = table(trace(start, 16000, every=4), "bodies")["z"] - 0.05
		    apexes = z[1:-1][(z[1:-1] > z[:-2]) & (z[1:-1] >= z[2:])]
		    near(apexes[:3] / [0.25, 0.0625, 0.015625], 1, 1e-2)
		    near(z[-100:], 0, 1e-7, "at rest")
		    coarse = table(trace(load([{**shape, "position": [0, 0, 1.05]}], [FLOOR], 0.02, surface={"restitution": 0.5}), 30), "bodies")
		    near(coarse["z"][np.argmax(coarse["vz"] > 0)], 0.05, 1e-4, "where it turns")
	END
}

@test "with a restitution of 1, a hundred bounces keep their height" {
	not_sanitized "90,000 steps"
	physics <<-'END'
		start = load([{"sphere": {"radius": 0.05}, "position": [0, 0, 1.05]}], [FLOOR], 1e-3, surface={"restitution": 1})
		ball = table(trace(start, 92000, every=10), "bodies")
		tops = (ball["vz"][:-1] > 0) & (ball["vz"][1:] <= 0)
		assert tops.sum() >= 100
		near(ball["z"][:-1][tops], 1.05, 1e-3)
	END
}

@test "a pair rebounds by its restitution, and a sliding bounce has the friction of both phases" {
	physics <<-'END'
		ball = {"sphere": {"radius": 0.1}}
		for e in 0.3, 1:
		    for options in "", "-s nsgs", "--model ccp":
		        pair = load([{**ball, "mass": 1, "velocity": [3, 0, 0]}, {**ball, "mass": 2, "position": [0.2137, 0, 0]}],
		                    gravity=[0, 0, 0], h=1e-3, surface={"restitution": e})
		        close(bodies(advance(pair, 20, options)).velocity[:, 0], [1 - 2 * e, 1 + e], 1e-6)
		    for along, expected in (9, 9 - 0.1 * (1 + e) * 2), (0.5, 0.5 * 5 / 7):
		        oblique = load([{**ball, "position": [0, 0, 0.1033], "velocity": [along, 0, -2]}], [FLOOR], 1e-3, [0, 0, 0],
		                       {"restitution": e, "friction": 0.1})
		        close(bodies(advance(oblique, 9)).velocity[0], [expected, 0, 2 * e], 1e-6)
	END
}

@test "restitution adds no energy to a crowd of rough boxes, and loses none among smooth balls" {
	physics <<-'END'
		cage = [box([0, 0, 0], [0.5, 0.5, 1]), {"plane": {"normal": [0, 0, -1]}, "position": [0, 0, 0.5]}]
		for shape, mu, count in ({"box": {"size": [0.16, 0.05, 0.03]}}, 0.8, 16), ({"sphere": {"radius": 0.04}}, 0, 100):
		    start = load([{**shape, "fill": {"min": [0, 0, 0], "max": [0.5, 0.5, 0.5]}, "count": count}], cage, 5e-4, [0, 0, 0],
		                 {"restitution": 1, "friction": mu})
		    start.tables["bodies"]["velocity"] = seeded().normal(size=(count, 3))
		    frames = trace(start, 1000, "--tol 1e-5")
		    stats = table(frames, "stats")
		    energy = stats["kinetic_energy"] / stats["kinetic_energy"][0]
		    # 105 ± 9 for the boxes
		    assert stats["active_contacts"].sum() > 30
		    assert np.diff(energy).max() < 1e-4 and energy[-1] < 1.001, (np.diff(energy).max(), energy[-1])
		    assert mu or energy[-1] > 0.98, energy[-1]
	END
}

@test "a bouncy bed comes to rest" {
	physics <<-'END'
		bed = {"sphere": {"radius": 0.01}, "fill": {"min": [0, 0, 0], "max": [0.1, 0.1, 0.2]}, "count": 150}
		start = load([bed], [box([0, 0, 0], [0.1, 0.1, 1])], 1e-3, surface={"restitution": 0.7})
		frames = trace(start, 2500, every=100)[-5:]
		# A loose grain drops now and then, so this judges the bulk, over time: 2e-5 ± 6e-6 m/s.
		speeds = [np.quantile(norm(bodies(frame).velocity, axis=1), 0.9) for frame in frames]
		assert np.median(speeds) < 5e-4 and np.median(table(frames, "stats")["max_overlap"]) < 2e-3, speeds
	END
}

@test "rolling friction holds a ball up to tan θ = μr, and slows it beyond" {
	physics <<-'END'
		for options in "", "-s pgs", "-s apgd", "-s jacobi", "--model ccp":
		    for slope in 0.09, 0.11, 0.3:
		        sin, cos = np.sin(np.arctan(slope)), np.cos(np.arctan(slope))
		        start = load([{"sphere": {"radius": 0.05}, "position": [0, 0, 0.05]}], [FLOOR],
		                     gravity=G * np.array([0.6 * sin, 0.8 * sin, -cos]), surface={"rolling_friction": 0.1})
		        end = advance(start, 500, options + " --tol 1e-4")
		        near(bodies(end).velocity[0] / end.time, 5 / 7 * G * max(sin - 0.1 * cos, 0) * np.array([0.6, 0.8, 0]), 1e-3, options)
	END
}

@test "spinning friction stops a top at a steady rate, and the floor takes the torque" {
	physics <<-'END'
		r = 0.05
		start = load([{"sphere": {"radius": r}, "position": [0, 0, r], "angular_velocity": [0, 0, 10], "mass": 2}], [FLOOR],
		             h=1e-3, surface={"spinning_friction": 0.05})
		frames = trace(start, 600, every=200)
		close([bodies(f).angular_velocity[0, 2] for f in frames], np.maximum(10 - 2.5 * 0.05 * G / r * 0.2 * np.arange(4), 0), 1e-4)
		close(table(frames[1:2], "walls")["tz"], 0.05 * r * 2 * G, 1e-4)
	END
}

@test "rolling friction between two balls goes by the reduced radius, and keeps angular momentum" {
	physics <<-'END'
		start = load([{"sphere": {"radius": 0.1}, "velocity": [1, 0, 0], "angular_velocity": [0, 0, 50]},
		              {"sphere": {"radius": 0.3}, "position": [0.4, 0, 0]}], gravity=[0, 0, 0], h=1e-3,
		             surface={"friction": 0, "rolling_friction": 0.2})
		end = advance(start, 1, "--tol 1e-6")
		b = bodies(end)
		close(inertia(b)[1] * b.angular_velocity[1, 2], 0.2 * 0.075 * b.mass[1] * b.velocity[1, 0], 1e-5)
		close(momenta(end)[1], momenta(start)[1], 1e-12)
	END
}

@test "cohesion holds a body under a ceiling up to its force, however many points touch" {
	physics <<-'END'
		ceiling = {"plane": {"normal": [0, 0, -1]}}
		for shape in {"sphere": {"radius": 0.05}}, {"box": {"size": [0.3, 0.2, 0.1]}}:
		    for options in "", "-s spg --model ccp --tol 1e-3":
		        held, dropped = (advance(load([{**shape, "position": [0, 0, -0.05], "mass": 2}], [ceiling], 1e-3,
		                                      surface={"cohesion": share * 2 * G}), 200, options) for share in (1.02, 0.98))
		        near(bodies(held).position[0], [0, 0, -0.05], 1e-6)
		        close(table([held], "walls")["fz"], -2 * G, 1e-3)
		        close(table([held], "contacts")["fz"].sum(), 2 * G, 1e-3)
		        assert bodies(dropped).position[0, 2] < -0.1
	END
}

@test "cohesion adds to the load that friction goes by, and keeps a spinning pair's momenta" {
	physics <<-'END'
		block = {"box": {"size": [0.3, 0.3, 0.05]}, "position": [0, 0, 0.025], "mass": 2, "velocity": [3, 0, 0]}
		end = advance(load([block], [FLOOR], 1e-3, surface={"cohesion": 10}), 100)
		close(bodies(end).velocity[0], [3 - 0.1 * 0.5 * (G + 5), 0, 0], 1e-4)
		pair = [{"sphere": {"radius": 0.1}, "mass": 1, "position": [x, 0, 0], "velocity": [0, 5 * x, 0],
		         "angular_velocity": [0, 0, 5]} for x in (-0.1, 0.1)]
		for force, apart in (2.6, False), (2.4, True):
		    start = load(pair, gravity=[0, 0, 0], h=1e-3, surface={"cohesion": force})
		    end = advance(start, 500)
		    assert (norm(np.diff(bodies(end).position, axis=0)) > 0.2001) == apart
		    near(np.hstack(momenta(end)), np.hstack(momenta(start)), 1e-12)
	END
}

@test "materials mix by the smaller value, for walls as for bodies, unless a pair is listed" {
	physics <<-'END'
		materials = {"a": {"density": 1, "friction": 0.6, "restitution": 0.9}, "b": {"density": 1, "friction": 0.2, "restitution": 0.4}}
		for pairs, mu, e in ([], 0.2, 0.4), ([{"materials": ["b", "a"], "friction": 0.7, "restitution": 1}], 0.7, 1):
		    for wall in True, False:
		        ball = {"sphere": {"radius": 1}, "material": "a", "position": [0, 0, 1.001], "velocity": [0, 0, -2]}
		        other = {"sphere": {"radius": 1}, "material": "b", "position": [0, 0, -1], "mass": 1e12}
		        start = load([ball] + [other] * (not wall), [{**FLOOR, "material": "b"}] * wall, 1e-3, [0, 0, 0],
		                     materials=materials, pairs=pairs)
		        near(contacts(pipe("ccp-collide | ccp-assemble", start)).friction, mu, 0)
		        close(bodies(advance(start, 3)).velocity[0], [0, 0, 2 * e], 1e-6)
	END
}
