# The volume that bodies of any shape have within a region, and profiles that cover every frame.

load helpers
load beds

@test "the part of any shape in a box, a cylinder or a ring is what brute force finds" {
	beds <<-'END'
		from solids import KINDS, random_pose, random_shape, typed_parts
		random, cut = np.random.default_rng(5), 0
		thin = [{"box": {"size": [2, 0.004, 1]}}, {"capsule": {"radius": 0.01, "length": 3}},
		        {"cylinder": {"radius": 1, "length": 0.01}}]
		for shape in [random_shape(random, kind) for kind in KINDS[1:] + ["compound"] * 2] + thin:
		    body = shape | random_pose(random)
		    frame, (points, shares) = shaped([body]), union_points(typed_parts(body))
		    middle = shares @ points
		    spread = np.sqrt(shares @ (points - middle) ** 2)
		    for trial in range(4):
		        low, high = middle - random.uniform(0.2, 2.5, 3) * spread, middle + random.uniform(0.2, 2.5, 3) * spread
		        low[: 2 * (trial == 3)], high[: 2 * (trial == 3)] = -50, 50
		        option, within = region("box", *low, *high), (points >= low) & (points < high)
		        if trial in (1, 2):
		            width, angle = spread[:2].max(), random.uniform(0, 7)
		            outer = width * 10 ** random.uniform(0, 1.5)
		            inner, axis = (outer - width) * (trial - 1), middle[:2] + (outer - width / 2) * np.array([np.cos(angle), np.sin(angle)])
		            distance = np.hypot(*(points[:, :2] - axis).T)
		            within[:, 0], within[:, 1] = distance >= inner, distance < outer
		            option = region("cylinder", *axis, low[2], high[2], outer, inner)
		        solid = pick(stats(frame, "-c", "packing_fraction,region_volume", option), "packing_fraction region_volume").prod()
		        expected = shares @ within.all(1)
		        assert abs(solid / frame.tables["shapes"]["volume"][0] - expected) < 0.005, (body, option)
		        cut += 0.05 < expected < 0.95
		assert cut > 30
	END
}

@test "slices of single bodies have their closed forms" {
	beds <<-'END'
		def solids(shape, bins, axis="z", *options, **pose):
		    rows = stats(shaped([shape | {"position": [5, 6, 7]} | pose]), "--profile", axis, "--bins", str(bins), *options)
		    return pick(rows, "packing_fraction") * pick(rows, "volume")
		on_corner = [1 + 3**0.5, 1, -1, 0]
		close(solids({"box": {"size": [2, 2, 2]}}, 3, "z", region("box", 0, 0, 7 - 3**0.5, 9, 9, 7 + 3**0.5), orientation=on_corner), [8 / 6, 32 / 6, 8 / 6])
		pyramid = {"hull": {"points": [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0], [0, 0, 3]]}}
		close(solids(pyramid, 3), 4 / 27 * np.array([19, 7, 1]))
		close(solids({"ellipsoid": {"radii": [1, 2, 3]}}, 4, orientation=[3, 1, 4, 1]), np.pi / 4 * np.array([5, 11, 11, 5]))
		segment = np.pi / 3 - 3**0.5 / 4
		rod = {"cylinder": {"radius": 1, "length": 30}}
		close(solids(rod, 4, orientation=[1, 1, 0, 0]) / 30, [segment, np.pi / 2 - segment, np.pi / 2 - segment, segment], 1e-7)
		close(solids(rod, 3), [10 * np.pi] * 3, 0.002)
		close(solids(rod, 2, "r") / (30 * np.pi), [1 / 4, 3 / 4], 0.002)
		close(solids({"capsule": {"radius": 1, "length": 2}}, 4) / np.pi, [2 / 3, 1, 1, 2 / 3], 0.003)
		twins = {"compound": [{"sphere": {"radius": 1}, "position": [0, 0, z]} for z in (0, 1)]}
		close(solids(twins, 3) / np.pi, [2 / 3, 11 / 12, 2 / 3], 0.003)
	END
}

@test "bricks of mixed sizes that fill a periodic cell fill every region and slice of it" {
	beds <<-'END'
		def course(size, z):
		    places = sites([[0.3, 0.8, 0]], 12 // size[0], 12 // size[1], 1) * size + [0, 0, z]
		    return [{"box": {"size": size}, "position": place.tolist()} for place in places]
		frame = shaped(course([4, 1, 1], 0.5) + course([2, 2, 2], 2) + course([1, 3, 1], 3.5))
		frame.tables["world"]["periodic"] = np.array([[0, 0, 0, 12, 12, 0.0]])
		close(pick(stats(frame, "-c", "packing"), "packing_fraction porosity"), [1, 0])
		for option in region("box", 9.1, -2.3, 0.2, 14, 3.3, 3.7), region("cylinder", 11, 1, 0.4, 3.1, 4, 1):
		    close(pick(stats(frame, "-c", "packing", option), "packing_fraction"), 1, 0.002)
		for axis in "xyzr":
		    rows = stats(frame, "--profile", axis, "--bins", "5")
		    close(pick(rows, "packing_fraction"), 1, 0.003 if axis == "r" else 1e-9)
		    close(pick(rows, "bodies volume").sum(0), [36 + 36 + 48, 12 * 12 * 4])
	END
}

@test "the default region of a block of rods is the block, and a mesh body keeps its notch" {
	beds <<-'END'
		import meshes
		rods = [{"cylinder": {"radius": 0.5, "length": 40}, "orientation": [1, 0, 1, 0], "position": place.tolist()}
		        for place in sites([[0, 0.5, 0.5]], 1, 6, 5)]
		rows = stats(shaped(rods), "-c", "packing_fraction,region")
		close(pick(rows, "packing_fraction xmin ymin zmin xmax ymax zmax"), [np.pi / 4, -20, 0, 0, 20, 6, 5])
		meshes.write("ell.obj", meshes.obj(meshes.blocks([(0, 0, 0), (1, 0, 0), (2, 0, 0), (0, 0, 1)])))
		rows = stats(shaped([{"mesh": {"file": "ell.obj"}, "position": [0, 0, 0]}]), "--profile", "z", "--bins", "2")
		close(pick(rows, "packing_fraction"), [1, 1 / 3], 0.005)
	END
}

@test "the default region finds the inside of a heap of plates" {
	beds <<-'END'
		frame = shaped([{"box": {"size": [1, 0.8, 0.2]}, "position": [0, 0, 0]}])
		places = sites([[0, 0, 0]], 25, 25, 48) * [1, 1, 0.25] - [12, 12, 0]
		places = places[places[:, 2] < 12 - np.hypot(*places.T[:2])]
		b = frame.tables["bodies"] = {key: value.repeat(len(places), 0) for key, value in frame.tables["bodies"].items()}
		b["id"], b["position"] = np.arange(len(places)), places
		close(pick(stats(frame, "-c", "packing_fraction"), "packing_fraction"), 0.8 * 0.8, 0.02)
	END
}

@test "a profile leaves out no body of any frame, averaged or not, from files or a pipe" {
	beds <<-'END'
		import subprocess
		random, counts = np.random.default_rng(6), [0, 1, 7, 0, 12, 3]
		for periodic in [0] * 6, [0, 0, 0, 9, 0, 0], [0, 0, 0, 9, 7, 8]:
		    frames = [bed(random.normal(random.uniform(-9, 9, 3), 2, (count, 3)), 0.5) for count in counts]
		    for frame in frames:
		        frame.tables["world"]["periodic"] = np.array([periodic], float)
		    save("a.ccp", *frames[:3])
		    save("b.ccp", *frames[3:])
		    for axis in "xyzr":
		        options = "--profile", axis, "--bins", "4"
		        each = pick(stats(frames, *options), "bodies").reshape(-1, 4)
		        close(each.sum(1), [count for count in counts if count])
		        mean = stats(frames, *options, "--average")
		        close(pick(mean, "bodies").sum(), np.mean(counts))
		        close(pick(mean, "packing_fraction") @ pick(mean, "volume") / (np.pi / 6), np.mean(counts), 1e-3)
		        text = subprocess.check_output(["ccp-stats", "--json", *options, "--average", "a.ccp", "b.ccp"])
		        assert [json.loads(line) for line in text.splitlines()] == mean
	END
	TMPDIR=absent ccp-stats --profile z --average a.ccp > from-file.csv
	TMPDIR=absent refused 1 'temporary copy' ccp-stats --profile z --average < <(cat a.ccp)
}
