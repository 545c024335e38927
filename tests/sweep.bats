#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # text that must not expand; bats sets stderr

load helpers
load runs

sweep() {
	"$ROOT/pipelines/sweep" "$@"
}

# wrap TOOL < LINES: puts a script before the tool on PATH, which runs the lines and then the tool.
wrap() {
	local real
	real=$(type -P "$1")
	mkdir -p wrapped
	printf '#!/bin/bash\n%s\nexec %q "$@"\n' "$(cat)" "$real" > "wrapped/$1"
	chmod +x "wrapped/$1"
	PATH=$PWD/wrapped:$PATH
}

# Writes `fake-ssh`, which like sshd runs its joined words in a shell, in another home, environment
# and session. Each folder in `hosts` is a host.
make_hosts() {
	mkdir -p "${@/#/hosts/}"
	cat > fake-ssh <<- EOF
		#!/bin/bash
		cd "$PWD/hosts/\$1" 2> /dev/null || { echo "ssh: cannot reach \$1" >&2 && exit 255; }
		shift
		[[ \$1 != -- ]] || shift
		exec 3<&0
		env -i HOME="\$PWD" TMPDIR="\$PWD" PATH="$PATH" SHELL=/bin/sh ${CCP_ISA:+CCP_ISA=$CCP_ISA} setsid sh -c "\$*" <&3 &
		wait \$!
	EOF
	chmod +x fake-ssh
}

# values FILE [OPTION...]: the rows that a sweep makes of a file of cases, up to the first figure.
values() {
	printf '%s\n' 'time_step: 1' 'params:' '  a: 1' '  b: 2' '  d: 3  # a diameter, in m' \
		'  slope: 4  # degrees' '  gap_mm: 5' '  r_min: 6' '  s: 7' '  Up: 8' '  uP: 9' > params.yaml
	sweep --columns step --cases "$@" params.yaml -- -n 1 > values.csv || return
	sed 's/,[^,]*$//' values.csv | paste -s -d '|'
}

snapshot() {
	find "$1" -type f -exec sha256sum {} + | sort
}

@test "sweep has a row for each case, in order, equal to a run of that case" {
	bed > /dev/null
	run -0 --separate-stderr sweep bed.yaml mu=0.1,0.3 count=20,30 -- -n 20 --every 7
	[[ -z $stderr && ${#lines[@]} -eq 5 ]]
	row=0
	for mu in 0.1 0.3; do
		for count in 20 30; do
			bed mu=$mu count=$count | ccp-run -n 20 | ccp-stats > stats.csv
			[[ ${lines[0]} == "mu,count,$(head -n 1 stats.csv)" ]]
			[[ ${lines[++row]} == "$mu,$count,$(tail -n 1 stats.csv)" ]]
		done
	done
}

@test "a failed case of a sweep is reported and loses no other" {
	bed > /dev/null
	run -1 --separate-stderr sweep -j 1 bed.yaml mu=-1,0.2,-2,0.3 -- -n 2
	[[ $(column mu <<< "$output" | xargs) == '0.2 0.3' && ${#stderr_lines[@]} -eq 2 ]]
	[[ ${stderr_lines[0]} == 'sweep: mu=-1 failed: ccp-init: '*friction* ]]
}

@test "sweep keeps names and values as text" {
	ball > /dev/null
	scene='a "b" $(touch owned) {} '\''.yaml'
	sed 's/\bg\b/time/' ball.yaml > "$scene"
	run -1 --separate-stderr sweep "$scene" 'up=-1/4,-0.5,+1 + 1,$(touch owned),{=die=};x' time=1 \
		-- -n 1 --history '`touch owned` {}.csv'
	[[ ! -e owned && -e '`touch owned` {}.csv' ]]
	[[ ${lines[0]} == up,param_time,step,time,* ]]
	[[ $(column up <<< "$output" | paste -s -d '|') == "'-1/4|-0.5|'+1 + 1" ]]
	[[ ${stderr_lines[0]} == *'up=$(touch owned) time=1 failed'* && ${#stderr_lines[@]} -eq 2 ]]
}

@test "sweep refuses bad arguments in one line" {
	refused 2 "expected SCENE" sweep sediment -- -n 1
	refused 2 "expected NAME=VALUE" sweep sediment mu -- -n 1
	refused 2 "empty value" sweep sediment mu=1,,2 -- -n 1
	refused 2 "given twice" sweep sediment mu=1 mu=2 -- -n 1
	refused 2 "say when" sweep sediment mu=1
	refused 2 "go after --" sweep sediment mu=1 -n 1
}

@test "sweep refuses options that lack their partners, and files that are not there" {
	refused 2 "--resume needs --dir" sweep --resume sediment mu=1 -- -n 1
	refused 2 "--frames needs --dir" sweep --frames sediment mu=1 -- -n 1
	refused 2 "--plot needs --y" sweep --plot a.png sediment mu=1 -- -n 1
	refused 2 "--edit needs --from" sweep --edit '--remove-wall a' sediment mu=1 -- -n 1
	refused 2 "no closing quotation" sweep --stats "'" sediment mu=1 -- -n 1
	refused 2 "whole number" sweep -j0 sediment mu=1 -- -n 1
	refused 1 "no folder" sweep --plot absent/a.png --y time sediment mu=1 -- -n 1
	refused 1 "'absent.yaml' is not a file" sweep --dir runs absent.yaml mu=1 -- -n 1
	refused 1 "absent.csv: No such file" sweep --cases absent.csv sediment -- -n 1
	[[ ! -e runs ]]
}

@test "a folder has each case's settings, stats, log and frames, the table and a job log" {
	ball > /dev/null
	run -1 --separate-stderr sweep --dir a/runs --frames --all-rows ball.yaml size=1,-1,2 -- -n 4 --every 2
	[[ $output == "$(< a/runs/table.csv)" ]]
	[[ $(cut -d, -f1,2 <<< "$output" | xargs) == 'size,step 1,2 1,4 2,2 2,4' ]]
	ball size=2 | ccp-run -n 4 --every 2 > expected.ccp
	cmp <(ccp-stats expected.ccp) a/runs/cases/3/stats.csv
	cmp <(ccp-frames --hash expected.ccp) <(ccp-frames --hash a/runs/cases/3/frames.ccp)
	[[ $(xargs < a/runs/cases/3/settings.csv) == 'size 2' ]]
	grep -q '^ccp-init: .*radius' a/runs/cases/2/log
	[[ $(cut -d, -f1,2,6 a/runs/jobs.csv | sort | xargs) == \
		'1,size=1,done 2,size=-1,failed 3,size=2,done case,settings,result' ]]
}

@test "a failure is blamed on the tool that began it, and a case has one thread" {
	ball > /dev/null
	refused 1 "up=0 failed: ccp-stats: unknown option" sweep --stats --bad ball.yaml up=0 -- -n 9999 --every 1
	refused 1 "up=0 failed: ccp-run: unknown option" sweep ball.yaml up=0 -- --bad
	wrap ccp-run <<< 'echo "$OMP_NUM_THREADS" > threads; kill -KILL $$'
	OMP_NUM_THREADS=7 refused 1 "ccp-run was killed by signal 9" sweep ball.yaml up=0 -- -n 1
	[[ $(< threads) == 1 ]]
}

@test "--resume runs only what failed" {
	ball > /dev/null
	wrap ccp-init <<< 'echo "${*: -1}" >> started; [[ $* != *up=2 || -e mended ]] || exit 1'
	run -1 sweep --dir runs ball.yaml up=1,2,3 -- -n 2
	: > mended && rm started
	sweep --dir runs --resume ball.yaml up=1,2,3 -- -n 2 > resumed.csv
	[[ $(grep up= started) == up=2 && $(column result < runs/jobs.csv | sort | xargs) == 'done done done failed' ]]
	sweep --dir new --resume ball.yaml up=1,2,3 -- -n 2 | cmp - resumed.csv
}

@test "a folder is refused to any other sweep, and other files in it are safe" {
	echo x,y,z,radius$'\n'0,0,1,0.1 > balls.csv
	printf '%s\n' 'params: {h: 1}' 'time_step: h' 'bodies: [{file: balls.csv, mass: 1}]' > s.yaml
	mkdir runs && echo mine > runs/notes.txt
	sweep --dir runs s.yaml h=1,2 -- -n 1
	before=$(snapshot runs)
	refused 1 "add --resume" sweep --dir runs s.yaml h=1,2 -- -n 1
	refused 1 "differs in cases" sweep --dir runs --resume s.yaml h=2,1 -- -n 1
	refused 1 "differs in options of ccp-run" sweep --dir runs --resume s.yaml h=1,2 -- -n 2
	refused 1 "differs in --frames" sweep --dir runs --resume --frames s.yaml h=1,2 -- -n 1
	echo 0,0,2,0.1 >> balls.csv
	refused 1 "differs in content of balls.csv" sweep --dir runs --resume s.yaml h=1,2 -- -n 1
	[[ $(snapshot runs) == "$before" && $(< runs/notes.txt) == mine ]]
	for name in table.csv sweep.json jobs.csv cases; do
		mkdir "with-$name" && echo '{}' > "with-$name/$name"
		refused 1 "$name is in the way" sweep --dir "with-$name" --resume s.yaml h=1 -- -n 1
		[[ $(cat "with-$name"/*) == '{}' ]]
	done
}

is_gone() {
	[[ $(ps -o stat= -p "$1") != [^Z]* ]]
}

# interrupt SIGNAL OPTION...: the second of three cases runs for ever, until the signal comes.
interrupt() {
	local arguments=(--dir runs -j 1 "${@:2}" ball.yaml 'up=1,2,3' -- -n 2) status=0 pid
	mkdir tmp
	TMPDIR=$PWD/tmp env --default-signal=INT "$ROOT/pipelines/sweep" "${arguments[@]}" > part.csv 2> said 3>&- &
	pid=$!
	await test -s stuck
	await grep -q ,done, runs/jobs.csv
	refused 1 "another sweep is running" sweep --resume "${arguments[@]}"
	kill -s "$1" $pid
	wait $pid || status=$?
	await is_gone "$(< stuck)"
	cat said
	[[ $status -eq $((128 + $(kill -l "$1"))) && $(< said) == *'1 of 3 done; --resume'* ]]
	[[ $(column up < part.csv) == 1 ]]
	rmdir tmp
	[[ $(sweep --resume "${arguments[@]}" | column up | xargs) == '1 2 3' ]]
	[[ $(column case < runs/jobs.csv | xargs) == '1 2 3' ]]
}

stick_once() {
	ball > /dev/null
	wrap ccp-init <<< "[[ \$* != *up=2 || -e '$PWD/stuck' ]] || { echo \$\$ > '$PWD/stuck'; exec sleep 60; }"
}

@test "SIGINT leaves no job running, and --resume finishes the sweep" {
	stick_once
	interrupt INT
}

@test "SIGTERM leaves no job or file on another host, and --resume finishes the sweep" {
	stick_once
	make_hosts one
	interrupt TERM -S one --ssh ./fake-ssh
	rmdir hosts/one
}

@test "a file of cases is crossed with the grid, and an empty cell keeps the default" {
	ball > /dev/null
	printf '\xef\xbb\xbf"up";height\r\n-0,5;1\r\n;\r\n\r\n"1/4";\r\n' > cases.csv
	run -0 sweep --cases cases.csv ball.yaml g=1,2 -- -n 3
	[[ $(cut -d, -f1-3 <<< "$output" | xargs) == 'up,height,g -0.5,1,1 -0.5,1,2 1/4,,1 1/4,,2' ]]
	[[ ${lines[4]} == "1/4,,2,$(ball up=0.25 g=2 | ccp-run -n 3 | ccp-stats | tail -n 1)" ]]
	refused 2 "'up' is given twice" sweep --cases cases.csv ball.yaml up=1 -- -n 1
}

# cleaned TEXT: what the sweep's reader makes of it.
cleaned() {
	printf '%b' "$1" | ccp-import --param a --param b | paste -s -d '|'
}

@test "cases are read as spreadsheets save them" {
	while IFS=: read -r text expected; do
		echo "$text gives $(cleaned "$text")"
		[[ $(cleaned "$text") == "$expected" ]]
	done <<- 'EOF'
		a,b\n"0,5",2\n"min(1, 2)",3:a,b|0.5,2|"min(1, 2)",3
		sep=;\rMy study;\r# a note\ra;b;\r1,250;'-1/3;\r:a,b|1.250,'-1/3
		a\tb\n 1,5E-03 \t2\n:a,b|1.5E-03,2
		a\n0,5\n1\n:a|0.5|1
		a,\n0.5,\n:a|0.5
		a,b\n#DIV/0!,1\n#9,9\n:a,b|#DIV/0!,1
		Study of a and b, March\n\nA|B\n1|2\nA|B\n3|\xe2\x88\x924:a,b|1,2|3,'-4
		Values of a\na b\n1  2:a,b|1,2
		# a b\n1 2:a,b|1,2
		# a,b\na\n1:a|1
		a;note\n0,5;1.2\n;-:a,note|0.5,1.2|,'-
		a,b\n(1+2)/3,b\n:a,b|(1+2)/3,b
		a,b,note\n-,m/s,text\n1,2,:a,b,note|1,2,
		a,b\nunitless,\xe2\x80\x93\n1,2:a,b|1,2
		a;note\n0,5;next, a, b\n1;x:a,note|0.5,"next, a, b"|1,x
		a,note\n1,as runs 1, 2 and 3,:a,note|1,"as runs 1, 2 and 3"
		a,b,\n1,2,the baseline:a,b|1,2
		run,a\n#1,5\n# 2,6\n#to do,\n3,7:run,a|#1,5|3,7
	EOF
}

@test "a file of cases that could be misread is refused with its line" {
	while IFS=: read -r text expected; do
		printf '%b' "$text" > cases.csv
		refused 1 "$expected" values cases.csv
	done <<- 'EOF'
		a,b\n"1,250",2:cases.csv:2: the comma in '1,250' may mark decimals or thousands
		a;b\n0,5;1.000:cases.csv:2: '1.000' and '0,5' on line 2 have different decimal marks
		a;b\n1.000,5;1:cases.csv:2: '1.000,5': use one decimal mark
		a;b\n1 000;1:cases.csv:2: '1 000': use one decimal mark
		a,b\n1,2\n0,5,3:cases.csv:3: '3' is under no heading
		a,note\n0,5,rough:'rough' is under no heading
		a,,b\n1,5,2:'5' is under no heading
		a,b\n1,"2\n3,4:cases.csv:2: a quote is never closed
		a,b\n1,"2\n3":is a quote left open
		a,A\n1,2:'a' is given twice
		1,2\n3,4:no header line that names a parameter
		a,b\n:a row for each case
		PK\3\4\0:cases.csv:1: this is not text
		a,note\n1,\xb5:cases.csv:2: this is not text in UTF-8: name the file's encoding with --encoding
		UP\n1:'UP' could be 'Up' or 'uP'
		a,slop\n1,steep\n2,3:'slop' is no parameter (the nearest is 'slope')
		a,friction\n1,tbd\n2,1/3\n3,0.5:'friction' is no parameter
		a,b\n-,mm\n1,2:cases.csv:2: b is in mm, which the scene may not expect
		a (deg)\n1:cases.csv:1: a is in (deg), which the scene may not expect
		d\nms\n1:d is in ms, which the scene may not expect
		a,b\nm,furlong\n1,2:the unit 'furlong' is not known
		d (mm)\ncm\n1:is given a second unit
		a\ns\n1:'s' may be a unit or a value
	EOF
}

@test "headings may be in any case, remarks are kept, and values come in the units that the scene states" {
	while IFS=: read -r text expected; do
		printf '%b' "$text" > cases.csv
		run -0 --separate-stderr values cases.csv
		echo "$text gives $output"
		[[ $output == "$expected" && -z $stderr ]]
	done <<- 'EOF'
		Case,A,Up,Remarks\n7,1,2,"=a, b"\n8,,,2:a,Up,Case,Remarks|1,2,7,"'=a, b"|,,8,2
		,a\n0,5\n1,6:a|5|6
		a,D,slope,gap_mm,r_min\n[s],mm,°,cm,m\n1,48,30,2,3\n,1/2,,,:a,d,slope,gap_mm,r_min|1,0.048,30,20,3|,(1/2) * 0.001,,,
		a d (mm)\n1 48:a,d|1,0.048
		# a d\n# - mm\n#1 1\n1 48:a,d|1,0.048
		a,d\n# as in May\n#1\n#,cm\n1,48:a,d|1,0.48
		SLOPE (rad),b [-]\n3.14159265358979324,1:slope,b|180,1
	EOF
	printf 'a,step\n1,by Jo\n' > cases.csv
	run -0 --separate-stderr values cases.csv
	[[ $output == 'a,remark_step|1,by Jo' && $stderr == *"'step' is no parameter, and is kept as a remark" ]]
}

@test "remarks may have any heading, and dates or the odd number among them" {
	printf '%s\n' 'A;Bemerkung;Tested on;Slopes;Sample;Flow measured;' '1;erster;2024-03-05;steep;17;0,4;so so' \
		'2;3;5.3.2024;flat;19;0,5;' > cases.csv
	run -0 --separate-stderr values cases.csv
	[[ $output == 'a,Bemerkung,Tested on,Slopes,Sample,Flow measured|1,erster,2024-03-05,steep,17,"0,4; so so"|2,3,5.3.2024,flat,19,"0,5"' ]]
	ball > bed.ccp
	printf 'seed,solvr\n1,pgs\n' > cases.csv
	refused 1 "the nearest is 'solver'" sweep --cases cases.csv --from bed.ccp -- -n 1
}

@test "a param that states no unit has that of the key whose value it is" {
	printf '%s\n' 'params: {d: 1, rho: 1, v: 0, mu: 0, w: 1, k: 1}' 'time_step: 1' 'gravity: [0, 0, 0]' \
		'materials: {m: {density: rho, friction: mu}}' \
		'bodies: [{sphere: {radius: d / 2}, velocity: [-v, 0, 0], position: [0, w / 1000, 0]}]' \
		'walls: [{hull: {points: [[9, 9, 9], [9, 9, k], [9, k, 9], [k, 9, 9]], scale: 9}}]' > units.yaml
	printf '%s\n' D,RHO,V mm,g/cm3,km/h 200,3,36 > cases.csv
	sweep --columns mass,cx --cases cases.csv units.yaml -- -n 1 |
		awk -F, 'NR == 2 { right = ($4 - 4 * atan2(0, -1))^2 + ($5 + 10)^2 < 1e-18 } END { exit !right }'
	for heading in 'w (mm)' 'k (mm)' 'mu (deg)' 'd (g)'; do
		printf '%s\n' "$heading" 5 > cases.csv
		refused 1 "which the scene may not expect" sweep --cases cases.csv units.yaml -- -n 1
	done
}

@test "a sweep's table has every slice of the last profile, and every departure" {
	printf '%s\n' 'params: {n: 1}' 'time_step: 0.1' 'outlets: [{below: -1}]' \
		'bodies: [{sphere: {radius: 0.1}, mass: 1, count: n, fill: {min: [0, 0, 0], max: [2, 2, 2]}}]' > fall.yaml
	sweep --stats '--profile z --bins 3' fall.yaml n=5 -- -n 2 --every 1 | cut -d, -f2- |
		cmp - <(ccp-init fall.yaml n=5 | ccp-run -n 2 | ccp-stats --profile z --bins 3)
	[[ $(sweep --stats --residence fall.yaml n=2,3 -- -n 12 --every 2 | column n | xargs) == '2 2 3 3 3' ]]
}

@test "a file of cases names the keys of a bed and of its added scene, in any case and unit" {
	ball > bed.ccp
	printf '%s\n' 'params: {n: 1}' 'materials: {steel: {density: 1}}' \
		'bodies: [{sphere: {radius: 1}, position: [0, 0, 9 * n]}]' > more.yaml
	printf '%s\n' 'STEEL.DENSITY;Glass.Friction;N;Time_Step;Gravity;Solver' 'g/cm³;-;-;ms;m/s²;' \
		'7,8;0,5;2;1;0,0,-9;apgd' > cases.csv
	run -0 sweep --cases cases.csv --from bed.ccp --edit '--add=more.yaml' -- -n 1
	[[ ${lines[0]} == steel.density,glass.friction,n,time_step,gravity,solver,* ]]
	[[ ${lines[1]} == "7800,0.5,2,0.001,\"0,0,-9\",apgd,$(ccp-edit -i bed.ccp --add more.yaml steel.density=7800 \
		glass.friction=0.5 n=2 time_step=0.001 gravity=0,0,-9 solver=apgd | ccp-run -n 1 | ccp-stats | tail -n 1)" ]]
}

@test "the file of cases and the scene each have their encoding" {
	ball > /dev/null
	printf 'up\tnote\n1\tпесок\n' | iconv -t WINDOWS-1251 > cases.csv
	iconv -t UTF-16 ball.yaml > wide.yaml
	[[ $(sweep --encoding WINDOWS-1251 --cases cases.csv ball.yaml -- -n 1 | column note) == песок ]]
	refused 1 "wide.yaml:1: this is not text in UTF-8: name the file's encoding with --scene-encoding" \
		sweep --encoding WINDOWS-1251 --cases cases.csv wide.yaml -- -n 1
	sweep --encoding WINDOWS-1251 --scene-encoding UTF-16 --cases cases.csv wide.yaml -- -n 1
	sweep --encoding UTF-16 wide.yaml up=1 -- -n 1 | cmp - <(sweep ball.yaml up=1 -- -n 1)
}

@test "random remarks survive the trip to a spreadsheet and back, and none is a formula" {
	PYTHONPATH=$ROOT/pipelines "$PYTHON" - <<- 'EOF'
		import csv, random, subprocess
		from sweeps import sheets
		random.seed(1)
		cells = ["".join(random.choices("=+-@'\",;\t $(x", k=4)) + "x" for _ in range(1500)]
		assert not any(sheets.guard(cell)[0] in "=+-@\t " for cell in cells)
		rows = [["a", "note"], *(["1", cell.lstrip(" ")] for cell in cells)]
		text = "".join(sheets.line(map(sheets.guard, row)) for row in rows)
		assert sheets.rows(subprocess.check_output(["ccp-import", "--param", "a"], input=text.encode())) == rows
	EOF
}

@test "columns that differ between cases are merged by name" {
	ball > /dev/null
	wrap ccp-stats <<- 'EOF'
		cat > /dev/null
		[[ -e once ]] && printf '%s\n' "time,\"'=a,b.fz\",load" 2,3,4 || printf '%s\n' time,load,c 5,6,7
		: > once && exit
	EOF
	run -0 sweep -j 1 ball.yaml up=0,1 -- -n 1
	[[ ${lines[*]} == "up,time,load,c,\"'=a,b.fz\" 0,5,6,7, 1,2,4,,3" ]]
}

# Keeps the script and the curves that gnuplot is given.
spy_on_gnuplot() {
	wrap gnuplot <<< "cat > '$PWD/script'; cp curve-* '$PWD'; exec < '$PWD/script'"
}

@test "a plot has a curve for each setting of the other parameters, or for each case against time" {
	ball > /dev/null
	spy_on_gnuplot
	arguments=(--dir runs --resume --y rms_speed ball.yaml 'g=4,8' 'up=-3,-1,-2' height=9 -- -n 4 --every 2)
	sweep --plot runs/a.png "${arguments[@]}"
	[[ $(grep -o "title '[^']*'" script | xargs) == 'title ball.yaml title g=4 title g=8' ]]
	[[ $(column x < curve-1.csv | xargs) == '-3 -2 -1' ]]
	holds "abs($(column y0 < curve-1.csv | head -n 1) - (3 + 8 * 0.01)) < 1e-9"
	sweep --plot b.png --all-rows "${arguments[@]}"
	grep -q "title 'g=8, up=-2'" script
	[[ $(column x < curve-5.csv | xargs) == '0.005 0.01' ]]
	"$PYTHON" -c 'from PIL import Image; [Image.open(n).load() for n in ("runs/a.png", "b.png")]'
	run -1 --separate-stderr sweep --plot c.png --x absent "${arguments[@]}"
	[[ $stderr == *"no column 'absent'"*rms_speed* && ${#lines[@]} -eq 7 ]]
}

TEXT='$(touch owned) `touch owned` "a" '\''; {} {=die=} @x '\\

@test "folders, pictures and labels stay text" {
	ball > /dev/null
	spy_on_gnuplot
	wrap touch <<< ": > '$PWD/owned'"
	wrap ccp-init <<< '[[ $1 == --list || $1 == --inputs ]] || set -- ball.yaml'
	cp ball.yaml "$TEXT"
	run -0 sweep --dir "-$TEXT" --plot "|$TEXT.png" --y step "$TEXT" \
		"b${TEXT//=/}=1,$TEXT" "@${TEXT//=/}=2,+$TEXT" -- -n 1
	[[ -s "|$TEXT.png" && -s "-$TEXT/cases/4/stats.csv" && -z $(find . -name owned) ]]
	[[ ${lines[0]} == *",\"'@\$(touch"* && ${lines[4]} == *",\"'+\$(touch"* ]]
	grep -q "^set xtics ('2' 0,'+" script
}

@test "what a shell prints as it starts, and code in PARALLEL_ENV, do not upset a sweep" {
	ball > /dev/null
	sweep ball.yaml up=1,2 -- -n 1 > plain.csv
	echo '[[ $BASH_EXECUTION_STRING != *SWEEP_SCRIPT* ]] || echo Welcome' > greeting
	BASH_ENV=$PWD/greeting PARALLEL_ENV='exit 1' sweep ball.yaml up=1,2 -- -n 1 | cmp - plain.csv
}

@test "other hosts get the scene and its files, and send back the same results" {
	mkdir -p "$TEXT/scenes" "$TEXT/data"
	echo x,y,z,radius$'\n'0,0,1,0.1 > "$TEXT/data/it's \$(a).csv"
	echo x,y,z,radius$'\n'0,0,2,0.2 > "$TEXT/scenes/b, c.csv"
	cat > "$TEXT/scenes/s.yaml" <<- 'EOF'
		params: {h: 1}
		time_step: h
		bodies:
		  - {file: '../data/it''s $(a).csv', mass: 1}
		  - file: b, c.csv # the larger
		    mass: 2
	EOF
	make_hosts one two
	arguments=(--frames "$PWD/$TEXT/scenes/s.yaml" "h=1,2,$TEXT,3" -- -n 2)
	run -1 sweep --dir here "${arguments[@]}"
	run -1 --separate-stderr sweep --dir "$TEXT/runs" -S 1/one,1/two --ssh ./fake-ssh "${arguments[@]}"
	[[ $output == "$(< here/table.csv)" && ${#lines[@]} -eq 4 && $stderr == *' failed: ccp-init: '* ]]
	cmp here/cases/4/frames.ccp "$TEXT/runs/cases/4/frames.ccp"
	[[ $(column host < "$TEXT/runs/jobs.csv" | sort -u | xargs) == 'one two' ]]
	[[ -z $(find . -name owned) ]]
	rmdir hosts/one hosts/two
}

@test "the cases of a host that is down go to another, or are reported" {
	ball > /dev/null
	make_hosts one
	run -0 --separate-stderr sweep -S 1/down -S 1/one --ssh ./fake-ssh ball.yaml up=1,2,3,4 -- -n 1
	[[ $output == "$(sweep ball.yaml up=1,2,3,4 -- -n 1)" ]]
	run -1 --separate-stderr sweep -S 1/down --ssh ./fake-ssh ball.yaml up=1 -- -n 1
	[[ $stderr == *'up=1 failed: ssh: cannot reach down' ]]
}

@test "--from edits the last frame of a bed for each case, here or on another host" {
	bed count=10 | ccp-run -n 20 --every 10 > "$TEXT"
	make_hosts one
	arguments=(--from "$TEXT" --edit '--reset-clock --remove-above "0.1"' 'glass.friction=0,0.6' -- -n 5)
	run -0 sweep "${arguments[@]}"
	ccp-edit --last --reset-clock --remove-above 0.1 glass.friction=0.6 < "$TEXT" | ccp-run -n 5 > expected.ccp
	[[ ${lines[2]} == "0.6,$(ccp-stats expected.ccp | tail -n 1)" && ${lines[1]#*,} != "${lines[2]#*,}" ]]
	[[ $(sweep -S 1/one --ssh ./fake-ssh "${arguments[@]}") == "$output" ]]
}

@test "with --from, plain names set the params of the scene that is added" {
	ball > bed.ccp
	cat > more.yaml <<- 'EOF'
		params: {n: 1}
		time_step: 2.5e-3
		bodies:
		  - {sphere: {radius: 0.01}, mass: 1, fill: {min: [1, 1, 1], max: [2, 2, 2]}, count: n}
	EOF
	run -0 sweep --from bed.ccp more.yaml n=2,5 glass.friction=0.1 -- -n 1
	[[ $(column bodies <<< "$output" | xargs) == '3 6' ]]
}

@test "--columns goes to ccp-stats, and so do the columns to plot" {
	ball > /dev/null
	run -0 sweep --plot a.png --y floor.fz ball.yaml height=0 g=5,10 -- -n 20
	[[ ${lines[0]} == height,g,step,time,*,floor.fz && -s a.png ]]
	holds "isclose(abs($(column floor.fz <<< "$output" | tail -n 1)), (10 * 2500 * 4 / 3 * pi * 0.1**3), rel_tol=0.01)"
	run -0 sweep --columns bodies --all-rows --plot a.png --y mass_out ball.yaml g=5 -- -n 2
	[[ ${lines[0]} == g,bodies,time,mass_out ]]
	refused 1 "unknown column 'lod'" sweep --plot a.png --y lod ball.yaml g=5 -- -n 2
}

# A scene whose files are named through a link and `..`, by an absolute path, and only for some n.
scattered_scene() {
	mkdir -p real/scenes real/data far
	ln -s real/scenes linked
	printf 'x,y,z,radius\n0,0,1,0.1\n' > real/data/a.csv
	printf 'x,y,z,radius\n0,0,2,0.1\n0,0,3,0.1\n' > far/a.csv
	printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n' > real/scenes/stone.obj
	cat > linked/s.yaml <<- EOF
		params: {n: 0, file: 1}
		time_step: 1e-3
		materials: {m: {density: 1000}}
		bodies:
		  - {? file : ../data/a.csv}
		  - "file":
		      $PWD/far/a.csv
		  - {hull: {file: stone.obj}, position: [5, 0, 0], repeat: {count: n, step: [5, 0, 0]}}
	EOF
}

@test "a sweep works from a snapshot, here or on another host, whatever TMPDIR is called" {
	mkdir "tmp {} {#} $TEXT"
	wrap ccp-run <<< "echo spoilt | tee '$PWD'/{real/data/a.csv,far/a.csv} > /dev/null; rm -f '$PWD'/real/scenes/*"
	make_hosts one
	for hosts in -j1 -S1/one; do
		rm -rf real linked && scattered_scene
		[[ $hosts == -j1 ]] && reach=() || reach=(--ssh ./fake-ssh)
		TMPDIR="$PWD/tmp {} {#} $TEXT" run -0 sweep "$hosts" "${reach[@]}" linked/s.yaml n=0,1,2 -- -n 1
		[[ $(column bodies <<< "$output" | xargs) == '3 4 5' && ! -e linked/s.yaml ]]
	done
	rmdir "tmp {} {#} $TEXT"
}

@test "the bed is in the snapshot too, and messages name the originals" {
	ball > bed.ccp
	scattered_scene
	echo 0,0,high,1 >> far/a.csv
	refused 1 "ccp-init: $PWD/far/a.csv:4:" sweep linked/s.yaml n=0 -- -n 1
	rm real/data/a.csv
	refused 1 "cannot read linked/../data/a.csv" sweep linked/s.yaml n=0 -- -n 1
	refused 1 "ball.yaml" sweep --from ball.yaml seed=1 -- -n 1
	wrap ccp-run <<< 'rm -f bed.ccp'
	[[ $(sweep -j 1 --from bed.ccp seed=1,2,3 -- -n 1 | column bodies | xargs) == '1 1 1' ]]
}

@test "ccp-init lists a scene's params and files, and reads others in their place" {
	scattered_scene
	[[ $(ccp-init --inputs linked/s.yaml | xargs) == \
		"kind,name,unit param,n, param,file, file,../data/a.csv, file,$PWD/far/a.csv, file,stone.obj," ]]
	ccp-init --inputs silo | grep -x param,slope,degrees
	[[ $(ccp-init --file far/a.csv --file far/a.csv --file none linked/s.yaml | ccp-stats | column bodies) == 4 ]]
	refused 2 "each of the 3 files" ccp-init --file far/a.csv linked/s.yaml
}

@test "no output of a sweep replaces an input, by any name" {
	scattered_scene
	ball > bed.ccp
	printf 'n\n1\n' > cases.csv
	mkdir runs
	before=$(cat linked/* far/* bed.ccp cases.csv | cksum)
	arguments=(--from bed.ccp --cases cases.csv linked/s.yaml -- -n 1)
	appending() { sweep "${arguments[@]}" >> "$1"; }
	for input in real/scenes/s.yaml real/scenes/stone.obj far/a.csv bed.ccp cases.csv; do
		ln -f "$input" hard.png && ln -sf "$input" soft.png
		refused 1 "--plot hard.png would replace" sweep --plot hard.png --y step "${arguments[@]}"
		refused 1 "--plot soft.png would replace" sweep --plot soft.png --y step "${arguments[@]}"
		refused 1 "would replace" sweep "${arguments[@]}" --history "$input"
		refused 1 "standard output would replace" appending "$input"
	done
	refused 2 "take no -o" sweep "${arguments[@]}" -o bed.ccp
	ln cases.csv runs/jobs.csv
	refused 1 "runs/jobs.csv would replace cases.csv" sweep --dir runs "${arguments[@]}"
	[[ $(cat linked/* far/* bed.ccp cases.csv | cksum) == "$before" ]]
}

@test "outputs are checked before any run, follow links, and have one writer" {
	ball > /dev/null
	wrap ccp-run <<< ': > ran; [[ ! -e nest ]] || { rm nest; "$ROOT/pipelines/sweep" --plot real.png --y step ball.yaml up=1 -- -n 1 2> second; }'
	mkdir folder.png
	ln -s absent/a.png dangling.png
	refused 1 "cannot write folder.png" sweep --plot folder.png --y step ball.yaml up=1 -- -n 1
	refused 1 "no folder" sweep --plot dangling.png --y step ball.yaml up=1 -- -n 1
	refused 1 "are the same file" sweep --plot a.png --y step ball.yaml up=1 -- -n 1 --history ./a.png
	[[ ! -e ran ]]
	echo old > real.png && chmod 600 real.png && ln -s real.png link.png
	run -1 sweep --plot link.png --y step ball.yaml size=-1 -- -n 1
	[[ $(< real.png) == old ]]
	: > nest
	ROOT=$ROOT sweep --plot link.png --y step ball.yaml up=1 -- -n 1
	[[ -L link.png && $(stat -c %a real.png) == 600 && $(< second) == *'another sweep is writing real.png' ]]
	grep -q PNG real.png
	[[ -z $(find . -name '*.sweep') ]]
}

@test "--resume leaves a user's frames in the folder of a failed case" {
	ball > /dev/null
	run -1 sweep --dir runs ball.yaml size=-1 -- -n 1
	echo mine > runs/cases/1/frames.ccp
	run -1 sweep --dir runs --resume ball.yaml size=-1 -- -n 1
	[[ $(< runs/cases/1/frames.ccp) == mine ]]
}

@test "--history gathers the iterations of every case" {
	ball > /dev/null
	sweep ball.yaml height=0 g=5,10 -- -n 2 --history all.csv
	for g in 5 10; do
		ball height=0 g=$g | ccp-run -n 2 --history one.csv > /dev/null
		[[ $(head -n 1 all.csv) == "height,g,$(head -n 1 one.csv)" ]]
		[[ $(sed -n "s/^0,$g,//p" all.csv | cut -d, -f1-3 | grep .) == "$(sed 1d one.csv | cut -d, -f1-3)" ]]
	done
}

@test "every warning of a case is reported" {
	ball > /dev/null
	wrap ccp-init <<< '[[ $* != *up=* ]] || echo "ccp-init: warning: first" >&2'
	wrap ccp-stats <<< 'echo "ccp-stats: warning: second" >&2'
	run -0 --separate-stderr sweep ball.yaml up=1 -- -n 1
	[[ $(sort <<< "$stderr") == $'sweep: up=1: ccp-init: warning: first\nsweep: up=1: ccp-stats: warning: second' ]]
}

@test "a rate covers the time that was run, from a bed that has been flowing, edited or not" {
	mill | ccp-run -n 120 > bed.ccp
	printf 'glass.friction,note\n0.3,edited\n,not\n' > cases.csv
	run -0 sweep --columns time,mass_out,outflow --from bed.ccp --cases cases.csv -- -n 40
	before=$(ccp-stats -c mass_out bed.ccp | column mass_out)
	holds "$before > 0 and ${#lines[@]} == 3"
	for row in "${lines[@]:1}"; do
		IFS=, read -r _ _ _ after rate <<< "$row"
		holds "$after > $before and isclose($rate, ($after - $before) / (40 * 2.5e-3))"
	done
}

@test "a case that never comes to rest is reported, and fails under --strict" {
	ball > /dev/null
	run -0 --separate-stderr sweep ball.yaml height=0,1000 -- --until-rest -n 200
	[[ ${#lines[@]} -eq 3 && ${#stderr_lines[@]} -eq 1 && $stderr == 'sweep: height=1000: ccp-run: '*rest* ]]
	run -1 --separate-stderr sweep ball.yaml height=0,1000 -- --until-rest -n 200 --strict
	[[ $(column height <<< "$output") == 0 && $stderr == 'sweep: height=1000 failed: ccp-run: '*rest* ]]
}
