/* Typed pointers into a checked frame's columns. A column that is absent is NULL. */
#pragma once

#include "frame/frame.h"

struct ccp_world {
	double time_step, impulse_step;
	vec3 gravity;
};

struct ccp_bodies {
	size_t count;
	int64_t *id;
	int32_t *name, *material;
	double *radius, *mass;
	vec3 *position, *velocity, *spin;
	quat *orientation;
	int32_t *shape; /* these two are NULL if all are spheres */
	vec3 *size;
};

static inline bool ccp_is_sphere(const struct ccp_bodies *bodies, size_t row)
{
	return !bodies->shape || row >= bodies->count || bodies->shape[row] == CCP_SPHERE;
}

struct ccp_walls {
	size_t count;
	int64_t *id;
	int32_t *name, *material, *shape;
	union ccp_wall_size *size;
	vec3 *position;
	quat *orientation;
};

struct ccp_contacts {
	size_t count;
	int64_t *a, *b;
	int32_t *feature;
	vec3 *point, *normal, *impulse, *r;
	double *gap, *friction, *arm;
};

struct ccp_outcome {
	int64_t iterations;
	double residual, objective;
	bool converged;
	enum ccp_shortfall shortfall;
};

struct ccp_world ccp_world_of(const struct ccp_frame *frame);
struct ccp_bodies ccp_bodies_of(const struct ccp_frame *frame);
struct ccp_walls ccp_walls_of(const struct ccp_frame *frame);
struct ccp_contacts ccp_contacts_of(const struct ccp_frame *frame);

/* False if nothing has been solved yet. */
bool ccp_outcome_of(const struct ccp_frame *frame, struct ccp_outcome *outcome);
bool ccp_outcome_record(struct ccp_frame *frame, const struct ccp_outcome *outcome,
                        struct ccp_error *err);

/* Takes a known table out of the frame, and returns what is left of it without the library's
 * columns. */
struct ccp_table ccp_take_user_columns(struct ccp_frame *frame, enum ccp_table_id table);

/* Restarts a known table with `rows` uninitialised rows of the columns that it must have at the
 * start of a step. Text columns are left to ccp_add_texts. */
bool ccp_table_create(struct ccp_frame *frame, enum ccp_table_id table, size_t rows,
                      struct ccp_error *err);
