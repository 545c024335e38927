# Scenes and checks for the tests of the drivers and pipelines.
# shellcheck disable=SC2034 # the tests use these

STAGES='ccp-collide | ccp-assemble | ccp-solve | ccp-integrate'

# bed [NAME=VALUE...]: the first frame of spheres that land on a floor within 20 steps.
bed() {
	cat > bed.yaml <<- 'EOF'
		params: {count: 60, mu: 0.3, s: 1}
		time_step: 2.5e-3
		gravity: [0, 0, -100]
		seed: s
		materials:
		  glass: {density: 2500, friction: mu}
		walls:
		  - {name: box, container: {min: [0, 0, 0], max: [0.3, 0.3, 1]}, material: glass}
		bodies:
		  - sphere: {radius: 0.03}
		    material: glass
		    fill: {min: [0, 0, 0], max: [0.3, 0.3, 0.4]}
		    count: count
	EOF
	ccp-init bed.yaml "$@"
}

# ball [NAME=VALUE...]: the first frame of one sphere, `height` radii above a floor.
ball() {
	cat > ball.yaml <<- 'EOF'
		params: {size: 1, height: 2, up: 0, g: 10, h: 2.5e-3}
		time_step: h
		gravity: [0, 0, -g * size]
		materials:
		  glass: {density: 2500, friction: 0.3}
		walls:
		  - {name: floor, plane: {normal: [0, 0, 1]}, material: glass}
		bodies:
		  - sphere: {radius: 0.1 * size}
		    position: [0, 0, (1 + height) * 0.1 * size]
		    velocity: [0, 0, up * size]
		    material: glass
	EOF
	ccp-init ball.yaml "$@"
}

# mill [NAME=VALUE...]: a periodic trough that is fed, loses its floor, drains and recycles.
mill() {
	cat > mill.yaml <<- EOF
		params: {boxes: 0}
		seed: $SEED
		time_step: 2.5e-3
		periodic: {y: [0, 0.1]}
		materials:
		  glass: {density: 2500, friction: 0.3}
		walls:
		  - {plane: {normal: [1, 0, 0]}}
		  - {name: plug, plane: {normal: [0, 0, 1]}, until: 0.15}
		  - {plane: {normal: [-1, 0, 0]}, position: [0.2, 0, 0]}
		bodies:
		  - {name: kept, sphere: {radius: 0.01}, fill: {min: [0, 0, 0], max: [0.2, 0.1, 0.08]}, count: 80}
		inlets:
		  - name: feed
		    sizes: {radii: [0.006, 0.01], shares: [1, 1]}
		    region: {min: [0, 0, 0.1], max: [0.2, 0.1, 0.14]}
		    velocity: [0, 0.5, -1]
		    mass_rate: 3
		  - {name: stones, box: {size: [0.01, 0.012, 0.014]}, rate: 50 * boxes, from: 0.05,
		     region: {min: [0, 0, 0.1], max: [0.2, 0.1, 0.14]}}
		  - {name: back, region: {min: [0, 0, 0.15], max: [0.2, 0.1, 0.2]}, velocity: [0, 0, -1]}
		outlets:
		  - {name: sieve, below: -0.02, takes: kept, recycle: back}
		  - {name: drain, below: -0.02}
	EOF
	ccp-init mill.yaml "$@"
}

# drive run|loop OPTIONS...
drive() {
	case $1 in
	run) ccp-run "${@:2}" ;;
	loop) ccp-loop "${@:2}" "$STAGES" ;;
	esac
}

# has_steps FILE STEP...
has_steps() {
	local found
	found=$(ccp-frames "$1" | column step | xargs)
	echo "$1 has steps: $found"
	[[ $found == "${*:2}" ]]
}

# await COMMAND...: until it succeeds, for up to 20 seconds.
await() {
	local tries
	for ((tries = 0; tries < 1000; tries++)); do
		"$@" && return
		sleep 0.02
	done
	return 1
}
