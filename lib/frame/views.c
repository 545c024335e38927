#include "frame/views.h"

#include "frame/schema.h"

#include <stdlib.h>

struct ccp_world ccp_world_of(const struct ccp_frame *frame)
{
	return (struct ccp_world){
		.time_step = *(double *)ccp_get(frame, CCP_WORLD_TIME_STEP),
		.impulse_step = *(double *)ccp_get(frame, CCP_WORLD_IMPULSE_STEP),
		.gravity = *(vec3 *)ccp_get(frame, CCP_WORLD_GRAVITY),
	};
}

struct ccp_bodies ccp_bodies_of(const struct ccp_frame *frame)
{
	return (struct ccp_bodies){
		.count = ccp_rows(frame, CCP_BODIES),
		.id = ccp_get(frame, CCP_BODY_ID),
		.name = ccp_get(frame, CCP_BODY_NAME),
		.material = ccp_get(frame, CCP_BODY_MATERIAL),
		.radius = ccp_get(frame, CCP_BODY_RADIUS),
		.mass = ccp_get(frame, CCP_BODY_MASS),
		.position = ccp_get(frame, CCP_BODY_POSITION),
		.velocity = ccp_get(frame, CCP_BODY_VELOCITY),
		.spin = ccp_get(frame, CCP_BODY_SPIN),
		.orientation = ccp_get(frame, CCP_BODY_ORIENTATION),
		.shape = ccp_get(frame, CCP_BODY_SHAPE),
		.size = ccp_get(frame, CCP_BODY_SIZE),
	};
}

struct ccp_walls ccp_walls_of(const struct ccp_frame *frame)
{
	return (struct ccp_walls){
		.count = ccp_rows(frame, CCP_WALLS),
		.id = ccp_get(frame, CCP_WALL_ID),
		.name = ccp_get(frame, CCP_WALL_NAME),
		.material = ccp_get(frame, CCP_WALL_MATERIAL),
		.shape = ccp_get(frame, CCP_WALL_SHAPE),
		.size = ccp_get(frame, CCP_WALL_SIZE),
		.position = ccp_get(frame, CCP_WALL_POSITION),
		.orientation = ccp_get(frame, CCP_WALL_ORIENTATION),
	};
}

struct ccp_contacts ccp_contacts_of(const struct ccp_frame *frame)
{
	return (struct ccp_contacts){
		.count = ccp_rows(frame, CCP_CONTACTS),
		.a = ccp_get(frame, CCP_CONTACT_A),
		.b = ccp_get(frame, CCP_CONTACT_B),
		.feature = ccp_get(frame, CCP_CONTACT_FEATURE),
		.point = ccp_get(frame, CCP_CONTACT_POINT),
		.normal = ccp_get(frame, CCP_CONTACT_NORMAL),
		.impulse = ccp_get(frame, CCP_CONTACT_IMPULSE),
		.r = ccp_get(frame, CCP_CONTACT_R),
		.gap = ccp_get(frame, CCP_CONTACT_GAP),
		.friction = ccp_get(frame, CCP_CONTACT_FRICTION),
		.arm = ccp_get(frame, CCP_CONTACT_ARM),
	};
}

bool ccp_outcome_of(const struct ccp_frame *frame, struct ccp_outcome *outcome)
{
	if (ccp_rows(frame, CCP_OUTCOME) == 0)
		return false;
	const int32_t *shortfall = ccp_get(frame, CCP_OUTCOME_SHORTFALL);
	*outcome = (struct ccp_outcome){
		.iterations = *(int64_t *)ccp_get(frame, CCP_OUTCOME_ITERATIONS),
		.residual = *(double *)ccp_get(frame, CCP_OUTCOME_RESIDUAL),
		.objective = *(double *)ccp_get(frame, CCP_OUTCOME_OBJECTIVE),
		.converged = *(int32_t *)ccp_get(frame, CCP_OUTCOME_CONVERGED) != 0,
		.shortfall = shortfall ? (enum ccp_shortfall)(*shortfall) : CCP_OUT_OF_ITERATIONS,
	};
	return true;
}

bool ccp_outcome_record(struct ccp_frame *frame, const struct ccp_outcome *outcome,
                        struct ccp_error *err)
{
	/* A user's columns in this table are kept. */
	if (ccp_rows(frame, CCP_OUTCOME) == 0 && !ccp_table_create(frame, CCP_OUTCOME, 1, err))
		return false;
	*(int64_t *)ccp_get(frame, CCP_OUTCOME_ITERATIONS) = outcome->iterations;
	*(double *)ccp_get(frame, CCP_OUTCOME_RESIDUAL) = outcome->residual;
	*(double *)ccp_get(frame, CCP_OUTCOME_OBJECTIVE) = outcome->objective;
	*(int32_t *)ccp_get(frame, CCP_OUTCOME_CONVERGED) = outcome->converged;
	free(ccp_release(frame, CCP_OUTCOME_SHORTFALL));
	if (outcome->converged)
		return true;
	int32_t *shortfall = ccp_add(frame, CCP_OUTCOME_SHORTFALL, err);
	if (shortfall)
		*shortfall = (int32_t)outcome->shortfall;
	return shortfall != NULL;
}

struct ccp_table ccp_take_user_columns(struct ccp_frame *frame, enum ccp_table_id table)
{
	for (enum ccp_field field = 0; field < CCP_FIELDS; field++)
		if (ccp_fields[field].table == table)
			free(ccp_release(frame, field));
	const struct ccp_table rest = frame->tables[table];
	frame->tables[table] = (struct ccp_table){0};
	return rest;
}

bool ccp_table_create(struct ccp_frame *frame, enum ccp_table_id table, size_t rows,
                      struct ccp_error *err)
{
	if (rows > CCP_MOST_ROWS)
		return CCP_FAIL(err, "%zu %s are more than one process can hold (%zu)", rows,
		                ccp_table_names[table], CCP_MOST_ROWS);
	ccp_table_start(frame, table, rows);
	for (enum ccp_field field = 0; field < CCP_FIELDS; field++) {
		const struct ccp_field_info *info = &ccp_fields[field];
		if (info->table == table && info->since == CCP_AT_START && !info->optional &&
		    info->type != CCP_TEXT && !ccp_add(frame, field, err))
			return false;
	}
	return true;
}
