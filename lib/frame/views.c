#include "frame/views.h"

#include "frame/schema.h"

#include <stdlib.h>
#include <string.h>

struct ccp_world ccp_world_of(const struct ccp_frame *frame)
{
	static const struct ccp_cell_sides none;
	const struct ccp_cell_sides *sides = ccp_get(frame, CCP_WORLD_PERIODIC);
	return (struct ccp_world){
		.time_step = *(double *)ccp_get(frame, CCP_WORLD_TIME_STEP),
		.impulse_step = *(double *)ccp_get(frame, CCP_WORLD_IMPULSE_STEP),
		.gravity = *(vec3 *)ccp_get(frame, CCP_WORLD_GRAVITY),
		.period = period_of(sides ? *sides : none),
	};
}

static struct ccp_bodies bodies_over(const struct ccp_frame *frame, void *const *c)
{
	return (struct ccp_bodies){
		.count = ccp_rows(frame, CCP_BODIES),
		.id = c[CCP_BODY_ID],
		.name = c[CCP_BODY_NAME],
		.material = c[CCP_BODY_MATERIAL],
		.radius = c[CCP_BODY_RADIUS],
		.mass = c[CCP_BODY_MASS],
		.position = c[CCP_BODY_POSITION],
		.velocity = c[CCP_BODY_VELOCITY],
		.spin = c[CCP_BODY_SPIN],
		.orientation = c[CCP_BODY_ORIENTATION],
		.shape_row = c[CCP_BODY_SHAPE_ROW],
		.load_row = c[CCP_BODY_LOAD_ROW],
		.steadying = c[CCP_BODY_STEADYING],
		.extra_velocity = c[CCP_BODY_EXTRA_VELOCITY],
		.extra_spin = c[CCP_BODY_EXTRA_SPIN],
		.start_velocity = c[CCP_BODY_START_VELOCITY],
		.start_spin = c[CCP_BODY_START_SPIN],
		.correction = c[CCP_BODY_CORRECTION],
		.turn = c[CCP_BODY_TURN],
		.entry_time = c[CCP_BODY_ENTRY_TIME],
		.entry_position = c[CCP_BODY_ENTRY_POSITION],
	};
}

static struct ccp_walls walls_over(const struct ccp_frame *frame, void *const *c)
{
	return (struct ccp_walls){
		.count = ccp_rows(frame, CCP_WALLS),
		.id = c[CCP_WALL_ID],
		.name = c[CCP_WALL_NAME],
		.material = c[CCP_WALL_MATERIAL],
		.shape = c[CCP_WALL_SHAPE],
		.size = c[CCP_WALL_SIZE],
		.position = c[CCP_WALL_POSITION],
		.orientation = c[CCP_WALL_ORIENTATION],
		.shape_row = c[CCP_WALL_SHAPE_ROW],
		.until = c[CCP_WALL_UNTIL],
		.drive = c[CCP_WALL_DRIVE],
		.velocity = c[CCP_WALL_VELOCITY],
		.spin = c[CCP_WALL_SPIN],
		.conveyor = c[CCP_WALL_CONVEYOR],
	};
}

static struct ccp_contacts contacts_over(const struct ccp_frame *frame, void *const *c)
{
	return (struct ccp_contacts){
		.count = ccp_rows(frame, CCP_CONTACTS),
		.a = c[CCP_CONTACT_A],
		.b = c[CCP_CONTACT_B],
		.feature = c[CCP_CONTACT_FEATURE],
		.point = c[CCP_CONTACT_POINT],
		.normal = c[CCP_CONTACT_NORMAL],
		.impulse = c[CCP_CONTACT_IMPULSE],
		.r = c[CCP_CONTACT_R],
		.gap = c[CCP_CONTACT_GAP],
		.friction = c[CCP_CONTACT_FRICTION],
		.arm = c[CCP_CONTACT_ARM],
		.moment = c[CCP_CONTACT_MOMENT],
		.pull = c[CCP_CONTACT_PULL],
		.restitution = c[CCP_CONTACT_RESTITUTION],
		.post_r = c[CCP_CONTACT_POST_R],
		.resistance = c[CCP_CONTACT_RESISTANCE],
		.rows = c[CCP_CONTACT_ROWS],
	};
}

static struct ccp_materials materials_over(const struct ccp_frame *frame, void *const *c)
{
	return (struct ccp_materials){
		.pairs = ccp_rows(frame, CCP_PAIRS),
		.friction = c[CCP_MATERIAL_FRICTION],
		.restitution = c[CCP_MATERIAL_RESTITUTION],
		.rolling = c[CCP_MATERIAL_ROLLING],
		.spinning = c[CCP_MATERIAL_SPINNING],
		.cohesion = c[CCP_MATERIAL_COHESION],
		.paired = c[CCP_PAIR_MATERIALS],
		.pair_surface = c[CCP_PAIR_SURFACE],
	};
}

static struct ccp_shapes shapes_over(void *const *c)
{
	return (struct ccp_shapes){
		.parts = c[CCP_SHAPE_PARTS],
		.triangles = c[CCP_SHAPE_TRIANGLES],
		.radius = c[CCP_SHAPE_RADIUS],
		.volume = c[CCP_SHAPE_VOLUME],
		.inertia = c[CCP_SHAPE_INERTIA],
		.axes = c[CCP_SHAPE_AXES],
		.part.kind = c[CCP_PART_KIND],
		.part.size = c[CCP_PART_SIZE],
		.part.radius = c[CCP_PART_RADIUS],
		.part.position = c[CCP_PART_POSITION],
		.part.orientation = c[CCP_PART_ORIENTATION],
		.part.vertices = c[CCP_PART_VERTICES],
		.part.faces = c[CCP_PART_FACES],
		.part.node = c[CCP_PART_NODE],
		.vertex = c[CCP_VERTEX_POSITION],
		.plane = c[CCP_FACE_PLANE],
		.corners = c[CCP_FACE_CORNERS],
		.corner = c[CCP_CORNER_VERTEX],
		.triangle = c[CCP_TRIANGLE_VERTICES],
		.shell = c[CCP_TRIANGLE_SHELL],
		.triangle_node = c[CCP_TRIANGLE_NODE],
	};
}

static struct ccp_joints joints_over(const struct ccp_frame *frame, void *const *c)
{
	return (struct ccp_joints){
		.count = ccp_rows(frame, CCP_JOINTS),
		.name = c[CCP_JOINT_NAME],
		.type = c[CCP_JOINT_TYPE],
		.collides = c[CCP_JOINT_COLLIDES],
		.a = c[CCP_JOINT_A],
		.b = c[CCP_JOINT_B],
		.anchor_a = c[CCP_JOINT_ANCHOR_A],
		.anchor_b = c[CCP_JOINT_ANCHOR_B],
		.axes_a = c[CCP_JOINT_AXES_A],
		.axes_b = c[CCP_JOINT_AXES_B],
		.freedom = c[CCP_JOINT_FREEDOM],
		.motor = c[CCP_JOINT_MOTOR],
		.angle = c[CCP_JOINT_ANGLE],
		.ends = c[CCP_JOINT_ENDS],
	};
}

static struct ccp_joint_rows joint_rows_over(const struct ccp_frame *frame, void *const *c)
{
	return (struct ccp_joint_rows){
		.count = ccp_rows(frame, CCP_JOINT_ROWS),
		.joint = c[CCP_JOINT_ROW_JOINT],
		.role = c[CCP_JOINT_ROW_ROLE],
		.impulse = c[CCP_JOINT_ROW_IMPULSE],
		.normal = c[CCP_JOINT_ROW_NORMAL],
		.r = c[CCP_JOINT_ROW_R],
		.coupling = c[CCP_JOINT_ROW_COUPLING],
	};
}

static struct ccp_loads loads_over(const struct ccp_frame *frame, void *const *c)
{
	return (struct ccp_loads){
		.count = ccp_rows(frame, CCP_LOADS),
		.force = c[CCP_LOAD_FORCE],
		.torque = c[CCP_LOAD_TORQUE],
		.point = c[CCP_LOAD_POINT],
	};
}

struct ccp_view ccp_view_over(const struct ccp_frame *frame, void *const columns[CCP_FIELDS])
{
	return (struct ccp_view){
		ccp_world_of(frame),           bodies_over(frame, columns),     walls_over(frame, columns),
		contacts_over(frame, columns), materials_over(frame, columns),  shapes_over(columns),
		joints_over(frame, columns),   joint_rows_over(frame, columns), loads_over(frame, columns),
		columns[CCP_FUNCTION_SAMPLES]};
}

struct columns {
	void *of[CCP_FIELDS];
};

/* CCP_KNOWN_TABLES stands for every table. */
static struct columns columns_of(const struct ccp_frame *frame, enum ccp_table_id table)
{
	struct columns columns = {0};
	for (enum ccp_field field = 0; field < CCP_FIELDS; field++)
		if ((table == CCP_KNOWN_TABLES || ccp_fields[field].table == table) &&
		    frame->tables[ccp_fields[field].table].count)
			columns.of[field] = ccp_get(frame, field);
	return columns;
}

struct ccp_bodies ccp_bodies_of(const struct ccp_frame *frame)
{
	const struct columns columns = columns_of(frame, CCP_BODIES);
	return bodies_over(frame, columns.of);
}

struct ccp_walls ccp_walls_of(const struct ccp_frame *frame)
{
	const struct columns columns = columns_of(frame, CCP_WALLS);
	return walls_over(frame, columns.of);
}

struct ccp_contacts ccp_contacts_of(const struct ccp_frame *frame)
{
	const struct columns columns = columns_of(frame, CCP_CONTACTS);
	return contacts_over(frame, columns.of);
}

struct ccp_view ccp_view_of(const struct ccp_frame *frame)
{
	const struct columns columns = columns_of(frame, CCP_KNOWN_TABLES);
	return ccp_view_over(frame, columns.of);
}

bool ccp_outcome_of(const struct ccp_frame *frame, struct ccp_outcome *outcome)
{
	if (ccp_rows(frame, CCP_OUTCOME) == 0)
		return false;
	const int32_t *shortfall = ccp_get(frame, CCP_OUTCOME_SHORTFALL);
	const int32_t *joint = ccp_get(frame, CCP_OUTCOME_JOINT);
	*outcome = (struct ccp_outcome){
		.joint = joint ? *joint : -1,
		.iterations = *(int64_t *)ccp_get(frame, CCP_OUTCOME_ITERATIONS),
		.residual = *(double *)ccp_get(frame, CCP_OUTCOME_RESIDUAL),
		.objective = *(double *)ccp_get(frame, CCP_OUTCOME_OBJECTIVE),
		.converged = *(int32_t *)ccp_get(frame, CCP_OUTCOME_CONVERGED) != 0,
		.shortfall = shortfall ? (enum ccp_shortfall)(*shortfall) : CCP_OUT_OF_ITERATIONS,
	};
	return true;
}

static bool add_number(struct ccp_frame *frame, enum ccp_field field, int32_t value,
                       struct ccp_error *err)
{
	int32_t *cell = ccp_add(frame, field, err);
	if (cell)
		*cell = value;
	return cell != NULL;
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
	free(ccp_release(frame, CCP_OUTCOME_JOINT));
	return outcome->converged ||
	       (add_number(frame, CCP_OUTCOME_SHORTFALL, (int32_t)outcome->shortfall, err) &&
	        (outcome->shortfall != CCP_CONTRADICTED ||
	         add_number(frame, CCP_OUTCOME_JOINT, outcome->joint, err)));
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

bool ccp_table_extend(struct ccp_frame *frame, enum ccp_table_id table, size_t more,
                      struct ccp_error *err)
{
	return (frame->tables[table].count || ccp_table_create(frame, table, 0, err)) &&
	       ccp_table_grow(&frame->tables[table], more, err);
}

static bool carry_column(const struct ccp_column *from, const uint32_t *origins,
                         struct ccp_table *table, struct ccp_error *err)
{
	const struct ccp_column *to = ccp_column_add(table, from->name, from->type, from->width, err);
	if (!to)
		return false;
	const size_t size = ccp_cell_size(from);
	memset(to->data, 0, table->rows * size);
	for (size_t row = 0; row < table->rows; row++)
		if (origins[row] != UINT32_MAX)
			memcpy((char *)to->data + row * size, (char *)from->data + origins[row] * size, size);
	return true;
}

bool ccp_contacts_renew(struct ccp_frame *frame, size_t rows, const uint32_t *origins,
                        struct ccp_error *err)
{
	struct ccp_table users = ccp_take_user_columns(frame, CCP_CONTACTS);
	bool ok = ccp_table_create(frame, CCP_CONTACTS, rows, err);
	for (size_t i = 0; ok && i < users.count; i++)
		ok = carry_column(&users.columns[i], origins, &frame->tables[CCP_CONTACTS], err);
	ccp_table_reset(&users, 0);
	return ok;
}
