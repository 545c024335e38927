load helpers
load physics

@test "a sphere on an incline rolls up to tan θ = 3.5 μ, and slips beyond" {
	physics <<-'END'
		mu, r, h, steps = 0.2, 0.05, 1e-4, 500
		for share in 0.3, 0.98, 1.02, 3:
		    angle = np.arctan(share * 3.5 * mu)
		    sin, cos = np.sin(angle), np.cos(angle)
		    a = 5 / 7 * G * sin if share < 1 else G * (sin - mu * cos)
		    rim = a if share < 1 else 2.5 * mu * G * cos
		    # A tilted plane, tilted gravity, and both at no particular heading.
		    level = rotation([np.cos(angle / 2), 0, np.sin(angle / 2), 0])
		    for turn in level, np.eye(3), rotation([1, 2, 3, 4]):
		        down, across, up = turn.T
		        start = scene(r * up, r, [{"plane": {"normal": up}}], mu, h, G * (sin * down - cos * up))
		        end, t = advance(start, steps), steps * h
		        close(motion(end)[0, :3], a * t * down, 1e-3, f"velocity at {share}")
		        close(motion(end)[0, 3:], rim * t * across, 1e-3, f"spin at {share}")
		        near(bodies(end).position[0], r * up + a * t * (t + h) / 2 * down, 1e-3 * a * t * t / 2)
	END
}

@test "a sliding sphere ends rolling at 5/7 of its speed, at the right time and place" {
	physics <<-'END'
		r, h = 0.05, 1e-4
		frames = trace(scene([0, 0, r], r, [FLOOR], 0.3, h, velocity=[2, 0, 0]), 2100)
		motions = np.array([motion(frame)[0] for frame in frames])
		rolling = frames[np.argmax(motions[:, 0] - motions[:, 4] < 1e-6)]
		near(rolling.time, 0.19417, 2 * h, "time")
		close(bodies(rolling).position[0], [0.33285, 0, r], 5e-3, "place")
		close(motions[-1], [10 / 7, 0, 0, 0, 10 / 7, 0], 1e-6, "final motion")
		near([bodies(frame).position[0, 2] for frame in frames], r, 1e-6 * r, "height")
	END
}

@test "a backspun sphere comes back, whatever the friction" {
	physics <<-'END'
		r = 0.05
		for mu in 0.2, 1, 5:
		    start = scene([0, 0, r], r, [FLOOR], mu, velocity=[1, 0, 0], angular_velocity=[0, -4 / r, 7])
		    close(motion(advance(start, 800))[0], [-3 / 7, 0, 0, 0, -3 / 7, 7 * r], 1e-5, f"μ {mu}")
	END
}

@test "colliding pairs keep their momenta and gain no energy, in every model and solver" {
	physics <<-'END'
		random = np.random.default_rng(1)
		for offset in 0, 0.09:
		    start = scene([[0, 0, 0], [0.16, offset, offset / 3]], [0.1, 0.04], mu=0.4, gravity=[0, 0, 0],
		                  mass=[3, 0.7], velocity=[[2, 0, 0], [-1.3, 0, 0]],
		                  angular_velocity=random.normal(scale=20, size=(2, 3)))
		    for options in (f"--model {m} -s {s}" for m in MODELS for s in SOLVERS):
		        frames = trace(start, 40, options)
		        assert norm(motion(frames[-1])[1] - motion(start)[1]) > 0.5, f"{options}: no collision"
		        for frame in frames:
		            for seen, expected in zip(momenta(frame), momenta(start)):
		                close(seen, expected, 1e-12, options)
		        energies = np.array([kinetic_energy(frame) for frame in frames])
		        assert np.diff(energies).max() <= 1e-12 * energies[0], (options, np.diff(energies))
	END
}

@test "a head-on pair moves on together" {
	physics <<-'END'
		start = scene([[0, 0, 0], [0.2, 0, 0]], [0.1, 0.04], gravity=[0, 0, 0], h=1e-4, mass=[3, 1],
		              velocity=[[2, 0, 0], [-2, 0, 0]])
		for solver in SOLVERS:
		    end = bodies(advance(start, 300, f"-s {solver}"))
		    close(end.velocity, [[1, 0, 0]] * 2, 1e-3, solver)
		    near(end.position[1] - end.position[0], [0.14, 0, 0], 1e-3 * 0.04, solver)
	END
}

@test "spheres that pass at 50 m/s are not deflected" {
	physics <<-'END'
		# Each pair has its own lane, and meets at another moment of a step.
		phases = np.linspace(0, 0.05, 23, endpoint=False)
		for r in 0.005, 0.02, 0.1, 0.5:
		    for miss in 0.05, 0.01:
		        for gravity in [0, 0, 0], [0, 0, -G]:
		            position = [[[-3 * r - 0.2 - x, 0, 20 * r * k], [0, (2 + miss) * r, 20 * r * k]]
		                        for k, x in enumerate(phases)]
		            velocity = np.tile([[25, 0, 0], [-25, 0, 0]], (len(phases), 1))
		            start = scene(position, r, gravity=gravity, velocity=velocity)
		            end = bodies(advance(start, 80))
		            what = f"radius {r}, miss {miss}, gravity {gravity}"
		            near(end.velocity, velocity + 0.08 * np.array(gravity), 1e-12, what)
		            near(end.angular_velocity, 0, 0, what)
	END
}

@test "a sphere that passes a container's rim or a tube at 50 m/s is not deflected" {
	physics <<-'END'
		for r in 0.005, 0.1:
		    walls = [box([0, -99, -1], [0.3, 99, 0]),
		             {"tube": {"radius": 0.1}, "position": [0.8, 0, -0.1], "orientation": [1, 1, 0, 0]}]
		    for miss in 0.05, 0.01:
		        for gravity in [0, 0, 0], [0, -G, 0]:
		            position = [[-0.3 - x, k, (1 + miss) * r] for k, x in enumerate(np.linspace(0, 0.05, 23))]
		            end = bodies(advance(scene(position, r, walls, gravity=gravity, velocity=[50, 0, 0]), 30))
		            near(end.velocity, [50, 0, 0] + 0.03 * np.array(gravity), 1e-12, f"radius {r}, miss {miss}")
	END
}

@test "in the ccp model a steadily sliding sphere floats at h μ v" {
	physics <<-'END'
		# Gravity leans by just enough to keep the slip speed v constant.
		r, mu, v = 0.05, 0.3, 2
		for h in 1e-3, 1e-4:
		    start = scene([0, 0, r + h * mu * v], r, [FLOOR], mu, h, [3.5 * mu * G, 0, -G], velocity=[v, 0, 0])
		    for frame in trace(start, 500, "--model ccp", every=50):
		        close(bodies(frame).position[0, 2] - r, h * mu * v, 5e-3, "height")
		        close(motion(frame)[0, 0] - motion(frame)[0, 4], v, 5e-3, "slip")
	END
}

@test "a sudden slide hops in the ccp model, and not under Coulomb's law" {
	physics <<-'END'
		r, mu, v = 0.05, 0.3, 2
		start = scene([0, 0, r], r, [FLOOR], mu, 1e-4, velocity=[v, 0, 0])
		# The impulse p gives a parting speed of p - h g, which is μ times the slip v - 3.5 μ p.
		p = (mu * v + 1e-4 * G) / (1 + 3.5 * mu**2)
		close(motion(advance(start, 1, "--model ccp"))[0, :3], [v - mu * p, 0, p - 1e-4 * G], 1e-4)
		near(motion(advance(start, 1))[0, 2], 0, 1e-7)
	END
}

@test "free flight follows the semi-implicit Euler parabola" {
	physics <<-'END'
		h, n, g, v = 1e-3, 1000, np.array([1, -2, -G]), np.array([3, 4, 5])
		end = advance(scene([1, 2, 3], 0.1, h=h, gravity=g, velocity=v, angular_velocity=[1, 2, 3]), n)
		assert (end.step, end.time) == (n, 1)
		close(motion(end)[0], [*(v + g), 0.1, 0.2, 0.3], 1e-12)
		close(bodies(end).position[0], [1, 2, 3] + v + g * (1 + h) / 2, 1e-12)
	END
}

@test "orientations follow the exact rotation, at any angle a step" {
	physics <<-'END'
		random = np.random.default_rng(2)
		angles = np.array([0, 1e-9, 1e-3, 0.1, 0.199, 0.201, 1, np.pi, 2 * np.pi, 10, 1000])
		axes, first = (unit(random.normal(size=(len(angles), n))) for n in (3, 4))
		start = scene(lattice(len(angles), 1, 1, 9), 0.1, orientation=first,
		              angular_velocity=axes * angles[:, None] / 1e-3)
		for n in 1, 1000:
		    for angle, axis, q0, q in zip(angles, axes, first, bodies(advance(start, n)).orientation):
		        turn = rotation([np.cos(n * angle / 2), *np.sin(n * angle / 2) * axis])
		        near(rotation(q), turn @ rotation(q0), 1e-14 * n * max(angle, 1), f"{n} × {angle}")
		        near(norm(q), 1, 1e-15)
	END
}

@test "a settled bed's walls carry its weight, whatever the time step" {
	physics <<-'END'
		bed = advance(poured(60), 1500)
		weight = G * bodies(bed).mass.sum()
		for h in 1e-3, 1e-4, 4e-3:
		    bed.tables["world"]["time_step"] = np.array([h])
		    # A shorter step first pushes out what little overlap there is.
		    shell(f"ccp-run -n 200 | ccp-run -n {round(0.4 / h)} --every 1 | ccp-stats -c wall_fx,wall_fy,wall_fz,px,py,pz > loads.csv",
		          ccp_frame.encode(bed))
		    loads, momentum = np.hsplit(np.loadtxt("loads.csv", delimiter=",", skiprows=1), 2)
		    near(loads[1:] + np.diff(momentum, axis=0) / h, [0, 0, -weight], 1e-6 * weight, f"h {h}, each step")
		    # A grain that shifts moves the load of one step by far more, but the mean by 1e-5 ± 2e-5.
		    near(loads.mean(axis=0), [0, 0, -weight], 1e-3 * weight, f"h {h}")
	END
}

@test "frictionless spheres never gain spin" {
	physics <<-'END'
		for solver in SOLVERS:
		    for mu, model in (0, "coulomb"), (0, "ccp"), (0.5, "frictionless"):
		        frames = trace(poured(20, mu=mu), 150, f"-s {solver} --model {model}", every=30)
		        # 30 ± 4, in the run with the fewest
		        assert np.count_nonzero(norm(contacts(frames[-1]).impulse, axis=1)) > 8
		        near([motion(frame)[:, 3:] for frame in frames], 0, 1e-12, f"{solver}, {model}")
	END
}

@test "impulses lie in their cones, even when the solver falls short" {
	physics <<-'END'
		for options in (f"-s {s} --model {m} {limit}" for s in SOLVERS for m in ("coulomb", "ccp")
		                for limit in ("", "--max-iter 3 2> /dev/null")):
		    for frame in trace(poured(20, mu=0.4), 120, options, every=20)[3:]:
		        c = contacts(frame)
		        pressure = dot(c.impulse, c.normal)
		        friction = norm(c.impulse - pressure[:, None] * c.normal, axis=1)
		        assert pressure.min() >= 0 and friction.max() > 0, options
		        assert np.all(friction <= 0.4 * pressure * (1 + 1e-12)), options
	END
}

@test "a frictionless sphere leaves a cylinder at two thirds of its height" {
	physics <<-'END'
		# With a start at v, it leaves where cos θ = (2 + v² / g R) / 3.
		R, v = 0.11, 0.1
		tube = {"tube": {"radius": 0.1}, "orientation": [1, 1, 0, 0]}
		frames = trace(scene([0, 0, R], 0.01, [tube], 0, 1e-4, velocity=[v, 0, 0]), 3500, every=5)
		lowest = min(bodies(f).position[0, 2] for f in frames[1:] if contacts(f).impulse.any())
		close(lowest / R, (2 + v * v / G / R) / 3, 5e-3)
	END
}

@test "a sphere rolls to and fro in a tube with the period of a pendulum 7/5 as long" {
	physics <<-'END'
		R, angle = 0.09, 0.05
		tube = {"tube": {"radius": 0.1}, "orientation": [1, 1, 0, 0]}
		start = scene([R * np.sin(angle), 0, -R * np.cos(angle)], 0.01, [tube], h=1e-4)
		frames = trace(start, 7000, every=50)
		x, t = np.array([(bodies(f).position[0, 0], f.time) for f in frames]).T
		first, second = (t[k] + (t[k + 1] - t[k]) * x[k] / (x[k] - x[k + 1]) for k in np.flatnonzero(x[:-1] * x[1:] < 0))
		close(2 * (second - first), 2 * np.pi * np.sqrt(1.4 * R / G) * (1 + angle**2 / 16), 1e-3, "period")
		close(x.min(), -x[0], 2e-3, "amplitude")
	END
}
