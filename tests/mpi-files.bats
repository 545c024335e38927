#!/usr/bin/env bats
# ccp-mpi's options, files and faults. Free flight is exact, so it shows whether rows stay whole.
# shellcheck disable=SC2016,SC2154 # ranks expand their own variables; bats sets stderr

load helpers
load frames
load runs
load mpi

# flight COUNT [STORAGE]: in.ccp, of spheres that touch nothing, with ids past 2^32 and users' data.
flight() {
	py <<-END
		random = np.random.default_rng(1)
		frame = spheres($1, id=2**33 + 5 * random.permutation($1), radius=np.full($1, 0.25))
		bodies = frame.tables["bodies"]
		bodies["position"] += [0, 0, 1e4]
		bodies["mass"] = random.uniform(1, 2, $1)
		bodies["velocity"] = random.integers(-8, 8, ($1, 3)) / 256 * [0, 1, 0]
		bodies["label"] = np.array([b"b%d" % k for k in range($1)], "S8")
		frame.tables["world"]["time_step"][0] = 2**-8
		frame.tables["notes"] = {"value": random.normal(size=5)}
		save("in.ccp", scattered(3), frame, ${2-})
	END
}

# has_flown FILE STEP...: its frames are in.ccp's bodies at those steps.
has_flown() {
	has_steps "$@"
	py <<-END
		def by_id(frame):
		    order = np.argsort(frame.tables["bodies"]["id"])
		    return {key: values[order] for key, values in frame.tables["bodies"].items()}
		first = load("in.ccp")[-1]
		for frame in load("$1"):
		    n, h, expected = frame.step, 2**-8, by_id(first)
		    expected["position"] += n * h * expected["velocity"] + [0, 0, -5 * h * h * n * (n + 1)]
		    expected["velocity"] += [0, 0, -10 * n * h]
		    found = by_id(frame)
		    for key in expected:
		        assert np.array_equal(found[key], expected[key]), key
		    assert np.array_equal(frame.tables["notes"]["value"], first.tables["notes"]["value"])
	END
}

# stops STATUS TEXT N ARGUMENT...: with one line from ccp-mpi, and in good time.
stops() {
	RANKS_TIMEOUT=30 run --separate-stderr ranks "$3" ccp-mpi "${@:4}" < /dev/null
	echo "status $status, stderr: $stderr"
	[[ $status -eq $1 && $(grep -c '^ccp-mpi: ' <<< "$stderr") -eq 1 && $stderr == *"$2"* ]]
}

# noted N ARGUMENT...: ccp-mpi, after each rank has left its process id in pid.RANK.
noted() {
	ranks "$1" sh -c 'echo $$ > "pid.$OMPI_COMM_WORLD_RANK"; exec ccp-mpi "$@"' sh "${@:2}"
}

@test "one rank answers queries and refuses bad usage" {
	[[ $(ranks 3 ccp-mpi --version) == "$(ccp-mpi --version)" ]]
	stops 2 "unknown option --evry" 3 --evry 2
	stops 2 "say when to stop" 2 -i in.ccp
	stops 2 "either --scene or -i" 2 -n 1 --scene sediment -i in.ccp
	stops 2 "name=value goes with --scene" 2 -n 1 count=5
	stops 2 "--reference needs the whole system" 2 -n 1 --reference in.ccp
	stops 2 "--resume needs -o" 2 -n 1 --resume --scene sediment
}

@test "ranks read the last frame in any chunks, and write frames that others read" {
	count=1
	for storage in 'chunk_rows=7' 'level=3, chunk_rows=10**6' 'level=1, chunk_rows=100'; do
		flight 500 "$storage"
		ranks $((count += 1)) ccp-mpi -n 3 --every 2 -i in.ccp -o out.ccp
		has_flown out.ccp 2 3
	done
}

@test "there may be more ranks than bodies, or no bodies" {
	for count in 2 0; do
		flight $count
		ranks 4 ccp-mpi -n 2 -i in.ccp -o out.ccp
		has_flown out.ccp 2
	done
}

@test "pipes and FIFOs carry the same bytes as files" {
	flight 20000
	ranks 3 ccp-mpi -n 2 --every 1 -i in.ccp -o named.ccp --compress none
	has_flown named.ccp 1 2
	ranks 3 ccp-mpi -n 2 --every 1 < <(cat in.ccp) | cmp - named.ccp
	mkfifo from to
	cat in.ccp > from &
	ranks 3 ccp-mpi -n 2 --every 1 -i from -o to &
	cmp to named.ccp
	wait $!
}

@test "frames do not go through mpirun to a terminal, but progress does" {
	flight 3
	printf -v launch '%q ' "${MPIRUN[@]}" -n 2 ccp-mpi -n 1 -i in.ccp
	export ASAN_OPTIONS=${ASAN_OPTIONS-}:detect_leaks=0
	run -2 script --quiet --return --command "$launch" /dev/null < /dev/null
	[[ $output == "ccp-mpi: frames are binary"* && ${#lines[@]} -eq 1 ]]
	run -0 script --quiet --return --command "$launch > out.ccp" /dev/null < /dev/null
	[[ $(grep -o 'step 1, time' <<< "$output" | wc -l) -eq 1 ]]
	has_flown out.ccp 1
}

@test "a solved frame with a matrix is taken back to the start of its step" {
	bed | ccp-run -n 20 > start.ccp
	ccp-collide < start.ccp | ccp-assemble --explicit | ccp-solve > solved.ccp
	ccp-collide < start.ccp | ccp-assemble | ccp-solve > plain.ccp
	for input in solved plain; do
		ranks 3 ccp-mpi -n 1 -i $input.ccp -o $input-out.ccp
	done
	py <<-'END'
		a, b = (load(f"{name}-out.ccp")[0] for name in ("solved", "plain"))
		assert "matrix" in load("solved.ccp")[0].tables and "matrix" not in a.tables
		assert a.step == 21 and a.stage == 0
		assert len(a.tables["contacts"]["a"]) == len(b.tables["contacts"]["a"]) > 0
	END
}

@test "--scene starts where ccp-init does" {
	ranks 3 ccp-mpi -n 2 --scene sediment count=40 -o out.ccp
	[[ $(ccp-frames out.ccp | column bodies) -eq 40 ]]
	stops 1 absent.yaml 2 -n 1 --scene absent.yaml -o out.ccp
	has_steps out.ccp 2
}

@test "bad input stops every rank with one message, and leaves the output" {
	flight 60 chunk_rows=10
	py <<-'END'
		frame = load("in.ccp")[-1]
		good = ccp_frame.encode(frame, 0, 10)
		at = good.index(frame.tables["bodies"]["mass"][-5:].tobytes())
		open("damaged.ccp", "wb").write(good[:at] + b"junk" + good[at + 4 :])
		open("torn.ccp", "wb").write(good + good[:-1])
		frame.tables["bodies"]["mass"][-1] = np.nan
		save("nan.ccp", frame)
		frame.tables["problem"] = {"friction": np.ones(1)}
		save("imported.ccp", frame)
	END
	echo precious > out
	stops 1 "damaged.ccp, frame 1: damaged: the chunk" 3 -n 1 -i damaged.ccp -o out
	stops 1 "torn.ccp, frame 2: truncated" 3 -n 1 -i torn.ccp -o out
	stops 1 "mass is NaN" 3 -n 1 -i nan.ccp -o out
	stops 1 "imported problem" 2 -n 1 -i imported.ccp -o out
	stops 1 "cannot read absent.ccp" 2 -n 1 -i absent.ccp -o out
	stops 1 "standard input holds no frame" 2 -n 1 -o out
	refused 1 "standard input, frame 1: damaged" ranks 3 ccp-mpi -n 1 -o out < damaged.ccp
	[[ $(< out) == precious && -z $(find . -name '.ccp-*') ]]
}

@test "a failed step stops every rank with one message" {
	bed | ccp-run -n 20 > bed.ccp
	stops 3 "not converged" 3 -n 2 --strict --max-iter 1 --tol 1e-12 -i bed.ccp -o out.ccp
	py 'frame = spheres(9, radius=[0.25] * 9); frame.tables["bodies"]["velocity"][8] = 1e300
save("fast.ccp", frame)'
	stops 1 "body 8" 3 -n 2 -i fast.ccp -o out.ccp
	[[ ! -e out.ccp ]]
}

@test "warnings and timing come once, and count all ranks' contacts" {
	bed | ccp-run -n 20 > bed.ccp
	options=(-n 1 --timing --max-iter 1 --tol 1e-12 -i bed.ccp -o out.ccp)
	contacts=$(ccp-run "${options[@]}" 2>&1 | grep -o ' contacts=[0-9]* ')
	run -0 ranks 3 ccp-mpi "${options[@]}" --threads 2
	[[ ${#lines[@]} -eq 3 && ${lines[0]} == *"1 of 1 solves did not converge"* ]]
	[[ ${lines[1]} == *"$contacts"* ]]
	[[ ${lines[2]} == "ccp-mpi: ranks=3 threads=2 bytes_max="[1-9]*" memory_mean="[1-9]* ]]
}

@test "-o may name the input, and an output that cannot be written is refused" {
	flight 50
	ccp-frames --last in.ccp > 'in: out.ccp'
	ranks 3 ccp-mpi -n 2 --every 1 -i 'in: out.ccp' -o 'in: out.ccp'
	has_flown 'in: out.ccp' 1 2
	stops 1 "cannot write absent/out" 3 -n 1 -i in.ccp -o absent/out
	stops 1 "No space left" 3 -n 1 -i in.ccp -o /dev/full
}

@test "when one rank cannot write its rows, the torn frame is cut off" {
	flight 300
	ranks 3 ccp-mpi -n 3 --every 1 -i in.ccp -o whole.ccp
	size=$(ccp-frames whole.ccp | column stored_bytes | sed -n 1p)
	mkfifo fifo
	# The limit must come after MPI has made its own files, which is before the FIFO opens.
	limited() {
		{ prlimit --pid "$(< pid.1)" --fsize="$1" && cat in.ccp; } > fifo 3>&- &
		run -1 noted 3 -n 3 --every 1 -i fifo -o out.ccp
		[[ $(grep '^ccp-mpi: ' <<< "$output") == "ccp-mpi: cannot write out.ccp on rank 1: File too large" ]]
	}
	limited $((size * 5 / 2))
	has_flown out.ccp 1 2
	limited $((size / 2))
	has_flown out.ccp 1 2
	[[ -z $(find . -name '.ccp-*') ]]
}

@test "--resume gives the bytes of an unbroken run, and works on other ranks and in ccp-run" {
	bed | ccp-run -n 15 > first.ccp
	options=(-n 10 --every 4 -i first.ccp --resume)
	ranks 3 ccp-mpi "${options[@]}" -o whole.ccp
	size=$(stat -c %s whole.ccp)
	for cut in 70 $((size / 2)) $((size - 8)) "$size"; do
		head -c "$cut" whole.ccp > out.ccp
		ranks 3 ccp-mpi "${options[@]}" -o out.ccp
		cmp whole.ccp out.ccp
	done
	for driver in 'ranks 2 ccp-mpi' ccp-run; do
		cp --preserve=xattr whole.ccp out.ccp || skip "files have no extended attributes here"
		truncate -s $((size / 2)) out.ccp
		$driver "${options[@]}" -o out.ccp
		has_steps out.ccp 16 20 24 25
	done
	bed count=59 | ccp-run -n 15 > first.ccp
	stops 1 "another input" 3 "${options[@]}" -o out.ccp
}

@test "--resume knows a scene whatever the ranks, and drops a damaged tail" {
	bed > /dev/null
	options=(--every 2 --scene bed.yaml -o out.ccp)
	ranks 3 ccp-mpi -n 6 "${options[@]}" mu=0.4
	printf damage | dd of=out.ccp bs=1 seek=$(($(stat -c %s out.ccp) - 90)) conv=notrunc status=none
	truncate -s +999 out.ccp
	ranks 2 ccp-mpi -n 8 "${options[@]}" mu=0.4 --resume
	has_steps out.ccp 2 4 6 8
	stops 1 "another scene" 2 -n 10 "${options[@]}" mu=0.5 --resume
	stops 1 "made with --tol" 2 -n 10 "${options[@]}" mu=0.4 --resume --tol 1
	sed -i 's/0.3, 0.4]/0.3, 0.5]/' bed.yaml
	stops 1 "another scene" 2 -n 10 "${options[@]}" mu=0.4 --resume
}

@test "a run is not replaced by its continuation, even if mpirun hides it behind a pipe" {
	bed | ccp-run -n 4 --every 2 | tee before.ccp > run.ccp
	stops 2 "earlier frames would be lost" 2 -n 1 -i run.ccp -o run.ccp
	# shellcheck disable=SC2094 # that is the mistake
	run -2 ranks 2 ccp-mpi -n 1 -o run.ccp < run.ccp
	ln bed.yaml scene
	stops 2 "scene is an input" 2 -n 1 --scene bed.yaml -o scene
	cmp before.ccp run.ccp
}

@test "ranks that fail keep their last good step, and fail under --strict if they never rest" {
	bed > first.ccp
	options=(-i first.ccp --every 4 --max-iter 1 --tol 1e-9)
	run -3 ranks 3 ccp-mpi -n 50 "${options[@]}" --strict -o out.ccp
	[[ $output =~ step\ ([0-9]+): ]]
	ranks 3 ccp-mpi -n $((BASH_REMATCH[1] - 1)) "${options[@]}" -o whole.ccp
	cmp whole.ccp out.ccp
	sed 's/^bodies:/&\n  - {sphere: {radius: 1}, mass: 1, position: [9, 0, 0], force: [0, 0, "1e150 * floor(t * 60)"]}/' \
		bed.yaml | ccp-init - > first.ccp
	stops 1 "blown up" 3 -n 50 -i first.ccp -o out.ccp
	ccp-run -n 50 -i first.ccp -o whole.ccp || has_steps out.ccp "$(steps whole.ccp)"
	stops 3 "not come to rest" 2 -n 2 --until-rest --strict -i first.ccp -o out.ccp
	has_steps out.ccp 2
}

@test "copies that another MPI's launcher starts refuse to run" {
	ball > first.ccp
	for launcher in 'PMI_RANK=0 PMI_SIZE=4' 'SLURM_PROCID=3 SLURM_STEP_NUM_TASKS=4' MV2_COMM_WORLD_SIZE=4; do
		# shellcheck disable=SC2086 # several words
		refused 1 "started 4 processes, but each runs alone" env $launcher \
			LSAN_OPTIONS=detect_leaks=0 ccp-mpi -n 1 -i first.ccp -o out.ccp
		[[ ! -e out.ccp ]]
	done
	SLURM_STEP_NUM_TASKS=4 ranks 1 ccp-mpi -n 1 -i first.ccp -o out.ccp
}

@test "--resume knows a run whose bodies come and go, and one that has come to rest" {
	ball height=0 > ball.ccp
	ranks 2 ccp-mpi --until-rest -n 200 -i ball.ccp -o rest.ccp
	(($(steps rest.ccp) < 200))
	cp rest.ccp out.ccp
	ranks 2 ccp-mpi --until-rest -n 200 -i ball.ccp -o out.ccp --resume
	cmp rest.ccp out.ccp
	bed > /dev/null
	echo 'outlets: [{name: drain, region: {min: [0, 0, 0], max: [0.15, 0.3, 0.2]}}]' >> bed.yaml
	ccp-init bed.yaml > first.ccp
	ranks 3 ccp-mpi -n 4 --every 2 -i first.ccp -o whole.ccp
	(($(ccp-frames whole.ccp | column bodies | tail -n 1) < 60))
	head -c -1 whole.ccp > out.ccp
	ranks 3 ccp-mpi -n 4 --every 2 -i first.ccp -o out.ccp --resume
	cmp whole.ccp out.ccp
}

@test "a rank killed at any moment leaves the finished frames, and the run resumes" {
	flight 1000
	options=(-n 60 --every 1 -i in.ccp --compress 9)
	ranks 3 ccp-mpi "${options[@]}" -o whole.ccp
	size=$(stat -c %s whole.ccp)
	RANDOM=1
	for rank in 0 1 2; do
		rm -f out.ccp
		noted 3 "${options[@]}" -o out.ccp 2> /dev/null &
		job=$! moment=$((1 + RANDOM * size / 32768 / 4))
		until [[ -s out.ccp ]] && (($(stat -c %s out.ccp) > moment)); do kill -0 $job; done
		kill -KILL "$(< pid.$rank)"
		status=0
		wait $job || status=$?
		((status == 137))
		run --separate-stderr ccp-frames out.ccp
		[[ $status -eq 0 || $stderr == *truncated* ]]
		finished=$(ccp-frames whole.ccp | column stored_bytes |
			awk -v size="$(stat -c %s out.ccp)" '(end += $1) <= size' | wc -l)
		((finished > 0 && ${#lines[@]} == 1 + finished))
		ranks 3 ccp-mpi "${options[@]}" -o out.ccp --resume
		cmp whole.ccp out.ccp
	done
}
