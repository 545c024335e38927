#include "formats/tables.h"

#include "base/memory.h"
#include "formats/headings.h"
#include "formats/surface.h"
#include "frame/flow.h"
#include "frame/ids.h"
#include "frame/order.h"
#include "frame/wall_loads.h"
#include "physics/joint.h"

#include <stdlib.h>

static const char *const *const headings[CCP_KNOWN_TABLES] = {
	[CCP_CONTACTS] = (const char *const[]){"step", "time", "a", "b", "x", "y", "z", "nx", "ny",
                                           "nz", "gap", "fx", "fy", "fz", NULL},
	[CCP_WALLS] =
		(const char *const[]){"step", "time", "name", "fx", "fy", "fz", "tx", "ty", "tz", NULL},
	[CCP_JOINTS] =
		(const char *const[]){"step", "time", "name", "a", "b", "x", "y", "z", "fx", "fy", "fz",
                              "tx", "ty", "tz", "slide", "turn", "error", "angle_error", NULL},
};

static const enum ccp_body_column body_columns[] = {
	CCP_CSV_STEP, CCP_CSV_TIME, CCP_CSV_ID, CCP_CSV_NAME, CCP_CSV_X,
	CCP_CSV_QW,   CCP_CSV_VX,   CCP_CSV_WX, CCP_CSV_MASS, CCP_CSV_RADIUS};

static void put_headings(struct ccp_row *row, enum ccp_body_column first)
{
	for (unsigned part = 0; part < ccp_parts_of(first); part++)
		ccp_row_text(row, ccp_heading_of(first + part, CCP_IN_CSV));
}

/* Those of a later frame may come from an inlet. */
static bool has_shapes(const struct ccp_frame *frame)
{
	const struct ccp_view v = ccp_view_of(frame);
	const struct ccp_inlets inlets = ccp_inlets_of(frame);
	bool any = false;
	for (size_t i = 0; i < v.bodies.count; i++)
		any |= !ccp_is_sphere(&v.bodies, i);
	for (size_t k = 0; k < inlets.count; k++)
		any |= inlets.shape_row[k] >= 0;
	return any;
}

static void put_clock(struct ccp_row *row, const struct ccp_frame *frame)
{
	ccp_row_integer(row, frame->step);
	ccp_row_real(row, frame->time);
}

/* Rows lie in the order of space, not of ids, so each body is a cache miss in every column. */
CCP_INLINE void prefetch_body(const struct ccp_bodies *bodies, size_t body)
{
	const void *const cells[] = {bodies->name + body,        bodies->position + body,
	                             bodies->orientation + body, bodies->velocity + body,
	                             bodies->spin + body,        bodies->mass + body,
	                             bodies->radius + body};
	for (size_t i = 0; i < CCP_COUNT(cells); i++)
		__builtin_prefetch(cells[i]);
}

static bool put_bodies(struct ccp_row *row, const struct ccp_frame *frame,
                       const struct ccp_key *keys, struct ccp_csv_table *csv)
{
	const struct ccp_view v = ccp_view_of(frame);
	const struct ccp_bodies bodies = v.bodies;
	struct ccp_user_columns *user = &csv->user;
	struct ccp_extents extents = {0};
	ccp_user_columns_bind(user, frame);
	for (size_t k = 0; k < bodies.count; k++) {
		const size_t body = keys[k].row;
		const quat q = bodies.orientation[body];
		prefetch_body(&bodies, keys[(k + 1) % bodies.count].row);
		put_clock(row, frame);
		ccp_row_integer(row, keys[k].a);
		ccp_row_text(row, ccp_name(frame, bodies.name[body]));
		ccp_row_vector(row, bodies.position[body]);
		ccp_row_real(row, q.w);
		ccp_row_vector(row, vec_of(q.x, q.y, q.z));
		ccp_row_vector(row, bodies.velocity[body]);
		ccp_row_vector(row, bodies.spin[body]);
		ccp_row_real(row, bodies.mass[body]);
		/* With a radius alone it would pass for a sphere. */
		const bool has_radius = csv->has_shapes || ccp_is_sphere(&bodies, body);
		csv->lost_shapes |= !has_radius;
		if (has_radius)
			ccp_row_real(row, bodies.radius[body]);
		else
			ccp_row_text(row, "");
		ccp_user_columns_put(user, body, row);
		if (csv->has_shapes) {
			ccp_row_vector(row, vec_scale(ccp_body_half_extents(&v, body, &extents), 2));
			ccp_row_real(row, ccp_body_volume(&v, body));
		}
		if (!ccp_row_end(row))
			return false;
	}
	return true;
}

static bool put_contacts(struct ccp_row *row, const struct ccp_frame *frame,
                         const struct ccp_key *keys)
{
	const struct ccp_contacts contacts = ccp_contacts_of(frame);
	const double step = ccp_world_of(frame).impulse_step;
	for (size_t k = 0; k < contacts.count; k++) {
		const struct ccp_keyed_contact contact = ccp_contact_by_key(&contacts, &keys[k], step);
		put_clock(row, frame);
		ccp_row_integer(row, keys[k].a);
		ccp_row_integer(row, keys[k].b);
		ccp_row_vector(row, contact.point);
		ccp_row_vector(row, contact.normal);
		ccp_row_real(row, contact.gap);
		ccp_row_vector(row, contact.force);
		if (!ccp_row_end(row))
			return false;
	}
	return true;
}

static bool put_walls(struct ccp_row *row, struct ccp_frame *frame, const struct ccp_key *keys)
{
	const struct ccp_walls walls = ccp_walls_of(frame);
	struct ccp_wrench *loads = ccp_wall_loads(frame, NULL, row->err);
	bool ok = loads != NULL;
	for (size_t k = 0; ok && k < walls.count; k++) {
		put_clock(row, frame);
		ccp_row_text(row, ccp_name(frame, walls.name[keys[k].row]));
		ccp_row_vector(row, loads[keys[k].row].force);
		ccp_row_vector(row, loads[keys[k].row].torque);
		ok = ccp_row_end(row);
	}
	free(loads);
	return ok;
}

static void put_joint(struct ccp_row *row, const struct ccp_frame *frame, const struct ccp_view *v,
                      size_t j, struct ccp_wrench load)
{
	const struct joint_pose pose = joint_pose_at(v, j);
	put_clock(row, frame);
	ccp_row_text(row, ccp_name(frame, v->joints.name[j]));
	ccp_row_integer(row, v->joints.a[j]);
	ccp_row_integer(row, v->joints.b[j]);
	ccp_row_vector(row, pose.anchor[1]);
	ccp_row_vector(row, load.force);
	ccp_row_vector(row, load.torque);
	for (int k = 0; k < CCP_COORDINATES; k++)
		ccp_row_real(row, pose.value[k]);
	for (int k = 0; k < CCP_COORDINATES; k++)
		ccp_row_real(row, joint_error(&v->joints, j, &pose, k));
}

static bool put_joints(struct ccp_row *row, struct ccp_frame *frame)
{
	bool ok = ccp_contact_rows(frame, row->err) != NULL;
	const struct ccp_view v = ccp_view_of(frame);
	const struct ccp_joint_rows *rows = &v.joint_rows;
	for (size_t j = 0, k = 0; ok && j < v.joints.count; j++) {
		struct ccp_wrench load = {0};
		for (; k < rows->count && (size_t)rows->joint[k] == j; k++) {
			vec3 *sum = rows->role[k] % CCP_COORDINATES == CCP_TURN ? &load.torque : &load.force;
			*sum = vec_add_scaled(*sum, rows->impulse[k], 1 / v.world.impulse_step);
		}
		put_joint(row, frame, &v, j, load);
		ok = ccp_row_end(row);
	}
	return ok;
}

static bool put_header(struct ccp_row *row, struct ccp_csv_table *csv,
                       const struct ccp_frame *frame)
{
	csv->has_header = true;
	if (csv->table != CCP_BODIES) {
		ccp_row_texts(row, headings[csv->table]);
		return ccp_row_end(row);
	}
	for (size_t i = 0; i < CCP_COUNT(body_columns); i++)
		put_headings(row, body_columns[i]);
	if (!ccp_user_columns_start(&csv->user, frame, row))
		return false;
	csv->has_shapes = has_shapes(frame);
	if (csv->has_shapes) {
		put_headings(row, CCP_CSV_EXTENT_X);
		put_headings(row, CCP_CSV_VOLUME);
	}
	return ccp_row_end(row);
}

static bool put_rows(struct ccp_row *row, struct ccp_csv_table *csv, struct ccp_frame *frame,
                     const struct ccp_key *keys)
{
	switch (csv->table) {
	case CCP_CONTACTS:
		return put_contacts(row, frame, keys);
	case CCP_WALLS:
		return put_walls(row, frame, keys);
	default:
		return put_bodies(row, frame, keys, csv);
	}
}

bool ccp_csv_table_write(struct ccp_csv_table *csv, struct ccp_frame *frame, struct ccp_sink *sink,
                         struct ccp_error *err)
{
	if (ccp_is_imported(frame))
		return CCP_FAIL(err,
		                "an imported problem has no bodies or geometry: use --to fclib or mtx");
	struct ccp_row row = {.sink = sink, .err = err};
	if (csv->table == CCP_JOINTS)
		return (csv->has_header || put_header(&row, csv, frame)) && put_joints(&row, frame);
	struct ccp_key *keys = ccp_keys_in_order(frame, csv->table, err);
	const bool ok = keys && (csv->has_header || put_header(&row, csv, frame)) &&
	                put_rows(&row, csv, frame, keys);
	free(keys);
	return ok;
}

void ccp_csv_table_free(struct ccp_csv_table *csv)
{
	ccp_user_columns_free(&csv->user);
}
