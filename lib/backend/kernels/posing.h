/* From a frame to the rows of a struct ccp_problem with couplings. The contacts come first. With
 * rolling friction each has a second row, which turns the pair. */
#pragma once

#include "backend/kernels/kernel.h"
#include "physics/inertia.h"
#include "physics/relative.h"

struct ccp_posing {
	struct ccp_view v;
	mat3 *root;
	struct ccp_coupling *coupling;
	/* NULL if the contacts' own columns are all the rows. */
	struct ccp_pair *rows;
	vec3 *normal, *r, *impulse;
	double *friction;
};

CCP_KERNEL(root_inertia, ccp_posing)
{
	k->root[i] =
		i < k->v.bodies.count
			? mat_scale(mat_transposed(inertia_root(body_inertia(&k->v, i))), sqrt(SPHERE_INERTIA))
			: mat_scalar(0);
}

/* The smaller radius makes a speed of the spin, and an impulse of the moment. */
CCP_INLINE void couple_rolling(const struct ccp_posing *k, size_t contact, size_t row)
{
	const struct ccp_view *v = &k->v;
	const struct ccp_pair rows = v->contacts.rows[contact];
	const double length = smaller_radius(v, contact);
	const vec3 none = vec_of(0, 0, 0);
	k->rows[row] = rows;
	k->normal[row] = v->contacts.normal[contact];
	k->r[row] = vec_scale(
		vec_sub(free_spin_at(v, rows.b), rows.a < v->bodies.count ? free_spin_at(v, rows.a) : none),
		length);
	k->impulse[row] = vec_scale(or_zero(v->contacts.moment, contact), 1 / length);
	k->friction[row] = 0;
	k->coupling[row] = (struct ccp_coupling){none, length, none, 0, 0, 0};
}

CCP_KERNEL(couple_contact, ccp_posing)
{
	const struct ccp_contacts *c = &k->v.contacts;
	k->coupling[i] = (struct ccp_coupling){
		lever_at(&k->v, i, c->rows[i].a), 0, lever_at(&k->v, i, c->rows[i].b), 0, 0, HUGE_VAL};
	if (!k->rows)
		return;
	k->rows[i] = c->rows[i];
	k->normal[i] = c->normal[i];
	k->r[i] = c->r[i];
	k->impulse[i] = c->impulse[i];
	k->friction[i] = c->friction[i];
	couple_rolling(k, i, c->count + i);
}

/* Bounds a rolling row by its contact's impulse. Sums the squares of the velocities that the change
 * of the bounds could make. */
CCP_KERNEL(bound_rolling, ccp_posing)
{
	const struct ccp_contacts *c = &k->v.contacts;
	struct ccp_coupling *coupling = &k->coupling[c->count + i];
	const double load = real_max(vec_dot(k->impulse[i], c->normal[i]), 0) / coupling->turning;
	const double mass = k->v.bodies.mass[smaller_body(&k->v, c->rows[i])];
	const double cap = c->resistance[i].rolling * load;
	const double upper = c->resistance[i].spinning * load;
	const double change = (fabs(cap - coupling->cap) + fabs(upper - coupling->upper)) / mass;
	totals->sum[0] += change * change;
	coupling->cap = cap;
	coupling->lower = -upper;
	coupling->upper = upper;
}

CCP_KERNEL(store_impulse, ccp_posing)
{
	const struct ccp_contacts *c = &k->v.contacts;
	c->impulse[i] = k->impulse[i];
	c->moment[i] = vec_scale(k->impulse[c->count + i], k->coupling[c->count + i].turning);
}
