load helpers
load frames

# row QUANTITY: the rest of that row of $output.
row() {
	sed -n "s/^$1,//p" <<< "$output"
}

@test "the order of rows, the way round of contacts and the sign of q make no difference" {
	py <<-'END'
		save("a.ccp", scattered(1), scattered(2))
		second = shuffled(scattered(2))
		second.tables["bodies"]["orientation"] *= -1
		save("b.ccp", shuffled(scattered(1)), second, level=3)
	END
	ccp-diff --contacts - b.ccp < a.ccp > out.csv
	[[ $(column difference < out.csv | uniq -c | xargs) == "15 0" ]]
}

@test "each of a body's quantities is measured, placed and judged on its own" {
	py <<-'END'
		save("a.ccp", spheres(3, 6), spheres(3, 7))
		changes = {"position": [0.3, 0, -0.4], "velocity": [0, 0.3, 0.4], "radius": 0.5, "mass": 0.5,
		           "angular_velocity": [0.4, 0.3, 0], "orientation": [np.cos(0.25) - 1, 0, np.sin(0.25), 0]}
		for name, change in changes.items():
		    frame = spheres(3, 7)
		    frame.tables["bodies"][name][1] += change
		    save(f"{name}.ccp", spheres(3, 6), frame)
	END
	for name in position orientation velocity angular_velocity radius mass; do
		ccp-diff --tol 0.5000001 a.ccp $name.ccp
		run -1 --separate-stderr ccp-diff --tol 0.4999999 a.ccp $name.ccp
		[[ $(row $name) == *",beyond,7,body 1" && $(grep -c beyond <<< "$output") -eq 1 ]]
		# shellcheck disable=SC2154 # set by run
		[[ $stderr == "ccp-diff: $name differs by 0.5 at step 7"* ]]
	done
	ccp-diff --tol 0.5 a.ccp mass.ccp
}

@test "the default tolerance lets no difference through, however small" {
	py <<-'END'
		save("a.ccp", spheres(1))
		save("b.ccp", spheres(1, velocity=[[1e-300, 0, 0]], orientation=[[1, 1e-20, 0, 0]]))
	END
	run -1 ccp-diff a.ccp b.ccp
	[[ $(row velocity) == 1e-300,beyond,* && $(row orientation) == 2e-20,beyond,* ]]
}

@test "contacts are reported, but judged only with --contacts" {
	py <<-'END'
		save("a.ccp", add_contacts(spheres(2), a=[-1, 0], b=[0, 1]))
		save("b.ccp", add_contacts(spheres(2), a=[-1, 0], b=[0, 1], impulse=[[0, 0, 3], [0, 0, 0]],
		                           gap=[0, 0.25], point=[[0, 2, 0]] * 2, normal=[[0, 0, 1], [0, 0, -1]]))
		save("c.ccp", add_contacts(spheres(2), a=[-1, 0], b=[0, 1], feature=[0, 4]))
	END
	run -0 ccp-diff a.ccp b.ccp
	[[ $(row force) == "6,unjudged,0,contact -1 0 0" && $(row gap) == "0.25,unjudged,0,contact 0 1 0" ]]
	[[ $(row point) == 2,* && $(row normal) == 2,* ]]
	run -1 ccp-diff --contacts --tol 5 a.ccp b.ccp
	ccp-diff --contacts --tol 6 a.ccp b.ccp
	ccp-diff a.ccp c.ccp
	run -1 ccp-diff --contacts --tol 100 a.ccp c.ccp
	[[ $(row contacts) == 2,beyond,* ]]
}

@test "no tolerance excuses other bodies, steps or numbers of frames" {
	py <<-'END'
		save("a.ccp", spheres(3))
		save("bodies.ccp", spheres(3, id=[0, 5, 2]))
		save("step.ccp", spheres(3, step=2))
		save("frames.ccp", spheres(3), spheres(3, 1), spheres(3, 2))
	END
	for name in bodies step frames; do
		run -1 ccp-diff --tol 1e9 a.ccp $name.ccp
		[[ $(row $name) == 2,beyond,* ]]
		run -1 ccp-diff --tol 1e9 $name.ccp a.ccp
		[[ $(row $name) == 2,beyond,* ]]
	done
	run -1 ccp-diff a.ccp step.ccp
	[[ $(row time) == 0.5,beyond,* ]]
}

@test "--relative gives the same at any scale, and measures rest against a step of free fall" {
	py <<-'END'
		for name, scale in (("small", 2.0**-14), ("large", 2.0**10)):
		    for side, d in (("a", 0), ("b", 0.125)):
		        frame = spheres(1, radius=[2 * scale], mass=[(1 - d) * scale**3],
		                        position=[[d * scale, 0, 0]], velocity=[[d * scale, 0, 0]],
		                        angular_velocity=[[d, 0, 0]])
		        add_contacts(frame, [-1], [0], gap=[d * scale], impulse=[[0, 0, (1 - d) * scale**4]])
		        frame.tables["world"]["gravity"] *= scale
		        save(f"{name}-{side}.ccp", frame)
	END
	run -0 ccp-diff --relative --contacts --tol 0.125 small-a.ccp small-b.ccp
	[[ $(row position) == 0.0625,* && $(row mass) == 0.125,* && $(row velocity) == 0.05,* ]]
	[[ $(row angular_velocity) == 0.1,* && $(row gap) == 0.0625,* && $(row force) == 0.125,* ]]
	[[ $(ccp-diff --relative --contacts --tol 0.125 large-a.ccp large-b.ccp) == "$output" ]]
}

@test "-o keeps the table of streams that differ, and nothing of a bad input" {
	py 'save("a.ccp", spheres(1)); save("b.ccp", spheres(1, mass=[3]), spheres(1))'
	refused 1 "number of frames" ccp-diff a.ccp b.ccp -o out.csv
	head -c -1 b.ccp > torn.ccp
	refused 1 "torn.ccp, frame 2: truncated" ccp-diff a.ccp torn.ccp -o out.csv
	grep -qx "mass,2,beyond,0,body 0" out.csv
	refused 1 "cannot read absent.ccp" ccp-diff a.ccp absent.ccp
	refused 2 "expected A B" ccp-diff a.ccp
	refused 2 "only one of" ccp-diff - -
}
