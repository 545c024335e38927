# Headings, units and other programs' tables: what describes a body is used, or the file is refused.
load helpers
load scenes

imports() {
	check "from imports import *
$(cat)"
}

@test "the usual headings give the same body" {
	imports <<-'END'
		body = dict(position=[[1, 2, 3]], velocity=[[4, 5, 6]], angular_velocity=[[7, 8, 9]], radius=[0.5], mass=[11])
		for stems, patterns in [
		    (("pos", "vel", "omega"), ("{}_{}", "{}{}", "{}.{}", "{1} {0}", "{}[{}]")),
		    (("Particle Position", "Velocity", "Angular Velocity"), ("{} {}", "{}:{2}", "{}[{3}]", "{}_{2}")),
		    (("p", "v", "w"), ("{}_{}",)),
		]:
		    for pattern in patterns:
		        pattern = pattern.replace("{}:", "{0}:").replace("{}[{3", "{0}[{3").replace("{}_{2", "{0}_{2")
		        head = [pattern.format(stem, axis, k, k + 1) for stem in stems for k, axis in enumerate("XYZ")]
		        text = ",".join(head) + ",R,particle_mass\n1,2,3,4,5,6,7,8,9,0.5,11\n"
		        expect(text, **body)
		        assert len(bodies(text)) == 9, text
		expect("x y z u v w d\n1 2 3 4 5 6 1\n", velocity=[[4, 5, 6]], radius=[0.5])
		expect("x,y,z,r,e0,e1,e2,e3\n0,0,0,1,0,0,1,0\n", orientation=[[0, 0, 1, 0]])
		own = dict(T=[1], u=[2], v1=[3], d_min=[4], ix=[5], size=[6], x0=[7])
		expect("x,y,z,radius," + ",".join(own) + "\n0,0,0,1,1,2,3,4,5,6,7\n", velocity=[[0, 0, 0]], **own)
	END
}

@test "units are applied from a heading or from a row of them" {
	imports <<-'END'
		body = dict(position=[[0.001, 0.02, 0.0762]], radius=[2e-4], velocity=[[0.05, 0, 0]],
		            angular_velocity=[[2 * np.pi, 0, 0]], mass=[7800 * 4 / 3 * np.pi * 8e-12])
		row = "1,2,3,400,5,60,7.8\n"
		for head in ["x (mm),y [cm],z (in),Diameter (µm),vx (cm/s),wx (rpm),density (g/cm³)",
		             "x_mm,y in cm,z / inch,d_um,vx_cm_s,wx_rev_per_min,rho_g_cm3",
		             "x（mm）,y (cm),z (in),d (um),vx (cm/s),wx (rpm),density_gcm3",
		             "X[MM],Y[CM],Z[IN],D[MICRONS],VX[CM S^-1],WX[RPM],DENSITY[T/M3]",
		             "x,y,z,diameter,vx,wx,density\nmm,cm,in,μm,cm·s⁻¹,rpm,Mg/m^3",
		             "x (mm),y,z,diameter,vx,wx,density\n[mm],[cm],[in],[um],[cm/s],[rpm],[g/cc]",
		             "# x,y,z,diameter,vx,wx,density\n# mm,cm,in,um,cm/s,rpm,g/ml"]:
		    expect(head + "\n" + row, **body)
		expect("# id x y z r\n# - mm mm mm mm\n7 1 2 3 4\n", radius=[0.004], id=[7])
		expect("x [mm] y [mm] z [mm] r [mm]\n# all in mm\n1 2 3 4\n", radius=[0.004])
		expect("x,y,z,r,T\nmm,mm,mm,mm,K\n0,0,0,1,9\n" * 2, radius=[0.001] * 2, T=[9, 9])
		expect("x (cm),y,z,r\n1,2,3,4\n", "--units", "cgs", position=[[0.01, 0.02, 0.03]])
		assert frames("time (ms),x,y,z,r\n250,0,0,0,1\n")[0].time == 0.25
		refuses("f:1: the unit of column 'r (mm)' contradicts the units cgs", "x,y,z,r (mm)\n0,0,0,1\n", "--units", "cgs")
		refuses("f:1: column 'r (px)': '(px)' is not a known unit of radius", "x,y,z,r (px)\n0,0,0,1\n")
		refuses("f:2: column 'r': 'kg' is not a known unit", "x,y,z,r\nm,m,m,kg\n0,0,0,1\n")
		refuses("f:2: column 'r (mm)' already has another unit", "x,y,z,r (mm)\nm,m,m,m\n0,0,0,1\n")
		refuses("f:1: column 'x (mm)' has a unit, so 'z' needs one", "x (mm),y,z,r\n0,0,0,1\n")
		refuses("f:2: the row has 4 units but the header has 5", "id x y z r\nmm mm mm mm\n1 0 0 0 1\n")
	END
}

@test "density, volume and momenta make the body" {
	imports <<-'END'
		ball = 4 / 3 * np.pi * 8
		expect("x,y,z,r,density\n0,0,0,2,3\n0,0,0,2,\n", mass=[3 * ball, 2500 * ball])
		expect("x,y,z,density\n0,0,0,3\n", "--radius", "2", mass=[3 * ball])
		expect(f"x,y,z,volume\n0,0,0,{ball!r}\n", "--radius", "9", radius=[2])
		expect(f"x,y,z,mass,density\n0,0,0,{3 * ball!r},3\n", radius=[2])
		expect("x,y,z,r,mass,density,volume,inertia\n0,0,0,2,100.531,3,33.5103,160.85\n", mass=[100.531])
		expect(dump("x y z radius mass angmomx angmomy angmomz", "0 0 0 2 5 8 16 -24", "0 0 0 1 5 0 0 2"),
		       angular_velocity=[[1, 2, -3], [0, 0, 1]])
		expect("x,y,z,r,m,momentum_x,momentum_y,momentum_z\n0,0,0,1,4,2,4,-8\n", velocity=[[0.5, 1, -2]])
		expect("1\nProperties=species:S:1:pos:R:3:masses:R:1:momenta:R:3:radii:R:1\nSi 0 0 0 4 2 4 -8 1\n",
		       velocity=[[0.5, 1, -2]], mass=[4])

		# A box with edges 1, 2 and 3, turned a quarter about z, has the moments 10, 13 and 5 at a mass of 12.
		open("f", "w").write("x,y,z,density,qw,qx,qy,qz,angmomx,angmomy,angmomz,ixx,iyy,izz\n0,0,0,2,1,0,0,1,10,26,15,13,10,5\n")
		found = init("{time_step: 1, bodies: [{file: f, mass: 1, box: {size: [1, 2, 3]}}]}")["bodies"]
		same(found["mass"], [12], 1e-14)
		same(found["angular_velocity"], [[1, 2, 3]], 1e-14)
	END
}

@test "a column that cannot be used, or that another contradicts, is refused" {
	imports <<-'END'
		for message, head, row in [
		    ("'radius' appears twice, as 'r' and 'Radius', which differ on line 2", "r,Radius", "1,2"),
		    ("'x' appears twice, as 'x' and 'pos_x'", "r,pos_x", "1,2"),
		    ("column 'px' cannot be used", "r,px", "1,0"),
		    ("'note' appears twice", "r,note,note", "1,a,b"),
		    ("the density and the size give a mass of 4.18879, not 5", "r,mass,density", "1,5,1"),
		    ("the velocity and the momentum disagree", "r,mass,vx,momentum_x", "1,2,3,3"),
		    ("the angular velocity and the angular momentum disagree", "r,mass,wx,angmomx", "1,2,3,3"),
		    ("the inertia is not that of a uniform solid", "r,mass,inertia", "1,3,2"),
		    ("the body's volume is not a sphere's", "r,volume", "1,4"),
		    ("the body's extents are not a sphere's (see column 'length')", "r,length", "1,2"),
		    ("the body's extents are not a sphere's", "size_x,size_y,size_z", "2,2,2"),
		    ("the body's extents are not a sphere's", "semi_axis_a,semi_axis_b,semi_axis_c", "1,2,3"),
		    ("column 'Shape' gives the body another shape, 'cube'", "r,Shape", "1,cube"),
		    ("column 'size' cannot be used", "size", "1"),
		    ("column 'weight (g)' cannot be used", "r,weight (g)", "1,1"),
		    ("column 'density_pcf' cannot be used", "r,density_pcf", "1,1"),
		    ("column 'vx_ms' cannot be used", "r,vx_ms", "1,1"),
		    ("column 'f_density' cannot be used", "r,f_density", "1,1"),
		    ("column 'roll' cannot be used", "r,roll,pitch,yaw", "1,1,1,1"),
		    ("column 'Lx' cannot be used", "r,Lx,Ly,Lz", "1,1,1,1"),
		    ("column 'q1' cannot be used", "r,q1,q2,q3,q4", "1,0,0,0,1"),
		]:
		    refuses(message, f"x,y,z,{head}\n0,0,0,{row}\n", "--radius", "1")
		refuses("f:2: momenta need masses", "1\nProperties=species:S:1:pos:R:3:momenta:R:3\nH 0 0 0 1 1 1\n", "--radius", "1")
		expect(dump("id type type x y z radius ", "1 2 2 0 0 0 1 ", "2 1 1 0 0 0 1 "), type=[2, 1])
		expect("x,y,z,r,radius (mm),shape\n0,0,0,0.5,500,Sphere\n", radius=[0.5])
	END
}

@test "colours and other quantities stay the user's, and a subscript hides no property" {
	imports <<-'END'
		ball = 4 / 3 * np.pi * 8
		expect("x,y,z,radius,r,g,b\n0,0,0,2,255,0,9\n", radius=[2], r=[255], b=[9])
		expect("x,y,z,r,R,G,B\n0,0,0,2,0,7,9\n", radius=[2], R=[0])
		expect(dump("x y z r g b diameter", "0 0 0 1 0 0 4", "9 0 0 0 1 0 4"), radius=[2, 2], r=[1, 0])
		own = {"mass_fraction": [0.5], "Velocity Magnitude": [3], "bulk_density": [7]}
		expect("x,y,z,r," + ",".join(own) + "\n0,0,0,2,0.5,3,7\n", mass=[2500 * ball], **own)
		for heading, value in ("rho_s", 3000), ("ρ_p", 3000), ("rho_s (g/cm3)", 3), ("True density", 3000), ("m_p", 3000 * ball):
		    expect(f"x,y,z,Ø,{heading}\n0,0,0,4,{value!r}\n", mass=[3000 * ball])
		expect("x,y,z,r,mass,rho_s\n0,0,0,2,5,3\n", mass=[5], rho_s=[3])
		for pattern in "initial_v{}", "{}dot", "Velocity : Translational : {}":
		    expect("cx,cy,cz,r," + ",".join(map(pattern.format, "xyz")) + "\n0,0,0,1,1,2,3\n", velocity=[[1, 2, 3]])
		expect("x,y,z,r,wx (rps),shape\n0,0,0,1,2,Spherical\n", angular_velocity=[[4 * np.pi, 0, 0]])
		for heading in "Specific Gravity", "Eq. Diameter (mm)", "Orientation XX", "wx (Hz)", "wx (1/min)":
		    refuses(f"f:1: column '{heading}'", f"x,y,z,{heading}\n0,0,0,1\n", "--radius", "1")
		refuses("not a sphere's", dump("x y z c_diameter[1] c_diameter[2] c_diameter[3]", *["0 0 0 1 2 3"] * 2), "--radius", "1")
		refuses("f:2: column 'frame', read as step: 'left'", "x,y,z,r,frame\n0,0,0,1,left\n")
	END
}

@test "a spreadsheet's rounded numbers and wrapped headings are read" {
	imports <<-'END'
		radii = np.random.default_rng(1).uniform(1e-3, 1e-2, 200)
		def sheet(weight):
		    rows = [(r, 2 * r, 4 / 3 * np.pi * r**3, weight * 4 / 3 * np.pi * r**3) for r in radii]
		    return "x,y,z,density,r,d,volume,mass\n" + "".join("0,0,0,2650,%.2E,%.2E,%.2E,%.2E\n" % row for row in rows)
		assert np.allclose(bodies(sheet(2650))["radius"], radii, rtol=5e-3, atol=0)
		refuses("the density and the size give", sheet(2500))
		refuses("the density and the size give", "x,y,z,r,density,mass\n0,0,0,1,1000,4200\n")
		wrapped = '"Bed 3\r\n"x\n(mm)";"y\n(mm)";"z\n(mm)";"Particle\ndiameter\nmm";"my\nnote"\r\n1;2;3;0,5;7\r\n'
		expect(wrapped, position=[[1e-3, 2e-3, 3e-3]], radius=[2.5e-4], **{"my note": [7]})
		refuses("f:9: column 'x (mm)'", wrapped.replace("1;2", "?;2"))
	END
}

@test "whole extents are not taken for half ones, and they scale the entry's shape" {
	imports <<-'END'
		for head, factor in ("length,width,height", 1), ("size_x,size_y,size_z", 1), ("semi_axis_a,semi_axis_b,semi_axis_c", 8):
		    open("f", "w").write(f"x,y,z,density,{head}\n0,0,0,1,1,2,3\n9,0,0,1,3,6,9\n")
		    found = init("{time_step: 1, bodies: [{file: f, mass: 1, box: {size: [2, 4, 6]}}]}")["bodies"]
		    same(found["mass"], [6 * factor, 162 * factor], 1e-14)
	END
	bad_scene "of the entry's shape" 'bodies: [{file: f, box: {size: [2, 4, 7]}}]'
	printf 'x,y,z,length\n0,0,0,1\n' > f
	bad_scene "of the entry's shape" 'bodies: [{file: f, box: {size: [2, 4, 6]}}]'
}

@test "a column of steps or of times makes frames" {
	imports <<-'END'
		for heading, clock in ("Timestep", "step"), ("frame", "step"), ("t", "time"), ("Time [s]", "time"):
		    found = frames(f"{heading},x,y,z,r\n2,0,0,0,1\n2,5,0,0,1\n30,9,0,0,1\n")
		    assert [(getattr(f, clock), len(f.tables["bodies"]["id"])) for f in found] == [(2, 2), (30, 1)]
		assert len(frames("time,id,x,y,z,r\n0,1,0,0,0,1\n0.5,1,0,0,0,1\n")) == 2
		refuses("f:3: the step changes, but", "timestep,x,y,z,r\n2,0,0,0,1\n1,0,0,0,1\n")
	END
}

@test "the sphere lists of DEM-Engine, Lethe, MercuryDPM and YADE are read" {
	imports <<-'END'
		spheres = dict(position=[[1, 2, 3], [4, 5, 6]], radius=[0.25, 0.5])
		moving = dict(spheres, velocity=[[0, 3, 4], [0, 0, 0]], angular_velocity=[[7, 8, 9], [0, 0, 0]])
		expect("X,Y,Z,r,absv,v_x,v_y,v_z,w_x,w_y,w_z,family\n1,2,3,0.25,5,0,3,4,7,8,9,0\n4,5,6,0.5,0,0,0,0,0,0,0,1\n",
		       family=[0, 1], **moving)
		expect("p_x; p_y; p_z; v_x  ; v_y; v_z; w_x; w_y; w_z; diameters; fem_force_x; \n"
		       "1.0; 2.0; 3.0; 0; 3; 4; 7; 8; 9;   0.5; 0;\n4; 5; 6; 0; 0; 0; 0; 0; 0; 1; 0 \n", **moving)
		expect("Radius[m]\tPosX[m] PosY[m] PosZ[m]\r\n 0.25 1 2 3\r\n 0.5 4 5 6\r\n\r\n", **spheres)
		expect("#format x_y_z_r\n# the x y z of my bed\n1\t2\t3\t0.25\n4\t5\t6\t0.5\n", **spheres)
		expect("#format id_x_y_z_r_matId\n8\t1\t2\t3\t0.25\t0\n9\t4\t5\t6\t0.5\t1\n", id=[8, 9], type=[0, 1], **spheres)
		expect("Bed 3\n#format x_y_z_r,,,\n1,2,3,0.25\n4,5,6,0.5\n", **spheres)
		refuses("f:2: column 'x': '#REF!' is not", "#format x_y_z_r\n#REF! 2 3 0.25\n")
		attrs = "#format x_y_z_r_attrs\n%s1\t2\t3\t0.25\t7\n4\t5\t6\t0.5\t8\n"
		expect(attrs % "# x y z r mass\n", mass=[7, 8], **spheres)
		refuses("the attributes have no names", attrs % "")
		pack = "1 2 3 0.25 -1\n4 5 6 0.5 -1\n"
		expect(pack, **spheres)
		(frame,) = frames("##PERIODIC:: 7 8 9\n" + pack, "--periodic")
		same(frame.tables["world"]["periodic"], [[0, 0, 0, 7, 8, 9]])
	END
}

@test "XYZ has its step from LAMMPS, lists in brackets, and no number for a species" {
	imports <<-'END'
		for comment in "Atoms. Timestep: 70 Time: 0.5", "Timestep=70 Time=0.5 Properties=species:S:1:pos:R:3":
		    (frame,) = frames(f"1\n{comment}\n2 1 2 3\n", "--radius", "1")
		    assert (frame.step, frame.time) == (70, 0.5)
		for keys in 'Lattice=[[4, 0, 0], [0, 5, 0], [0, 0, 6]] pbc=[F, True, F]', 'pbc="[F, T, F]" Lattice={4 0 0 0 5 0 0 0 6}':
		    expect(f"1\n{keys}\nH 7 7 7\n", "--periodic", "--radius", "1", position=[[7, 2, 7]])
		refuses("f:2: pbc: expected three", '1\nLattice="4 0 0 0 5 0 0 0 6" pbc="T T"\nH 7 7 7\n')
		refuses("f:4: '1.5' is no species", "2\nbed\n1 2 3 0.5\n1.5 2 3 0.5\n", "--radius", "1")
	END
}

@test "a dump that is cut anywhere within a frame is refused" {
	imports <<-'END'
		text = dump("id x y z radius", "1 0 0 0 0.125", "2 1 0 0 0.125")
		for size in range(1, len(text)):
		    done = attempt(text + text[:size])
		    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1), text[:size]
		refuses("f:11: the file is cut short", text[:-2])
		refuses("f:3: the file is cut short", "1\nAtoms. Timestep: 0\n1 1 2 3.1", "--radius", "1")
		refuses("f:17: the file is cut short", DATA.replace("a title", "LAMMPS data file via write_data").rstrip())
	END
}

@test "gzipped files are read, from a slow pipe and in a scene too" {
	imports <<-'END'
		import gzip
		for text in DUMP, DATA, XYZ, CSV:
		    expect(gzip.compress(text.encode()), **BODIES)
		expect(gzip.compress(CSV.encode("utf-16")), "--encoding", "UTF-16", **BODIES)
		rows = np.random.default_rng(0).random((9000, 4))
		packed = gzip.compress(("x y z r\n" + "".join("%r %r %r %r\n" % tuple(row) for row in rows.tolist())).encode())
		expect(packed, position=rows[:, :3])
		refuses("f: the gzip file is cut short", packed[:-3])
		refuses("f: the gzip file is damaged", packed[:-8] + bytes(8))
		assert len(frames(gzip.compress(DUMP.encode()) * 3)) == 3
		same(init("{time_step: 1, bodies: [{file: f}]}")["bodies"]["mass"], [7, 9])
	END
	{ head -c 1 f && sleep 0.1 && tail -c +2 f; } | ccp-import | cmp - <(gunzip < f | ccp-import)
	[[ $(ldd "$BUILD"/bin/ccp-{collide,assemble,solve,integrate}) != *libz.so* ]]
}

@test "no shape comes back from any table as a sphere, and each does through its scene" {
	while read -r shape; do
		scene "bodies: [{$shape, sizes: {diameters: [0.001, 0.002]}, count: 4, fill: {min: [0, 0, 0], max: [1, 1, 1]}}]"
		ccp-init s.yaml > first.ccp
		for format in csv lammps xyz; do
			ccp-export --to $format first.ccp > table
			refused 1 "not a sphere's" ccp-import table
			bad_scene "not a sphere's" 'bodies: [{file: table}]'
			bad_scene "of the entry's shape" 'bodies: [{file: table, box: {size: [3, 2, 1]}}]'
			scene "bodies: [{$shape, file: table}]"
			ccp-init s.yaml > second.ccp
			check 'first, second = load("first.ccp")["bodies"], load("second.ccp")["bodies"]
for name in first: same(second[name], first[name])'
		done
	done <<-'END'
		box: {size: [1, 1, 1]}
		hull: {points: [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]]}
		compound: [{sphere: {radius: 1}}, {sphere: {radius: 0.5}, position: [1, 1, 0]}]
	END
}

@test "shapes that come after the first frame of a CSV table do not pass for spheres" {
	scene 'bodies: [{sphere: {radius: 0.1}, position: [9, 9, 9]}]'
	ccp-init s.yaml > ball.ccp
	echo 'inlets: [{box: {size: [0.1, 0.1, 0.1]}, count: 1, rate: 1000, from: 0.02, region: {min: [0, 0, 0], max: [1, 1, 1]}}]' >> s.yaml
	ccp-init s.yaml | ccp-run --until 0.1 --every 1 > run.ccp
	ccp-export run.ccp > run.csv
	[[ $(column shapex < run.csv | sed -n '1p; $p' | xargs) == '0.2 0.1' ]]
	ccp-frames --last run.ccp | ccp-export ball.ccp - > late.csv 2> said
	grep 'got no radius' said
	run -1 ccp-import late.csv -o back.ccp
	[[ $output == *'late.csv:4: no radius'* ]]
}

@test "a user's column never comes back as something else" {
	imports <<-'END'
		own = {name: np.array([1.5, 2.5]) for name in "density r mol Shape volume vel_x diameter_mm timestep".split()}
		own["momenta"] = own["centre"] = np.ones((2, 3))
		(frame,) = frames(CSV)
		frame.tables["bodies"].update(own)
		with open("in.ccp", "wb") as file:
		    ccp_frame.write(file, frame)
		for format in "csv", "lammps", "xyz":
		    text = subprocess.check_output(["ccp-export", "--to", format, "in.ccp"])
		    expect(text, **{name: BODIES[name] for name in BODIES if name != "type"}, user_density=[1.5, 2.5])
	END
}

@test "a row of units over the header counts too, but a title that names a unit does not" {
	printf 'Trial 4\n;mm;mm;mm;cm\n\nname;x;y;z;radius\na;10;20;30;0.5\n' | ccp-import | ccp-export > over.csv
	printf 'Bed in mm;;;\nname;x;y;z;radius\na;0.01;0.02;0.03;0.005\n' | ccp-import | ccp-export > title.csv
	cmp over.csv title.csv
	[[ $(column radius < over.csv) == 0.005 ]]
}
