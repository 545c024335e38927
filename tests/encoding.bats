# Text is UTF-8, or what the user names. Nothing is guessed.

load helpers
load frames

HEAD='time_step: 1e-3
materials: {m: {density: 1000}}'

@test "a named encoding gives the frame that UTF-8 gives, and without it the line is named" {
	local encoding name
	while read -r encoding name; do
		printf 'x,y,z,radius,name\r\n0,0,0,1,plain\r\n5,0,0,1,%s\r\n' "$name" > clean.csv
		iconv -t "$encoding" clean.csv > b.csv
		ccp-import clean.csv > clean.ccp
		ccp-import --encoding "$encoding" b.csv | cmp - clean.ccp
		local line=3
		[[ $encoding != UTF-* ]] || line=1
		refused 1 "b.csv:$line: this is not text in UTF-8: name the file's encoding with --encoding" \
			ccp-import --radius 1 b.csv
		printf '%s\nbodies: [{file: b.csv, encoding: %s}]\n' "$HEAD" "$encoding" | ccp-init - |
			ccp-export --to csv | grep -qF "$name"
		refused 1 "b.csv:$line: this is not text in UTF-8: name the file's encoding with the key 'encoding'" \
			ccp-init - <<< "$HEAD"$'\nbodies: [{file: b.csv}]'
	done <<-END
		WINDOWS-1252 café
		WINDOWS-1251 песок
		SHIFT_JIS 砂利
		UTF-16 砂利
		UTF-16BE café
		UTF-32 café
	END
}

@test "a character may straddle any boundary of a long file, and one that is cut short is refused" {
	local pad long
	long=$(printf '砂%.0s' {1..50000})
	for pad in '' a aa; do
		printf '# %s\nx,y,z,radius,name\n0,0,0,1,砂' "$pad$long" > b.csv
		ccp-import b.csv | ccp-export --to csv | grep -q 砂
	done
	head -c -1 b.csv > cut.csv
	refused 1 "cut.csv:3: this is not text" ccp-import cut.csv
	# iconv keeps this encoding's last letter back, in case an accent follows.
	printf 'x,y,z,radius,name\n0,0,0,1,sand' | ccp-import --encoding WINDOWS-1258 | ccp-export --to csv | grep -q sand
}

@test "scenes take --encoding" {
	printf '%s\nbodies: [{name: Kügel, sphere: {radius: 1}}]\n' "$HEAD" > clean.yaml
	iconv -t UTF-16 clean.yaml > wide.yaml
	ccp-init --encoding utf-16 wide.yaml | cmp - <(ccp-init clean.yaml)
	refused 1 "wide.yaml:1: this is not text in UTF-8: name the file's encoding with --encoding" ccp-init wide.yaml
	ccp-init - <<< 'time_step: 1e-3' > empty.ccp
	ccp-edit -i empty.ccp --add wide.yaml --encoding UTF-16 | cmp - <(ccp-edit -i empty.ccp --add clean.yaml)
	refused 1 "wide.yaml: unknown encoding 'ansi': --encoding takes" ccp-init --encoding ansi wide.yaml
	refused 1 "encoding needs 'file'" ccp-init - <<< "$HEAD"$'\nbodies: [{sphere: {radius: 1}, encoding: UTF-16}]'
}

@test "meshes and sieves take the key encoding" {
	printf '# Größe\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n' > mesh
	printf 'Größe\nopening,passing\n0.1,0\n0.2,100\n' > sieve
	local file entry encoding
	while read -r file entry; do
		cp "$file" saved
		ccp-init - <<< "$HEAD"$'\n'"${entry/FILE/file: saved}" | cat > clean.ccp
		for encoding in UTF-16 UTF-16LE ISO-8859-1; do
			iconv -t $encoding "$file" > saved
			ccp-init - <<< "$HEAD"$'\n'"${entry/FILE/file: saved, encoding: $encoding}" | cmp - clean.ccp
			refused 1 "saved:1: this is not text in UTF-8: name the file's encoding with the key 'encoding'" \
				ccp-init - <<< "$HEAD"$'\n'"${entry/FILE/file: saved}"
		done
	done <<-END
		mesh walls: [{mesh: {FILE}}]
		mesh bodies: [{hull: {FILE}}]
		mesh bodies: [{mesh: {FILE}}]
		sieve bodies: [{sizes: {sieve: {FILE}}, count: 3, fill: {min: [0, 0, 0], max: [2, 2, 2]}}]
	END
}

@test "a stored frame whose names are not UTF-8 opens and exports, and its JSON is UTF-8" {
	py '
frame = spheres(2)
frame.tables["names"]["text"] = np.array([b"k\xfcgel", b"\xc3\xa9\xed\xa0\x80\xc3", b"\xf4\x90\x80\x80", b"gl\xe4s"])
save("in.ccp", frame)'
	for format in csv vtkhdf lammps lammps-data xyz; do
		ccp-export --to $format in.ccp -o out-$format
	done
	LC_ALL=C grep -q $'k\xfcgel' out-csv
	ccp-run -n 1 -i in.ccp | ccp-stats --json -c walls > stats.json
	py '
import json
keys = json.loads(open("stats.json", encoding="utf-8").read())
assert r"é\xed\xa0\x80\xc3.fz" in keys and r"\xf4\x90\x80\x80.fz" in keys, keys'
}
