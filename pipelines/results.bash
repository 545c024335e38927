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

# claim_files NAME...: fails unless this script alone may write those files in the current folder.
claim_files() {
	local name
	[[ -w . ]] || fail 1 "cannot write in $PWD"
	exec {folder_lock}< .
	flock --nonblock "$folder_lock" || fail 1 "another ${0##*/} is running in $PWD"
	for name; do
		[[ ! -e $name && ! -L $name ]] || is_own "$name" ||
			fail 1 "$PWD/$name is in the way: move it, or use another folder"
	done
}

# claim_results PREFIX...
claim_results() {
	local names
	mapfile -t -d '' names < <(named_results "$@")
	claim_files "${names[@]}"
}

# deliver FILE...: puts finished files in the current folder, in place of all that the script left
# there before.
deliver() {
	local name
	[[ ! -f $checksums ]] || while read -r _ name; do
		[[ $name == */* ]] || ! is_own "$name" || rm -- "$name"
	done < "$checksums"
	for name; do
		printf '%s  %s\n' "$(sha256sum < "$name" | cut -d ' ' -f 1)" "${name##*/}"
	done > "$checksums"
	cp --no-clobber -t . -- "$@" || fail 1 "cannot write in $PWD"
}

# list_results PREFIX...: for when the script ends, however it does.
list_results() {
	named_results "$@" | xargs -0 -r sha256sum -- >> "$checksums"
	sort -u -o "$checksums" "$checksums"
}
