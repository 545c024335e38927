load helpers
load physics

# Enough bodies and contacts for every loop to use threads, and a boulder that the back end splits.
setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	physics <<-'END'
		from frames import save
		random = np.random.default_rng(0)
		r, centre = 0.01, np.full(3, 0.17)
		grains = lattice(17, 17, 17, r)
		grains = grains[norm(grains - centre, axis=1) > 0.08]
		count = len(grains) + 1
		start = scene([centre, *grains + random.normal(0, 1e-5, grains.shape)], [0.079] + [r] * len(grains),
		              [box([0, 0, 0], [0.34, 0.34, 1])], velocity=random.normal(0, 0.1, (count, 3)),
		              keys={"solver": {"max_iter": 12}})
		c = contacts(pipe("ccp-collide", start))
		assert count > 4200 and len(c.a) > 12000 and np.sum((c.a == 0) | (c.b == 0)) > 100
		save("in.ccp", start)
	END
	# Threads that spin as they wait would crawl on a busy machine.
	export OMP_WAIT_POLICY=passive
	export IN=$BATS_FILE_TMPDIR/in.ccp CCP_STEP='ccp-collide | ccp-assemble | ccp-solve | ccp-integrate'
}

@test "a shell loop, ccp-loop, ccp-run and a restart give the same bytes" {
	export CCP_COMPRESS=none
	ccp-run -n 4 -i "$IN" -o run.ccp
	cp "$IN" shell.ccp
	for _ in 1 2 3 4; do
		ccp-collide -i shell.ccp | ccp-assemble | ccp-solve | ccp-integrate -o shell.ccp
	done
	cmp run.ccp shell.ccp
	ccp-loop -n 4 -i "$IN" "$CCP_STEP" | cmp - run.ccp
	ccp-run -n 2 -i "$IN" | ccp-run -n 2 | cmp - run.ccp
	ccp-run -n 1 -i "$IN" | ccp-loop -n 2 "$CCP_STEP" | ccp-run -n 1 | cmp - run.ccp
}

@test "every solver gives the same bytes on 1, 2 and 3 threads" {
	for solver in auto jacobi pgs apgd; do
		ccp-run -n 2 -i "$IN" -s "$solver" --threads 1 --compress none -o one.ccp
		ccp-run -n 2 -i "$IN" -s "$solver" --threads 2 | cmp - one.ccp
		OMP_NUM_THREADS=3 ccp-loop -n 2 -i "$IN" "${CCP_STEP/solve/solve -s $solver}" | cmp - one.ccp
	done
	ccp-collide -i "$IN" | ccp-assemble > problem.ccp
	for solver in $(ccp-solve --list | cut -d ' ' -f 1 | grep -v -x gpminres-p); do
		solve=(ccp-solve -s "$solver" --model pyramid --max-iter 1 --compress none -i problem.ccp)
		"${solve[@]}" --threads 1 | cmp - <("${solve[@]}" --threads 3)
	done
	refused 2 'very slow at this size' ccp-solve -s gpminres-p -i problem.ccp
}

@test "threads change nothing in other models, precisions, stabilisations and instruction sets" {
	while read -r isa options; do
		for threads in 1 3; do
			# shellcheck disable=SC2086 # several options
			CCP_ISA=$isa ccp-run -n 2 -i "$IN" $options --threads $threads -o $threads.ccp --history $threads.csv
		done
		cmp 1.ccp 3.ccp
		cmp <(cut -d , -f 1-4,6- 1.csv) <(cut -d , -f 1-4,6- 3.csv) # all but the seconds
	done <<-'END'
		avx512 --model ccp --precision double
		avx2 --model frictionless --stabilisation clamped
		portable --stabilisation post
	END
}

@test "compressed and raw pipes give the same content" {
	CCP_COMPRESS=none ccp-loop -n 2 -i "$IN" -o raw.ccp "$CCP_STEP"
	CCP_COMPRESS=1 ccp-loop -n 2 -i "$IN" -o packed.ccp "$CCP_STEP"
	(($(wc -c < packed.ccp) < $(wc -c < raw.ccp)))
	ccp-frames --compress none -i packed.ccp -o unpacked.ccp
	cmp raw.ccp unpacked.ccp
}

@test "the order of a frame's rows does not change a run" {
	ccp-run -n 1 -i "$IN" -o first.ccp
	physics <<-'END'
		from frames import load, shuffled
		(frame,) = load("first.ccp")
		walls, expected = frame.tables["walls"], advance(frame, 2)
		shuffled(frame).tables["walls"] = walls
		assert np.array_equal(motion(advance(frame, 2)), motion(expected))
	END
}
