/* Vectors of impulses or velocities on a machine, and whole passes over them.
 *
 * Here the problem is convex: minimise ½γᵀNγ + rᵀγ over the sets, in the frame's units. A coupled
 * law appears as its relaxed cones, or as Tresca's fixed sections: see ccp_shift_toward and
 * ccp_bounds_toward.
 *
 * After a failure every pass does nothing and returns NaN, so only the end needs a test. */
#pragma once

#include "backend/general/pass.h"

struct ccp_algebra {
	const struct ccp_problem *problem;
	const struct ccp_system *system;
	bool failed;
	int64_t products; /* with N, and sweeps */

	struct ccp_stored_sets true_sets, sets;
	struct ccp_vector *true_r, *r;
	struct ccp_stored_matrix n, g, g_transposed;
	struct ccp_diagonal *own;
	struct ccp_array *weight;
	struct ccp_vector *nodes;

	/* For iterates.c. */
	struct ccp_vector *iterates[CCP_MOST_ITERATES], *responses[CCP_MOST_ITERATES];
	struct ccp_vector *scratch, *change;
	struct ccp_array *order;
	size_t colours, *colour_start;
	double r_length, all_rows;

	struct ccp_array **arrays;
	size_t array_count, array_capacity;
	size_t lasting; /* the first arrays, which serve every solve */
};

/* Takes the matrices. Close it in any case. */
bool ccp_algebra_open(struct ccp_algebra *a, const struct ccp_problem *problem);

/* Takes r and the sets as they are now, and frees the arrays of the solve before. */
void ccp_algebra_start(struct ccp_algebra *a);

/* Has the newest array outlast its solve. */
void ccp_algebra_keep_newest(struct ccp_algebra *a);

void ccp_algebra_close(struct ccp_algebra *a);

/* These last until the next solve starts. A vector starts as zeros. */
struct ccp_array *ccp_array_new(struct ccp_algebra *a, const void *content, size_t bytes);
struct ccp_vector *ccp_vector_new(struct ccp_algebra *a);
struct ccp_diagonal *ccp_diagonal_new(struct ccp_algebra *a);

void ccp_put(struct ccp_algebra *a, struct ccp_vector *to, const vec3 *from);
void ccp_take(struct ccp_algebra *a, vec3 *to, const struct ccp_vector *from);
void ccp_put_diagonal(struct ccp_algebra *a, struct ccp_diagonal *to, const mat3 *from);
void ccp_take_diagonal(struct ccp_algebra *a, mat3 *to, const struct ccp_diagonal *from);
void ccp_take_bounds(struct ccp_algebra *a, double *to);

/* Runs a pass over all contacts unless it has a count. Its sets are the convex ones unless given.
 */
void ccp_run(struct ccp_algebra *a, struct ccp_pass pass, struct ccp_totals *totals);

/* The same with the totals of this rank alone. */
void ccp_run_here(struct ccp_algebra *a, struct ccp_pass pass, struct ccp_totals *totals);

/* See ccp_join_nodes. */
void ccp_algebra_join_nodes(struct ccp_algebra *a);

/* In all that follow, `out` may be one of the other vectors, except in a product with N. */

/* α x + β y */
void ccp_combine(struct ccp_algebra *a, struct ccp_vector *out, double alpha, struct ccp_vector *x,
                 double beta, struct ccp_vector *y);

static inline void ccp_scale(struct ccp_algebra *a, struct ccp_vector *out, double alpha,
                             struct ccp_vector *x)
{
	ccp_combine(a, out, alpha, x, 0, x);
}

static inline void ccp_copy(struct ccp_algebra *a, struct ccp_vector *out, struct ccp_vector *x)
{
	ccp_scale(a, out, 1, x);
}

/* out += α x */
static inline void ccp_accumulate(struct ccp_algebra *a, struct ccp_vector *out, double alpha,
                                  struct ccp_vector *x)
{
	ccp_combine(a, out, 1, out, alpha, x);
}

double ccp_dot(struct ccp_algebra *a, struct ccp_vector *x, struct ccp_vector *y);

/* blocks x + y, and N x + y. y may be NULL. */
void ccp_multiply(struct ccp_algebra *a, struct ccp_vector *out, struct ccp_diagonal *blocks,
                  struct ccp_vector *x, struct ccp_vector *y);
void ccp_apply(struct ccp_algebra *a, struct ccp_vector *out, struct ccp_vector *x,
               struct ccp_vector *y);

/* Sets `a->nodes` to Gᵀx. */
void ccp_load_nodes(struct ccp_algebra *a, struct ccp_vector *x);

/* The sets' nearest point to x + α d. */
void ccp_project(struct ccp_algebra *a, struct ccp_vector *out, struct ccp_vector *x, double alpha,
                 struct ccp_vector *d);

/* x after the step α d; see face_advance. */
void ccp_advance(struct ccp_algebra *a, struct ccp_vector *out, struct ccp_vector *x, double alpha,
                 struct ccp_vector *d, struct ccp_vector *gradient, double lead);

/* The nearest direction to α d in which x can move. */
void ccp_tangent(struct ccp_algebra *a, struct ccp_vector *out, struct ccp_vector *x, double alpha,
                 struct ccp_vector *d);

/* See face_projector and face_curvature. With no `curvature`, the face is the straight one. */
void ccp_face(struct ccp_algebra *a, struct ccp_diagonal *projector, struct ccp_diagonal *curvature,
              struct ccp_vector *x, struct ccp_vector *gradient);

bool ccp_same_face(struct ccp_algebra *a, struct ccp_vector *x, struct ccp_vector *y);

/* gradient · step, where x + step is in the sets; see face_slope. */
double ccp_slope(struct ccp_algebra *a, struct ccp_vector *x, struct ccp_vector *gradient,
                 struct ccp_vector *step);

/* The greatest t that keeps x + t α d in the sets, for a d in the straight face of x. */
double ccp_longest_step(struct ccp_algebra *a, struct ccp_vector *x, double alpha,
                        struct ccp_vector *d);

/* The `correction` of struct ccp_measure, in the frame's units: of the convex problem, or if
 * `true_law` of the law itself. */
double ccp_correction(struct ccp_algebra *a, struct ccp_vector *x, struct ccp_vector *velocity,
                      bool true_law);

/* Move the convex problem a share of the way to the one that is exact at a point: r by De Saxcé's
 * term for those true velocities, or the sets to Tresca's for those impulses. */
void ccp_shift_toward(struct ccp_algebra *a, struct ccp_vector *velocity, double share);
void ccp_bounds_toward(struct ccp_algebra *a, struct ccp_vector *x, double share);
