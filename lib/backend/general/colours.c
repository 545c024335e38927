#include "backend/general/colours.h"

/* In a sweep a contact reads the columns of its row. With G it writes them too, and with N it
 * writes only its own. A mark is the last colour, from 1, that read or wrote a column. */
struct painter {
	const struct ccp_matrix *matrix;
	bool writes_columns;
	uint32_t *read, *written;
};

static bool try_to_paint(const struct painter *p, uint32_t contact, uint32_t colour)
{
	const uint32_t *first = p->matrix->column + p->matrix->start[contact];
	const uint32_t *end = p->matrix->column + p->matrix->start[contact + 1];
	if (!p->writes_columns && p->read[contact] == colour)
		return false;
	for (const uint32_t *column = first; column != end; column++)
		if (p->written[*column] == colour)
			return false;
	for (const uint32_t *column = first; column != end; column++)
		(p->writes_columns ? p->written : p->read)[*column] = colour;
	if (!p->writes_columns)
		p->written[contact] = colour;
	return true;
}

static size_t paint(const struct painter *p, uint32_t *waiting, uint32_t *order, size_t *starts)
{
	size_t left = p->matrix->rows;
	for (uint32_t c = 0; c < left; c++)
		waiting[c] = c;
	uint32_t colours = 0;
	for (size_t painted = starts[0] = 0; left; starts[colours] = painted) {
		const size_t count = left;
		left = 0;
		colours++;
		for (size_t k = 0; k < count; k++) {
			if (try_to_paint(p, waiting[k], colours))
				order[painted++] = waiting[k];
			else
				waiting[left++] = waiting[k];
		}
	}
	return colours;
}

void ccp_algebra_colour(struct ccp_algebra *a)
{
	const struct ccp_system *s = a->system;
	struct ccp_pool pool = {0};
	struct painter p = {s->n.start ? &s->n : &s->g, !s->n.start};
	p.read = ccp_pool_take_zeroed(&pool, p.matrix->columns, sizeof *p.read);
	p.written = ccp_pool_take_zeroed(&pool, p.matrix->columns, sizeof *p.written);
	uint32_t *waiting = ccp_pool_take(&pool, s->contacts, sizeof *waiting);
	uint32_t *order = ccp_pool_take(&pool, s->contacts, sizeof *order);
	a->colour_start = ccp_alloc(s->contacts + 1, sizeof *a->colour_start);
	a->failed |= pool.failed || !a->colour_start;
	if (!a->failed) {
		a->colours = paint(&p, waiting, order, a->colour_start);
		a->order = ccp_array_new(a, order, s->contacts * sizeof *order);
		ccp_algebra_keep_newest(a);
	}
	ccp_pool_release(&pool);
}
