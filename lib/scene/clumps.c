/* Clumps (the multi-sphere method) in a file of bodies: the spheres that share a clump's number
 * become one rigid body. Copies of one template, however turned and scaled, share a shape. */
#include "base/block.h"
#include "base/memory.h"
#include "physics/sphere.h"
#include "scene/entry.h"

#include <stdlib.h>
#include <string.h>

/* The spheres of one clump, about the centre of the first. */
struct members {
	struct ccp_body_values *sphere;
	size_t count, capacity;
	size_t row; /* of the first */
	vec3 origin;
	bool same_mass, same_radius, same_density;
};

/* The image of `point` that is nearest to `near`. A box's edges are taken to be as LAMMPS has them,
 * each with a part along one more axis. */
static vec3 nearest_image(const struct ccp_file_box *box, vec3 point, vec3 near)
{
	for (unsigned k = 3; k-- > 0;)
		if (box->periodic >> k & 1 && vec_at(box->edges[k], k) != 0)
			point =
				vec_add_scaled(point, box->edges[k],
			                   round(vec_at(vec_sub(near, point), k) / vec_at(box->edges[k], k)));
	return point;
}

static bool add_member(struct ccp_reading *r, const struct ccp_entry *entry, size_t row,
                       struct members *m)
{
	const struct ccp_body_table *table = &entry->file->reader.table;
	if (!ccp_reserve(&m->sphere, &m->capacity, m->count + 1, sizeof *m->sphere))
		return CCP_FAIL_MEMORY(r->err);
	struct ccp_body_values *v = &m->sphere[m->count];
	*v = ccp_file_values(entry, row);
	if (ccp_finish_values(r, entry, row, true, v) < 0)
		return false;
	if (m->count++ == 0) {
		*m = (struct members){m->sphere, 1, m->capacity, row, v->position, true, true, true};
		v->position = vec_of(0, 0, 0);
		return true;
	}
	v->position = nearest_image(&table->box, vec_sub(v->position, m->origin), v[-1].position);
	m->same_mass &= v->mass == m->sphere->mass;
	m->same_radius &= v->radius == m->sphere->radius;
	m->same_density &= ccp_printed_alike(ccp_body_real(table, row, CCP_CSV_DENSITY),
	                                     ccp_body_real(table, m->row, CCP_CSV_DENSITY));
	/* Without a scene all materials are alike. */
	return !entry->node ||
	       ccp_body_material(r, v->material) == ccp_body_material(r, m->sphere->material) ||
	       CCP_FAIL(r->err, "a clump has one material, but that of line %zu is another",
	                table->lines[m->row]);
}

enum weighing { BY_DENSITY, BY_SPHERE, AS_A_WHOLE, UNCLEAR };

/* LAMMPS gives each sphere its own mass, and LIGGGHTS gives each that of the whole clump. */
static enum weighing weighing_of(const struct ccp_entry *entry, const struct members *m)
{
	const struct ccp_body_table *table = &entry->file->reader.table;
	const double density = ccp_body_real(table, m->row, CCP_CSV_DENSITY);
	if (isnan(ccp_body_real(table, m->row, CCP_CSV_MASS))) {
		if (isnan(density) && entry->values.mass > 0)
			return AS_A_WHOLE;
		return m->same_density ? BY_DENSITY : BY_SPHERE;
	}
	if (!m->same_mass)
		return BY_SPHERE;
	if (!isnan(density)) {
		const bool own =
			ccp_printed_alike(density * sphere_volume(m->sphere->radius), m->sphere->mass);
		return own && (m->same_radius || !m->same_density) ? BY_SPHERE : AS_A_WHOLE;
	}
	if (table->may_be_liggghts)
		return m->same_radius ? UNCLEAR : AS_A_WHOLE;
	return m->same_radius ? BY_SPHERE : UNCLEAR;
}

/* The spheres as so many masses, with `volume` for their sum; as points, unless `solid`. */
static struct ccp_mass sum_masses(const struct members *m, bool solid)
{
	struct ccp_mass sum = {0};
	for (const struct ccp_body_values *s = m->sphere; s < m->sphere + m->count; s++) {
		const double radius = solid ? s->radius : 0;
		struct ccp_mass one = ccp_mass_of_primitive(CCP_SPHERE, vec_of(radius, radius, radius));
		one.volume = s->mass;
		one.centre = s->position;
		ccp_mass_add(&sum, &one);
	}
	return sum;
}

static bool has_vector(const struct ccp_body_table *table, enum ccp_body_column first)
{
	return table->place[first] || table->place[first + 1] || table->place[first + 2];
}

/* The rigid motion that has the spheres' momentum and angular momentum. Where they move as one, it
 * is theirs, whatever their masses. What the file does not give has no say in it. */
static void fit_motion(const struct ccp_body_table *table, const struct members *m, vec3 centre,
                       struct ccp_body_values *body)
{
	const bool moves = has_vector(table, CCP_CSV_VX) || has_vector(table, CCP_CSV_MOMENTUM_X);
	const bool spins =
		has_vector(table, CCP_CSV_WX) || has_vector(table, CCP_CSV_ANGULAR_MOMENTUM_X);
	const struct ccp_mass sum = sum_masses(m, spins);
	vec3 velocity = {0, 0, 0};
	vec3 spin = {0, 0, 0};
	vec3 turning = {0, 0, 0};
	double own = 0;
	for (const struct ccp_body_values *s = m->sphere; s < m->sphere + m->count; s++) {
		const double share = s->mass / sum.volume;
		const double moment = share * SPHERE_INERTIA * s->radius * s->radius;
		velocity = vec_add_scaled(velocity, s->velocity, share);
		spin = vec_add_scaled(spin, s->spin, share);
		turning = vec_add_scaled(turning, vec_cross(vec_sub(s->position, sum.centre), s->velocity),
		                         share);
		turning = vec_add_scaled(turning, s->spin, spins ? moment : 0);
		own += moment;
	}
	if (moves) {
		vec3 moments;
		quat axes;
		ccp_mass_principal(&sum, &moments, &axes);
		spin = quat_rotate(quat_inverse(axes), turning);
		/* Centres on one line do not show a spin about it. */
		for (unsigned k = 0; k < 3; k++)
			spin = vec_with(spin, k,
			                vec_at(moments, k) > CCP_PRINT_ROUNDING * own
			                    ? vec_at(spin, k) / vec_at(moments, k)
			                    : 0);
		spin = quat_rotate(axes, spin);
		velocity = vec_add(velocity, vec_cross(spin, vec_sub(centre, sum.centre)));
	}
	body->velocity = velocity;
	body->spin = spin;
}

/* The first clump of a shape. Two of its spheres, with the first, fix how a copy is turned. */
struct pattern {
	struct ccp_body_values *sphere;
	size_t count, far, aside;
	bool by_sphere;
	int32_t shape_row;
};

/* Weighing a union takes milliseconds, so each clump is compared with the latest patterns. */
enum { REMEMBERED = 256 };

struct patterns {
	struct pattern latest[REMEMBERED];
	size_t made;
};

/* About a unit axis, until `from` and `to` look the same way along it. */
static quat turn_about(vec3 axis, vec3 from, vec3 to)
{
	from = part_across(from, axis);
	const double half = atan2(vec_dot(vec_cross(from, to), axis), vec_dot(from, to)) / 2;
	return (quat){cos(half), sin(half) * axis.x, sin(half) * axis.y, sin(half) * axis.z};
}

static quat turn_of_copy(const struct pattern *p, const struct members *m)
{
	const vec3 from = unit_or(p->sphere[p->far].position, vec_of(1, 0, 0));
	const vec3 to = unit_or(m->sphere[p->far].position, from);
	const vec3 across = unit_or(part_across(vec_cross(from, to), from), any_perpendicular(from));
	const quat swing = turn_about(across, from, to);
	const quat twist = turn_about(to, quat_rotate(swing, p->sphere[p->aside].position),
	                              m->sphere[p->aside].position);
	return quat_normalise(quat_multiply(twist, swing));
}

/* To the six digits that dumps have, unless that is a large part of a sphere. */
static bool is_copy(const struct pattern *p, const struct members *m, bool by_sphere, quat *turn)
{
	if (p->count != m->count || p->by_sphere != by_sphere)
		return false;
	const double digits = 2e-5;
	const double scale = m->sphere->radius / p->sphere->radius;
	*turn = turn_of_copy(p, m);
	for (size_t i = 0; i < m->count; i++) {
		const struct ccp_body_values *own = &m->sphere[i];
		const vec3 at = vec_scale(quat_rotate(*turn, p->sphere[i].position), scale);
		const double slack =
			fmin(digits * (vec_length(m->origin) + vec_length(at)), own->radius / 100);
		const double weight = own->mass / m->sphere->mass * p->sphere->mass / p->sphere[i].mass;
		if (!(vec_length(vec_sub(at, own->position)) <= slack) ||
		    fabs(scale * p->sphere[i].radius / own->radius - 1) > digits ||
		    (by_sphere && fabs(weight - 1) > digits))
			return false;
	}
	return true;
}

static size_t farthest(const struct members *m, vec3 axis)
{
	size_t best = 0;
	for (size_t i = 1; i < m->count; i++)
		if (vec_length(part_across(m->sphere[i].position, axis)) >
		    vec_length(part_across(m->sphere[best].position, axis)))
			best = i;
	return best;
}

/* Spheres with masses of their own keep their centre of mass and their inertia. */
static bool make_pattern(struct ccp_reading *r, const struct members *m, bool by_sphere,
                         struct pattern *p)
{
	struct ccp_shape *shape = ccp_new_shape(r, (struct ccp_shape_source){.key = ""});
	for (size_t i = 0; shape && i < m->count; i++)
		if (!ccp_add_sphere(r, shape, m->sphere[i].position, m->sphere[i].radius))
			return false;
	if (shape && !isnormal(shape->mass.volume * shape->mass.spread[0][0]))
		return CCP_FAIL(r->err, "the size of this clump is out of range");
	free(p->sphere);
	*p = (struct pattern){ccp_alloc(m->count, sizeof *p->sphere), m->count,
	                      farthest(m, vec_of(0, 0, 0)), .by_sphere = by_sphere,
	                      .shape_row = (int32_t)r->shape_count - 1};
	if (!shape || !p->sphere || !ccp_shape_weigh_union(shape))
		return CCP_FAIL_MEMORY(r->err);
	memcpy(p->sphere, m->sphere, m->count * sizeof *p->sphere);
	p->aside = farthest(m, unit_or(m->sphere[p->far].position, vec_of(1, 0, 0)));
	if (by_sphere) {
		const double volume = shape->mass.volume;
		shape->mass = sum_masses(m, true);
		shape->mass.volume = volume;
	}
	ccp_shape_finish(shape, shape->mass.centre);
	return true;
}

/* NULL with an error. */
static const struct pattern *find_pattern(struct ccp_reading *r, struct patterns *patterns,
                                          const struct members *m, bool by_sphere, quat *turn)
{
	for (size_t i = 0; i < patterns->made && i < REMEMBERED; i++)
		if (is_copy(&patterns->latest[i], m, by_sphere, turn))
			return &patterns->latest[i];
	struct pattern *p = &patterns->latest[patterns->made++ % REMEMBERED];
	*turn = (quat){.w = 1};
	return make_pattern(r, m, by_sphere, p) ? p : NULL;
}

static bool make_clump(struct ccp_reading *r, const struct ccp_entry *entry,
                       const struct members *m, struct patterns *patterns, struct ccp_clump *clump)
{
	const struct ccp_body_table *table = &entry->file->reader.table;
	const char *heading = ccp_body_column(table, CCP_CSV_CLUMP)->name;
	const enum weighing weighing = weighing_of(entry, m);
	if (entry->shape_row >= 0)
		return CCP_FAIL(r->err,
		                "column '%s' makes clumps of spheres, so the entry takes no other shape",
		                heading);
	if (weighing == UNCLEAR)
		return CCP_FAIL(r->err,
		                "the spheres of this %s have one mass, which may be each sphere's, as in "
		                "LAMMPS, or the whole "
		                "clump's, as in LIGGGHTS: give the density too, or in its place",
		                heading);
	struct ccp_body_values *body = &clump->values;
	*body = m->sphere[0];
	const struct pattern *p =
		find_pattern(r, patterns, m, weighing == BY_SPHERE, &body->orientation);
	if (!p)
		return false;
	const struct ccp_shape *shape = &r->shapes[p->shape_row];
	const double scale = m->sphere->radius / p->sphere->radius;
	const vec3 centre = vec_scale(quat_rotate(body->orientation, shape->mass.centre), scale);
	if (weighing == BY_DENSITY)
		body->mass *= shape->mass.volume / sphere_volume(p->sphere->radius);
	if (weighing == BY_SPHERE)
		body->mass = sum_masses(m, false).volume;
	fit_motion(table, m, centre, body);
	body->position = vec_add(m->origin, centre);
	body->radius = scale * shape->radius;
	clump->shape_row = p->shape_row;
	return isnormal(body->mass) || CCP_FAIL(r->err, "the mass of this clump is out of range");
}

enum { FREE = -1, JOINED = -2 };

/* Of the rows that have one clump's number. The first stands for the body. */
static bool join_rows(struct ccp_reading *r, const struct ccp_entry *entry,
                      const struct ccp_row_id *rows, size_t count, struct members *m,
                      struct patterns *patterns)
{
	m->count = 0;
	for (size_t i = 0; i < count; i++) {
		entry->file->clumps[rows[i].row].shape_row = JOINED;
		if (!add_member(r, entry, rows[i].row, m)) {
			ccp_entry_locate_error(r, entry, rows[i].row);
			return false;
		}
	}
	if (make_clump(r, entry, m, patterns, &entry->file->clumps[rows->row]))
		return true;
	ccp_entry_locate_error(r, entry, rows->row);
	return false;
}

static size_t drop_joined_rows(struct ccp_body_table *table, struct ccp_clump *clumps)
{
	size_t kept = 0;
	for (size_t row = 0; row < table->rows; row++) {
		if (clumps[row].shape_row == JOINED)
			continue;
		memmove(&table->cells[kept * table->width], &table->cells[row * table->width],
		        table->width * sizeof *table->cells);
		table->lines[kept] = table->lines[row];
		clumps[kept++] = clumps[row];
	}
	return table->rows = kept;
}

bool ccp_join_clumps(struct ccp_reading *r, struct ccp_entry *entry)
{
	struct ccp_body_table *table = &entry->file->reader.table;
	if (!table->place[CCP_CSV_CLUMP])
		return true;
	struct ccp_row_id *order = ccp_alloc(table->rows, sizeof *order);
	struct ccp_clump *clumps = entry->file->clumps = ccp_alloc(table->rows, sizeof *clumps);
	struct members members = {0};
	struct patterns patterns = {0};
	bool joined = (order && clumps) || CCP_FAIL_MEMORY(r->err);
	for (size_t row = 0; joined && row < table->rows; row++) {
		order[row] = (struct ccp_row_id){ccp_body_cell(table, row, CCP_CSV_CLUMP)->id, row};
		clumps[row].shape_row = FREE;
	}
	if (joined)
		qsort(order, table->rows, sizeof *order, ccp_row_id_compare);
	for (size_t first = 0, end = 0; joined && first < table->rows; first = end) {
		while (end < table->rows && order[end].id == order[first].id)
			end++;
		if (order[first].id >= 0 && end - first > 1)
			joined = join_rows(r, entry, order + first, end - first, &members, &patterns);
	}
	if (joined)
		entry->rows = drop_joined_rows(table, clumps);
	free(order);
	free(members.sphere);
	for (size_t i = 0; i < REMEMBERED; i++)
		free(patterns.latest[i].sphere);
	return joined;
}
