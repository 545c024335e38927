#include "frame/views.h"

static bool has_row(const struct ccp_joints *joints, size_t j, int role)
{
	const int coordinate = role % CCP_COORDINATES;
	const struct ccp_freedom *f = &joints->freedom[j][coordinate];
	const int type = joints->type[j];
	switch (role / CCP_COORDINATES) {
	case CCP_LIMITING:
		return ccp_has_limits(f);
	case CCP_SPRINGING:
		return f->stiffness > 0 || f->damping > 0;
	default:
		if (joints->motor[j][coordinate].kind != CCP_NO_MOTOR)
			return true;
		if (type == CCP_DISTANCE)
			return coordinate == CCP_SLIDE && !ccp_has_limits(f);
		return type != CCP_SPRING && !(type == CCP_SPHERICAL && coordinate == CCP_TURN);
	}
}

/* Only counts them if `rows` is NULL. */
static size_t list_rows(const struct ccp_joints *joints, const struct ccp_joint_rows *rows)
{
	size_t count = 0;
	for (size_t j = 0; j < joints->count; j++) {
		for (int role = 0; role < CCP_ROW_KINDS * CCP_COORDINATES; role++) {
			if (!has_row(joints, j, role))
				continue;
			if (rows) {
				rows->joint[count] = (int32_t)j;
				rows->role[count] = role;
				rows->impulse[count] = vec_of(0, 0, 0);
			}
			count++;
		}
	}
	return count;
}

bool ccp_joint_rows_make(struct ccp_frame *frame, struct ccp_error *err)
{
	const struct ccp_joints joints = ccp_view_of(frame).joints;
	if (!ccp_table_create(frame, CCP_JOINT_ROWS, list_rows(&joints, NULL), err))
		return false;
	const struct ccp_joint_rows rows = ccp_view_of(frame).joint_rows;
	list_rows(&joints, &rows);
	return true;
}

bool ccp_joint_rows_match(const struct ccp_joints *joints, const struct ccp_joint_rows *rows)
{
	if (list_rows(joints, NULL) != rows->count)
		return false;
	int64_t last = -1;
	for (size_t k = 0; k < rows->count; k++) {
		const int64_t place =
			(int64_t)rows->joint[k] * CCP_ROW_KINDS * CCP_COORDINATES + rows->role[k];
		if ((size_t)rows->joint[k] >= joints->count ||
		    (uint32_t)rows->role[k] >= CCP_ROW_KINDS * CCP_COORDINATES || place <= last ||
		    !has_row(joints, (size_t)rows->joint[k], rows->role[k]))
			return false;
		last = place;
	}
	return true;
}
