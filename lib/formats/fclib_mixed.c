#include "formats/fclib_mixed.h"

#include "frame/views.h"

static bool check_limits(const struct ccp_system *s, const struct ccp_frame *frame,
                         struct ccp_error *err)
{
	const int32_t *joint = ccp_get(frame, CCP_JOINT_ROW_JOINT);
	if (s->cones && ccp_get(frame, CCP_CONTACT_RESISTANCE))
		return CCP_FAIL(err, "FCLIB's problems have no rolling or spinning friction: use --to mtx");
	for (size_t k = 0; joint && k < s->contacts - s->cones; k++) {
		const struct row_limits l = s->limits[k];
		if ((l.lower < l.upper && is_bound(l.lower) && is_bound(l.upper)) ||
		    (l.cap > 0 && is_bound(l.cap)))
			return CCP_FAIL(
				err,
				"joint '%.80s' has a limited effort, which FCLIB's problems cannot hold: "
				"use --to mtx",
				ccp_name(frame, ccp_view_of(frame).joints.name[joint[k]]));
	}
	return true;
}

static size_t link_unknown(struct ccp_mixed *m, size_t place, size_t source, double sign)
{
	m->place[source] = (uint32_t)place;
	m->source[place] = (uint32_t)source;
	m->sign[place] = sign;
	return place + 1;
}

/* `base` gets the impulses at which all the new unknowns are 0. */
static void place_unknowns(struct ccp_mixed *m, vec3 *base)
{
	const struct ccp_system *s = &m->plain->system;
	size_t next = 0;
	while (next < 3 * s->cones)
		next = link_unknown(m, next, next, 1);
	for (size_t row = s->cones; row < s->contacts; row++) {
		const struct row_limits l = s->limits[row - s->cones];
		base[row].x = is_bound(l.lower) ? l.lower : is_bound(l.upper) ? l.upper : 0;
		if (is_bound(l.lower) != is_bound(l.upper))
			next = link_unknown(m, next, 3 * row, is_bound(l.lower) ? 1 : -1) + 2;
	}
	if (next == 0 && s->contacts > 0)
		next = 3;
	m->contacts = next / 3;
	for (size_t row = s->cones; row < s->contacts; row++) {
		const struct row_limits l = s->limits[row - s->cones];
		if (!is_bound(l.lower) && !is_bound(l.upper))
			next = link_unknown(m, next, 3 * row, 1);
		for (size_t k = 1; k < 3 && l.cap > 0; k++)
			next = link_unknown(m, next, 3 * row + k, 1);
	}
	m->equalities = next - 3 * m->contacts;
}

/* A vector of the plain problem, less `base` unless that is NULL. NULL if memory runs out. */
static double *gathered(struct ccp_mixed *m, const vec3 *plain, const vec3 *base)
{
	const size_t count = 3 * m->contacts + m->equalities;
	double *own = ccp_pool_take_zeroed(&m->pool, count, sizeof *own);
	for (size_t k = 0; own && k < count; k++) {
		const uint32_t i = m->source[k];
		if (i != CCP_LEFT_OUT)
			own[k] = m->sign[k] * (base ? vec_at(plain[i / 3], i % 3) - vec_at(base[i / 3], i % 3)
			                            : vec_at(plain[i / 3], i % 3));
	}
	return own;
}

bool ccp_mixed_make(struct ccp_mixed *m, const struct ccp_plain_problem *plain,
                    const struct ccp_frame *frame, struct ccp_error *err)
{
	const struct ccp_system *s = &plain->system;
	const size_t most = 3 * s->contacts + 2 * (s->contacts - s->cones) + 3;
	*m = (struct ccp_mixed){plain};
	if (!check_limits(s, frame, err))
		return false;
	m->place = ccp_pool_take(&m->pool, most, sizeof *m->place);
	m->source = ccp_pool_take(&m->pool, most, sizeof *m->source);
	m->sign = ccp_pool_take(&m->pool, most, sizeof *m->sign);
	vec3 *base = ccp_pool_take_zeroed(&m->pool, s->contacts, sizeof *base);
	vec3 *right = ccp_pool_take(&m->pool, s->contacts, sizeof *right);
	if (m->pool.failed)
		return CCP_FAIL_MEMORY(err);
	for (size_t k = 0; k < most; k++)
		m->place[k] = m->source[k] = CCP_LEFT_OUT;
	place_unknowns(m, base);
	ccp_system_apply(s, right, base, s->r);
	m->right = gathered(m, right, NULL);
	/* There are no more contacts than rows, and a row past the cones has no friction. */
	m->friction = s->friction;
	if (plain->impulse) {
		m->impulse = gathered(m, plain->impulse, base);
		m->velocity = gathered(m, plain->velocity, NULL);
	}
	return !m->pool.failed || CCP_FAIL_MEMORY(err);
}

static void append(struct ccp_scalars *out, uint32_t *count, struct ccp_unknowns columns,
                   size_t column, double value)
{
	if (column < columns.first || column >= columns.first + columns.count)
		return;
	out->column[*count] = (uint32_t)(column - columns.first);
	out->value[(*count)++] = value;
}

/* A made-up tangent gets its normal's diagonal, so that solvers can invert the contact's block. */
bool ccp_mixed_block(struct ccp_scalars *out, const struct ccp_mixed *m, struct ccp_unknowns rows,
                     struct ccp_unknowns columns)
{
	const struct ccp_scalars *n = &m->plain->n;
	if (!ccp_scalars_open(out, rows.count, n->start[n->rows] + rows.count))
		return false;
	uint32_t count = 0;
	for (size_t k = 0; k < rows.count; out->start[++k] = count) {
		const size_t row = rows.first + k;
		const uint32_t source = m->source[row];
		if (source == CCP_LEFT_OUT) {
			const size_t normal = m->source[row - row % 3];
			append(out, &count, columns, row,
			       normal == CCP_LEFT_OUT ? 1 : m->plain->system.own[normal / 3].x.x);
			continue;
		}
		for (uint32_t j = n->start[source]; j < n->start[source + 1]; j++) {
			const uint32_t column = m->place[n->column[j]];
			if (column != CCP_LEFT_OUT)
				append(out, &count, columns, column, m->sign[row] * m->sign[column] * n->value[j]);
		}
	}
	return true;
}
