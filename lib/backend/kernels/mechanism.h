/* The direct solve of joints. A mechanism is a set of bodies that joints connect, and its unknowns
 * are the parts of its rows that have no bounds. Their block of N is factored as L D Lᵀ within its
 * skyline. An unknown that earlier ones already decide is redundant, and is left as it is. */
#pragma once

#include "backend/kernels/kernel.h"
#include "physics/axes.h"
#include "physics/relative.h"
#include "physics/sphere.h"

struct ccp_unknown {
	uint32_t row, axis; /* of the problem, and of that row's own axes */
	uint32_t first;     /* the earliest unknown that shares a body with it */
	size_t diagonal;    /* where its row of the factor ends */
};

/* An unknown's column of L⁻¹D, where L Lᵀ is M, for bodies a and b. */
struct ccp_grip {
	vec3 direction, linear[2], rim[2];
	struct ccp_pair ends;
};

struct ccp_mechanism {
	struct ccp_slice unknowns;
	bool has_loops; /* only then can an unknown be redundant */
};

struct ccp_mechanisms {
	struct ccp_problem problem;
	const struct ccp_mechanism *mechanism;
	const struct ccp_unknown *unknown;
	struct ccp_grip *grip;
	double *factor, *x;
	double *span; /* of each body: its longest lever. It starts from 0 */
	vec3 *r, *impulse;
	struct ccp_motions change; /* that the impulses cause */
	double slack, rate;        /* h |g|, and steps a second */
};

/* With `span`, every body has a mass of 1, and that for its radius of gyration. */
CCP_INLINE struct ccp_grip grip_of(const struct ccp_problem *p, struct ccp_unknown unknown,
                                   const double *span)
{
	const struct ccp_coupling *c = &p->coupling[unknown.row];
	struct ccp_grip g;
	g.direction = mat_row(contact_axes(p->normal[unknown.row]), unknown.axis);
	g.ends = p->rows[unknown.row];
	for (int side = 0; side < 2; side++) {
		const uint32_t body = side ? g.ends.b : g.ends.a;
		const bool moves = body < p->bodies;
		const double scale = moves ? (side ? 1 : -1) / (span ? 1 : sqrt(p->mass[body])) : 0;
		const vec3 moment = vec_add_scaled(vec_cross(side ? c->lever_b : c->lever_a, g.direction),
		                                   g.direction, c->turning);
		g.linear[side] = vec_scale(g.direction, c->turning > 0 ? 0 : scale);
		g.rim[side] = span && moves ? vec_scale(moment, scale / span[body])
		                            : vec_scale(mat_apply(p->root[body], moment),
		                                        scale / sqrt(SPHERE_INERTIA));
	}
	return g;
}

CCP_INLINE double grips_product(const struct ccp_grip *g, const struct ccp_grip *h)
{
	double sum = 0;
	for (int i = 0; i < 2; i++)
		for (int j = 0; j < 2; j++)
			if ((i ? g->ends.b : g->ends.a) == (j ? h->ends.b : h->ends.a))
				sum += vec_dot(g->linear[i], h->linear[j]) + vec_dot(g->rim[i], h->rim[j]);
	return sum;
}

/* Indexed by unknowns. Its diagonal holds 1 / D, or 0 if it is redundant. */
CCP_INLINE double *factor_row(const struct ccp_mechanisms *k, uint32_t i)
{
	return k->factor + k->unknown[i].diagonal - i;
}

CCP_INLINE double dot_between(const double *a, const double *b, uint32_t begin, uint32_t end)
{
	double sums[2] = {0, 0};
	for (; begin + 1 < end; begin += 2) {
		sums[0] += a[begin] * b[begin];
		sums[1] += a[begin + 1] * b[begin + 1];
	}
	return sums[0] + sums[1] + (begin < end ? a[begin] * b[begin] : 0);
}

/* An unknown is redundant if its pivot is under that share of its own entry, or if it was so in an
 * earlier factorisation that is to be heeded. */
CCP_INLINE void factor_unknowns(const struct ccp_mechanisms *k, struct ccp_slice own,
                                const double *span, double share, bool heeds)
{
	for (uint32_t u = own.first; u < own.first + own.count; u++) {
		const uint32_t first = k->unknown[u].first;
		const struct ccp_grip grip = k->grip[u] = grip_of(&k->problem, k->unknown[u], span);
		double *row = factor_row(k, u);
		for (uint32_t j = first; j < u; j++)
			row[j] = grips_product(&grip, &k->grip[j]) -
			         dot_between(row, factor_row(k, j),
			                     first > k->unknown[j].first ? first : k->unknown[j].first, j);
		const double whole = grips_product(&grip, &grip);
		double pivot = whole;
		for (uint32_t j = first; j < u; j++) {
			const double entry = row[j] * factor_row(k, j)[j];
			pivot -= entry * row[j];
			row[j] = entry;
		}
		row[u] = pivot > share * whole && !(heeds && row[u] == 0) ? 1 / pivot : 0;
	}
}

CCP_INLINE void widen_span(const struct ccp_mechanisms *k, uint32_t body, vec3 lever)
{
	if (body < k->problem.bodies)
		k->span[body] =
			real_max(k->span[body], real_max(k->problem.radius[body], vec_length(lever)));
}

/* The joints' own small errors make a redundant unknown only nearly so, and solving for it would
 * lock the loop. A light body beside a heavy one makes a pivot as small, so redundancy is judged
 * from the geometry alone. */
CCP_KERNEL(factor_mechanism, ccp_mechanisms)
{
	const struct ccp_slice own = k->mechanism[i].unknowns;
	const bool has_loops = k->mechanism[i].has_loops;
	for (uint32_t u = own.first; has_loops && u < own.first + own.count; u++) {
		const uint32_t row = k->unknown[u].row;
		widen_span(k, k->problem.rows[row].a, k->problem.coupling[row].lever_a);
		widen_span(k, k->problem.rows[row].b, k->problem.coupling[row].lever_b);
	}
	if (has_loops)
		factor_unknowns(k, own, k->span, 1e-5, false);
	factor_unknowns(k, own, NULL, 1e-15, has_loops);
}

/* x = L⁻¹u. In a redundant unknown, that is the velocity that no impulses can remove. */
CCP_INLINE void substitute_forwards(const struct ccp_mechanisms *k, struct ccp_slice own,
                                    struct ccp_motions change)
{
	const struct ccp_problem *p = &k->problem;
	for (uint32_t u = own.first; u < own.first + own.count; u++) {
		const uint32_t row = k->unknown[u].row;
		const vec3 velocity = vec_add(
			k->r[row], coupled_velocity(&p->coupling[row], p->rows[row], p->bodies, change));
		k->x[u] = vec_dot(k->grip[u].direction, velocity) -
		          dot_between(factor_row(k, u), k->x, k->unknown[u].first, u);
	}
}

/* Changes r so that redundant unknowns agree with the rest. The most is one more than the last row
 * that disagreed by more than the errors of stepping explain. */
CCP_KERNEL(reconcile_mechanism, ccp_mechanisms)
{
	const struct ccp_slice own = k->mechanism[i].unknowns;
	substitute_forwards(k, own, (struct ccp_motions){NULL, NULL});
	for (uint32_t u = own.first; u < own.first + own.count; u++) {
		const uint32_t row = k->unknown[u].row;
		if (factor_row(k, u)[u] != 0)
			continue;
		k->r[row] = vec_add_scaled(k->r[row], k->grip[u].direction, -k->x[u]);
		if (fabs(k->x[u]) > 0.1 * k->slack + 1e-5 * k->problem.radius[k->grip[u].ends.b] * k->rate)
			totals->most = real_max(totals->most, row + 1.0);
	}
}

/* Changes the impulses so that the joints hold, with all other impulses as they are. */
CCP_KERNEL(close_mechanism, ccp_mechanisms)
{
	const struct ccp_slice own = k->mechanism[i].unknowns;
	substitute_forwards(k, own, k->change);
	for (uint32_t u = own.first; u < own.first + own.count; u++)
		k->x[u] *= factor_row(k, u)[u];
	for (uint32_t u = own.first + own.count; u-- > own.first;) {
		const double *row = factor_row(k, u);
		const double x = k->x[u];
		for (uint32_t j = k->unknown[u].first; j < u; j++)
			k->x[j] -= row[j] * x;
		vec3 *impulse = &k->impulse[k->unknown[u].row];
		*impulse = vec_add_scaled(*impulse, k->grip[u].direction, -x);
	}
}
