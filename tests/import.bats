# ccp-import and a scene's `file`, on dump, data, XYZ and CSV files.
load helpers
load scenes

imports() {
	check "from imports import *
$(cat)"
}

@test "every format gives the same bodies, however it was saved" {
	imports <<-'END'
		for text in DUMP, DATA, XYZ, CSV:
		    for saved in (text, "\ufeff" + text.replace("\n", "\r\n"), text.replace("\n", "\r"),
		                  text.replace(" ", "\t"), text.replace("\n", " \t\n"),
		                  text if text is DUMP else text.rstrip(), "Run 3 of 4\n\n" + text + "\n\n# the end\n",
		                  text.replace("\n1", "\n\n  1"), text.replace(",", ";").replace(".", ",")):
		        expect(saved, **BODIES)
		    expect(text.upper().replace("TYPE,", "type,"), **BODIES)
		expect(DATA.split("\n", 2)[2], **BODIES)
		expect(DUMP.replace(" ", "\xa0"), **BODIES)
		expect(XYZ, "--from", "xyz", **BODIES)
		refuses("f:1: expected ITEM:", XYZ, "--from", "lammps")
	END
}

@test "the samples that LAMMPS accepts hold the same two spheres" {
	needs_shared
	for format in data dump; do
		ccp-import - < "$SHARED/samples/two.$format" > two.ccp
		check 'b = load("two.ccp")["bodies"]
same(b["radius"], [0.01, 0.02])
same(b["mass"], [0.010472, 0.0837758], 1e-5)
same(b["angular_velocity"][1], [0, 5, 0])'
	done
}

@test "a dump's columns are read by name, and its rows by id" {
	imports <<-'END'
		at = {"position": BODIES["position"]}
		expect(dump("diameter z id y x c_pe[1]", "1 3.5 9 6 1 -4", "0.5 2.5 3 2 0 8"),
		       id=[2, 8], radius=[0.25, 0.5], **{"c_pe[1]": [8, -4]}, **at)
		expect(dump("id x y z radius", "5 0 0 0 1", "0 0 0 0 1"), id=[0, 5])
		expect(dump("xs ys zs radius", "0.25 0.25 0.25 1", "0.5 0.75 0.75 1"), **at)
		expect(dump("xu yu zu radius", "0 2 2.5 1", "1 6 3.5 1"), **at)
		expect(dump("xu x y z ix radius", "4 0 2 2.5 1 1", "1 1 6 3.5 0 1"), xu=[4, 1], ix=[1, 0], **at)
		expect(dump("x y z radius density", "0 0 0 1 3", "0 0 0 2 6"), mass=[4 * np.pi, 64 * np.pi])
		for headings in "quati quatj quatk quatw", "quat2 quat3 quat4 quat1":
		    expect(dump("x y z radius " + headings, "0 0 0 1 1 2 4 10", "0 0 0 1 0 0 0 1"),
		           orientation=np.array([[10, 1, 2, 4], [11, 0, 0, 0]]) / 11)
		# The cell at (1, 2, 3) with the edges (4, 0, 0), (-1, 5, 0) and (2, -3, 6).
		for box in ("xy xz yz ff ff ff\n0 7 -1\n-1 7 2\n3 9 -3\n",
		            "abc origin ff ff ff\n4 0 0 1\n-1 5 0 2\n2 -3 6 3\n"):
		    skewed = dump("xs ys zs radius", "0 0 0 1", "0.5 1 0.25 1", box="ITEM: BOX BOUNDS " + box)
		    expect(skewed, position=[[1, 2, 3], [2.5, 6.25, 4.5]])
		    refuses("f:5: the box is skewed", skewed, "--walls")
		assert b"f:5: the box is periodic" in attempt(DUMP.replace("ff ff ff", "pp pp ff")).stderr
		assert attempt(DUMP).stderr == b""
	END
}

@test "data and XYZ files have their own variants" {
	imports <<-'END'
		head = "t\n2 atoms # two\n0 bonds\n0 0 0 xy xz yz\n1 atom types\n\nMasses\n\n1 1\n\nAtoms # sphere\n\n"
		expect(head + "7 1 2 3 0 0 0 1 0 -2 # \"big\n4 1 0 5 1 1 1 0 0 0\nVelocities\n\n7 1 0 0 0 0 0\n4 2 0 0 0 0 0\n",
		       "--radius", "9", id=[3, 6], radius=[9, 1], mass=[5, 4 * np.pi], iz=[0, -2],
		       velocity=[[2, 0, 0], [1, 0, 0]])
		text = '1\nnote="Time=7 a" Properties="species:S:1:pos:R:3:orientation:R:4:force:R:3" Time = 2.5\n'
		(frame,) = frames(text + '"fine sand" 1 2 3 1 2 4 10 7 8 9\n', "--radius", "1")
		same(frame.tables["bodies"]["orientation"], np.array([[10, 1, 2, 4]]) / 11, 1e-15)
		assert (frame.time, frame.tables["bodies"]["force[2]"][0]) == (2.5, 9)
		assert names(frame.tables, "bodies") == ["fine sand"]
		expect("1\n\nAr 1 2 3\n", "--radius", "1", "--density", "3", position=[[1, 2, 3]], mass=[4 * np.pi])
	END
}

@test "units are converted, or refused by name" {
	imports <<-'END'
		for style, metre, kilogram, second in ("cgs", 1e2, 1e3, 1), ("micro", 1e6, 1e15, 1e6), ("nano", 1e9, 1e21, 1e9):
		    scales = {"position": metre, "radius": metre, "mass": kilogram, "velocity": metre / second,
		              "angular_velocity": 1 / second, "type": 1}
		    for text, options in ((f"ITEM: UNITS\n{style}\n" + DUMP, ()), (XYZ, ("--units", style)),
		                          (DATA.replace("a title", f"timestep = 5, units = {style}"), ())):
		        (frame,) = frames(text, "--walls", *options)
		        same(frame.tables["walls"]["size"] * metre, [[-1, 0, 2, 3, 8, 4]], 1e-14)
		        for name, scale in scales.items():
		            same(frame.tables["bodies"][name] * scale, BODIES[name], 1e-14)
		refuses("f:2: units 'lj' are not converted", "ITEM: UNITS\nlj\n" + DUMP)
		expect("ITEM: UNITS\nlj\n" + DUMP, "--units", "si", **BODIES)
	END
}

@test "options make the frame, whose default time step follows the bodies' size" {
	imports <<-'END'
		(frame,) = frames(DUMP, "--friction", "0.2", "--time-step", "0.5")
		same(frame.tables["materials"]["friction"], [0.2] * 3)
		same(frame.tables["bodies"]["material"], [0, 2])
		assert (frame.step, frame.time, len(frame.tables["walls"]["id"])) == (40, 20, 0)
		steps = [frames(f"x,y,z,radius\n0,0,0,{r}\n9,9,9,5\n")[0].tables["world"]["time_step"] for r in (1, 1e-4)]
		same(steps[0] / steps[1], 100, 1e-14)
		refuses("f has no box", CSV, "--walls")
	END
}

@test "each of a file's frames is imported, and a scene takes one" {
	imports <<-'END'
		second = "ITEM: TIME\n0.5\nITEM: TIMESTEP\n50\nITEM: LABEL\nlate\nITEM: NUMBER OF ATOMS\n1\n" + BOX
		texts = [DUMP + second + "ITEM: ATOMS id type x y z radius\n2 3 9 9 9 1\n",
		         XYZ + "1\nProperties=id:I:1:type:I:1:pos:R:3:radius:R:1 Step=50 Time=0.5\n1 3 9 9 9 1\n",
		         "step,time,id,type,x,y,z,radius\n0,0,0,1,0,0,0,1\n0,0,1,3,0,0,0,1\n50,0.5,1,3,9,9,9,1\n"]
		scene = """{time_step: 1, materials: {steel: {density: 2}, glass: {density: 1}},
		            bodies: [{file: f, types: {1: glass, 3: steel}, %s}]}"""
		for text in texts:
		    first, last = frames(text)
		    assert (len(first.tables["bodies"]["id"]), last.step, last.time) == (2, 50, 0.5)
		    for found in last.tables["bodies"], init(scene % "")["bodies"]:
		        assert (found["id"].tolist(), found["position"].tolist()) == ([1], [[9, 9, 9]])
		    found = init(scene % "frame: 0")["bodies"]
		    assert (found["material"].tolist(), found["type"].tolist()) == ([1, 0], [1, 3])
	END
	bad_scene 's.yaml:3: there is no frame 2' 'bodies: [{file: f, frame: 2}]'
	bad_scene "f:3: type '3' is not in" 'bodies: [{file: f, frame: 0, types: {1: glass}}]'
	bad_scene "s.yaml:3: unknown material 'tin'" 'bodies: [{file: f, frame: 0, types: {1: tin}}]'
	bad_scene "s.yaml:3: units must be one of" 'bodies: [{file: f, units: mm}]'
	bad_scene "need 'file'" 'bodies: [{sphere: {radius: 1}, frame: 0}]'
}

@test "other shapes never become spheres unasked" {
	imports <<-'END'
		headings = "x y z radius shapex shapey shapez"
		expect(dump(headings, "0 0 0 1 2 2 2", "0 0 0 3 0 0 0"), radius=[1, 3])
		refuses("f:3: the body's extents are not", "1\nProperties=pos:R:3:aspherical_shape:R:3\n0 0 0 1 2 3\n", "--radius", "1")
		refuses("f:10: the body's extents are not", dump(headings, "0 0 0 3 2 4 4", "0 0 0 6 4 8 8"))
		same(init("{time_step: 1, bodies: [{file: f, mass: 1, box: {size: [1, 2, 2]}}]}")["bodies"]["shape_row"], [0, 0])
	END
	bad_scene "f:10: the body's extents are not" 'bodies: [{file: f}]'
	sed -i 's/4 8 8/8 8 4/' f
	bad_scene "f:11: the body's extents are not those of the entry's shape" 'bodies: [{file: f, box: {size: [1, 2, 2]}}]'
}

@test "a bad or ambiguous file is refused with its line and the cause" {
	imports <<-'END'
		for message, text, old, new in [
		    ("f:11: the frame ends after 2 of its 3 bodies", DUMP, "ATOMS\n2", "ATOMS\n3"),
		    ("f:11: the row has 12 cells but the header has 13", DUMP, " 0.5 9", " 9"),
		    ("f:11: the id is also that of line 10", DUMP, "\n2 3 1", "\n1 3 1"),
		    ("f:10: column 'z': 'nan' is not a finite", DUMP, "2.5", "nan"),
		    ("f:10: the comma in '2,500' may mark", dump("x y z radius", "0 0 2,500 1", "0 0 0 1"), "", ""),
		    ("f:9: no column gives z", DUMP, " z ", " h "),
		    ("f:9: some of the coordinates are scaled", DUMP, " z ", " zs "),
		    ("f:9: column 'wx' appears twice", DUMP, "omegay", "wx"),
		    ("f:9: column 'shape_row' has a name that frames reserve", DUMP, "type", "shape_row"),
		    ("f:9: column 'correction' has a name that frames reserve", DUMP, "type", "correction"),
		    ("f:10: no radius", DUMP, "radius", "tint"),
		    ("f:3: this is a local dump", DUMP, "OF ATOMS", "OF ENTRIES"),
		    ("f:9: the atom style is 'full'", DATA, "sphere", "full"),
		    ("f:4: the file has ellipsoids", DATA, "3 atom types", "2 ellipsoids"),
		    ("f:9: Masses suggest", DATA, "Atoms # sphere", "Masses\n\n1 1\n\nAtoms"),
		    ("f:14: the section ends after 2 of its 3 rows", DATA, "2 atoms", "3 atoms"),
		    ("f:12: the section has more rows", DATA, "2 atoms", "1 atoms"),
		    ("f:12: only some of the rows have image flags", DATA, "3.5", "3.5 0 0 0"),
		    ("f:17: no atom has the id 5", DATA, "2 0 0 -1", "5 0 0 -1"),
		    ("f:17: atom 1 has two velocities", DATA, "2 0 0 -1", "1 0 0 -1"),
		    ("f:14: unexpected section 'Bonds'", DATA, "Velocities", "Bonds"),
		    ("f:2: property 'pos' must have 3 columns", XYZ, "pos:R:3", "pos:R:2"),
		    ("f:2: property 'mass' needs a type and a count", XYZ, "mass:R:1", "mass"),
		    ("f:2: Lattice: expected 9 numbers, not 8", XYZ, '"4 0', '"4'),
		    ("f:2: column 'load_row' has a name that frames reserve", XYZ, "type", "load_row"),
		]:
		    assert old in text
		    refuses(message, text.replace(old, new, 1))
	END
}

@test "a file with seeded damage is read, or refused in one line that names it" {
	imports <<-'END'
		import os, random, re
		random.seed(1)
		odd = ["", "0", "-1", "1e308", "1e-320", "nan", "9" * 19, '"', '""', "#", "\n", ":", "=", "x", "ITEM:", "a" * 300]
		refusals = 0
		for text in (DUMP * 2, DATA, XYZ * 2, CSV) * int(os.environ.get("CCP_DAMAGE_ROUNDS", 60)):
		    words = re.split(r"([ \n,:=])", text)
		    for _ in range(random.randrange(3)):
		        words[random.randrange(len(words))] = random.choice(odd + words[::9])
		    text = "".join(words)[:random.choice([None, random.randrange(1, len(text))])]
		    done = attempt(text)
		    assert done.returncode == 0 or (done.returncode == 1 and re.fullmatch(rb"ccp-import: f\b.*\n", done.stderr)), (text, done.stderr)
		    refusals += done.returncode
		assert refusals > 60
	END
}

@test "--periodic carries the sides that the file marks, and bodies meet across them" {
	imports <<-'END'
		box = "ITEM: BOX BOUNDS pp ff pp\n1 11\n0 10\n-4 4\n"
		marked = dump("x y z radius", "1.5 5 0 0.5", "20.5 5 0 0.5", box=box)
		xyz = '2\nLattice="10 0 0 0 10 0 0 0 8" Origin="1 0 -4" pbc="T F T"\nX 1.5 5 0\nX 20.5 5 0\n'
		for text in marked, xyz:
		    assert b"only with --periodic" in attempt(text, "--radius", "0.5").stderr
		    done = attempt(text, "--periodic", "--walls", "--radius", "0.5", "-o", "a.ccp")
		    assert done.returncode == 0 and done.stderr == b"", done.stderr
		    subprocess.run(["ccp-collide", "-i", "a.ccp", "-o", "a.ccp"], check=True)
		    tables = load("a.ccp")
		    same(tables["world"]["periodic"], [[1, 0, -4, 11, 0, 4]])
		    same(sorted(tables["bodies"]["position"][:, 0]), [1.5, 10.5])
		    same(tables["contacts"]["gap"], [0])
		    assert tables["contacts"]["a"][0] >= 0
		refuses("calls no side periodic", DUMP, "--periodic")
		refuses("no box to make periodic sides of", CSV, "--periodic")
		refuses("under two diameters", marked.replace("0 0.5", "0 2.5"), "--periodic")
	END
}
