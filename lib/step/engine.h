/* What takes a driver's steps: the four stages in one process, a user's pipeline, or MPI ranks. */
#pragma once

#include "step/crew.h"
#include "step/stepper.h"

typedef bool ccp_frame_function(struct ccp_frame *frame, void *context, struct ccp_error *err);

/* All but `program` and `step` may be NULL. */
struct ccp_engine {
	const char *program;
	void *context;
	ccp_frame_function *step;

	/* Called only if there is work to do; `close` follows if it succeeds. A replay repeats steps
	 * that have been judged and reported already. */
	bool (*open)(void *context, bool is_replay, struct ccp_error *err);
	void (*close)(void *context, struct ccp_error *err);

	/* Hands it a frame other than the one that it made last. */
	bool (*load)(const struct ccp_frame *frame, void *context, struct ccp_error *err);

	/* For an engine that keeps the state elsewhere: `step` brings only the frame's step and time up
	 * to date, and this all the rest. A step that fails leaves the state as it was. `undo` goes
	 * back one more, if it can, since a state is checked only when it is fetched. */
	ccp_frame_function *fetch;
	bool (*undo)(void *context);

	/* If it is there, this makes the first frame, and no input is read. */
	ccp_frame_function *make_input;

	/* What shapes the result, beside the input. */
	struct ccp_stepper *stepper;
	const char *pipeline;
	const uint64_t *scene_hash; /* of what `make_input` has read */

	const struct ccp_crew *crew; /* for an engine of several processes */
	const bool *strict;          /* --strict */
};

static inline struct ccp_device *ccp_engine_device(const struct ccp_engine *engine)
{
	return engine->stepper ? &engine->stepper->device : NULL;
}

/* Close it if this succeeds. */
bool ccp_engine_open(const struct ccp_engine *engine, bool is_replay, struct ccp_error *err);
void ccp_engine_close(const struct ccp_engine *engine, struct ccp_error *err);

bool ccp_engine_load(const struct ccp_engine *engine, const struct ccp_frame *frame,
                     struct ccp_error *err);

/* For --resume, which counts steps: a user's pipeline may take several in a lap, or none. */
bool ccp_engine_step_once(const struct ccp_engine *engine, struct ccp_frame *frame,
                          struct ccp_error *err);

/* Brings the whole frame up to date, from the engine or its device. */
bool ccp_engine_fetch(const struct ccp_engine *engine, struct ccp_frame *frame,
                      struct ccp_error *err);

/* Advances the frame to `step` on an engine that is closed. Since the frame is the whole state, the
 * steps come out as they did before. */
bool ccp_engine_replay(const struct ccp_engine *engine, struct ccp_frame *frame, int64_t step,
                       struct ccp_error *err);
