#include "frame/stage.h"

#include "frame/schema.h"

#include <stdlib.h>

static const char *const what_is_missing[] = {
	[CCP_AT_START] = "this frame has no contacts: run ccp-collide first",
	[CCP_COLLIDED] = "this frame has no assembled problem: run ccp-assemble first",
	[CCP_ASSEMBLED] = "this frame has no solution: run ccp-solve first",
};

void ccp_frame_set_stage(struct ccp_frame *frame, enum ccp_stage stage)
{
	for (enum ccp_field field = 0; field < CCP_FIELDS; field++)
		if (ccp_fields[field].since > stage)
			free(ccp_release(frame, field));
	if (stage < CCP_ASSEMBLED && frame->tables[CCP_MATRIX].rows)
		ccp_table_reset(&frame->tables[CCP_MATRIX], 0);
	frame->stage = stage;
}

static bool restore(struct ccp_frame *frame, enum ccp_field field, enum ccp_field saved,
                    struct ccp_error *err)
{
	return ccp_adopt(frame, field, ccp_release(frame, saved), err);
}

bool ccp_frame_rewind(struct ccp_frame *frame, enum ccp_stage needed, struct ccp_error *err)
{
	if (ccp_is_imported(frame) && needed != CCP_ASSEMBLED)
		return CCP_FAIL(err,
		                "this frame is an imported problem, with no bodies: of the stages, only "
		                "ccp-solve takes it");
	if (frame->stage < needed)
		return CCP_FAIL(err, "%s", what_is_missing[frame->stage]);
	if (frame->stage == CCP_SOLVED && needed < CCP_SOLVED &&
	    !(restore(frame, CCP_BODY_VELOCITY, CCP_BODY_START_VELOCITY, err) &&
	      restore(frame, CCP_BODY_SPIN, CCP_BODY_START_SPIN, err)))
		return false;
	ccp_frame_set_stage(frame, needed);
	return true;
}
