load helpers
load physics

@test "in the convex models every solver matches a dense solution" {
	physics <<-'END'
		from mechanics import *
		mixed = dict(mu=[0, 0.2, 1.5], material=np.arange(24) % 3)
		for pile, model in (frozen_pile(), "frictionless"), (frozen_pile(), "ccp"), (frozen_pile(**mixed), "ccp"):
		    check_convex(pile, model)
	END
}

@test "every solver's answer obeys Coulomb's law" {
	physics <<-'END'
		from mechanics import *
		check_coulomb(frozen_pile())
		check_coulomb(frozen_pile(seed=1, mu=[0, 0.2, 0.6], material=np.arange(24) % 3))
	END
}

@test "with no friction the three models agree" {
	physics <<-'END'
		pile = frozen_pile(mu=0)
		expected = motion(pipe(f"{SOLVE} {TIGHT} --model frictionless", pile))
		for options in (f"-s {s} --model {m}" for s in SOLVERS for m in ("ccp", "coulomb")):
		    close(motion(pipe(f"{SOLVE} {TIGHT} {options}", pile)), expected, 1e-4, options)
	END
}

@test "redundant contacts are solved, and hold a lattice still" {
	physics <<-'END'
		from mechanics import *
		r = 2**-7
		still = scene(lattice(3, 2, 3, r), r, [box([0, 0, 0], [6 * r, 4 * r, 1])], mu=0.05)
		for options in (f"-s {s} --model {m}" for s in SOLVERS for m in MODELS):
		    near(motion(pipe(f"{SOLVE} {TIGHT} {options}", still)), 0, 1e-4 * G * 1e-3, options)
		still.tables["bodies"]["velocity"] = np.random.default_rng(0).normal(0, 0.02, (18, 3))
		check_convex(still, "frictionless")
		check_coulomb(still)
	END
}

@test "a large sphere that touches hundreds of small ones is solved like any other" {
	physics <<-'END'
		from mechanics import *
		check_convex(studded(66), "ccp")
		check_convex(studded(130, hub_mass=10), "frictionless")
		check_coulomb(studded(300))
	END
}

@test "every instruction set and precision gives the same velocities" {
	physics <<-'END'
		for frame in frozen_pile(), studded(200):
		    problem = pipe("ccp-collide | ccp-assemble", frame)
		    expected = motion(pipe(f"ccp-solve --model ccp {TIGHT}", problem))
		    for isa in "portable", "avx2", "":
		        for solver in SOLVERS:
		            for options, share in (TIGHT, 1e-4), ("--tol 2e-4 --max-iter 50000 --precision single", 1e-2):
		                command = f"CCP_ISA={isa} ccp-solve -s {solver} --model ccp {options}"
		                close(motion(pipe(command, problem)), expected, share, command)
	END
}

@test "with no contacts, every solver converges at once" {
	physics <<-'END'
		for solver in SOLVERS:
		    for position in [], [[0, 0, 5]]:
		        solved = pipe(f"{SOLVE} --strict -s {solver}", scene(position, 1, [FLOOR]))
		        assert (outcome(solved).iterations, outcome(solved).converged) == (0, 1)
		    close(motion(solved), [[0, 0, -G * 1e-3, 0, 0, 0]], 1e-15)
	END
}

@test "jacobi and pgs converge to the same answer with a far too large --omega, or a --lambda" {
	physics <<-'END'
		problem = pipe("ccp-collide | ccp-assemble", frozen_pile())
		for solver in "jacobi", "pgs":
		    solve = f"ccp-solve --model ccp -s {solver} {TIGHT}"
		    plain = pipe(solve, problem)
		    for options in "--omega 3", "--omega 1000", "--lambda 0.3":
		        tuned = pipe(f"{solve} {options}", problem)
		        close(motion(tuned), motion(plain), 1e-4, f"{solver} {options}")
		        assert outcome(tuned).iterations != outcome(plain).iterations, f"{options} has no effect"
	END
}

@test "--lambda takes that share of an update" {
	physics <<-'END'
		for solver in "jacobi", "pgs":
		    full, part = (contacts(pipe(f"{SOLVE} -s {solver} --max-iter 1 --omega 0.3 --lambda {share}",
		                                scene([0, 0, 1], 1, [FLOOR]))).impulse for share in (1, 0.25))
		    assert full[0, 2] > 0
		    close(part, full / 4, 1e-6, solver)
	END
}

@test "a warm start takes fewer iterations than --cold" {
	physics <<-'END'
		bed = advance(poured(), 1000, "--tol 1e-3")
		for solver in SOLVERS:
		    warm, cold = (outcome(pipe(f"{SOLVE} -s {solver} --tol 1e-2 {start}", bed)).iterations
		                  for start in ("", "--cold"))
		    # For the solver that gains least, warm takes 2 or 3 iterations, and cold 16 to 40.
		    assert 2 * warm < cold, (solver, warm, cold)
	END
}

@test "falling short is recorded, gives one warning, and status 3 with --strict" {
	physics <<-'END'
		from frames import save
		save("in.ccp", *[pipe("ccp-collide | ccp-assemble", frozen_pile())] * 3)
	END
	short=(--tol 1e-9 --max-iter 4 -i in.ccp -o out.ccp)
	refused 0 'warning: 3 of 3 solves did not converge' ccp-solve "${short[@]}"
	ccp-stats -i out.ccp > stats.csv
	[[ $(column converged < stats.csv | xargs) == '0 0 0' ]]
	[[ $(column iterations < stats.csv | xargs) == '4 4 4' ]]
	holds "$(column residual < stats.csv | tail -n 1) > 1e-9"
	refused 0 'warning: 5 of 5 solves did not converge' ccp-run -n 5 "${short[@]}"
	refused 3 'step 301: not converged' ccp-solve --strict "${short[@]}"
	refused 3 'step 301: not converged' ccp-run -n 5 --strict "${short[@]}"
}

@test "--history has a row an iteration, with the true objective, and changes nothing" {
	physics <<-'END'
		from frames import numbers, read_csv
		from mechanics import *
		assembled = pipe("ccp-collide | ccp-assemble --push-out 0", frozen_pile())
		for options in (f"-s {s} --model {m} --tol 1e-3" for s in SOLVERS for m in ("ccp", "coulomb")):
		    solved = pipe(f"ccp-solve {options} --history h.csv", assembled)
		    assert ccp_frame.encode(solved) == ccp_frame.encode(pipe(f"ccp-solve {options}", assembled)), options
		    rows, result = numbers(read_csv("h.csv"), "iteration residual objective"), outcome(solved)
		    assert list(rows[:, 0]) == list(range(1, result.iterations + 1)), options
		    assert list(rows[-1, 1:]) == [result.residual, result.objective], options
		    problem = Problem(solved, "ccp")
		    close(result.objective, problem.objective(contacts(solved).impulse), 1e-6, options)
		    early = pipe(f"ccp-solve {options} --max-iter 5 2> /dev/null", assembled)
		    close(rows[4, 2], problem.objective(contacts(early).impulse), 1e-4, f"{options}, row 5")
	END
}

@test "resting and rolling bodies do not burn the iteration limit" {
	physics <<-'END'
		for start in (
		    scene([0, 0, 1], 1, [FLOOR]),
		    scene([0, 0, 1], 1, [FLOOR], gravity=[0, 0, 0]),
		    scene([0, 0, 1], 1, [FLOOR], velocity=[1, 0, 0], angular_velocity=[0, 1, 0]),
		    scene(lattice(1, 1, 3, 0.1), 0.1, [box([0, 0, 0], [0.2, 0.2, 1])]),
		    scene(lattice(3, 3, 3, 0.1), 0.1, gravity=[0, 0, 0], velocity=[3, 2, 1]),
		):
		    for solver in SOLVERS:
		        iterations = [outcome(f).iterations for f in trace(start, 200, f"-s {solver} --strict", 10)[10:]]
		        assert np.mean(iterations) <= 100, (solver, iterations)
	END
}

@test "auto seldom cycles under Coulomb's law, even when spheres are flung into corners" {
	physics <<-'END'
		import copy
		walls = [box([0, 0, 0], [1, 1, 1]), {"plane": {"normal": [0, 0, -1]}, "position": [0, 0, 1]}]
		still = scene(lattice(4, 4, 4, 0.125), 0.01, walls)
		frames = [copy.deepcopy(still) for _ in range(200)]
		for seed, frame in enumerate(frames):
		    frame.tables["bodies"]["velocity"] = seeded(seed).normal(0, 500, (64, 3))
		short = 0
		for _ in range(3):
		    frames = pipe_all(f"{SOLVE} 2> /dev/null | ccp-integrate", frames)
		    short += sum(not outcome(frame).converged for frame in frames)
		assert short <= 4, short
	END
}

@test "a scene's solver and model apply, and the command line overrides them" {
	physics <<-'END'
		keys = {"model": "ccp", "solver": {"name": "jacobi", "tol": 1e-3, "max_iter": 70, "stabilisation": "post"}}
		scene_options = "--model ccp -s jacobi --tol 1e-3 --max-iter 70 --stabilisation post"

		def result(options, **keys):
		    return motion(advance(poured(12, **keys), 100, f"{options} 2> /dev/null")).tolist()

		plain = result("", keys=keys)
		assert plain == result(scene_options)
		for override in "--model coulomb", "-s auto", "--tol 0.5", "--max-iter 5", "--stabilisation scaled":
		    name = override.split()[0]
		    words = scene_options.split()
		    del words[words.index(name) : words.index(name) + 2]
		    assert plain != result(override, keys=keys) == result(" ".join([*words, override])), override
	END
}

@test "running a stage twice, or going back to an earlier one, is harmless" {
	physics <<-'END'
		pile, solve = frozen_pile(), f"ccp-solve --model ccp {TIGHT}"
		once = pipe(f"ccp-collide | ccp-assemble | {solve}", pile)
		repeated = pipe(f"ccp-collide | ccp-collide | ccp-assemble | ccp-assemble | {solve}", pile)
		assert ccp_frame.encode(repeated) == ccp_frame.encode(once)
		for again in solve, f"{solve} --cold", f"ccp-assemble | {solve}", f"ccp-collide | ccp-assemble | {solve}":
		    close(motion(pipe(again, once)), motion(once), 1e-4, again)
	END
}

@test "auto's own sweeps converge about a light hub, where momentum sets off a bounded oscillation" {
	physics <<-'END'
		for count in 200, 600:
		    swept = advance(studded(count), 1, "--model ccp --tol 1e-6 --max-iter 2000 --linear cg --strict")
		    near(motion(swept), motion(advance(studded(count), 1, f"--model ccp -s apgd {TIGHT}")), 1e-6)
	END
}
