#include "backend/cpu/border.h"

#include <string.h>

enum { AT_RIM = 4 };

void ccp_border_open(struct ccp_border *border, const struct ccp_layout *layout, int iterates,
                     size_t real_size, struct ccp_pool *pool)
{
	const struct ccp_team *team = layout->problem->team;
	const struct ccp_schedule *s = &layout->schedule;
	*border = (struct ccp_border){.awaited = -1, .real_size = real_size};
	if (!team)
		return;
	for (int k = 0; k < iterates; k++)
		border->agreed[k] = ccp_pool_take_zeroed(pool, team->shared, sizeof(struct ccp_share));
	border->records = ccp_pool_take(pool, team->shared, sizeof *border->records);
	/* Both lists rise. */
	for (size_t k = 0, h = 0; border->records && k < team->shared; k++) {
		const uint32_t row = team->shared_rows[k];
		while (h < s->hub_count && s->hubs[h].body < row)
			h++;
		border->records[k] = h < s->hub_count && s->hubs[h].body == row
		                         ? (struct ccp_slice){s->hubs[h].first_copy, s->hubs[h].copies}
		                         : (struct ccp_slice){row, 1};
	}
}

static vec3 vector_at(const void *records, size_t real_size, size_t at)
{
	const float *single = (const float *)records + at;
	const double *wide = (const double *)records + at;
	return real_size == sizeof(float)
	           ? vec_of((double)single[0], (double)single[1], (double)single[2])
	           : vec_of(wide[0], wide[1], wide[2]);
}

static void set_vector(void *records, size_t real_size, size_t at, vec3 v)
{
	if (real_size == sizeof(float))
		memcpy((float *)records + at, (float[]){(float)v.x, (float)v.y, (float)v.z},
		       sizeof(float[3]));
	else
		memcpy((double *)records + at, &v, sizeof v);
}

static struct ccp_share motion_at(const void *records, size_t real_size, size_t record)
{
	return (struct ccp_share){vector_at(records, real_size, record * CCP_RECORD),
	                          vector_at(records, real_size, record * CCP_RECORD + AT_RIM)};
}

static void set_motion(void *records, size_t real_size, struct ccp_slice own, struct ccp_share to)
{
	for (size_t record = own.first; record < (size_t)own.first + own.count; record++) {
		set_vector(records, real_size, record * CCP_RECORD, to.linear);
		set_vector(records, real_size, record * CCP_RECORD + AT_RIM, to.angular);
	}
}

void ccp_border_send(struct ccp_border *border, const struct ccp_layout *layout, int iterate)
{
	struct ccp_team *team = layout->problem->team;
	if (!team)
		return;
	for (size_t k = 0; k < team->shared; k++)
		team->values[k] = motion_at(layout->iterates[iterate].records, border->real_size,
		                            border->records[k].first);
	ccp_team_start_mean(team);
	border->awaited = iterate;
}

void ccp_border_settle(struct ccp_border *border, const struct ccp_layout *layout)
{
	struct ccp_team *team = layout->problem->team;
	if (!team || border->awaited < 0)
		return;
	team->finish_sum(team);
	for (size_t k = 0; k < team->shared; k++) {
		border->agreed[border->awaited][k] = team->values[k];
		set_motion(layout->iterates[border->awaited].records, border->real_size, border->records[k],
		           team->values[k]);
	}
	border->awaited = -1;
}

void ccp_border_enter(struct ccp_border *border, const struct ccp_layout *layout,
                      const struct ccp_update *update)
{
	const struct ccp_team *team = layout->problem->team;
	ccp_border_settle(border, layout);
	for (size_t k = 0; team && k < team->shared; k++) {
		const struct ccp_share x = border->agreed[update->from][k];
		const struct ccp_share w = border->agreed[update->behind][k];
		const struct ccp_share y = {
			vec_add_scaled(x.linear, vec_sub(x.linear, w.linear), update->momentum),
			vec_add_scaled(x.angular, vec_sub(x.angular, w.angular), update->momentum)};
		set_motion(layout->iterates[update->to].records, border->real_size, border->records[k], y);
	}
}

void ccp_border_finish(const struct ccp_layout *layout, double (*records)[CCP_RECORD])
{
	struct ccp_team *team = layout->problem->team;
	if (!team)
		return;
	for (size_t k = 0; k < team->shared; k++)
		team->values[k] = motion_at(records, sizeof(double), team->shared_rows[k]);
	ccp_team_mean(team);
	for (size_t k = 0; k < team->shared; k++)
		set_motion(records, sizeof(double), (struct ccp_slice){team->shared_rows[k], 1},
		           team->values[k]);
}
