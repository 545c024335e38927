# The table of ../validate, which is printed as it grows and kept in validation.csv.
# shellcheck disable=SC2154 # the script sets `case`

met=0 explained=0 missed=0

# add_row CASE QUANTITY MEASURED EXPECTED VERDICT
add_row() {
	local row='' cell
	for cell; do add_field "$cell"; done
	echo "${row%,}" >> validation.csv
	printf '%-11s %-52s %-10s %-17s %s\n' "$@"
}

begin_table() {
	: > validation.csv
	add_row case quantity measured expected verdict
}

# Some awks take a NaN to lie in every range, so it is told by its spelling.
within() {
	[[ $1 =~ ^-?[0-9] ]] && awk -v x="$1" -v low="$2" -v high="$3" 'BEGIN { exit !(x >= low && x <= high) }'
}

rounded() {
	awk -v x="$1" 'BEGIN { printf (x !~ /^-?[0-9]/ ? "none" : x >= 1000 ? "%.0f" : "%.4g"), x }'
}

# judge QUANTITY MEASURED LOW HIGH [EXPLANATION]: give an explanation only if the run has borne it out.
judge() {
	local verdict expected
	expected=$(rounded "$3")
	[[ $3 == "$4" ]] || expected+=" to $(rounded "$4")"
	if within "$2" "$3" "$4"; then
		verdict=met met=$((met + 1))
	elif [[ ${5-} ]]; then
		verdict="missed: $5" explained=$((explained + 1))
	else
		verdict=MISSED missed=$((missed + 1))
	fi
	add_row "$case" "$1" "$(rounded "$2")" "$expected" "$verdict"
}

# record QUANTITY MEASURED: a figure that has no target, but to be a number.
record() {
	local measured verdict=''
	measured=$(rounded "$2")
	[[ $measured != none ]] || verdict=MISSED missed=$((missed + 1))
	add_row "$case" "$1" "$measured" '' "$verdict"
}

end_table() {
	echo "$met met, $explained missed and explained, $missed missed"
	((missed == 0)) || fail 1 "nothing explains the rows marked MISSED"
}
