/* The way in: a scene becomes the first frame. man/ccp-scene.5.md describes the format. */
#pragma once

#include "base/options.h"
#include "frame/frame.h"
#include "scene/names.h"

struct ccp_scene_source {
	const char *name;       /* a built-in scene's, a path, or "-" for standard input */
	const char *text;       /* only for ccp_scene_add */
	char *const *overrides; /* each is "name=value" */
	size_t override_count;
	const char *encoding;   /* of the scene's own file; NULL for UTF-8 */
	struct ccp_texts files; /* none, or a path to read in place of each of ccp_scene_files */
};

#define CCP_SCENE_ENCODING_OPTION(offset)                                                          \
	{                                                                                              \
		"encoding", 0, CCP_OPTION_TEXT, offset, "NAME",                                            \
			"of the scene's own file, as iconv names it (default: UTF-8)"                          \
	}

#define CCP_SCENE_FILE_OPTION(offset)                                                              \
	{                                                                                              \
		"file", 0, CCP_OPTION_TEXTS, offset, "PATH",                                               \
			"read PATH in place of a file of the scene; repeat it for each, in the order of "      \
			"ccp-init --inputs"                                                                    \
	}

/* `frame` and `warnings` start from zeros, and are to be freed even on failure. `peers` is NULL, or
 * several processes that load together: each gets its share of the bodies and all of every other
 * table. */
struct ccp_peers;
bool ccp_scene_load(struct ccp_frame *frame, const struct ccp_scene_source *source,
                    const struct ccp_peers *peers, struct ccp_names *warnings,
                    struct ccp_error *err);

/* Use free(). NULL on failure, with `err` set unless memory is short. */
char *ccp_scene_text(const char *scene, const char *encoding, struct ccp_error *err);

/* Adds a scene to a frame at the start of a step. After a failure it is fit only to be freed. */
bool ccp_scene_add(struct ccp_frame *frame, const struct ccp_scene_source *source,
                   struct ccp_names *warnings, struct ccp_error *err);
