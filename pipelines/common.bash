# Sourced by the scripts in this folder.

# The tools come from PATH, or else from this installation or this checkout's build.
top=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
if [[ $top == */share/ccp ]]; then PATH=$PATH:${top%/share/ccp}/bin; else PATH=$PATH:$top/build/bin; fi
unset top

# Prints the comment at the top of the script.
print_help() {
	sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"
}

# fail STATUS MESSAGE
fail() {
	printf '%s: %s\n' "${0##*/}" "${2//[[:cntrl:]]/?}" >&2
	exit "$1"
}

need_tools() {
	local tool
	for tool; do
		command -v "$tool" > /dev/null || fail 1 "$tool is not installed: run make setup all"
	done
}

# Sets `work` to a folder that is removed when the script ends.
make_work_folder() {
	work=$(mktemp -d) && work=$(realpath "$work") || exit
	trap 'rm -rf "$work"' EXIT
}

# enter_folder FOLDER: makes it and goes there, with the tools still in reach of a relative PATH.
enter_folder() {
	local folder=$1
	PATH=$(dirname "$(realpath "$(command -v ccp-solve)")"):$PATH
	[[ $folder == /* ]] || folder=./$folder
	{ mkdir -p "$folder" && cd "$folder"; } 2> /dev/null || fail 1 "cannot make the folder $folder"
}

# sized FULL QUICK: the second, if the script has set `quick`.
sized() {
	if ((${quick-0})); then echo "$2"; else echo "$1"; fi
}

# Appends a CSV field to `row`. An apostrophe keeps a spreadsheet from taking text for a formula.
add_field() {
	local text=$1 number='^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$'
	[[ $text != [-+=@[:space:]]* || $text =~ $number ]] || text="'$text"
	[[ $text != *[,\;\"$'\t\r\n']* ]] || text="\"${text//\"/\"\"}\""
	row+=$text,
}

# in_parallel JOBS FUNCTION COUNT: calls an exported function with 1 to COUNT, on a thread each.
# GNU Parallel builds shell commands, so it is given only numbers: users' text stays in files.
in_parallel() {
	seq "$3" | OMP_NUM_THREADS=1 PARALLEL_SHELL=$BASH parallel --plain --will-cite --jobs "$1" "$2"
}

# refuse_options PATTERN ADVICE WORD...: for the options of a tool that the script sets itself.
refuse_options() {
	local word
	for word in "${@:3}"; do
		[[ ! $word =~ ^($1) ]] || fail 2 "$word: $2"
	done
}

check_jobs() {
	[[ $1 =~ ^[1-9][0-9]*$ ]] || fail 2 "--jobs: '$1' is not a whole number from 1"
}

# last_cells NAME... < CSV: those cells of the last row, which must hold no quoted commas.
last_cells() {
	awk -F, -v names="$*" '
		NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
		{ last = $0 }
		END {
			split(last, cells)
			count = split(names, wanted, " ")
			for (i = 1; i <= count; i++) printf "%s%s", cells[at[wanted[i]]], i < count ? "," : "\n"
		}'
}
