load helpers
load scenes

sieve_scene() {
	scene "bodies: [{sizes: {sieve: {file: sand.csv${1-, scale: 0.001}}}, count: 200," \
		"  fill: {min: [0, 0, 0], max: [1, 1, 1]}}]"
}

@test "a list of sizes is met to within a body, by number or by mass" {
	fills <<-'END'
		sizes = {"radii": [0.3, 0.1, 0.2, 0.5], "shares": [1, 2, 1, 0]}
		_, r = filled({"sizes": sizes, "count": 20, "fill": cube(9)})
		assert sorted(r) == [0.1] * 10 + [0.2] * 5 + [0.3] * 5
		same(filled.tables["bodies"]["mass"], BALL * r**3, 1e-12)
		sizes = {"diameters": [1, 2], "shares": [25, 75], "by": "mass"}
		_, r = filled({"sizes": sizes, "count": 110, "fill": cube(30)})
		assert sorted(r) == [0.5] * 80 + [1] * 30
	END
}

@test "uniform and log-normal sizes have the quantiles of their closed forms" {
	fills <<-'END'
		from statistics import NormalDist
		share = (np.arange(50) + 0.5) / 50
		def check(sizes, expected):
		    _, r = filled({"sizes": sizes, "count": 50, "fill": cube(1000)})
		    np.testing.assert_allclose(np.sort(r), expected, rtol=1e-9)
		check({"uniform": {"min_radius": 1, "max_diameter": 6}}, 1 + 2 * share)
		check({"uniform": {"min_radius": 1, "max_radius": 3}, "by": "mass"}, (1 - share * 8 / 9) ** -0.5)
		def log_normal(median, spread, low, high):
		    bell = NormalDist(np.log(median), spread)
		    a, b = bell.cdf(np.log(low)), bell.cdf(np.log(high))
		    return np.exp([bell.inv_cdf(a + (b - a) * s) for s in share])
		for median, spread in (1e-4, 0.01), (0.002, 0.3), (2, 1):
		    form = {"median_diameter": 2 * median, "spread": spread}
		    cuts = median * np.exp([-3 * spread, 3 * spread])
		    check({"log_normal": form}, log_normal(median, spread, *cuts))
		    # Hatch and Choate: the median by number is exp(-3 spread^2) times that by mass.
		    check({"log_normal": form, "by": "mass"}, log_normal(median * np.exp(-3 * spread**2), spread, *cuts))
		form = {"median_radius": 1, "spread": 0.5, "min_radius": 2, "max_radius": 20}
		check({"log_normal": form}, log_normal(1, 0.5, 2, 20))
		check({"log_normal": {"median_radius": 2, "spread": 0}}, 2)
	END
}

@test "sieving a fill gives its table back" {
	fills <<-'END'
		for passing in [100, 70, 70, 25, 5], [1, 0.7, 0.7, 0.25, 0.05]:
		    sieve = {"openings": [8, 4, 3, 2, 1], "passing": passing, "scale": 0.001}
		    _, r = filled({"sizes": {"sieve": sieve}, "count": 20000, "fill": cube(1)})
		    passes = [(r[2000 * r <= mm * 1.000001] ** 3).sum() for mm in (1, 2**0.5, 2, 3, 4, 32**0.5, 8)]
		    np.testing.assert_allclose(passes / (r**3).sum(), [0.05, 0.15, 0.25, 0.7, 0.7, 0.85, 1], atol=0.004)
		    assert r.min() == 0.0005 and r.max() < 0.004
	END
}

@test "sizes scale a shape to the volume of the sphere" {
	fills <<-'END'
		_, r = filled({"box": {"size": [1, 2, 2]}, "sizes": {"diameters": [4, 2]}, "count": 2, "fill": cube(30)})
		np.testing.assert_allclose(filled.tables["bodies"]["mass"], [8 * BALL, BALL])
		np.testing.assert_allclose(r, 1.5 * np.cbrt([2 * BALL, BALL / 4]))
	END
}

@test "total_mass is met to within half of the heaviest body" {
	fills <<-'END'
		for sizes in ({"radii": [0.5]}, {"radii": [0.1, 2], "shares": [300, 1]},
		              {"log_normal": {"median_radius": 0.3, "spread": 0.5}}):
		    for total in 3, 47, 1000:
		        filled({"sizes": sizes, "total_mass": total, "fill": cube(100)})
		        mass = filled.tables["bodies"]["mass"]
		        assert abs(mass.sum() - total) <= BALL * (8 if "shares" in sizes else mass.max() / BALL) / 2
		assert len(filled({**spheres(1, **cube(100)), "mass": 2, "total_mass": 21.1})[1]) == 11
	END
}

@test "sizes that differ twentyfold pack without overlap" {
	fills <<-'END'
		sizes = {"uniform": {"min_radius": 0.1, "max_radius": 2}, "by": "mass"}
		for packing in "random", "dense":
		    centres, r = filled({"sizes": sizes, "count": 2500, "fill": cube(9.6, packing=packing)})
		    assert len(r) == 2500 and r.max() > 19 * r.min() and fraction(r, 9.6**3) > 0.4
		    check_apart(centres, r)
		    check_within(centres, r, 0, 9.6)
	END
}

@test "a sieve's file is read as laboratories and spreadsheets write it" {
	scene "bodies: [{sizes: {sieve: {openings: [0.5, 2, 4.75], passing: [0, 35.5, 100], scale: 0.001}}," \
		"  count: 200, fill: {min: [0, 0, 0], max: [1, 1, 1]}}]"
	ccp-init s.yaml > typed.ccp
	sieve_scene
	for text in 'opening,passing\n0.5,0\n2,35.5\n4.75,100\n' \
		'Sieve sizes, and what is passing\r\n\r\nÖffnung size (mm);Passing %\r\n4,75;100%\r\n2;35,5%\r\n0,5;0%\r\n' \
		'Sieve no.,Opening [mm],Retained (g),% finer\n#4,4.75,0,100\n#10,2,129,35.5\n#35,0.5,71,0\nPan,,0,\n' \
		'# passing opening\n100 4.75\n35.5 2\n# fines\n0 0.5\n0 0\n'; do
		printf '%b' "$text" > sand.csv
		ccp-init s.yaml > read.ccp
		cmp read.ccp typed.ccp
	done
	sieve_scene ""
	for head in 'Opening (mm),Passing (%)' 'size_mm,finer' 'mm sieve,passing' 'Sieve size in mm,passing' \
		'opening,passing\nmm,%' '# opening,passing\n# [mm],[%]'; do
		printf '%b\n0.5,0\n2,35.5\n4.75,100\n' "$head" > sand.csv
		ccp-init s.yaml > read.ccp
		cmp read.ccp typed.ccp
	done
	printf 'Size,Size (mm),Passing (g),Passing (%%)\n35,0.5,0,0\n10,2,71,35.5\n4,4.75,200,100\n' > sand.csv
	ccp-init s.yaml > read.ccp
	cmp read.ccp typed.ccp
}

@test "a bad sieve file is refused with its line" {
	sieve_scene
	bad() {
		printf '%b' "$2" > sand.csv
		refused 1 "$1" ccp-init s.yaml
	}
	bad "sand.csv has no header line" '1,0\n2,100\n'
	bad "s.yaml:3: the table has no sieves" 'opening,passing\n'
	bad "sand.csv:3: 'two' is not a finite number" 'opening,passing\n1,0\ntwo,100\n'
	bad "sand.csv:3: '#N/A' is not a finite number" 'opening,passing\n1,0\n#N/A,50\n3,100\n'
	bad "sand.csv:2: a sieve needs an opening and what passes" 'opening,passing\n1\n2,100\n'
	bad "sand.csv:3: less passes the opening 2 than the finer 1" 'opening,passing\n1,100\n2,0\n'
	bad "sand.csv:3: 95 passes the widest opening" 'opening,passing\n1,0\n2,95\n'
	bad "sand.csv:3: the opening 1 appears twice" 'opening,passing\n1,0\n1,100\n'
	bad "sand.csv:3: the comma in '1,180' may mark" 'opening,passing\n600,0\n"1,180",100\n'
	bad "s.yaml:3: the openings in ./sand.csv are in units of 1e-06 m, which contradicts" 'Opening (µm),passing\n1,0\n2,100\n'
	bad "which contradicts the scale" 'opening,passing\nm,%\n1,0\n2,100\n'
	bad "sand.csv:1: '(mesh)' is not a known unit" 'Opening (mesh),passing\n1,0\n2,100\n'
	bad "sand.csv:1: columns 'Passing A' and 'Passing B' could both" 'opening,Passing A,Passing B\n1,0,0\n2,100,100\n'
}

@test "bad sizes are refused" {
	bad() {
		bad_scene "s.yaml:3: $1" "bodies: [{sizes: $2, ${3-count: 1}, fill: {min: [0, 0, 0], max: [9, 9, 9]}}]"
	}
	bad "sizes takes one of" "{radii: [1], diameters: [1]}"
	bad "radii must be a list" "{radii: 1}"
	bad "diameters must be positive" "{diameters: [1, 0]}"
	bad "shares must be a list of 2" "{radii: [1, 2], shares: [1]}"
	bad "shares must not all be 0" "{radii: [1], shares: [0]}"
	bad "by must be number or mass" "{radii: [1], by: weight}"
	bad "give either 'max_radius' or 'max_diameter'" "{uniform: {min_radius: 1}}"
	bad "the largest size is below the smallest" "{uniform: {min_radius: 1, max_diameter: 1}}"
	bad "unknown key 'median'" "{log_normal: {median: 1, spread: 1}}"
	bad "a spread of 1000 is out of range" "{log_normal: {median_radius: 1, spread: 1000}}"
	bad "a sieve takes either" "{sieve: {openings: [1]}}"
	bad "a fill takes only one of count and total_mass" "{radii: [1]}" "count: 1, total_mass: 1"
	bad "placed 0 bodies: total_mass is under half" "{radii: [1]}" "total_mass: 1"
	bad "total_mass comes to about 9.5e+15 bodies" "{radii: [1]}" "total_mass: 1e20"
	bad_scene "sizes needs 'fill'" "bodies: [{sizes: {radii: [1]}}]"
}
