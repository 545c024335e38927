load helpers
load beds

@test "columns come in the order asked, once each, and groups stand for theirs" {
	py 'save("in.ccp", scattered(1))'
	[[ $(ccp-stats -c mass,time,momentum,time,floor.fz in.ccp | sed -n 1p) == mass,time,px,py,pz,lx,ly,lz,cx,cy,cz,floor.fz ]]
	ccp-stats -c default in.ccp | cmp - <(ccp-stats in.ccp)
	[[ $(ccp-stats -c max_joint_error in.ccp | paste -sd ' ') == 'max_joint_error 0' ]]
}

@test "every listed column is in the manual, and is the same alone as among all" {
	ccp-stats --list > listed
	MANUAL=$ROOT/man/ccp-stats.1.md beds <<-'END'
		import os, re
		frame = add_departures(scattered(2), 0, 5)
		[every] = stats(frame, "-c", "all")
		listed = [line.split()[0] for line in open("listed")]
		manual = open(os.environ["MANUAL"]).read()
		assert not [name for name in listed if f"`{re.sub('^[A-Z]+', '', name)}`" not in manual]
		for name, value in every.items():
		    assert re.sub(r"^(floor|side)\.", "WALL.", name).replace("drain.", "OUTLET.") in listed
		    assert stats(frame, "-c", name) == [{name: value}], name
		assert len(every) > 60
	END
}

@test "bad requests are refused in one line, and leave the output alone" {
	py 'save("in.ccp", spheres(1, name=[3]))'
	echo kept > out.csv
	refused 2 "'porsity' (the nearest is 'porosity')" ccp-stats -c time,porsity in.ccp -o out.csv
	refused 2 "nearest is 'floor.fz'" ccp-stats -c flor.fz in.ccp
	refused 2 "nearest is 'stress'" ccp-stats -c stres in.ccp
	refused 2 "unknown column 'glass.fz'" ccp-stats -c glass.fz in.ccp
	refused 2 "a name is missing" ccp-stats -c time, in.ccp
	refused 2 "no body is named 'glas' (the nearest is 'glass')" ccp-stats --only glas in.ccp
	refused 2 "only one of" ccp-stats --profile z --residence in.ccp
	refused 2 "--bins needs --profile" ccp-stats --bins 3 in.ccp
	refused 2 "--region needs" ccp-stats --region all in.ccp
	for region in ball box:0,0,0,1,1 box:0,0,0,1,1,1,1 box:0,0,0,1,1,nan cylinder:0,0,0,1; do
		refused 2 "is not bulk, all," ccp-stats -c packing --region "$region" in.ccp
	done
	refused 2 "is empty" ccp-stats -c packing --region box:0,0,1,1,1,1 in.ccp
	refused 2 "INNER < RADIUS" ccp-stats -c packing --region cylinder:0,0,0,1,2,2 in.ccp
	cat in.ccp <(head -c 99 in.ccp) > torn.ccp
	refused 1 "truncated" ccp-stats --profile z --average torn.ccp -o out.csv
	[[ $(< out.csv) == kept ]]
}

@test "wall loads and momentum match NumPy, for all bodies and for those of one name" {
	beds <<-'END'
		for seed, only in enumerate([[], ["--only", "glass"]] * 2):
		    frame = shuffled(scattered(seed))
		    b, c, w = (frame.tables[t] for t in ("bodies", "contacts", "walls"))
		    b["name"][::3] = 3
		    rows = stats(frame, "-c", "bodies,walls,momentum", *only)
		    b = {key: b[key][:: 3 if only else 1] for key in b}
		    total = 0
		    for name, id in ("floor", -1), ("side", -2):
		        on = (c["a"] == id) & np.isin(c["b"], b["id"])
		        force = -c["impulse"][on] / 0.5
		        torque = np.cross(c["point"][on] - w["position"][w["id"] == id], force)
		        close(pick(rows, "N.fx N.fy N.fz N.tx N.ty N.tz".replace("N", name)), [*force.sum(0), *torque.sum(0)])
		        total += force.sum(0)
		    close(pick(rows, "wall_fx wall_fy wall_fz"), total)
		    m, g = b["mass"], np.linalg.norm(frame.tables["world"]["gravity"])
		    close(pick(rows, "bodies mass weight"), [len(m), m.sum(), m.sum() * g])
		    close(pick(rows, "px py pz"), m @ b["velocity"])
		    close(pick(rows, "cx cy cz"), m @ b["position"] / m.sum())
		    spin = 0.4 * m * b["radius"] ** 2 @ b["angular_velocity"]
		    close(pick(rows, "lx ly lz"), m @ np.cross(b["position"], b["velocity"]) + spin)
	END
}

@test "a box's angular momentum has its own inertia, and its volume counts as packing" {
	cat > box.yaml <<-'END'
		time_step: 0.01
		materials: {wood: {density: 2}}
		bodies: [{box: {size: [1, 2, 3]}, material: wood, position: [0, 0, 0], angular_velocity: [1, 1, 1],
		          orientation: [sqrt(0.5), 0, 0, sqrt(0.5)]}]
	END
	ccp-init box.yaml -o box.ccp
	beds <<-'END'
		rows = stats(load("box.ccp"), "-c", "lx,ly,lz,packing_fraction", region("box", 0, -5, -5, 5, 5, 5))
		close(pick(rows, "lx ly lz packing_fraction"), [1 + 9, 4 + 9, 1 + 4, 3 / 500])
	END
}

@test "walls of one name add up, and one that has gone reads 0" {
	beds <<-'END'
		def loaded():
		    return add_contacts(spheres(2), a=[-1, -2], b=[0, 1], point=[[1, 0, 0], [3, 0, 0]], impulse=[[0, 0, 1], [0, 0, 2]])
		twins, later = loaded(), loaded()
		twins.tables["walls"]["name"][:] = 1
		twins.tables["walls"]["position"][0] = [7, 0, 0]
		close(pick(stats(twins, "-c", "floor.fz,floor.ty"), "floor.fz floor.ty"), [-6, 2 * 1 + 4 * 3])
		later.tables["walls"] = {key: value[1:] for key, value in later.tables["walls"].items()}
		close(pick(stats([loaded(), later], "-c", "walls"), "side.fz wall_fz"), [[-4, -6], [0, -2]])
		assert stats(later, "-c", "side.fz") == [{"side.fz": 0}]
		assert "side.fz" not in stats(later, "-c", "walls")[0]
	END
}

@test "names stay text in CSV and JSON" {
	beds <<-'END'
		import subprocess
		name = '=a,"b"\\\n%sé'
		frame = add_departures(spheres(1), 0, 1, outlet=b"caf\xe9\t")
		frame.tables["walls"]["name"][0] = add_names(frame, name.encode())[0]
		assert list(stats(frame, "-c", f"step,{name}.fx,time")[0]) == ["step", name + ".fx", "time"]
		assert stats(frame, "--residence")[0]["outlet"] == "caf\\xe9\t"
		save("in.ccp", frame)
		subprocess.run(["ccp-stats", "-c", "walls", "in.ccp", "-o", "out.csv"], check=True)
		assert list(read_csv("out.csv")[0])[0] == f"'{name}.fx"
	END
}

@test "rates are since the frame before, and residence is over all that have left" {
	beds <<-'END'
		frames = [add_departures(spheres(1, step), 0, count) for step, count in [(0, 0), (4, 3), (6, 9), (6, 9), (2, 1)]]
		rows = stats(frames, "-c", "flow")
		close(pick(rows, "outflow drain.rate").T, [[0, 6, 24, 24, 4]] * 2)
		close(pick(rows[2:3], "bodies_out mass_out drain.count drain.mass bodies_in"), [9, 18, 9, 18, 0])
		close(pick(rows[2:3], "mean_residence residence_deviation"), [2, np.std(np.arange(9) / 2)])
		close(pick(stats(frames[2], "-c", "outflow"), "outflow"), 18 / 1.5)
	END
}

@test "--residence gives each departure once, and one warning of those it missed" {
	beds <<-'END'
		save("in.ccp", spheres(1), *(add_departures(spheres(1), *span) for span in [(0, 2), (1, 2), (5, 1), (7, 1)]))
	END
	ccp-stats --residence in.ccp > out.csv 2> warning
	[[ $(column id < out.csv | paste -sd ' ') == '100 101 102 105 107' ]]
	[[ $(sed -n '1p;$p' out.csv | paste -sd ' ') == 'id,name,outlet,entry_time,entry_x,entry_y,entry_z,exit_time,residence,radius,mass 107,,drain,7,7,14,21,10.5,3.5,0.5,2' ]]
	[[ $(wc -l < warning) == 1 && $(< warning) == *'warning: 3 of 8 departures'* ]]
}
