#!/usr/bin/env bats
# ccp-mpi --scene: ranks build their own shares.
# shellcheck disable=SC2154 # bats sets stderr

load helpers
load scenes
load mpi

# shares: as check, with tests/shares.py imported too, which starts ranks as `ranks` does.
shares() {
	LAUNCH="bash -c '$(declare -f ranks); MPIRUN=(${MPIRUN[*]}); ranks \"\$@\"' bash" \
		check "from fills import *
from shares import *
$(cat)"
}

# says STATUS PATTERN RANKS: on s.yaml, the ranks print one line in all. mpirun may add its own.
says() {
	run --separate-stderr ranks "$3" ccp-mpi -n 1 --scene s.yaml -o out.ccp < /dev/null
	echo "status $status, stderr: $stderr"
	[[ $status -eq $1 && $(grep -c '^ccp-mpi: ' <<< "$stderr") -eq 1 && $stderr =~ $2 ]]
}

@test "every built-in scene has ccp-init's bodies, joints and other tables" {
	shares <<-END
		import glob, itertools
		paths = sorted(glob.glob("$ROOT/examples/*.yaml"))
		assert len(paths) > 10
		for path, ranks in zip(paths, itertools.cycle([2, 3, 8])):
		    scene = [os.path.basename(path)[:-5]] + ["count=30"] * ("\n  count:" in open(path).read())
		    check_alike(shared(ranks, *scene), alone(*scene))
	END
}

@test "one rank, and a small or tight scene on any number, place as ccp-init does" {
	shares <<-'END'
		for ranks, fill in (1, spheres(0.5, 9000, **cube(40))), (8, spheres(0.5, 200, **cube(6))):
		    scene = write(fill)
		    assert not is_moved(shared(ranks, scene), alone(scene))
	END
}

@test "a random fill has exactly its sizes and mass, is even, and repeats" {
	shares <<-'END'
		box = {"min": [0, 0, 0], "max": [100, 100, 6]}
		sizes = {"uniform": {"min_radius": 0.3, "max_radius": 0.6}}
		scene = write({"sizes": sizes, "total_mass": 7500, "fill": box}, walls=[{"container": box}])
		for found in each_cut(scene):
		    check_in_box(found, "body", 0, box["max"])
		    centres, r = balls(found)
		    counts = by_tile(centres, 100, 4)
		    assert abs(counts / counts.mean() - 1).max() < 0.1
		    assert abs(by_tile(centres, 100, 4, r) / counts - 0.45).max() < 0.012
		first = open("out.ccp", "rb").read()
		shared(8, scene)
		assert open("out.ccp", "rb").read() == first
	END
}

@test "a mixture keeps clear of periodic images, fixed bodies and a few large ones" {
	shares <<-'END'
		period = [70, 40, 10]
		scene = write(
		    {"name": "fine", **spheres(0.3, 6000)}, {"sphere": {"radius": 2.5}, "position": [35, 0, 1]},
		    {"name": "stone", "box": {"size": [0.6, 0.6, 0.6]}, "count": 5000, "fill": {}},
		    {"name": "large", **spheres(2, 12)},
		    periodic={axis: [0, side] for axis, side in zip("xyz", period)})
		for found in each_cut(scene, period=period):
		    turns = found["bodies"]["orientation"][np.array(names(found, "bodies")) == "stone"]
		    assert len(np.unique(turns.round(9), axis=0)) == 5000
	END
}

@test "fills in different regions stay in them, and inside their walls" {
	shares <<-'END'
		pile = {"min": [45, -20, 0], "max": [85, 20, 1]}
		scene = write({"name": "in", **spheres(0.5, 6000, inside="tube")},
		              {"name": "out", **spheres(0.2, 4200, **pile)},
		              walls=[{"name": "tube", "tube": {"radius": 40, "length": 4}}])
		for found in each_cut(scene, ranks=(3, 8)):
		    check_in_box(found, "out", pile["min"], pile["max"])
		    centres, r = balls(found, "in")
		    assert from_axis(centres).max() <= 39.5 and abs(centres[:, 2]).max() <= 1.5
		    assert abs((from_axis(centres) < 39.5 / 2**0.5).mean() - 0.5) < 0.03
	END
}

@test "lattices have ccp-init's sites and sizes, with no seam" {
	shares <<-'END'
		def sites(tables):
		    return sorted(map(tuple, balls(tables)[0].round(6)))
		box = {"min": [0, 0, 0], "max": [66, 35, 2.7]}
		for packing, ranks, period in ("hexagonal", 8, [66, 35, 0]), ("bcc", 3, [0, 0, 0]):
		    sides = {axis: [0, side] for axis, side in zip("xyz", period) if side}
		    scene = write({"sizes": {"radii": [0.5, 0.4, 0.45]}, "fill": box | {"packing": packing}},
		                  **({"periodic": sides} if sides else {}))
		    (found,) = each_cut(scene, ranks=[ranks], period=period)
		    assert sites(found) == sites(alone(scene))
	END
}

@test "dense fills and lattices lie level on one another, and overlap nothing across the cuts" {
	shares <<-'END'
		tall = {"min": [0, 0, 0], "max": [48, 48, 12]}
		scene = write({"name": "low", **spheres(0.5, 4200, **tall, packing="cubic", jitter=0.05)},
		              {"name": "bed", **spheres(0.5, 6000, **tall, packing="dense")},
		              {"name": "lid", **spheres(0.5, 4200, **tall, packing="fcc")},
		              {"name": "dust", **spheres(0.15, 4200, **tall)},
		              periodic={"x": [0, 48]})
		for found in each_cut(scene, ranks=(2, 8), period=[48, 0, 0]):
		    centres, r = balls(found, "bed")
		    heights = by_tile(centres, 48, 2, centres[:, 2]) / by_tile(centres, 48, 2)
		    assert np.ptp(heights) < 0.4 and centres[:, 2].max() < 6, (heights, centres[:, 2].max())
		    assert balls(found, "low")[0][:, 2].max() < 3
	END
}

@test "a dense fill of all that fit loses little to a cut" {
	shares <<-'END'
		scene = write(spheres(0.5, min=[0, 0, 0], max=[48, 20, 5], packing="dense"))
		found, expected = shared(2, scene), alone(scene)
		check_clear(found)
		check_in_box(found, "body", 0, [48, 20, 5])
		assert 0.97 < len(balls(found)[1]) / len(balls(expected)[1]) < 1
	END
}

@test "ids, users' columns, loads, joints and outlets are ccp-init's around a shared fill" {
	printf '%s\n' id,x,y,z,radius,label 3,10,10,1,1,a 2500,40,10,1,1,b 8589934599,70,10,1,1,c > few.csv
	shares <<-'END'
		box = {"min": [0, 0, 0], "max": [80, 40, 4]}
		scene = write(
		    {"name": "grain", "force": [1, 0, 0], **spheres(0.5, 4500, **box, packing="cubic", spacing=1.3)},
		    {"file": "few.csv"}, {"name": "bob", **spheres(0.5, 1, min=[0, 0, 0], max=[80, 40, 9])},
		    {"name": "last", "sphere": {"radius": 1}, "position": [0, 0, 20]},
		    joints=[{"type": "distance", "bodies": ["bob", "last"]}],
		    outlets=[{"below": -5, "takes": "grain", "recycle": "top"}],
		    inlets=[{"name": "top", "region": {"min": [0, 0, 30], "max": [5, 5, 35]}}])
		for found in each_cut(scene):
		    assert found["bodies"]["id"][-2:].tolist() == [4503, 2**33 + 7]
	END
	sed -i "s/'bob', 'last'/'grain', 'last'/" s.yaml
	says 1 "more than one body is named 'grain'" 8
}

@test "cuts go round a narrow fill on a bed" {
	shares <<-'END'
		scene = write(spheres(0.5, 4900, min=[0, 0, 0], max=[70, 70, 9], packing="cubic"),
		              {"name": "ball", **spheres(2, 1, min=[32.9, 32.9, 0], max=[37.1, 37.1, 9])})
		for found in each_cut(scene, ranks=(2, 8)):
		    check_in_box(found, "ball", [32.9, 32.9, 1], [37.1, 37.1, 9])
	END
}

@test "a mixture that fits only if the large go first is placed whole" {
	shares <<-'END'
		box = {"min": [0, 0, 0], "max": [48, 36, 4]}
		scene = write(spheres(0.25, 4000, **box), spheres(0.5, 5000, **box))
		assert not is_moved(shared(3, scene), alone(scene))
	END
}

# The outlet's fault shows only once the bodies are in the frame, and saves a large step.
@test "a rank's memory follows its share" {
	shares <<-'END'
		import resource
		def greatest_so_far(ranks, count):
		    scene = write(spheres(0.5, count, min=[0, 0, 0], max=[count**0.5, count**0.5, 9]),
		                  outlets=[{"below": 0, "takes": "nobody"}])
		    run = subprocess.run(launch(ranks, scene), input=b"", capture_output=True)
		    assert b"nobody" in run.stderr
		    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
		two, eight = greatest_so_far(2, 400_000), greatest_so_far(8, 1_600_000)
		assert eight < 1.2 * two, (two, eight)
	END
}

@test "a fill that cannot fit says once how many all ranks placed" {
	scene 'bodies: [{sphere: {radius: 0.5}, count: 3e9, fill: {min: [0, 0, 0], max: [70, 40, 3], packing: cubic}}]'
	says 1 's.yaml:3: placed only 8400 of 3000000000 bodies' 3
	sed -i 's/, packing: cubic//' s.yaml
	whole=$(ccp-init s.yaml -o out.ccp 2>&1 | grep -oP 'only \K\d+' || true)
	says 1 's.yaml:3: placed only ([0-9]+) of 3000000000 bodies' 3
	((10 * BASH_REMATCH[1] > 9 * whole && 10 * BASH_REMATCH[1] < 11 * whole))
}

@test "a fault or a warning appears once" {
	scene 'bodies: [{sphere: {radius: 1}, count: 9000, fill: {min: [0, 0, 0], max: [900, 900, 1]}}]'
	says 1 's.yaml:3: placed 0 of 9000 bodies: the fill is narrower' 3
	printf '%s\n' step,id,x,y,z,radius 0,0,0,0,0,1 1,0,0,0,1,1 > steps.csv
	scene 'bodies: [{file: steps.csv}]'
	says 0 'warning: .* holds 2 steps' 3
}

@test "ranks keep a fill out of a closed mesh" {
	shares <<-'END'
		import meshes
		meshes.write("block.obj", meshes.obj(meshes.box([8] * 3, [32] * 3)))
		scene = write(spheres(0.5, 9000, **cube(40)), walls=[{"mesh": {"file": "block.obj"}}])
		centres = shared(3, scene)["bodies"]["position"]
		assert len(centres) == 9000 and (abs(centres - 20).max(axis=1) > 12).all()
	END
}
