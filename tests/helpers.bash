# Loaded by every bats file. CCP_BUILD picks the build under test, CCP_TEST_DEVICE the device,
# CCP_TEST_ISA the vector instructions, and CCP_TEST_SEED the seed of the chaotic scenes.
# shellcheck disable=SC2034,SC2154 # variables pass between this file, the tests and bats

bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=$(cd "$ROOT" && realpath "${CCP_BUILD:-build}")
SHARED=$ROOT/../shared
# The distribution's Python, for which `make setup` installs modules.
PYTHON=${PYTHON:-/usr/bin/python3}
export PATH=$BUILD/bin:$PATH
export PYTHONPATH=$ROOT/examples:$ROOT/tests PYTHONDONTWRITEBYTECODE=1 OPENBLAS_NUM_THREADS=1
unset CCP_COMPRESS CCP_DEVICE CCP_DEVICE_MEMORY CCP_ISA CCP_SHUFFLE OMP_NUM_THREADS
[[ -z ${CCP_TEST_DEVICE-} ]] || export CCP_DEVICE=$CCP_TEST_DEVICE CCP_SHUFFLE=1
[[ -z ${CCP_TEST_ISA-} ]] || export CCP_ISA=$CCP_TEST_ISA
# Other rounding makes another pile, as another seed does. So a bound on a chaotic scene stands at least
# five standard deviations over seeds from its mean, and its comment gives both.
export SEED=${CCP_TEST_SEED:-1}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	set -o pipefail
}

needs_shared() {
	[[ -d $SHARED ]] || skip "the outside data in ../shared is absent"
}

needs_module() {
	[[ -f $BUILD/lib/ccp-$1.so ]] || skip "this build has no $1 module"
}

# The tools of this build: ccp-mpi needs MPI.
tools() {
	basename -s .c "$ROOT"/tools/*.c | if [[ -x $BUILD/bin/ccp-mpi ]]; then cat; else grep -v -x ccp-mpi; fi
}

# refused STATUS TEXT COMMAND...: it exits with STATUS and prints only one line, on stderr, with TEXT.
refused() {
	local expected=$1 text=$2
	shift 2
	run --separate-stderr "$@"
	echo "status $status, stderr: $stderr"
	[[ $status -eq $expected && -z $output && ${#stderr_lines[@]} -eq 1 && $stderr == *"$text"* ]]
}

# column NAME < CSV: that column's values. Fields must hold no commas.
column() {
	awk -F, -v name="$1" '
		NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i; if (!at) exit 1; next }
		{ print $at }'
}

# holds EXPRESSION: fails unless the arithmetic comparison is true.
holds() {
	echo "checking $1"
	"$PYTHON" -c "import sys; from math import *; sys.exit(not ($1))"
}

# not_sanitized REASON
not_sanitized() {
	! grep -q -e -fsanitize "$BUILD/flags" || skip "under the sanitizers: $1"
}
