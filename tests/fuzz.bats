#!/usr/bin/env bats
# The fuzz targets without libFuzzer, and what fuzzing has found.

load helpers
load frames

@test "every fuzz target takes its seeds, and every reader's tool accepts them" {
	"$ROOT/tests/fuzz/seeds" .
	cd files
	for folder in ../seeds/*; do
		"$BUILD/tests/replay" "${folder##*/}" "$folder"/*
	done
	ccp-frames --verify ../seeds/frame/*
	for file in ../seeds/{csv,dump,data,xyz}/*; do
		ccp-import --radius 1 "$file" > out.ccp
	done
	for file in ../seeds/{stl,obj,sieve}/*; do
		cp "$file" input
		ccp-init "of-$([[ $file == *sieve* ]] && echo sieve || echo wall).yaml" > out.ccp
	done
}

@test "the frame target carries a changed value past the checksums" {
	ccp-init ramp --compress none | sed 's/slope/slide/' > changed.ccp
	refused 1 'fails its checksum' ccp-export --table walls changed.ccp
	"$BUILD/tests/replay" seal changed.ccp | ccp-export --table walls | grep slide
}

@test "the scene target opens no file outside its working folder" {
	mkfifo pipe
	mkdir inner
	cd inner
	for path in ../pipe "$BATS_TEST_TMPDIR/pipe"; do
		echo "{time_step: 1, bodies: [{file: $path}]}" > scene.yaml
		timeout 20 "$BUILD/tests/replay" scene scene.yaml
	done
}

@test "moments that no solid has blow up with a message, and the last good frame stays" {
	echo '{time_step: 0.01, bodies: [{box: {size: [1, 2, 3]}, mass: 1, angular_velocity: [30, 20, 10]}]}' > box.yaml
	ccp-init box.yaml -o box.ccp
	py <<- 'EOF'
		[frame] = load("box.ccp")
		frame.tables["shapes"]["inertia"] = np.array([[1e-30, 1, 2]])
		save("needle.ccp", frame)
	EOF
	for device in cpu $([[ -f $BUILD/lib/ccp-cuda-host.so ]] && echo cuda-host); do
		cp box.ccp out.ccp
		refused 1 'step 1: body 0 (body) has blown up' ccp-run -n 1 --device "$device" -i needle.ccp -o out.ccp
		cmp box.ccp out.ccp
	done
}

@test "a part or a vertex whose squares overflow is refused" {
	echo '{time_step: 0.01, bodies: [{cylinder: {radius: 1, length: 1}, mass: 1},
		{hull: {points: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}, mass: 1}]}' > pair.yaml
	ccp-init pair.yaml -o pair.ccp
	py <<- 'EOF'
		for table, column in ("parts", "size"), ("vertices", "position"):
		    [frame] = load("pair.ccp")
		    frame.tables[table][column] = frame.tables[table][column] * 1e170
		    save(f"{table}.ccp", frame)
	EOF
	refused 1 'row 0 of table parts describes no shape' ccp-run -n 1 -i parts.ccp -o out.ccp
	refused 1 'row 0 of table vertices describes no shape' ccp-run -n 1 -i vertices.ccp -o out.ccp
}

@test "a reach that overflows finds every other body, and none that does not exist" {
	echo '{time_step: 1, gravity: [0, 0, 0], bodies: [{sphere: {radius: 1}, mass: 1},
		{sphere: {radius: 1}, mass: 1, position: [3, 0, 0]}, {sphere: {radius: 1}, mass: 1, position: [0, 3, 0]}]}' > three.yaml
	ccp-init three.yaml -o three.ccp
	py <<- 'EOF'
		for name, radius in ("vast", 1e50), ("too-vast", 3e180):
		    [frame] = load("three.ccp")
		    frame.tables["bodies"]["radius"] = np.where(frame.tables["bodies"]["id"] == 0, radius, 1)
		    save(f"{name}.ccp", frame)
	EOF
	refused 1 'is too large' ccp-collide -i too-vast.ccp -o out.ccp
	for device in cpu $([[ -f $BUILD/lib/ccp-cuda-host.so ]] && echo cuda-host); do
		ccp-collide --device "$device" -i vast.ccp -o out.ccp
		py <<< 'assert len(load("out.ccp")[0].tables["contacts"]["gap"]) >= 2'
	done
}
