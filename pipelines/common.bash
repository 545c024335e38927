# Sourced by the scripts in this folder.

# The tools come from PATH, or else from this checkout's build.
PATH=$PATH:$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../build/bin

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
	work=$(mktemp -d) || exit
	trap 'rm -rf "$work"' EXIT
}
