load helpers
load frames

@test "stats of a frame worked out by hand" {
	py <<-'END'
		frame = spheres(2, step=3, mass=[2, 5], radius=[1, 0.5], velocity=[[3, 4, 0], [0, 0, 5]],
		                angular_velocity=[[0, 0, 0], [0, 4, 0]], position=[[0, 0, 1], [9, 0, 3]])
		add_contacts(frame, a=[-1, 1, -2, -2], b=[0, 0, 0, 1], gap=[-0.125, -0.25, 0, 0.5],
		             impulse=[[0, 0, 1], [0, 0, 0], [0, 1e-300, 0], [0, 0, 0]])
		frame.tables["outcome"] = {"iterations": np.array([7]), "residual": np.array([1e-5]),
		                           "converged": np.zeros(1, np.int32), "objective": np.array([-0.1])}
		save("in.ccp", frame)
	END
	ccp-stats -i in.ccp | diff - <(
		echo step,time,bodies,contacts,active_contacts,kinetic_energy,potential_energy,rms_speed,mean_overlap,max_overlap,iterations,residual,converged,objective
		echo 3,0.75,2,4,2,91.5,170,5,0.3125,0.5,7,1e-05,0,-0.1
	)
}

@test "stats of random frames match NumPy" {
	py 'save("in.ccp", *(shuffled(scattered(seed)) for seed in range(5)))'
	ccp-stats < in.ccp > out.csv
	py <<-'END'
		for row, frame in zip(read_csv("out.csv"), load("in.ccp"), strict=True):
		    b, c = frame.tables["bodies"], frame.tables["contacts"]
		    radius = dict(zip(b["id"], b["radius"]))
		    smaller = [min(radius[i] for i in pair if i >= 0) for pair in zip(c["a"], c["b"])]
		    overlap = (-c["gap"] / smaller)[c["gap"] < 0]
		    v2, w2 = (b["velocity"] ** 2).sum(1), (b["angular_velocity"] ** 2).sum(1)
		    expected = {
		        "active_contacts": c["impulse"].any(1).sum(),
		        "kinetic_energy": b["mass"] @ (v2 / 2 + b["radius"] ** 2 * w2 / 5),
		        "potential_energy": -b["mass"] @ b["position"] @ frame.tables["world"]["gravity"][0],
		        "rms_speed": v2.mean() ** 0.5,
		        "mean_overlap": overlap.mean(),
		        "max_overlap": overlap.max(),
		    }
		    for name, value in expected.items():
		        np.testing.assert_allclose(float(row[name]), value, rtol=1e-12, err_msg=name)
	END
}

@test "a frame with no bodies and no solve gives zeros, and counts as converged" {
	py 'save("in.ccp", spheres(0))'
	[[ $(ccp-stats in.ccp | tail -n 1) == 0,0,0,0,0,0,0,0,0,0,0,0,1,0 ]]
}

@test "a contact whose body has gone is measured by the body that is left" {
	py 'save("in.ccp", add_contacts(spheres(1), a=[7, 8], b=[0, 9], gap=[-0.5, -3]))'
	[[ $(ccp-stats in.ccp | column mean_overlap) == 0.5 ]]
}

@test "--json holds the same as the CSV, and stays valid when an energy overflows" {
	py 'save("in.ccp", scattered(1), spheres(1, velocity=[[1e200, 0, 0]]))'
	ccp-stats in.ccp > out.csv
	ccp-stats --json in.ccp > out.json
	py <<-'END'
		import json, sys
		first, second = (json.loads(line, parse_constant=sys.exit) for line in open("out.json"))
		assert list(first.items()) == [(k, float(v)) for k, v in read_csv("out.csv")[0].items()]
		assert second["kinetic_energy"] is None and second["potential_energy"] == 10
	END
}

@test "each row is flushed before the next frame is read" {
	py 'save("in.ccp", spheres(1, step=4))'
	mkfifo frames rows
	ccp-stats --json < frames > rows 3>&- &
	exec 7> frames 8< rows
	cat in.ccp >&7
	read -r -t 20 row <&8
	exec 7>&-
	wait $!
	[[ $row == '{"step":4,'* ]]
}

@test "several files make one table" {
	py 'save("a.ccp", spheres(1, 1), spheres(1, 2)); save("b.ccp", spheres(1, 3))'
	ccp-stats a.ccp b.ccp -o all.csv
	[[ $(column step < all.csv | paste -sd ' ') == "1 2 3" ]]
}

@test "rows before a bad frame are kept, and bad input alone gives not even a header" {
	py 'save("in.ccp", spheres(1, 1), spheres(1, 2))'
	head -c -1 in.ccp > torn.ccp
	refused 1 "frame 2: truncated" ccp-stats torn.ccp -o out.csv
	[[ $(column step < out.csv) == 1 ]]
	refused 1 "holds no frame" ccp-stats < /dev/null
	refused 1 "cannot read absent.ccp" ccp-stats in.ccp absent.ccp
	refused 2 "not both" ccp-stats -i in.ccp in.ccp
}
