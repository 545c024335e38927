#!/usr/bin/env bats

load helpers

validate() {
	OMP_NUM_THREADS=1 "$ROOT/pipelines/validate" --quick --seed "$SEED" "$@"
}

# cell QUANTITY COLUMN
cell() {
	grep -F -e case,quantity -e ",$1," validated/validation.csv | column "$2"
}

@test "a settled bed meets its rows, in the table and in the CSV file" {
	validate weight > table
	[[ $(grep -c '^weight .* 0 to 0.1 *met$' table) == 6 ]]
	[[ $(column verdict < validated/validation.csv | uniq) == met ]]
	grep -x '6 met, 0 missed and explained, 0 missed' table
}

@test "a row fails when the physics is wrong: without friction a column's load never saturates" {
	not_sanitized "many beds"
	# Beds this small may miss their rows: the ratio is 1.07 ± 0.08, and the floor's share 0.136 ± 0.008.
	run validate janssen
	((status == $(grep -c -m 1 'MISSED$' validated/validation.csv)))
	holds "0.65 < $(cell 'floor load of the deepest over that of half as deep' measured) < 1.5"
	holds "0.095 < $(cell 'floor load over weight in the deepest' measured) < 0.18"
	# 1.0000 ± 0.0001
	[[ $(cell 'the same with a frictionless wall' verdict) == met ]]
	run -1 validate janssen -- --model frictionless
	[[ $output == *'nothing explains the rows marked MISSED' ]]
	[[ $(cell 'floor load of the deepest over that of half as deep' verdict) == MISSED ]]
	# 1.992 ± 0.005
	holds "abs($(cell 'floor load of the deepest over that of half as deep' measured) - 2) < 0.05"
}

@test "a figure out of range, or one that is no number, fails unless it is explained" {
	# shellcheck source=/dev/null
	verdicts() (
		export case=porosity
		source "$ROOT/pipelines/common.bash" && source "$ROOT/pipelines/validation/verdicts.bash"
		begin_table
		"$@"
		end_table
	)
	verdicts judge loose 0.5 0.3 0.4 'a reason' | grep 'missed: a reason$'
	for measured in 0.5 0.2 nan -nan ''; do
		run -1 verdicts judge loose "$measured" 0.3 0.4
	done
	verdicts record angle 25
	for measured in nan none ''; do
		run -1 verdicts record angle "$measured"
	done
}

@test "a loose dropped bed is not excused when the poured one is too loose as well" {
	cp -r "$ROOT/pipelines" .
	sed -i 's/^  mu: .*/  mu: 1/; s/^  restitution: .*/  restitution: 0/' pipelines/validation/poured.yaml
	run -1 pipelines/validate --quick --seed "$SEED" porosity -- --threads 1
	[[ $(column verdict < validated/validation.csv | uniq) == MISSED ]]
}

@test "the other cases measure sound figures and draw them, and the status follows the table" {
	run validate packing porosity beverloo
	((status == $(grep -c -m 1 'MISSED$' validated/validation.csv)))
	# 0.635 ± 0.003 and 0.574 ± 0.006
	holds "0.615 < $(cell 'packing fraction at friction 0' measured) < 0.66"
	holds "0.54 < $(cell 'packing fraction at friction 0.5' measured) < 0.61"
	# 0.439 ± 0.005 and 0.487 ± 0.007
	holds "0.41 < $(cell 'poured at D/d 5' measured) < 0.465"
	holds "$(cell 'poured at D/d 5' measured) < $(cell 'dropped as a cloud at D/d 5' measured)"
	# 8.3 ± 0.5 kg/s. Beverloo's law, with C 0.58 and k 1.5, gives 6.9 for a wider silo.
	holds "5.7 < $(column rate < validated/beverloo.csv | tail -n 1) < 11.2"
	[[ -s validated/porosity.png && -s validated/beverloo.png ]]
}

@test "a heap is steeper with rolling friction" {
	# A line through so short a flank scatters by 5 degrees. The mean of the two is 22 ± 2.6.
	validate repose
	holds "8 < ($(column measured < validated/validation.csv | paste -s -d +)) / 2 < 36"
	# A cone's mean height is a quarter of its peak's, and its mean distance from the axis half its radius.
	cone_angle() {
		ccp-init repose count=400 rolling="$1" seed="$SEED" | ccp-run --until 2.5 | ccp-export |
			awk -F, 'NR > 1 { z += $7; r += sqrt($5^2 + $6^2) } END { print atan2(2 * z, r) * 45 / atan2(1, 1) }'
	}
	# 29.4 ± 0.6 and 38.3 ± 1.4
	local smooth rough
	smooth=$(cone_angle 0)
	rough=$(cone_angle 0.3)
	holds "26 < $smooth < 33 and 31 < $rough < 45.5 and $smooth < $rough"
}

@test "the pebble bed's case runs, and has no pebble's centre at the wall" {
	validate pebble-bed
	[[ $(cell 'pebbles present' measured) == 600 && -s validated/pebble-bed.png ]]
	holds "$(cell 'pebbles put back' measured) > 0"
	# 0.025 ± 0.006
	holds "$(column packing_fraction < validated/pebble-bed-profile.csv | tail -n 1) < 0.1"
}

@test "pebbles keep their ids and kinds, and each kind goes back to its own inlet" {
	ccp-init pebble-bed count=400 seed="$SEED" -o first.ccp
	ccp-run -i first.ccp -n 500 --every 20 -o run.ccp
	ccp-stats -i run.ccp -c bodies,bodies_in,bodies_out,waiting > flow.csv
	awk -F, 'NR > 1 && ($1 != 400 || $2 != $3 || $4 != 0) { exit 1 }' flow.csv
	# 620 ± 27
	holds "$(column bodies_out < flow.csv | tail -n 1) > 400"
	ccp-export -i first.ccp | cut -d , -f 3,4 > kinds
	ccp-frames --last run.ccp | ccp-export | cut -d , -f 3,4 | cmp - kinds
	# Those that have been round before came in by an inlet, and the column's radius is 0.18.
	ccp-stats -i run.ccp --residence | awk -F, '
		NR > 1 && $4 > 0 { seen[$2]++; if (($5^2 + $6^2 < 0.18^2) != ($2 == "graphite")) wrong++ }
		END { exit wrong || !seen["fuel"] || !seen["graphite"] }'
}

@test "the pebble bed's inlets are a few diameters above it, whatever its count" {
	for count in 200 2000 6000; do
		ccp-init pebble-bed count=$count open=0.02 seed="$SEED" -o first.ccp
		level=$(ccp-stats -i first.ccp --region all -c zmax | column zmax)
		inlet=$(ccp-run -i first.ccp -n 50 | ccp-stats --region all -c zmax | column zmax)
		holds "2 * 0.06 < $inlet - $level < 9 * 0.06"
	done
}

@test "validate refuses what it does not know, and passes on a tool's failure" {
	refused 2 "'silo' is not an option or a case" validate silo
	refused 2 "--seed: 'x' is not a whole number" validate --seed x
	refused 2 'lacks its value' validate -o
	touch file
	refused 1 'cannot make the folder' validate -o file/folder
	run ! validate packing -- --solver none
	[[ $output != *met* ]]
	[[ $(tail -n 1 validated/validation.csv) == packing,*,MISSED ]]
}

@test "validate replaces its own files, and neither the user's nor one that was edited" {
	mkdir validated
	echo mine | tee elsewhere validated/{notes.txt,janssen.png} > validated/weight-1e-2.csv
	refused 1 'weight-1e-2.csv is in the way' validate weight
	[[ $(< validated/weight-1e-2.csv) == mine && ! -e validated/validation.csv ]]
	ln -s -f ../elsewhere validated/weight-1e-2.csv
	refused 1 'weight-1e-2.csv is in the way' validate weight
	rm validated/weight-1e-2.csv
	run ! validate weight -- --solver none
	validate weight
	validate weight
	refused 1 'another validate is running' flock validated "$ROOT/pipelines/validate" --quick weight
	echo '# seen' >> validated/validation.csv
	refused 1 'validation.csv is in the way' validate weight
	[[ $(tail -n 1 validated/validation.csv) == '# seen' ]]
	[[ $(cat elsewhere validated/{notes.txt,janssen.png} | xargs) == 'mine mine mine' ]]
}
