# The benchmark's harness, at sizes whose times mean nothing.

load helpers

@test "the benchmark judges collision against SciPy and piles for rest, and reports absent peers" {
	not_sanitized 'it is slow there'
	"$PYTHON" -B "$ROOT/pipelines/bench/main.py" --quick --no-peers -o out collision heavy fclib > report.md
	cmp report.md out/report.md
	grep 'against Bullet.*not measured' report.md
	grep 'comes to rest.*| yes |' report.md
	grep "Coulomb residual.*| yes |" report.md
	run -1 grep 'pairs differ' report.md
	refused 2 'no section' "$PYTHON" -B "$ROOT/pipelines/bench/main.py" nonsense
}
