# Sourced by the scripts that leave files in a folder of the user's. They replace only what they made,
# which a list of checksums in the folder tells from the user's own files and edits.

checksums=.${0##*/}.sha256

# named_results PREFIX...: the tables, pictures and frames here whose names begin so, each ended by a NUL.
named_results() {
	local prefix name
	for prefix; do
		for name in "$prefix"{,-*}.{csv,png,ccp}; do
			[[ ! -e $name && ! -L $name ]] || printf '%s\0' "$name"
		done
	done
}

is_own() {
	[[ -f $1 && ! -L $1 ]] && grep -s -q -F -x -e "$(sha256sum -- "$1")" "$checksums"
}

# claim_results PREFIX...: fails unless this script alone may write such files in the current folder.
claim_results() {
	local name
	exec {folder_lock}< .
	flock --nonblock "$folder_lock" || fail 1 "another ${0##*/} is running in $PWD"
	while IFS= read -r -d '' name; do
		is_own "$name" || fail 1 "$PWD/$name is in the way: move it, or choose another --output"
	done < <(named_results "$@")
}

# list_results PREFIX...: for when the script ends, however it does.
list_results() {
	named_results "$@" | xargs -0 -r sha256sum -- >> "$checksums"
	sort -u -o "$checksums" "$checksums"
}
