load helpers
load frames

@test "what Python writes the tools pass on, and Python reads back: unknown columns and tables too" {
	py <<-'END'
		import subprocess
		frame = scattered(1, 12000)
		frame.tables["bodies"]["heat"] = np.where(np.arange(12000) % 2, np.nan, 1.5)
		frame.tables["contacts"]["age"] = np.arange(72000, dtype=np.int32).reshape(-1, 2)
		frame.tables["probes"] = {"label": np.array([b"top", b""]), "on": np.uint8([1, 0])}
		frame.tables["none yet"] = {"x": np.zeros((0, 3))}
		save("in.ccp", frame)
		for how in ("none", "1"):
		    subprocess.run(["ccp-frames", "in.ccp", "--compress", how, "-o", "out.ccp"], check=True)
		    (back,) = load("out.ccp")
		    assert (back.stage, back.step, back.time) == (frame.stage, frame.step, frame.time)
		    np.testing.assert_equal(back.tables, frame.tables)
	END
}

@test "chunks of any length, any compression and any order of columns are the same frame" {
	py <<-'END'
		frame = scattered(1)
		for rows in (1, 7, 1000):
		    for level in (0, 5):
		        save(f"{rows}-{level}.ccp", frame, chunk_rows=rows, level=level)
		frame.tables = {name: dict(reversed(t.items())) for name, t in reversed(frame.tables.items())}
		save("reversed.ccp", frame)
	END
	[[ $(cat ./*.ccp | ccp-frames --hash | uniq -c | awk '{ print $1 }') == 7 ]]
	ccp-frames --compress none reversed.ccp | cmp - <(ccp-frames --compress none 7-5.ccp)
}

@test "the hash is the one that the manual defines" {
	py <<-'END' > expected
		import struct
		frame = scattered(3)
		frame.tables["extra"] = {"b": np.uint8([1]), "a": np.array([2.5])}
		save("in.ccp", frame)
		pieces = [struct.pack("<qq", frame.stage, frame.step), struct.pack("<d", frame.time)]
		for name, table in load("in.ccp")[0].tables.items():
		    pieces.append(name.encode())
		    for key, column in sorted(table.items()):
		        code = {"<f8": 1, "<i8": 2, "<i4": 3, "|u1": 4}.get(column.dtype.str, 5)
		        width = column.itemsize if code == 5 else column[0].size
		        pieces += [key.encode(), struct.pack("<QQQ", code, width, len(column)), column.tobytes()]
		chain = 0
		for piece in pieces:
		    chain = ccp_frame.checksum(piece, chain)
		print(f"{chain:016x}")
	END
	ccp-frames --hash in.ccp | cmp - expected
}

@test "a constant column is stored once" {
	py 'save("in.ccp", spheres(1000), chunk_rows=1)'
	# Only id and position vary: 32 bytes a body.
	[[ $(ccp-frames --compress none in.ccp | wc -c) -lt $((32 * 1000 + 1500)) ]]
}

@test "auto compresses into a file and not on a pipe; a level and CCP_COMPRESS apply anywhere" {
	py 'save("in.ccp", spheres(1000))'
	ccp-frames --last in.ccp | cat > raw.ccp
	ccp-frames --last in.ccp > packed.ccp
	[[ $(wc -c < packed.ccp) -lt $(($(wc -c < raw.ccp) / 4)) ]]
	ccp-frames --hash raw.ccp | cmp - <(ccp-frames --hash packed.ccp)
	ccp-frames --compress 1 in.ccp | cmp - packed.ccp
	CCP_COMPRESS=1 ccp-frames --last in.ccp | cmp - packed.ccp
	CCP_COMPRESS=1 ccp-frames --compress auto in.ccp | cmp - raw.ccp
	CCP_COMPRESS=none ccp-frames in.ccp -o out.ccp
	cmp out.ccp raw.ccp
	refused 2 "'gzip' is not auto" ccp-frames --compress gzip in.ccp
	CCP_COMPRESS=99 refused 2 "'99' is not auto" ccp-frames --last in.ccp
}

@test "compressed bytes do not depend on the thread count" {
	py 'save("in.ccp", scattered(1, 12000))'
	ccp-frames --compress 1 --threads 1 in.ccp | cmp - <(ccp-frames --compress 1 --threads 3 in.ccp)
}

@test "the Python stage slows a sphere as quadratic drag does, and changes nothing else" {
	py 'save("in.ccp", spheres(2, mass=[2, 2], velocity=[[3, 0, 4], [0, 0, 0]], tag=[b"a", b"b"]))'
	drag=("$PYTHON" "$ROOT/examples/drag.py")
	"${drag[@]}" < in.ccp | "${drag[@]}" | ccp-export > out.csv
	holds "isclose($(column vz < out.csv | head -n 1), 4 / (1 + 1.2 * 0.47 * pi / 4 * 5 * 0.5))"
	ccp-frames in.ccp -o in.ccp
	"${drag[@]}" --density 0 < in.ccp > same.ccp
	ccp-frames --hash same.ccp | cmp - <(ccp-frames --hash in.ccp)
	refused 1 "not a ccp frame" "${drag[@]}" <<< "some text"
}
