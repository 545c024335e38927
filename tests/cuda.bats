# The CUDA back end, as far as it can be shown without a GPU. See also tests/run.

# shellcheck disable=SC2030,SC2031 # each test sets its own environment
load helpers
load physics

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	ccp-init sediment count=1500 | ccp-run -n 70 --compress none -o landing.ccp
	export LANDING=$BATS_FILE_TMPDIR/landing.ccp STEP='ccp-collide | ccp-assemble | ccp-solve | ccp-integrate'
}

on_cuda_host() {
	needs_module cuda-host
	export CCP_COMPRESS=none CCP_SHUFFLE=1
}

@test "cuda-host finds the CPU's contacts to the byte, in any order of its kernels" {
	on_cuda_host
	physics <<-'END'
		from brute_force import turned_walls
		from frames import load, shuffled
		import os
		random = np.random.default_rng(0)
		cloud = random.uniform(-1, 1, (1200, 3))
		sizes = 0.2 * 0.01 ** random.uniform(0, 1, 1200)
		scenes = {
		    "nothing": scene([], 1),
		    "landing": load(os.environ["LANDING"])[0],
		    "a hub": studded(300),
		    "one point": scene(np.zeros((40, 3)), 0.1, id=random.permutation(40)),
		    "a stray": scene([*cloud[1:], [1e30, 0, 0]], sizes),
		    "far away": scene(cloud + 1e9, 0.05),
		    "clusters": scene(cloud * 3.0 ** random.integers(-9, 20, (1200, 1)), 0.001),
		    **{f"speed {speed}": scene(cloud, sizes / 2, turned_walls(random), mu=[0.1, 0.8],
		                               material=np.arange(1200) % 2, angular_velocity=cloud * speed,
		                               velocity=random.normal(0, speed, (1200, 3))) for speed in (1, 10, 100)},
		}
		shuffled(scenes["landing"])
		for seed, (name, frame) in enumerate(scenes.items(), 1):
		    expected = pipe("ccp-collide", frame)
		    assert name == "nothing" or len(contacts(expected).a) > 100, name
		    found = pipe(f"CCP_SHUFFLE={seed} ccp-collide --device cuda-host", frame)
		    assert ccp_frame.encode(found) == ccp_frame.encode(expected), name
	END
}

@test "cuda-host assembles and integrates to the CPU's bytes" {
	on_cuda_host
	for stabilisation in scaled clamped post; do
		ccp-collide -i "$LANDING" | tee collided.ccp | ccp-assemble --stabilisation $stabilisation -o problem.ccp
		ccp-assemble --stabilisation $stabilisation --device cuda-host -i collided.ccp | cmp - problem.ccp
		ccp-solve -i problem.ccp | tee solved.ccp | ccp-integrate -o next.ccp
		ccp-integrate --device cuda-host -i solved.ccp | cmp - next.ccp
	done
}

@test "a converged step on cuda-host moves the bodies as the CPU's does" {
	on_cuda_host
	physics <<-'END'
		pile = frozen_pile()
		pile.tables["bodies"]["radius"] *= 1.01
		for options in (f"--model {m} --stabilisation {s}" for m in MODELS[1:] for s in ("scaled", "post")):
		    expected = advance(pile, 1, f"{options} {TIGHT}")
		    for solver in SOLVERS:
		        found = advance(pile, 1, f"{options} {TIGHT} -s {solver} --strict --device cuda-host")
		        close(motion(found), motion(expected), 1e-4, f"{options} {solver}")
		        shifts = [bodies(frame).position - bodies(pile).position for frame in (found, expected)]
		        close(*shifts, 1e-4, f"{options} {solver}")
	END
}

@test "on cuda-host the drivers, restarts, threads and orders of kernels give the same bytes" {
	on_cuda_host
	export CCP_DEVICE=cuda-host
	ccp-run -n 3 --every 1 -i "$LANDING" -o run.ccp
	CCP_SHUFFLE=2 ccp-loop -n 3 --every 1 --threads 3 -i "$LANDING" "$STEP" | cmp - run.ccp
	ccp-frames --last run.ccp > last.ccp
	CCP_SHUFFLE='' ccp-run -n 2 --threads 1 -i "$LANDING" | ccp-run -n 1 | cmp - last.ccp
	for options in '-s jacobi --stabilisation post' '-s apgd --precision double --model coulomb'; do
		for order in 3 4; do
			# shellcheck disable=SC2086 # several options
			CCP_SHUFFLE=$order ccp-run -n 1 $options --max-iter 30 -i "$LANDING" -o $order.ccp
		done
		cmp 3.ccp 4.ccp
	done
}

@test "users' columns follow their rows while the state stays on the device" {
	on_cuda_host
	physics <<-'END'
		start = advance(poured(), 150)
		# Those that are dropped come back as new contacts, with no tag.
		start.tables["contacts"] = {name: cells[:-12] for name, cells in start.tables["contacts"].items()}
		c = contacts(start)
		start.tables["contacts"]["tag"] = 1 + np.minimum(c.a, c.b) * 1000.0 + np.maximum(c.a, c.b)
		start.tables["bodies"]["twice"] = 2 * start.tables["bodies"]["id"]
		end = advance(start, 9, "--device cuda-host")
		assert np.array_equal(bodies(end).twice, 2 * bodies(end).id)
		assert 20 < np.count_nonzero(contacts(end).tag) < len(contacts(end).tag)
		stepwise = pipe(f"ccp-loop -n 9 --device cuda-host '{SOLVE} | ccp-integrate'", start)
		for other in stepwise, trace(start, 9, "--device cuda-host", every=4)[-1]:
		    assert ccp_frame.encode(other) == ccp_frame.encode(end)
	END
}

@test "on cuda-host a ball comes to rest when it does on the CPU, and a runaway is named" {
	on_cuda_host
	physics <<-'END'
		from frames import save
		ball = scene([0, 0, 0.02], 0.01, [FLOOR])
		steps = [pipe(f"ccp-run --until-rest -n 500 --device {d}", ball).step for d in ("cpu", "cuda-host")]
		assert 40 < steps[0] == steps[1] < 60, steps
		save("wild.ccp", scene([[0, 0, 0], [9e99, 0, 0]], 1, h=1, velocity=[[0, 0, 0], [4e98, 0, 0]]))
	END
	refused 1 'step 3: body 1' ccp-run -n 5 --device cuda-host -i wild.ccp -o out.ccp
	[[ $(ccp-frames out.ccp | column step) == 2 ]]
}

@test "a scene too large for the device is searched box by box, and refused by the other stages" {
	on_cuda_host
	ccp-init sediment count=20000 | ccp-run -n 1 -o large.ccp
	ccp-collide -i large.ccp -o expected.ccp
	export CCP_DEVICE=cuda-host CCP_DEVICE_MEMORY=1
	refused 0 'box by box' ccp-collide -i large.ccp -o found.ccp
	cmp expected.ccp found.ccp
	refused 1 'too little device memory' ccp-run -n 1 -i large.ccp
	refused 1 'too little device memory' ccp-assemble -i expected.ccp
	CCP_DEVICE_MEMORY=lots refused 2 'CCP_DEVICE_MEMORY must be' ccp-collide -i large.ccp
}

@test "memory that runs out at any point of a step is reported in one line" {
	on_cuda_host
	ccp-init sediment count=6000 | ccp-run -n 75 -o large.ccp
	refusals=0
	for ((mebibytes = 1; mebibytes < 20; mebibytes++)); do
		run --separate-stderr env CCP_DEVICE_MEMORY=$mebibytes ccp-run -n 1 --device cuda-host -i large.ccp -o out.ccp
		((status != 0)) || break
		# shellcheck disable=SC2154 # run sets these
		[[ $status == 1 && ${#stderr_lines[@]} == 1 && $stderr == *'too little device memory'* && ! -e out.ccp ]]
		refusals=$((refusals + 1))
	done
	((refusals >= 3 && status == 0))
}

@test "without a GPU, cuda fails and says why, and auto says once that it takes the CPU" {
	export CUDA_VISIBLE_DEVICES=-1
	why='no such module'
	[[ ! -f $BUILD/lib/ccp-cuda.so ]] || why='no GPU'
	for tool in ccp-collide ccp-assemble ccp-solve ccp-integrate; do
		refused 1 "$why" "$tool" --device cuda -i "$LANDING"
	done
	CCP_DEVICE=cuda refused 1 "$why" ccp-run -n 1 -i "$LANDING"
	refused 1 "$why" ccp-loop -n 1 --device cuda -i "$LANDING" "$STEP"
	ccp-run -n 2 -i "$LANDING" -o expected.ccp
	refused 0 'using the CPU' ccp-run -n 2 --device auto -i "$LANDING" -o run.ccp
	refused 0 'using the CPU' ccp-loop -n 2 --device auto -i "$LANDING" -o loop.ccp "$STEP"
	cmp expected.ccp run.ccp
	cmp expected.ccp loop.ccp
}

@test "a driver that is too old is named as such" {
	needs_module cuda
	echo 'int cuDriverGetVersion(int *version) { *version = 11040; return 0; }' > old.c
	cc -shared -fPIC old.c -o libcuda.so.1
	LD_LIBRARY_PATH=$PWD refused 1 'driver is too old: it has CUDA 11.4' ccp-collide --device cuda -i "$LANDING"
}

@test "nvcc had no warning, and ptxas no spill outside the narrow phase" {
	needs_module cuda
	[[ -f $BUILD/obj/lib/backend/cuda/single.gpu.log ]]
	run -1 grep . "$BUILD"/obj/lib/backend/cuda/*.gpu.log
}

@test "the host cannot read an array on the device" {
	needs_module cuda
	compile() {
		printf '#include "backend/cuda/memory.h"\nint peek(span<int> values) { return %s; }\n' "$1" > peek.cu
		nvcc -std=c++17 -I"$ROOT/lib" -c peek.cu
	}
	compile 'read(values)'
	run ! compile 'values[0]'
	[[ $output == *'calling a __device__ function'* ]]
}

@test "the folder of gpu-check runs somewhere else, and fails when the device does" {
	needs_module cuda-host
	not_sanitized 'a sanitized build is not packed'
	"$ROOT/pipelines/gpu-check/pack" "$BUILD" packed
	holds "$(du -sm packed | cut -f 1) < 40"
	mv packed 'some where'
	run -0 env -i PATH=/usr/bin:/bin 'some where/run' cuda-host 500
	[[ $output == *'not a GPU'* && $output != *FAIL* && $(grep -c '^ok' <<< "$output") -ge 19 ]]
	[[ ${lines[-1]} =~ ^\ +500(\ +-?[0-9.]+[%x]?){8}$ ]]
	run -1 env CUDA_VISIBLE_DEVICES=-1 'some where/run' cuda 500
}
