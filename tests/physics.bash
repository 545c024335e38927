# For tests of the four stages.

# physics: runs standard input with tests/physics.py imported.
physics() {
	"$PYTHON" -c "from physics import *
$(cat)"
}
