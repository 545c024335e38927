#!/usr/bin/env bats
# The checks themselves must be able to fail.

load helpers

# run_suite LINE...: tests/run on a bats file of those lines, free of this run's bats state.
run_suite() {
	printf '%s\n' "$@" > suite.bats
	env -i PATH="${PATH//$BATS_LIBEXEC:/}" "$ROOT/tests/run" suite.bats
}

@test "tests/run counts, and fails on a failure or on no test" {
	run -0 run_suite '@test a { true; }' '@test b { skip why; }'
	[[ ${lines[-1]} == '1 passed, 0 failed, 1 skipped' ]]
	run -1 run_suite '@test a { true; }' '@test b { false; }'
	[[ ${lines[-1]} == '1 passed, 1 failed' ]]
	run -1 run_suite ''
	[[ ${lines[-1]} == '0 passed, 1 failed' ]]
}

@test "the layer check refuses an include from above or beside" {
	mkdir -p lib/{base,solve,collide}
	printf '#include "%s"\n' base/vec.h solve/solve.h > lib/solve/fine.c
	"$ROOT/.ci/layers" lib
	echo '#include "frame/frame.h"' > lib/base/up.h
	echo '#include "solve/solve.h"' > lib/collide/beside.c
	run -1 "$ROOT/.ci/layers" lib
	[[ $output == *'lib/base/up.h:1: base may not include frame'* ]]
	[[ $output == *'collide may not include solve'* && ${#lines[@]} -eq 2 ]]
}

@test "an object is rebuilt when the flags change, and only then" {
	build=(make --no-print-directory -C "$ROOT" BUILD="$PWD" "$PWD/obj/lib/base/error.o")
	"${build[@]}" CFLAGS="-O0 -DQUOTED='a b'"
	"${build[@]}" CFLAGS="-O0 -DQUOTED='a b'" --question
	run -0 "${build[@]}" CFLAGS=-O1
	[[ $output == *'-O1 '*error.c* ]]
}
