# Comparing solvers, repeating the papers, and a solver of the user's own.

load helpers
load physics

@test "compare-solvers gives a table and a plot, keeps labels as text, and reports a failure" {
	ccp-init packing count=30 seed="$SEED" | ccp-run -n 150 > 'a bed.ccp'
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
	"$ROOT/pipelines/reproduce" --quick --seed "$SEED" -o out > tables 2> messages
	cat messages
	[[ ! -s messages ]]
	cd out
	ls heyn-{1,2-60,3-100}.png de.png preclik-{2,3-and-4}.png tasora-{4,6-and-7,8,9,10,11}.png
	awk -F, 'NR == 2 { exit !($3 == "" || $3 > 2 * $1) }' heyn-equal-objective.csv
	awk -F, '$4 == "1e-4" { its[$3] = $5 } END { exit !(its["scip"] > 0 && its["scip"] < its["apgd"]) }' \
		de-table-1.csv
	# nsgs takes 4 ± 1 times as many. In the box model, one small pile in eight reverses the order.
	awk -F, '$2 == "frictionless" { its[$1] = $3 } END { exit !(its["cpg"] < its["nsgs"]) }' preclik-solvers.csv
	refused 2 nobody "$ROOT/pipelines/reproduce" nobody
}

@test "a solver built outside the tree, against the installed header, drops into the pipeline" {
	not_sanitized 'a sanitized build is not installed'
	make -s -C "$ROOT" BUILD="$(realpath --relative-to="$ROOT" "$BUILD")" -o all install PREFIX="$PWD/installed"
	cp "$ROOT/examples/own_solver.c" .
	read -r -a flags < <(PKG_CONFIG_PATH=installed/lib/pkgconfig pkg-config --cflags --libs ccp)
	cc own_solver.c "${flags[@]}" -o own-solver
	PATH=$PWD/installed/bin:/usr/bin:/bin
	ccp-init packing count=30 seed="$SEED" | ccp-run -n 150 > bed.ccp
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

@test "compare-solvers counts every round of rolling and bouncing grains" {
	cat > heap.yaml <<-'END'
		time_step: 0.002
		materials: {sand: {density: 2000, friction: 0.6, rolling_friction: 0.1, restitution: 0.5}}
		walls: [{container: {min: [0, 0, 0], max: [0.07, 0.07, 1]}}]
		bodies: [{sphere: {radius: 0.01}, count: 30, fill: {min: [0, 0, 0], max: [0.07, 0.07, 0.15]}}]
	END
	ccp-init heap.yaml | ccp-run -n 70 > heap.ccp
	"$ROOT/pipelines/compare-solvers" heap.ccp pgs -- --tol 1e-3 > table
	iterations=$(ccp-collide < heap.ccp | ccp-assemble | ccp-solve -s pgs --cold --tol 1e-3 --max-iter 5000 | ccp-stats | column iterations)
	[[ $(column iterations < table) == "$iterations" && $(column products < table) == "$iterations" ]]
	column iteration < comparison/1-pgs.csv | cmp - <(seq "$iterations")
}

@test "compare-solvers and reproduce replace only what they made, and leave nothing stale" {
	race() { "$ROOT/pipelines/compare-solvers" "$@" -- --max-iter 20; }
	ccp-init packing count=12 | ccp-run -n 150 | tee kept > bed.ccp
	mkdir out
	for name in table.csv convergence.png 1-pgs.csv; do
		ln -s ../bed.ccp out/$name
		refused 1 "$name is in the way" race -o out bed.ccp pgs
		rm out/$name
	done
	refused 2 'sets that itself' "$ROOT/pipelines/compare-solvers" bed.ccp -- -o bed.ccp
	refused 2 'sets that itself' "$ROOT/pipelines/compare-solvers" bed.ccp -- --history=bed.ccp
	refused 1 'cannot make the folder' race -o bed.ccp bed.ccp pgs
	cmp kept bed.ccp
	echo mine | tee out/7-notes.csv > out/de-notes.csv
	race -o out bed.ccp pgs apgd
	run -1 race -o out bed.ccp /bin/true
	[[ $(echo out/*) == 'out/7-notes.csv out/de-notes.csv out/table.csv' ]]
	echo remark >> out/table.csv
	refused 1 'table.csv is in the way' race -o out bed.ccp pgs
	refused 1 'de-notes.csv is in the way' "$ROOT/pipelines/reproduce" --quick -o out de
	[[ $(< out/de-notes.csv) == mine ]]
}
