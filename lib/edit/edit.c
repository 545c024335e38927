/* The order of the edits. */
#include "edit/editing.h"
#include "frame/check.h"
#include "frame/flow.h"
#include "frame/stage.h"
#include "frame/views.h"
#include "scene/scene.h"

#include <stdlib.h>

static void stop_bodies(struct ccp_frame *frame)
{
	const struct ccp_bodies bodies = ccp_bodies_of(frame);
	for (size_t row = 0; row < bodies.count; row++)
		bodies.velocity[row] = bodies.spin[row] = vec_of(0, 0, 0);
}

static bool set_all(struct ccp_editing *e, const struct ccp_texts *words, enum ccp_word_kind kind)
{
	for (size_t i = 0; i < words->count; i++)
		if (ccp_word_kind(words->list[i]) == kind && !ccp_edit_set(e, words->list[i]))
			return false;
	return true;
}

/* Without a scene its words are refused, as keys that are unknown. */
static bool add_scene(struct ccp_editing *e, const struct ccp_edits *edits)
{
	if (!edits->scene)
		return set_all(e, &edits->words, CCP_FOR_SCENE);
	char **overrides = calloc(edits->words.count + 1, sizeof *overrides);
	if (!overrides)
		return CCP_FAIL_MEMORY(e->err);
	struct ccp_scene_source source = {edits->scene, edits->scene_text, overrides,
	                                  .files = edits->scene_files};
	for (size_t i = 0; i < edits->words.count; i++)
		if (ccp_word_kind(edits->words.list[i]) == CCP_FOR_SCENE)
			overrides[source.override_count++] = (char *)edits->words.list[i];
	const bool added = ccp_scene_add(e->frame, &source, e->warnings, e->err);
	free(overrides);
	return added;
}

static bool is_empty(const struct ccp_edits *x)
{
	return !(x->remove.count || x->remove_walls.count || x->remove_above.count ||
	         x->remove_below.count || x->remove_inside.count || x->stop || x->reset_clock ||
	         x->scene || x->words.count);
}

bool ccp_edit(struct ccp_frame *frame, const struct ccp_edits *edits, struct ccp_names *warnings,
              struct ccp_error *err)
{
	struct ccp_editing e = {frame, warnings, err};
	if (is_empty(edits))
		return true;
	if (ccp_is_imported(frame))
		return CCP_FAIL(err, "this frame is an imported problem, which has nothing to edit");
	if (!ccp_frame_rewind(frame, CCP_AT_START, err) || !ccp_edit_remove(&e, edits))
		return false;
	if (edits->stop)
		stop_bodies(frame);
	return (!edits->reset_clock || ccp_edit_reset_clock(&e)) &&
	       set_all(&e, &edits->words, CCP_FOR_WORLD) && add_scene(&e, edits) &&
	       set_all(&e, &edits->words, CCP_FOR_NAMED) && ccp_edit_retire_walls(&e) &&
	       ccp_note_edit(frame, err) && ccp_frame_check(frame, err) && ccp_check_finite(frame, err);
}

void ccp_edits_free(struct ccp_edits *edits)
{
	free(edits->remove.list);
	free(edits->remove_walls.list);
	free(edits->remove_above.list);
	free(edits->remove_below.list);
	free(edits->remove_inside.list);
	free(edits->scene_text);
	free(edits->scene_files.list);
	free(edits->words.list);
}
