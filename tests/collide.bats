load helpers
load physics

@test "contacts in overlapping clouds of any count equal a brute-force search" {
	physics <<-'END'
		from brute_force import *
		random = np.random.default_rng(1)
		for count in 0, 1, 2, 3, 15, 16, 17, 33, 257, 4500:
		    position = random.uniform(0, 0.025 * max(count - 2, 0.01) ** (1 / 3), (count, 3))
		    check_at_rest(scene(position, random.uniform(0.01, 0.02, count), h=1e-4), least=count - 1)
	END
}

@test "awkward arrangements equal a brute-force search" {
	physics <<-'END'
		from brute_force import *
		random = np.random.default_rng(2)
		cloud = random.uniform(0, 0.2, (600, 3))
		line = np.outer(np.cumsum(random.uniform(0, 0.03, 600)), [1, 0, 0])
		for name, position, radius in (
		    ("sizes of 1:100", 5 * cloud, 0.003 * 100 ** random.random(600) ** 6),
		    ("a stray body", [*cloud, [1e9, -1e9, 1e9]], 0.01),
		    ("two far clusters", [*cloud, *(cloud + [1e7, 0, -3e6])], 0.01),
		    ("a line", line, 0.01),
		    ("a diagonal", line[:, :1] * [0.5, 0.5, -0.5], 0.01),
		    ("a sheet", cloud * [2, 0, 2], 0.01),
		    ("coincident centres", cloud[:6].repeat(50, axis=0), 0.01),
		    ("one centre", np.ones((70, 3)), random.uniform(0.01, 0.1, 70)),
		    ("a lattice that just touches", lattice(7, 8, 9, 0.25), 0.25),
		    ("clusters within clusters", cloud * 3.0 ** random.integers(-9, 20, (600, 1)), 0.001),
		):
		    print(name)
		    check_at_rest(scene(position, radius, h=1e-4), least=300)
	END
}

@test "contacts with turned walls, from inside, outside and above, equal a brute-force search" {
	physics <<-'END'
		from brute_force import *
		for seed in range(4):
		    random = np.random.default_rng(seed)
		    frame = scene(random.uniform(-1, 1, (700, 3)), random.uniform(0.01, 0.15, 700),
		                  turned_walls(random), h=1e-4, id=random.choice(2**40, 700, replace=False))
		    faces = {(a, feature) for a, _, feature in keyed(check_at_rest(frame), "gap") if a < 0}
		    assert len(faces) == 8, faces
	END
}

@test "bodies and walls whose free paths meet are in contact" {
	physics <<-'END'
		from brute_force import *
		for seed, (speed, drift) in enumerate([(30, 0), (300, 0), (30, 1000), (1, 0)]):
		    random = np.random.default_rng(seed)
		    velocity = drift + random.normal(size=(400, 3)) * speed
		    velocity[::40] *= 20 if speed > 1 else 3000
		    check_moving(scene(random.uniform(-1, 1, (400, 3)), random.uniform(0.01, 0.06, 400),
		                       turned_walls(random), velocity=velocity), least=10)
	END
}

@test "every instruction set finds the same contacts" {
	physics <<-'END'
		random = np.random.default_rng(3)
		frame = scene(random.uniform(0, 0.4, (2000, 3)), random.uniform(0.002, 0.02, 2000), [FLOOR],
		              velocity=random.normal(size=(2000, 3)))
		expected = keyed(pipe("ccp-collide", frame), "gap")
		assert len(expected) > 1000
		for isa in "portable", "avx2":
		    assert keyed(pipe(f"CCP_ISA={isa} ccp-collide", frame), "gap") == expected, isa
	END
}

@test "fast bodies do not pass through each other" {
	physics <<-'END'
		for speed in 100, 400, 1e4:
		    for other in 0.01, 0.001:
		        lanes = lattice(1, 9, 1, 1)
		        start = scene([*lanes, *(lanes + np.linspace([0.03, 0, 0], [speed / 400, 0, 0], 9))],
		                      [0.01] * 9 + [other] * 9, velocity=[[speed, 0, 0]] * 9 + [[-speed, 0, 0]] * 9)
		        for frame in trace(start, 4):
		            x = bodies(frame).position[:, 0]
		            assert np.all(x[9:] - x[:9] > 0.01 + 0.9 * other), (speed, other, x[9:] - x[:9])
	END
}

@test "fast bodies do not cross a plane, or a container's face from either side" {
	physics <<-'END'
		r, q = 0.01, [3, 1, -2, 1]
		walls = [box([-1, -1, -1], [1, 1, 1], orientation=q),
		         {"plane": {"normal": [0, 0, -1]}, "position": rotation(q)[:, 2], "orientation": q}]
		for speed in 200, 900:
		    for out in [*np.eye(3), *-np.eye(3)] @ rotation(q).T:
		        for side in (-1,) if out @ rotation(q)[:, 2] > 0.5 else (-1, 1):
		            start = scene(out * (1 + 0.33 * side), r, walls, gravity=[0, 0, 0], velocity=-side * speed * out)
		            end = bodies(advance(start, 3))
		            near(end.position[0], out * (1 + r * side), 0.1 * r, f"speed {speed}, side {side}")
	END
}

@test "fast bodies in all directions stay in a closed container" {
	physics <<-'END'
		random = seeded(4)
		walls = [box([0, 0, 0], [1, 1, 1]), {"plane": {"normal": [0, 0, -1]}, "position": [0, 0, 1]}]
		for speed in 50, 500:
		    start = scene(lattice(4, 4, 4, 0.125), 0.01, walls, velocity=random.normal(0, speed, (64, 3)))
		    for frame in trace(start, 30):
		        near(bodies(frame).position, 0.5, 0.491, f"speed {speed}, step {frame.step}")
	END
}

@test "fast bodies do not cross a tube from either side" {
	physics <<-'END'
		random = np.random.default_rng(5)
		r, count = 0.01, 200
		for speed in 30, 300:
		    for first, side in (0.2, -1), (0.48, -1), (0.55, 1):
		        out = unit(random.normal(size=(count, 3)) * [1, 1, 0])
		        heading = unit(random.normal(size=(count, 3)) * [1, 1, 0] - side * out)
		        start = scene(first * out + lattice(1, 1, count, 1) * [0, 0, 1], r, [{"tube": {"radius": 0.5}}],
		                      gravity=[0, 0, 0], velocity=speed * heading)
		        gaps = np.array([side * (norm(bodies(frame).position[:, :2], axis=1) - 0.5) - r
		                         for frame in trace(start, 20)])
		        assert -0.5 * r < gaps.min() < 0.01 * r, f"speed {speed} from {first}: gap {gaps.min() / r} radii"
	END
}

@test "a resting ball that is struck does not sink into the ball or wall behind it" {
	physics <<-'END'
		r = 0.01
		for speed in 2, 20, 300:
		    for gap in 0, 0.05 * r, r, 3 * r:
		        for mass in 1, 100:
		            # A striker, two resting balls, and a thin wall at x = 0.
		            x = -r - gap - np.array([4.5 * r + gap, 2 * r + gap, 0])
		            start = scene(np.outer(x, [1, 0, 0]), r, [box([0, -1, -1], [1, 1, 1])], gravity=[0, 0, 0],
		                          mass=[mass, 1, 1], velocity=[[speed, 0, 0], [0, 0, 0], [0, 0, 0]])
		            for frame in trace(start, 10):
		                gaps = np.diff([*bodies(frame).position[:, 0], r]) / r - 2
		                assert gaps.min() > -0.05, f"speed {speed}, gap {gap}, mass {mass}: {gaps}"
	END
}

@test "a falling column that lands does not telescope" {
	physics <<-'END'
		for gap in 1e-4, 1e-3:
		    column = np.outer(0.05 + np.arange(30) * (0.02 + gap), [0, 0, 1])
		    for frame in trace(scene(column, 0.01, [FLOOR], h=2.5e-3, velocity=[0, 0, -2]), 20):
		        assert worst_overlap(frame) < 0.05, (gap, frame.step, worst_overlap(frame))
	END
}

@test "a sphere that starts deep in another is not pushed through a thin wall" {
	physics <<-'END'
		start = scene([[-0.012, 0, 0], [-0.013, 0, 0]], 0.01, [box([0, -1, -1], [1, 1, 1])],
		              gravity=[0, 0, 0], mass=[1, 100])
		for options in "", "--push-out 1", "--stabilisation post":
		    for frame in trace(start, 10, options):
		        assert bodies(frame).position[0, 0] < -0.009, (options, frame.step)
	END
}

@test "impulses carry over by ids, however rows and ids are arranged" {
	physics <<-'END'
		from frames import shuffled
		random = np.random.default_rng(6)
		for ids in np.arange(40), random.choice(10**6, 40, replace=False), (1 + np.arange(40)) << 32:
		    last = advance(poured(id=ids), 400)
		    before = keyed(last, "impulse")
		    # 89 ± 3
		    assert sum(impulse.any() for impulse in before.values()) > 40

		    def check(scale=1):
		        after = keyed(pipe("ccp-collide", last), "impulse")
		        assert sum(impulse.any() for impulse in after.values()) > 30
		        for key, impulse in after.items():
		            close(impulse, scale * before.get(key, np.zeros(3)), 1e-12, key)

		    check()
		    shuffled(last)
		    check()
		    last.tables["bodies"] = {name: cells[1:] for name, cells in last.tables["bodies"].items()}
		    check()
		    last.tables["world"]["time_step"] = np.array([4e-4])
		    check(0.4)
	END
}

@test "users' columns follow their bodies and contacts through the stages" {
	physics <<-'END'
		start = advance(poured(), 400)
		table = start.tables["bodies"]
		table["triple"] = np.outer(table["id"], [1.0, 2, 3])
		table["label"] = np.array([b"grain %d" % i for i in table["id"]])
		start.tables["bodies"] = {name: cells[::-1] for name, cells in table.items()}
		start.tables["notes"] = {"value": np.array([7, 8])}
		collided = pipe("ccp-collide", start)
		c = contacts(collided)
		collided.tables["contacts"]["tag"] = 1000 * c.a + c.b
		stepped = pipe("ccp-assemble | ccp-solve | ccp-integrate", collided)
		c = contacts(stepped)
		assert len(c.tag) > 40 and np.array_equal(c.tag, 1000 * c.a + c.b)

		end = advance(stepped, 50)
		b = bodies(end)
		assert np.array_equal(b.triple, np.outer(b.id, [1, 2, 3]))
		assert list(b.label) == [b"grain %d" % i for i in b.id]
		assert list(end.tables["notes"]["value"]) == [7, 8]
	END
}
