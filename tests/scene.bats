load helpers
load scenes

@test "--list names each file of examples/, and --print gives it back" {
	ccp-init --list > list
	for path in "$ROOT"/examples/*.yaml; do
		name=$(basename "$path" .yaml)
		grep -Eq "^$name +[A-Z]" list
		ccp-init --print "$name" | cmp - "$path"
		ccp-init "$name" > built-in.ccp
		ccp-init "$path" | ccp-frames --hash | cmp - <(ccp-frames --hash built-in.ccp)
	done
}

@test "sediment and packing are the papers' scenes" {
	ccp-init sediment count=2000 mu=0.25 > sediment.ccp
	ccp-init packing > packing.ccp
	check <<-'END'
		t, side = load("sediment.ccp"), 0.08 ** 0.5
		check_fill(t, "grain", 2000, 0, [side, side, 0.5])
		same(t["walls"]["size"], [[0, 0, 0, side, side, 1]], 1e-15)
		same(t["bodies"]["mass"], 2500 * 4 / 3 * np.pi * 1e-6, 1e-15)
		same(t["world"]["time_step"], 2.5e-3)
		same(t["materials"]["friction"], 0.25)
		assert settings(t) == {"model": "ccp"}

		t, height = load("packing.ccp"), 220 * 4 / 3 * np.pi * 1.6 ** 3 / 0.4 / 400
		check_fill(t, "sphere", 220, 0, [20, 20, height])
		same(t["bodies"]["mass"], 10)
		same(t["bodies"]["radius"], 1.6)
		same(t["world"]["time_step"], 0.01)
		same(t["materials"]["friction"], 0.4)
	END
	for count in 0 1 7 30 100; do
		[[ $(ccp-init sediment count=$count | ccp-stats | column bodies) == "$count" ]]
		[[ $(ccp-init packing count=$count | ccp-stats | column bodies) == "$count" ]]
	done
}

@test "the outside example scenes load unchanged" {
	needs_shared
	[[ $(ccp-init "$SHARED/scenes/pour.yaml" | ccp-stats | column bodies) == 500 ]]
	[[ $(ccp-init "$SHARED/scenes/slide-to-roll.yaml" speed=3 | ccp-export --to csv | column vx) == 3 ]]
	cp "$SHARED/scenes/sediment-from-file.yaml" .
	"$PYTHON" "$SHARED/scenes/sediment.py" 200 1 > start.csv
	[[ $(ccp-init sediment-from-file.yaml count=200 | ccp-stats | column bodies) == 200 ]]
	[[ $(ccp-init "$SHARED/scenes/pendulum.yaml" | ccp-stats | column bodies) == 1 ]]
}

@test "every key of a body and a wall reaches the frame" {
	check <<-'END'
		t = init("""
		time_step: 0.5
		gravity: [1, 2, 3]
		seed: 9007199254740993
		materials: {ice: {density: 3, friction: 0.1}, rock: {friction: 0.7}}
		walls:
		  - {name: slope, plane: {normal: [0, 3e-200, 4e-200]}, position: [1, 2, 3], material: ice}
		  - {container: {min: [0, 0, 0], max: [1, 2, 3]}, orientation: [0, 0, 0, 2], material: rock}
		  - {tube: {radius: 2, length: 5}, material: rock}
		  - {tube: {radius: 3}, material: ice}
		bodies:
		  - {name: a, sphere: {radius: 2}, material: ice, position: [4, 5, 6], velocity: [7, 8, 9],
		     angular_velocity: [-1, -2, -3], orientation: [1, 1, 1, 1]}
		  - {sphere: {radius: 1}, material: rock, mass: 12}
		""")
		world, walls, bodies = t["world"], t["walls"], t["bodies"]
		assert world["seed"][0] == 9007199254740993 and settings(t) == {}
		same(world["gravity"], [[1, 2, 3]])
		assert names(t, "walls") == ["slope", "wall2", "wall3", "wall4"]
		same(walls["id"], [-1, -2, -3, -4])
		same(walls["shape"], [0, 1, 2, 2])
		same(walls["material"], [0, 1, 1, 0])
		same(walls["size"], [[0, .6, .8, 0, 0, 0], [0, 0, 0, 1, 2, 3], [2, 5, 0, 0, 0, 0],
		                     [3, 0, 0, 0, 0, 0]], 1e-15)
		same(walls["position"][0], [1, 2, 3])
		same(walls["orientation"][1], [0, 0, 0, 1])
		assert names(t, "bodies") == ["a", "body"] and names(t, "materials") == ["ice", "rock"]
		same(bodies["id"], [0, 1])
		same(bodies["mass"], [32 * np.pi, 12], 1e-15)
		same(bodies["position"], [[4, 5, 6], [0, 0, 0]])
		same(bodies["velocity"], [[7, 8, 9], [0, 0, 0]])
		same(bodies["angular_velocity"], [[-1, -2, -3], [0, 0, 0]])
		same(bodies["orientation"], [[.5, .5, .5, .5], [1, 0, 0, 0]])
	END
}

@test "a scene may be bare, and a wall without a material never lowers the friction" {
	check <<-'END'
		t = init("time_step: 1\nwalls:\nbodies: []")
		assert len(t["bodies"]["id"]) == 0
		same(t["world"]["gravity"], [[0, 0, -9.81]])
		for materials, friction in [("", 0), ("a: {friction: .2}", .2),
		                            ("a: {friction: .2}, b: {friction: .6}, c: {}", .6)]:
		    t = init("time_step: 1\nwalls: [{tube: {radius: 1}}]\nmaterials: {%s}" % materials)
		    same(t["materials"]["friction"][t["walls"]["material"]], friction)
	END
}

@test "model and solver are stored under the options' names" {
	check <<-'END'
		assert settings(init("{time_step: 1, solver: apgd, model: ccp}")) == {
		    "solver": "apgd", "model": "ccp"}
		given = settings(init("""{time_step: 1, params: {n: 250}, solver: {name: pgs, tol: 1 / 3,
		    max_iter: 2 * n, stabilisation: post, omega: 0.7, cold: true}}"""))
		assert float(given.pop("tol")) == 1 / 3
		assert given == {"solver": "pgs", "max-iter": "500", "stabilisation": "post",
		                 "omega": "0.7", "cold": "true"}
	END
	bad_scene "s.yaml:3: solver: 'fast' is not one of" "solver: fast"
	bad_scene "s.yaml:3: model: 'sticky' is not one of" "model: sticky"
	bad_scene "tol: must be at least 0" "solver: {tol: -1}"
	bad_scene "the nearest is 'max_iter'" "solver: {max-iter: 5}"
	bad_scene "'model' is given twice" "model: ccp" "solver: {model: coulomb}"
}

@test "arithmetic agrees with Python on seeded random expressions" {
	check <<-'END'
		import math, random
		rng = random.Random(1)
		forms = ["{} + {}", "{} - {}", "{} * {}", "{} / (2 + sin({}))", "-{}", "({})", "cos({}) ^ 2",
		         "-2 ^ -cos({})", "2 ^ 1.5 ^ tanh({})", "min({}, {}, {})", "max({}, {})", "atan({})",
		         "sqrt(abs({}))", "hypot({}, {})", "atan2({}, {})", "log(1 + exp(sin({})))",
		         "tan(radians(30 * cos({})))", "floor(0.137 + {})"]

		def make(depth):
		    if depth == 0:
		        return rng.choice(["pi", "a", "b_2", "3.", ".25", "1e-2", "7"])
		    return rng.choice(forms).format(*(make(rng.randrange(depth)) for _ in range(3)))

		texts = [make(5) for _ in range(500)]
		t = init("time_step: 1\nparams: {a: 2 * b_2, b_2: 0.75}\nbodies:\n" + "".join(
		    '- {sphere: {radius: 1}, mass: 1, position: ["%s", 0, 0]}\n' % text for text in texts))
		scope = vars(math) | {"a": 1.5, "b_2": 0.75}
		same(t["bodies"]["position"][:, 0], [eval(x.replace("^", "**"), scope) for x in texts], 1e-12)
	END
}

@test "overrides are arithmetic, and reach the params that use them" {
	scene 'params: {r: 1, z: 3 * r, n: 2}' 'bodies: [{sphere: {radius: r}, position: [0, 0, z]}]'
	[[ $(ccp-init s.yaml r=9 'r=n^2/8' | ccp-export --to csv | column z) == 1.5 ]]
	refused 2 "no param 'nn' (the nearest is 'n')" ccp-init s.yaml nn=1
	refused 2 "r=big: 'big' is neither a number nor" ccp-init s.yaml r=big
	refused 2 "r=0,5: expected an operator" ccp-init s.yaml r=0,5
	refused 2 "not a finite number" ccp-init s.yaml r=nan
	refused 2 "expected name=value" ccp-init s.yaml r
	refused 1 "s.yaml:4: radius must be positive, not -1" ccp-init s.yaml r=-1
}

@test "bad arithmetic names its line and cause" {
	bad_scene "s.yaml:4: b: 'a' depends on itself" "params: {a: b," "  b: a}"
	bad_scene "s.yaml:3: gravity: '1 / (1 / 0)' is infinite" "gravity: [0, 0, 1 / (1 / 0)]"
	bad_scene "is NaN" 'gravity: [0, 0, "min(1, sqrt(-1))"]'
	bad_scene "is NaN" "gravity: [0, 0, .nan]"
	bad_scene "is infinite" "gravity: [0, 0, 1e999]"
	bad_scene "in quotes" "gravity: [0, 0, min(1, 2)]"
	bad_scene "unknown function 'sqr' (the nearest is 'sqrt')" "seed: sqr(4)"
	bad_scene "sqrt takes one argument, not 2" "seed: sqrt(4, 9)"
	bad_scene "expected an operator at 'cm'" "seed: 2 cm"
	bad_scene "expected a number or a name at the end" "seed: 2 *"
	bad_scene "seed must be a whole number" "seed: 10 / 3"
	bad_scene "nested more than" "seed: $(printf '(%.0s' {1..5000})1"
	bad_scene "wait for a later one" "params:" "$(for i in {1..200}; do echo "  p$i: p$((i + 1))"; done)"
}

@test "bad keys and values name their line and cause" {
	bad_scene "s.yaml:3: unknown key 'gravty' in the scene (the nearest is 'gravity')" "gravty: [0, 0, 0]"
	bad_scene "s.yaml:5: unknown key 'velocty' in a body (the nearest is 'velocity')" \
		"bodies:" "  - sphere: {radius: 1}" "    velocty: [0, 0, 0]"
	bad_scene "s.yaml:3: key 'time_step' appears twice in the scene (first on line 1)" "time_step: 1"
	bad_scene "param 'a' appears twice" "params: {a: 1, a: 2}"
	bad_scene "decimal point" "bodies: [{sphere: {radius: 1,5}}]"
	bad_scene "s.yaml:3: unknown material 'glas' (the nearest is 'glass')" \
		"bodies: [{sphere: {radius: 1}, material: glas}]"
	bad_scene "unknown material 'x'" "walls: [{tube: {radius: 1}, material: x}]"
	bad_scene "normal must not be zero" "walls: [{plane: {normal: [0, 0, 0]}}]"
	bad_scene "a plane needs 'normal'" "walls: [{plane: }]"
	bad_scene "must exceed its min" "walls: [{container: {min: [0, 0, 0], max: [1, 1, 0]}}]"
	bad_scene "not both plane and tube" "walls: [{tube: {radius: 1}, plane: {normal: [0, 0, 1]}}]"
	bad_scene "a wall needs a shape" "walls: [{name: floor}]"
	bad_scene "a body needs a shape" "bodies: [{mass: 1}]"
	bad_scene "bodies must be a list" "bodies: {sphere: {radius: 1}}"
	bad_scene "orientation must not be zero" "bodies: [{sphere: {radius: 1}, orientation: [0, 0, 0, 0]}]"
	bad_scene "gravity must be a list of 3 numbers" "gravity: -9.81"
	bad_scene "mass that is out of range" "bodies: [{sphere: {radius: 1e200}}]"
	bad_scene "count needs 'fill'" "bodies: [{sphere: {radius: 1}, count: 3}]"
	bad_scene "only one of position, fill and file" "bodies: [{file: a.csv, position: [0, 0, 0]}]"
	refused 1 "the scene needs 'time_step'" ccp-init - <<< "seed: 1"
	refused 1 "needs a mass, or a material with a density" ccp-init - \
		<<< "{time_step: 1, bodies: [{sphere: {radius: 1}}]}"
	refused 1 "needs 'material' when the scene has several" ccp-init - \
		<<< "{time_step: 1, materials: {a: , b: }, bodies: [{sphere: {radius: 1}, mass: 1}]}"
}

@test "what this version cannot do is refused by name, unless it is zero" {
	local no="is not supported by this version"
	bad_scene "'mass' in a wall $no" "walls: [{tube: {radius: 1}, mass: 1}]"
	ccp-init - > zero.ccp <<< "{time_step: 1, params: {e: 0}, joints: [], inlets: , periodic: {},
	  materials: {a: {restitution: e, cohesion: 0}}, walls: [{tube: {radius: 1}, mass: e}]}"
}

@test "broken or explosive YAML is refused" {
	bad_scene "s.yaml:4: not YAML" "walls: [" "}"
	bad_scene "not tabs" "walls:" $'\t- {}'
	bad_scene "the YAML tag '!include' has no meaning" "walls: !include walls.yaml"
	bad_scene "the YAML tag '!mm' has no meaning" "gravity: !mm [0, 0, -9810]"
	bad_scene "a second YAML document" "---" "time_step: 2"
	bad_scene "nested more than" "walls: $(printf '[%.0s' {1..5000})"
	bad_scene "alias *a names no complete value" "walls: &a [*a]"
	doubling() {
		for i in $(seq "$1"); do echo "- &a$i [*a$((i - 1)), *a$((i - 1))]"; done
	}
	bad_scene "a wall must be a map" "walls:" "- &a0 [1, 1]" "$(doubling 25)"
	bad_scene "aliases stand for more than" "walls:" "- &a0 [1, 1]" "$(doubling 80)"
	refused 1 "is empty" ccp-init - < /dev/null
	ccp-init ramp > frame.ccp
	refused 1 "frame.ccp:1: this is not text" ccp-init frame.ccp
}

@test "a scene may come from Windows" {
	ccp-init --print ramp | sed 's/$/\r/' > crlf.yaml
	printf '\xef\xbb\xbf' | cat - crlf.yaml > marked.yaml
	for name in crlf marked; do
		ccp-init $name.yaml | cmp - <(ccp-init ramp)
	done
}

@test "the command line: a missing scene, and -o kept on failure" {
	refused 2 "expected one of SCENE" ccp-init
	refused 2 "expected one of SCENE" ccp-init --list ramp
	refused 2 "the nearest is 'ramp'" ccp-init --print romp
	refused 1 "the nearest is 'sediment'" ccp-init sedimant
	refused 1 "cannot read none.yaml" ccp-init none.yaml
	echo precious > out
	refused 1 "radius" ccp-init ramp radius=-1 -o out
	[[ $(< out) == precious ]]
}
