load helpers
load frames

# A small frame with all three codecs.
small_frame() {
	py 'save("small.ccp", add_contacts(spheres(12), [-1, 0], [0, 1], gap=[0, 0.5]))'
	ccp-frames --compress 1 small.ccp -o small.ccp
}

@test "a frame cut to any length is refused as truncated" {
	small_frame
	"$BUILD/tests/damage" truncate small.ccp
}

@test "a frame with any one bit flipped is refused as damaged" {
	small_frame
	"$BUILD/tests/damage" flip small.ccp
}

@test "mutations under valid checksums never crash the reader" {
	small_frame
	# A mutated row count may ask for more memory than there is, which the reader reports.
	ASAN_OPTIONS=${ASAN_OPTIONS:-}:allocator_may_return_null=1:max_allocation_size_mb=64 \
		"$BUILD/tests/damage" mutate small.ccp
}

@test "empty input, other files and newer versions are refused" {
	py 'ccp_frame.VERSION = 2; save("newer.ccp", spheres(1))'
	refused 1 "format version 2 is newer" ccp-frames newer.ccp
	refused 1 "standard input holds no frame" ccp-frames < /dev/null
	refused 1 "not a ccp frame" ccp-frames <<< "time_step: 0.01"
	refused 1 "Is a directory" ccp-frames .
}

@test "impossible values are refused with their place, raw or compressed" {
	py <<-'END'
		def case(name, frame):
		    save(f"{name}-0.ccp", frame)
		    save(f"{name}-3.ccp", frame, level=3)
		case("nan", spheres(2, id=[4, 7], velocity=[[0, 0, 0], [0, np.nan, 0]]))
		case("inf", spheres(2, mass=[np.inf] * 2))
		case("radius", spheres(2, radius=[1, -1]))
		case("twice", spheres(3, id=[4, 2, 4]))
		case("sparse", spheres(3, id=[2**62, 2, 2**62]))
		case("material", spheres(2, material=[0, 1]))
		case("name", spheres(2, name=[0, -1]))
		case("turn", spheres(1, orientation=[[1, 1, 0, 0]]))
		case("width", spheres(1, position=[[0, 0]]))
		frame = add_contacts(spheres(2), [0], [9])
		frame.stage = ccp_frame.COLLIDED
		case("stranger", frame)
		del frame.tables["bodies"]["mass"]
		case("missing", frame)
	END
	for level in 0 3; do
		refused 1 "body 7: velocity is NaN" ccp-frames nan-$level.ccp
		refused 1 "body 0: mass is infinite" ccp-frames inf-$level.ccp
		refused 1 "body 1: radius must be positive" ccp-frames radius-$level.ccp
		refused 1 "id 4 occurs twice" ccp-frames twice-$level.ccp
		refused 1 "occurs twice" ccp-frames sparse-$level.ccp
		refused 1 "body 1: material is out of range" ccp-frames material-$level.ccp
		refused 1 "body 1: name is out of range" ccp-frames name-$level.ccp
		refused 1 "must be a unit quaternion" ccp-frames turn-$level.ccp
		refused 1 "bodies.position has the wrong type or width" ccp-frames width-$level.ccp
		refused 1 "a contact joins ids 0 and 9" ccp-frames stranger-$level.ccp
		refused 1 "bodies.mass is missing" ccp-frames missing-$level.ccp
	done
}

@test "the Python reader refuses truncation and damage too" {
	small_frame
	py <<-'END'
		import io
		good = open("small.ccp", "rb").read()
		for at in range(1, len(good), 7):
		    for bad in (good[:at], good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :]):
		        with np.testing.assert_raises(ccp_frame.FrameError):
		            list(ccp_frame.read(io.BytesIO(bad)))
	END
}
