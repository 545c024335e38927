/* Checkpoint and replay, by which a run that fails gets back its last good step. A step works in
 * place, and a copy before each would cost time and double the memory. So a copy goes to a
 * temporary file now and then, and the steps since are taken again. The crew calls these together.
 */
#pragma once

#include "frame/spool.h"
#include "step/engine.h"

/* Start from zeros. */
struct ccp_checkpoint {
	struct ccp_spool spool;
	bool is_held;
	double next;              /* by ccp_seconds */
	struct ccp_error trouble; /* why there is none */
};

/* Takes one if it is due. Failing to is no error, and keeps the one before. */
bool ccp_checkpoint_renew(struct ccp_checkpoint *checkpoint, const struct ccp_engine *engine,
                          const struct ccp_crew *crew, struct ccp_frame *frame,
                          struct ccp_error *err);

/* Makes `frame` that of `step`. The engine must be closed. */
bool ccp_checkpoint_recover(const struct ccp_checkpoint *checkpoint,
                            const struct ccp_engine *engine, const struct ccp_crew *crew,
                            struct ccp_frame *frame, int64_t step, struct ccp_error *err);

void ccp_checkpoint_free(struct ccp_checkpoint *checkpoint);
