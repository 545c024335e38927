load helpers
load frames

# on_terminal COMMAND: runs it with a terminal for its input and output.
on_terminal() {
	script --quiet --return --command "$1" /dev/null < /dev/null
}

@test "frames neither go to a terminal nor come from one, but text may" {
	py 'save("in.ccp", spheres(1))'
	run -2 on_terminal "ccp-frames --last in.ccp"
	[[ $output == "ccp-frames: frames are binary"* && ${#lines[@]} -eq 1 ]]
	run -2 on_terminal "ccp-stats"
	[[ $output == *"do not come from a terminal"* ]]
	run -0 on_terminal "ccp-frames in.ccp"
	[[ $output == index,* ]]
}

@test "a failure before the first whole frame leaves an existing -o as it was" {
	py 'save("in.ccp", scattered(1, 400))'
	head -c -1 in.ccp > torn.ccp
	echo precious > out
	for tool in ccp-frames ccp-stats ccp-export; do
		refused 1 truncated $tool -i torn.ccp -o out
		refused 1 "cannot read" $tool -i absent.ccp -o out
	done
	refused 1 "cannot write out" bash -c 'ulimit -f 1; exec ccp-frames in.ccp -o out'
	[[ $(< out) == precious && -z $(find . -name '.ccp-*') ]]
	refused 1 "cannot write absent/out" ccp-frames in.ccp -o absent/out
}

@test "-o may name the input, keeps its mode, and writes through a link" {
	py 'save("in.ccp", *(scattered(step, 400) for step in range(3)))'
	ccp-frames --hash in.ccp > before
	size=$(wc -c < in.ccp)
	chmod 640 in.ccp
	ln -s in.ccp link.ccp
	ccp-frames -i in.ccp -o link.ccp
	ccp-frames --hash in.ccp | cmp - before
	[[ -L link.ccp && $(stat -c %a in.ccp) == 640 && $(wc -c < in.ccp) -lt $size ]]
}

@test "a full disk leaves only whole frames" {
	py 'save("in.ccp", *(scattered(step, 100) for step in range(4)))'
	limit=$(($(wc -c < in.ccp) * 5 / 8 / 1024))
	copy="ulimit -f $limit; exec ccp-frames --compress none in.ccp"
	refused 1 "cannot write named.ccp" bash -c "$copy -o named.ccp"
	refused 1 "cannot write standard output" bash -c "$copy > redirected.ccp"
	ccp-frames --first --compress none in.ccp > appended.ccp
	refused 1 "cannot write standard output" bash -c "$copy >> appended.ccp"
	ccp-frames --verify named.ccp redirected.ccp appended.ccp
	[[ $(steps named.ccp redirected.ccp appended.ccp) == "0 1 0 1 0 0" ]]
	refused 1 "No space left" ccp-frames in.ccp -o /dev/full
}

@test "a full disk does not harm an input that -o names" {
	py 'save("in.ccp", *(scattered(step, 100) for step in range(4)))'
	cp in.ccp before.ccp
	refused 1 "cannot write in.ccp" bash -c 'ulimit -f 60; exec ccp-frames in.ccp -o in.ccp'
	cmp in.ccp before.ccp
}
