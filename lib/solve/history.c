#include "solve/history.h"

#include "base/clock.h"
#include "frame/schema.h"
#include "physics/face.h"
#include "sparse/pose.h"

#include <inttypes.h>
#include <string.h>

bool ccp_history_header(struct ccp_history *history, struct ccp_error *err)
{
	return ccp_sink_print(&history->sink, err,
	                      "step,iteration,residual,objective,seconds,products,active_set,"
	                      "active_changes,feasibility_mean,feasibility_deviation,feasibility_max,"
	                      "impulse_change,velocity_error\n");
}

static bool same_column(const struct ccp_frame *a, const struct ccp_frame *b, enum ccp_field field)
{
	const struct ccp_column *own = ccp_field_column(a, field);
	const struct ccp_column *other = ccp_field_column(b, field);
	const size_t rows = ccp_rows(a, ccp_fields[field].table);
	return own && other && rows == ccp_rows(b, ccp_fields[field].table) &&
	       memcmp(own->data, other->data, rows * ccp_cell_size(own)) == 0;
}

static bool check_reference(const struct ccp_frame *frame, const struct ccp_frame *reference,
                            struct ccp_error *err)
{
	if (reference->stage != CCP_SOLVED)
		return CCP_FAIL(err, "the reference is not a solved frame: make it with ccp-solve");
	const bool same_joints =
		ccp_rows(frame, CCP_JOINT_ROWS) == 0 || same_column(frame, reference, CCP_JOINT_ROW_R);
	const bool same =
		ccp_problem_rows(frame) == ccp_problem_rows(reference) &&
		(ccp_is_imported(frame) ? same_column(frame, reference, CCP_PROBLEM_R)
	                            : same_column(frame, reference, CCP_CONTACT_A) &&
	                                  same_column(frame, reference, CCP_CONTACT_B) &&
	                                  same_column(frame, reference, CCP_CONTACT_R) && same_joints);
	return same || CCP_FAIL(err, "the reference is the solution of another problem");
}

/* Sets `impulse` and `velocity` from impulses as a solution has them. */
static void take_impulses(struct ccp_observer *o, const vec3 *impulses)
{
	ccp_to_row_axes(&o->system, o->impulse, impulses);
	ccp_system_apply(&o->system, o->velocity, o->impulse, o->system.r);
}

/* The same for impulses that are where the problem is. */
static bool fetch_impulses(struct ccp_observer *o, const vec3 *impulses, struct ccp_error *err)
{
	impulses = ccp_job_on_host(o->job, impulses, sizeof *impulses, &o->system.pool);
	if (o->system.pool.failed)
		return CCP_FAIL_MEMORY(err);
	take_impulses(o, impulses);
	return true;
}

static bool take_reference(struct ccp_observer *o, struct ccp_frame *reference,
                           struct ccp_error *err)
{
	struct ccp_system system;
	vec3 *impulses = NULL;
	const bool ok = ccp_system_of_frame(&system, reference, &impulses, err);
	if (ok)
		ccp_system_apply(&o->system, o->reference, impulses, o->system.r);
	ccp_system_free(&system);
	return ok;
}

/* Which limits hold the parts of a row that have any room. */
static uint8_t limits_held(const struct friction_set *set, vec3 impulse, double slack)
{
	const double near = slack * vec_length(impulse);
	const bool has_range = set->lower < set->upper;
	const bool slides = set->bound > 0 && vec_length(tangent_part(impulse)) + near >= set->bound;
	return (uint8_t)((has_range && impulse.x - near <= set->lower ? FACE_OPEN : 0) |
	                 (has_range && impulse.x + near >= set->upper ? FACE_FULL : 0) |
	                 (slides ? FACE_SLIDING : 0));
}

/* An open contact is just that, whatever its friction does. Impulses that have been floats, or
 * turned into other axes, miss their boundary by more than FACE_SLACK. */
static uint8_t holds_of(const struct ccp_observer *o, size_t c)
{
	const struct friction_set set = ccp_system_set(&o->system, c);
	const vec3 impulse = o->impulse[c];
	const double slack = 1e-5;
	if (c >= o->system.cones)
		return limits_held(&set, impulse, slack);
	if (impulse.x <= FACE_SLACK * vec_length(impulse))
		return FACE_OPEN;
	const vec3 widened = vec_add_scaled(impulse, tangent_part(impulse), slack);
	return face_of(&set, widened).holds & FACE_SLIDING;
}

static bool prepare(struct ccp_observer *o, const vec3 *start, struct ccp_error *err)
{
	const struct ccp_job *job = o->job;
	struct ccp_frame *reference = job->history->reference;
	if ((reference && !check_reference(job->frame, reference, err)) ||
	    !ccp_job_system(job, &o->system, err))
		return false;
	struct ccp_pool *pool = &o->system.pool;
	const size_t count = o->system.contacts;
	o->impulse = ccp_pool_take_zeroed(pool, count, sizeof(vec3));
	o->last = ccp_pool_take(pool, count, sizeof(vec3));
	o->velocity = ccp_pool_take(pool, count, sizeof(vec3));
	o->reference = reference ? ccp_pool_take(pool, count, sizeof(vec3)) : NULL;
	o->holds = ccp_pool_take(pool, count, sizeof *o->holds);
	if (pool->failed)
		return CCP_FAIL_MEMORY(err);
	if ((!job->config.cold && !fetch_impulses(o, start, err)) ||
	    (reference && !take_reference(o, reference, err)))
		return false;
	memcpy(o->last, o->impulse, count * sizeof(vec3));
	for (size_t c = 0; c < count; c++)
		o->holds[c] = holds_of(o, c);
	return true;
}

bool ccp_observer_open(struct ccp_observer *o, const struct ccp_job *job,
                       const struct ccp_scales *scales, const vec3 *start, struct ccp_error *err)
{
	*o = (struct ccp_observer){job, scales};
	if (!job->history || job->purpose == CCP_FOR_POSITIONS)
		return true;
	const double since = job->tally->started > 0 ? ccp_seconds() : 0;
	const bool ok = prepare(o, start, err);
	job->tally->started += ccp_seconds() - since;
	return ok;
}

void ccp_observer_close(struct ccp_observer *o)
{
	ccp_system_free(&o->system);
}

static struct ccp_findings examine(struct ccp_observer *o)
{
	struct ccp_findings f = {0};
	double gaps = 0;
	double squared_gaps = 0;
	for (size_t c = 0; c < o->system.contacts; c++) {
		const struct friction_set set = ccp_system_set(&o->system, c);
		const double gap = set_gap(&set, o->impulse[c], o->velocity[c]);
		const uint8_t holds = holds_of(o, c);
		f.active += holds != 0;
		f.changes += holds != o->holds[c];
		o->holds[c] = holds;
		f.change = real_max(f.change, vec_length(vec_sub(o->impulse[c], o->last[c])));
		o->last[c] = o->impulse[c];
		gaps += gap;
		squared_gaps += gap * gap;
		f.worst_gap = real_max(f.worst_gap, fabs(gap));
		if (o->reference)
			f.error = real_max(f.error, vec_length(vec_sub(o->velocity[c], o->reference[c])));
	}
	const double count = (double)o->system.contacts;
	f.mean_gap = gaps / count;
	f.gap_deviation = sqrt(real_max(squared_gaps / count - f.mean_gap * f.mean_gap, 0));
	return f;
}

/* As in the frame's outcome, the objective is that of the step's own solve, and the residual is the
 * worst of its solves'. A position solve leaves the impulses as they are. */
static struct ccp_findings findings_of(struct ccp_observer *o, const struct ccp_measure *measure)
{
	struct ccp_tally *tally = o->job->tally;
	struct ccp_findings f = tally->last;
	if (o->job->purpose == CCP_FOR_POSITIONS) {
		f.changes = 0;
		f.change = 0;
	} else {
		f = examine(o);
	}
	f.objective = measure && o->job->purpose == CCP_FOR_STEP
	                  ? ccp_objective(measure, &o->job->problem)
	                  : tally->last.objective;
	const double residual = measure ? ccp_residual_of(measure, o->scales) : 0;
	f.residual = real_max(tally->worst_residual, residual);
	return tally->last = f;
}

/* `since` is when the solver stopped to be looked at. */
static bool put_row(struct ccp_observer *o, const struct ccp_measure *measure, int64_t iteration,
                    int64_t products, double since, struct ccp_error *err)
{
	struct ccp_history *history = o->job->history;
	struct ccp_sink *sink = &history->sink;
	struct ccp_tally *tally = o->job->tally;
	const struct ccp_findings f = findings_of(o, measure);
	const bool ok =
		ccp_sink_print(sink, err, "%" PRId64 ",%" PRId64 ",%.17g,%.17g,%.6f,%" PRId64 ",%zu,%zu,",
	                   o->job->frame->step, tally->iterations + iteration, f.residual, f.objective,
	                   since - tally->started, tally->products + products, f.active, f.changes) &&
		ccp_sink_print(sink, err, "%.9g,%.9g,%.9g,%.9g,", f.mean_gap, f.gap_deviation, f.worst_gap,
	                   f.change) &&
		(history->reference ? ccp_sink_print(sink, err, "%.9g\n", f.error)
	                        : ccp_sink_write(sink, "\n", 1, err));
	tally->started += ccp_seconds() - since;
	return ok;
}

bool ccp_observe_iterate(struct ccp_observer *o, const struct ccp_work *work, int64_t iteration,
                         int64_t products, struct ccp_error *err)
{
	const struct ccp_device *device = o->job->device;
	if (device->module && !device->module->wait(device->state))
		return false;
	const double since = ccp_seconds();
	const struct ccp_measure measure = work->backend->measure(work->device, work->now);
	if (o->job->purpose != CCP_FOR_POSITIONS) {
		if (!work->backend->peek(work->device, work->now, o->impulse))
			return CCP_FAIL_MEMORY(err);
		take_impulses(o, o->impulse);
	}
	return put_row(o, &measure, iteration, products, since, err);
}

bool ccp_observe_solution(struct ccp_observer *o, const struct ccp_solution *solution,
                          int64_t iteration, int64_t products, struct ccp_error *err)
{
	if (!o->job->history)
		return true;
	const double since = ccp_seconds();
	return (o->job->purpose == CCP_FOR_POSITIONS || fetch_impulses(o, solution->impulse, err)) &&
	       put_row(o, &solution->measure, iteration, products, since, err);
}

bool ccp_observe_cut_bounce(const struct ccp_job *job, const vec3 *impulse, double residual,
                            struct ccp_error *err)
{
	struct ccp_observer o;
	job->tally->worst_residual = residual;
	const bool ok = ccp_observer_open(&o, job, NULL, impulse, err) &&
	                (!job->history || put_row(&o, NULL, 0, 0, ccp_seconds(), err));
	ccp_observer_close(&o);
	return ok;
}
