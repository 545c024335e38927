load helpers
load physics

# Sweep and prune runs only on the CPU.
unset CCP_DEVICE

# agree: runs standard input, in which `check` compares the two broad phases on a frame.
agree() {
	physics <<-END
		def check(frame, least, command="ccp-collide"):
		    expected = pipe(f"{command} --broad-phase grid", frame)
		    assert len(contacts(expected).gap) >= least, len(contacts(expected).gap)
		    for threads in 1, 3:
		        found = pipe(f"{command} --broad-phase sap --threads {threads}", frame)
		        assert ccp_frame.encode(found) == ccp_frame.encode(expected), threads
		$(cat)
	END
}

@test "sweep and prune gives the grid's bytes for any count, from none" {
	agree <<-'END'
		random = np.random.default_rng(1)
		for count in 0, 1, 2, 3, 32, 33, 34, 129, 513, 9000:
		    position = random.uniform(0, 0.025 * max(count - 2, 0.01) ** (1 / 3), (count, 3))
		    check(scene(position, random.uniform(0.01, 0.02, count)), least=count - 1)
	END
}

@test "sweep and prune gives the grid's bytes in awkward arrangements" {
	agree <<-'END'
		random = np.random.default_rng(2)
		cloud = random.uniform(0, 0.2, (600, 3))
		steps = np.cumsum(random.uniform(0, 0.03, 600))
		for name, position, radius in (
		    ("sizes of 1:100", 5 * cloud, 0.003 * 100 ** random.random(600) ** 6),
		    ("a stray body", [*cloud, [1e9, -1e9, 1e9]], 0.01),
		    ("two far clusters", [*cloud, *(cloud + [1e7, 0, -3e6])], 0.01),
		    *((f"a line along {axis}", np.outer(steps, axis), 0.01) for axis in np.eye(3)),
		    ("a diagonal", np.outer(steps, [0.5, 0.5, -0.5]), 0.01),
		    *((f"a sheet across {axis}", 2 * cloud * (1 - axis), 0.01) for axis in np.eye(3)),
		    ("one centre", np.ones((70, 3)), random.uniform(0.01, 0.1, 70)),
		    ("a lattice that just touches", lattice(7, 8, 9, 0.25), 0.25),
		    ("clusters within clusters", cloud * 3.0 ** random.integers(-9, 20, (600, 1)), 0.001),
		):
		    print(name)
		    check(scene(position, radius, h=1e-4), least=300)
		    check(scene(position, radius, velocity=random.normal(size=(len(position), 3))), least=300)
	END
}

@test "sweep and prune gives the grid's bytes where fast bodies make the envelope grow" {
	agree <<-'END'
		for seed, (speed, drift) in enumerate([(30, 0), (300, 0), (30, 1000), (1, 0)]):
		    random = np.random.default_rng(seed)
		    velocity = drift + random.normal(size=(1500, 3)) * speed
		    velocity[::40] *= 20 if speed > 1 else 3000
		    check(scene(random.uniform(-1, 1, (1500, 3)), random.uniform(0.01, 0.06, 1500), [FLOOR],
		                velocity=velocity), least=1000)

		# Heavy shots into a loose lattice, whose boxes begin at equal places: only shoves link it.
		position = lattice(12, 12, 12, 0.011)
		velocity, mass = np.zeros_like(position), np.ones(len(position))
		velocity[::97], mass[::97] = [20, 5, -10], 1000
		check(scene(position, 0.01, velocity=velocity, mass=mass), least=3000)
	END
}

@test "sweep and prune finds what a brute-force search does" {
	physics <<-'END'
		from brute_force import *
		random = np.random.default_rng(3)
		check_at_rest(scene(random.uniform(0, 0.3, (900, 3)), random.uniform(0.002, 0.03, 900), h=1e-4,
		                    keys={"solver": {"broad_phase": "sap"}}), least=500)
	END
}

@test "with sweep and prune, the pipeline, ccp-run and the grid take the same steps" {
	export CCP_COMPRESS=none
	ccp-init sediment count=600 > start.ccp
	ccp-run -n 80 -i start.ccp > grid.ccp
	ccp-run -n 80 --broad-phase sap -i start.ccp | cmp - grid.ccp
	ccp-loop -n 80 'ccp-collide --broad-phase sap | ccp-assemble | ccp-solve | ccp-integrate' \
		-i start.ccp > piped.ccp
	cmp piped.ccp grid.ccp
}

@test "an unknown broad phase is refused, as an option and in a scene" {
	refused 2 "grid, sap" ccp-collide --broad-phase octree
	printf 'time_step: 1e-3\nsolver: {broad_phase: octree}\n' > scene.yaml
	refused 1 "scene.yaml:2" ccp-init scene.yaml
}

@test "a device refuses sweep and prune by name, unless an option overrides the scene's choice" {
	needs_module cuda-host
	ccp-init sediment count=20 > plain.ccp
	refused 1 "sap does not run on cuda-host" ccp-run -n 1 --broad-phase sap --device cuda-host -i plain.ccp
	printf 'time_step: 1e-3\nsolver: {broad_phase: sap}\n' | ccp-init - > sap.ccp
	refused 1 "sap does not run on cuda-host" ccp-collide --device cuda-host -i sap.ccp
	ccp-collide --broad-phase grid --device cuda-host -i sap.ccp > collided.ccp
}
