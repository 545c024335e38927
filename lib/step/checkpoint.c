#include "step/checkpoint.h"

#include "base/clock.h"

/* Checkpoints take at most a two-hundredth of the time. A replay takes as long as the pause. */
enum { LEAST_PAUSE_SECONDS = 2, PAUSE_RATIO = 200 };

static bool save(struct ccp_checkpoint *checkpoint, const struct ccp_frame *frame)
{
	checkpoint->is_held =
		ccp_spool_open(&checkpoint->spool, CCP_COMPRESS_NONE, &checkpoint->trouble);
	return checkpoint->is_held && ccp_write(&checkpoint->spool.writer, frame, &checkpoint->trouble);
}

bool ccp_checkpoint_renew(struct ccp_checkpoint *checkpoint, const struct ccp_engine *engine,
                          const struct ccp_crew *crew, struct ccp_frame *frame,
                          struct ccp_error *err)
{
	const double started = ccp_seconds();
	if (!ccp_crew_any(crew, crew->leads && started >= checkpoint->next))
		return err->status == CCP_OK;
	if (!ccp_engine_fetch(engine, frame, err))
		return false;
	struct ccp_checkpoint fresh = {0};
	if (ccp_crew_any(crew, !save(&fresh, frame))) {
		checkpoint->trouble = fresh.trouble;
		ccp_checkpoint_free(&fresh);
	} else {
		ccp_checkpoint_free(checkpoint);
		*checkpoint = fresh;
	}
	const double ended = ccp_seconds();
	checkpoint->next = ended + fmax(LEAST_PAUSE_SECONDS, PAUSE_RATIO * (ended - started));
	return err->status == CCP_OK;
}

bool ccp_checkpoint_recover(const struct ccp_checkpoint *checkpoint,
                            const struct ccp_engine *engine, const struct ccp_crew *crew,
                            struct ccp_frame *frame, int64_t step, struct ccp_error *err)
{
	struct ccp_reader reader;
	if (!checkpoint->is_held) {
		crew->agree(crew->context, &checkpoint->trouble, err);
		return false;
	}
	ccp_spool_replay(&checkpoint->spool, &reader);
	/* A rank's file is all of its own share. */
	reader.share.parts = engine->crew ? 1 : 0;
	return ccp_crew_read(crew, &reader, frame, err) && ccp_engine_replay(engine, frame, step, err);
}

void ccp_checkpoint_free(struct ccp_checkpoint *checkpoint)
{
	if (checkpoint->is_held)
		ccp_spool_close(&checkpoint->spool, &(struct ccp_error){CCP_FAILED});
	checkpoint->is_held = false;
}
