# Tasora and Anitescu 2011: figures 4 and 6 to 11, on the packing after five seconds. Sourced by
# ../reproduce.
# shellcheck disable=SC2154 # it sets `seed` and `work`

spheres=count=$(sized 220 30)

# convergence NAME LABEL OPTIONS...: a curve, and a row of a table. De's residual is, like the paper's,
# the worst violation of a constraint by the velocities.
convergence() {
	race tasora "tasora-$1" "$2" --residual de --tol 0 --max-iter 200 "${@:3}"
	awk -F, -v label="$2" '
		NR > 2 { rises += $3 > last; rejected += $3 == last }
		NR > 1 { last = $3 }
		END { printf "%s,%.3g,%d,%d\n", label, last, rises, rejected }' "tasora-$1.csv"
}

# simulate STEPS SCENE-SETTING OPTIONS...: with a fixed number of sweeps a step, into end.ccp.
simulate() {
	ccp-init packing "$spheres" seed="$seed" "$2" | ccp-run -n "$1" -s pgs --tol 0 --stabilisation scaled "${@:3}" 2> /dev/null |
		ccp-collide -o "$work/end.ccp"
}

overlaps() {
	simulate "$@"
	ccp-stats -i "$work/end.ccp" | last_cells mean_overlap max_overlap
}

figures_6_to_8_and_10() {
	local value
	echo run,residual,rises,rejected
	for value in 0.2 0.5 1 1.5; do
		convergence "omega-$value" "pgs omega $value" -s pgs --omega $value
	done
	draw tasora-6-and-7.png 'Tasora, figures 6 and 7' < <(
		panel iteration residual && panel iteration impulse_change y 'change of impulse (N s)')
	for value in 0.2 0.5 0.8 1; do
		convergence "lambda-$value" "pgs lambda $value" -s pgs --lambda $value
	done
	draw tasora-8.png 'Tasora, figure 8' < <(panel iteration residual)
	add_curve 'pgs omega 0.2' tasora-omega-0.2.csv
	add_curve 'pgs omega 1' tasora-omega-1.csv
	for value in 0.2 1; do
		convergence "jacobi-$value" "jacobi omega $value" -s jacobi --omega $value
	done
	draw tasora-10.png 'Tasora, figure 10' < <(panel iteration residual)
}

# The same spheres in ever narrower boxes. The height is twice that of their mean.
figure_9() {
	local side iterations height
	echo iterations,height,mean_overlap
	for iterations in 20 40 80; do
		for side in 40 28 20 14 10; do
			simulate "$(sized 1500 100)" side=$side --cold --max-iter $iterations --push-out 1
			height=$(ccp-export -i "$work/end.ccp" |
				awk -F, 'NR > 1 { sum += $7 } END { printf "%.3g", 2 * sum / (NR - 1) }')
			echo "$iterations,$height,$(ccp-stats -i "$work/end.ccp" | last_cells mean_overlap)"
		done
	done
}

# A unit of work is a sweep, of either problem. The paper's first stabilisation undoes a whole overlap
# in one step.
figure_4() {
	local sweeps
	echo stabilisation,sweeps,mean_overlap,max_overlap
	for sweeps in 10 20 40 80 160; do
		echo "scaled,$sweeps,$(overlaps "$(sized 500 100)" time_step=0.01 --cold --max-iter $sweeps --push-out 1)"
	done
	for sweeps in 10 20 40 80 160; do
		echo "post,$sweeps,$(overlaps "$(sized 500 100)" time_step=0.01 --cold --max-iter $((sweeps / 2)) \
			--stabilisation post)"
	done
}

figure_11() {
	local iterations steps
	echo iterations,time_step,mean_overlap,max_overlap
	for iterations in 10 20 40 80; do
		for steps in $(sized '2000 1000 500 250' '500 250'); do
			echo "$iterations,$(awk "BEGIN { print 5 / $steps }"),$(overlaps "$steps" "time_step=5/$steps" \
				--cold --max-iter $iterations --push-out 1)"
		done
	done
}

# family TABLE TITLE X Y: a curve for each value in the table's first column.
family() {
	local value
	for value in $(tail -n +2 "$1.csv" | cut -d , -f 1 | uniq); do
		grep -e '^[a-z_,]*$' -e "^$value," "$1.csv" > "$1-$value.csv"
		add_curve "$(head -n 1 "$1.csv" | cut -d , -f 1) $value" "$1-$value.csv"
	done
	draw "$1.png" "$2" < <(panel "$3" "$4" xy "${4//_/ }" 'linespoints pt 7')
}

freeze tasora "$(sized 500 200)" packing "$spheres"
figures_6_to_8_and_10 | table tasora-convergence
figure_4 | table tasora-4
family tasora-4 'Tasora, figure 4' sweeps max_overlap
figure_9 | table tasora-9
family tasora-9 'Tasora, figure 9' height mean_overlap
figure_11 | table tasora-11
family tasora-11 'Tasora, figure 11' time_step mean_overlap
