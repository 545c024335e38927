#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # text that must not expand; bats sets stderr

load helpers
load runs

step() {
	"$ROOT/pipelines/step" "$@"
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
	run -0 "$ROOT/pipelines/demo" count=100 seed="$SEED"
	[[ $output =~ ([0-9.]+)'% of their weight' ]]
	holds "95 < ${BASH_REMATCH[1]} < 105"
	"$PYTHON" -c 'from PIL import Image; [Image.open(n).load() for n in ("demo.png", "demo-plot.png")]'
}

@test "the demo replaces its own pictures, and nobody else's" {
	echo mine | tee demo.csv > demo-plot.png
	refused 1 'demo-plot.png is in the way' "$ROOT/pipelines/demo" count=5
	[[ $(< demo-plot.png) == mine ]]
	rm demo-plot.png
	"$ROOT/pipelines/demo" count=5
	cp demo.png first.png
	"$ROOT/pipelines/demo" count=6
	run -1 cmp -s demo.png first.png
}

@test "step keeps the history of every step, and not in its input" {
	bed | tee kept > first.ccp
	step -n 30 --history shell.csv < first.ccp > /dev/null
	ccp-run -n 30 --history fused.csv < first.ccp > /dev/null
	cmp <(cut -d , -f 1-4 shell.csv) <(cut -d , -f 1-4 fused.csv)
	(($(column step < shell.csv | sort -u | wc -l) > 1))
	ln -s first.ccp link
	refused 1 'also an input' step -n 1 --history=link < first.ccp
	cmp kept first.ccp
}

@test "step writes its last whole step after a hang-up" {
	ball > first.ccp
	"$ROOT/pipelines/step" -n 100000 --history rows.csv < first.ccp > out.ccp &
	until [[ -s rows.csv ]]; do kill -0 $! && sleep 0.02; done
	kill -HUP $!
	wait $! || (($? == 129))
	ccp-run -n "$(ccp-stats out.ccp | column step)" < first.ccp | ccp-diff - out.ccp
}
