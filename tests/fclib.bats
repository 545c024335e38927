# ccp-import, and ccp-export to fclib and mtx.

load helpers
load physics

@test "a local problem reads the same from every storage, and its asymmetry is kept" {
	physics <<-'END'
		from fclib_files import *
		from sets import *
		N, r, mu = random_problem(0)
		N[0, 7] += 0.01
		for storage in "rows", "columns", "triplets":
		    info = {"fclib_local/info/title": np.bytes_(b"two\nlines \xff"), "fclib_local/info/description": "free"}
		    write("p.hdf5", datasets("local", storage, W=N, q=r, mu=mu) | info)
		    shell("ccp-import < p.hdf5 | ccp-solve --strict --residual fclib --tol 1e-9 | ccp-export -o s.hdf5")
		    with h5py.File("s.hdf5") as file:
		        assert (matrix(file["fclib_local/W"]) == N).all() and (file["fclib_local/vectors/q"][()] == r).all()
		        assert file["fclib_local/info/title"][()] == b"two\nlines \xff"
		        assert file["fclib_local/info/description"][()] == b"free"
		        impulse = file["solution/r"][()]
		        near(Local(N, r, mu, "coulomb").natural_error(impulse, 1), 0, 1e-9 * norm(r))
		        near(file["solution/u"][()], N @ impulse + r, 1e-12)
		(again,) = shell("ccp-import s.hdf5")
		assert (again.tables["problem"]["impulse"].ravel() == impulse).all()
	END
}

@test "a global problem is reduced, and goes back out with its velocities" {
	physics <<-'END'
		from fclib_files import *
		from sets import *
		for seed, storage in enumerate(["triplets", "rows", "columns"]):
		    p = global_problem(seed)
		    write("p.hdf5", datasets("global", storage, **p))
		    shell("ccp-import p.hdf5 2> messages | ccp-solve --strict --residual fclib --tol 1e-9 | ccp-export -o s.hdf5")
		    assert not open("messages").read()
		    left = p["H"].T @ np.linalg.inv(p["M"])
		    with h5py.File("s.hdf5") as file:
		        close(matrix(file["fclib_global/M"]), p["M"], 1e-15)
		        impulse, v, u = (file[f"solution/{name}"][()] for name in "rvu")
		    near(Local(left @ p["H"], left @ p["f"] + p["w"], p["mu"], "coulomb").natural_error(impulse, 1), 0, 1e-8)
		    near(p["M"] @ v, p["H"] @ impulse + p["f"], 1e-10)
		    near(u, p["H"].T @ v + p["w"], 1e-10)
	END
}

@test "a mass matrix with one triangle gets a warning, and either reading" {
	physics <<-'END'
		from fclib_files import *
		p = global_problem()
		for half in np.triu, np.tril:
		    write("p.hdf5", datasets("global", "triplets", **p | {"M": half(p["M"])}))
		    for option, M in ("", half(p["M"])), ("--triangle literal", half(p["M"])), ("--triangle mirror", p["M"]):
		        (frame,) = shell(f"ccp-import {option} p.hdf5 2> messages")
		        close(frame.tables["problem"]["r"].ravel(), p["H"].T @ np.linalg.solve(M, p["f"]) + p["w"], 1e-10)
		        assert ("ambiguous" in open("messages").read()) == (option == "")
	END
}

@test "an inconsistent or unsupported file gets one line that names the cause" {
	physics <<-'END'
		from fclib_files import *
		from sets import *
		N, r, mu = random_problem(0, 2)
		good, whole = datasets("local", W=N, q=r, mu=mu), datasets("global", "triplets", **global_problem())

		def changed(name, at, value):
		    values = np.array(good[f"fclib_local/{name}"])
		    values[at] = value
		    return good | {f"fclib_local/{name}": values}

		for cause, contents in [
		    ("2D problems", changed("spacedim", 0, 2)),
		    ("/fclib_local/vectors/s is missing", good | {"fclib_local/V/m": [6]}),
		    ("/fclib_global/vectors/b is missing", whole | {"fclib_global/G/m": [6]}),
		    ("rolling friction", {"fclib_global_rolling/spacedim": [5]}),
		    ("not an FCLIB file", {"other": [1]}),
		    ("/fclib_local/vectors/q is missing", good | {"fclib_local/vectors/q": None}),
		    ("/fclib_local/vectors/q is missing", good | {"fclib_local/vectors/q": h5py.ExternalLink("p.hdf5", "/q")}),
		    ("q has 5 values", good | {"fclib_local/vectors/q": r[:5]}),
		    ("q does not hold numbers", good | {"fclib_local/vectors/q": "text"}),
		    ("q: value 1 is not finite", changed("vectors/q", 1, np.nan)),
		    ("x: value 2 is not finite", changed("W/x", 2, np.inf)),
		    ("mu: value 1 is negative", changed("vectors/mu", 1, -0.1)),
		    ("entry 3 is out of range", changed("W/i", 3, 6)),
		    ("entry 3 is out of range", changed("W/i", 3, -1)),
		    ("p must rise from 0", changed("W/p", 2, 0)),
		    ("has 1000 entries", changed("W/p", -1, 1000)),
		    ("p is too short", changed("W/nz", 0, 50)),
		    ("names no storage", changed("W/nz", 0, -3)),
		    ("W is -6 by 6", changed("W/m", 0, -6)),
		    ("M is singular", whole | {"fclib_global/M/x": 0 * whole["fclib_global/M/x"]}),
		]:
		    write("p.hdf5", contents)
		    done = subprocess.run(["ccp-import", "p.hdf5"], capture_output=True, text=True)
		    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), (cause, done)
		    assert "p.hdf5: " in done.stderr and cause in done.stderr, (cause, done.stderr)

		write("lzf.hdf5", good | {"fclib_local/vectors/mu": None})
		with h5py.File("lzf.hdf5", "a") as file:
		    file.create_dataset("fclib_local/vectors/mu", data=np.zeros(2), maxshape=(None,), chunks=(1000,), compression="lzf")

		write("p.hdf5", good | {"fclib_local/vectors/mu": None})
		with h5py.File("p.hdf5", "a") as file:
		    file.create_dataset("fclib_local/vectors/mu", (10**12,), float, chunks=(10,))
	END
	echo kept > out.ccp
	refused 1 'claims more values than the file holds' ccp-import p.hdf5 -o out.ccp
	refused 1 'mu is compressed by a filter that this HDF5 lacks' ccp-import lzf.hdf5 -o out.ccp
	head -c 3000 p.hdf5 > short.hdf5
	refused 1 'truncated or damaged' ccp-import short.hdf5 -o out.ccp
	refused 1 'not an HDF5 file' ccp-import --from fclib /dev/zero -o out.ccp
	refused 1 'is empty' ccp-import /dev/null -o out.ccp
	refused 1 'absent.hdf5' ccp-import absent.hdf5 -o out.ccp
	[[ $(< out.ccp) == kept ]]
}

@test "a file with seeded damage is read or refused in one line" {
	not_sanitized "libhdf5's own faults on damaged files would be reported"
	physics <<-'END'
		from fclib_files import *
		write("p.hdf5", datasets("global", "triplets", **global_problem()))
		whole, random, refusals = np.fromfile("p.hdf5", np.uint8), np.random.default_rng(0), 0
		for _ in range(60):
		    damaged = whole.copy()
		    damaged[random.integers(8, len(whole), 30)] = random.integers(0, 256, 30)
		    done = subprocess.run(["ccp-import"], input=damaged.tobytes(), capture_output=True, timeout=20)
		    assert done.returncode == 0 or (done.returncode, done.stdout, done.stderr.count(b"\n")) == (1, b"", 1), done
		    refusals += done.returncode
		assert refusals > 20
	END
}

@test "a frame's problem goes out as NumPy has it, to fclib and mtx, and libfclib reads it" {
	physics <<-'END'
		import scipy.io
		from fclib_files import *
		from frames import save
		from sets import *
		solved = pipe(f"ccp-collide | ccp-assemble --push-out 0 | ccp-solve --model ccp {TIGHT}", frozen_pile(12))
		save("solved.ccp", solved)
		shell("ccp-export solved.ccp -o s.hdf5 && ccp-export solved.ccp -o s.mtx")
		local = Local.of(solved, "ccp")
		impulse = local.impulse(solved)
		parts = {"": local.N, "_r": local.r, "_mu": local.mu, "_gamma": impulse, "_u": local.velocity(impulse)}
		with h5py.File("s.hdf5") as file:
		    names = "fclib_local/vectors/q", "fclib_local/vectors/mu", "solution/r", "solution/u"
		    seen = [matrix(file["fclib_local/W"]), *(file[name][()] for name in names)]
		for (name, expected), own in zip(parts.items(), seen):
		    close(own.ravel(), expected.ravel(), 1e-10, name)
		    assert (sp.coo_matrix(scipy.io.mmread(f"s{name}.mtx")).toarray().ravel() == own.ravel()).all(), name
		(again,) = shell(f"ccp-import s.hdf5 | ccp-solve --cold -s scip --model ccp {TIGHT}")
		close(outcome(again).objective, outcome(solved).objective, 1e-6)
	END
	ccp-export --to mtx --table gamma solved.ccp | cmp - s_gamma.mtx
	cc "$ROOT/tests/read_fclib.c" -lfclib -lm -o read_fclib
	read -r error title < <(./read_fclib s.hdf5)
	holds "$error < 1e-14"
	[[ $title == 'ccp, step 300' ]]
}

@test "mtx leaves no solution of ours beside another matrix, and checks all its files first" {
	ccp-init packing count=8 | ccp-run -n 100 | ccp-collide | ccp-assemble > posed.ccp
	ccp-init packing count=12 | ccp-run -n 100 | ccp-collide | ccp-assemble | ccp-solve > solved.ccp
	ccp-export solved.ccp -o p.mtx
	[[ -s p_gamma.mtx && -s p_u.mtx ]]
	printf '%s\n' '%%MatrixMarket matrix array real general' '1 1' 7 | tee theirs > p_u.mtx
	ccp-export posed.ccp -o p.mtx
	[[ ! -e p_gamma.mtx ]]
	cmp theirs p_u.mtx

	cksum p*.mtx > before
	cp solved.ccp p_gamma.mtx
	refused 2 'p_gamma.mtx is an input' ccp-export p_gamma.mtx -o p.mtx
	rm p_gamma.mtx
	mkdir p_gamma.mtx
	refused 1 'cannot write p_gamma.mtx' ccp-export solved.ccp -o p.mtx
	rmdir p_gamma.mtx
	cksum p*.mtx | cmp - before
}

@test "an imported problem is for ccp-solve, ccp-stats and ccp-diff, and other tools say so" {
	ccp-init packing count=8 | ccp-run -n 100 > bed.ccp
	ccp-collide -i bed.ccp | ccp-assemble | ccp-export --to fclib | ccp-import > p.ccp
	ccp-solve --model ccp --tol 1e-8 -i p.ccp -o a.ccp
	ccp-solve --model ccp --tol 1e-8 -s admm --cold -i a.ccp -o b.ccp
	[[ $(ccp-stats a.ccp | column contacts) == $(ccp-collide -i bed.ccp | ccp-stats | column contacts) ]]
	ccp-diff --tol 1e-6 a.ccp b.ccp
	run -1 ccp-diff --tol 1e-6 a.ccp p.ccp
	for tool in ccp-collide ccp-assemble ccp-integrate 'ccp-run -n 1' ccp-export; do
		# shellcheck disable=SC2086 # a tool and its options
		refused 1 'imported problem' $tool -i a.ccp
	done
	refused 1 'run ccp-collide first' ccp-export -o out.hdf5 bed.ccp
	refused 1 'holds one problem' ccp-export -o out.hdf5 a.ccp b.ccp
	refused 1 'run ccp-solve first' ccp-export --to mtx --table u p.ccp
	refused 2 'does not apply' ccp-export --to fclib --table walls p.ccp
	[[ ! -e out.hdf5 ]]
}

@test "auto solves the outside FCLIB problems, by their own judge" {
	needs_shared
	not_sanitized 'it is slow there'
	FOLDER=$SHARED/fclib physics <<-'END'
		import csv, os, sys, h5py
		sys.path.append(os.environ["FOLDER"])
		import check
		rows = list(csv.DictReader(open(os.environ["FOLDER"] + "/reference.tsv"), delimiter="\t"))
		assert len(rows) >= 21
		for row in rows:
		    path = os.environ["FOLDER"] + "/" + row["file"]
		    for model in "coulomb", "ccp":
		        shell(f"ccp-import '{path}' 2> /dev/null | ccp-solve --model {model} --residual fclib --tol 1e-8 "
		              "--max-iter 1000000 | ccp-export --to fclib -o solved.hdf5")
		        with h5py.File("solved.hdf5") as file:
		            found = check.residuals(check.load_problem(path), file["solution/r"][()])
		        if model == "ccp":
		            close(found["objective"], float(row["ccp_objective"]), 1e-6, path)
		        else:
		            assert found["coulomb_residual"] <= 1e-8, (path, found)
	END
}
