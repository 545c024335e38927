# Clumps of spheres: from a template's table, and in a file of bodies.
load helpers
load scenes

imports() {
	check "from imports import *
from scipy.spatial.transform import Rotation

def turn_of(q):
    return Rotation.from_quat(np.roll(q, -1))

def spheres_of(tables, row):
    b, shapes, parts = tables['bodies'], tables['shapes'], tables['parts']
    shape = b['shape_row'][row]
    first, count = shapes['parts'][shape]
    scale = b['radius'][row] / shapes['radius'][shape]
    centres = b['position'][row] + scale * turn_of(b['orientation'][row]).apply(parts['position'][first:first + count])
    found = np.column_stack([centres, scale * parts['size'][first:first + count, 0]])
    return found[np.argsort(found[:, 0])]

def spin_momentum(tables, row):
    b, shapes = tables['bodies'], tables['shapes']
    shape = b['shape_row'][row]
    axes = turn_of(b['orientation'][row]) * turn_of(shapes['axes'][shape])
    moments = b['mass'][row] * (b['radius'][row] / shapes['radius'][shape]) ** 2 * shapes['inertia'][shape]
    return axes.apply(moments * axes.inv().apply(b['angular_velocity'][row]))

def table(head, rows):
    return head + ''.join('\n' + ' '.join(f'{value:.17g}' for value in row) for row in rows) + '\n'

close = np.testing.assert_allclose
$(cat)"
}

@test "a template is the compound of its spheres, as each program keeps it" {
	scene 'bodies: [{compound: [{sphere: {radius: 0.5}}, {sphere: {radius: 0.25}, position: [0.5, 0.125, 0]}]}]'
	ccp-init s.yaml > typed.ccp
	while IFS='|' read -r keys text; do
		printf '%b' "$text" > clump
		scene "bodies: [{compound: {file: clump$keys}}]"
		ccp-init s.yaml | cmp - typed.ccp
	done <<-'END'
		|x,y,z,r\n0,0,0,0.5\n0.5,0.125,0,0.25\n# volume = 0.55\n# Ixx, yy, zz = 1, 2, 3, 4
		|# two spheres\n0 0 0 0.5\n0.5 0.125 0 0.25\n
		, scale: 0.125|D;X;Y;Z\n8;0;0;0\n4;4;1;0\n
		|x,y,z,r\nmm,mm,mm,mm\n0,0,0,500\n500,125,0,250\n
		, scale: 0.001|x,y,z,r (mm)\n0,0,0,500\n500,125,0,250\n
	END
	bad_scene "clump:1: the unit of column 'r (mm)' contradicts the scale 0.01" 'bodies: [{compound: {file: clump, scale: 0.01}}]'
	while IFS='|' read -r message text; do
		printf '%b' "$text" > clump
		bad_scene "$message" 'bodies: [{compound: {file: clump}}]'
	done <<-'END'
		clump:2: a template's sphere needs a radius|x,y,z\n0,0,0\n
		with at least one sphere|x,y,z,r\n
		a compound is uniform|x,y,z,r,density\n0,0,0,1,5\n
		clump:3: a template is one clump|x,y,z,r,clump\n0,0,0,1,0\n0,0,0,1,1\n
	END
}

@test "DEM-Engine's list of clumps takes a template, and has spins in each body's axes" {
	printf 'x,y,z,r\n-1,0,0,1\n1,0,0,1\n' > pair.csv
	printf 'X,Y,Z,Qw,Qx,Qy,Qz,clump_type,w_x,w_y,w_z\n1,2,3,1,0,0,1,0000,5,0,0\n' > bed.csv
	refused 1 "column 'clump_type' gives the body another shape" ccp-import --radius 1 bed.csv
	imports <<-'END'
		found = init("{time_step: 1, bodies: [{file: bed.csv, mass: 1, compound: {file: pair.csv}}]}")
		close(found["bodies"]["angular_velocity"], [[0, 5, 0]], atol=1e-14)
		close(sorted(spheres_of(found, 0)[:, 1]), [1, 3])
	END
	echo 9,9,9,1,0,0,0,0001,0,0,0 >> bed.csv
	bad_scene "bed.csv:3: column 'clump_type'" 'bodies: [{file: bed.csv, compound: {file: pair.csv}}]'
}

@test "a clump keeps its spheres' places, mass, momentum and angular momentum" {
	imports <<-'END'
		rng = np.random.default_rng(3)
		mol = rng.permutation([0, 0, 9] + [2] * 2 + [5] * 3 + [7] * 6)
		x, v, w = rng.normal(size=(3, len(mol), 3))
		r, m = rng.uniform(0.5, 1, (2, len(mol)))
		text = table(f"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{len(mol)}\nITEM: ATOMS id mol x y z vx vy vz omegax omegay omegaz radius mass",
		             np.column_stack([np.arange(len(mol)) + 1, mol, x, v, w, r, m]))
		for tables in frames(text)[0].tables, init("{time_step: 1, bodies: [{file: f}]}"):
		    b = tables["bodies"]
		    assert (len(b["id"]), (b["shape_row"] < 0).sum()) == (6, 3)
		    for row in np.flatnonzero(b["shape_row"] >= 0):
		        own = mol == mol[b["id"][row]]
		        close(spheres_of(tables, row), np.column_stack([x, r])[own][np.argsort(x[own, 0])], atol=1e-13)
		        close(b["mass"][row], m[own].sum())
		        close(b["mass"][row] * b["position"][row], m[own] @ x[own])
		        close(b["mass"][row] * b["velocity"][row], m[own] @ v[own])
		        close(spin_momentum(tables, row), m[own] @ (np.cross(x - b["position"][row], v) + 0.4 * r[:, None] ** 2 * w)[own])
	END
}

@test "copies of a clump share a shape, and without masses weigh as their union" {
	imports <<-'END'
		rng = np.random.default_rng(4)
		for pattern, volume in ([[-0.5, 0, 0], [0.5, 0, 0]], 9 * np.pi / 4), ([[-2, -1, 0], [2, -1, 0], [0, 2, 0]], 4 * np.pi):
		    centre, velocity, spin = 9 * rng.normal(size=(3, 20, 3))
		    scale = rng.uniform(1, 2, 20)
		    arms = np.array([s * turn.apply(pattern) for s, turn in zip(scale, Rotation.random(20, rng))])
		    if len(pattern) == 2:
		        spin = np.cross(spin, arms[:, 0])
		    rows = [[*(centre[k] + arm), scale[k], k, *(velocity[k] + np.cross(spin[k], arm))] for k in range(20) for arm in arms[k]]
		    tables = frames(table("#format x_y_z_r_clumpId_vx_vy_vz", rows), "--density", "3")[0].tables
		    b = tables["bodies"]
		    assert len(tables["shapes"]["radius"]) == 1
		    close(b["mass"], 3 * volume * scale ** 3, rtol=1e-3)
		    close(b["position"], centre, atol=1e-3)
		    close(b["angular_velocity"], spin, atol=1e-9)
		    close(b["velocity"], velocity + np.cross(spin, b["position"] - centre), atol=1e-9)
		    for k in range(20):
		        close(spheres_of(tables, k)[:, 0], sorted(centre[k, 0] + arms[k, :, 0]), atol=1e-12)
	END
}

@test "LIGGGHTS gives each sphere the mass of its clump" {
	cp "$ROOT/tests/liggghts/clumps.dump" .
	imports <<-'END'
		text = open("clumps.dump").read()
		weighed = float(text.split()[-2])
		for saved, slack in (text, 0), (text.replace(" mass ", " kept "), 5e-3):
		    b = bodies(saved)
		    close(b["mass"], [weighed] * 3, rtol=slack)
		    close(b["velocity"], [[0.1, 0, -1]] * 3, atol=1e-4)
		    close(b["angular_velocity"], [[1, 2, 3]] * 3, atol=2e-3)
		refuses("f:10: the spheres of this mol have one mass", text.replace("density", "kept"))
		head = "mol x y z radius mass"
		expect(dump(head + " ", "1 0 0 0 1 7 ", "1 1 0 0 2 7 "), mass=[7])
		expect(dump(head, "1 0 0 0 1 7", "1 1 0 0 1 7"), mass=[14])
	END
	scene 'bodies: [{box: {size: [1, 1, 1]}, position: [5, 0, 0]}]'
	ccp-init s.yaml > box.ccp
	scene 'bodies: [{file: clumps.dump}]'
	ccp-edit --add s.yaml -i box.ccp | ccp-run -n 20 | ccp-export > both.csv
	[[ $(column mass < both.csv | tail -n 3 | uniq) == 0.0269365 && $(column volume < both.csv | head -n 1) == 1 ]]
}

@test "a clump across a periodic side stays whole, and has one material" {
	imports <<-'END'
		text = dump("mol type x y z radius", "1 1 0.5 5 5 0.5", "1 2 9.5 5 5 0.5", box="ITEM: BOX BOUNDS pp ff ff\n" + "0 10\n" * 3)
		expect(text, "--periodic", radius=[1])
	END
	printf '%s\n' 'time_step: 1' 'periodic: {x: [0, 10]}' 'materials: {a: {density: 1}, b: {density: 2}}' 'bodies: [{file: f, types: {1: a, 2: b}}]' > s.yaml
	refused 1 'f:11: a clump has one material' ccp-init s.yaml
	sed -i s/pp/ff/ f
	bad_scene "column 'mol' makes clumps of spheres" 'bodies: [{file: f, box: {size: [1, 1, 1]}}]'
}
