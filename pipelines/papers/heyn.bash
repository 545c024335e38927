# Heyn et al. 2013: test problems 1 to 3. Sourced by ../reproduce.

heyn=(--model frictionless --residual heyn --tol 0)
methods=(jacobi spg gpminres kucera)

least_objective() {
	ccp-solve --model frictionless --tol 1e-11 --max-iter 200000 -i "$1.ccp" 2> /dev/null | ccp-stats |
		last_cells objective
}

# heyn_race PROBLEM SOLVER ITERATIONS. The paper's Jacobi has ω = 0.3 over a contact's normal entry
# of N. Ours divides by a third of the whole block's trace, which for spheres is 8/3 of that.
heyn_race() {
	local omega=()
	[[ $2 != jacobi ]] || omega=(--omega 0.8)
	race "$1" "$1-$2" "$2" "${heyn[@]}" -s "$2" --max-iter "$3" "${omega[@]}"
}

# excess_panel LEAST: the objective above its least, as a share of that.
excess_panel() {
	panel iteration "(1 - column('objective') / ($1))" xy 'objective above its least (share)'
}

# at_iteration HISTORY ITERATION NAME...: the last row, if it has fewer.
at_iteration() {
	head -n $(($2 + 1)) "$1.csv" | last_cells "${@:3}"
}

# excess OBJECTIVE LEAST
excess() {
	awk -v own="$1" -v least="$2" 'BEGIN { printf "%.2g\n", 1 - own / least }'
}

# to_excess HISTORY LEAST EXCESS: the iteration at which the objective is within that share.
to_excess() {
	first_row "$1" objective "$(awk -v least="$2" -v share="$3" \
		'BEGIN { printf "%.17g", least * (1 - share) }')" iteration
}

problem_1() {
	local least run solver iterations reached
	freeze heyn-1 "$(sized 600 150)" tank count="$(sized 1000 60)" tank="$(sized 1.5 0.4)"
	least=$(least_objective heyn-1)
	heyn_race heyn-1 gpminres "$(sized 10000 1000)"
	heyn_race heyn-1 gpminres-p 200
	heyn_race heyn-1 jacobi "$(sized 100000 2000)"
	draw heyn-1.png 'Heyn, test problem 1' < <(excess_panel "$least")
	{
		echo solver,iterations,products,seconds,objective,excess
		for run in gpminres:1000 gpminres:10000 gpminres-p:200 jacobi:{1000,10000,43000,100000}; do
			IFS=: read -r solver iterations <<< "$run"
			reached=$(at_iteration "heyn-1-$solver" "$iterations" iteration products seconds objective)
			echo "$solver,$reached,$(excess "${reached##*,}" "$least")"
		done
	} | table heyn-table-1
	{
		echo gpminres_iterations,gpminres_seconds,jacobi_iterations,jacobi_seconds
		for iterations in 100 300 1000 3000; do
			reached=$(at_iteration heyn-1-gpminres "$iterations" iteration seconds objective)
			echo "${reached%,*},$(first_row heyn-1-jacobi objective "${reached##*,}" iteration seconds)"
		done
	} | table heyn-equal-objective
}

# all_methods PROBLEM TITLE: its picture, and its rows of a table.
all_methods() {
	local least solver last contacts
	least=$(least_objective "$1")
	contacts=$(ccp-stats -i "$1.ccp" | last_cells contacts)
	for solver in "${methods[@]}"; do
		heyn_race "$1" "$solver" "$(sized "$([[ $solver == jacobi ]] && echo 30000 || echo 3000)" 100)"
		last=$(at_iteration "$1-$solver" 1000 residual feasibility_max active_set objective)
		echo "$1,$contacts,$solver,${last%,*},$(excess "${last##*,}" "$least"),$(
			to_excess "$1-$solver" "$least" 3.4e-4)"
	done
	draw "$1.png" "$2" < <(
		excess_panel "$least"
		panel iteration residual xy
		panel iteration active_set x
		panel iteration feasibility_max xy
	)
}

# The figures are those after 1,000 iterations, and then the iterations to the excess of the paper's
# headline.
problems_2_and_3() {
	local count load
	echo problem,contacts,solver,residual,feasibility_max,active_set,excess,iterations
	for count in $(sized '1000 2000 4000' 60); do
		freeze "heyn-2-$count" "$(sized 600 150)" tank count="$count" tank="$(sized 2 0.4)"
		all_methods "heyn-2-$count" "Heyn, test problem 2: $count spheres"
	done
	for load in $(sized '1000 4000 16000' 100); do
		freeze "heyn-3-$load" "$(sized 500 130)" loaded-tank load="$load" count="$(sized 1000 100)" \
			tank="$(sized 1.5 0.7)"
		all_methods "heyn-3-$load" "Heyn, test problem 3: $load kg"
	done
}

problem_1
problems_2_and_3 | table heyn-problems-2-and-3
