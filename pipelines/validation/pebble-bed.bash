# Tasora's 170,000 pebbles: filled, settled, and then circulating.
# shellcheck disable=SC2154 # ../validate sets `seed`, `work` and `run_options`

count=$(sized 170000 600) steps=$(sized 500 100)

# timed NAME COMMAND...: its CPU seconds and its peak memory in MiB go to NAME.cost.
timed() {
	command time -f '%U %S %M' -o "$work/cost" "${@:2}"
	awk '{ print $1 + $2 "," $3 / 1024 }' "$work/cost" > "$work/$1.cost"
}

# summarise COLUMN: its mean and its greatest value over the circulating frames.
summarise() {
	awk -F, -v name="$1" '
		NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i; next }
		{ sum += $at; if ($at > most) most = $at }
		END { print sum / (NR - 1) "," most + 0 }' pebble-bed.csv
}

type -P time > /dev/null || fail 1 "GNU time is not installed: run make setup"
timed fill ccp-init pebble-bed count="$count" seed="$seed" -o "$work/filled.ccp"
timed settle ccp-run --until 0.4 -i "$work/filled.ccp" -o "$work/settled.ccp" "${run_options[@]}"
timed circulate ccp-run -n "$steps" --every 25 -i "$work/settled.ccp" -o "$work/run.ccp" "${run_options[@]}"
ccp-stats -i "$work/run.ccp" --columns default,flow,packing -o pebble-bed.csv
ccp-frames --last -i "$work/run.ccp" -o pebble-bed.ccp

IFS=, read -r present entered left contacts porosity < <(
	last_cells bodies bodies_in bodies_out active_contacts porosity < pebble-bed.csv)
IFS=, read -r seconds memory < "$work/circulate.cost"
judge 'pebbles present' "$present" "$count" "$count"
# If none has left, nothing has been shown.
((left > 0)) || left=1
judge 'pebbles put back' "$entered" "$left" "$left"
judge 'most that waited at an inlet' "$(summarise waiting | cut -d , -f 2)" 0 0
record 'loaded contacts' "$contacts"
record 'bulk porosity, settled' "$(figure porosity -i "$work/settled.ccp")"
record "bulk porosity, $steps steps later" "$porosity"
record 'mean iterations' "$(summarise iterations | cut -d , -f 1)"
record 'mean overlap (% of a radius)' "$(calculate "100 * $(summarise mean_overlap | cut -d , -f 1)")"
record 'greatest overlap (% of a radius)' "$(calculate "100 * $(summarise max_overlap | cut -d , -f 2)")"
record 'CPU seconds to fill' "$(cut -d , -f 1 "$work/fill.cost")"
record 'CPU seconds to settle' "$(cut -d , -f 1 "$work/settle.cost")"
record 'CPU seconds a circulating step' "$(calculate "$seconds / $steps")"
record 'peak memory (MiB)' "$memory"

# From wall to wall, over the heights that are clear of the cone and the surface.
IFS=, read -r low high < <(ccp-stats -i pebble-bed.ccp --columns region | last_cells zmin zmax)
core=$(ccp-stats -i pebble-bed.ccp --region all --columns region | last_cells xmax)
region=cylinder:0,0,$(calculate "$low + 0.15 * ($high - $low)"),$high,$core
record 'porosity from wall to wall' "$(figure porosity -i pebble-bed.ccp --region "$region")"
ccp-stats -i pebble-bed.ccp --region "$region" --profile r --bins 200 -o pebble-bed-profile.csv
add_curve "after $steps steps" pebble-bed-profile.csv
draw pebble-bed-profile.png 'Porosity across the pebble bed' < <(
	panel r '1 - column("packing_fraction")' none porosity lines 'distance from the axis (m)')
ccp-render pebble-bed.ccp --cut y --view front --size 480x800 --palette 32 -o pebble-bed.png
