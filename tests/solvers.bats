# Every solver in every model, judged by tests/sets.py.

load helpers
load physics

@test "in each convex model that it takes, every solver reaches NumPy's velocities to 1e-6 h g" {
	physics <<-'END'
		from sets import *
		problem = pipe("ccp-collide | ccp-assemble --push-out 0", frozen_pile(12, mu=[0, 0.3, 0.5], material=np.arange(12) % 3))
		for model in CONVEX:
		    solve = f"ccp-solve --model {model} --tol 1e-9 --max-iter 1000000 2> /dev/null"
		    solved = {s: pipe(f"{solve} -s {s}", problem) for s in takers(model)}
		    local = Local.of(solved["auto"], model)
		    expected = local.motion(local.minimiser())
		    for solver, result in solved.items():
		        near(motion(result), expected, 1e-6 * G * 1e-3, f"{solver} in {model}")
	END
}

@test "in each coupled model that it takes, every solver's answer obeys the law" {
	physics <<-'END'
		from sets import *
		problem = pipe("ccp-collide | ccp-assemble --push-out 0", frozen_pile(12, seed=1))
		for model in COUPLED:
		    for solver in takers(model):
		        # On one pile in seven scip stalls between 1e-7 and 4e-7.
		        solved = pipe(f"ccp-solve --model {model} -s {solver} {TIGHT}", problem)
		        assert outcome(solved).converged or solver == "scip", (solver, model)
		        local = Local.of(solved, model)
		        near(local.natural_error(local.impulse(solved), 1e-3), 0, 1e-5 * G * 1e-3, f"{solver} in {model}")
		        close(motion(solved), local.motion(local.impulse(solved)), 1e-10, f"{solver}: momentum")
	END
}

@test "every solver takes redundant contacts, no friction, and no contacts" {
	physics <<-'END'
		from sets import *
		r = 2**-7
		frames = [scene(lattice(2, 2, 2, r), r, [box([0, 0, 0], [4 * r, 4 * r, 1])], mu=mu) for mu in (0, 0.05)]
		problems = pipe_all("ccp-collide | ccp-assemble", [*frames, scene([0, 0, 5], 1, [FLOOR]), scene([], 1)])
		for model in "ccp", "pyramid", "box":
		    for solver in takers(model):
		        *still, falling, _ = pipe_all(f"ccp-solve --strict -s {solver} --model {model} {TIGHT}", problems)
		        near([motion(f) for f in still], 0, 1e-4 * G * 1e-3, f"{solver} in {model}")
		        close(motion(falling), [[0, 0, -G * 1e-3, 0, 0, 0]], 1e-15)
	END
}

@test "every solver takes seeded problems with full blocks and a singular N" {
	physics <<-'END'
		from sets import *
		problems = [random_problem(seed) for seed in range(4)]
		frames = [imported(*p) for p in problems]
		for model in "ccp", "box", "coulomb":
		    for solver in takers(model, ALL_SOLVERS if model != "coulomb" else ["auto", "nsgs", "newton", "admm"]):
		        solve = f"ccp-solve --strict -s {solver} --model {model} --residual fclib --tol 1e-7 --max-iter 1000000"
		        for (N, r, mu), solved in zip(problems, pipe_all(solve, frames)):
		            table = solved.tables["problem"]
		            local, impulse = Local(N, r, mu, model, table.get("bound")), table["impulse"].ravel()
		            assert norm(local.natural_error(impulse, 1)) <= 1e-7 * norm(r), (solver, model)
		            near(table["velocity"], local.velocity(impulse), 1e-12)
	END
}

@test "a sliding sphere meets the friction of each set's shape" {
	physics <<-'END'
		def drag(model, heading):
		    start = scene([0, 0, 1], 1, [FLOOR], mu=0.5, velocity=[*heading, 0])
		    return (heading - motion(pipe(f"{SOLVE} --model {model} {TIGHT}", start))[0, :2]) / (0.5 * G * 1e-3)

		slant, corner = np.array([0.8, 0.6]), 0.5**0.5
		for models, expected in {
		    ("coulomb", "cylinder"): slant,
		    ("pyramid", "box"): [1, 1],
		    ("polyhedral", "prism"): [corner, corner],
		    ("polyhedral --facets 4", "prism --facets 4"): [1, 0],
		    ("polyhedral --facets 12", "prism --facets 12"): [0.75**0.5, 0.5],
		}.items():
		    for model in models:
		        near(drag(model, slant), expected, 1e-6, model)
	END
}

@test "fixed bounds are friction times the frictionless impulses, whatever the solver and its start" {
	physics <<-'END'
		problem = pipe("ccp-collide | ccp-assemble", frozen_pile(12))
		bounds = [contacts(pipe(f"ccp-solve --model box {options} 2> /dev/null", problem)).bound
		          for options in ("--tol 1e-4", "-s cpg --cold --tol 1e-8 --max-iter 3", "--residual de")]
		assert all((b == bounds[0]).all() for b in bounds)
		smooth = contacts(pipe(f"ccp-solve --model frictionless --cold {TIGHT}", problem))
		close(bounds[0], 0.3 * norm(smooth.impulse, axis=1), 1e-5)
	END
}

@test "--list tells which pairings work, and the others are refused by name" {
	ccp-init packing count=8 | ccp-run -n 100 | ccp-collide | ccp-assemble > problem.ccp
	[[ $(ccp-solve --list | wc -l) == 15 ]]
	while read -r solver devices models _; do
		for model in coulomb frictionless prism; do
			solve=(ccp-solve -s "$solver" --model "$model" -i problem.ccp -o out.ccp)
			if [[ ,$models, == *,$model,* ]]; then "${solve[@]}"; else
				refused 2 "solver $solver cannot take model $model" "${solve[@]}"
			fi
		done
		[[ $devices == cpu,cuda || ! -f $BUILD/lib/ccp-cuda-host.so ]] ||
			refused 2 "solver $solver runs only on the CPU" \
				ccp-solve -s "$solver" --model box --device cuda-host -i problem.ccp
	done < <(ccp-solve --list)
	refused 2 'with --relaxed' ccp-solve -s amg --model pyramid --relaxed -i problem.ccp
	refused 2 'model box has fixed bounds' ccp-solve --model box --relaxed -i problem.ccp
	refused 2 'must be even' ccp-solve --model prism --facets 5 -i problem.ccp
	refused 2 '--precision single' ccp-solve -s spg --precision single -i problem.ccp
}

@test "the matrix-free methods give the CPU's velocities on cuda-host, in any order of its kernels" {
	needs_module cuda-host
	physics <<-'END'
		from sets import *
		pile = frozen_pile(12, seed=2)
		problems = [pipe(f"ccp-collide | ccp-assemble {how}", pile) for how in ("", "--explicit")]
		for model in "prism", "pyramid --relaxed":
		    expected = motion(pipe(f"ccp-solve --model {model} {TIGHT}", problems[0]))
		    for solver in set(takers(model)) - set(HOST_ONLY):
		        solve = f"ccp-solve --device cuda-host -s {solver} --model {model} --tol 1e-6 --max-iter 200000"
		        solved = pipe_all(f"CCP_SHUFFLE=1 {solve} --strict", problems)
		        close([motion(f) for f in solved], [expected] * 2, 1e-3, f"{solver} in {model}")
		        if solver in ("auto", "nsgs", "admm"):
		            assert ccp_frame.encode(solved[1]) == ccp_frame.encode(pipe(solve, problems[1])), solver
		for options in "-s spg --stabilisation post", "--explicit", "--history h.csv":
		    whole = advance(pile, 4, f"--device cuda-host {options}")
		    halves = advance(advance(pile, 2, f"--device cuda-host {options}"), 2, f"--device cuda-host {options}")
		    assert ccp_frame.encode(whole) == ccp_frame.encode(halves), options
	END
}

@test "the general back end gives the same bytes on any threads, and in a pipeline" {
	ccp-init sediment count=2500 | ccp-run -n 130 > bed.ccp
	for options in '-s spg' '--model prism'; do
		# shellcheck disable=SC2086 # the options are words
		for threads in 1 3; do
			ccp-run -n 1 --max-iter 8 --threads $threads $options -i bed.ccp 2> /dev/null | ccp-frames --hash
			ccp-collide -i bed.ccp | ccp-assemble | ccp-solve --max-iter 8 --threads $threads $options \
				2> /dev/null | ccp-integrate | ccp-frames --hash
		done | uniq > hashes
		[[ $(wc -l < hashes) == 1 ]]
	done
}

@test "scip, admm and newton agree with themselves by factors and by a Krylov method" {
	physics <<-'END'
		problem = pipe("ccp-collide | ccp-assemble", frozen_pile(12))
		for solver in "scip", "admm", "newton":
		    direct, free = (pipe(f"ccp-solve --strict -s {solver} --model ccp --linear {how} {TIGHT}", problem)
		                    for how in ("direct", "cg"))
		    close(motion(direct), motion(free), 1e-4, solver)
		    assert (motion(direct) != motion(free)).any()
	END
}

@test "--explicit stores N, which the solver then uses, and which goes at the end of the step" {
	physics <<-'END'
		from sets import *
		problem = pipe("ccp-collide | ccp-assemble --push-out 0 --explicit", frozen_pile(12))
		solved = pipe(f"ccp-solve --model ccp {TIGHT}", problem)
		local, m = Local.of(solved, "ccp"), Columns(problem.tables["matrix"])
		N = np.zeros_like(local.N)
		for i, j, block in zip(m.row, m.column, m.block):
		    N[3 * i : 3 * i + 3, 3 * j : 3 * j + 3] += block.reshape(3, 3)
		close(N, local.N, 1e-12)
		close(motion(solved), local.motion(local.minimiser()), 1e-4)
		m.block *= 2
		close(motion(pipe(f"ccp-solve --model ccp {TIGHT}", problem)), local.motion(local.minimiser() / 2), 1e-4)
		for stage in "ccp-integrate", "ccp-assemble":
		    assert "matrix" not in pipe(stage, solved).tables
	END
}

@test "the residuals and the history's columns are what NumPy makes of the impulses" {
	physics <<-'END'
		from frames import numbers, read_csv, save
		from sets import *
		problem = pipe("ccp-collide | ccp-assemble --push-out 0", frozen_pile(12))
		for model, solver, kind in (("ccp", "apgd", "de"), ("coulomb", "pgs", "fclib"), ("frictionless", "jacobi", "heyn"),
		                            ("ccp", "auto", "scaled")):
		    best = pipe(f"ccp-solve --model {model} {TIGHT}", problem)
		    save("best.ccp", best)
		    solve = f"ccp-solve --cold --model {model} -s {solver} --residual {kind} --tol 0 --precision double 2> /dev/null"
		    pipe(f"{solve} --max-iter 30 --history h.csv --reference best.ccp", problem)
		    rows = read_csv("h.csv")
		    # A solve that is cut short may return an earlier iterate, so take two that end on their last.
		    for n in range(4, 30):
		        before, solved = (pipe(f"{solve} --max-iter {k}", problem) for k in (n - 1, n))
		        if np.allclose([outcome(f).objective for f in (before, solved)], numbers(rows[n - 2 : n], "objective").ravel(), 1e-9, 0):
		            break
		    row = {name: float(value) for name, value in rows[n - 1].items()}
		    local = Local.of(solved, model)
		    impulse, last = local.impulse(solved), local.impulse(before)
		    gamma, u = impulse.reshape(-1, 3), local.velocity(impulse)
		    power = dot(gamma, local.dilated(u))

		    def states(x):
		        x = x.reshape(-1, 3)
		        slides = (local.mu > 0) & (norm(x[:, 1:], axis=1) > 0.99999 * local.mu * x[:, 0])
		        return np.where(x[:, 0] <= 0, 1, 2 * slides)

		    expected = {
		        "active_set": (states(impulse) > 0).sum(),
		        "active_changes": (states(impulse) != states(last)).sum(),
		        "feasibility_mean": power.mean(),
		        "feasibility_deviation": power.std(),
		        "feasibility_max": abs(power).max(),
		        "impulse_change": norm((impulse - last).reshape(-1, 3), axis=1).max(),
		        "velocity_error": norm(u - local.velocity(local.impulse(best)), axis=1).max(),
		        "residual": {
		            "de": lambda: max(*(norm(u[:, 1:], axis=1) - u[:, 0] / local.mu), abs(power.mean())),
		            "fclib": lambda: norm(local.natural_error(impulse, 1)) / norm(local.r),
		            "heyn": lambda: norm(np.where(gamma[:, 0] > 0, u[:, 0], np.minimum(u[:, 0], 0))),
		            "scaled": lambda: outcome(solved).residual,
		        }[kind](),
		    }
		    for name, value in expected.items():
		        close(row[name], value, 1e-6, f"{name} of {solver}")
		    assert row["products"] > n if solver == "apgd" else row["products"] == n
		    seconds = [float(r["seconds"]) for r in rows]
		    assert 0 < seconds[0] and seconds == sorted(seconds)
	END
	ccp-init packing count=8 | ccp-run -n 100 | ccp-collide | ccp-assemble > other.ccp
	refused 1 'another problem' ccp-solve -i other.ccp --history h.csv --reference best.ccp
	refused 1 'not a solved frame' ccp-solve -i other.ccp --history h.csv --reference other.ccp
	refused 2 'needs --history' ccp-solve -i other.ccp --reference best.ccp
}

@test "auto leaves its sweeps for Newton's method under a load a million times heavier" {
	physics <<-'END'
		stack = scene(lattice(1, 1, 20, 0.5), 0.5, [FLOOR], mass=[1] * 19 + [1e6])
		solved = pipe(f"{SOLVE} --strict --tol 1e-8 --max-iter 2000", stack)
		near(motion(solved), 0, 1e-6 * G * 1e-3)
		close(contacts(solved).impulse[:, 2].max(), (1e6 + 19) * G * 1e-3, 1e-6)
		assert not outcome(pipe(f"{SOLVE} -s apgd --tol 1e-8 --max-iter 2000 2> /dev/null", stack)).converged
	END
}

@test "a solve that is cut short keeps what it has gained, though the residual has risen" {
	physics <<-'END'
		from frames import numbers, read_csv
		column = scene(lattice(1, 1, 60, 0.5), 0.5, [FLOOR])
		solved = pipe(f"{SOLVE} -s pgd --tol 1e-6 --max-iter 100 --history h.csv 2> /dev/null", column)
		residual, objective = numbers(read_csv("h.csv"), "residual objective").T
		assert residual[:10].min() < residual[-2] and outcome(solved).objective < objective[-2]
	END
}

@test "an infeasible or diverging problem ends with a diagnosis and finite impulses" {
	physics <<-'END'
		from frames import save
		from sets import *
		# A body between two walls that both press into it; and a matrix that is not semidefinite.
		save("infeasible.ccp", imported(np.kron([[1, -1], [-1, 1]], np.eye(3)), [-1, 0.1, 0, -2, 0, 0], [0.3, 0.3]))
		save("diverging.ccp", imported(np.kron([[1, -3], [-3, 1]], np.eye(3)), [-1, 0.1, 0, -2, 0, 0], [0.3, 0.3]))
		for solver in ALL_SOLVERS:
		    for name, words in ("infeasible", ["infeasible"]), ("diverging", ["diverged", "stalled"]):
		        (solved,) = shell(f"ccp-solve -s {solver} --model pyramid --tol 1e-6 -i {name}.ccp 2> messages")
		        message = open("messages").read()
		        assert message.count("\n") == 1 and any(word in message for word in words), (solver, name, message)
		        assert not outcome(solved).converged and outcome(solved).residual <= 1.01, (solver, name)
		        assert np.isfinite(solved.tables["problem"]["impulse"]).all()

		jammed = scene([0, 0, 1], 1.01, [FLOOR, {"plane": {"normal": [0, 0, -1]}, "position": [0, 0, 2]}])
		save("jammed.ccp", pipe("ccp-collide | ccp-assemble", jammed))
	END
	refused 3 'is infeasible' ccp-solve --strict -i jammed.ccp
}
