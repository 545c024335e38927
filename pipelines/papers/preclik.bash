# Preclik et al. 2009: figures 2 to 4. Sourced by ../reproduce.
# For spheres their PGS, with its bounds adapted as it goes, is our nsgs.

# preclik_race SOLVER MODEL OPTIONS...
preclik_race() {
	race preclik "preclik-$1-$2" "$1, $2" -s "$1" --model "$2" --tol 1e-6 \
		--max-iter "$(sized 20000 2000)" "${@:3}"
	echo "$1,$2,$(last_cells iteration products seconds residual < "preclik-$1-$2.csv")"
}

preclik_figures() {
	local model solver
	echo solver,model,iterations,products,seconds,residual
	for model in frictionless box pyramid; do
		preclik_race nsgs $model
		preclik_race cpg $model
	done
	preclik_race nsgs coulomb
	draw preclik-2.png 'Preclik, figure 2' < <(panel iteration residual xy)

	ccp-solve --model box --tol 1e-11 --max-iter 200000 -i preclik.ccp -o preclik-box.ccp
	for solver in nsgs cpg newton amg; do
		preclik_race $solver box --reference preclik-box.ccp
	done | tail -n 2
	for solver in nsgs cpg newton amg; do
		add_curve $solver "preclik-$solver-box.csv"
	done
	draw preclik-3-and-4.png 'Preclik, figures 3 and 4: the box model' < <(
		panel iteration residual xy
		panel iteration velocity_error xy 'velocity error (m/s)'
		panel iteration active_changes xy 'changes of the active set' 'points pt 7 ps 0.5'
		panel seconds residual xy
	)
}

# Spheres that are settling but not yet at rest, with about the paper's 1,702 contacts.
freeze preclik 150 sediment count="$(sized 720 60)" mu=0.8
ccp-stats -i preclik.ccp | last_cells contacts | sed '1i contacts' | table preclik-problem
preclik_figures | table preclik-solvers
