# The porosity of a bed in a cylinder, beside Benyahia and O'Neill's fit to real beds.

# porosity SCENE ACROSS DEPTH: from wall to wall, but three diameters clear of the floor and the surface.
porosity() {
	start "$1" across="$2" depth="$3" | advance --until-rest --until 5 |
		figure porosity --region "cylinder:0,0,0.06,$(calculate "0.02 * (0.9 * $3 - 3)"),$(calculate "0.01 * $2")"
}

correlation() {
	calculate "0.390 + 1.740 / ($1 + 1.140)^2"
}

# A bed that lands all at once, without a bounce, is looser than one that is poured. That explains
# a miss only if it is on the loose side, and the poured bed of the same size is right.
compare_beds() {
	local expected low high poured dropped why=''
	expected=$(correlation "$1") low=$(calculate "$expected - 0.015") high=$(calculate "$expected + 0.015")
	poured=$(porosity poured "$1" "$2")
	dropped=$(porosity cylinder "$1" "$2")
	echo "$1,$poured" >> porosity-poured.csv
	echo "$1,$dropped" >> porosity-dropped.csv
	judge "poured at D/d $1" "$poured" "$low" "$high"
	if within "$poured" "$low" "$high" && within "$dropped" "$high" 0.55; then why='not poured'; fi
	judge "dropped as a cloud at D/d $1" "$dropped" "$low" "$high" "$why"
}

echo across,porosity | tee porosity-{poured,dropped}.csv > porosity-expected.csv
for across in $(sized '4 6 10 16' 5); do
	compare_beds "$across" "$(sized $((across < 10 ? 40 : 20)) 20)"
done
for across in $(seq 4 16); do
	echo "$across,$(correlation "$across")" >> porosity-expected.csv
done
add_curve poured porosity-poured.csv 'points pt 7'
add_curve 'dropped as a cloud' porosity-dropped.csv 'points pt 6'
add_curve "Benyahia and O'Neill" porosity-expected.csv
draw porosity.png 'Porosity in a cylinder' < <(panel across porosity none porosity lines D/d)
