# The commands of ccp-tutorial(7), run as they stand on its page.

load helpers

# blocks LANGUAGE: the page's fenced blocks of that language.
blocks() {
	awk -v fence='```'"$1" '/^```/ { inside = $0 == fence; next } inside' "$ROOT/man/ccp-tutorial.7.md"
}

@test "the tutorial shows its one scene file, and runs fewer than ten programs" {
	blocks yaml | cmp - "$ROOT/examples/tutorial/hopper.yaml"
	[[ $(blocks sh | grep -o '[^ ]*\.yaml' | sort -u) == examples/tutorial/hopper.yaml ]]
	(($(blocks sh | grep -o -E '(^|\| )[a-z]' | wc -l) < 10))
}

@test "the tutorial pours, settles, discharges, films and sweeps its hopper" {
	not_sanitized 'it is slow there'
	ln -s "$ROOT/pipelines" .
	mkdir examples
	cp -r "$ROOT/examples/tutorial" examples
	echo "seed: $SEED" >> examples/tutorial/hopper.yaml
	blocks sh > commands
	bash -e -o pipefail commands > tables 2> messages
	cat messages tables rates.csv
	[[ ! -s messages ]]
	"$PYTHON" - <<-'END'
		import numpy as np
		from pictures import movie
		lines = open("tables").read().splitlines()
		bed, flow, rates = (np.genfromtxt(text, delimiter=",", names=True, deletechars="")
		                    for text in (lines[:2], lines[2:], "rates.csv"))

		loads = [-bed[f"{wall}.fz"] for wall in ("hopper", "ring", "plug")]
		# Off by 0.0003 ± 0.0004.
		assert min(loads) > 0 and np.allclose([sum(loads), bed["weight"]], 1.2 * 9.81, rtol=0.003)

		steady = flow["outflow"][1:]
		assert len(steady) == 3 and np.allclose(steady, steady.mean(), rtol=0.2)
		assert np.allclose(flow["weight"] + 9.81 * flow["mass_out"], bed["weight"], rtol=1e-9)
		beverloo = 0.58 * 0.6 * 2500 * 9.81**0.5 * (0.048 - 1.5 * 0.008)**2.5
		# 0.613 ± 0.012 kg/s, against 0.67.
		assert np.isclose(steady.mean(), beverloo, rtol=0.25)

		film = movie("flow.gif")
		assert len(film) == 20 and all((a != b).any() for a, b in zip(film, film[1:]))

		smooth, rough = rates["outflow"].reshape(2, 3)
		# 0.41, 0.73 and 1.18 kg/s ± 0.015, and 0.30, 0.56 and 0.90 ± 0.025. The narrowest orifice clogs at times.
		assert (np.diff([smooth, rough]) > 0).all() and (smooth > rough)[1:].all() and smooth.sum() > 1.1 * rough.sum()
		assert smooth[1] > steady.mean() > rough[0] and (rates["bodies"] > 500).all()
		assert movie("rates.png")[0].std() > 0
	END
}
