#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # text that must not expand; bats sets stderr

load helpers
load runs

step() {
	"$ROOT/pipelines/step" "$@"
}

sweep() {
	"$ROOT/pipelines/sweep" "$@"
}

@test "step gives the bytes of ccp-run, in a file and on a pipe" {
	bed | ccp-run -n 8 --every 4 > first.ccp
	step -n 6 -s apgd < first.ccp > shell.ccp
	ccp-run -n 6 -s apgd < first.ccp > fused.ccp
	cmp shell.ccp fused.ccp
	cmp <(step -n 2 < first.ccp) <(ccp-run -n 2 < first.ccp)
}

@test "step keeps the last whole step when a stage fails, and no temporary file" {
	strict=(--strict --max-iter 0 --tol 1e-12)
	ball height=0.01 > first.ccp
	run -3 ccp-run -n 50 --every 1 -i first.ccp -o all.ccp "${strict[@]}"
	mkdir tmp
	into_file() { TMPDIR=$PWD/tmp step -n 50 "${strict[@]}" < first.ccp > out.ccp; }
	refused 3 "ccp-solve" into_file
	ccp-frames --last all.ccp > expected.ccp
	cmp expected.ccp out.ccp
	rmdir tmp
}

@test "step refuses bad arguments in one line" {
	ball > first.ccp
	refused 2 "expected -n STEPS" step < first.ccp
	refused 2 "expected -n STEPS" step -n 'a[$(touch owned)]' < first.ccp
	refused 2 "ccp-solve: unknown option" step -n 1 --bad < first.ccp
	refused 1 "holds no frame" step -n 1 < /dev/null
	[[ ! -e owned ]]
}

@test "sweep has a row for each case, in order, equal to a run of that case" {
	bed > /dev/null
	run -0 --separate-stderr sweep bed.yaml mu=0.1,0.3 count=20,30 -- -n 20 --every 7
	[[ -z $stderr && ${#lines[@]} -eq 5 ]]
	row=0
	for mu in 0.1 0.3; do
		for count in 20 30; do
			bed mu=$mu count=$count | ccp-run -n 20 | ccp-stats > stats.csv
			[[ ${lines[0]} == "mu,count,$(head -n 1 stats.csv)" ]]
			[[ ${lines[++row]} == "$mu,$count,$(tail -n 1 stats.csv)" ]]
		done
	done
}

@test "a failed case of a sweep is reported and loses no other" {
	bed > /dev/null
	run -1 --separate-stderr sweep -j 1 bed.yaml mu=-1,0.2,-2,0.3 -- -n 2
	[[ $(column mu <<< "$output" | xargs) == '0.2 0.3' && ${#stderr_lines[@]} -eq 2 ]]
	[[ ${stderr_lines[0]} == 'sweep: mu=-1 failed: ccp-init: '*friction* ]]
}

@test "sweep keeps names and values as text" {
	ball > /dev/null
	scene='a "b" $(touch owned) {} '\''.yaml'
	sed 's/\bg\b/time/' ball.yaml > "$scene"
	run -1 --separate-stderr sweep "$scene" 'up=-1/4,-0.5,+1 + 1,$(touch owned),{=die=};x' time=1 \
		-- -n 1 --history '`touch owned` {}.csv'
	[[ ! -e owned && -e '`touch owned` {}.csv' ]]
	[[ ${lines[0]} == up,param_time,step,time,* ]]
	[[ $(column up <<< "$output" | paste -s -d '|') == "'-1/4|-0.5|'+1 + 1" ]]
	[[ ${stderr_lines[0]} == *'up=$(touch owned) time=1 failed'* && ${#stderr_lines[@]} -eq 2 ]]
}

@test "sweep refuses bad arguments in one line" {
	refused 2 "expected SCENE" sweep sediment -- -n 1
	refused 2 "expected NAME=VALUE" sweep sediment mu -- -n 1
	refused 2 "empty value" sweep sediment mu=1,,2 -- -n 1
	refused 2 "given twice" sweep sediment mu=1 mu=2 -- -n 1
	refused 2 "say when" sweep sediment mu=1
	refused 2 "go after --" sweep sediment mu=1 -n 1
}

@test "the scripts have --help, and find the tools in build/bin" {
	mkdir -p checkout/build
	cp -r "$ROOT/pipelines" checkout
	ln -s "$BUILD/bin" checkout/build/bin
	for script in step sweep demo; do
		run -0 checkout/pipelines/$script --help
		[[ $output == "Usage: $script"*Example:* ]]
	done
	ball | PATH=/usr/bin:/bin checkout/pipelines/step -n 1 > out.ccp
	has_steps out.ccp 1
}

@test "the demo shows a bed whose weight the walls carry" {
	run -0 "$ROOT/pipelines/demo" count=100
	[[ $output =~ ([0-9.]+)'% of their weight' ]]
	holds "95 < ${BASH_REMATCH[1]} < 105"
	"$PYTHON" -c 'from PIL import Image; [Image.open(n).load() for n in ("demo.png", "demo-plot.png")]'
}
