#!/usr/bin/env bats

load helpers
load runs

# resume run|loop OPTIONS...
resume() {
	drive "$1" --resume -i first.ccp -o out.ccp "${@:2}"
}

# stays_refused TEXT OPTIONS...: by both drivers, with out.ccp untouched.
stays_refused() {
	cp out.ccp before.ccp
	for driver in run loop; do
		refused 1 "$1" resume $driver "${@:2}"
		cmp before.ccp out.ccp
	done
}

@test "an output cut at any byte resumes to the bytes of an unbroken run" {
	bed | ccp-run -n 3 > first.ccp
	ccp-run -n 14 --every 5 < first.ccp > whole.ccp
	size=$(stat -c %s whole.ccp)
	edge=$(ccp-frames whole.ccp | column stored_bytes | sed -n 1p)
	RANDOM=1
	for cut in 0 5 $((edge - 1)) "$edge" $((edge + 7)) $((edge + 64)) $((size - 1)) \
		$((RANDOM * size / 32768)) $((RANDOM * size / 32768)); do
		for driver in run loop; do
			head -c "$cut" whole.ccp > out.ccp
			resume $driver -n 14 --every 5
			cmp whole.ccp out.ccp
		done
	done
}

@test "with no output yet it starts afresh" {
	ball > first.ccp
	resume run -n 4 --every 3
	has_steps out.ccp 3 4
}

@test "only the missing steps are taken" {
	ball > first.ccp
	ccp-run -n 10 --every 4 < first.ccp > out.ccp
	ccp-loop -n 13 --every 4 --resume -i first.ccp -o out.ccp "tee sent.ccp | $STAGES"
	has_steps sent.ccp 10 11 12
	has_steps out.ccp 4 8 12 13
}

@test "the final frame of a shorter run is dropped" {
	bed > first.ccp
	for options in '--every 5' '--every 100'; do
		read -r -a every <<< "$options"
		ccp-run --until 0.04 "${every[@]}" < first.ccp > whole.ccp
		ccp-run -n 7 "${every[@]}" < first.ccp > out.ccp
		resume run --until 0.04 "${every[@]}"
		cmp whole.ccp out.ccp
	done
}

@test "a finished run is left as it is, however it ended" {
	ball > first.ccp
	for end in -n7 --until=0.02 --until-rest; do
		ccp-run "$end" --every 5 < first.ccp > out.ccp
		touch -d 2001-01-01 out.ccp
		before=$(stat -c '%i %s %Y' out.ccp)
		resume run "$end" --every 5
		resume loop "$end" --every 5
		[[ $(stat -c '%i %s %Y' out.ccp) == "$before" ]]
	done
}

@test "a torn frame after the final one is cut off" {
	ball > first.ccp
	ccp-run -n 4 --every 2 < first.ccp > whole.ccp
	ccp-run -n 6 --every 2 < first.ccp > out.ccp
	truncate -s -9 out.ccp
	resume run -n 4 --every 2
	cmp whole.ccp out.ccp
}

@test "a run killed while it works resumes to the same bytes" {
	bed > first.ccp
	ccp-run -n 1e9 --every 2 --threads 1 -i first.ccp -o out.ccp 3>&- &
	await test -s out.ccp
	kill -KILL $!
	wait $! || true
	reached=$({ ccp-stats < out.ccp || true; } | column step | tail -n 1)
	resume run -n $((reached + 5)) --every 2
	ccp-run -n $((reached + 5)) --every 2 < first.ccp > whole.ccp
	cmp whole.ccp out.ccp
}

@test "a tail of zeros or of damage is dropped, wherever it starts" {
	bed > first.ccp
	ccp-run -n 8 --every 2 < first.ccp > whole.ccp
	mapfile -t sizes < <(ccp-frames whole.ccp | column stored_bytes)
	edge=$((sizes[0] + sizes[1])) size=$(stat -c %s whole.ccp)
	for start in 0 3 200 $edge $((edge + 20)) $((edge + 100)) $((size - 500)) $((size - 1)) "$size"; do
		for filler in zero urandom; do
			[[ $filler == zero ]] || ((start > 8)) || continue
			{ head -c "$start" whole.ccp && head -c $((size - start + 9)) /dev/$filler; } > out.ccp
			resume run -n 8 --every 2
			cmp whole.ccp out.ccp
		done
	done
	cp whole.ccp out.ccp
	for at in $((edge + 900)) $((size - 900)); do
		printf damage | dd of=out.ccp bs=1 seek=$at conv=notrunc status=none
	done
	resume loop -n 8 --every 2
	cmp whole.ccp out.ccp
}

@test "damage before a whole frame, and a file of something else, are refused" {
	bed > first.ccp
	ccp-run -n 6 --every 2 < first.ccp | tee whole.ccp > out.ccp
	printf damage | dd of=out.ccp bs=1 seek=$(($(stat -c %s out.ccp) / 2)) conv=notrunc status=none
	stays_refused "frame 2: damaged" -n 10 --every 2
	stays_refused "to $(ccp-frames whole.ccp | column stored_bytes | sed -n 1p) bytes" -n 10 --every 2
	echo notes > out.ccp
	stays_refused "not a ccp frame" -n 10 --every 2
}

@test "the output of another input is refused, however slightly it differs" {
	bed > first.ccp
	cat > nudge.py <<- 'EOF'
		import sys, ccp_frame
		frame, = ccp_frame.read(sys.stdin.buffer)
		frame.tables["bodies"]["velocity"] = frame.tables["bodies"]["velocity"] + [0, 1e-12, 0]
		ccp_frame.write(sys.stdout.buffer, frame)
	EOF
	for other in 'bed mu=0.5' 'bed count=59' 'bed s=2' "$PYTHON nudge.py"; do
		$other < first.ccp | ccp-run -n 4 --every 2 -o out.ccp
		stays_refused "another input" -n 10 --every 2
		stays_refused "another input" -n 4 --every 2
		cat before.ccp > copy.ccp && mv copy.ccp out.ccp
		stays_refused "another input" -n 10 --every 2
	done
	cp first.ccp out.ccp
	stays_refused "does not continue this input" -n 10 --every 2
}

@test "other options are refused by name, and those that change nothing are not" {
	bed > first.ccp
	ccp-run -n 30 --every 2 -i first.ccp -o out.ccp
	cp out.ccp before.ccp
	refused 1 "made with --model coulomb, not frictionless" resume run -n 40 --every 2 --model frictionless
	for option in --tol=0.071 --solver=apgd --cold --push-out=0.1 --max-iter=1999 --explicit; do
		refused 1 "made with ${option%=*} " resume run -n 40 --every 2 "$option"
	done
	refused 1 "other options" ccp-loop -n 40 --every 2 --resume -i first.ccp -o out.ccp \
		"${STAGES/solve/solve --model frictionless}"
	cmp before.ccp out.ccp
	ccp-frames --compress 5 first.ccp | ccp-run -n 40 --every 2 --resume -o out.ccp --tol 7e-2 \
		--threads 2 --broad-phase sap --strict
	ccp-run -n 40 --every 2 -i first.ccp --compress 1 | cmp - out.ccp
}

@test "a copy has no record, and is tried by replay, also for options that matter only later" {
	ball height=0.2 > first.ccp
	ccp-run -n 26 --every 2 -i first.ccp --compress 1 | cat > out.ccp
	ccp-run -n 2 -i first.ccp --max-iter 0 | ccp-diff - <(ccp-frames --first out.ccp)
	refused 1 "its step 26 comes of" resume run -n 40 --every 2 --max-iter 0
	resume run -n 40 --every 2
	ccp-run -n 40 --every 2 -i first.ccp --compress 1 | cmp - out.ccp
}

@test "a record does not vouch for other frames that were put in its file" {
	bed > first.ccp
	ccp-run -n 4 --every 2 -i first.ccp -o out.ccp
	bed s=2 | ccp-run -n 4 --every 2 | cat > out.ccp
	stays_refused "another input" -n 6 --every 2
}

@test "frames that were appended to a run are tried by replay" {
	bed > first.ccp
	ccp-run -n 20 --every 10 -i first.ccp -o out.ccp
	cp -a out.ccp start.ccp
	bed s=2 | ccp-run -n 20 | ccp-run -n 20 --every 10 >> out.ccp
	stays_refused "its step 40 comes of" -n 50 --every 10
	cp -a start.ccp out.ccp
	ccp-run -n 10 -i start.ccp --model frictionless >> out.ccp
	refused 1 "made with --model coulomb" resume run -n 50 --every 10 --model frictionless
	stays_refused "its step 30 comes of" -n 50 --every 10
	cp -a start.ccp out.ccp
	ccp-run -n 20 --every 10 -i start.ccp >> out.ccp
	resume run -n 50 --every 10
	ccp-run -n 50 --every 10 -i first.ccp --compress 1 | cmp - out.ccp
}

@test "the record spares a replay, also where files have no extended attributes" {
	unshare -rm mount -t ramfs ramfs . || skip "no ramfs can be mounted here"
	ball > first.ccp
	mkdir bare
	# shellcheck disable=SC2016 # the script expands its own variables
	unshare -rm bash -e -c 'mount -t ramfs ramfs bare
		for out in out.ccp bare/out.ccp; do
			ccp-loop -n 5 -i first.ccp -o $out "$0"
			ccp-loop -n 7 -i first.ccp -o $out --resume "$0"
		done' "tee -a sent.ccp | $STAGES"
	has_steps sent.ccp {0..6} {0..6}
	[[ -z $(find . -name '.?*') ]]
}

@test "--history keeps the rows of the steps before" {
	bed | ccp-run -n 20 > first.ccp
	ccp-run -n 9 --every 3 -i first.ccp -o whole.ccp --history whole.csv
	ccp-run -n 8 --every 3 -i first.ccp -o out.ccp --history out.csv
	truncate -s -9 out.ccp out.csv
	resume run -n 9 --every 3 --history out.csv
	resume run -n 9 --every 3 --history out.csv
	diff <(cut -d, -f1-4 whole.csv) <(cut -d, -f1-4 out.csv)
}

@test "the output of another schedule is refused" {
	ball > first.ccp
	ccp-run -n 8 --every 4 < first.ccp > out.ccp
	stays_refused "lacks step 2" -n 10 --every 2
	stays_refused "would not write its step 4" -n 20 --every 5
	stays_refused "past the end" -n 7 --every 4
	stays_refused "past the end" -n 4 --every 4
	stays_refused "past the end" --until 0.0175 --every 4
}

@test "a pipeline that changes the bodies can be resumed" {
	cat > grow.py <<- 'EOF'
		import sys, ccp_frame
		for frame in ccp_frame.read(sys.stdin.buffer):
		    frame.tables["bodies"]["radius"] = frame.tables["bodies"]["radius"] * 1.001
		    sys.stdout.buffer.write(ccp_frame.encode(frame))
		    sys.stdout.buffer.flush()
	EOF
	ball > first.ccp
	ccp-loop -n 6 --every 2 "$PYTHON grow.py | $STAGES" < first.ccp > whole.ccp
	head -c -10 whole.ccp > out.ccp
	ccp-loop -n 6 --every 2 --resume -i first.ccp -o out.ccp "$PYTHON grow.py | $STAGES"
	cmp whole.ccp out.ccp
}

@test "a resumed run that fails before its first frame loses nothing" {
	ball > first.ccp
	ccp-run -n 5 --every 2 < first.ccp | tee before.ccp > out.ccp
	refused 1 "status 1" ccp-loop -n 9 --every 2 --resume -i first.ccp -o out.ccp false
	refused 1 "one step a lap" ccp-loop -n 9 --every 2 --resume -i first.ccp -o out.ccp cat
	cmp before.ccp out.ccp
}

@test "--resume needs an output file that is not the input" {
	ball > first.ccp
	ln -s first.ccp link.ccp
	refused 2 "needs -o" ccp-run -n 1 --resume -i first.ccp
	refused 2 "needs -o" ccp-run -n 1 --resume -i first.ccp -o /dev/null
	refused 2 "another file" ccp-run -n 1 --resume -i first.ccp -o link.ccp
	refused 2 "another file" ccp-run -n 1 --resume -o link.ccp < first.ccp
}
