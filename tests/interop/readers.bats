# Run by `make test-interop`, which installs the readers and sets VTK_PYTHON.
load ../helpers

readers() {
	PYTHONPATH=$PYTHONPATH:$BATS_TEST_DIRNAME "$PYTHON" -c "from series import *
from readers import *
make_streams()
$(cat)"
}

@test "VTK reads every step of the bodies, the contacts and the walls" {
	readers <<-'END'
		for source, table in (("shapes", "bodies"), ("shapes", "contacts"), ("shapes", "walls"), ("grains", "contacts")):
		    check_vtkhdf(read_with_vtk, source + ".ccp", table)
		frames = export("grains.ccp", "out.vtkhdf")
		for grid, frame in zip(read_with_vtk("out.vtkhdf"), frames, strict=True):
		    assert len(grid["Points"]) == len(frame.tables["bodies"]["id"])
		    if len(grid["Points"]):
		        check_bodies(grid, frame)
	END
}

@test "LAMMPS and LIGGGHTS read a data file" {
	readers <<-'END'
		for source in (load("grains.ccp")[3], load("grains.ccp")[4]):
		    save("in.ccp", source)
		    b = by_id(export("in.ccp", "out.data")[0])
		    exact = [b["id"] + 1, b["material"] + 1, b["position"], b["velocity"], b["angular_velocity"], b["radius"]]
		    for program, setup in (("lmp", []), ("liggghts", ["communicate single vel yes"])):
		        held = held_by(program, [*setup, "read_data out.data"], "x y z vx vy vz omegax omegay omegaz radius mass")
		        assert_array_equal(held[:, :-1], np.column_stack(exact))
		        assert_allclose(held[:, -1], b["mass"], rtol=1e-15)
	END
}

@test "LAMMPS finds each step of a dump with times" {
	readers <<-'END'
		for frame in export("shapes.ccp", "out.dump", "--dump-time"):
		    b = by_id(frame)
		    held = held_by("lmp", ["region all block 0 1 0 1 0 1", "create_box 2 all",
		                           f"read_dump out.dump {frame.step} x y z vx vy vz box yes add keep"], "x y z vx vy vz")
		    assert_array_equal(held, np.column_stack([b["id"] + 1, b["material"] + 1, b["position"], b["velocity"]]))
	END
}

@test "LIGGGHTS finds the last step of a plain dump" {
	readers <<-'END'
		frame = export("shapes.ccp", "out.dump")[-1]
		b = by_id(frame)
		columns = "x y z vx vy vz radius mass"
		held = held_by("liggghts", ["communicate single vel yes", "region all block 0 1 0 1 0 1 units box", "create_box 2 all",
		                            f"read_dump out.dump {frame.step} {columns} box yes add yes"], columns)
		assert_array_equal(held[:, 1:], np.column_stack([b["material"] + 1, b["position"], b["velocity"], b["radius"], b["mass"]]))
	END
}

@test "ASE reads extended XYZ, and a dump" {
	readers <<-'END'
		import ase.io
		for source in ("grains.ccp", "shapes.ccp"):
		    frames = export(source, "out.xyz")
		    for atoms, frame in zip(ase.io.read("out.xyz", ":"), frames, strict=True):
		        assert (atoms.info["Time"], atoms.info["Step"]) == (frame.time, frame.step)
		        assert len(atoms) == len(frame.tables["bodies"]["id"]) and not atoms.pbc.any()
		        if len(atoms):
		            check_xyz(dict(atoms.arrays, pos=atoms.positions), frame)
		            assert_array_equal(atoms.get_masses(), by_id(frame)["mass"])
		            assert_allclose(atoms.get_velocities(), by_id(frame)["velocity"], rtol=1e-15)
		frames = export("shapes.ccp", "out.dump")
		for atoms, frame in zip(ase.io.read("out.dump", ":", "lammps-dump-text"), frames, strict=True):
		    assert_array_equal(atoms.positions, by_id(frame)["position"])
	END
}

@test "what ASE writes is imported, of its own atoms and of ours" {
	readers <<-'END'
		import ase, ase.io, imports
		atoms = ase.Atoms("X2", [[0, 0, 0], [1, 2, 3]], masses=[1.234567e-4, 3], cell=[4, 5, 6])
		atoms.set_velocities([[0.123456, 0, -1], [4, 5, 6]])
		atoms.new_array("radii", np.array([0.002, 0.1]))
		for _ in range(2):
		    ase.io.write("ase.xyz", atoms)
		    b = imports.bodies(open("ase.xyz").read())
		    assert_allclose(b["velocity"], atoms.get_velocities(), atol=1e-4)
		    assert_allclose(b["mass"], atoms.get_masses(), atol=1e-8)
		    subprocess.run("ccp-import ase.xyz | ccp-export -o ours.xyz", shell=True, check=True)
		    atoms = ase.io.read("ours.xyz")
		atoms.set_velocities(np.zeros((2, 3)))
		ase.io.write("ase.xyz", atoms)
		imports.refuses("the velocity and the momentum disagree", open("ase.xyz").read())
	END
}
