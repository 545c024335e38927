#!/usr/bin/env bats

load helpers

look() {
	"$PYTHON" -c "from pictures import *
$(cat)"
}

bed() {
	ccp-init gravel count=40 | ccp-run -n 120 --every 40 > run.ccp 2> /dev/null
}

@test "every shape has its exact outline, however it is turned and seen" {
	look <<- 'END'
		random = np.random.default_rng(1)
		stone = random.normal(size=(12, 3))
		s = unit_sphere()
		shapes = [
		    ({"sphere": {"radius": 2}}, [2 * s]),
		    ({"box": {"size": [1, 2, 3]}}, [CUBE * [1, 2, 3]]),
		    ({"ellipsoid": {"radii": [1, 2, 3]}}, [s * [1, 2, 3]]),
		    ({"capsule": {"radius": 1, "length": 3}}, [np.r_[s + [0, 0, 1.5], s - [0, 0, 1.5]]]),
		    ({"cylinder": {"radius": 1, "length": 3}}, [np.r_[ring(1, -1.5), ring(1, 1.5)]]),
		    ({"hull": {"points": stone.tolist()}}, [stone]),
		    ({"compound": [ball(2, 0, 1), {"box": {"size": [1, 2, 3]}}]},
		     [s + [2, 0, 1], CUBE * [1, 2, 3]])]
		for shape, pieces in shapes:
		    views = [(Rotation.identity(), 0, 0), (Rotation.identity(), 0, 90)]
		    views += [(Rotation.from_quat(random.normal(size=4)), *random.uniform(-90, 90, 2))
		              for _ in range(2)]
		    for turn, azimuth, elevation in views:
		        pose = dict(orientation=np.roll(turn.as_quat(), 1).tolist(), position=[5, -7, 9])
		        picture = draw(scene([dict(shape, **pose)]), f"--azimuth {azimuth} --elevation {elevation}")
		        assert_outline(picture, outside([turn.apply(p) for p in pieces], azimuth, elevation), shape)
	END
}

@test "walls alone are framed, and have their outlines" {
	look <<- 'END'
		corners = np.array([[0, 0, 0], [3, 0, 0], [0, 2, 0], [0, 0, 1]])
		with open("m.obj", "w") as file:
		    file.writelines("v %d %d %d\n" % tuple(p) for p in corners)
		    file.write("f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
		assert_outline(draw(scene([], walls=[{"mesh": {"file": "m.obj"}}])), outside([corners], 30, 25))
		for wall, points in [
		        ({"tube": {"radius": 1, "length": 3}}, np.r_[ring(1, -1.5), ring(1, 1.5)]),
		        ({"funnel": {"bottom_radius": 1, "top_radius": 3, "height": 2}},
		         np.r_[ring(1, 0), ring(3, 2)]),
		        ({"container": {"min": [0, 0, 0], "max": [1, 2, 3]}}, CUBE * [1, 2, 3])]:
		    picture, distance = draw(scene([], walls=[wall]), "--view front"), outside([points], 0, 0)
		    assert (picture[distance > 1.5] == 255).all() and (picture[distance < -1] < 250).all(), wall
	END
}

@test "the nearer body hides the farther, and edges are smooth" {
	look <<- 'END'
		frame = scene([ball(0, 0, 0, name="large"), ball(0, -3, 0, 0.5, name="small")])
		front, back = draw(frame, "--view front"), draw(frame, "--view back")
		assert abs(blue(front).sum() / (np.pi * 27 ** 2) - 1) < 0.04 and not blue(back).any()
		rim = abs(outside([unit_sphere()], 0, 0)) < 0.2
		assert ((back[rim][:, 2] > 70) & (back[rim][:, 2] < 240)).mean() > 0.9
	END
}

@test "no wall hides a body" {
	look <<- 'END'
		for wall in [{"container": {"min": [-1.1] * 3, "max": [1.1] * 3}}, {"tube": {"radius": 1.1}},
		             {"funnel": {"bottom_radius": 1.2, "top_radius": 1.5, "height": 2},
		              "position": [0, 0, -1]},
		             {"plane": {"normal": [0, 1, 0]}, "position": [0, -1, 0]},
		             {"box": {"size": [3, 0.2, 3]}, "position": [0, -2, 0]}]:
		    seen = coloured(draw(scene([ball(0, 0, 0)], walls=[wall]), "--view front"))
		    width = seen.any(axis=0).sum()
		    assert width > 30 and seen.sum() > 0.93 * np.pi / 4 * width ** 2, wall
	END
}

@test "a body casts a shadow, and shows its turning" {
	look <<- 'END'
		floor = draw(scene([ball(0, 0, 1)], walls=[{"plane": {"normal": [0, 0, 1]}}]), "--view top")
		assert floor[78, 80 + 14].max() < floor[42, 80 - 14].min() - 10
		still, turned = (draw(scene([ball(0, 0, 0, orientation=q)])) for q in ([1, 0, 0, 0], [3, 1, 1, 0]))
		assert (abs(still - turned).max(axis=2) > 10).sum() > 1000
	END
}

@test "the camera minds neither scale, place, a stray nor the way of gravity" {
	look <<- 'END'
		def cluster(scale=1, shift=0, order=(0, 1, 2), sign=1):
		    at = np.array([[x, 0, z] for x in range(4) for z in range(x + 1)]) * 2.0
		    return [ball(*(p[list(order)] * [1, 1, sign] * scale + shift), scale) for p in at]
		usual = coloured(draw(scene(cluster())))
		assert usual.mean() > 0.15
		for frame in (scene(cluster(1e-6)), scene(cluster(1e5)), scene(cluster(shift=1e6)),
		              scene(cluster() + [ball(0, 0, -1e4)]),
		              scene(cluster(order=(0, 2, 1)), gravity=[0, -1, 0]),
		              scene(cluster(), gravity=[0, 0, 0])):
		    assert (coloured(draw(frame)) != usual).sum() < 40
		assert (draw(scene([])) == 255).all()
		assert (draw(scene([], walls=[{"plane": {"normal": [0, 0, 1]}}])) < 250).mean() > 0.1
		areas = [coloured(draw(scene([ball(0, 0, 0)]), f"--zoom {z}")).sum() for z in (1, 0.5)]
		assert abs(areas[0] / areas[1] - 4) < 0.2
	END
}

@test "colours follow the quantity and its range" {
	look <<- 'END'
		import ccp_frame
		start = scene([ball(-2, 0, 0, velocity=[0, 0, 3], mass=9),
		               ball(2, 0, 1, 1.2, angular_velocity=[1, 0, 0], mass=1)])
		frame, out = next(iter(ccp_frame.read(io.BytesIO(start)))), io.BytesIO()
		frame.tables["bodies"]["heat"] = frame.tables["bodies"]["position"][:, 0] * -1
		ccp_frame.write(out, frame)
		for by, left_is_high in dict(speed=True, mass=True, heat=True, size=False, height=False,
		                             spin=False).items():
		    picture = draw(out.getvalue(), f"--view front --color {by}")
		    assert (centre(warm(picture))[0] < 80 < centre(blue(picture))[0]) == left_is_high, by
		assert not warm(draw(start, "--colour speed --range 0:30")).any()
		assert not blue(draw(start, "--colour speed --range=-2:-1")).any()
	END
}

@test "the legend shows the scale beside the bodies, and its labels follow the range" {
	look <<- 'END'
		frame = scene([ball(0, 0, 0)])
		a, b = (draw(frame, f"--size 480x360 --range 0:{top}", "") for top in (1, 7))
		assert (a[:, :390] == b[:, :390]).all() and (a[:, 390:] != b[:, 390:]).any()
		assert centre(warm(a[:, 390:]))[1] < centre(blue(a[:, 390:]))[1]
		assert (a[:40, 390:].max(axis=2) < 100).sum() > 50, "no title"
	END
}

@test "loads and chains are the forces of a stack" {
	look <<- 'END'
		stack = scene([ball(0, 0, z, mass=1) for z in (1, 3)], walls=[{"plane": {"normal": [0, 0, 1]}}])
		stack = tool("ccp-run -n 5", stack)
		# The upper ball bears its own weight, and the lower three times that.
		for weights, any_blue, any_warm in ((0.99, False, True), (1.01, True, True),
		                                    (2.99, True, True), (3.01, True, False)):
		    low = 9.81 * weights
		    picture = draw(stack, f"--view front --colour load --range {low}:{low + 0.01}")
		    assert (blue(picture).any(), warm(picture).any()) == (any_blue, any_warm), weights
		def widths(options):
		    rods = np.ptp(draw(stack, f"--size 480x480 --view front --chains {options}"), axis=2) > 35
		    rows = np.flatnonzero(rods.any(axis=1))
		    return [rods[int(np.quantile(rows, share))].sum() for share in (0.25, 0.8)], len(rows)
		(upper, lower), height = widths("")
		assert abs(lower / upper - 2) < 0.1, (upper, lower)
		assert widths("--range 15:19.62")[1] < 0.6 * height
	END
}

@test "a cut opens solids exactly, on the camera's side" {
	look <<- 'END'
		frame = scene([ball(0, 0, 0)])
		for options, radius in (("--view front --cut y=0.6", 0.8), ("--view front --cut y=-0.6", 1),
		                        ("--view back --cut y=-0.6", 0.8), ("--view top --cut z=-0.8", 0.6),
		                        ("--view front --cut y=1.1", 0)):
		    area = coloured(draw(frame, options)).sum()
		    assert abs(np.sqrt(area / np.pi) - 54 * radius) < 0.6, options
		pair = scene([ball(0, -3, 0, name="near"), ball(0, 3, 0, name="far")])
		assert not blue(draw(pair, "--view front")).any()
		assert not warm(draw(pair, "--view front --cut y")).any()
	END
}

@test "a distance joint is a line between its ends" {
	look <<- 'END'
		pair = [ball(-4, 0, 0, name="a"), ball(4, 0, 0, name="b")]
		joint = {"type": "distance", "bodies": ["a", "b"]}
		line = draw(scene(pair, joints=[joint]), "--view front")[:, 45:115].max(axis=2) < 200
		assert line[59:61].all() and not line[:57].any() and not line[63:].any()
	END
}

@test "animations and numbered files hold every frame, with one camera and one scale" {
	look <<- 'END'
		run = tool("ccp-run -n 60 --every 20", scene([ball(0, 0, 0, 0.2)]))
		for output in ("f%02d.png", "a.apng", "a.gif", "b.png --animate"):
		    tool(f"ccp-render --size 160x120 --bare --view front --fps 20 -o {output}", run)
		stills = [pixels(Image.open(f"f0{k}.png")) for k in range(3)]
		assert np.array_equal(movie("a.apng"), stills) and np.array_equal(movie("b.png"), stills)
		assert abs(np.array(movie("a.gif")) - stills).max() < 12
		for name in ("a.apng", "a.gif"):
		    assert Image.open(name).info["duration"] == 50 and Image.open(name).info["loop"] == 0
		rows = [centre(coloured(picture))[1] for picture in stills]
		steps = np.array([20, 40, 60])
		fallen = np.diff(steps * (steps + 1))
		assert abs(np.diff(rows)[1] / np.diff(rows)[0] - fallen[1] / fallen[0]) < 0.03
		assert blue(stills[0]).any() and not blue(stills[2]).any()
		assert (draw(run) == draw(tool("ccp-frames --last", run))).all()
		tool("ccp-render --size 160x120 --bare --live -o live%d.png", run)
		assert coloured(movie("live0.png")[0]).mean() > 0.4 and (movie("live2.png")[0] == 255).all()
	END
}

@test "numbered pictures leave none of a longer run, and no file of the user's goes" {
	bed
	mkdir 'a[1]*'
	for pattern in f%d.png 'a[1]*/%03d0.png'; do
		cat run.ccp run.ccp run.ccp | ccp-render --size 32x32 -o "$pattern"
	done
	mkdir others
	echo mine > f99.png
	cp f2.png f02.png
	cp f2.png f2a.png
	mv f1.png others && ln -s others/f1.png .
	for pattern in f%d.png 'a[1]*/%03d0.png'; do
		cat run.ccp run.ccp | ccp-frames --first --last | ccp-render --size 40x40 -o "$pattern"
	done
	[[ $(LC_ALL=C; echo f*.png a*/*) == 'f0.png f02.png f1.png f2a.png f99.png a[1]*/0000.png a[1]*/0010.png' ]]
	cmp others/f1.png 'a[1]*/0010.png'
	mv f2a.png f7.png
	echo mine > f1.png
	refused 0 "from number 1 on are not marked" ccp-render --size 32x32 -o f%d.png <(ccp-frames --last run.ccp)
	[[ -s f1.png && -s f7.png ]]
	refused 1 "cannot write absent/f0.png" ccp-render -o absent/f%d.png < /dev/null
}

@test "the bytes depend on neither threads nor the way in and out" {
	bed
	for options in '--cut y' --chains '--palette 16' --animate; do
		# shellcheck disable=SC2086
		ccp-render --size 200x150 $options --threads 1 < run.ccp > one.png
		# shellcheck disable=SC2086
		ccp-render --size 200x150 $options --threads 3 run.ccp -o three.png
		cmp one.png three.png
	done
}

@test "bad options are refused" {
	bed
	for options in '--size 100' '--size 8x100' '--size 100x1e9' '--range 1' '--range 2:1' '--cut w' \
		'--cut x=' '--cut xy' '--view side' '--zoom 0' '--elevation 91' '--fps 0' '--palette 1' \
		'--colour heat' '--colour load --chains' '--range 0:1 --colour name' '--live' \
		'--palette 9 --animate' '-o a.jpg' '-o a%s.png' '-o a%n%d.png' '-o %d%d.png' '-o a%' '-o %d.gif'; do
		# shellcheck disable=SC2086
		refused 2 "${options%% *}" ccp-render run.ccp $options
	done
	run -2 script --quiet --return --command 'ccp-render run.ccp' /dev/null < /dev/null
	[[ $output == *terminal* ]]
}

@test "a failure leaves the old picture" {
	bed
	head -c -9 run.ccp > torn.ccp
	for name in old.png old.gif old.apng; do
		echo old > $name
		refused 1 torn.ccp ccp-render torn.ccp -o $name
		[[ $(< $name) == old ]]
	done
	refused 1 'cannot write absent/0.png' ccp-render run.ccp --size 32x32 -o absent/%d.png
	refused 1 'in absent' env TMPDIR=absent ccp-render run.ccp -o a.gif
}

@test "the gallery has a small picture and a command for each built-in scene" {
	for scene in $(ccp-init --list | cut -d ' ' -f 1); do
		grep "^    ccp-init $scene .* -o $scene.png" "$ROOT/man/ccp-gallery.7.md"
		(($(wc -c < "$ROOT/man/gallery/$scene.png") < 45000))
	done
}
