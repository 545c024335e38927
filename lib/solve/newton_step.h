/* One step of Newton's method on F(x) = x − return(x − ρ W⁻¹u − ρ δ (x − anchor)) = 0, where W is
 * the contacts' weights and `return` is physics/smooth.h at some width.
 *
 * With no width and no δ, its roots are the problem's solutions. δ makes the matrix regular where
 * contacts are redundant, and loses its effect as the anchor follows x. */
#pragma once

#include "solve/linear.h"
#include "sparse/krylov.h"

struct ccp_equation {
	double rho, delta;
	double width; /* like every length here, an rms over contacts in the metric of W */
};

struct ccp_newton_step {
	const struct ccp_system *system;
	struct ccp_equation equation;
	bool direct;
	struct ccp_factor factor;
	struct ccp_krylov krylov;
	vec3 *x, *u, *anchor;
	vec3 *dx, *du;
	vec3 *image; /* x − F, where F was last evaluated */
	vec3 *error;
	mat3 *a, *b; /* the Jacobian is a N + b */
};

/* A failure shows in the work. Close the factor in any case. */
void ccp_newton_step_open(struct ccp_newton_step *n, struct ccp_work *work);

/* At x + t dx. */
struct ccp_newton_value {
	double length; /* of F */
	double power;  /* du · F */
};

struct ccp_newton_value ccp_newton_evaluate(struct ccp_newton_step *n, struct ccp_equation equation,
                                            double t);

/* Sets dx and du, from x and u, and counts its products. False if the Jacobian is singular. */
bool ccp_newton_direction(struct ccp_newton_step *n, int64_t *products);

/* These choose t, and leave `image` there. The first halves it until the length of F has fallen, or
 * is within `enough`. The second looks for where the power turns positive: in a convex problem with
 * ρδ = 1, that is the minimum of the augmented Lagrangian along the line. */
double ccp_newton_backtrack(struct ccp_newton_step *n, double enough);
double ccp_newton_find_turn(struct ccp_newton_step *n);

/* `other` may be NULL for zeros. */
double ccp_newton_distance(const struct ccp_newton_step *n, const vec3 *one, const vec3 *other);
