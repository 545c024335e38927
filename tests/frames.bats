load helpers
load frames

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	py 'save("run.ccp", *(scattered(step) for step in (3, 4, 5, 6, 8, 9)))'
	head -c -100 run.ccp > torn.ccp
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	set -o pipefail
	cp "$BATS_FILE_TMPDIR"/*.ccp .
}

@test "with no option, frames are listed" {
	py 'save("a.ccp", spheres(2)); f = scattered(6); f.stage = 1; save("b.ccp", f, level=3)'
	ccp-frames a.ccp b.ccp > list.csv
	diff list.csv - <<-END
		index,step,time,stage,bodies,contacts,stored_bytes
		1,0,0,start,2,0,$(wc -c < a.ccp)
		2,6,1.5,collided,40,120,$(wc -c < b.ccp)
	END
}

@test "selections go by step, and --first and --last choose among the matches" {
	selects() {
		[[ $(ccp-frames "${@:2}" run.ccp | steps) == "$1" ]]
	}
	selects 3 --first
	selects 9 --last
	selects "3 9" --first --last
	selects "4 6 8" --every 2
	selects 5 --step 5
	selects 4 --every 2 --first
	selects 8 --every 2 --last
	selects 5 --step 5 --first --last
	selects 3 --first --verify
}

@test "a selection that matches nothing is an error, and leaves -o alone" {
	echo precious > out
	refused 1 "no frame matches" ccp-frames --step 0 run.ccp -o out
	refused 1 "no frame matches" ccp-frames --every 7 --last --hash run.ccp
	refused 2 "at least 1" ccp-frames --every 0 run.ccp
	[[ $(< out) == precious ]]
}

@test "--verify is silent on a good file, and reads to the end" {
	run -0 ccp-frames --verify run.ccp
	[[ -z $output ]]
	refused 1 "torn.ccp, frame 6: truncated" ccp-frames --verify run.ccp torn.ccp
	ccp-frames --first torn.ccp -o first.ccp
	refused 1 truncated ccp-frames --first --verify torn.ccp -o first.ccp
}

@test "--hash gives a line a frame, and combines with a selection" {
	ccp-frames --hash run.ccp > hashes
	[[ $(sort -u hashes | grep -cxE '[0-9a-f]{16}') -eq 6 ]]
	ccp-frames --hash --last run.ccp | cmp - <(tail -n 1 hashes)
	ccp-frames --step 4 run.ccp | ccp-frames --hash | cmp - <(sed -n 2p hashes)
}

@test "the whole frames of a torn file are recovered, with a failure" {
	refused 1 "frame 6: truncated" ccp-frames torn.ccp -o whole.ccp
	ccp-frames --hash whole.ccp | cmp - <(ccp-frames --hash run.ccp | head -n 5)
	refused 1 "frame 6: truncated" ccp-frames --last torn.ccp -o last.ccp
	[[ $(steps last.ccp) == 8 ]]
	head -c 4096 /dev/zero >> whole.ccp
	refused 1 "frame 6: not a ccp frame" ccp-frames --last whole.ccp -o again.ccp
	cmp last.ccp again.ccp
}

@test "-o naming a torn input leaves it as it was" {
	ln -s torn.ccp link.ccp
	refused 1 truncated ccp-frames --last torn.ccp -o torn.ccp
	refused 1 truncated ccp-frames -i torn.ccp -o link.ccp
	refused 1 truncated ccp-frames run.ccp torn.ccp -o torn.ccp
	refused 1 truncated bash -c 'ccp-frames --every 2 -o torn.ccp < torn.ccp'
	cmp torn.ccp "$BATS_FILE_TMPDIR/torn.ccp"
	[[ -z $(find . -name '.ccp-*') ]]
}

@test "-o may name a later input" {
	ccp-frames --last run.ccp -o last.ccp
	ccp-frames --every 3 last.ccp run.ccp -o run.ccp
	[[ $(steps run.ccp) == "9 3 6 9" ]]
}

@test "output appended to an input is refused" {
	refused 2 "into an input file" bash -c 'ulimit -f 2000; ccp-frames --every 1 run.ccp >> run.ccp'
	cmp run.ccp "$BATS_FILE_TMPDIR/run.ccp"
}

@test "CCP_COMPRESS alone does not turn a listing into a copy" {
	[[ $(CCP_COMPRESS=3 steps run.ccp) == "3 4 5 6 8 9" ]]
}
