load helpers
load meshes

@test "every spelling of STL gives the same triangles" {
	check <<-'END'
		mesh = ell() * 0.25 - 3
		text, binary = ascii_stl(mesh), binary_stl(mesh)
		for content in [
		    text, text.upper(), text.replace("\n", "\r\n"), text.replace("\n", "\r"), "\ufeff" + text,
		    text.replace("part", "Größe " * 900),
		    text.replace(" part", ""), text.replace("normal 0 0 0", "normal nan -1.#IND 0"),
		    text.replace(" ", " \t"), text + "\x1a", text + "made by CAD\n", text.rstrip(),
		    ascii_stl(mesh[:5], [], mesh[5:]), binary, binary + b"\r\n", binary_stl(mesh, bytes(80)),
		    binary_stl(mesh, b"solid a\n facet normal 0 0 0\n"), binary[:80] + bytes(4) + binary[84:],
		]:
		    assert unordered(wall(content)) == unordered(mesh), content[:200]
	END
}

@test "every spelling of an OBJ face gives the same triangle" {
	check <<-'END'
		head = "# a\nmtllib absent.mtl\nv 0 0 0 1\nv 1 0 0 .5 .5 .5\nvt 0 0\nvn 0 0 1\nv 9 9 9\n"
		for rest in ["f 1 2 4", "f 1/1 2/1 4/1", "f 1/1/1 2/1/1 4/1/1", "f 1//1 2//1 4//1 # b",
		             "f -4 -3 -1\nv 5 5 5", "g a \\\n b\ns off\nf 1 \\\r\n 2\\\n4", "f 1 2 5\nv 0 1 0"]:
		    got = wall(head + "v 0 \\\n1 0\n" + rest)
		    assert got.tolist() == [[[0, 0, 0], [1, 0, 0], [0, 1, 0]]], rest
	END
}

@test "concave polygons are covered exactly once, in any plane" {
	check <<-'END'
		comb = [(0, 0), (2, 0), (5, 0), (5, 3), (4, 3), (4, 1), (3, 1), (3, 3), (2, 3), (2, 1), (0, 1)]
		keyhole = [(0, 0), (3, 0), (3, 3), (0, 3), (0, 0), (1, 1), (1, 2), (2, 2), (2, 1), (1, 1)]
		polygons = [np.roll(p, i, axis=0) for p in (comb, keyhole, comb + comb[:1]) for i in range(10)]
		for count in range(4, 200, 9):
		    angle = np.arange(count) * 2 * np.pi / count
		    polygons.append(np.c_[np.cos(angle), np.sin(angle)] * rng.uniform(0.1, 1, (count, 1)))
		for flat in polygons:
		    points = flat @ np.linalg.qr(rng.normal(size=(3, 3)))[0][:2]
		    text = "".join("v %r %r %r\n" % tuple(point) for point in points.tolist())
		    got = wall(text + "f " + " ".join(str(i + 1) for i in range(len(points))))
		    x, y = flat.T
		    assert np.isclose(areas(got).sum(), (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2), flat
	END
}

@test "objects are solids, or o, or else g, and none is empty" {
	check <<-'END'
		two = box(), box() + 2
		text = obj(*two)
		for content in [ascii_stl(two[0], [], two[1]), "o none\n" + text.replace("\nf", "\ng side\nf"),
		                text.replace("o part", "g part")]:
		    assert len(tables_of(content, BODY, "method: objects")["parts"]["kind"]) == 2
	END
}

@test "a bad file is refused with its place and the cause" {
	check <<-'END'
		text, binary, three = ascii_stl(box()), binary_stl(box()), "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
		spoilt = box()
		spoilt[6, 1, 2] = np.inf
		for content, cause in [
		    ("", "mesh: the file is empty"),
		    ("solid a\nendsolid a\n", "mesh: the file has no triangle"),
		    (three, "mesh: the file has no triangle"),
		    (binary[:84 + 170], "mesh: truncated in triangle 4 of 12"),
		    (binary + binary[-50:], "counts 12 triangles, but the file holds 13"),
		    (binary_stl(spoilt), "mesh: triangle 7: a coordinate is not finite"),
		    (ascii_stl(spoilt), "mesh:47: 'inf' is not a finite coordinate"),
		    (text[:text.index("endsolid")], "mesh:85: the file is truncated"),
		    (text[:text.index("endloop")], "mesh:7: the file is truncated"),
		    (text.replace("endloop", "vertex 1 1 1"), "mesh:7: 'vertex' stands where 'endloop' belongs"),
		    (text.replace(".", ","), "mesh:4: '0,0' is not a number: use a decimal point"),
		    ("v 0 nan 0\n", "mesh:1: 'nan' is not a finite coordinate"),
		    ("v 0 1e200 0\n", "mesh:1: '1e200' is too large"),
		    ("\r\nv 0 0\r\n", "mesh:2: a vertex needs three coordinates"),
		    (three + "f 0 1 2\n", "mesh:4: a face names vertex 0"),
		    (three + "f 1 2 \\\n4\n", "mesh:5: a face names vertex 4, but the file has 3"),
		    (three + "f 1 2 -4\n", "mesh:4: a face names vertex -4, but only 3 come before it"),
		    (three + "f 1 2 2.5\n", "mesh:4: '2.5' is not the index of a vertex"),
		    (three + "f 1 2\n", "mesh:4: a face needs three vertices"),
		    (three + "surf 0 1 0 1 1 2 3\n", "mesh:4: 'surf' is a free-form surface"),
		    ("ply\n", "mesh:1: 'ply' starts neither an STL file nor a line of OBJ"),
		]:
		    refused(cause, content)
	END
}

@test "no damage crashes a reader, and no truncated STL is taken" {
	check <<-'END'
		for content in ascii_stl(box()).encode(), binary_stl(box()), obj(box()).encode():
		    for _ in range(25):
		        damaged = np.frombuffer(content, np.uint8).copy()
		        damaged[rng.integers(len(content), size=2)] = rng.choice(list(b"\0\n\\ -/9e#\xff"), 2)
		        assert attempt(damaged.tobytes())[0] in (0, 1)
		        if content.startswith(b"solid"):
		            refused("truncated", content[:rng.integers(84, len(content) - 15)])
	END
}

@test "welding joins what is within reach, at any scale, and no more" {
	check <<-'END'
		for scale in 1e-9, 1, 1e9:
		    mesh = (grid(20) + rng.uniform(-2e-4, 2e-4, (800, 3, 3))) * scale
		    for weld, vertices in (5e-4, 21 * 21), (1e-7, 2400), (0, 2400):
		        tables = tables_of(ascii_stl(mesh), WALL, "weld: %r" % weld)
		        assert len(tables["vertices"]["position"]) == vertices
		        assert len(tables["triangles"]["vertices"]) == 800
	END
}

@test "duplicates and slivers go, with their vertices, but a thin triangle stays" {
	check <<-'END'
		def cap(height):
		    return [[[-0.5, -0.5, 0], [0.5, -0.5, 0], [0.1, -0.5 - height, 0]]]
		kept = np.r_[grid(2), cap(1e-5)]
		mesh = np.r_[kept, kept[:2, ::-1], kept[:1, [1, 2, 0]], cap(0), cap(-1e-6), kept[:1, [0, 0, 1]]]
		assert "3 duplicate triangles and 3 slivers" in attempt(obj(mesh))[1]
		assert unordered(wall(obj(mesh))) == unordered(kept)
		assert len(tables_of(obj(mesh))["vertices"]["position"]) == 10
		assert len(wall(obj(np.r_[grid(2), cap(0)]), "weld: 0")) == 8
	END
}
