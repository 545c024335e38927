#include "backend/clockwork.h"

#include "backend/kernels/moving.h"
#include "base/expression.h"
#include "physics/relative.h"

#include <string.h>

static bool look_up_time(void *time, const char *name, double *value, struct ccp_error *err)
{
	(void)err;
	*value = *(const double *)time;
	return strcmp(name, "t") == 0;
}

static bool sample(const char *text, double start, double h, struct ccp_samples *samples,
                   struct ccp_error *err)
{
	double *values[] = {&samples->start, &samples->middle, &samples->end};
	for (int k = 0; k < 3; k++) {
		double time = start + k * h / 2;
		if (!ccp_evaluate(text, look_up_time, &time, values[k], err)) {
			ccp_error_prefix(err, "the function '%.80s' at t = %g", text, time);
			return false;
		}
	}
	return true;
}

static vec3 rate_of(const struct ccp_view *v, struct ccp_driven shift)
{
	double rate[3];
	for (int k = 0; k < 3; k++)
		rate[k] = (samples_of(v, shift.function[k]).end - samples_of(v, shift.function[k]).start) /
		          v->world.time_step;
	return vec_of(rate[0], rate[1], rate[2]);
}

static void drive_walls(struct ccp_site *site)
{
	const struct ccp_view v = ccp_view_of(site->frame);
	for (size_t w = 0; w < v.walls.count; w++) {
		const struct ccp_drive *drive = &v.walls.drive[w];
		v.walls.velocity[w] = vec_add(driven_at(&v, drive->velocity), rate_of(&v, drive->shift));
		v.walls.spin[w] = driven_at(&v, drive->spin);
		v.walls.conveyor[w] = quat_rotate(v.walls.orientation[w], driven_at(&v, drive->conveyor));
	}
	ccp_site_send(site, CCP_WALL_VELOCITY);
	ccp_site_send(site, CCP_WALL_SPIN);
	ccp_site_send(site, CCP_WALL_CONVEYOR);
}

void ccp_clockwork_sample(struct ccp_site *site)
{
	struct ccp_frame *frame = site->frame;
	const int32_t *text = ccp_get(frame, CCP_FUNCTION_TEXT);
	struct ccp_samples *samples =
		text && ccp_site_ok(site) ? ccp_add(frame, CCP_FUNCTION_SAMPLES, site->err) : NULL;
	const double h = ccp_world_of(frame).time_step;
	for (size_t f = 0; samples && f < ccp_rows(frame, CCP_FUNCTIONS); f++)
		if (!sample(ccp_name(frame, text[f]), frame->time, h, &samples[f], site->err))
			return;
	if (samples)
		ccp_site_send(site, CCP_FUNCTION_SAMPLES);
	if (ccp_get(frame, CCP_WALL_DRIVE) && ccp_site_ok(site))
		drive_walls(site);
}

void ccp_clockwork_move(struct ccp_site *site)
{
	if (!ccp_get(site->frame, CCP_WALL_DRIVE))
		return;
	const struct ccp_walls walls = ccp_walls_of(site->frame);
	const double h = ccp_world_of(site->frame).time_step;
	for (size_t w = 0; w < walls.count; w++) {
		walls.position[w] = vec_add_scaled(walls.position[w], walls.velocity[w], h);
		if (!vec_is_zero(walls.spin[w]))
			walls.orientation[w] = turned_by(walls.orientation[w], vec_scale(walls.spin[w], h));
	}
	ccp_site_send(site, CCP_WALL_POSITION);
	ccp_site_send(site, CCP_WALL_ORIENTATION);
}
