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

@test "by default holes and grooves are kept, however small beside the mesh" {
	check <<-'END'
		def washer(bore, length, sides):
		    return lathe([(bore, 0), (1, 0), (1, length), (bore, length), (bore, 0)], sides)
		def ring_of(radius, z, count=720):
		    angle = np.linspace(0, 2 * np.pi, count, endpoint=False) + 0.001
		    return np.c_[radius * np.cos(angle), radius * np.sin(angle), z + 0 * angle]
		gear = washer(0.2, 0.2, 96)
		is_gap = (np.round(np.arctan2(gear[..., 1], gear[..., 0]) * 48 / np.pi) % 4 < 2) & (np.hypot(gear[..., 0], gear[..., 1]) > 0.9)
		gear[is_gap] *= [0.97, 0.97, 1]
		scanned = torus(48, 24)
		scanned *= 1 + 0.002 * np.sin(scanned @ [431, 377, 911])[..., None]
		grooved = horseshoe()
		grooved[..., 0], grooved[..., 2] = (np.interp(grooved[..., k], range(4), to) for k, to in ((0, [0, 0.5, 0.502, 1]), (2, [0, 0.999, 0.9995, 1])))
		dish = lathe([(0, 0), (1, 0), (1, 0.2), (0, 0.16)], 12)
		for mesh, clear in [(dish, np.array([[0.01, 0.02, 0.165]])),
		                    (washer(0.8, 40, 48), ring_of(0.785, 20)), (washer(0.01, 0.1, 16), ring_of(0.0097, 0.05)),
		                    (cup(64), np.r_[ring_of(0.785, 1), ring_of(0.7, 0.202)]), (scanned, ring_of(0.68, 0)),
		                    (gear, np.r_[ring_of(0.196, 0.1), ring_of(0.973, 0.1, 24)]),
		                    (grooved, np.array([[0.501, 0.5, 0.9992]]))]:
		    assert not inside(mesh, clear).any()
		    for scale, turn in (1, np.eye(3)), (1e-4, np.linalg.qr(rng.normal(size=(3, 3)))[0]):
		        status, message = attempt(obj(mesh @ turn * scale), BODY)
		        assert status == 0 and not message, message
		        least = hull_heights(moved_back(load("m.ccp")), clear @ turn * scale).min()
		        assert least > 0, (len(mesh), scale, least)
	END
}

@test "a ball falls through a pipe that is a body, and a key stays in its keyway" {
	check <<-'END'
		write("pipe.obj", obj(lathe([(0.05, 0), (0.06, 0), (0.06, 2), (0.05, 2), (0.05, 0)], 40)))
		write("seat.obj", obj(np.interp(horseshoe(), range(4), [0, 0.99, 1, 1.005])))
	END
	cat > s.yaml <<-'END'
		time_step: 2e-3
		materials: {m: {density: 1000, friction: 0.5}}
		bodies:
		  - {name: pipe, mesh: {file: pipe.obj}}
		  - {name: ball, sphere: {radius: 0.048}, position: [0, 0, 2.1]}
		  - {name: seat, mesh: {file: seat.obj}, position: [5, 0, 0]}
		  - {name: key, box: {size: [0.009, 0.5, 0.012]}, position: [5.995, 0.5, 0.996]}
		joints: [{type: fixed, bodies: [world, pipe]}, {type: fixed, bodies: [world, seat]}]
	END
	ccp-init s.yaml | ccp-run --until 1 -o end.ccp
	check <<-'END'
		z = load("end.ccp")["bodies"]
		z = z["position"][np.argsort(z["id"]), 2]
		assert abs(z[1] - (2.1 - 9.81 / 2)) < 0.02 and abs(z[3] - 0.996) < 1e-4, z
	END
}

@test "the dents of a rock, scanned, subdivided or of voxels, cost no more parts than its error needs" {
	check <<-'END'
		cells = np.mgrid[-8:9, -8:9, -8:9].reshape(3, -1).T
		rocks = [blocks(map(tuple, cells[np.linalg.norm(cells / [8, 7, 6], axis=1) < 1]))]
		for sides, roughness in (8, 0.15), (24, 0.03), (48, 0.01):
		    round = ball(sides)
		    waves = roughness * np.sin(round @ rng.normal(size=3) * 900) + 0.06 * np.sin(round @ rng.normal(size=3) * 2)
		    rocks.append(round * (1 + waves)[..., None] * [1, 0.8, 0.6])
		a, b, c = rocks[2].transpose(1, 0, 2)
		d, e, f = (a + b) / 2, (b + c) / 2, (c + a) / 2
		rocks.append(np.concatenate([np.stack(t, 1) for t in ((a, d, f), (d, b, e), (f, e, c), (d, e, f))]))
		for rock in rocks:
		    parts, needed = (len(body(rock, keys)["parts"]["kind"]) for keys in ("", "error: 0.02"))
		    assert parts <= 1.25 * needed, (parts, needed)
	END
}

@test "holes that the parts cannot keep are refused, unless the scene allows it" {
	check <<-'END'
		sieve = obj(blocks((x, y, 0) for x in range(61) for y in range(61) if x % 2 == 0 or y % 2 == 0))
		refused("cannot keep its holes open: raise max_parts, or give an error", sieve, BODY)
		assert attempt(sieve, BODY, "error: 0.02") == (0, "")
		status, message = attempt(sieve, BODY, "max_parts: 5")
		assert status == 0 and "holes or grooves are partly filled" in message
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
