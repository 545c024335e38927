load helpers
load physics

# Powers of two scale without rounding, so even a chaotic run must keep in step.
@test "a run is the same at any scale of length and mass, with and without gravity" {
	physics <<-'END'
		for gravity in [0, 0, -G], [0, 0, 0]:
		    start = poured(gravity=gravity, velocity=np.random.default_rng(0).normal(-0.1, 0.3, (40, 3)))
		    for how in "scaled", "clamped", "post":
		        expected = advance(start, 100, f"--stabilisation {how}")
		        assert kinetic_energy(expected) < 0.9 * energy(start)
		        for length, mass in (4.0**-7, 1), (4.0**5, 1), (1, 4.0**-15), (1, 4.0**15), (4.0**-10, 4.0**-30):
		            end = advance(rescaled(start, length, mass), 100, f"--stabilisation {how}")
		            what = f"{how}, gravity {gravity}, lengths × {length}, masses × {mass}"
		            close(bodies(end).position / length, bodies(expected).position, 1e-9, what)
		            assert outcome(end).iterations == outcome(expected).iterations, what
	END
}

@test "every solver takes the same step at scales from 1e-4 to 1e3" {
	physics <<-'END'
		for gravity in [0, 0, -G], [0, 0, 0]:
		    pile = frozen_pile()
		    pile.tables["world"]["gravity"] = np.array([gravity], float)
		    scales = [(1, 1), (1e-4, 1), (1e3, 1), (1e-4, 1e-9), (1e3, 1e9), (1e-4, 1e9), (1e3, 1e-9)]
		    for solver in SOLVERS:
		        ends = pipe_all(f"{SOLVE} --strict -s {solver}", [rescaled(pile, *scale) for scale in scales])
		        for (length, mass), end in zip(scales, ends):
		            what = f"{solver}, gravity {gravity}, lengths × {length}, masses × {mass}"
		            assert keyed(end, "gap").keys() == keyed(ends[0], "gap").keys(), what
		            close(motion(end) / length**0.5, motion(ends[0]), 0.02, what)
		            close(outcome(end).iterations, outcome(ends[0]).iterations, 0.5, what)
	END
}

@test "a pile settles a thousand kilometres from the origin" {
	physics <<-'END'
		start = poured()
		for table in "bodies", "walls":
		    start.tables[table]["position"] = start.tables[table]["position"] + 1e6
		end = advance(start, 1000, "--strict")
		near(motion(end)[:, :3], 0, 0.1 * np.sqrt(G * 0.01))
		assert worst_overlap(end) < 0.01
	END
}
