load helpers
load physics

@test "a stage out of order names the one to run first" {
	ccp-init ramp -o start.ccp
	ccp-collide -i start.ccp -o collided.ccp
	ccp-assemble -i collided.ccp -o assembled.ccp
	ccp-solve -i assembled.ccp | ccp-integrate -o next.ccp
	for tool in ccp-assemble ccp-solve ccp-integrate; do
		for frame in start.ccp next.ccp; do
			refused 1 'this frame has no contacts: run ccp-collide first' "$tool" -i $frame
		done
	done
	refused 1 'run ccp-assemble first' ccp-solve -i collided.ccp
	refused 1 'run ccp-assemble first' ccp-integrate -i collided.ccp
	refused 1 'run ccp-solve first' ccp-integrate -i assembled.ccp
}

@test "a stage treats each frame of a stream as if it came alone" {
	ccp-init ramp -o a.ccp
	ccp-init sediment count=50 | ccp-run -n 100 -o b.ccp
	step() {
		ccp-collide | ccp-assemble | ccp-solve | ccp-integrate --compress none
	}
	for frame in b a b; do
		step < $frame.ccp
	done > alone.ccp
	cat b.ccp a.ccp b.ccp | step | cmp - alone.ccp
}

@test "every stage refuses an empty input" {
	for tool in ccp-collide ccp-assemble ccp-solve ccp-integrate; do
		refused 1 'no frame' "$tool" < /dev/null
	done
}

@test "a stage does not append to its own input" {
	ccp-init ramp | tee before.ccp > in.ccp
	refused 2 'redirected into an input' bash -c 'ccp-collide < in.ccp >> in.ccp'
	cmp before.ccp in.ccp
}

@test "a state that blows up stops the run at its step and body, and earlier frames are kept" {
	physics <<-'END'
		from frames import save
		save("in.ccp", scene(lattice(1, 2, 1, 5), 1, h=1, id=[3, 7], velocity=[[0, 0, 0], [3e99, 0, 0]]))
	END
	refused 1 'step 4: body 7 ' ccp-run -n 9 --every 1 -i in.ccp -o run.ccp
	refused 1 'step 4: body 7 ' ccp-loop -n 9 --every 1 -i in.ccp -o loop.ccp \
		'ccp-collide | ccp-assemble | ccp-solve | ccp-integrate'
	for file in run.ccp loop.ccp; do
		[[ $(ccp-stats -i $file | column step | xargs) == '1 2 3' ]]
	done
}
