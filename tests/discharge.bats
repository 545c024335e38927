# The tools that read a run, on one in which bodies and walls come and go.
load helpers
load beds

# It starts empty, fills, rests, loses its plug at 0.8 s, and ends empty.
setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	cat > silo.yaml <<-END
		seed: $SEED
		time_step: 0.002
		materials: {glass: {density: 2500, friction: 0.3, rolling_friction: 0.1}}
		walls:
		  - {name: tube, tube: {radius: 0.04}, material: glass}
		  - {name: plug, plane: {normal: [0, 0, 1]}, material: glass, until: 0.8}
		inlets:
		  - {name: grain, sphere: {radius: 0.01}, material: glass, count: 60, from: 0.03,
		     region: {min: [-0.028, -0.028, 0.1], max: [0.028, 0.028, 0.25]}}
		outlets: [{name: drain, below: -0.005}]
	END
	ccp-init silo.yaml -o first.ccp
	ccp-run -i first.ccp --until 1.1 --every 10 -o run.ccp
}

@test "a discharge balances: bodies, mass, rates, residence times and the weight" {
	RUN=$BATS_FILE_TMPDIR/run.ccp beds <<-'END'
		import os
		frames = load(os.environ["RUN"])
		rows, left = stats(frames, "-c", "all"), stats(frames, "--residence")
		time, bodies, came, went = pick(rows, "time bodies bodies_in bodies_out").T
		assert (came - went == bodies).all() and (bodies[0], bodies.max(), bodies[-1]) == (0, 60, 0)
		close(pick(rows, "mass_in") - pick(rows, "mass_out"), pick(rows, "mass"))
		close(np.diff(time, prepend=0) @ pick(rows, "inflow grain.rate outflow drain.rate"), [60 * 2500 * 4e-6 / 3 * np.pi] * 4)
		stay = pick(left, "residence")
		assert sorted(pick(left, "id")) == list(range(60))
		close(pick(rows[-1:], "mean_residence residence_deviation"), [stay.mean(), stay.std()])
		assert not pick(rows, "plug.fz")[time > 0.799].any()
		assert stats(frames[-1], "-c", "plug.fz") == [{"plug.fz": 0}]
		last = np.searchsorted(time, 0.799) - 1
		close(pick(rows, "plug.fz tube.fz")[last].sum() / rows[last]["weight"], -1, 0.01)
		slices = stats(frames[last], "--profile", "z")
		close(pick(slices, "bodies wall_fz side_fz").sum(0), pick(rows, "bodies wall_fz tube.fz")[last])
	END
}

@test "export, render and diff take a run that starts and ends empty" {
	local run=$BATS_FILE_TMPDIR/run.ccp
	for table in bodies contacts walls; do
		for format in csv lammps vtkhdf; do
			ccp-export --to $format --table $table "$run" -o "$table.$format"
		done
	done
	[[ $(grep -c TIMESTEP bodies.lammps) == 55 && $(column name < walls.csv | grep -c plug) == 39 ]]
	[[ $(ccp-export --to xyz "$run" | grep -c Lattice) == 55 ]]
	for look in --chains --colour=load --colour=name; do
		ccp-render --size 64x64 $look "$run" -o film.gif
	done
	ccp-diff --relative --tol 0 "$run" "$run"
	ccp-frames --last "$run" -o last.ccp
	run -1 ccp-diff --relative --tol 0 "$run" last.ccp
}

@test "--until-rest does not stop on a wall that has just gone" {
	cat > trap.yaml <<-'END'
		time_step: 0.01
		materials: {glass: {density: 2500}}
		walls: [{plane: {normal: [0, 0, 1]}, material: glass, until: 0.01}]
		bodies: [{sphere: {radius: 1}, position: [0, 0, 1], material: glass}]
		outlets: [{name: drain, below: 0}]
	END
	[[ $(ccp-init trap.yaml | ccp-run --until-rest -n 200 | ccp-stats -c bodies,bodies_out | tail -n 1) == 0,1 ]]
}

@test "--until-rest stops once an inlet's total mass is in, though its sum rounds below that" {
	cat > pour.yaml <<-END
		seed: $SEED
		time_step: 0.005
		materials: {clay: {friction: 0.5}}
		walls: [{plane: {normal: [0, 0, 1]}, material: clay}]
		inlets: [{sphere: {radius: 0.01}, mass: 0.1, material: clay, total_mass: 1,
		          region: {min: [0, 0, 0], max: [1, 1, 0.05]}}]
	END
	ccp-init pour.yaml | ccp-run --until-rest -n 200 | ccp-stats > out.csv
	holds "$(column bodies < out.csv) == 10 and $(column step < out.csv) < 200"
}

@test "an inlet may have an outlet's name, and a recycled body counts at both" {
	cat > loop.yaml <<-'END'
		time_step: 0.01
		materials: {glass: {density: 2500}}
		bodies: [{sphere: {radius: 0.1}, position: [0, 0, 1], material: glass}]
		inlets: [{name: top, region: {min: [-1, -1, 0.8], max: [1, 1, 1.2]}}]
		outlets: [{name: drain, below: 0, recycle: top}]
	END
	ccp-init loop.yaml | ccp-run --until 1.1 -o run.ccp
	beds <<-'END'
		[frame] = load("run.ccp")
		frame.tables["inlets"]["name"] = frame.tables["outlets"]["name"]
		close(pick(stats(frame, "-c", "bodies,flow"), "bodies bodies_in bodies_out drain.count drain.count_in"), [1, 2, 2, 2, 2])
		left = stats(frame, "--residence")
		close(pick(left, "residence"), np.sqrt(2 * pick(left, "entry_z") / 9.81), 0.01)
	END
}

@test "exports have the periodic cell, and diff looks across its sides" {
	beds <<-'END'
		for name, x in ("a.ccp", 0), ("b.ccp", 8):
		    frame = spheres(1, position=[[x, 0, 1]])
		    frame.tables["world"]["periodic"] = np.array([[0.0, 0, -2, 8, 0, 4]])
		    save(name, frame)
	END
	[[ $(ccp-export --to lammps a.ccp | grep -A 3 BOUNDS | paste -sd ,) == 'ITEM: BOX BOUNDS pp ff pp,0 8,-1 1,-2 4' ]]
	ccp-export --to xyz a.ccp | grep -F 'Lattice="8 0 0 0 2 0 0 0 6" Origin="0 -1 -2" pbc="T F T"'
	ccp-export a.ccp -o a.data
	grep -x '0 8 xlo xhi' a.data
	ccp-diff --tol 0 a.ccp b.ccp
}

@test "a local dump has no bond to a body that went back to an inlet" {
	beds <<-'END'
		frame = add_contacts(spheres(3, step=4, entry_time=[0.0, 0.0, 1.0]), a=[0, 1], b=[1, 2])
		save("in.ccp", add_departures(frame, 0, 1))
	END
	[[ $(ccp-export --to lammps --table contacts in.ccp | sed '1,/ITEM: ENTRIES/d' | cut -d ' ' -f 1,2) == '1 2' ]]
}

@test "a first row's rates cover its own run, whatever the clock and the totals were before" {
	FIRST=$BATS_FILE_TMPDIR/first.ccp beds <<-'END'
		import os
		from physics import pipe
		[first], names = load(os.environ["FIRST"]), "inflow grain.rate outflow drain.rate"
		def totals(frame):
		    return pick(stats(frame, "-c", "flow"), "mass_in grain.mass mass_out drain.mass")
		def rates(*frames):
		    return pick(stats(list(frames), "-c", "flow"), names).astype(float)
		feed = "grain.count=999 grain.rate=100"
		bed = pipe(f"ccp-run --until 0.4 | ccp-edit --remove-wall plug {feed} | ccp-run --until 0.5", first)
		assert totals(bed).all()
		ends = []
		for edit in "glass.friction=0.1", "--reset-clock", "grain.rate=160":
		    start = pipe(f"ccp-edit {edit}", bed)
		    middle, end = pipe("ccp-run -n 60", start), pipe("ccp-run -n 160", start)
		    def between(a, b):
		        return (totals(b) - totals(a)) / (b.time - a.time)
		    assert between(start, end).all()
		    close(rates(end), between(start, end))
		    close(rates(middle, end), [between(start, middle), between(middle, end)])
		    close(rates(bed, end)[1], between(start, end))
		    close(rates(start, end)[1], between(start, end))
		    ends.append((middle, end))
		for (middle, end), (_, other) in zip(ends, ends[1:] + ends[:1]):
		    close(rates(middle, other)[1], rates(other))
		    close(rates(end, other)[1], rates(other))
		    assert stats([end, other], "--residence") == stats(end, "--residence") + stats(other, "--residence")
		save("edited.ccp", start)
		assert stats(start, "-c", "outflow") == [{"outflow": None}]
	END
	[[ $(ccp-stats -c outflow,inflow edited.ccp | tail -n 1) == , ]]
}
