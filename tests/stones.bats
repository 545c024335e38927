#!/usr/bin/env bats
# Pairs of boxes and hulls, many at a time, against the hull of their Minkowski difference.

load helpers

stones() {
	"$PYTHON" -c "from physics import *
from stone_pairs import *
$(cat)"
}

@test "stones that are apart, touching or deep in each other have their exact gap" {
	stones <<-'END'
		rng = np.random.default_rng(1)
		gaps = rng.choice([-0.3, -1e-2, -1e-6, 0, 1e-9, 1e-6, 1e-4], 400)
		entries = [e for k, gap in enumerate(gaps) for e in pair(rng, gap, [20 * (k % 20), 20 * (k // 20), 0], flush=k % 4 == 0)]
		found = least_gaps(pipe("ccp-collide", load(entries, gravity=[0, 0, 0])), len(gaps))
		exact = np.array([separation(*entries[k:k + 2])[0] for k in range(0, len(entries), 2)])
		in_reach = exact < 2e-4  # a thin stone may have been pushed right through
		assert in_reach.mean() > 0.9
		near(found[in_reach], exact[in_reach], 1e-7)  # a corner so near the deepest point stands for it
	END
}

@test "stones that would hit within the step have a contact, and those that pass well clear have none" {
	stones <<-'END'
		rng = np.random.default_rng(2)
		entries, hits = [], []
		for k in range(200):
		    hits.append(k % 2 == 0)
		    a, b = pair(rng, -0.02 if hits[-1] else 3, [20 * (k % 20), 20 * (k // 20), 0])
		    travel = 1.5 * np.cross(separation(a, b)[1], unit(rng.normal(size=3)))
		    entries += [a, b | {"position": b["position"] - rng.uniform() * travel, "velocity": travel}]
		found = least_gaps(pipe("ccp-collide", load(entries, h=1, gravity=[0, 0, 0])), len(hits))
		assert np.isfinite(found).tolist() == hits
	END
}

@test "a wall of flush hulls stands as still as one of boxes" {
	stones <<-'END'
		size, turn = np.array([0.2, 0.1, 0.06]), about([0, 0, 1], 0.3)
		places = [rotation(turn) @ (size * [x + z % 2 / 2, 0, z + 0.5]) for x, z in np.ndindex(5, 6) if x + z % 2 < 5]
		for shape in {"hull": {"points": size * (solids.CUBE - 0.5)}}, {"box": {"size": size}}:
		    start = load([shape | {"position": at, "orientation": turn} for at in places], [FLOOR], h=5e-3)
		    near(bodies(advance(start, 400, "--tol 1e-4")).position, bodies(start).position, 1e-6, next(iter(shape)))
	END
}

@test "a heap of stones has the same contacts to the bit on every instruction set and on cuda-host" {
	export CCP_COMPRESS=none
	ccp-init gravel count=150 | ccp-run -n 100 > heap.ccp
	ccp-collide -i heap.ccp > expected.ccp
	for isa in portable avx2; do
		CCP_ISA=$isa ccp-collide -i heap.ccp | cmp - expected.ccp
	done
	needs_module cuda-host
	CCP_SHUFFLE=1 ccp-collide --device cuda-host -i heap.ccp | cmp - expected.ccp
}
