load helpers
load physics

@test "scaled stabilisation undoes its share of an overlap in a step" {
	physics <<-'END'
		r, depth, h = 0.1, 0.01, 1e-3
		for share in 0, 0.25, 1:
		    end = bodies(advance(scene([0, 0, r - depth], r, [FLOOR]), 1, f"--stabilisation scaled --push-out {share}"))
		    near(end.velocity[0], [0, 0, share * depth / h], 1e-4)
		    near(end.position[0, 2], r - (1 - share) * depth, 1e-7)
	END
}

@test "clamped stabilisation parts bodies at no more than the recovery speed" {
	physics <<-'END'
		r, depth, h = 0.1, 0.01, 1e-3
		start = scene([0, 0, r - depth], r, [FLOOR])
		for frame in trace(start, 150, "--stabilisation clamped --recovery-speed 0.05", every=30)[1:]:
		    close(bodies(frame).velocity[0], [0, 0, 0.05], 1e-3)
		    near(bodies(frame).position[0, 2], r - depth + 0.05 * frame.time, 1e-3 * depth)
		end = advance(start, 1, "--stabilisation clamped --recovery-speed 100")
		close(bodies(end).velocity[0], [0, 0, depth / h], 1e-3)
		end = advance(start, 1000, "--stabilisation clamped")
		near(bodies(end).position[0, 2], r, 1e-3 * depth, "with the default speed")
	END
}

@test "post-stabilisation undoes an overlap about the centre of mass, and adds no velocity" {
	physics <<-'END'
		end = advance(scene([0, 0, 0.09], 0.1, [FLOOR]), 1, "--stabilisation post")
		near(bodies(end).position[0], [0, 0, 0.1], 1e-5)
		near(motion(end), 0, 1e-3 * G * 1e-3)
		pair = scene([[0, 0, 0], [0.16, 0, 0]], 0.1, gravity=[0, 0, 0], mass=[3, 1], velocity=[0, 1, 0])
		for solver in SOLVERS:
		    end = advance(pair, 5, f"--stabilisation post -s {solver}")
		    near(bodies(end).position, [[-0.01, 0.005, 0], [0.19, 0.005, 0]], 1e-4, solver)
		    near(motion(end), motion(pair), 1e-12, solver)
	END
}

@test "post-stabilisation parts a deeply overlapping cloud without setting it moving" {
	physics <<-'END'
		cloud = scene(seeded().uniform(0, 0.05, (40, 3)), 0.01, gravity=[0, 0, 0])
		assert worst_overlap(cloud) > 1
		end = advance(cloud, 30, "--stabilisation post")
		assert worst_overlap(end) < 0.01, worst_overlap(end)
		near(motion(end), 0, 1e-9)
	END
}

@test "a column of a hundred spheres comes to rest at its full height" {
	physics <<-'END'
		r, count = 0.01, 100
		start = scene(lattice(1, 1, count, r) * [1, 1, 1.02], r, [FLOOR])
		for how in "scaled", "clamped", "post":
		    end = advance(start, 1000, f"--stabilisation {how}")
		    near(bodies(end).position, lattice(1, 1, count, r), 0.05 * r, how)
		    near(motion(end), 0, 0.02 * np.sqrt(G * r), how)
	END
}

@test "a deep, narrow pile comes to rest" {
	physics <<-'END'
		start = poured(120, side=0.047)
		start.tables["bodies"]["radius"] = 0.0085 + start.tables["bodies"]["radius"] / 5
		frames = trace(start, 1500, every=100)
		# However exact the solves, a loose grain still drops now and then: judge the bulk, over time.
		speeds = [np.quantile(norm(motion(frame)[:, :3], axis=1), 0.9) for frame in frames[-5:]]
		near(np.median(speeds), 0, 0.001 * np.sqrt(G * 0.01))
		assert worst_overlap(frames[-1]) < 0.01, worst_overlap(frames[-1])
		assert max(map(energy, frames)) == energy(start)
	END
}

@test "a very heavy sphere rests on light ones without sinking" {
	physics <<-'END'
		r = 0.01
		under = lattice(2, 2, 2, r)
		top = [2 * r, 2 * r, (3 + 2**0.5) * r]
		for ratio in 1e2, 1e4:
		    start = scene([*under, np.add(top, [0, 0, 0.1 * r])], r, [box([0, 0, 0], [4 * r, 4 * r, 1])],
		                  mass=[1] * 8 + [ratio])
		    end = advance(start, 500)
		    near(bodies(end).position, [*under, top], 0.02 * r, f"ratio {ratio}")
		    near(motion(end)[-1, :3], 0, 0.01 * np.sqrt(G * r), f"ratio {ratio}")
	END
}

@test "auto keeps its momentum while load drifts through a pile, and so outruns apgd" {
	not_sanitized 'it is slow there'
	export HEAVY=$ROOT/pipelines/bench/scenes/heavy.yaml
	physics <<-'END'
		wins = 0
		for seed in range(7 * SEED - 6, 7 * SEED + 1):
		    (start,) = shell(f'ccp-init "$HEAVY" count=200 width=6 ratio=500 seed={seed}')
		    problem = pipe("ccp-collide | ccp-assemble", advance(start, 250, "--max-iter 200 2> /dev/null"))
		    ours, theirs = (outcome(pipe(f"ccp-solve --cold --tol 0 {options} 2> /dev/null", problem)).objective
		                    for options in ("--max-iter 3000", "-s apgd --max-iter 4500"))
		    wins += ours < theirs
		assert wins >= 5, wins
	END
}
