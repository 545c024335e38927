# For tests that build or check frames in Python.

# py [CODE]: runs CODE, or else standard input, with tests/frames.py imported.
py() {
	"$PYTHON" -c "from frames import *
${1:-$(cat)}"
}

# steps [FILE]: the frames' step numbers, on one line.
steps() {
	ccp-frames "$@" | column step | paste -sd ' '
}
