# The rows of joints and of rolling friction, in every solver and in other people's formats.

load helpers
load physics

@test "every solver holds a pendulum and a closed loop" {
	physics <<-'END'
		from rows import *
		from sets import *
		loop = four_bar()
		for solver in ALL_SOLVERS:
		    check(pendulum(), "frictionless", f"-s {solver}")
		    rows = check(loop, "frictionless", f"-s {solver} --cold")
		free = np.column_stack([rows.limits[:, 1] > 0, *[rows.limits[:, 2] > 0] * 2]).ravel()
		assert (free.sum(), np.linalg.matrix_rank(rows.N[np.ix_(free, free)])) == (20, 17)

		# Stirred out of its plane, the loop's redundant rows disagree a little.
		stirred = four_bar(stir=1)
		expected = motion(pipe(f"ccp-solve {EXACT}", stirred))
		for solver in ALL_SOLVERS:
		    near(motion(pipe(f"ccp-solve -s {solver} --model box {EXACT}", stirred)), expected, 1e-5, solver)
	END
}

@test "every solver takes free, fixed, soft and one-sided rows beside contacts, in every model" {
	physics <<-'END'
		from rows import *
		from sets import *
		assembled = train()
		for model in *CONVEX, *COUPLED:
		    for solver in takers(model):
		        rows = check(assembled, model, f"-s {solver}")
		along, (lower, upper, _) = rows.impulse[3 * rows.cones :: 3], rows.limits.T
		assert along[(lower == 0) & (upper > 0)] > 0.1 and along[(lower < 0) & (upper == 0)] < -0.1
		assert (lower == upper)[along < -0.01].any() and max(rows.softness) > 0
	END
}

@test "every solver keeps a motor within its effort, whether or not that is enough" {
	physics <<-'END'
		from rows import *
		from sets import *
		for speed, most, share in (-3, 0.3, -1), (3, 0.3, 1), (0.1, 30, None):
		    assembled = train(speed=speed, max_torque=most)
		    for solver in ALL_SOLVERS:
		        rows = check(assembled, "box", f"-s {solver}")
		        used = rows.impulse[3 * rows.cones + 3] / rows.limits[1, 1]
		        assert abs(used - share) < 1e-5 if share else abs(used) < 0.9, (solver, used)
	END
}

@test "every solver but amg takes rolling and spinning friction" {
	physics <<-'END'
		from frames import save
		from rows import *
		from sets import *
		for model, resistance in ("coulomb", 0.1), ("prism", 0.1), ("ccp", 0.3):
		    assembled = rolling_pair(resistance)
		    for solver in takers(model):
		        rows = check(assembled, model, f"-s {solver}")
		used = norm(rows.impulse.reshape(-1, 3)[-rows.cones :, 1:], axis=1) / rows.limits[-rows.cones :, 2].clip(1e-9)
		assert (abs(used - 1) < 1e-4).any() and ((used > 0.01) & (used < 0.9)).any(), used
		save("rolling.ccp", assembled)
	END
	refused 2 'cannot take rolling friction' ccp-solve -s amg --model box -i rolling.ccp
	refused 1 'no rolling or spinning friction' ccp-export -o out.hdf5 rolling.ccp
}

@test "the rows are the same with an explicit N, by Krylov methods, and by every residual" {
	physics <<-'END'
		from rows import *
		for assembled in train(speed=-3, max_torque=0.3), rolling_pair():
		    explicit = pipe("ccp-assemble --push-out 0 --explicit", assembled)
		    for model in "coulomb", "frictionless", "cylinder":
		        for solver in "auto", "nsgs", "newton":
		            check(explicit, model, f"-s {solver}")
		    for solver in "scip", "admm", "newton":
		        check(assembled, "ccp", f"-s {solver} --linear cg")
		    for residual in "fclib", "heyn", "de":
		        check(assembled, "ccp", f"-s cpg --residual {residual}")

		early = pipe("ccp-solve -s pgd --model ccp --max-iter 9 --residual fclib 2> /dev/null", train())
		rows = Rows(train(), early, "ccp")
		close(outcome(early).residual, norm(rows.natural_error(1)) / norm(rows.r), 1e-9)
		close(outcome(early).objective, rows.impulse @ (rows.N @ rows.impulse / 2 + rows.r), 1e-9)
	END
}

@test "a bounce and a solve for positions keep the joints, whatever the solver" {
	physics <<-'END'
		from rows import *
		from sets import *
		places = [[0, 0, 0.099], [0.3, 0, 0.2]]
		frame = mechanism(places, [joint("revolute", "b0", "b1", [0.1, 0, 0.1], stiffness=500)], floor=True,
		                  restitution=0.5, rolling_friction=0.05)
		frame.tables["bodies"]["velocity"][:, 2] = -1
		for options in "", "--explicit":
		    step = f"ccp-assemble --stabilisation post {options} | ccp-solve {EXACT}"
		    expected = pipe(step, frame)
		    unpushed = pipe(f"ccp-assemble --stabilisation scaled --push-out 0 | ccp-solve {EXACT}", frame)
		    assert bodies(expected).velocity[0, 2] > 0.2
		    assert (bodies(expected).correction - bodies(unpushed).correction)[0, 2] > 5e-4
		    for solver in takers("coulomb"):
		        seen = pipe(f"{step} -s {solver}", frame)
		        near(motion(seen), motion(expected), 1e-5, solver)
		        near(bodies(seen).correction, bodies(expected).correction, 1e-7, solver)
	END
}

@test "a history follows the joints' rows to the reference" {
	physics <<-'END'
		from frames import read_csv, save
		from rows import *
		assembled = train()
		save("reference.ccp", pipe(f"ccp-solve -s newton {EXACT}", assembled))
		for solver in "auto", "cpg":
		    pipe(f"ccp-solve -s {solver} {EXACT} --history h.csv --reference reference.ccp", assembled)
		    first, *_, last = read_csv("h.csv")
		    assert float(first["velocity_error"]) > 0.01 and float(last["velocity_error"]) < 1e-6
		    assert float(last["feasibility_max"]) < 1e-6
		pipe(f"ccp-solve {EXACT} --history h.csv", rolling_pair())
		assert float(read_csv("h.csv")[-1]["residual"]) <= 1e-7
	END
}

@test "the rows give the same answers on cuda-host, in any order of its kernels" {
	needs_module cuda-host
	CCP_SHUFFLE=1 physics <<-'END'
		from frames import read_csv
		from rows import *
		from sets import *
		for assembled, model in (train(speed=-3, max_torque=0.3), "box"), (rolling_pair(), "coulomb"), (four_bar(), "ccp"):
		    for solver in set(ALL_SOLVERS) - set(HOST_ONLY):
		        check(assembled, model, f"-s {solver} --device cuda-host")
		pipe(f"ccp-solve {EXACT} --device cuda-host --history h.csv", rolling_pair())
		assert float(read_csv("h.csv")[-1]["feasibility_max"]) < 1e-6
	END
}

@test "auto leaves its sweeps for Newton's method where joints and contacts bear a heavy load" {
	physics <<-'END'
		from rows import *
		places = [[0, 0, RADIUS], [0, 0, 0.4], [0, 0, 0.6]]
		frame = mechanism(places, [joint("fixed", "b0", "b1", [0, 0, 0.25])], floor=True, stir=0)
		frame.tables["bodies"]["mass"][2] *= 1e6
		step = "ccp-assemble --stabilisation scaled --push-out 0 | ccp-solve --model frictionless --tol 1e-6 --max-iter 3000"
		near(bodies(pipe(f"{step} --strict", frame)).velocity[:, 2], 0, 1e-6)
		assert not outcome(pipe(f"{step} --linear cg 2> /dev/null", frame)).converged
	END
}

@test "equalities that contradict each other end as infeasible, and motors that may give way do not" {
	physics <<-'END'
		from fclib_files import *
		from rows import *
		from sets import *
		H = np.hstack([np.eye(3), [[0, 0], [1, 1], [0, 0]]])
		N = H.T @ H
		write("p.hdf5", datasets("local", W=N[:3, :3], V=N[:3, 3:], R=N[3:, 3:], q=[-1.0, 0, 0], s=[1.0, -1], mu=[0.0]))
		hinges = lambda **keys: [joint("revolute", "world", "b0", [0, 0, 0], motor={"speed": v, **keys}) for v in (1, -1)]
		fighting, yielding = (mechanism([[0, 0, 0]], hinges(**keys), stir=0) for keys in ({}, {"max_torque": 50}))
		for solver in ALL_SOLVERS:
		    (solved,) = shell(f"ccp-import p.hdf5 | ccp-solve -s {solver} --model pyramid --tol 1e-6 2> messages")
		    assert "infeasible" in open("messages").read() and not outcome(solved).converged, (solver, open("messages").read())
		    assert np.isfinite(solved.tables["problem"]["impulse"]).all()
		    solved = pipe(f"ccp-solve -s {solver} --model box 2> /dev/null", fighting)
		    assert not outcome(solved).converged and abs(motion(solved)).max() < 0.2, solver
		    check(yielding, "box", f"-s {solver}")
		    pipe(f"ccp-solve -s {solver} --model box --max-iter 3 --tol 1e-12 2> messages", yielding)
		    assert "infeasible" not in open("messages").read(), solver
	END
}

@test "joints go out as FCLIB's equalities, libfclib reads them, and they come back" {
	physics <<-'END'
		from fclib_files import *
		from frames import save
		from rows import *
		from sets import *
		for name, assembled, sizes in ("train", train(), (21, 18)), ("pendulum", pendulum(), (3, 5)):
		    solved = pipe(f"ccp-solve -s newton --model ccp {EXACT} --tol 1e-10", assembled)
		    save("solved.ccp", solved)
		    shell(f"ccp-export solved.ccp -o {name}.hdf5")
		    with h5py.File(f"{name}.hdf5") as file:
		        W, V, R = (matrix(file[f"fclib_local/{key}"]) for key in "WVR")
		        q, s, mu = (file[f"fclib_local/vectors/{key}"][()] for key in ("q", "s", "mu"))
		        impulse, held = file["solution/r"][()], file["solution/l"][()]
		    assert V.shape == sizes
		    near(V.T @ impulse + R @ held + s, 0, 1e-9)
		    near(Local(W, q + V @ held, mu, "ccp").natural_error(impulse, 1), 0, 1e-9)

		    # Solved afresh from the file alone, it moves the contacts as the scene's problem does.
		    rows = Rows(assembled, solved, "ccp")
		    (again,) = shell(f"ccp-import {name}.hdf5 | ccp-solve --cold -s scip --model ccp {EXACT}")
		    near(again.tables["problem"]["velocity"][: rows.cones].ravel(), rows.velocity()[: 3 * rows.cones], 1e-5)
		    shell(f"ccp-import {name}.hdf5 | ccp-solve --max-iter 0 --model ccp --strict --tol 1e-8 > /dev/null")
		    shell(f"ccp-import {name}.hdf5 | ccp-export -o twice.hdf5")
		    with h5py.File("twice.hdf5") as file:
		        assert all((matrix(file[f"fclib_local/{key}"]) == m).all() for key, m in zip("WVR", (W, V, R)))
		        assert (file["fclib_local/vectors/s"][()] == s).all()
		save("limited.ccp", pendulum(name="hinge", motor={"speed": 1, "max_torque": 1}))
	END
	cc "$ROOT/tests/read_fclib.c" -lfclib -lm -o read_fclib
	for name in train pendulum; do
		read -r error _ < <(./read_fclib $name.hdf5)
		holds "$error < 1e-9"
	done
	refused 1 "joint 'hinge' has a limited effort" ccp-export -o out.hdf5 limited.ccp
	[[ ! -e out.hdf5 ]]
}

@test "Matrix Market has every row, with its limits" {
	physics <<-'END'
		import scipy.io, scipy.sparse
		from frames import save
		from rows import *
		for assembled in train(speed=-3, max_torque=0.3), rolling_pair():
		    solved = pipe(f"ccp-solve {EXACT}", assembled)
		    save("solved.ccp", solved)
		    shell("ccp-export solved.ccp -o s.mtx")
		    rows = Rows(assembled, solved, "coulomb")
		    parts = {"": rows.N, "_r": rows.r, "_mu": rows.law.mu, "_limits": rows.limits, "_gamma": rows.impulse, "_u": rows.velocity()}
		    for name, expected in parts.items():
		        seen = scipy.sparse.coo_matrix(scipy.io.mmread(f"s{name}.mtx")).toarray()
		        near(seen.ravel(), expected.ravel(), 1e-10, name)
	END
}

@test "FCLIB's equalities are read in both forms, solved by every solver, and written back" {
	physics <<-'END'
		from fclib_files import *
		from sets import *
		p, random = global_problem(), np.random.default_rng(1)
		G = random.normal(size=(20, 3)) @ [[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 0]]
		b = G.T @ random.normal(scale=0.1, size=20)
		both = np.hstack([p["H"], G])
		N = both.T @ np.linalg.solve(p["M"], both)
		r = both.T @ np.linalg.solve(p["M"], p["f"]) + np.append(p["w"], b)
		write("global.hdf5", datasets("global", "triplets", **p, G=G, b=b))
		local = datasets("local", "columns", W=N[:12, :12], V=N[:12, 12:], R=N[12:, 12:], q=r[:12], s=r[12:], mu=p["mu"])
		write("local.hdf5", local)
		for form, solver in [("local", s) for s in takers("coulomb")] + [("global", "auto")]:
		    shell(f"ccp-import {form}.hdf5 | ccp-solve -s {solver} --strict --residual fclib --tol 1e-7 --max-iter 400000 | ccp-export -o s.hdf5")
		    with h5py.File("s.hdf5") as file:
		        impulse, held = file["solution/r"][()], file["solution/l"][()]
		    near(N[12:] @ np.append(impulse, held) + r[12:], 0, 1e-6, solver)
		    near(Local(N[:12, :12], r[:12] + N[:12, 12:] @ held, p["mu"], "coulomb").natural_error(impulse, 1), 0, 1e-6, solver)
		with h5py.File("s.hdf5") as file:
		    for key, expected in ("H", p["H"]), ("G", G):
		        close(matrix(file[f"fclib_global/{key}"]), expected, 1e-15)
		    assert (file["fclib_global/vectors/b"][()] == b).all()
		    near(p["M"] @ file["solution/v"][()], p["H"] @ impulse + G @ held + p["f"], 1e-10)

		write("no_r.hdf5", {key: value for key, value in local.items() if "/R/" not in key})
		write("short.hdf5", local | {"fclib_local/vectors/s": r[13:]})
		(frame,) = shell("ccp-import local.hdf5")
		frame.tables["problem"]["equality"][0] = 1
		open("mixed.ccp", "wb").write(ccp_frame.encode(frame))
	END
	[[ $(ccp-import local.hdf5 | ccp-stats | column contacts) == 4 ]]
	refused 1 'R/m is missing' ccp-import no_r.hdf5
	refused 1 'V is 12 by 4, but the vectors call for 12 by 3' ccp-import short.hdf5
	refused 1 'equalities must follow all contacts' ccp-solve -i mixed.ccp
}

@test "a history counts every round of a step, ends as the outcome does, and changes no result" {
	physics <<-'END'
		from frames import numbers, read_csv
		from rows import *
		hit = {"restitution": 0.6, "rolling_friction": 0.05}
		row = [[2 * RADIUS * k, 0, RADIUS] for k in range(4)]
		blocked = {"type": "prismatic", "bodies": ["world", "b0"], "point": row[0], "axis": [0, 0, 1], "motor": {"speed": -3}}
		pile = frozen_pile()
		pile.tables["bodies"]["position"] *= 0.99
		problems = {
		    "rolling": rolling_pair(), "joints alone": four_bar(1), "joints": train(),
		    "bounce": mechanism(row, [], 1, True, 40, **hit), "stalled motor": mechanism(row, [blocked], 1, True),
		    "positions": pipe("ccp-collide | ccp-assemble --stabilisation post", pile),
		}
		for name, assembled in problems.items():
		    for solver in "auto", "apgd", "nsgs":
		        solve = f"ccp-solve -s {solver} --cold --tol 1e-5 --max-iter 300 2> /dev/null"
		        solved = pipe(f"{solve} --history h.csv", assembled)
		        assert ccp_frame.encode(solved) == ccp_frame.encode(pipe(solve, assembled)), (name, solver)
		        rows, result = numbers(read_csv("h.csv"), "iteration products seconds residual objective"), outcome(solved)
		        assert set(rows[:, 0]) - {0} == set(range(1, result.iterations + 1)), (name, solver)
		        assert (np.diff(rows[:, :3], axis=0) >= 0).all() and rows[-1, 1] >= result.iterations, (name, solver)
		        assert list(rows[-1, 3:]) == [result.residual, result.objective], (name, solver)
		        assert result.iterations > 300 or (name, solver) != ("stalled motor", "nsgs")
	END
}

@test "a history follows a bounce to the reference, whether or not the bounce is cut" {
	physics <<-'END'
		from frames import read_csv, save
		from rows import *
		row, cut = [[2 * RADIUS * k, 0, RADIUS] for k in range(4)], []
		for seed in range(8):
		    assembled = mechanism(row, [], seed, True, 40, restitution=1)
		    solve = f"ccp-solve --model ccp {EXACT}"
		    save("reference.ccp", pipe(solve, assembled))
		    pipe(f"{solve} -s pgs --history h.csv --reference reference.ccp", assembled)
		    first, *_, before, last = read_csv("h.csv")
		    assert float(first["velocity_error"]) > 0.1 and float(last["velocity_error"]) < 1e-4, seed
		    cut.append(before["iteration"] == last["iteration"])
		assert any(cut) and not all(cut)
	END
}
