# The same-bytes promise, and the devices, for all that goes beyond plain spheres.

load helpers
load physics

# Every shape, wall, material key and kind of joint, in motion, and enough of them to use threads.
setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	physics <<-'END'
		from frames import save
		with open("ramp.obj", "w") as obj:
		    obj.write("v 0 0 0.03\nv 0.1 0 0\nv 0.1 0.4 0\nv 0 0.4 0.03\nf 1 2 3 4\n")
		shapes = [{"sphere": {"radius": 0.01}}, {"box": {"size": [0.014, 0.011, 0.009]}},
		          {"ellipsoid": {"radii": [0.01, 0.008, 0.006]}}, {"capsule": {"radius": 0.005, "length": 0.01}},
		          {"cylinder": {"radius": 0.007, "length": 0.012}},
		          {"hull": {"points": unit(np.random.default_rng(0).normal(size=(12, 3))), "scale": 0.01}},
		          {"compound": [{"sphere": {"radius": 0.006}, "position": [x, 0, 0]} for x in (-0.004, 0.004)]}]
		listed = [{**shape, "material": "ab"[k % 2], "fill": {"min": [0, 0, 0], "max": [0.4, 0.4, 0.06]}, "count": 110}
		          for k, shape in enumerate(shapes)]
		listed += [{"name": f"arm{k}", "box": {"size": [0.1, 0.02, 0.02]}, "position": [0.15 + 0.1 * k, 0.2, 0.02],
		            "material": "a", "force": [0, "sin(9 * t)", 0]} for k in range(2)]
		listed.append({"sphere": {"radius": 0.01}, "position": [0.3, 0.05, 0.001], "material": "a"})
		joints = [{"type": "revolute", "bodies": ["world", "arm0"], "point": [0.1, 0.2, 0.02], "axis": [0, 0, 1], "motor": {"speed": "9 * t"}},
		          {"type": "revolute", "bodies": ["arm0", "arm1"], "point": [0.2, 0.2, 0.02], "axis": [0, 0, 1],
		           "limits": [-0.01, 0.01], "stiffness": 1},
		          {"type": "spring", "bodies": ["arm1", "world"], "points": [[0.25, 0.2, 0.02], [0.25, 0.2, 1]], "stiffness": 1e4}]
		walls = [box([0, 0, 0], [0.4, 0.4, 1], shake={"amplitude": [1e-3, 0, 0], "frequency": 5}), {"mesh": {"file": "ramp.obj"}},
		         {"funnel": {"bottom_radius": 0.05, "top_radius": 0.01, "height": 0.03}, "position": [0.3, 0.32, 0], "angular_velocity": [0, 0, 3]}]
		materials = {"a": {"density": 2000, "friction": 0.5, "restitution": 0.4, "rolling_friction": 0.05, "cohesion": 0.01},
		             "b": {"density": 1000, "friction": 0.3, "spinning_friction": 0.02}}
		start = load(listed, walls, 2.5e-3, materials=materials, joints=joints, solver={"max_iter": 40},
		             pairs=[{"materials": ["a", "b"], "friction": 0.1}])
		save("start.ccp", start)
		landing = pipe("ccp-run -n 36 2> /dev/null", start)
		landing.tables["contacts"]["mark"] = np.arange(len(contacts(landing).a)) + 1.0
		assert len(contacts(landing).a) > 2000
		save("in.ccp", landing)
	END
	export OMP_WAIT_POLICY=passive
	export MIXED=$BATS_FILE_TMPDIR/in.ccp FIRST=$BATS_FILE_TMPDIR/start.ccp
	export CCP_STEP='ccp-collide | ccp-assemble | ccp-solve | ccp-integrate'
}

# drivers_agree FRAME
drivers_agree() {
	export CCP_COMPRESS=none
	ccp-run -n 3 --threads 1 -i "$1" > run.ccp
	cp "$1" shell.ccp
	for _ in 1 2 3; do
		ccp-collide -i shell.ccp | ccp-assemble | ccp-solve | ccp-integrate > next.ccp
		mv next.ccp shell.ccp
	done
	cmp run.ccp shell.ccp
	OMP_NUM_THREADS=3 ccp-loop -n 3 -i "$1" "$CCP_STEP" | cmp - run.ccp
	ccp-run -n 1 -i "$1" | ccp-run -n 2 --threads 2 | cmp - run.ccp
	ccp-run -n 3 --every 1 -i "$1" | ccp-frames --last --compress none | cmp - run.ccp
}

@test "with shapes, materials and joints, the drivers, restarts and threads give the same bytes" {
	drivers_agree "$MIXED"
	drivers_agree "$FIRST"
	ccp-run -n 3 --broad-phase sap -i "$FIRST" | cmp - run.ccp
}

@test "so they do on cuda-host, in any order of its kernels" {
	needs_module cuda-host
	export CCP_DEVICE=cuda-host
	CCP_SHUFFLE=1 drivers_agree "$MIXED"
	CCP_SHUFFLE=2 ccp-run -n 3 -i "$MIXED" | cmp - run.ccp
	CCP_SHUFFLE=3 drivers_agree "$FIRST"
}

@test "with shapes, materials and joints, cuda-host collides, assembles and integrates to the CPU's bytes" {
	needs_module cuda-host
	export CCP_COMPRESS=none
	for frame in "$MIXED" "$FIRST"; do
		ccp-collide -i "$frame" | tee collided.ccp | ccp-assemble | tee problem.ccp | ccp-solve > solved.ccp
		CCP_SHUFFLE=1 ccp-collide --device cuda-host -i "$frame" | cmp - collided.ccp
		CCP_SHUFFLE=1 ccp-assemble --device cuda-host -i collided.ccp | cmp - problem.ccp
		CCP_SHUFFLE=1 ccp-integrate --device cuda-host -i solved.ccp | cmp - <(ccp-integrate -i solved.ccp)
	done
}

@test "a frame with all of that can be assembled and solved again" {
	ccp-collide -i "$MIXED" | ccp-assemble | ccp-solve --cold > solved.ccp
	ccp-assemble -i solved.ccp | ccp-solve --cold | ccp-diff --tol 1e-3 - solved.ccp
}

@test "converged steps of blocks and of machines are the same on every instruction set and on cuda-host" {
	needs_module cuda-host
	physics <<-'END'
		for scene_name, steps in (f"gravel count=24 seed={SEED}", 130), ("forklifts count=2", 520):
		    (start,) = shell(f"ccp-init {scene_name} | ccp-run -n {steps}")
		    start.tables["bodies"]["velocity"] += np.random.default_rng(0).normal(0, 0.02, bodies(start).velocity.shape)
		    step = "ccp-run -n 1 --model ccp --tol 3e-6 --max-iter 200000 --strict"
		    expected = pipe(f"{step} -s scip", start)
		    for where in "CCP_ISA=portable", "CCP_ISA=avx2", "CCP_ISA=avx512", "CCP_DEVICE=cuda-host CCP_SHUFFLE=1":
		        for solver in "auto", "apgd":
		            near(motion(pipe(f"{where} {step} -s {solver}", start)), motion(expected), 1e-4, f"{scene_name} {where} {solver}")
	END
}

@test "frames whose shapes or joints make no sense are refused, with the cause" {
	physics <<-'END'
		from frames import load as load_frames
		import os
		faults = [("bodies", "shape_row", 99, "shape_row names no solid shape"), ("shapes", "parts", 2**30, "table shapes"),
		          ("parts", "kind", 9, "table parts"), ("faces", "corners", -1, "table parts"), ("corners", "vertex", 999, "table parts"),
		          ("triangles", "vertices", 0, "table triangles"), ("walls", "shape_row", 99, "shape_row is out of range"),
		          ("pairs", "materials", 7, "pairs.materials is out of range"), ("materials", "cohesion", -1, "must not be negative"),
		          ("joints", "type", 99, "table joints"), ("joints", "b", 10**6, "joins ids"), ("joints", "motor", 99, "table joints"),
		          ("joint_rows", "joint", 0, "joint_rows"), ("walls", "drive", 99, "names no function"),
		          ("bodies", "load_row", 99, "load_row is out of range"), ("functions", "text", 10**6, "out of range"),
		          ("functions", "text", 0, "the function")]
		for name, column, value, cause in faults:
		    (frame,) = load_frames(os.environ["FIRST"])
		    frame.tables[name][column] = np.full_like(frame.tables[name][column], value)
		    run = subprocess.run(["ccp-run", "-n", "1"], input=ccp_frame.encode(frame), capture_output=True)
		    lines = run.stderr.decode().splitlines()
		    assert run.returncode == 1 and not run.stdout and len(lines) == 1 and cause in lines[0], (name, column, lines)
	END
}
