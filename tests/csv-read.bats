load helpers
load scenes

# bodies FORMAT: the export of the bodies in the file that printf makes of FORMAT.
bodies() {
	scene 'bodies: [{file: b.csv}]'
	printf '%b' "$1" > b.csv
	ccp-init s.yaml | ccp-export --to csv
}

bad_csv() {
	printf '%b' "$2" > b.csv
	bad_scene "$1" 'bodies: [{file: b.csv}]'
}

@test "export then init gives the same bodies, bit for bit" {
	check <<-'END'
		import csv
		rng = np.random.default_rng(1)
		texts = ["plain", "=1+1", "'quoted", "-3", "a,b", 'say "hi"', " edge ", "two\nlines", "Größe;"]
		with open("first.csv", "w", newline="", encoding="utf-8") as file:
		    out = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
		    out.writerow("id name x y z qw qx qy qz vx vy vz wx wy wz mass radius charge note".split())
		    for row in range(90):
		        values = rng.normal(size=16) * 10.0 ** rng.integers(-30, 30, 16)
		        values[13:15] = abs(values[13:15])
		        text = ("'" if row % 9 in (1, 2, 3) else "") + texts[row % 9]
		        out.writerow([2 ** 55 + 7 * row, text, *values.tolist(), text])
		scene = "{time_step: 1, bodies: [{file: %s}]}"
		first = init(scene % "first.csv")
		assert names(first, "bodies") == texts * 10
		assert [note.decode() for note in first["bodies"]["note"]] == texts * 10
		assert first["bodies"]["id"].tolist() == [2 ** 55 + 7 * row for row in range(90)]
		subprocess.run("ccp-export --to csv -i init.ccp -o second.csv".split(), check=True)
		second = init(scene % "second.csv")
		assert first["bodies"].keys() == second["bodies"].keys()
		for name, column in first["bodies"].items():
		    assert column.tobytes() == second["bodies"][name].tobytes(), name
	END
}

@test "files are taken as people save them" {
	bodies 'x,y,z,radius\n1.5,-2,1250,0.25\n4,5,6,1\n' > expected
	[[ $(column x < expected | paste -sd ' ') == '1.5 4' ]]
	while IFS= read -r text; do
		echo "$text"
		bodies "$text" | cmp - expected
	done <<-'END'
		\xef\xbb\xbfx,y,z,radius\r\n1.5,-2,1250,0.25\r\n4,5,6,1
		x,y,z,radius\r1.5,-2,1250,0.25\r4,5,6,1\r
		"x","y","z","radius"\n"1,5","-2","1250","0,25"\n4,5,6,1\n
		sep=;\nx;y;z;radius\n1,5;-2;1,25E+03;0,25\n4;5;6;1\n
		x\ty\tz\tradius\n1,5\t\xe2\x88\x922\t1250\t0,25\n4\t5\t6\t1\n
		Grains by x y z, "run 3\n,,,\n\nx,y,z,radius,,\n1.5,-2,1250,0.25,,\n,,,\n\n4,5,6,1\n\n
		Diameter (m), Z [m] ,Y,X\n0.5, 1250 ,-2,+1.5\n2,6,5,4\n
		# x y z radius\n1.5e+00  -2 1250\t0.25 \n# a remark\n  4 5 6 1\n
		,x,y,z,radius\n0,1.5,-2,1250,0.25\n1,4,5,6,1\n
		x,y,z,radius\n1.5,-2,1250,0.25\nx,y,z,radius\n#9,9,9,9\n4,5,6,1\n
	END
	printf 'x\ty\tz\tradius\r\n1.5\t-2\t1250\t0.25\r\n4\t5\t6\t1\r\n' | iconv -t UTF-16 > b.csv
	sed 's/file: b.csv/&, encoding: UTF-16/' s.yaml | ccp-init - | ccp-export --to csv | cmp - expected
}

@test "cells override the entry's keys, and other bodies take the free ids" {
	mkdir folder
	printf 'id,x,y,z,vx,mass,name,material\n2,0,0,0,5,7,own,\n0,3,0,0,,,,lead\n' > folder/b.csv
	cat > folder/s.yaml <<-'END'
		time_step: 1
		materials: {wood: {density: 1}, lead: {density: 3}}
		bodies:
		  - {sphere: {radius: 1}, material: wood}
		  - {file: b.csv, name: given, sphere: {radius: 1}, velocity: [1, 2, 3], material: wood}
		  - {name: fill, sphere: {radius: 1}, material: wood, count: 2,
		     fill: {min: [-2, -2, -1], max: [7, 3, 1]}}
	END
	ccp-init folder/s.yaml > s.ccp
	check <<-'END'
		t = load("s.ccp")
		same(t["bodies"]["id"], [1, 2, 0, 3, 4])
		assert names(t, "bodies")[1:3] == ["own", "given"]
		same(t["bodies"]["velocity"][1:3], [[5, 2, 3], [1, 2, 3]])
		same(t["bodies"]["mass"][1:3], [7, 4 * np.pi], 1e-15)
		check_fill(t, "fill", 2, [-2, -2, -1], [7, 3, 1])
	END
}

@test "other columns become the user's own, as numbers only where nothing is lost" {
	printf 'x;y;z;radius;Temp;code;both;x0\n0;0;0;1;20,5;007;1;4\n0;0;0;1;;12;2;5\n' > a.csv
	printf 'x,y,z,radius,both,serial\n0,0,0,1,high,12345678901234567890\n' > b.csv
	scene 'bodies: [{sphere: {radius: 1}}, {file: a.csv}, {file: b.csv}]'
	ccp-init s.yaml > s.ccp
	check <<-'END'
		bodies = load("s.ccp")["bodies"]
		same(bodies["Temp"], [0, 20.5, 0, 0])
		same(bodies["x0"], [0, 4, 5, 0])
		same(bodies["position"], 0)
		assert bodies["code"].tolist() == [b"", b"007", b"12", b""]
		assert bodies["both"].tolist() == [b"", b"1", b"2", b"high"]
		assert bodies["serial"][3] == b"12345678901234567890"
	END
}

@test "a bad or ambiguous file is refused with its line" {
	local head='x,y,z,radius'
	bad_csv "b.csv has no header line" '1,2,3,4\n'
	bad_csv "b.csv has no header line" ''
	bad_csv "b.csv:2: no radius" 'x,y,z,k\n1,2,3,4\n'
	bad_csv "b.csv:4: column 'radius': must be positive, not -1" "title\n$head\n\n0,0,0,-1\n"
	bad_csv "b.csv:2: column 'y': 'NaN' is not a finite number" "$head\n0,NaN,0,1\n"
	bad_csv "b.csv:2: column 'x': '#N/A' is not" "$head\n#N/A,0,0,1\n"
	bad_csv "b.csv:2: column 'z': the cell is empty" "$head\n0,0,,1\n"
	bad_csv "b.csv:4: the row has 3 cells but the header has 5" "$head,name\n0,0,0,1,\"a\nb\"\n0,0,0"
	bad_csv "b.csv:2: the row has 5 cells but the header has 4" "$head\n0,0,0,1,5\n"
	bad_csv "b.csv:2: a quote is never closed" "$head,name\n0,0,0,1,\"a\n0,0,0,1,b\n"
	bad_csv "b.csv:2: the comma in '1,250' may mark" "$head\n\"1,250\",0,0,1\n"
	bad_csv "b.csv:3: column 'x': '1.250' and '0,5' on line 2" 'x;y;z;radius\n0,5;0;0;1\n1.250;0;0;1\n'
	bad_csv "b.csv:1: column 'radius (ell)': '(ell)' is not a known unit" 'x,y,z,radius (ell)\n0,0,0,1\n'
	bad_csv "b.csv:1: column 'x' appears twice" "$head,X\n0,0,0,1,2\n"
	bad_csv "b.csv:1: column 'velocity' has a name that frames reserve" "$head,velocity\n"
	bad_csv "b.csv:2: the diameter is not twice the radius" "$head,diameter\n0,0,0,1,1\n"
	bad_csv "b.csv:2: an orientation needs all of" "$head,qz\n0,0,0,1,1\n"
	bad_csv "b.csv:3: id 4 appears twice" "$head,id\n0,0,0,1,4\n0,0,0,1,4\n"
	bad_csv "b.csv:2: column 'id': '-1' is not" "$head,id\n0,0,0,1,-1\n"
	bad_csv "b.csv:3: the step changes, but" "$head,id,step\n0,0,0,1,4,10\n0,0,0,1,4,0\n"
	bad_csv "b.csv:3: the time changes, but" "$head,id,time\n0,0,0,1,4,0\n0,0,0,1,5,10\n"
	bad_csv "b.csv:2: unknown material 'tin'" "$head,material\n0,0,0,1,tin\n"
	bad_csv "b.csv:2: this is not text" "$head\n0,0,0,1\0\n"
	bad_scene "none.csv: No such file" 'bodies: [{file: none.csv}]'
}
