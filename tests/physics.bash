# For tests of the four stages.

# physics: runs standard input with tests/physics.py imported.
physics() {
	OPENBLAS_NUM_THREADS=1 "$PYTHON" -c "from physics import *
$(cat)"
}
