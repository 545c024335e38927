# Files that runs wrote, here and in LIGGGHTS, come back and carry on.
load helpers
load scenes

# stays_at_rest START SPEED SHIFT: in 300 steps the root mean square speed stays under SPEED times
# sqrt(g r), and ends under a hundredth of that root; the mean shift is under SHIFT radii.
stays_at_rest() {
	ccp-run --steps 300 --every 1 -i "$1" -o run.ccp
	check <<-END
		import frames
		first, run = load("$1")["bodies"], [frame.tables["bodies"] for frame in frames.load("run.ccp")]
		radius = first["radius"].mean()
		speeds = [np.sqrt((bodies["velocity"] ** 2).sum(1).mean() / (9.81 * radius)) for bodies in run]
		start, end = (bodies["position"][np.argsort(bodies["id"])] for bodies in (first, run[-1]))
		shift = np.linalg.norm(end - start, axis=1).mean() / radius
		print(max(speeds), speeds[-1], shift)
		assert max(speeds) < $2 and speeds[-1] < 0.01 and shift < $3
	END
}

@test "export then import returns the same bodies, in every format" {
	scene 'walls: [{container: {min: [0, 0, 0], max: [1, 1, 1]}}]' \
		'bodies: [{sphere: {radius: 0.07}, fill: {min: [0, 0, 0], max: [1, 1, 0.4]}, count: 20, angular_velocity: [1, 2, 3]},' \
		'  {name: big, sphere: {radius: 0.11}, mass: 3.3, fill: {min: [0, 0, 0], max: [1, 1, 1]}, count: 5}]'
	ccp-init s.yaml | ccp-run --steps 60 --every 20 > run.ccp
	for format in csv lammps lammps-data xyz; do
		options=(--to "$format")
		[[ $format != lammps ]] || options+=(--dump-time)
		ccp-export "${options[@]}" -i run.ccp | ccp-import > $format.ccp
	done
	check <<-'END'
		import frames
		run = frames.load("run.ccp")
		for format in "csv", "lammps", "lammps-data", "xyz":
		    for before, after in zip(run[-1:] if format == "lammps-data" else run, frames.load(format + ".ccp"), strict=True):
		        assert before.step == after.step and (format == "lammps-data" or before.time == after.time)
		        old, new = before.tables["bodies"], after.tables["bodies"]
		        order = np.argsort(old["id"])
		        assert set(new) - {"type"} == set(old), format
		        for name in "id position velocity angular_velocity radius".split():
		            same(new[name], old[name][order])
		        same(new["mass"], old["mass"][order], 3e-16 * (format == "lammps-data"))
		        if format != "lammps-data":
		            same(new["orientation"], old["orientation"][order])
		        if format in ("csv", "xyz"):
		            assert names(after.tables, "bodies") == [names(before.tables, "bodies")[row] for row in order]
	END
}

@test "a dump that is imported and exported keeps its ids and types" {
	ccp-import "$ROOT/tests/liggghts/bed.dump" | ccp-export --to lammps | tail -n 300 | cut -d ' ' -f 1,2 |
		cmp - <(tail -n 300 "$ROOT/tests/liggghts/bed.dump" | cut -d ' ' -f 1,2 | sort -n)
}

@test "exported boxes come back through a scene that gives their shape" {
	local box='box: {size: [0.1, 0.2, 0.3]}'
	scene "bodies: [{$box, fill: {min: [0, 0, 0], max: [2, 2, 2]}, count: 9}]"
	ccp-init s.yaml > first.ccp
	scene "bodies: [{$box, file: boxes}]"
	for format in lammps xyz; do
		ccp-export --to $format -i first.ccp > boxes
		refused 1 "not a sphere's" ccp-import boxes
		ccp-init s.yaml > second.ccp
		check 'first, second = load("first.ccp")["bodies"], load("second.ccp")["bodies"]
for name in first: same(second[name], first[name])'
	done
}

@test "a packing saved with six digits stays at rest" {
	scene "seed: $SEED" 'walls: [{container: {min: [10, 10, 0], max: [10.9, 10.9, 9]}}]' \
		'bodies: [{sphere: {radius: 0.1}, fill: {min: [10, 10, 0], max: [10.9, 10.9, 2]}, count: 70}]'
	ccp-init s.yaml | ccp-run --steps 1500 | ccp-export --to csv |
		awk -F, -v OFS=, 'NR > 1 { for (i = 5; i <= NF; i++) $i = sprintf("%.6g", $i) } 1' > bed.csv
	scene 'walls: [{container: {min: [10, 10, 0], max: [10.9, 10.9, 9]}}]' 'bodies: [{file: bed.csv}]'
	# With the friction that it settled under, the rounding sets off a slip in one bed in ten.
	sed -i 's/friction: 0.3/friction: 0.6/' s.yaml
	ccp-init s.yaml > start.ccp
	stays_at_rest start.ccp 0.05 0.05
	# At so short a step, undoing the rounding by velocities would reach 0.3. Grains that drop through the
	# gaps that it opens reach 0.012 ± 0.01.
	sed 's/^time_step.*/time_step: 1e-4/' s.yaml | ccp-init - > start.ccp
	stays_at_rest start.ccp 0.08 0.05
}

@test "a packing that LIGGGHTS wrote carries on, and stays at rest" {
	for format in dump data; do
		ccp-import --walls "$ROOT/tests/liggghts/bed.$format" > $format.ccp
		# Its overlaps reach 0.05 radii, and undoing them lifts the bed.
		stays_at_rest $format.ccp 0.1 0.25
	done
	check 'dump, data = load("dump.ccp")["bodies"], load("data.ccp")["bodies"]
for name in dump: np.testing.assert_allclose(dump[name], data[name], rtol=6e-6)'
}
