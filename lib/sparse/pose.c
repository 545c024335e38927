#include "sparse/pose.h"

#include "frame/schema.h"
#include "physics/axes.h"
#include "physics/inertia.h"

#include <float.h>
#include <string.h>

static void find_roots(const struct ccp_frame *frame, const struct ccp_team *team, mat3 *root)
{
	const struct ccp_view v = ccp_view_of(frame);
	for (size_t i = 0; i < v.bodies.count; i++) {
		const double lightness = 1 / sqrt(solving_mass(&v, i) * (team ? team->mass_share[i] : 1));
		root[2 * i] = mat_scalar(lightness);
		root[2 * i + 1] = mat_scale(inertia_root(solving_inertia(&v, i)), lightness);
	}
}

struct poser {
	const struct ccp_problem *problem;
	const mat3 *root;
	struct ccp_builder g;
};

/* The torque of a unit impulse along each axis. A sphere's normal impulse has exactly none, which
 * keeps N sparse. */
static mat3 torques_of(vec3 lever, mat3 axes)
{
	const vec3 first = vec_cross(lever, axes.x);
	const bool is_rounding = vec_length(first) <= DBL_EPSILON * vec_length(lever);
	return mat_of(is_rounding ? vec_of(0, 0, 0) : first, vec_cross(lever, axes.y),
	              vec_cross(lever, axes.z));
}

/* `sign` is 1 for body b. */
static void add_side(struct poser *p, size_t c, size_t body, double sign)
{
	const struct ccp_problem *problem = p->problem;
	const struct ccp_coupling *k = problem->coupling ? &problem->coupling[c] : NULL;
	const mat3 axes = contact_axes(problem->normal[c]);
	mat3 torques =
		k ? mat_scale(torques_of(sign > 0 ? k->lever_b : k->lever_a, axes), sign)
		  : mat_scale(torques_of(axes.x, axes), -problem->arm[c] * problem->radius[body]);
	if (k && k->turning > 0)
		torques = mat_add_scaled(torques, axes, sign * k->turning);
	else
		*ccp_builder_at(&p->g, 2 * body) = mat_multiply(mat_scale(axes, sign), p->root[2 * body]);
	*ccp_builder_at(&p->g, 2 * body + 1) = mat_multiply(torques, p->root[2 * body + 1]);
}

static bool make_factors(struct ccp_system *s, const struct ccp_frame *frame,
                         const struct ccp_problem *problem)
{
	const size_t bodies = problem->bodies;
	size_t nodes = 2 * bodies;
	for (size_t c = s->cones; c < s->contacts; c++)
		nodes += problem->coupling[c].softness > 0;
	s->root = ccp_pool_take(&s->pool, 2 * bodies, sizeof *s->root);
	s->nodes = ccp_pool_take(&s->pool, nodes, sizeof *s->nodes);
	if (s->pool.failed)
		return false;
	find_roots(frame, s->team, s->root);
	struct poser p = {problem, s->root, ccp_builder_open(&s->g, s->contacts, nodes)};
	for (size_t c = 0, soft = 2 * bodies; c < s->contacts; c++) {
		if (problem->rows[c].a < bodies)
			add_side(&p, c, problem->rows[c].a, -1);
		add_side(&p, c, problem->rows[c].b, 1);
		if (c >= s->cones && problem->coupling[c].softness > 0)
			ccp_builder_at(&p.g, soft++)->x.x = sqrt(problem->coupling[c].softness);
		ccp_builder_end_row(&p.g);
	}
	return ccp_builder_close(&p.g) && ccp_matrix_transpose(&s->g_transposed, &s->g);
}

/* The frame's N has all rows, of which the system may want only the first. */
static bool take_matrix(struct ccp_system *s, const struct ccp_frame *frame)
{
	const struct ccp_entries blocks = ccp_entries_of(frame, CCP_MATRIX_ROW);
	if (!blocks.row)
		return true;
	const size_t rows = ccp_problem_rows(frame);
	struct ccp_matrix *n = &s->n;
	if (!ccp_matrix_of_blocks(n, rows, rows, &blocks))
		return false;
	if (rows > s->contacts)
		ccp_matrix_shrink(n, s->contacts);
	return true;
}

static mat3 own_block(const struct ccp_system *s, size_t c)
{
	const struct ccp_matrix *m = s->n.start ? &s->n : &s->g;
	mat3 sum = mat_scalar(0);
	for (uint32_t k = m->start[c]; k < m->start[c + 1]; k++) {
		if (!s->n.start)
			sum = mat_add(sum, mat_multiply(m->block[k], mat_transposed(m->block[k])));
		else if (m->column[k] == c)
			sum = m->block[k];
	}
	return sum;
}

static struct ccp_weight weight_of(mat3 own)
{
	const double shear = (own.y.z + own.z.y) / 2;
	const double spread = (own.y.y - own.z.z) / 2;
	return (struct ccp_weight){own.x.x,
	                           (own.y.y + own.z.z) / 2 + sqrt(spread * spread + shear * shear)};
}

/* A part that cannot change must not shorten the step of a method that averages the two. */
static struct ccp_weight within_limits(struct ccp_weight w, struct row_limits limits)
{
	if (limits.cap == 0)
		return (struct ccp_weight){w.normal, w.normal};
	return limits.lower < limits.upper ? w : (struct ccp_weight){w.tangent, w.tangent};
}

/* In an imported problem a direction may move nothing. It takes its step from another, or from
 * the stiffest contact. */
static void find_weights(struct ccp_system *s)
{
	double greatest = 0;
	for (size_t c = 0; c < s->contacts; c++) {
		s->weight[c] = weight_of(s->own[c]);
		if (c >= s->cones)
			s->weight[c] = within_limits(s->weight[c], s->limits[c - s->cones]);
		greatest = real_max(greatest, s->weight[c].normal);
	}
	for (struct ccp_weight *w = s->weight; w != s->weight + s->contacts; w++) {
		const double own = real_max(w->normal, w->tangent);
		const double spare = own > 0 ? own : greatest > 0 ? greatest : 1;
		w->normal = w->normal > 1e-12 * spare ? w->normal : spare;
		w->tangent = w->tangent > 1e-12 * spare ? w->tangent : spare;
	}
}

struct ccp_entries ccp_entries_of(const struct ccp_frame *frame, enum ccp_field row)
{
	return (struct ccp_entries){ccp_rows(frame, ccp_fields[row].table), ccp_get(frame, row),
	                            ccp_get(frame, row + 1), ccp_get(frame, row + 2)};
}

void ccp_to_row_axes(const struct ccp_system *s, vec3 *to, const vec3 *from)
{
	for (size_t c = 0; c < s->contacts; c++)
		to[c] = s->normal ? mat_apply(contact_axes(s->normal[c]), from[c]) : from[c];
}

static struct ccp_problem imported_problem(const struct ccp_frame *frame)
{
	const size_t count = ccp_rows(frame, CCP_PROBLEM);
	const size_t cones = ccp_imported_contacts(frame);
	return (struct ccp_problem){.contacts = count,
	                            .cones = cones,
	                            .joint_rows = count - cones,
	                            .r = ccp_get(frame, CCP_PROBLEM_R),
	                            .friction = ccp_get(frame, CCP_PROBLEM_FRICTION)};
}

void ccp_rows_of_frame(struct ccp_rows *rows, struct ccp_site *site, bool rolls)
{
	if (ccp_is_imported(site->frame))
		*rows = (struct ccp_rows){imported_problem(site->frame),
		                          .impulse = ccp_get(site->frame, CCP_PROBLEM_IMPULSE)};
	else
		ccp_rows_pose(rows, site, rolls);
}

/* A limit that is none may have been scaled by a step or a length. */
static double plain_bound(double bound)
{
	return fabs(bound) < sqrt(CCP_BOUNDLESS) ? bound : copysign(CCP_BOUNDLESS, bound);
}

/* An imported equality has only a normal part. */
static struct row_limits limits_of(const struct ccp_problem *problem, size_t row)
{
	if (!problem->coupling)
		return (struct row_limits){-CCP_BOUNDLESS, CCP_BOUNDLESS, 0};
	const struct ccp_coupling *k = &problem->coupling[row];
	return (struct row_limits){plain_bound(k->lower), plain_bound(k->upper), plain_bound(k->cap)};
}

bool ccp_system_pose(struct ccp_system *s, const struct ccp_frame *frame,
                     const struct ccp_problem *problem, struct ccp_error *err)
{
	const bool imported = ccp_is_imported(frame);
	const size_t count = problem->contacts;
	*s = (struct ccp_system){count, problem->cones, .law = {FRICTION_COUPLED, section_disc()},
	                         .team = problem->team};
	s->own = ccp_pool_take(&s->pool, count, sizeof *s->own);
	s->weight = ccp_pool_take(&s->pool, count, sizeof *s->weight);
	s->r = ccp_pool_take(&s->pool, count, sizeof *s->r);
	s->friction = ccp_pool_take_zeroed(&s->pool, count, sizeof *s->friction);
	if (!imported)
		s->normal = ccp_pool_take(&s->pool, count, sizeof *s->normal);
	if (count > s->cones)
		s->limits = ccp_pool_take(&s->pool, count - s->cones, sizeof *s->limits);
	if (s->pool.failed || (!imported && !make_factors(s, frame, problem)) || !take_matrix(s, frame))
		return CCP_FAIL_MEMORY(err);
	for (size_t c = 0; c < count; c++) {
		if (!imported)
			s->normal[c] = problem->normal[c];
		s->own[c] = own_block(s, c);
	}
	ccp_system_update(s, problem);
	return true;
}

void ccp_system_update(struct ccp_system *s, const struct ccp_problem *problem)
{
	for (size_t c = 0; c < s->contacts; c++) {
		if (c >= s->cones)
			s->limits[c - s->cones] = limits_of(problem, c);
		else
			s->friction[c] = problem->friction ? problem->friction[c] : 0;
	}
	find_weights(s);
	ccp_to_row_axes(s, s->r, problem->r);
}

/* A rolling row's r comes from the spins, which a solve has since replaced. */
static void pose_rolling(struct ccp_rows *rows, struct ccp_site *site)
{
	struct ccp_bodies *bodies = &rows->posing.v.bodies;
	if (bodies->start_spin) {
		bodies->spin = bodies->start_spin;
		ccp_site_run(site, CCP_KERNEL_couple_contact, rows->problem.cones, &rows->posing);
	}
	ccp_site_run(site, CCP_KERNEL_bound_rolling, rows->problem.cones, &rows->posing);
}

bool ccp_system_of_frame(struct ccp_system *s, struct ccp_frame *frame, vec3 **impulse,
                         struct ccp_error *err)
{
	const struct ccp_device cpu = {0};
	struct ccp_site site = ccp_site_open(frame, &cpu, err);
	struct ccp_rows rows;
	*s = (struct ccp_system){0};
	ccp_rows_of_frame(&rows, &site, ccp_get(frame, CCP_CONTACT_RESISTANCE) != NULL);
	if (rows.posing.rolls)
		pose_rolling(&rows, &site);
	if (ccp_site_ok(&site) && ccp_system_pose(s, frame, &rows.problem, err) && impulse) {
		*impulse = ccp_pool_take(&s->pool, s->contacts, sizeof **impulse);
		if (*impulse)
			ccp_to_row_axes(s, *impulse, rows.impulse);
		else
			ccp_error_set(err, CCP_FAILED, "out of memory");
	}
	return ccp_site_close(&site);
}

void ccp_system_free(struct ccp_system *s)
{
	ccp_matrix_free(&s->n);
	ccp_matrix_free(&s->g);
	ccp_matrix_free(&s->g_transposed);
	ccp_pool_release(&s->pool);
	*s = (struct ccp_system){0};
}

void ccp_system_apply(const struct ccp_system *s, vec3 *out, const vec3 *x, const vec3 *y)
{
	if (!s->n.start)
		ccp_matrix_apply(&s->g_transposed, s->nodes, x, NULL);
	ccp_join_nodes(s->team, s->nodes);
	ccp_matrix_apply(s->n.start ? &s->n : &s->g, out, s->n.start ? x : s->nodes, y);
}

const struct ccp_matrix *ccp_system_matrix(const struct ccp_system *s, struct ccp_matrix *made)
{
	*made = (struct ccp_matrix){0};
	if (s->n.start)
		return &s->n;
	return ccp_matrix_multiply(made, &s->g, &s->g_transposed) ? made : NULL;
}

bool ccp_matrix_store(struct ccp_frame *frame, const struct ccp_matrix *n, struct ccp_error *err)
{
	const size_t count = ccp_table_start(frame, CCP_MATRIX, ccp_matrix_blocks(n))->rows;
	uint32_t *row = ccp_add(frame, CCP_MATRIX_ROW, err);
	uint32_t *column = ccp_add(frame, CCP_MATRIX_COLUMN, err);
	mat3 *block = ccp_add(frame, CCP_MATRIX_BLOCK, err);
	if (!row || !column || !block)
		return false;
	for (uint32_t i = 0; i < n->rows; i++)
		for (uint32_t k = n->start[i]; k < n->start[i + 1]; k++)
			row[k] = i;
	memcpy(column, n->column, count * sizeof *column);
	memcpy(block, n->block, count * sizeof *block);
	return true;
}
