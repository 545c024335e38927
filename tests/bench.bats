# The benchmark's harness, at sizes whose times mean nothing.

load helpers

@test "the benchmark judges collision against SciPy and piles for rest, and reports absent peers" {
	not_sanitized 'it is slow there'
	"$PYTHON" -B "$ROOT/pipelines/bench/main.py" --quick --no-peers --seed "$SEED" -o out collision heavy fclib > report.md
	cmp report.md out/report.md
	grep 'against Bullet.*not measured' report.md
	grep 'comes to rest.*| yes |' report.md
	grep "Coulomb residual.*| yes |" report.md
	run -1 grep 'pairs differ' report.md
	refused 2 'no section' "$PYTHON" -B "$ROOT/pipelines/bench/main.py" nonsense
}

@test "the benchmark's spheres hold each of Negrut's cases, and we find the pairs that SciPy does" {
	not_sanitized 'it is slow there'
	"$PYTHON" -B "$ROOT/pipelines/bench/main.py" --quick --no-peers -o out bullet > report.md
	grep 'overlapping pairs.*| yes |' report.md
	grep 'only we or Bullet find.*not measured' report.md
	PYTHONPATH+=:$ROOT/pipelines/bench "$PYTHON" - <<-'END'
		from agreement import *
		from scipy.spatial import cKDTree
		spheres, misses = make_spheres(2000, 1)
		a, b = cKDTree(spheres[:, :3]).query_pairs(2 * RADIUS, output_type="ndarray").T
		gap = norm(spheres[a, :3] - spheres[b, :3], axis=1) - spheres[a, 3] - spheres[b, 3]
		assert all(chosen.sum() >= 40 for chosen in cases(spheres, keys_of(a, b)[gap < 0]).values())
		assert set(misses) == set(keys_of(a, b)[(gap > 0) & (gap < BARELY * 2 * RADIUS)])
	END
}

@test "the judge of polytopes finds the depth of their Minkowski difference, and that in a wall" {
	PYTHONPATH+=:$ROOT/pipelines/bench "$PYTHON" - <<-'END'
		from polytopes import *
		random = np.random.default_rng(1)
		overlapping = 0
		for _ in range(200):
		    a, b = random.normal(size=(2, 9, 3)) + random.normal(size=(2, 1, 3))
		    expected = max(0, -ConvexHull((a[:, None] - b).reshape(-1, 3)).equations[:, 3].max())
		    assert abs(depth(polytope(a), polytope(b)) - expected) < 1e-12
		    overlapping += expected > 0
		assert 50 < overlapping < 190, overlapping

		# Face on face; sunk in the floor by an edge; turned a quarter into a side; outside.
		cube = np.indices((2, 2, 2)).reshape(3, -1).T * 2.0 - 1
		state = np.array([[5, 5, 5, 3, 0, 0, 1, 0, 0, 0], [5, 5, 7.9, 0, 0, 0, 1, 0, 0, 0],
		                  [12, 12, 1, 0, 0, 4, np.cos(np.pi / 8), np.sin(np.pi / 8), 0, 0],
		                  [18.2, 5, 5, 0, 0, 0, 0.5**0.5, 0, 0, 0.5**0.5],
		                  [-9, 5, 5, 0, 0, 0, 1, 0, 0, 0]])
		bed = judge([cube, 2 * cube, cube, cube * [1, 2, 1], cube], state, np.full(3, 20.0))
		depths = [0.1 / 3**0.5, (2**0.5 - 1) / 3**0.5, 0.2 / 6**0.5]
		assert (bed.escaped, bed.overlaps) == (1, 3), bed
		assert np.isclose(bed.packing, (8 + 64 + 8 + 16) / (400 * 2 * bed.mean_z)), bed
		assert np.allclose([bed.mean_overlap, bed.max_overlap, bed.mean_z, bed.rms_speed],
		                   [np.mean(depths), max(depths), 18.9 / 4, 2.5]), bed
	END
}

@test "the benchmark judges our gravel, and compares it at two qualities" {
	not_sanitized 'it is slow there'
	"$PYTHON" -B "$ROOT/pipelines/bench/main.py" --quick --no-peers --seed "$SEED" -o out gravel > report.md
	grep 'gravel: quality.*| yes |' report.md
	grep 'against Chrono at ordinary quality.*not measured' report.md
	grep 'against Chrono at equal overlap.*not measured' report.md
}

@test "gravel's rows take the cheapest run of a quality, or else the cheapest near the least overlap and say so" {
	PYTHONPATH=$ROOT/pipelines/bench:$PYTHONPATH "$PYTHON" - <<-'END'
		from gravel import *
		from report import Report

		def run(seconds, overlap, packing=0.5):
		    return Run(f"run {seconds}", [seconds], Bed(0, 1, overlap, overlap, 1, 1, packing))

		rough, inflated, ordinary, better, fine = runs = [
		    run(1, 2e-3), run(2, 3e-4, 0.2), run(30, 9e-4), run(40, 2e-4), run(50, 5e-5)]
		assert (choose(runs, ORDINARY), choose(runs, FINE)) == (ordinary, fine)
		level_off = [run(12, 5.5e-4), run(25, 1.14e-4), run(45, 1.12e-4), run(75, 1.06e-4)]
		assert choose(level_off, FINE) == level_off[1]
		assert choose([run(25, 2e-4), *level_off[2:]], FINE) == level_off[2]
		bench = Bench(Report(""), Path(), Path(), 1, True, False)
		compare(bench, "", FINE, run(2, 1e-5), runs[:-1])
		compare(bench, "", FINE, run(2, 5e-4), runs)
		short, void = bench.report.rows
		assert short[1].startswith("20×") and "short of fine" in short[1], short
		assert void[3].startswith("**no**"), void
	END
}

@test "the benchmark's forklifts carry their pallets with their joints whole" {
	not_sanitized 'it is slow there'
	"$PYTHON" -B "$ROOT/pipelines/bench/main.py" --quick --no-peers -o out forklifts > report.md
	grep 'worst joint error.*| yes |' report.md
	grep 'lifted and carried.*| yes |' report.md
	grep 'against Chrono.*not measured' report.md
}

@test "the judge of forklifts finds a parted joint and a dropped pallet, and samples what motors do" {
	ccp-init forklifts | ccp-run --until 2.9 > truck.ccp
	PYTHONPATH=$ROOT/pipelines/bench:$PYTHONPATH "$PYTHON" - <<-'END'
		import frames
		from trucks import *
		frame = frames.load(Path("truck.ccp"))
		tables, bodies = frame.tables, frame.tables["bodies"]
		order = np.argsort(bodies["id"])
		names = names_of(tables, bodies["name"][order])
		pose = np.hstack([bodies["position"], bodies["orientation"]])[order]
		mast = matrix_of(pose[names.index("truck1.mast"), 3:])

		def moved(name, shift):
		    after = pose.copy()
		    after[names.index(f"truck1.{name}"), :3] += shift
		    return judge(tables, np.array([pose, after]))

		assert np.isclose(moved("wheel1", [0, 3e-3, 4e-3]).joint_error, 5e-3, atol=1e-6)
		assert np.isclose(moved("carriage", mast @ [2e-3, 0, 0.1]).joint_error, 2e-3, atol=1e-6)
		work = moved("pallet", [0.3, 0.4, -1.2])
		assert np.allclose([work.joint_error, work.lift, work.travel, work.slip],
		                   [0, -1.2, 0.5, 1.3], atol=1e-6), work

		tilt = names_of(tables, tables["joints"]["name"]).index("truck1.tilt")
		_, now, *_ = list(function_rows(frame, 1))[motors_of(tables["joints"])[tilt, 1]]
		chassis = matrix_of(pose[names.index("truck1.frame"), 3:])
		assert now > 0.01 and np.isclose(np.sin(now), chassis[:, 2] @ mast[:, 0], atol=1e-6), now
	END
}

@test "the benchmark judges our silo's discharge, and compares its speed and rate" {
	not_sanitized 'it is slow there'
	"$PYTHON" -B "$ROOT/pipelines/bench/main.py" --quick --no-peers --seed "$SEED" -o out silo > report.md
	[[ $(grep -c 'against LIGGGHTS.*: speed.*not measured' report.md) == 4 ]]
	[[ $(grep -c -E 'flow rate \| [3-9][0-9]{2} spheres a second.*not measured' report.md) == 4 ]]
	# shellcheck disable=SC2016 # Markdown's own quotes
	grep '^| `ccp-run`, 2.5 ms.*| 0 | yes |' report.md
}

@test "the judge of a silo finds known overlaps, escapes and rates, and the mesh is the one it judges" {
	PYTHONPATH+=:$ROOT/pipelines/bench "$PYTHON" - <<-'END'
		from discharge import *
		from soft_silo import hopper_stl
		# In each other; in the side; in the cone, of 45 degrees; on its rim; outside; gone.
		kept = [[0, 0, 0.5], [0, 0.0199, 0.5], [0, -0.1902, 0.5], [0.15, 0, 0.05 + 0.0097 * 2**0.5],
		        [0.1 - 0.0096, 0, 0], [0.3, 0, 0.5], [0, 0, -0.07], [0, 0.001, -0.07]]
		falling = [[0, 0, 1 + 0.1 * k] for k in range(30)]
		silo = Silo(0.2, 0.1, 0.1, -0.06)
		snapshots = [(k / 10, np.array(kept[:5] + kept[6:] + falling[7 * k:])) for k in range(4)]
		flow = judge(silo, snapshots)
		assert np.allclose([flow.rate, flow.mean_overlap, flow.max_overlap], [70, 0.025, 0.04]), flow
		assert flow.escaped == 0
		for stray in kept[5], [0.18, 0, 0.02]:
		    assert judge(silo, [*snapshots, (1, np.array([stray]))]).escaped == 1

		faceted = Silo(0.2, 0.1, 0.1, -0.06, facets=7)
		triangles = np.array([line.split()[1:] for line in hopper_stl(faceted).splitlines()
		                      if line.startswith("vertex")], float).reshape(14, 3, 3)
		on_mesh = (np.random.default_rng(1).dirichlet([1, 1, 1], 50) @ triangles).reshape(-1, 3)
		assert np.allclose(hopper_clearance(faceted, on_mesh), 0, atol=1e-12)
		assert hopper_clearance(silo, on_mesh[on_mesh[:, 2] > 0.02]).max() <= 0
	END
}

@test "the silo's speed counts only if both runs are ordinary and their rates agree" {
	PYTHONPATH+=:$ROOT/pipelines/bench "$PYTHON" - <<-'END'
		from silo import *
		from report import Report

		def run(seconds, rate=1000, mean=1e-3, worst=2e-2):
		    return Run("run", seconds, Flow(rate, mean, worst, 0))

		assert cheapest([run(1, mean=2e-3), run(2, worst=3e-2), run(4), run(3)]) == run(3)
		for ours, theirs, verdicts in ((run(1, 1090), run(11), [True, True]),
		                               (run(2), run(11), [False, True]),
		                               (run(1, 890), run(11), [False, False]),
		                               (run(1, worst=3e-2), run(11), [False, True]),
		                               (run(1), run(11, mean=2e-3), [False, True])):
		    bench = Bench(Report(""), Path(), Path(), 1, True, False)
		    compare(bench, "", ours, theirs)
		    assert [row[3] == "yes" for row in bench.report.rows] == verdicts, bench.report.rows
	END
}

@test "the benchmark's inputs are ones that each reader takes" {
	not_sanitized 'it is slow there'
	"$PYTHON" -B "$ROOT/pipelines/bench/main.py" --quick -o out readers > report.md
	[[ $(grep -c -E '^\| [a-z].*× \| [0-9.]+× \|$' report.md) == 10 ]]
}

@test "the benchmark runs on ranks, counts a lattice's contacts, and marks its projection" {
	not_sanitized 'it is slow there'
	[[ -x $BUILD/bin/ccp-mpi ]] || skip "this build has no ccp-mpi"
	"$PYTHON" -B "$ROOT/pipelines/bench/main.py" --quick -o out ranks largest > report.md
	grep 'two ranks against one' report.md
	grep '1,440 touching spheres.* 4,080 contacts.*| yes |' report.md
	grep 'A projection, not a measurement' report.md
}
