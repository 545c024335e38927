/* The tables of frame/joints.h: every reference is in range. */
#include "frame/check.h"
#include "frame/views.h"

static bool names_function(const struct ccp_frame *frame, int32_t function)
{
	return function == CCP_NO_FUNCTION || (size_t)function < ccp_rows_present(frame, CCP_FUNCTIONS);
}

/* For a column that holds only functions. */
static bool check_functions(const struct ccp_frame *frame, enum ccp_field field,
                            enum ccp_table_id table, struct ccp_error *err)
{
	const struct ccp_column *column = ccp_field_column(frame, field);
	for (size_t k = 0; column && k < ccp_rows(frame, table) * column->width; k++)
		if (!names_function(frame, ((const int32_t *)column->data)[k]))
			return ccp_refuse_cell(frame, field, k / column->width, "names no function", err);
	return true;
}

static bool joint_is_sound(const struct ccp_frame *frame, const struct ccp_joints *joints, size_t j)
{
	bool sound = (uint32_t)joints->type[j] < CCP_JOINT_TYPES &&
	             (size_t)joints->name[j] < ccp_rows_present(frame, CCP_NAMES) &&
	             fabs(quat_norm_squared(joints->axes_a[j]) - 1) <= CCP_UNIT_TOLERANCE &&
	             fabs(quat_norm_squared(joints->axes_b[j]) - 1) <= CCP_UNIT_TOLERANCE;
	for (int k = 0; k < CCP_COORDINATES; k++) {
		const struct ccp_freedom *f = &joints->freedom[j][k];
		sound = sound && f->lower <= f->upper && f->most_effort >= 0 && f->stiffness >= 0 &&
		        f->damping >= 0 && (uint32_t)joints->motor[j][k].kind < CCP_MOTOR_KINDS &&
		        names_function(frame, joints->motor[j][k].function);
	}
	return sound;
}

static bool check_joints(const struct ccp_frame *frame, const struct ccp_view *v,
                         struct ccp_error *err)
{
	if (v->joints.count != ccp_rows_present(frame, CCP_JOINTS) ||
	    v->joint_rows.count != ccp_rows_present(frame, CCP_JOINT_ROWS))
		return CCP_FAIL(err, "tables joints and joint_rows have rows but no columns");
	for (size_t j = 0; j < v->joints.count; j++)
		if (!joint_is_sound(frame, &v->joints, j))
			return CCP_FAIL(err, "row %zu of table joints describes no joint", j);
	if (!ccp_joint_rows_match(&v->joints, &v->joint_rows))
		return CCP_FAIL(err, "table joint_rows does not have the rows that the joints need");
	for (size_t row = 0; v->joint_rows.coupling && row < v->joint_rows.count; row++) {
		const struct ccp_coupling *c = &v->joint_rows.coupling[row];
		if (c->turning < 0 || c->cap < 0 || c->lower > c->upper || c->softness < 0)
			return ccp_refuse_cell(frame, CCP_JOINT_ROW_COUPLING, row, "is out of range", err);
	}
	return true;
}

bool ccp_check_machinery(const struct ccp_frame *frame, struct ccp_error *err)
{
	const struct ccp_view v = ccp_view_of(frame);
	const int32_t *text = ccp_get(frame, CCP_FUNCTION_TEXT);
	for (size_t f = 0; text && f < ccp_rows(frame, CCP_FUNCTIONS); f++)
		if ((size_t)text[f] >= ccp_rows_present(frame, CCP_NAMES))
			return ccp_refuse_cell(frame, CCP_FUNCTION_TEXT, f, "is out of range", err);
	for (size_t i = 0; v.bodies.load_row && i < v.bodies.count; i++)
		if (v.bodies.load_row[i] != -1 &&
		    (size_t)v.bodies.load_row[i] >= ccp_rows_present(frame, CCP_LOADS))
			return ccp_refuse_cell(frame, CCP_BODY_LOAD_ROW, i, "is out of range", err);
	const int driven = !!v.walls.drive + !!v.walls.velocity + !!v.walls.spin + !!v.walls.conveyor;
	if (driven % 4)
		return CCP_FAIL(err,
		                "the walls' drive, velocity, angular_velocity and conveyor go together");
	return check_functions(frame, CCP_WALL_DRIVE, CCP_WALLS, err) &&
	       check_functions(frame, CCP_LOAD_FORCE, CCP_LOADS, err) &&
	       check_functions(frame, CCP_LOAD_TORQUE, CCP_LOADS, err) && check_joints(frame, &v, err);
}
