#!/usr/bin/env bats
# No command destroys what it did not make.
# shellcheck disable=SC2016 # scripts expand their own variables

load helpers
load runs

# spares FILE STATUS TEXT SCRIPT: the script is refused, and leaves the file and its folder as they were.
spares() {
	local before
	before=$(cksum "$1" && ls -A -I 'separate-stderr-*')
	refused "$2" "$3" bash -o pipefail -c "$4"
	[[ $(cksum "$1" && ls -A -I 'separate-stderr-*') == "$before" ]]
}

make_run() {
	bed | ccp-run -n 24 --every 8 -o run.ccp
}

@test "a table, a picture or a history never replaces the frames that it is of, by any name" {
	make_run
	ln -s run.ccp soft.png
	ln run.ccp hard.png
	mkdir inner
	for tool in 'ccp-stats -o' 'ccp-export --to csv -o' 'ccp-export --to vtkhdf -o' 'ccp-render -o' \
		'ccp-frames --hash -o' 'ccp-run -n 1 -o new.ccp --history' 'ccp-solve -o new.ccp --history'; do
		spares run.ccp 2 "soft.png is an input" "$tool soft.png -i run.ccp"
		spares run.ccp 2 "hard.png is an input" "$tool inner/../hard.png < soft.png"
		spares run.ccp 2 "may be what feeds this pipe" "$tool soft.png < <(cat run.ccp)"
	done
	bed > other.ccp
	spares run.ccp 2 "is an input" "ccp-stats other.ccp run.ccp -o run.ccp"
	spares run.ccp 2 "is an input" "ccp-diff other.ccp run.ccp -o run.ccp"
	spares run.ccp 2 "is an input" "ccp-solve -i other.ccp --history h.csv --reference run.ccp -o run.ccp"
	spares run.ccp 2 "is an input" "ccp-solve -i other.ccp --history run.ccp --reference run.ccp -o new.ccp"
	for redirection in '>> soft.png' '1<> hard.png' '-o /dev/fd/7 7>> run.ccp'; do
		spares run.ccp 2 "redirected into an input" "ccp-stats run.ccp $redirection"
	done
	spares run.ccp 2 "redirected into an input" "ccp-run -n 1 -i run.ccp 1<> run.ccp"
	spares run.ccp 2 "may be what feeds this pipe" "ccp-stats >> run.ccp < <(cat run.ccp)"
}

@test "frames never replace a scene, a file that it names, or a table that is imported" {
	printf 'x,y,z,radius\n0,0,1,0.1\n' > bodies.csv
	printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' > floor.obj
	printf '%s\n' 'time_step: 0.01' 'materials: {m: {density: 1}}' 'bodies: [{file: bodies.csv}]' \
		'walls: [{mesh: {file: floor.obj}}]' > scene.yaml
	ball > ball.ccp
	for file in scene.yaml bodies.csv floor.obj; do
		ln $file "${file%.*}"
		for tool in ccp-init 'ccp-edit -i ball.ccp --add' 'ccp-init --inputs'; do
			spares $file 2 "${file%.*} is an input" "$tool scene.yaml -o ${file%.*}"
			spares $file 2 "redirected into an input" "$tool scene.yaml >> $file"
		done
		spares $file 2 "ending of another format" "ccp-run -n 1 -o $file < <(ccp-init scene.yaml)"
	done
	spares scene.yaml 2 "is an input" "ccp-init - -o scene < scene.yaml"
	spares bodies.csv 2 "is an input" "ccp-import bodies.csv -o bodies"
}

@test "a run is not replaced by its continuation, even through a pipe, but may be appended to" {
	make_run
	for tool in 'ccp-run -n 8' "ccp-loop -n 8 '$STAGES'" ccp-collide; do
		for input in '-i run.ccp' '< run.ccp' '< <(cat run.ccp)' '< <(ccp-frames --step 16 run.ccp)' \
			'< <(ccp-edit --last --stop glass.friction=0 -i run.ccp | ccp-collide)'; do
			spares run.ccp 2 "earlier frames would be lost" "$tool -o run.ccp $input"
		done
	done
	# shellcheck disable=SC2094 # the input is read to its end first
	ccp-run -n 8 -i run.ccp >> run.ccp
	has_steps run.ccp 8 16 24 32
	head -c -1 run.ccp > torn.ccp
	spares torn.ccp 1 "does not end with a whole frame" "ccp-run -n 8 -i run.ccp >> torn.ccp"
	bed s=2 | ccp-run -n 16 | ccp-run -n 1 -o run.ccp
	has_steps run.ccp 17
}

@test "one frame advances in place, and ccp-edit and ccp-frames rewrite any number, or nothing" {
	make_run
	bed > one.ccp
	ccp-run -n 6 -i one.ccp -o one.ccp
	ccp-loop -n 1 -i one.ccp -o one.ccp "$STAGES"
	for stage in collide assemble solve integrate; do ccp-$stage -i one.ccp -o one.ccp; done
	ccp-frames --first run.ccp | cmp - <(ccp-frames --last one.ccp)
	ccp-edit -i run.ccp -o run.ccp --stop
	ccp-frames run.ccp one.ccp -o run.ccp
	has_steps run.ccp 8 16 24 8
	truncate -s -1 run.ccp
	for tool in ccp-frames 'ccp-edit --stop' 'ccp-edit --last'; do
		spares run.ccp 1 truncated "$tool -i run.ccp -o run.ccp"
		spares run.ccp 1 truncated "$tool -o run.ccp < <(cat run.ccp)"
	done
}

@test "a second writer is refused, before the file exists and after, until the first has died" {
	ball > first.ccp
	ln -s out.ccp link.ccp
	mkfifo input
	ccp-frames -i input -o out.ccp 3>&- &
	exec 7> input
	refused 1 "another command is writing it" ccp-run -n 1 -i first.ccp -o link.ccp
	ccp-run -n 1 -i first.ccp -o beside.ccp
	cat first.ccp >&7
	await test -s out.ccp
	ln out.ccp hard.ccp
	for second in 'ccp-run -n 1 -i first.ccp -o out.ccp' 'ccp-run -n 1 -i first.ccp -o out.ccp --resume' \
		'ccp-stats first.ccp -o hard.ccp' 'ccp-run -n 1 -i first.ccp >> out.ccp' 'ccp-stats first.ccp >> out.ccp'; do
		spares out.ccp 1 "another command is writing it" "$second"
	done
	kill -KILL $!
	wait $! || true
	ccp-run -n 1 -i first.ccp -o link.ccp
	has_steps out.ccp 1
}

@test "writers that take turns, or append lines, share a file, but two outputs of one command do not" {
	ball > first.ccp
	{ ccp-run -n 1 -i first.ccp && ccp-run -n 2 -i first.ccp; } > out.ccp
	has_steps out.ccp 1 2
	seq 20 | xargs -P 20 -I {} sh -c 'ccp-frames --hash first.ccp >> hashes'
	[[ $(wc -l < hashes) -eq 20 ]]
	ln -s new.ccp link
	spares out.ccp 2 "are one file" "ccp-run -n 1 -i first.ccp -o new.ccp --history link"
	spares out.ccp 2 "are one file" "ccp-run -n 1 -i first.ccp --history - | cat"
}

@test "a table that is being appended to is not replaced, and a closed stream takes no file's place" {
	ball > first.ccp
	mkfifo input
	ccp-stats -i input >> table.csv 3>&- &
	exec 7> input
	spares table.csv 1 "another command is writing it" "ccp-stats first.ccp -o table.csv"
	cat first.ccp >&7
	exec 7>&-
	wait $!
	ccp-run -n 2 --until-rest -i first.ccp > out.ccp 2>&-
	has_steps out.ccp 2
}

@test "outputs follow links to files that are yet to be made" {
	ball > first.ccp
	mkdir -p deep/er scratch
	ln -s ../../scratch/run.ccp deep/er/second
	ln -s "$PWD/deep/er/second" deep/first
	ccp-run -n 2 -i first.ccp -o deep/first
	ccp-run -n 3 -i first.ccp -o deep/first --resume
	[[ -L deep/first && -L deep/er/second ]]
	has_steps scratch/run.ccp 3
}

@test "an output that cannot be written is refused before any input is read" {
	ln -s absent/out.png dangling.png
	ln -s circle.png circle.png
	mkdir folder.png
	for name in absent/out.png dangling.png circle.png folder.png "$(printf %0300d 0).png"; do
		for tool in 'ccp-run -n 1 -o' 'ccp-run -n 1 -o out.ccp --history' 'ccp-solve -o out.ccp --history' \
			'ccp-stats -o' 'ccp-export --to xyz -o' 'ccp-render -o' 'ccp-edit -o' 'ccp-import -o' 'ccp-diff - a -o'; do
			# shellcheck disable=SC2086 # several words
			refused 1 "cannot write $name" $tool "$name" < /dev/null
		done
	done
}

@test "frames are synced with their name, at a bounded rate and at the end" {
	not_sanitized "LeakSanitizer does not work under strace"
	strace -o /dev/null true || skip "processes cannot be traced here"
	ball > first.ccp
	SECONDS=0
	strace -o calls -y -e trace=write,fsync,fdatasync ccp-run -n 300 --every 1 -i first.ccp -o out.ccp
	(($(grep -c ^fdatasync calls) <= SECONDS + 2))
	grep -F "<$PWD>" calls | grep ^fsync
	[[ $(grep -v '^fsync' calls | tail -n 2) == fdatasync* ]]
	# The last frame for a long while does not wait for the next.
	strace -o calls -e trace=write,fdatasync ccp-loop -n 3 --every 2 -i <(ccp-run -n 1 -i first.ccp) -o new.ccp \
		"$PYTHON -c '
import sys, time, ccp_frame
for frame in ccp_frame.read(sys.stdin.buffer):
    time.sleep(1.1 * (frame.step == 2))
    ccp_frame.write(sys.stdout.buffer, frame)' | $STAGES"
	(($(grep -c ^fdatasync calls) >= 2))
}
