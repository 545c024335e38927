/* Changes to a frame between two steps. man/ccp-edit.1.md describes them. */
#pragma once

#include "base/options.h"
#include "base/sink.h"
#include "scene/names.h"

/* As the user typed them. */
struct ccp_edits {
	struct ccp_texts remove, remove_walls, remove_above, remove_below, remove_inside;
	bool stop, reset_clock;
	const char *scene;            /* to add, or NULL */
	char *scene_text;             /* from ccp_scene_text, since a pipe can be read only once */
	struct ccp_texts scene_files; /* in place of those that it names */
	struct ccp_texts words;       /* KEY=VALUE */
};

/* After a failure the frame is fit only to be freed. */
bool ccp_edit(struct ccp_frame *frame, const struct ccp_edits *edits, struct ccp_names *warnings,
              struct ccp_error *err);

/* As CSV, every KEY that a word may set in this frame. */
bool ccp_edit_list_keys(struct ccp_sink *sink, const struct ccp_frame *frame,
                        struct ccp_error *err);

void ccp_edits_free(struct ccp_edits *edits);
