#include "solve/newton_step.h"

#include "physics/smooth.h"
#include "sparse/pose.h"

static const double ARMIJO = 1e-4, SHORTEST = 1e-3, NEAR_TURN = 0.1;

/* Below this δ the factors have lost enough digits to be worth a second round. */
static const double ILL_CONDITIONED = 1e-6;

enum { MOST_BISECTIONS = 30 };

void ccp_newton_step_open(struct ccp_newton_step *n, struct ccp_work *work)
{
	vec3 **vectors[] = {&n->x, &n->u, &n->anchor, &n->dx, &n->du, &n->image, &n->error};
	for (size_t k = 0; k < CCP_COUNT(vectors); k++)
		*vectors[k] = ccp_work_array(work, sizeof(vec3));
	n->a = ccp_work_array(work, sizeof *n->a);
	n->b = ccp_work_array(work, sizeof *n->b);
	n->system = work->algebra->system;
	n->direct = ccp_linear_chooses_factors(&n->factor, work);
	if (!n->direct)
		ccp_krylov_open(&n->krylov, n->system, &work->pool);
}

/* Sets the contact's image and error, and returns the derivative of its `return`. */
static mat3 evaluate_contact(struct ccp_newton_step *n, const struct ccp_equation *e, size_t c,
                             double t)
{
	const struct friction_set set = ccp_system_set(n->system, c);
	const struct ccp_weight w = n->system->weight[c];
	const vec3 x = vec_add_scaled(n->x[c], n->dx[c], t);
	const vec3 u = vec_add_scaled(n->u[c], n->du[c], t);
	const vec3 pull = vec_add_scaled(vec_of(u.x / w.normal, u.y / w.tangent, u.z / w.tangent),
	                                 vec_sub(x, n->anchor[c]), e->delta);
	mat3 derivative;
	n->image[c] = smooth_return(&set, vec_add_scaled(x, pull, -e->rho), w.tangent / w.normal,
	                            e->width / sqrt(w.normal), &derivative);
	n->error[c] = vec_sub(n->image[c], x);
	return derivative;
}

struct ccp_newton_value ccp_newton_evaluate(struct ccp_newton_step *n, struct ccp_equation equation,
                                            double t)
{
	double square = 0;
	double power = 0;
	for (size_t c = 0; c < n->system->contacts; c++) {
		evaluate_contact(n, &equation, c, t);
		square += vec_dot(n->error[c], ccp_weighted(n->system->weight[c], n->error[c]));
		power -= vec_dot(n->error[c], n->du[c]);
	}
	return (struct ccp_newton_value){sqrt(square / (double)n->system->contacts), power};
}

bool ccp_newton_direction(struct ccp_newton_step *n, int64_t *products)
{
	const struct ccp_equation *e = &n->equation;
	for (size_t c = 0; c < n->system->contacts; c++) {
		const struct ccp_weight w = n->system->weight[c];
		const mat3 derivative = evaluate_contact(n, e, c, 0);
		n->a[c] = mat_multiply(
			derivative, mat_diagonal(e->rho / w.normal, e->rho / w.tangent, e->rho / w.tangent));
		n->b[c] = mat_add_scaled(mat_scalar(1), derivative, e->rho * e->delta - 1);
	}
	if (!n->direct)
		*products += ccp_krylov_solve(&n->krylov, n->a, n->b, n->dx, n->error);
	else if (ccp_factor_make(&n->factor, n->a, n->b))
		ccp_factor_solve(&n->factor, n->dx, n->error, e->delta < ILL_CONDITIONED ? 2 : 1);
	else
		return false;
	++*products;
	ccp_system_apply(n->system, n->du, n->dx, NULL);
	return true;
}

double ccp_newton_backtrack(struct ccp_newton_step *n, double enough)
{
	const double before = ccp_newton_evaluate(n, n->equation, 0).length;
	double t = 1;
	while (ccp_newton_evaluate(n, n->equation, t).length >
	           real_max((1 - ARMIJO * t) * before, enough) &&
	       t > SHORTEST)
		t /= 2;
	return t;
}

double ccp_newton_find_turn(struct ccp_newton_step *n)
{
	const double near = -NEAR_TURN * ccp_newton_evaluate(n, n->equation, 0).power;
	if (!(near > 0))
		return ccp_newton_backtrack(n, 0);
	double low = 0;
	double high = 1;
	double t = 1;
	for (int k = 0;; k++) {
		const double power = ccp_newton_evaluate(n, n->equation, t).power;
		if ((power < near && (k == 0 || power > -near)) || k == MOST_BISECTIONS)
			return t;
		*(power > 0 ? &high : &low) = t;
		t = (low + high) / 2;
	}
}

double ccp_newton_distance(const struct ccp_newton_step *n, const vec3 *one, const vec3 *other)
{
	double square = 0;
	for (size_t c = 0; c < n->system->contacts; c++) {
		const vec3 d = other ? vec_sub(one[c], other[c]) : one[c];
		square += vec_dot(d, ccp_weighted(n->system->weight[c], d));
	}
	return sqrt(square / (double)n->system->contacts);
}
