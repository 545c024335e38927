# A cylinder among spheres.

load helpers
load physics

# with_cylinder: `physics`, with a way to make scenes that have one.
with_cylinder() {
	physics <<-END
		def mixed(spheres, walls=(), gravity=(0, 0, -G), h=1e-3, **cylinder):
		    """A cylinder of radius 2 and length 1, with id 0."""
		    listed = [{"cylinder": {"radius": 2, "length": 1}, **cylinder}]
		    listed += [{"sphere": {"radius": 0.5}, **keys} for keys in spheres]
		    text = {"time_step": h, "gravity": gravity, "walls": list(walls), "bodies": listed,
		            "materials": {"stone": {"density": 1000, "friction": 0.5}}}
		    return shell("ccp-init -", json.dumps(text, default=lambda a: a.tolist()).encode())[0]

		def mechanics_of(frame):
		    """Momentum, angular momentum and kinetic energy."""
		    b = bodies(frame)
		    own = [np.diag([13 / 12, 13 / 12, 2])] + [0.1 * np.eye(3)] * (len(b.id) - 1)
		    spin = np.array([m * rotation(q) @ i @ rotation(q).T @ w
		                     for m, q, i, w in zip(b.mass, b.orientation, own, b.angular_velocity)])
		    return (b.mass @ b.velocity, b.mass @ np.cross(b.position, b.velocity) + spin.sum(0),
		            (b.mass @ dot(b.velocity, b.velocity) + dot(spin, b.angular_velocity).sum()) / 2)
		$(cat)
	END
}

@test "gaps and normals against a turned cylinder equal SciPy's nearest points" {
	with_cylinder <<-'END'
		from scipy.optimize import minimize
		random = np.random.default_rng(0)
		turn = unit(random.normal(size=4))
		own = random.uniform(-1, 1, (400, 3)) * [2.7, 2.7, 1.2]
		own = own[(norm(own[:, :2], axis=1) > 2.2) | (abs(own[:, 2]) > 0.7)][:120]
		frame = mixed([{"position": p} for p in own @ rotation(turn).T], gravity=[0, 0, 0], orientation=turn)
		found = pipe("ccp-collide", frame)
		gaps, normals, touching = keyed(found, "gap"), keyed(found, "normal"), 0
		for k, centre in enumerate(own, 1):
		    point = minimize(lambda x: dot(x - centre, x - centre), np.zeros(3), jac=lambda x: 2 * (x - centre), tol=1e-13,
		                     bounds=[(-2, 2), (-2, 2), (-0.5, 0.5)],
		                     constraints={"type": "ineq", "fun": lambda x: 4 - x[0] ** 2 - x[1] ** 2}).x
		    if norm(centre - point) < 0.5 or (0, k, 0) in gaps:
		        touching += 1
		        near(gaps[0, k, 0], norm(centre - point) - 0.5, 1e-6)
		        near(normals[0, k, 0], rotation(turn) @ unit(centre - point), 1e-5)
		assert touching > 30
	END
}

@test "a cylinder rests on three spheres, whose floor carries the whole weight" {
	with_cylinder <<-'END'
		from frames import numbers, read_csv
		legs = [{"position": [np.cos(a), np.sin(a), 0.5]} for a in (0, 2.1, 4.2)]
		start = mixed(legs, [FLOOR], position=[0.1, 0, 1.52])
		close(bodies(start).mass[0], 1000 * np.pi * 4, 1e-12)
		end = advance(start, 200, "--tol 1e-5")
		near(bodies(end).position[0], [0.1, 0, 1.5], 1e-5)
		near(motion(end), 0, 1e-5)
		pipe_all("ccp-export --table walls > walls.csv", [end])
		close(numbers(read_csv("walls.csv"), "fz"), -G * bodies(end).mass.sum(), 1e-4)
	END
}

@test "a fast sphere that strikes a cylinder off centre keeps both momenta, and does not pass" {
	with_cylinder <<-'END'
		from frames import numbers, read_csv
		start = mixed([{"position": [1.5, 0.3, 3], "velocity": [-100, 0, -5000]}], gravity=[0, 0, 0],
		              angular_velocity=[0, 0, 2])
		solved = pipe(f"{SOLVE} {TIGHT}", start)
		before, after = mechanics_of(start), mechanics_of(solved)
		close(after[0], before[0], 1e-12)
		close(after[1], before[1], 1e-12)
		assert after[2] < before[2]
		b, c = bodies(solved), contacts(solved)
		at_point = b.velocity + np.cross(b.angular_velocity, c.point[0] - b.position)
		close((at_point[1] - at_point[0])[2], -2 / 1e-3, 1e-6)
		pipe_all("ccp-stats > stats.csv", [solved])
		close(numbers(read_csv("stats.csv"), "kinetic_energy"), after[2], 1e-12)
	END
}

@test "a free cylinder precesses, and keeps its angular momentum and energy" {
	with_cylinder <<-'END'
		start = mixed([], gravity=[0, 0, 0], h=1e-4, angular_velocity=[3, 0, 4])
		end = advance(start, 5000)
		close(mechanics_of(end)[1], mechanics_of(start)[1], 1e-3)
		close(mechanics_of(end)[2], mechanics_of(start)[2], 1e-10)
		rate = np.array([3, 0, 4 * 24 / 13])
		turn = [np.cos(norm(rate) / 4), *np.sin(norm(rate) / 4) * unit(rate)]
		near(rotation(bodies(end).orientation[0])[:, 2], rotation(turn)[:, 2], 1e-3)
	END
}

@test "what a cylinder cannot do yet is refused by name" {
	scene() {
		printf 'time_step: 0.01\nwalls: [{plane: {normal: [0, 0, 1]}}]\nbodies:\n'
		printf -- '- {cylinder: {radius: 1, length: 1}, mass: 1, %s}\n' "$@"
	}
	scene 'position: [0, 0, 1]' | ccp-init - > one.ccp
	scene 'position: [0, 0, 9]' 'position: [1.9, 0, 9.9]' | ccp-init - > two.ccp
	scene 'position: [0, 0, 9]' 'position: [2.05, 0, 9]' | ccp-init - | ccp-collide > /dev/null
	refused 1 'cylinder 0 meets a wall' ccp-run -n 100 -i one.ccp
	refused 1 'meets another' ccp-collide -i two.ccp
	refused 2 'cannot take cylinders' ccp-run -n 1 --stabilisation post -i one.ccp
	scene 'fill: {min: [0, 0, 0], max: [9, 9, 9]}, count: 2' > fill.yaml
	refused 1 'fill.yaml:4: a cylinder is a single body' ccp-init fill.yaml
	needs_module cuda-host
	refused 1 'cylinders run only on the CPU' ccp-run -n 1 --device cuda-host -i one.ccp
}
