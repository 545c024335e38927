#include "sparse/pose.h"

#include "frame/ids.h"
#include "frame/schema.h"
#include "physics/axes.h"
#include "physics/inertia.h"

#include <string.h>

static void find_roots(const struct ccp_frame *frame, mat3 *root)
{
	const struct ccp_view v = ccp_view_of(frame);
	for (size_t i = 0; i < v.bodies.count; i++) {
		const double lightness = 1 / sqrt(v.bodies.mass[i]);
		root[2 * i] = mat_scalar(lightness);
		root[2 * i + 1] = mat_scale(inertia_root(body_inertia(&v, i)), lightness);
	}
}

struct poser {
	struct ccp_bodies bodies;
	struct ccp_contacts contacts;
	const mat3 *root;
	struct ccp_builder g;
};

/* `sign` is 1 for body b. A sphere's lever is kept as a multiple of the normal, so that the normal
 * impulse has exactly no torque. */
static void add_side(struct poser *p, size_t c, size_t body, double sign)
{
	const mat3 axes = contact_axes(p->contacts.normal[c]);
	const bool round = ccp_is_sphere(&p->bodies, body);
	const vec3 lever = round ? axes.x : vec_sub(p->contacts.point[c], p->bodies.position[body]);
	const double scale = round ? -p->contacts.arm[c] * p->bodies.radius[body] : sign;
	const mat3 torques =
		mat_of(vec_cross(lever, axes.x), vec_cross(lever, axes.y), vec_cross(lever, axes.z));
	*ccp_builder_at(&p->g, 2 * body) = mat_multiply(mat_scale(axes, sign), p->root[2 * body]);
	*ccp_builder_at(&p->g, 2 * body + 1) =
		mat_multiply(mat_scale(torques, scale), p->root[2 * body + 1]);
}

static bool make_factors(struct ccp_system *s, const struct ccp_frame *frame,
                         const struct ccp_pair *rows)
{
	struct poser p = {ccp_bodies_of(frame), ccp_contacts_of(frame)};
	p.root = s->root = ccp_pool_take(&s->pool, 2 * p.bodies.count, sizeof *s->root);
	if (!p.root)
		return false;
	find_roots(frame, s->root);
	p.g = ccp_builder_open(&s->g, s->contacts, 2 * p.bodies.count);
	for (size_t c = 0; c < s->contacts; c++) {
		if (rows[c].a < p.bodies.count)
			add_side(&p, c, rows[c].a, -1);
		add_side(&p, c, rows[c].b, 1);
		ccp_builder_end_row(&p.g);
	}
	return ccp_builder_close(&p.g) && ccp_matrix_transpose(&s->g_transposed, &s->g);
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

/* In an imported problem a direction may move nothing. It takes its step from another, or from
 * the stiffest contact. */
static void find_weights(struct ccp_system *s)
{
	double greatest = 0;
	for (size_t c = 0; c < s->contacts; c++) {
		s->own[c] = own_block(s, c);
		s->weight[c] = weight_of(s->own[c]);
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

void ccp_to_contact_axes(const struct ccp_frame *frame, vec3 *to, const vec3 *from)
{
	const vec3 *normal = ccp_is_imported(frame) ? NULL : ccp_get(frame, CCP_CONTACT_NORMAL);
	for (size_t c = 0, count = ccp_rows(frame, ccp_problem_table(frame)); c < count; c++)
		to[c] = normal ? mat_apply(contact_axes(normal[c]), from[c]) : from[c];
}

vec3 *ccp_impulses_of(const struct ccp_frame *frame)
{
	return ccp_get(frame, ccp_is_imported(frame) ? CCP_PROBLEM_IMPULSE : CCP_CONTACT_IMPULSE);
}

bool ccp_system_pose(struct ccp_system *s, struct ccp_frame *frame, struct ccp_error *err)
{
	const bool imported = ccp_is_imported(frame);
	const size_t count = ccp_rows(frame, ccp_problem_table(frame));
	*s = (struct ccp_system){.contacts = count, .law = {FRICTION_COUPLED, section_disc()}};
	const struct ccp_pair *rows = ccp_contact_rows(frame, err);
	if (!rows)
		return false;
	s->own = ccp_pool_take(&s->pool, count, sizeof *s->own);
	s->weight = ccp_pool_take(&s->pool, count, sizeof *s->weight);
	s->r = ccp_pool_take(&s->pool, count, sizeof *s->r);
	s->friction = ccp_pool_take(&s->pool, count, sizeof *s->friction);
	s->nodes = ccp_pool_take(&s->pool, 2 * ccp_rows(frame, CCP_BODIES), sizeof *s->nodes);
	const struct ccp_entries blocks = ccp_entries_of(frame, CCP_MATRIX_ROW);
	if (s->pool.failed || (!imported && !make_factors(s, frame, rows)) ||
	    (blocks.row && !ccp_matrix_of_blocks(&s->n, count, count, &blocks)))
		return CCP_FAIL_MEMORY(err);
	find_weights(s);
	ccp_to_contact_axes(frame, s->r, ccp_get(frame, imported ? CCP_PROBLEM_R : CCP_CONTACT_R));
	memcpy(s->friction, ccp_get(frame, imported ? CCP_PROBLEM_FRICTION : CCP_CONTACT_FRICTION),
	       count * sizeof *s->friction);
	return true;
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
