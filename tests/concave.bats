load helpers
load meshes

@test "any winding gives the volume of shells, cavities and what lies in them" {
	check <<-'END'
		nested = np.r_[box() * 5, box() * 3 + 1, box() + 2]
		for mesh, expected in [(torus(), volume(torus())), (nested, 125 - 27 + 1),
		                       (np.r_[cup(), box() * 0.5 + [0, 0, 1]], volume(cup()) + 0.125),
		                       (blocks([(0, 0, 0), (1, 1, 0)]), 2)]:
		    for share in 0, 0.5, 1:
		        mixed = np.where(rng.random((len(mesh), 1, 1)) < share, mesh[:, ::-1], mesh)
		        tables = body(rng.permutation(mixed), "max_parts: 1")
		        assert np.isclose(tables["bodies"]["mass"][0], expected)
	END
}

@test "a T-junction is no hole, with or without a sliver in it" {
	check <<-'END'
		a, b, c = box()[0]
		p, q = a + 0.3 * (b - a), a + 0.6 * (b - a)
		mesh = np.r_[box()[1:], [[a, p, c], [p, q, c], [q, b, c]]]
		for whole in mesh, np.r_[mesh, [[a, b, p], [p, b, q]]]:
		    assert np.isclose(body(whole)["bodies"]["mass"][0], 1)
	END
}

@test "a mesh with no inside is refused" {
	check <<-'END'
		points = rng.normal(size=(6, 3))
		twisted = points[[[int(i) for i in face] for face in "012 023 034 045 051 124 235 341 452 513".split()]]
		pillow = np.r_[grid(1), grid(1)[:, ::-1] * [-1, 1, 1]]
		for mesh, cause in [(box()[1:], "has a hole at the edge from (0, 0, 0)"), (twisted, "twisted"),
		                    (pillow, "encloses no volume"), (np.r_[box(), [[[1, 0, 0], [1, 0, 1], [2, 0, 0]]]], "a fin")]:
		    for method in "decompose", "spheres":
		        refused(cause, obj(mesh), BODY, "method: " + method)
	END
}

@test "machined shapes are cut exactly, however they lie and are rounded" {
	check <<-'END'
		for mesh, parts in (box(), 1), (ball(12), 1), (ell(), 2), (horseshoe(), 3):
		    assert check_hulls(mesh, 1e-4) == parts
		    for scale in 1e-6, 1, 1e6:
		        turn = np.linalg.qr(rng.normal(size=(3, 3)))[0]
		        turned = (mesh @ turn * np.linalg.det(turn) + rng.normal(size=3)) * scale
		        assert check_hulls(turned.astype(np.float32).astype(float), 1e-4) == parts
	END
}

@test "cuts that meet inside the solid lose none of it" {
	check <<-'END'
		for _ in range(4):
		    heights = rng.integers(1, 5, (3, 3))
		    cells = [(x, y, z) for x in range(3) for y in range(3) for z in range(-1, heights[x, y])]
		    check_hulls(blocks(cells), 1e-4)
		check_hulls(np.r_[box() * 3, (box() + 1)[:, ::-1]], 1e-4)
		check_hulls(np.r_[box(), box() + [0.5, 0.4, 0.3]], 1e-4)
	END
}

@test "a cup, a torus and a thin washer keep their hollows, with few hulls" {
	check <<-'END'
		washer = lathe([(0.7, 0), (1, 0), (1, 0.02), (0.7, 0.02), (0.7, 0)], 24)
		for mesh in cup(), torus(), washer:
		    assert check_hulls(mesh, 0.02) <= 20
	END
}

@test "spheres are inscribed and come within the error of the whole solid" {
	check <<-'END'
		assert check_spheres(ball(), 0.02, "error: 0.02") == 1
		assert check_spheres(torus(), 0.02, "error: 0.02") < 60
		for mesh in ell(), cup():
		    check_spheres(mesh, 0.03, "error: 0.03")
	END
}

@test "too few spheres are spread evenly, and the error that is told is true" {
	check <<-'END'
		message = attempt(obj(torus()), BODY, "method: spheres, max_parts: 8")[1]
		told = float(message.split("the error is ")[1].split(",")[0])
		even = (np.sqrt(1 + 1.3 ** 2 - 2.6 * np.cos(np.pi / 8)) - 0.29) / diagonal(torus())
		assert told < 1.4 * even, (told, even)
		assert check_spheres(torus(), told + 0.001, "max_parts: 8") <= 8
	END
}

@test "both methods give the same parts at another scale" {
	check <<-'END'
		for method in "decompose", "spheres":
		    small, large = (body(cup() * s, "error: 0.05, method: " + method) for s in (2.0 ** -20, 1))
		    assert np.allclose(small["parts"]["position"] * 2 ** 20, large["parts"]["position"])
	END
}
