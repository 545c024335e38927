# Random packings between periodic sides, measured away from the floor and the surface.
# shellcheck disable=SC2154 # ../validate sets `work`

# pack MU LEAST MOST FEWEST-CONTACTS MOST-CONTACTS
pack() {
	local across depth side cells
	# Four diameters across, a bed without friction often crystallises.
	across=$(sized 12 5.3) depth=$(sized 24 10) side=$(calculate "0.02 * $across")
	start periodic across="$across" depth="$depth" mu="$1" |
		advance --until "$(sized 4 1.5)" --every 100 -o "$work/bed.ccp"
	ccp-stats -i "$work/bed.ccp" --columns time,rms_speed,packing -o "packing-$1.csv" \
		--region "box:0,0,$(calculate "0.02 * $depth / 4"),$side,$side,$(calculate "0.02 * $depth * 3 / 4")"
	# Without friction a bed goes on shifting a little, so this is the mean of its last second.
	cells=$(tail -n 4 "packing-$1.csv" | awk -F, '{ fraction += $3; contacts += $6 }
		END { print fraction / NR "," contacts / NR }')
	judge "packing fraction at friction $1" "${cells%,*}" "$2" "$3"
	judge "contacts a sphere at friction $1" "${cells#*,}" "$4" "$5"
}

pack 0 0.63 0.65 5.85 6.15
pack 0.5 0.57 0.62 4 6
