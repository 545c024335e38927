# Comparing solvers, repeating the papers, and a solver of the user's own.

load helpers
load physics

@test "compare-solvers gives a table and a plot, keeps labels as text, and reports a failure" {
	ccp-init packing count=30 | ccp-run -n 150 > 'a bed.ccp'
	# shellcheck disable=SC2016 # it must stay as it is
	run -1 --separate-stderr "$ROOT/pipelines/compare-solvers" -o 'out $(touch ran)' 'a bed.ccp' \
		auto 'pgs --omega 1.5' scip '`touch ran`' -- --model cylinder --max-iter 20000
	# shellcheck disable=SC2154 # set by run
	[[ $stderr == *'touch ran` failed'* && -z $(find . -name ran) ]]
	[[ $(column solver <<< "$output" | paste -s -d /) == 'auto/pgs --omega 1.5/scip' ]]
	[[ $(column converged <<< "$output" | xargs) == '1 1 1' ]]
	holds "max($(column velocity_error <<< "$output" | paste -s -d ,)) < 1e-4"
	cd out*
	cmp table.csv - <<< "$output"
	[[ $(column iteration < 3-scip.csv | tail -n 1) == $(column iterations < table.csv | tail -n 1) ]]
	[[ $(head -c 4 convergence.png) == ?PNG ]]
}

@test "compare-solvers takes an FCLIB file, and by default every solver that takes the model" {
	ccp-init packing count=12 | ccp-run -n 150 | ccp-collide | ccp-assemble | ccp-export -o p.hdf5
	"$ROOT/pipelines/compare-solvers" p.hdf5 -- --max-iter 20 | column solver > solvers
	ccp-solve --list | awk '$3 ~ /coulomb/ { print $1 }' | cmp - solvers
	refused 1 absent "$ROOT/pipelines/compare-solvers" absent auto
	refused 2 nonsense "$ROOT/pipelines/compare-solvers" p.hdf5 auto -- --model nonsense
}

@test "reproduce makes every table and plot, and finds the papers' orderings in small scenes" {
	not_sanitized 'it is slow there'
	"$ROOT/pipelines/reproduce" --quick -o out > tables 2> messages
	cat messages
	[[ ! -s messages ]]
	cd out
	ls heyn-{1,2-60,3-100}.png de.png preclik-{2,3-and-4}.png tasora-{4,6-and-7,8,9,10,11}.png
	awk -F, 'NR == 2 { exit !($3 == "" || $3 > 2 * $1) }' heyn-equal-objective.csv
	awk -F, '$4 == "1e-4" { its[$3] = $5 } END { exit !(its["scip"] > 0 && its["scip"] < its["apgd"]) }' \
		de-table-1.csv
	awk -F, '$2 == "box" { its[$1] = $3 } END { exit !(its["cpg"] < its["nsgs"]) }' preclik-solvers.csv
	refused 2 nobody "$ROOT/pipelines/reproduce" nobody
}

@test "a solver built outside the tree, against the installed header, drops into the pipeline" {
	not_sanitized 'a sanitized build is not installed'
	make -s -C "$ROOT" BUILD="$(realpath --relative-to="$ROOT" "$BUILD")" -o all install PREFIX="$PWD/installed"
	cp "$ROOT/examples/own_solver.c" .
	read -r -a flags < <(PKG_CONFIG_PATH=installed/lib/pkgconfig pkg-config --cflags --libs ccp)
	cc own_solver.c "${flags[@]}" -o own-solver
	PATH=$PWD/installed/bin:/usr/bin:/bin
	ccp-init packing count=30 | ccp-run -n 150 > bed.ccp
	for model in ccp prism; do
		tight="--model $model --tol 1e-8 --max-iter 100000 --strict"
		ccp-loop -n 2 "ccp-collide | ccp-assemble | ./own-solver $tight | ccp-integrate" < bed.ccp > own.ccp
		ccp-loop -n 2 "ccp-collide | ccp-assemble | ccp-solve -s newton $tight | ccp-integrate" < bed.ccp |
			ccp-diff --tol 1e-5 own.ccp -
	done
	"$ROOT/pipelines/compare-solvers" bed.ccp ./own-solver -- --model coulomb --tol 1e-4 > table.csv
	[[ $(column converged < table.csv) == 1 ]]
	physics <<-'END'
		from rows import *
		assembled = train(speed=-3, max_torque=0.3)
		near(Rows(assembled, pipe(f"./own-solver {EXACT}", assembled), "coulomb").natural_error(1), 0, 1e-6)
	END
	refused 2 'only its own solver' ./own-solver -s pgs -i bed.ccp
}
