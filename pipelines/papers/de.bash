# De et al. 2019: Table I. Sourced by ../reproduce.
# The paper does not say which step it took. This is the one after 0.15 s, as the spheres land.

de_table() {
	local count solver tolerance
	echo spheres,contacts,solver,tolerance,iterations,seconds
	for count in $(sized '25000 100000' 300); do
		freeze "de-$count" 150 sediment count="$count" time_step=1e-3
		for solver in apgd scip; do
			race "de-$count" "de-$count-$solver" "$solver, $count spheres" -s "$solver" --residual de \
				--tol 1e-4 --max-iter 10000
			for tolerance in 1e-1 1e-2 1e-3 1e-4; do
				printf '%s,%s,%s,%s,%s\n' "$count" "$(ccp-stats -i "de-$count.ccp" | last_cells contacts)" \
					"$solver" "$tolerance" \
					"$(first_row "de-$count-$solver" residual "$tolerance" iteration seconds)"
			done
		done
	done
	draw de.png 'De, Table I' < <(panel iteration residual xy && panel seconds residual xy)
}

de_table | table de-table-1
