#include "sparse/krylov.h"

#include "sparse/pose.h"

#include <string.h>

static const double SHARE = 1e-3;

enum { MOST_STEPS = 300 };

void ccp_krylov_open(struct ccp_krylov *k, const struct ccp_system *system, struct ccp_pool *pool)
{
	vec3 **vectors[] = {&k->residual, &k->shadow, &k->p, &k->v, &k->t, &k->x};
	for (size_t i = 0; i < CCP_COUNT(vectors); i++)
		*vectors[i] = ccp_pool_take(pool, system->contacts, sizeof(vec3));
	k->inverse = ccp_pool_take(pool, system->contacts, sizeof *k->inverse);
	k->system = system;
}

static double dot(const struct ccp_krylov *k, const vec3 *x, const vec3 *y)
{
	double sum = 0;
	for (size_t c = 0; c < k->system->contacts; c++)
		sum += vec_dot(x[c], ccp_weighted(k->system->weight[c], y[c]));
	return sum;
}

static void multiply(const struct ccp_krylov *k, const mat3 *a, const mat3 *b, vec3 *out,
                     const vec3 *x)
{
	ccp_system_apply(k->system, out, x, NULL);
	for (size_t c = 0; c < k->system->contacts; c++)
		out[c] = mat_apply(k->inverse[c], vec_add(mat_apply(a[c], out[c]), mat_apply(b[c], x[c])));
}

/* Moves x along a direction, whose product is given. */
static void advance(const struct ccp_krylov *k, double step, const vec3 *direction,
                    const vec3 *product)
{
	for (size_t c = 0; c < k->system->contacts; c++) {
		k->x[c] = vec_add_scaled(k->x[c], direction[c], step);
		k->residual[c] = vec_add_scaled(k->residual[c], product[c], -step);
	}
}

int ccp_krylov_solve(const struct ccp_krylov *k, const mat3 *a, const mat3 *b, vec3 *x,
                     const vec3 *right)
{
	const size_t count = k->system->contacts;
	for (size_t c = 0; c < count; c++) {
		k->inverse[c] = mat_inverse(mat_add(mat_multiply(a[c], k->system->own[c]), b[c]));
		k->p[c] = k->shadow[c] = k->residual[c] = mat_apply(k->inverse[c], right[c]);
		x[c] = k->x[c] = vec_of(0, 0, 0);
	}
	double rho = dot(k, k->residual, k->residual);
	double least = rho;
	const double goal = SHARE * SHARE * rho;
	int steps = 0;
	for (; steps < MOST_STEPS && least > goal && isfinite(rho); steps++) {
		multiply(k, a, b, k->v, k->p);
		const double alpha = rho / dot(k, k->shadow, k->v);
		advance(k, alpha, k->p, k->v);
		multiply(k, a, b, k->t, k->residual);
		const double length = dot(k, k->t, k->t);
		const double omega = length > 0 ? dot(k, k->t, k->residual) / length : 0;
		advance(k, omega, k->residual, k->t);
		const double square = dot(k, k->residual, k->residual);
		if (square < least) {
			least = square;
			memcpy(x, k->x, count * sizeof *x);
		}
		const double before = rho;
		rho = dot(k, k->shadow, k->residual);
		const double beta = rho / before * alpha / omega;
		for (size_t c = 0; c < count; c++)
			k->p[c] =
				vec_add_scaled(k->residual[c], vec_add_scaled(k->p[c], k->v[c], -omega), beta);
	}
	return 2 * steps;
}
