#include "backend/cpu/device.h"

#include <stdlib.h>

enum { SPAN = 4096 };

static struct ccp_survey survey_span(const struct ccp_problem *p, size_t index, size_t count)
{
	struct ccp_survey s = {.least_mass = (double)INFINITY};
	for (size_t i = p->bodies * index / count, end = p->bodies * (index + 1) / count; i < end;
	     i++) {
		s.mass += p->mass[i];
		s.radius += p->radius[i];
		s.least_mass = real_min(s.least_mass, p->mass[i]);
		s.greatest_mass = real_max(s.greatest_mass, p->mass[i]);
	}
	const struct ccp_span contacts = ccp_span_at(index, p->contacts, SPAN);
	size_t closing_count = 0;
	for (size_t c = contacts.begin; c < contacts.end && c < p->cones; c++) {
		const double speed = vec_dot(p->r[c], p->normal[c]);
		s.closing += speed * (speed - fabs(speed)) / 2;
		closing_count += speed < 0;
	}
	s.closing_count = (double)closing_count;
	return s;
}

bool ccp_cpu_survey(const struct ccp_problem *problem, struct ccp_survey *total)
{
	const size_t count = ccp_span_count(problem->contacts, SPAN);
	struct ccp_survey *parts = ccp_alloc(count, sizeof *parts);
	if (!parts)
		return false;
	CCP_PARALLEL_FOR(problem->contacts)
	for (size_t i = 0; i < count; i++)
		parts[i] = survey_span(problem, i, count);
	*total = (struct ccp_survey){.least_mass = (double)INFINITY};
	for (size_t i = 0; i < count; i++) {
		total->mass += parts[i].mass;
		total->radius += parts[i].radius;
		total->least_mass = real_min(total->least_mass, parts[i].least_mass);
		total->greatest_mass = real_max(total->greatest_mass, parts[i].greatest_mass);
		total->closing += parts[i].closing;
		total->closing_count += parts[i].closing_count;
	}
	free(parts);
	return true;
}
