#!/usr/bin/env bats
# A run that fails keeps its last good step, and one that falls short says so.
# shellcheck disable=SC2154 # bats sets stderr_lines

load helpers
load runs

# doomed: a bed under a lid whose speed is no number after 0.0501 s, in step 21.
doomed() {
	bed > /dev/null
	sed 's/^walls:/&\n  - {plane: {normal: [0, 0, -1]}, position: [0, 0, 1], velocity: [0, 0, "-sqrt(0.0501 - t)"]}/' \
		bed.yaml | ccp-init -
}

@test "a run that fails writes the bytes of one that stopped a step before" {
	doomed > first.ccp
	for every in 1 7 10 100; do
		for driver in run loop; do
			run -1 --separate-stderr drive $driver -n 50 --every $every -i first.ccp -o out.ccp
			[[ ${#stderr_lines[@]} -eq 1 ]]
			ccp-run -n 20 --every $every -i first.ccp -o whole.ccp
			cmp whole.ccp out.ccp
		done
	done
	run -1 ccp-run -n 21 -i first.ccp -o out.ccp
	has_steps out.ccp 20
	run -1 ccp-run --until-rest -i first.ccp -o out.ccp --every 8
	has_steps out.ccp 8 16 20
}

@test "so does one on a device" {
	needs_module cuda-host
	doomed > first.ccp
	run -1 ccp-run -n 50 --device cuda-host -i first.ccp -o out.ccp
	ccp-run -n 20 --device cuda-host -i first.ccp -o whole.ccp
	cmp whole.ccp out.ccp
}

@test "a solve that falls short under --strict keeps the step before, whose history stands once" {
	bed > first.ccp
	options=(--max-iter 3 --tol 1e-3 -i first.ccp)
	run -3 ccp-run -n 50 "${options[@]}" --strict --history out.csv -o out.ccp
	[[ $output =~ ^ccp-run:\ step\ ([0-9]+):\ not\ converged ]]
	bad=${BASH_REMATCH[1]}
	ccp-run -n $((bad - 1)) "${options[@]}" -o whole.ccp
	cmp whole.ccp out.ccp
	ccp-run -n "$bad" "${options[@]}" --history whole.csv -o /dev/null
	diff <(cut -d, -f1-4 whole.csv) <(cut -d, -f1-4 out.csv)
	run -3 ccp-loop -n 50 --strict -i first.ccp -o out.ccp "${STAGES/solve/solve --max-iter 3 --tol 1e-3}"
	cmp whole.ccp out.ccp
}

@test "a stage that spoils its frame costs only that lap" {
	cat > spoil.py <<- 'EOF'
		import sys, ccp_frame
		for frame in ccp_frame.read(sys.stdin.buffer):
		    if frame.step == 6:
		        frame.tables["bodies"]["velocity"] = frame.tables["bodies"]["velocity"] * float("nan")
		    ccp_frame.write(sys.stdout.buffer, frame)
	EOF
	ball > first.ccp
	for end in '-n 9' '-n 6' --until-rest; do
		# shellcheck disable=SC2086 # two words
		run -1 ccp-loop $end -i first.ccp -o out.ccp "$STAGES | $PYTHON spoil.py"
		has_steps out.ccp 5
		rm out.ccp
	done
}

@test "a failed run does not replace its input, and says so if it cannot keep its step" {
	doomed | tee before.ccp > first.ccp
	run -1 ccp-run -n 50 --every 3 -i first.ccp -o first.ccp
	cmp before.ccp first.ccp
	TMPDIR=absent refused 1 "step 20 is lost too: cannot write" ccp-run -n 50 -i first.ccp -o out.ccp
	run -1 drive loop -n 50 -i first.ccp -o /dev/full
	[[ ${lines[-1]} == "ccp-loop: step 20 is lost too: cannot write /dev/full"* ]]
	TMPDIR=absent ccp-run -n 20 -i first.ccp -o out.ccp
}

@test "a run that never came to rest says so, and fails under --strict, even when resumed" {
	ball > first.ccp
	for driver in run loop; do
		refused 0 "warning: the bodies had not come to rest by step 9" \
			drive $driver --until-rest -n 9 -i first.ccp -o out.ccp
		refused 3 "had not come to rest" drive $driver --until-rest --until 0.02 --strict -i first.ccp -o out.ccp
		has_steps out.ccp 8
		refused 3 "had not come to rest" drive $driver --until-rest --until 0.02 --strict -i first.ccp -o out.ccp --resume
		run -0 drive $driver --until-rest --until 9 --strict -i first.ccp -o out.ccp
		[[ -z $output ]]
	done
}

@test "an inlet that fell short fails under --strict, in the run that it was open in" {
	cat > full.yaml <<- 'EOF'
		time_step: 0.01
		gravity: [0, 0, 0]
		inlets:
		  - {name: feed, sphere: {radius: 1}, mass: 1, rate: 50, until: 0.1, region: {min: [0, 0, 0], max: [2, 2, 2]}}
	EOF
	ccp-init full.yaml > first.ccp
	said="inlet 'feed' had no room: by time 0.1 it placed 1 bodies, and 4 more were due"
	for driver in run loop; do
		refused 0 "warning: $said" drive $driver -n 30 -i first.ccp -o out.ccp
		refused 3 "$said" drive $driver -n 30 --strict -i first.ccp -o out.ccp
		refused 3 "$said" drive $driver -n 40 --strict -i first.ccp -o out.ccp --resume
		has_steps out.ccp 40
		drive $driver -n 5 --strict -i out.ccp -o later.ccp
	done
	ccp-run -n 9 -i first.ccp | ccp-collide | ccp-assemble | ccp-solve > solved.ccp
	refused 3 "$said" ccp-integrate --strict -i solved.ccp -o out.ccp
}
