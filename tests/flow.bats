# Inlets, outlets, recycling, and walls that go.

load helpers
load physics
load runs

# restarts_agree FRAME
restarts_agree() {
	export CCP_COMPRESS=none
	ccp-run -n 130 --every 26 --threads 1 -i "$1" > run.ccp
	OMP_NUM_THREADS=2 ccp-loop -n 130 --every 26 -i "$1" "$STAGES" | cmp - run.ccp
	ccp-run -n 59 -i "$1" | ccp-run -n 1 | ccp-run -n 41 | ccp-run -n 29 | cmp - <(ccp-frames --last run.ccp)
	head -c "$(($(wc -c < run.ccp) * 3 / 4))" run.ccp > torn.ccp
	ccp-run -n 130 --every 26 --resume -i "$1" -o torn.ccp
	cmp torn.ccp run.ccp
}

@test "inlets, outlets, periodic sides and walls that go survive restarts byte for byte" {
	for boxes in 0 1; do
		mill boxes=$boxes > start.ccp
		restarts_agree start.ccp
	done
}

@test "so they do on cuda-host, whose integration gives the CPU's bytes" {
	needs_module cuda-host
	for boxes in 0 1; do
		mill boxes=$boxes > start.ccp
		CCP_DEVICE=cuda-host CCP_SHUFFLE=1 restarts_agree start.ccp
		ccp-collide -i run.ccp | ccp-assemble | ccp-solve > solved.ccp
		ccp-integrate --device cuda-host -i solved.ccp | cmp - <(ccp-integrate -i solved.ccp)
	done
}

@test "bodies in are bodies out and bodies present, ids last, and none is used twice" {
	mill boxes=1 > start.ccp
	physics <<-'END'
		from frames import load as load_frames
		(start,) = load_frames("start.ccp")
		start.tables["bodies"]["mark"] = start.tables["bodies"]["id"] + 0.5
		gone, before = set(), set(range(80))
		for frame in trace(start, 1200, every=8):
		    b, inlets, outlets = bodies(frame), Columns(frame.tables["inlets"]), Columns(frame.tables["outlets"])
		    assert 80 + inlets.count.sum() == outlets.count.sum() + len(b.id)
		    close(bodies(start).mass.sum() + inlets.mass.sum(), outlets.mass.sum() + b.mass.sum(), 1e-12)
		    assert inlets.count[2] == outlets.count[0]
		    now = set(b.id.tolist())
		    assert now >= set(range(80)) and not now & gone
		    gone, before = gone | (before - now), now
		    assert (b.mark == np.where(b.id < 80, b.id + 0.5, 0)).all()
		assert len(gone) == outlets.count[1] > 1000 and outlets.count[0] > 500
	END
}

@test "an inlet keeps to its rate, its times and its totals" {
	physics <<-'END'
		region = {"centre": [0, 0, 1], "radius": 0.2, "inner_radius": 0.05, "length": 0.1}
		def made(**feed):
		    inlet = {"sphere": {"radius": 0.01}, "mass": 0.02, "region": region, "velocity": [0, 0, -2], **feed}
		    return [len(bodies(frame).id) for frame in trace(load([], h=0.01, inlets=[inlet]), 60, every=10)]
		assert made(rate=100) == made(mass_rate=2) == [0, 10, 20, 30, 40, 50, 60]
		assert made(rate=5) == [0, 0, 1, 1, 2, 2, 3]
		assert made(rate=100, **{"from": 0.15, "until": 0.4}) == [0, 0, 5, 15, 25, 25, 25]
		assert made(rate=100, count=17) == made(mass_rate=2, count=17) == made(rate=100, total_mass=0.34) == [0, 10] + [17] * 5
		assert made(count=30, **{"from": 0.25}) == [0, 0, 0, 30, 30, 30, 30]
	END
}

@test "new bodies are within their region, overlap nothing, even across a side, and follow their sizes" {
	physics <<-'END'
		for seed in range(3):
		    inlet = {"sizes": {"radii": [0.004, 0.012], "shares": [3, 1]}, "count": 10**5,
		             "region": {"min": [0, -0.1, -0.02], "max": [0.1, 0.1, 0.1]}}
		    rock = {"sphere": {"radius": 0.02}, "position": [0.005, 0, 0.05]}
		    start = load([rock], [FLOOR], gravity=(0, 0, 0), seed=seed, periodic={"x": [0, 0.1]}, inlets=[inlet])
		    b = bodies(advance(start, 5, "2> /dev/null"))
		    i, j = np.triu_indices(len(b.id), 1)
		    apart = b.position[j] - b.position[i]
		    apart[:, 0] -= 0.1 * np.rint(apart[:, 0] / 0.1)
		    assert len(b.id) > 150 and (norm(apart, axis=1) >= b.radius[i] + b.radius[j]).all()
		    x, y, z = b.position[1:].T
		    r = b.radius[1:]
		    assert (z >= r).all() and (z + r <= 0.1).all() and (abs(y) + r <= 0.1).all() and (x < r).any()
		    near((r > 0.01).mean(), 0.25, 0.015)
		    close(b.mass[1:], b.mass[0] * (r / 0.02) ** 3, 1e-12)
	END
}

@test "an inlet without room says how many it placed, and one that catches up says nothing" {
	cat > full.yaml <<- 'EOF'
		params: {down: 0, until: 9}
		time_step: 0.01
		gravity: [0, 0, 0]
		inlets:
		  - {name: "my feed", sphere: {radius: 1}, mass: 1, count: 5, velocity: [0, 0, -down], until: until,
		     region: {min: [0, 0, 0], max: [2, 2, 2]}}
	EOF
	local said="inlet 'my feed' had no room: by time 0.2 it placed 1 bodies, and 4 more were due"
	ccp-init full.yaml | ccp-run -n 20 -o out.ccp 2> err
	grep -F "$said" err
	[[ $(wc -l < err) == 1 && $(ccp-stats out.ccp | column bodies) == 1 ]]
	ccp-init full.yaml | ccp-loop -n 20 "$STAGES" 2>&1 > /dev/null | grep -F "$said"
	ccp-init full.yaml until=0.2 | ccp-run -n 40 2>&1 > /dev/null | grep -F "$said"
	ccp-init full.yaml down=90 | ccp-run -n 20 -o out.ccp 2> err
	[[ ! -s err && $(ccp-stats out.ccp | column bodies) == 5 ]]
}

@test "a thin outlet catches a fast body, at the time of its free fall, and a ring lets the middle by" {
	physics <<-'END'
		ring = {"centre": [0, 0, -20], "radius": 3, "inner_radius": 1, "length": 1e-4}
		listed = [{"sphere": {"radius": 0.01}, "position": [x, 0, 0]} for x in (0, 2, 4)]
		end = advance(load(listed, h=0.01, outlets=[{"region": ring}]), 300)
		left = Columns(end.tables["departures"])
		assert bodies(end).id.tolist() == [0, 2] and left.id.tolist() == [1]
		near(left.time - left.entry_time, (40 / G) ** 0.5, 0.01)
		near(end.tables["outlets"]["residence"], [[left.time[0], left.time[0] ** 2]], 1e-12)
		near(left.entry_position, [[2, 0, 0]], 0)
	END
}

@test "recycled bodies that find no room wait in the outlet, and none is lost" {
	physics <<-'END'
		listed = [{"sphere": {"radius": 0.1}, "position": [x, 0, 0], "velocity": [0, 0, -30]} for x in range(5)]
		inlet = {"name": "top", "region": {"min": [9, 0, 50], "max": [9.2, 0.2, 50.2]}}
		outlet = {"region": {"min": [-1, -1, -0.11], "max": [6, 1, -0.1]}, "recycle": "top"}
		frames = trace(load(listed, h=0.01, inlets=[inlet], outlets=[outlet]), 100, "2> /dev/null", every=10)
		# Each must fall clear of the inlet, which takes 0.2 s.
		assert [f.tables["outlets"]["count"][0] for f in frames[1::2]] == [1, 2, 3, 4, 5]
		assert frames[1].tables["inlets"]["waiting"][0] == 4 and (bodies(frames[-1]).position[:, 0] > 9).all()
	END
}

@test "the record of departures stops growing, and the counts do not" {
	physics <<-'END'
		inlet = {"sphere": {"radius": 0.01}, "rate": 4e4, "velocity": [0, 0, -9], "region": {"min": [0, 0, 0], "max": [2, 2, 0.05]}}
		end = advance(load([], h=0.01, inlets=[inlet], outlets=[{"below": -0.01}]), 31)
		assert end.tables["outlets"]["count"][0] == 12000
		assert end.tables["departures"]["serial"].tolist() == list(range(2000, 12000))
	END
}

@test "an outlet at a periodic side misses no body, and a body that waits stays in its outlet" {
	physics <<-'END'
		def shot(at, velocity, region, **keys):
		    ball = {"sphere": {"radius": 0.01}, "position": at, "velocity": velocity}
		    too_narrow = {"name": "back", "region": {"min": [0, 1, 1], "max": [0.2, 1.001, 2]}}
		    return trace(load([ball], h=1e-3, gravity=[0, 0, 0], inlets=[too_narrow], outlets=[{"region": region, "recycle": "back"}], **keys), 3, "2> /dev/null")[1:]
		for low, high in (0.19, 0.2), (0, 0.002), (-1, 1):
		    for frame in shot([0.185, 0, 0], [20, 0, 0], {"min": [low, -1, -1], "max": [high, 1, 1]}, periodic={"x": [0, 0.2]}):
		        assert frame.tables["inlets"]["waiting"] == 1 and max(low, 0) <= bodies(frame).position[0, 0] <= min(high, 0.2), (low, high)
		for at, velocity in ([0.06, 0.06, 0], [-30, -30, 0]), ([0.01, 0, 0], [20, 5, 0]), ([0, 0, 0], [0, 30, 0]):
		    for frame in shot(at, velocity, {"radius": 0.05, "inner_radius": 0.02, "length": 1}):
		        assert frame.tables["inlets"]["waiting"] == 1 and 0.02 <= norm(bodies(frame).position) <= 0.05, at
	END
}

@test "a wall holds until its time and not a step longer, and --until-rest waits for an inlet" {
	physics <<-'END'
		ball = {"sphere": {"radius": 0.1}, "position": [0, 0, 0.1]}
		lower = {**FLOOR, "position": [0, 0, -9]}
		frames = trace(load([ball], [{**FLOOR, "until": 0.3}, lower], 0.1), 5)
		near([bodies(f).velocity[0, 2] for f in frames], [0, 0, 0, 0, -0.1 * G, -0.2 * G], 1e-6)
		assert [f.tables["walls"]["id"].tolist() for f in frames[2:4]] == [[-1, -2], [-2]]
		assert load([ball], [{**FLOOR, "until": 0}, lower]).tables["walls"]["id"].tolist() == [-2]
		inlet = {"sphere": {"radius": 0.1}, "rate": 2, "count": 3, "region": {"min": [0, 0, 0], "max": [9, 9, 0.25]}}
		end = pipe("ccp-run --until-rest", load([], [FLOOR], 0.01, inlets=[inlet]))
		assert len(bodies(end).id) == 3 and 1.5 <= end.time < 2
	END
}

@test "--until-rest ends with a warning when an inlet is buried" {
	ccp-init - > start.ccp <<< "{time_step: 2.5e-3, walls: [{container: {min: [0, 0, 0], max: [0.021, 0.021, 1]}}],
		inlets: [{sphere: {radius: 0.01}, mass: 1, count: 50, region: {min: [0, 0, 0.025], max: [0.021, 0.021, 0.055]}}]}"
	ccp-run --until-rest -n 2000 -i start.ccp -o end.ccp 2> log
	grep 'placed 2 bodies, and 48 more were due' log
	(($(ccp-stats < end.ccp | column step) < 1000))
}

@test "a run with a driven wall can be resumed" {
	ccp-init shaken-tank count=20 > start.ccp
	ccp-run -n 9 --every 3 -i start.ccp -o whole.ccp
	ccp-run -n 6 --every 3 -i start.ccp -o part.ccp
	ccp-run -n 9 --every 3 --resume -i start.ccp -o part.ccp
	cmp whole.ccp part.ccp
}

@test "slips in inlets and outlets are refused with their line" {
	local box='region: {min: [0, 0, 0], max: [9, 9, 9]}' ball='sphere: {radius: 1}, mass: 1' cause text
	while IFS='|' read -r cause text; do
		refused 1 "standard input:1: $cause" ccp-init - <<< "{time_step: 1, $text}"
	done <<- END
		an inlet needs 'region'|inlets: [{$ball, rate: 1}]
		an inlet that makes bodies needs rate|inlets: [{$ball, $box}]
		an inlet takes only one of rate and mass_rate|inlets: [{$ball, $box, rate: 1, mass_rate: 1}]
		an inlet with 'rate' needs a shape|inlets: [{$box, rate: 1}]
		an inlet needs a shape or sizes, or an outlet|inlets: [{$box}]
		an inlet's bodies need a mass|inlets: [{sphere: {radius: 1}, $box, rate: 1}]
		an inlet's 'until' must not be before|inlets: [{$ball, $box, rate: 1, from: 2, until: 1}]
		the inlet can place 0 bodies|inlets: [{$ball, rate: 1, region: {radius: 5, inner_radius: 4, length: 9}}]
		two outlets are named 'a'|outlets: [{name: a, below: 0}, {name: a, below: 1}]
		an outlet needs one of 'region' and 'below'|outlets: [{below: 0, $box}]
		recycle: no inlet is named 'top'|outlets: [{below: 0, recycle: top}]
		takes: no body or inlet is named 'sand'|outlets: [{below: 0, takes: sand}]
		an outlet's region takes either|outlets: [{region: {min: [0, 0, 0], radius: 1}}]
		outlets must be a list|outlets: {below: 0}
	END
}

@test "frames whose inlets or outlets make no sense are refused" {
	mill | ccp-run -n 100 > good.ccp
	physics <<-'END'
		from frames import load as load_frames
		for name, column, value in [("inlets", "material", 9), ("inlets", "sizes", 7), ("inlets", "shape_row", 5), ("inlets", "region", 0),
		                            ("inlets", "made", -1), ("sizes", "bin", -1), ("outlets", "inlet", 3), ("outlets", "name", 99),
		                            ("departures", "outlet", 2), ("world", "next_id", -1)]:
		    (frame,) = load_frames("good.ccp")
		    frame.tables[name][column] = np.full_like(frame.tables[name][column], value)
		    run = subprocess.run(["ccp-run", "-n", "1"], input=ccp_frame.encode(frame), capture_output=True)
		    assert run.returncode == 1 and not run.stdout and run.stderr.count(b"\n") == 1, (name, column, run.stderr)
	END
}

@test "the silo holds until its plug goes, and then accounts for every sphere until it is empty" {
	ccp-init silo count=500 slope=50 seed="$SEED" | ccp-run --until 2 --every 1 |
		ccp-stats --columns time,bodies,bodies_out > counts.csv
	awk -F, 'NR > 1 && ($2 + $3 != 500 || ($1 <= 0.3 && $3 > 0)) { exit 1 }' counts.csv
	[[ $(wc -l < counts.csv) == 801 && $(column bodies < counts.csv | tail -1) == 0 ]]
}
