/* What each operation of pass.h does to one row. The CPU and CUDA supply the loops. */
#pragma once

#include "backend/general/pass.h"
#include "physics/face.h"
#include "physics/one_contact.h"

#define CELLS(type, array) ((type *)(void *)(array))

CCP_INLINE vec3 *vecs(struct ccp_vector *vector)
{
	return CELLS(vec3, vector);
}

CCP_INLINE mat3 *mats(struct ccp_diagonal *diagonal)
{
	return CELLS(mat3, diagonal);
}

#define KERNEL(name)                                                                               \
	CCP_INLINE void kernel_##name(const struct ccp_pass *p, size_t i,                              \
	                              __attribute__((unused)) struct ccp_totals *totals)

CCP_INLINE bool has_limits(const struct ccp_pass *p, size_t i)
{
	return p->sets.limits && i >= p->sets.cones;
}

CCP_INLINE struct friction_set set_at(const struct ccp_pass *p, size_t i)
{
	if (has_limits(p, i))
		return set_of_limits(CELLS(struct row_limits, p->sets.limits)[i - p->sets.cones]);
	return set_of_contact(p->sets.law, CELLS(double, p->sets.friction)[i],
	                      p->sets.law.kind == FRICTION_FIXED ? CELLS(double, p->sets.bound)[i] : 0);
}

CCP_INLINE vec3 row_product(const struct ccp_pass *p, size_t i, const vec3 *x)
{
	return ccp_row_product(CELLS(uint32_t, p->matrix.start), CELLS(uint32_t, p->matrix.column),
	                       CELLS(mat3, p->matrix.block), i, x);
}

/* out = α x + β y */
KERNEL(combine)
{
	vecs(p->out)[i] = vec_add_scaled(vec_scale(vecs(p->x)[i], p->alpha), vecs(p->y)[i], p->beta);
}

KERNEL(dot)
{
	totals->sum[0] += vec_dot(vecs(p->x)[i], vecs(p->y)[i]);
}

CCP_INLINE vec3 plus_y(const struct ccp_pass *p, size_t i, vec3 v)
{
	return p->y ? vec_add(v, vecs(p->y)[i]) : v;
}

/* out = blocks x + y, where y may be NULL */
KERNEL(multiply)
{
	vecs(p->out)[i] = plus_y(p, i, mat_apply(mats(p->blocks)[i], vecs(p->x)[i]));
}

/* out = matrix x + y, likewise */
KERNEL(product)
{
	vecs(p->out)[i] = plus_y(p, i, row_product(p, i, vecs(p->x)));
}

/* out = the set's nearest point to x + α y */
KERNEL(project)
{
	const struct friction_set set = set_at(p, i);
	vecs(p->out)[i] = set_nearest(&set, vec_add_scaled(vecs(p->x)[i], vecs(p->y)[i], p->alpha));
}

/* out = x after the step α y, under the gradient z with a lead of β */
KERNEL(advance)
{
	const struct friction_set set = set_at(p, i);
	vecs(p->out)[i] = face_advance(&set, vecs(p->x)[i], vec_scale(vecs(p->y)[i], p->alpha),
	                               vecs(p->z)[i], p->beta);
}

/* out = the nearest direction to α y in which x can move */
KERNEL(tangent)
{
	const struct friction_set set = set_at(p, i);
	const struct face face = face_of(&set, vecs(p->x)[i]);
	vecs(p->out)[i] = face_tangent(&set, &face, vec_scale(vecs(p->y)[i], p->alpha));
}

/* blocks = the projector on the face of x; more_blocks = its curvature under the gradient y. With
 * no more_blocks, the face is the straight one. */
KERNEL(face)
{
	const struct friction_set set = set_at(p, i);
	const struct face face = face_of(&set, vecs(p->x)[i]);
	mats(p->blocks)[i] = face_projector(&set, &face, !p->more_blocks);
	mat3 *curvature = mats(p->more_blocks);
	if (curvature)
		curvature[i] = mat_scale(mat_outer(face.bearing.along, face.bearing.along),
		                         face_curvature(&set, &face, vecs(p->y)[i]));
}

/* Counts the contacts that other constraints hold at y than at x. */
KERNEL(compare_faces)
{
	const struct friction_set set = set_at(p, i);
	totals->sum[0] += face_of(&set, vecs(p->x)[i]).holds != face_of(&set, vecs(p->y)[i]).holds;
}

/* At x, the gradient y times the step z. */
KERNEL(slope)
{
	const struct friction_set set = set_at(p, i);
	totals->sum[0] += face_slope(&set, vecs(p->x)[i], vecs(p->y)[i], vecs(p->z)[i]);
}

/* One over the longest step from x along α y. */
KERNEL(crowding)
{
	const struct friction_set set = set_at(p, i);
	totals->most = real_max(totals->most,
	                        face_crowding(&set, vecs(p->x)[i], vec_scale(vecs(p->y)[i], p->alpha)));
}

CCP_INLINE struct ccp_weight weight_at(const struct ccp_pass *p, size_t i)
{
	struct ccp_weight weight = CELLS(struct ccp_weight, p->weight)[i];
	if (p->metric != CCP_METRIC_BLOCK)
		weight.normal = weight.tangent = p->metric == CCP_METRIC_UNIT
		                                     ? 1 / p->mass_unit
		                                     : (weight.normal + 2 * weight.tangent) / 3;
	return weight;
}

CCP_INLINE vec3 stepped(const struct friction_set *set, struct ccp_weight weight, vec3 impulse,
                        vec3 velocity, double step)
{
	const struct ccp_weight steps = {step / weight.normal, step / weight.tangent};
	return set_return(set, vec_sub(impulse, ccp_weighted(steps, velocity)),
	                  weight.tangent / weight.normal);
}

/* The second half of struct ccp_update, from out towards `to`, with α the step, β the smoothing, x
 * its `from` and blocks the contacts' own. The sums are in the order of struct ccp_sums. */
CCP_INLINE vec3 move_toward(const struct ccp_pass *p, size_t i, vec3 to, struct ccp_totals *totals)
{
	const struct ccp_weight weight = weight_at(p, i);
	const vec3 full = vec_sub(to, vecs(p->out)[i]);
	const vec3 d = vec_scale(full, p->beta);
	vecs(p->out)[i] = vec_add_scaled(to, full, p->beta - 1);
	totals->sum[0] += vec_dot(ccp_weighted(weight, full), ccp_weighted(weight, full));
	totals->sum[1] += vec_dot(d, ccp_weighted(weight, d));
	if (p->metric != CCP_METRIC_BLOCK)
		totals->sum[2] += vec_dot(d, mat_apply(mats(p->blocks)[i], d));
	totals->sum[3] += vec_dot(d, vec_sub(vecs(p->x)[i], vecs(p->out)[i]));
	return d;
}

/* Updates out, whose velocities are y + z; its change goes to nodes. */
KERNEL(descend)
{
	const struct friction_set set = set_at(p, i);
	const vec3 to = stepped(&set, weight_at(p, i), vecs(p->out)[i],
	                        vec_add(vecs(p->y)[i], vecs(p->z)[i]), p->alpha);
	vecs(p->nodes)[i] = move_toward(p, i, to, totals);
}

CCP_INLINE size_t contact_in_turn(const struct ccp_pass *p, size_t turn)
{
	return p->order ? CELLS(uint32_t, p->order)[turn] : turn;
}

CCP_INLINE vec3 velocity_in_sweep(const struct ccp_pass *p, size_t c)
{
	return plus_y(p, c, row_product(p, c, p->nodes ? vecs(p->nodes) : vecs(p->out)));
}

CCP_INLINE void load_nodes(const struct ccp_pass *p, size_t c, vec3 change)
{
	const uint32_t *start = CELLS(uint32_t, p->matrix.start);
	for (uint32_t k = start[c]; p->nodes && k < start[c + 1]; k++) {
		vec3 *node = vecs(p->nodes) + CELLS(uint32_t, p->matrix.column)[k];
		*node = vec_add(*node, mat_apply_transposed(CELLS(mat3, p->matrix.block)[k], change));
	}
}

/* Updates out in place, with y for r. */
KERNEL(sweep)
{
	const size_t c = contact_in_turn(p, i);
	const struct friction_set set = set_at(p, c);
	const vec3 to =
		stepped(&set, weight_at(p, c), vecs(p->out)[c], velocity_in_sweep(p, c), p->alpha);
	load_nodes(p, c, move_toward(p, c, to, totals));
}

/* The same with each contact's whole block. That is made symmetric and definite, and divided by the
 * step, none of which moves a fixed point. */
KERNEL(sweep_exactly)
{
	const size_t c = contact_in_turn(p, i);
	const struct friction_set set = set_at(p, c);
	const struct ccp_weight weight = weight_at(p, c);
	const mat3 own = mats(p->blocks)[c];
	const mat3 block = mat_scale(
		mat_add_scaled(mat_add(own, mat_transposed(own)),
	                   mat_diagonal(weight.normal, weight.tangent, weight.tangent), 1e-10),
		0.5 / p->alpha);
	const vec3 rest = vec_sub(velocity_in_sweep(p, c), mat_apply(block, vecs(p->out)[c]));
	const vec3 to = has_limits(p, c) ? solve_limited_row(&set, &block, rest)
	                                 : solve_one_contact(&set, &block, rest);
	load_nodes(p, c, move_toward(p, c, to, totals));
}

/* Moves out a share α of the way to y with De Saxcé's term for the velocities x. */
KERNEL(shift)
{
	const struct friction_set set = set_at(p, i);
	const double term = set.friction * section_support(&set.law.section, vecs(p->x)[i]);
	vecs(p->out)[i].x += p->alpha * (vecs(p->y)[i].x + term - vecs(p->out)[i].x);
}

/* Moves the sets' bounds a share α of the way to those of the impulses x. */
KERNEL(bound)
{
	double *bound = CELLS(double, p->sets.bound) + i;
	*bound += p->alpha * (CELLS(double, p->sets.friction)[i] * vecs(p->x)[i].x - *bound);
}

/* The first two sums of struct ccp_measure, for impulses x with velocities y. */
KERNEL(correction)
{
	const struct friction_set set = set_at(p, i);
	const struct ccp_weight weight = weight_at(p, i);
	const vec3 solved = stepped(&set, weight, vecs(p->x)[i], vecs(p->y)[i], 1);
	const vec3 correction = ccp_weighted(weight, vec_sub(solved, vecs(p->x)[i]));
	totals->sum[0] += vec_dot(correction, correction);
	totals->sum[1] += !vec_is_zero(solved) || !vec_is_zero(vecs(p->x)[i]);
}

/* The larger of De's primal and dual violations. Without a cone, the dual one is the speed in any
 * direction in which the set has no end. */
CCP_INLINE double violation(const struct friction_set *set, vec3 impulse, vec3 dilated)
{
	const struct section *s = &set->law.section;
	const bool is_cone = set->law.kind != FRICTION_FIXED && set->friction > 0;
	const double primal = bearing_of(s, impulse).reach / s->apothem - set_size(set, impulse.x);
	const double outside = real_max(set->lower - impulse.x, impulse.x - set->upper);
	const double along = is_bound(dilated.x > 0 ? set->lower : set->upper) ? 0 : fabs(dilated.x);
	const double across = is_bound(set->bound) ? 0 : section_support(s, dilated);
	const double dual =
		is_cone ? section_support(s, dilated) - dilated.x / set->friction : real_max(along, across);
	return real_max(real_max(primal, outside), dual);
}

/* All of struct ccp_measure, with z for r, and α the step of the natural map. */
KERNEL(measure)
{
	kernel_correction(p, i, totals);
	const struct friction_set set = set_at(p, i);
	const vec3 impulse = vecs(p->x)[i];
	const vec3 u = vecs(p->y)[i];
	totals->sum[2] += set_gap(&set, impulse, u);
	totals->sum[3] += vec_dot(impulse, vec_sub(u, vecs(p->z)[i]));
	totals->sum[4] += vec_dot(impulse, vecs(p->z)[i]);
	if (p->residual == CCP_RESIDUAL_DE) {
		totals->most = real_max(totals->most, violation(&set, impulse, set_dilated(&set, u)));
	} else if (p->residual != CCP_RESIDUAL_SCALED) {
		const vec3 trial = vec_add_scaled(impulse, set_dilated(&set, u), -p->alpha);
		const vec3 error = vec_sub(impulse, set_nearest(&set, trial));
		totals->sum[5] += vec_dot(error, error);
	}
}
