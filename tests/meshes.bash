# For tests of mesh files.

# check: runs standard input with tests/meshes.py and tests/mesh_checks.py imported.
check() {
	"$PYTHON" -c "from meshes import *
from mesh_checks import *
rng = np.random.default_rng(1)
$(cat)"
}
