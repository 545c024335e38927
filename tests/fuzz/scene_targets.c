/* Scenes, and the files that only a scene reads. */
#include "base/expression.h"
#include "base/memory.h"
#include "base/source.h"
#include "frame/format.h"
#include "scene/repeat.h"
#include "scene/scene.h"
#include "space/place.h"
#include "targets.h"

#include <stdlib.h>
#include <string.h>

/* A scene may rightly ask for minutes of work, which would stall the search. */
enum { MOST_PLACED = 12, WIDEST_IN_RADII = 12, MOST_COPIES = 12 };

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
__typeof__(ccp_source_open) __real_ccp_source_open;
__typeof__(ccp_place) __real_ccp_place;
__typeof__(ccp_read_repeat) __real_ccp_read_repeat;

/* Every reader opens its file through this, so none leaves the working folder. */
bool __wrap_ccp_source_open(struct ccp_source *source, const char *path, struct ccp_error *err)
{
	if (path && strncmp(path, "./", 2) == 0 && path[2] != '.' && !strchr(path + 2, '/'))
		return __real_ccp_source_open(source, path, err);
	ccp_source_from_fd(source, -1, path);
	return CCP_FAIL(err, "the file is outside the working folder");
}

bool __wrap_ccp_place(const struct ccp_frame *frame, const struct ccp_frame *base,
                      struct ccp_fill *const *fills, size_t count, const struct ccp_peers *peers,
                      struct ccp_error *err)
{
	for (size_t i = 0; i < count; i++) {
		struct ccp_fill *fill = fills[i];
		const double width = vec_length(vec_sub(fill->box.high, fill->box.low));
		const bool few_fit = width <= WIDEST_IN_RADII * fill->sizes[0].low;
		if (fill->wanted > MOST_PLACED && !few_fit)
			fill->wanted = MOST_PLACED;
	}
	return __real_ccp_place(frame, base, fills, count, peers, err);
}

bool __wrap_ccp_read_repeat(struct ccp_reading *r, const struct ccp_yaml *map,
                            struct ccp_repeat *repeat)
{
	const bool read = __real_ccp_read_repeat(r, map, repeat);
	repeat->count = repeat->count < MOST_COPIES ? repeat->count : MOST_COPIES;
	return read;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static bool load(const char *path, bool step)
{
	struct ccp_error err = {0};
	struct ccp_frame frame = {0};
	struct ccp_names warnings = {0};
	const bool loaded = fuzz_verdict(
		ccp_scene_load(&frame, &(struct ccp_scene_source){path}, NULL, &warnings, &err), &err);
	if (loaded)
		fuzz_use_frame(&frame, step);
	ccp_names_free(&warnings);
	ccp_frame_free(&frame);
	return loaded;
}

void fuzz_scene(const char *bytes, size_t size)
{
	load(fuzz_input_file(bytes, size), true);
}

void fuzz_sieve(const char *bytes, size_t size)
{
	fuzz_input_file(bytes, size);
	load("./of-sieve.yaml", false);
}

/* As a wall, and then as a solid by one of the methods. */
void fuzz_mesh(const char *bytes, size_t size)
{
	static const char *const solids[] = {"./of-hull.yaml", "./of-objects.yaml",
	                                     "./of-decompose.yaml", "./of-spheres.yaml"};
	fuzz_input_file(bytes, size);
	if (load("./of-wall.yaml", true))
		load(solids[ccp_checksum(bytes, size, 0) % CCP_COUNT(solids)], true);
}

static bool look_up(void *context, const char *name, double *value, struct ccp_error *err)
{
	(void)context;
	(void)err;
	if (name[1])
		return false;
	*value = (name[0] - 't') / 3.0;
	return true;
}

static void expect_value(const char *text, ccp_lookup *lookup, double expected, const char *promise)
{
	struct ccp_error err = {0};
	double value = NAN;
	const bool evaluated = ccp_evaluate(text, lookup, NULL, &value, &err);
	fuzz_expect(evaluated ? value == expected : strstr(err.message, "nested") != NULL, promise,
	            &err);
}

void fuzz_arithmetic(const char *bytes, size_t size)
{
	struct ccp_error err = {0};
	char *text = strndup(bytes, size);
	double value = NAN;
	if (text && fuzz_verdict(ccp_evaluate(text, look_up, NULL, &value, &err), &err)) {
		char written[1024];
		fuzz_expect(isfinite(value), "a value is finite", &err);
		if (fuzz_verdict(ccp_substitute(text, look_up, NULL, written, sizeof written, &err), &err))
			expect_value(written, look_up, value, "writing the names out keeps the value");
		char *shifted = ccp_shift_name(text, "t", 0);
		if (shifted)
			expect_value(shifted, look_up, value, "a shift of 0 keeps the value");
		free(shifted);
	}
	free(text);
}
