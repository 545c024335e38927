# The step across ranks, against the same step in one process.

load helpers
load mpi

# both: runs standard input with tests/physics.py and tests/ranks.py imported.
both() {
	BATS_TEST_TMPDIR=$BATS_TEST_TMPDIR "$PYTHON" -c "from physics import *
from ranks import *
CONVERGED = '--model ccp --tol 1e-6 --max-iter 200000'
$(cat)"
}

@test "on 1, 2, 3, 4 and 8 ranks, a landing has the serial contacts and velocities" {
	both <<-'END'
		(landing,) = shell(f"ccp-init sediment count=1200 height=0.25 seed={SEED} | ccp-run -n 55")
		same_step(landing, (1, 2, 3, 4, 8), CONVERGED, 1e-5)
	END
}

@test "so has a violent cloud of mixed sizes in a periodic cell, where shoves cross the ranks" {
	both <<-'END'
		for seed, ranks in enumerate((2, 3, 8)):
		    random = np.random.default_rng(seed)
		    radius = np.exp(random.uniform(np.log(0.003), np.log(0.012), 1500))
		    radius[:3] = 0.05
		    speed = random.choice([0, 0, 0, 0.3, 3, 30], (1500, 1), p=[0.3, 0.3, 0.29, 0.08, 0.02, 0.01])
		    cloud = scene(random.uniform(0, 0.25, (1500, 3)), radius, [FLOOR], keys={"periodic": {"x": [0, 0.25], "y": [0, 0.25]}},
		                  velocity=speed * random.normal(size=(1500, 3)) + [5, 0, 0])
		    same_contacts(across(ranks, cloud, "-n 1 --max-iter 1"), pipe("ccp-collide", cloud), seed)
	END
}

@test "every solver that needs no matrix reaches the serial velocities, and the rest are refused" {
	both <<-'END'
		pile = frozen_pile(40)
		for solver in "jacobi pgs apgd nsgs pgd cpg spg gpminres kucera scip admm".split():
		    model = "frictionless" if solver in ("gpminres", "jacobi", "pgs", "pgd") else "ccp"
		    same_step(pile, [3], f"-s {solver} --model {model} --tol 1e-4 --max-iter 200000", 2e-4, f"--model {model} {TIGHT}")
		for options in "-s newton", "-s amg --model frictionless", "-s gpminres-p --model frictionless", "-s scip --linear direct", "--explicit", "--history h.csv":
		    run, _ = attempt(2, pile, f"-n 1 {options}")
		    assert run.returncode == 2 and run.stderr.count("\n") == 1 and "across MPI ranks" in run.stderr, (options, run.stderr)
	END
}

@test "Coulomb's law, the other sets and the other residuals converge across ranks" {
	both <<-'END'
		pile = frozen_pile(40)
		for options in "--model coulomb", "--model coulomb -s apgd", "--model pyramid", "--model ccp --residual de -s scip":
		    seen = across(4, pile, f"-n 1 --strict --tol 1e-4 --max-iter 200000 {options}")
		    # The same impulses need no more work in one process.
		    again = pipe("ccp-collide | ccp-assemble", pile)
		    found, c = keyed(seen, "impulse"), contacts(again)
		    again.tables["contacts"]["impulse"] = np.array([found[min(a, b), max(a, b), f] * (1 if a < b else -1) for a, b, f in zip(c.a, c.b, c.feature)])
		    judged = pipe(f"ccp-solve --max-iter 0 --precision double {options.replace('-s scip', '')} 2> /dev/null", again)
		    assert outcome(judged).residual < 3e-4, (options, outcome(judged).residual)
		    near(motion(judged), motion(seen), 1e-9, options)
		same_step(pile, [3], "--model cylinder --tol 1e-5 --max-iter 200000 -s spg", 1e-4)
	END
}

@test "shapes, restitution, rolling, cohesion, loads and driven walls agree with one process" {
	both <<-'END'
		shapes = [{"sphere": {"radius": 0.01}}, {"box": {"size": [0.014, 0.011, 0.009]}}, {"capsule": {"radius": 0.005, "length": 0.01}},
		          {"ellipsoid": {"radii": [0.01, 0.008, 0.006]}, "force": [0.01, 0, 0]}]
		listed = [{**shape, "fill": {"min": [0, 0, 0], "max": [0.16, 0.06, 0.1]}, "count": 15} for shape in shapes]
		walls = [box([0, 0, 0], [0.16, 0.06, 1], shake={"amplitude": [1e-3, 0, 0], "frequency": 5})]
		for surface in {"restitution": 0.5}, {"rolling_friction": 0.05}, {"cohesion": 0.01}:
		    landing = pipe("ccp-run -n 50 2> /dev/null", load(listed, walls, 2.5e-3, surface=surface))
		    same_step(landing, (2, 5), "--model ccp --tol 1e-5 --max-iter 200000 --linear cg", 2e-4)
	END
}

@test "machines that lie across the ranks' borders keep their joints, and a fight is named" {
	both <<-'END'
		for name, steps, within in ("forklifts count=3", 520, 1e-4), ("tracked-vehicle", 60, 1e-3):
		    (start,) = shell(f"ccp-init {name} | ccp-run -n {steps} 2> /dev/null")
		    seen, expected = same_step(stirred(start, 0.1), (2, 4), "--model ccp --tol 1e-4 --max-iter 200000", within)
		    near(seen.tables["joints"]["angle"], expected.tables["joints"]["angle"], 1e-9)
		listed = [{"name": f"b{k}", "sphere": {"radius": 0.1}, "position": [k, 0, 0]} for k in range(4)]
		joints = [{"name": f"j{n}", "type": "revolute", "bodies": ["world", f"b{k}"], "point": [k, 0, 0], "axis": [0, 0, 1], "motor": {"speed": n}}
		          for n, k in enumerate((0, 1, 2, 3, 3))]
		run, frames = attempt(4, load(listed, joints=joints), "-n 2 --max-iter 50")
		assert run.stderr.count("\n") == 1 and "joint 'j4' fights" in run.stderr and outcome(frames[-1]).joint == 4, run.stderr
	END
}

@test "ranks with no joint share a machine's bodies, its position solve and its motor's stall" {
	both <<-'END'
		def rig(depth, **hinge):
		    listed = [{"name": "link", "sphere": {"radius": 0.02}}, {"name": "weight", "sphere": {"radius": 0.02}, "position": [0, 0, -0.1], "mass": 50}]
		    listed += [{"sphere": {"radius": 0.01}, "position": [0.03 - depth + 0.02 * k, 0, 0]} for k in range(8)]
		    joints = [{"type": "spherical", "bodies": ["world", "link"], "point": [0, 0, 0.02], **hinge},
		              {"type": "spherical", "bodies": ["link", "weight"], "point": [0, 0, -0.02]}]
		    return load(listed, h=5e-3, joints=joints)
		loaded = advance(rig(0), 1)
		loaded.tables["bodies"]["velocity"][loaded.tables["bodies"]["id"] > 1] = [-0.5, 0.3, 0.2]
		same_step(loaded, [4], CONVERGED, 1e-5)
		seen, expected = same_step(rig(0.002), [4], f"{CONVERGED} --stabilisation post", 1e-4)
		near(bodies(seen).position, bodies(expected).position, 1e-6)
		driven = rig(0, type="revolute", axis=[0, 1, 0], motor={"speed": -20})
		assert not outcome(across(4, driven, "-n 1 --max-iter 0")).converged
	END
}

@test "one large body that touches grains on every rank moves as in one process" {
	both <<-'END'
		same_step(studded(600), (2, 8), CONVERGED, 1e-5)
		same_step(studded(600), [4], f"-s apgd {CONVERGED}", 1e-5)
	END
}

@test "empty ranks, more ranks than bodies, and no bodies at all" {
	both <<-'END'
		pair = scene([[0, 0, 0.01], [0.001, 0, 0.03]], 0.01, [FLOOR], velocity=[[0, 0, 0], [0, 0, -1]])
		for solver in "auto", "apgd", "scip":
		    same_step(pair, [5], f"-s {solver} {CONVERGED}", 1e-5)
		assert across(3, load([], [FLOOR]), "-n 3").step == 3
		assert across(3, scene([[0, 0, 0.02]], 0.01, [FLOOR]), "--until-rest").step == pipe("ccp-run --until-rest", scene([[0, 0, 0.02]], 0.01, [FLOOR])).step
	END
}

@test "the bytes do not depend on how MPI would reduce" {
	ccp-init sediment count=300 | ccp-run -n 60 > bed.ccp
	for algorithm in 1 3 4; do
		ranks 5 --mca coll_tuned_use_dynamic_rules 1 --mca coll_tuned_allreduce_algorithm $algorithm \
			ccp-mpi -n 2 -s apgd --max-iter 30 --tol 9 -i bed.ccp -o $algorithm.ccp
		cmp 1.ccp $algorithm.ccp
	done
}

@test "a long run loses no body, settles as in one process, and repeats and restarts byte for byte" {
	both <<-'END'
		(start,) = shell(f"ccp-init sediment count=1000 seed={SEED}")
		start.tables["bodies"]["id"] = start.tables["bodies"]["id"] * 1001 + 2**40
		start.tables["bodies"]["mark"] = start.tables["bodies"]["id"] / 2
		seen, expected = across(3, start, "-n 240"), advance(start, 240)
		assert (bodies(seen).id == bodies(expected).id).all() and (bodies(seen).mark == bodies(seen).id / 2).all()
		own, serial = table([seen], "stats"), table([expected], "stats")
		# Rounding alone moves these by 0.12% and 0.7%. The figures below are 3.5e-5 ± 1e-5, 4e-4 ± 2e-4 and 0.006 ± 0.002.
		close(own["potential_energy"], serial["potential_energy"], 0.015)
		close(own["active_contacts"], serial["active_contacts"], 0.05)
		assert own["mean_overlap"] < 1e-4 and own["max_overlap"] < 2e-3 and own["rms_speed"] < 0.02 and own["converged"]
		halves = across(3, across(3, start, "-n 101"), "-n 139 --threads 2")
		assert ccp_frame.encode(halves) == ccp_frame.encode(seen)
	END
}

@test "warm starts move with their bodies, from a serial frame and from any number of ranks" {
	both <<-'END'
		(bed,) = shell(f"ccp-init sediment count=600 seed={SEED} | ccp-run -n 300")
		for frame in bed, across(4, bed, "-n 1"):
		    carried, wanted = keyed(across(3, frame, "-n 1 --max-iter 0"), "impulse"), keyed(pipe("ccp-run -n 1 --max-iter 0 2> /dev/null", frame), "impulse")
		    close([carried[key] for key in wanted], list(wanted.values()), 1e-5)
	END
}

@test "inlets, outlets, recycling and a wall that goes give the serial counts, and restart byte for byte" {
	both <<-'END'
		region = {"min": [0, 0, 0.1], "max": [0.3, 0.1, 0.14]}
		inlets = [{"name": "feed", "sizes": {"radii": [0.006, 0.01]}, "region": region, "velocity": [0, 0.5, -1], "mass_rate": 2},
		          {"box": {"size": [0.01] * 3}, "region": region, "rate": 20, "from": 0.2},
		          {"name": "back", "region": {"min": [0, 0, 0.15], "max": [0.3, 0.1, 0.2]}, "velocity": [0, 0, -1]}]
		start = load([{"name": "kept", "sphere": {"radius": 0.01}, "fill": {"min": [0, 0, 0], "max": [0.3, 0.1, 0.08]}, "count": 100}],
		             [{**FLOOR, "until": 0.15}], 2.5e-3, periodic={"x": [0, 0.3], "y": [0, 0.1]}, inlets=inlets,
		             outlets=[{"below": -0.02, "takes": "kept", "recycle": "back"}, {"below": -0.02}])
		seen, expected = across(3, start, "-n 160"), advance(start, 160)
		came, left = seen.tables["inlets"]["count"], seen.tables["outlets"]["count"]
		assert 100 + came.sum() == left.sum() + len(bodies(seen).id) and came[2] == left[0] > 50 and came[1] == 4
		assert (bodies(seen).id[:100] == np.arange(100)).all() and came[0] == expected.tables["inlets"]["count"][0]
		# 200, and 120 ± 1.6
		close(left, expected.tables["outlets"]["count"], 0.1)
		assert ccp_frame.encode(across(3, across(3, start, "-n 97"), "-n 63")) == ccp_frame.encode(seen)
	END
}

@test "each rank can solve on a device" {
	needs_module cuda-host
	both <<-'END'
		for solver in "auto", "apgd", "scip":
		    same_step(frozen_pile(40), [3], f"--device cuda-host -s {solver} --model ccp --tol 1e-5 --max-iter 200000", 1e-4, CONVERGED)
		same_step(studded(300), [3], f"--device cuda-host {CONVERGED}", 1e-5)
		same_step(scene([[0, 0, 0.01], [0, 0, 0.03]], 0.01, [FLOOR], velocity=[[0, 0, 0], [0, 0, -1]]), [4], f"--device cuda-host {CONVERGED}", 1e-5)
		# Only one rank has a contact, which bounces or is deep.
		for surface, height in ({"restitution": 0.5}, 0.01), (None, 0.003):
		    listed = [{"sphere": {"radius": 0.01}, "position": at, "velocity": [0.3, 0, -1]} for at in ([0, 0, height], [1, 0, 1])]
		    same_step(load(listed, [FLOOR], 1e-3, surface=surface), [2], f"--device cuda-host {CONVERGED}", 1e-5)
		(trucks,) = shell("ccp-init forklifts count=2 | ccp-run -n 520")
		same_step(stirred(trucks, 0.1), [3], "--device cuda-host --model ccp --tol 1e-5 --max-iter 200000", 1e-4)
	END
}

@test "--device auto uses the CPU on all ranks if only some have a GPU" {
	needs_module cuda-host
	mkdir -p {with,without}/{bin,lib}
	cp "$BUILD/bin/ccp-mpi" with/bin
	cp "$BUILD/bin/ccp-mpi" without/bin
	cp "$BUILD/lib/ccp-cuda-host.so" with/lib/ccp-cuda.so
	ccp-init sediment count=300 | ccp-run -n 100 > bed.ccp
	options=(--device auto -n 3 -i bed.ccp -o mixed.ccp)
	ranks 1 with/bin/ccp-mpi "${options[@]}" : -n 1 without/bin/ccp-mpi "${options[@]}" 2> said
	grep 'using the CPU; some ranks have no GPU' said
	ranks 2 ccp-mpi --device cpu -n 3 -i bed.ccp -o cpu.ccp
	cmp mixed.ccp cpu.ccp
}

@test "the Slurm job runs, and carries on when it is submitted again" {
	# A stand-in for srun, which drops its own options.
	srun() {
		while [[ $1 == --* ]]; do shift; done
		source "$ROOT/tests/mpi.bash"
		ranks "$SLURM_NTASKS" "$@"
	}
	export -f srun
	export ROOT BATS_TEST_TMPDIR
	SLURM_NTASKS=2 "$ROOT/pipelines/slurm" 'my run.ccp' -n 4 --every 2 --scene sediment count=50 < /dev/null
	SLURM_NTASKS=3 "$ROOT/pipelines/slurm" 'my run.ccp' -n 8 --every 2 --scene sediment count=50 < /dev/null > frames.csv 2> log
	[[ $(column step < frames.csv | xargs) == '2 4 6 8' ]]
	grep 'steps=4 ' log
	refused 2 'give it to sbatch' "$ROOT/pipelines/slurm" run.ccp -n 1
}
