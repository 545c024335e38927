#include "step/engine.h"

#include <inttypes.h>

bool ccp_engine_open(const struct ccp_engine *engine, bool is_replay, struct ccp_error *err)
{
	if (engine->stepper)
		engine->stepper->solving.is_replay = is_replay;
	return !engine->open || engine->open(engine->context, is_replay, err);
}

void ccp_engine_close(const struct ccp_engine *engine, struct ccp_error *err)
{
	if (engine->close)
		engine->close(engine->context, err);
}

bool ccp_engine_load(const struct ccp_engine *engine, const struct ccp_frame *frame,
                     struct ccp_error *err)
{
	if (engine->stepper)
		engine->stepper->device.holds = false;
	return !engine->load || engine->load(frame, engine->context, err);
}

bool ccp_engine_step_once(const struct ccp_engine *engine, struct ccp_frame *frame,
                          struct ccp_error *err)
{
	const int64_t before = frame->step;
	return engine->step(frame, engine->context, err) &&
	       (frame->step - before == 1 ||
	        CCP_FAIL(err,
	                 "--resume needs one step a lap, but step %" PRId64 " led to step %" PRId64,
	                 before, frame->step));
}

bool ccp_engine_fetch(const struct ccp_engine *engine, struct ccp_frame *frame,
                      struct ccp_error *err)
{
	return engine->stepper ? ccp_device_fetch(&engine->stepper->device, frame)
	                       : engine->fetch(frame, engine->context, err);
}

bool ccp_engine_replay(const struct ccp_engine *engine, struct ccp_frame *frame, int64_t step,
                       struct ccp_error *err)
{
	if (!ccp_engine_open(engine, true, err))
		return false;
	bool ok = ccp_engine_load(engine, frame, err);
	while (ok && frame->step < step)
		ok = ccp_engine_step_once(engine, frame, err);
	if (ok)
		ccp_engine_fetch(engine, frame, err);
	ccp_engine_close(engine, err);
	if (engine->stepper)
		engine->stepper->device.holds = false;
	return err->status == CCP_OK;
}
