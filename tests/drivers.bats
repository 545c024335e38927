#!/usr/bin/env bats
# What ccp-run and ccp-loop share: the schedule, the output, and the end of a run.
# shellcheck disable=SC2154 # bats sets stderr

load helpers
load runs

@test "a shell loop, ccp-loop, ccp-run, a restart and any thread count give the same bytes" {
	bed > first.ccp
	cp first.ccp now.ccp
	for step in {1..24}; do
		ccp-collide -i now.ccp | ccp-assemble | ccp-solve | ccp-integrate -o now.ccp
		((step % 8)) || cat now.ccp >> expected.ccp
	done
	holds "$(ccp-stats < now.ccp | column active_contacts) > 10"
	for driver in run loop; do
		for threads in 1 2 3; do
			drive $driver -n 24 --every 8 --threads $threads < first.ccp > out.ccp
			cmp expected.ccp out.ccp
		done
		drive $driver -n 11 < first.ccp | drive $driver -n 13 > restarted.ccp
		cmp now.ccp restarted.ccp
	done
}

@test "the drivers agree on pipes and at a given level of compression" {
	bed > first.ccp
	for how in auto none 5; do
		cmp <(drive run -n 3 --compress $how < first.ccp) <(drive loop -n 3 --compress $how < first.ccp)
	done
}

@test "steps count from the input's last frame, and --every goes by step number" {
	ball > first.ccp
	ccp-run -n 4 --every 2 < first.ccp > input.ccp
	for driver in run loop; do
		drive $driver -n 9 --every 4 < input.ccp > out.ccp
		has_steps out.ccp 8 12 13
		drive $driver -n 8 --every 4 < input.ccp > out.ccp
		has_steps out.ccp 8 12
		drive $driver -n 3 < input.ccp > out.ccp
		has_steps out.ccp 7
	done
}

@test "--until allows for rounding in the clock, but for no more" {
	ball > first.ccp
	for driver in run loop; do
		drive $driver --until 0.6 < first.ccp > out.ccp
		has_steps out.ccp 240
	done
	ccp-run --until 0.600000001 < first.ccp > out.ccp
	has_steps out.ccp 241
	for h in 1e-1 1e-9; do
		ball h=$h g=0 | ccp-run --until "1000${h#1}" > out.ccp
		has_steps out.ccp 1000
	done
}

@test "the first limit that is met ends the run" {
	ball > first.ccp
	ccp-run -n 5 --until 1 --until-rest < first.ccp > out.ccp
	has_steps out.ccp 5
	ccp-run -n 50 --until 0.01 --until-rest < first.ccp > out.ccp
	has_steps out.ccp 4
}

@test "a run with no end, or no step to take, is refused and keeps the output file" {
	ball | ccp-run -n 4 > first.ccp
	echo precious > out
	for driver in run loop; do
		refused 2 "say when to stop" drive $driver -i first.ccp -o out
		refused 2 "at least 1" drive $driver -n 0 -i first.ccp -o out
		refused 2 "at least 1" drive $driver -n 1 --every 0 -i first.ccp -o out
		refused 2 "needs --until-rest" drive $driver -n 1 --rest-speed 1 -i first.ccp -o out
		refused 1 "already at time 0.01" drive $driver --until 0.01 -i first.ccp -o out
		refused 1 "holds no frame" drive $driver -n 1 -i /dev/null -o out
		refused 1 "cannot write missing/out" drive $driver -n 1e12 -i first.ccp -o missing/out
	done
	[[ $(< out) == precious ]]
}

@test "a ball thrown up is at rest only once it lies on the floor, at any scale" {
	# It is exactly still at step 40, the top of its flight, and lands at 0.1 + sqrt(0.05) s.
	for size in 1e-4 1 1e3; do
		for driver in run loop; do
			ball up=1 size=$size | drive $driver --until-rest -n 1000 > out.ccp
			holds "0.32 < $(ccp-stats < out.ccp | column time) < 0.35"
			holds "abs($(ccp-export --to csv < out.ccp | column z) / $size - 0.1) < 1e-3"
		done
	done
}

@test "a falling ball is not at rest however high --rest-speed is" {
	ball | ccp-run --until-rest --rest-speed 100 -n 1000 > out.ccp
	holds "0.19 < $(ccp-stats < out.ccp | column time) < 0.23"
}

@test "without gravity, rest goes by speed alone" {
	ball g=0 up=0.01 > first.ccp
	ccp-run --until-rest -n 20 < first.ccp > out.ccp
	has_steps out.ccp 20
	ccp-run --until-rest --rest-speed 0.02 -n 20 < first.ccp > out.ccp
	has_steps out.ccp 1
	ball g=0 up=1e-5 | ccp-run --until-rest -n 20 > out.ccp
	has_steps out.ccp 1
}

@test "under --strict the status is 3, and the frames before the failure stay" {
	bed > first.ccp
	strict=(--strict --max-iter 1 --tol 1e-12)
	refused 3 "" ccp-run -n 50 --every 1 -i first.ccp -o run.ccp "${strict[@]}"
	refused 3 "ccp-solve" ccp-loop -n 50 --every 1 -i first.ccp -o loop.ccp \
		"ccp-collide | ccp-assemble | ccp-solve ${strict[*]} | ccp-integrate"
	ccp-frames --verify run.ccp
	cmp run.ccp loop.ccp
}

@test "-o may name the input, which a failure leaves as it was" {
	bed > first.ccp
	cp first.ccp state.ccp
	run -3 ccp-run -n 50 --every 1 --strict --max-iter 1 --tol 1e-12 -i state.ccp -o state.ccp
	cmp first.ccp state.ccp
	ccp-run -n 2 -i state.ccp -o state.ccp
	drive loop -n 2 --every 1 -i state.ccp -o state.ccp
	has_steps state.ccp 3 4
}

@test "progress appears on a terminal, and nowhere else" {
	ball > first.ccp
	script -qec 'ccp-run -n 5 -i first.ccp -o out.ccp' /dev/null > screen
	grep -E 'step 1, time 0.0025, .* steps/s, 0:00:[0-9]+ left' screen
	script -qec "ccp-loop --until-rest -i first.ccp -o out.ccp '$STAGES'" /dev/null > screen
	grep 'steps/s, waiting for rest' screen
	for driver in run loop; do
		run -0 drive $driver -n 5 -i first.ccp -o out.ccp
		[[ -z $output ]]
	done
}

@test "--timing reports on standard error and changes no byte" {
	ball > first.ccp
	run -0 --separate-stderr ccp-run -n 5 --timing -i first.ccp -o timed.ccp
	[[ $stderr == *solve=* ]]
	ccp-run -n 5 -i first.ccp -o plain.ccp
	cmp timed.ccp plain.ccp
}
