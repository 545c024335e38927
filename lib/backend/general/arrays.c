/* The algebra's memory on its machine. */
#include "backend/general/algebra.h"

#include <stdlib.h>

static void upload(struct ccp_algebra *a, void *to, const void *from, size_t bytes)
{
	const struct ccp_problem *p = a->problem;
	a->failed = a->failed || !p->general.machine->upload(p->general.state, to, from, bytes);
}

static void download(struct ccp_algebra *a, void *to, const void *from, size_t bytes)
{
	const struct ccp_problem *p = a->problem;
	a->failed = a->failed || !p->general.machine->download(p->general.state, to, from, bytes);
}

struct ccp_array *ccp_array_new(struct ccp_algebra *a, const void *content, size_t bytes)
{
	const struct ccp_problem *p = a->problem;
	a->failed = a->failed || !ccp_reserve(&a->arrays, &a->array_capacity, a->array_count + 1,
	                                      sizeof(struct ccp_array *));
	struct ccp_array *array =
		a->failed ? NULL : p->general.machine->allocate(p->general.state, bytes);
	a->failed = !array;
	if (array)
		a->arrays[a->array_count++] = array;
	if (content)
		upload(a, array, content, bytes);
	return array;
}

struct ccp_vector *ccp_vector_new(struct ccp_algebra *a)
{
	return (void *)ccp_array_new(a, NULL, a->system->contacts * sizeof(vec3));
}

struct ccp_diagonal *ccp_diagonal_new(struct ccp_algebra *a)
{
	return (void *)ccp_array_new(a, NULL, a->system->contacts * sizeof(mat3));
}

void ccp_put(struct ccp_algebra *a, struct ccp_vector *to, const vec3 *from)
{
	upload(a, to, from, a->system->contacts * sizeof *from);
}

void ccp_take(struct ccp_algebra *a, vec3 *to, const struct ccp_vector *from)
{
	download(a, to, from, a->system->contacts * sizeof *to);
}

void ccp_put_diagonal(struct ccp_algebra *a, struct ccp_diagonal *to, const mat3 *from)
{
	upload(a, to, from, a->system->contacts * sizeof *from);
}

void ccp_take_diagonal(struct ccp_algebra *a, mat3 *to, const struct ccp_diagonal *from)
{
	download(a, to, from, a->system->contacts * sizeof *to);
}

void ccp_take_bounds(struct ccp_algebra *a, double *to)
{
	download(a, to, a->sets.bound, a->system->contacts * sizeof *to);
}

void ccp_algebra_join_nodes(struct ccp_algebra *a)
{
	const struct ccp_system *s = a->system;
	if (!s->team || !s->team->shared || a->failed)
		return;
	if (a->problem->general.machine->is_host) {
		ccp_join_nodes(s->team, (void *)a->nodes);
		return;
	}
	download(a, s->nodes, a->nodes, s->g.columns * sizeof(vec3));
	ccp_join_nodes(s->team, s->nodes);
	upload(a, a->nodes, s->nodes, s->g.columns * sizeof(vec3));
}

/* What no pass writes need not be copied on the host. */
static void *constant(struct ccp_algebra *a, const void *content, size_t bytes)
{
	if (!content || a->problem->general.machine->is_host)
		return (void *)content;
	return ccp_array_new(a, content, bytes);
}

static struct ccp_stored_matrix store(struct ccp_algebra *a, const struct ccp_matrix *m)
{
	struct ccp_stored_matrix stored = {constant(a, m->start, (m->rows + 1) * sizeof *m->start)};
	stored.column = constant(a, m->column, ccp_matrix_blocks(m) * sizeof *m->column);
	stored.block = constant(a, m->block, ccp_matrix_blocks(m) * sizeof *m->block);
	return stored;
}

bool ccp_algebra_open(struct ccp_algebra *a, const struct ccp_problem *problem)
{
	const struct ccp_system *s = problem->general.system;
	*a = (struct ccp_algebra){.problem = problem, .system = s};
	a->own = constant(a, s->own, s->contacts * sizeof *s->own);
	if (s->n.start) {
		a->n = store(a, &s->n);
	} else {
		a->g = store(a, &s->g);
		a->g_transposed = store(a, &s->g_transposed);
		a->nodes = (void *)ccp_array_new(a, NULL, s->g.columns * sizeof(vec3));
	}
	a->lasting = a->array_count;
	return !a->failed;
}

static void release_from(struct ccp_algebra *a, size_t first)
{
	while (a->array_count > first)
		a->problem->general.machine->release(a->problem->general.state,
		                                     a->arrays[--a->array_count]);
}

void ccp_algebra_start(struct ccp_algebra *a)
{
	const struct ccp_system *s = a->system;
	release_from(a, a->lasting);
	a->products = 0;
	a->true_sets = (struct ccp_stored_sets){.law = s->law, .cones = s->cones};
	a->true_sets.friction = constant(a, s->friction, s->contacts * sizeof *s->friction);
	a->true_sets.bound = constant(a, s->bound, s->contacts * sizeof *s->bound);
	a->true_sets.limits = constant(a, s->limits, (s->contacts - s->cones) * sizeof *s->limits);
	a->true_r = constant(a, s->r, s->contacts * sizeof *s->r);
	a->weight = constant(a, s->weight, s->contacts * sizeof *s->weight);
	a->sets = a->true_sets;
	a->r = a->true_r;
	if (s->law.kind == FRICTION_COUPLED) {
		a->sets.law.kind = FRICTION_RELAXED;
		a->r = (void *)ccp_array_new(a, s->r, s->contacts * sizeof *s->r);
	}
}

void ccp_algebra_keep_newest(struct ccp_algebra *a)
{
	if (a->failed)
		return;
	struct ccp_array *newest = a->arrays[a->array_count - 1];
	a->arrays[a->array_count - 1] = a->arrays[a->lasting];
	a->arrays[a->lasting++] = newest;
}

void ccp_algebra_close(struct ccp_algebra *a)
{
	release_from(a, 0);
	free(a->arrays);
	free(a->colour_start);
}
