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

@test "LAMMPS finds each step of a dump" {
	readers <<-'END'
		for frame in export("shapes.ccp", "out.dump"):
		    b = by_id(frame)
		    held = held_by("lmp", ["region all block 0 1 0 1 0 1", "create_box 2 all",
		                           f"read_dump out.dump {frame.step} x y z vx vy vz box yes add keep"], "x y z vx vy vz")
		    assert_array_equal(held, np.column_stack([b["id"] + 1, b["material"] + 1, b["position"], b["velocity"]]))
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
		frames = export("shapes.ccp", "out.dump")
		for atoms, frame in zip(ase.io.read("out.dump", ":", "lammps-dump-text"), frames, strict=True):
		    assert_array_equal(atoms.positions, by_id(frame)["position"])
	END
}
