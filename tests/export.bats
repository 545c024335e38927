load helpers
load frames

@test "the three tables of a frame worked out by hand" {
	py <<-'END'
		frame = spheres(2, step=2, id=[5, 3], name=[0, 3], mass=[0.1, 2], velocity=[[-0.0, 1, 2]] * 2)
		frame.tables["walls"]["position"][1] = [1, 0, 0]
		add_contacts(frame, a=[5, -1], b=[3, 3], point=[[2, 0, 1], [3, 0, 0]], gap=[0.25, -1e-9],
		             normal=[[1, 0, 0], [0, 0, 1]], impulse=[[2, 0, 0], [0, 1, 4]])
		save("in.ccp", frame)
	END
	ccp-export < in.ccp > out.csv
	ccp-export --to csv --table contacts -i in.ccp >> out.csv
	ccp-export --table walls in.ccp >> out.csv
	diff out.csv - <<-'END'
		step,time,id,name,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz,mass,radius
		2,0.5,3,glass,3,0,1,1,0,0,0,0,1,2,0,0,0,2,1
		2,0.5,5,,1,0,1,1,0,0,0,0,1,2,0,0,0,0.1,1
		step,time,a,b,x,y,z,nx,ny,nz,gap,fx,fy,fz
		2,0.5,-1,3,3,0,0,0,0,1,-1e-09,0,2,8
		2,0.5,3,5,2,0,1,-1,0,0,0.25,-4,0,0
		step,time,name,fx,fy,fz,tx,ty,tz
		2,0.5,floor,0,-2,-8,0,16,-4
		2,0.5,side,0,0,0,0,0,0
	END
}

@test "the tables of a random frame match NumPy" {
	py 'save("in.ccp", shuffled(scattered(1)))'
	for table in bodies contacts walls; do
		ccp-export --table $table in.ccp -o $table.csv
	done
	py <<-'END'
		b, c, w = (scattered(1).tables[name] for name in ("bodies", "contacts", "walls"))
		names = "id position orientation velocity angular_velocity mass radius".split()
		expected = np.column_stack([b[name] for name in names])[np.argsort(b["id"])]
		found = numbers(read_csv("bodies.csv"), "id x y z qw qx qy qz vx vy vz wx wy wz mass radius")
		np.testing.assert_array_equal(found, expected)

		low, high = np.minimum(c["a"], c["b"]), np.maximum(c["a"], c["b"])
		sign, force = np.sign(c["b"] - c["a"])[:, None], c["impulse"] / 0.5
		expected = np.column_stack([low, high, c["point"], sign * c["normal"], c["gap"], sign * force])
		found = numbers(read_csv("contacts.csv"), "a b x y z nx ny nz gap fx fy fz")
		np.testing.assert_array_equal(found, expected[np.lexsort([c["feature"], high, low])])

		found = numbers(read_csv("walls.csv"), "fx fy fz tx ty tz")
		for wall, position in zip(w["id"], w["position"]):
		    loads = np.hstack([-force, np.cross(c["point"] - position, -force)])[c["a"] == wall]
		    np.testing.assert_allclose(found[-wall - 1], loads.sum(0), rtol=1e-10)
	END
}

@test "numbers have the digits of Python's repr: the fewest that read back exactly" {
	py <<-'END'
		random = np.random.default_rng(0)
		edges = np.array([2.0**k for k in range(-1074, 1024)] + [float(f"1e{k}") for k in range(-323, 309)])
		values = np.concatenate([
		    edges, np.nextafter(edges, 0), np.nextafter(edges, np.inf), np.arange(1000) * 5e-324,
		    np.frombuffer(random.bytes(8 * 40000)), random.integers(10**6, size=20000) / 1000,
		    2.0**50 + np.arange(1000) / 4, [np.inf, -np.inf, np.nan, np.finfo(float).max]])
		frame = spheres(len(values) // 100 + 1)
		frame.tables["bodies"]["u"] = np.resize(values, (len(values) // 100 + 1, 100))
		save("in.ccp", frame)
		with open("expected.csv", "w") as file:
		    for row in frame.tables["bodies"]["u"].tolist():
		        print(*(repr(value).removesuffix(".0") for value in row), sep=",", file=file)
	END
	ccp-export in.ccp | tail -n +2 | cut -d, -f20- | cmp - expected.csv
}

@test "texts survive a CSV reader, and none can become a formula" {
	py <<-'END'
		import subprocess
		plain = ["a,b", 'say "hi"', '"', "two\nlines", " padded ", "größe", "a;=b", "x=1"]
		risky = ["=1+1", "+1", "-1", "@SUM(A1)", "\tx", "\rx", "'x", '=A("x",1)']
		texts = np.array([text.encode() for text in plain + risky])
		frame = spheres(len(texts), name=range(len(texts)), **{"=note,": texts})
		frame.tables["names"]["text"] = texts
		frame.tables["walls"]["name"][:] = len(plain)
		save("in.ccp", frame)
		for table in ("bodies", "walls"):
		    subprocess.run(["ccp-export", "in.ccp", "--table", table, "-o", table], check=True)
		for heading in ("name", "'=note,"):
		    assert [row[heading] for row in read_csv("bodies")] == plain + ["'" + t for t in risky]
		assert read_csv("walls")[0]["name"] == "'=1+1"
	END
	grep -qF '"a;=b"' bodies
}

@test "users' columns of every type follow their bodies" {
	py <<-'END'
		save("in.ccp", spheres(2, id=[1, 0], big=[-2**63, 2**63 - 1], flag=np.uint8([255, 0]),
		                       pair=np.int32([[1, -2], [3, 4]]), tag=[b"red", b""], x=[0.5, 1.5]))
	END
	ccp-export in.ccp | cut -d, -f19- > out.csv
	diff out.csv - <<-'END'
		radius,big,flag,pair[0],pair[1],tag,user_x
		1,9223372036854775807,0,3,4,,1.5
		1,-9223372036854775808,255,1,-2,red,0.5
	END
}

@test "later frames with other columns stay under the first frame's header" {
	py <<-'END'
		save("in.ccp", spheres(1, p=[1], q=[2]), spheres(1, late=[9], q=[3]),
		     spheres(1, p=[[8, 9]], q=[b"text"]), spheres(1, p=[4.5], q=[5]))
	END
	ccp-export in.ccp 2> warning | cut -d, -f20- > out.csv
	printf '%s\n' p,q 1,2 ,3 ,text 4.5,5 | diff out.csv -
	[[ $(wc -l < warning) -eq 1 && $(< warning) == *"column 'late' was left out"* ]]
}

@test "a frame with no contacts gives a header alone, and unloaded walls" {
	py 'save("in.ccp", spheres(1))'
	ccp-export --table contacts in.ccp -o out.csv
	[[ $(< out.csv) == step,time,a,b,x,y,z,nx,ny,nz,gap,fx,fy,fz ]]
	[[ $(ccp-export --table walls in.ccp | column fz | paste -sd ' ') == "0 0" ]]
}

@test "an ending that cannot be written is refused, and a name without one is CSV" {
	py 'save("in.ccp", spheres(1))'
	for ending in vtp PLY tsv ods parquet 3mf ccp; do
		refused 2 "cannot write the ending .$ending" ccp-export in.ccp -o out.$ending
	done
	refused 2 "to compress" ccp-export in.ccp -o out.csv.gz
	refused 2 "to compress" ccp-export in.ccp --to lammps -o out.dump.zst
	[[ -z $(find . -name 'out.*') ]]
	mkdir a.vtk
	for name in a.vtk/table out.dat run.0100 mu0.5e-3 "$(mktemp -p .)"; do
		ccp-export in.ccp -o "$name"
		ccp-export in.ccp | cmp - "$name"
	done
}

@test "formats and tables that this version lacks are refused by name" {
	py 'save("in.ccp", spheres(1))'
	refused 2 "'vtu' is not one of" ccp-export --to vtu in.ccp
	refused 2 "only to csv" ccp-export --table joints in.ccp -o out.VTKHDF
	refused 2 "'body' is not one of" ccp-export --table body in.ccp
	[[ ! -e out.VTKHDF ]]
	ccp-export in.ccp -o out.txt
	ccp-export in.ccp --to csv -o out.xyz
	cmp out.txt out.xyz
}

@test "a full disk leaves only whole frames' rows" {
	py 'save("in.ccp", *(scattered(seed, 200) for seed in range(3)))'
	refused 1 "cannot write out.csv" bash -c 'ulimit -f 100; exec ccp-export in.ccp -o out.csv'
	ccp-frames --first in.ccp | ccp-export | cmp - out.csv
}
