#include "solve/scales.h"

#include "base/memory.h"
#include "base/threads.h"

#include <stdlib.h>

enum { SPAN = 4096 };

/* In radii a step: no speed unit is coarser, however long the step or hard the impact, and none
 * finer, since gaps are known no better. */
static const double COARSEST = 0.05, FINEST = 1e-10;

struct survey {
	double mass, least_mass, greatest_mass, radius; /* over bodies */
	double closing, closing_count;                  /* over contacts that need an impulse */
};

static struct survey survey_span(const struct ccp_problem *p, size_t index, size_t count)
{
	struct survey s = {.least_mass = (double)INFINITY};
	for (size_t i = p->bodies * index / count, end = p->bodies * (index + 1) / count; i < end;
	     i++) {
		s.mass += p->mass[i];
		s.radius += p->radius[i];
		s.least_mass = real_min(s.least_mass, p->mass[i]);
		s.greatest_mass = real_max(s.greatest_mass, p->mass[i]);
	}
	const struct ccp_span contacts = ccp_span_at(index, p->contacts, SPAN);
	size_t closing_count = 0;
	for (size_t c = contacts.begin; c < contacts.end; c++) {
		const double speed = vec_dot(p->r[c], p->normal[c]);
		s.closing += speed * (speed - fabs(speed)) / 2;
		closing_count += speed < 0;
	}
	s.closing_count = (double)closing_count;
	return s;
}

static bool survey(const struct ccp_problem *problem, struct survey *total)
{
	const size_t count = ccp_span_count(problem->contacts, SPAN);
	struct survey *parts = ccp_alloc(count, sizeof *parts);
	if (!parts)
		return false;
	CCP_PARALLEL_FOR(problem->contacts)
	for (size_t i = 0; i < count; i++)
		parts[i] = survey_span(problem, i, count);
	*total = (struct survey){.least_mass = (double)INFINITY};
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

bool ccp_scales_choose(struct ccp_job *job, struct ccp_scales *scales)
{
	struct ccp_problem *problem = &job->problem;
	struct survey s;
	if (!survey(problem, &s))
		return false;
	const double closing = sqrt(s.closing / real_max(s.closing_count, 1));
	const double radius_a_step = s.radius / (double)problem->bodies / job->time_step;
	problem->speed_unit = real_clamp(real_max(job->gravity_speed, closing), FINEST * radius_a_step,
	                                 COARSEST * radius_a_step);
	problem->mass_unit = sqrt(s.least_mass) * sqrt(s.greatest_mass);
	*scales = (struct ccp_scales){s.mass / problem->mass_unit, s.greatest_mass / s.least_mass,
	                              real_max(closing / problem->speed_unit, 1)};
	return true;
}

double ccp_scaled_residual(const struct ccp_measure *m, const struct ccp_scales *scales)
{
	const double local = sqrt(fabs(m->correction) / real_max(m->active, 1));
	/* Corrections miss an error that is spread thinly through a deep pile, or that sits in one
	 * heavy body. γᵀu does not: over this norm it is the mean velocity error along the load. */
	const double spread = m->energy > 0 ? fabs(m->complementarity) /
	                                          sqrt(real_max(m->energy, 1e-30) * scales->total_mass)
	                                    : 0;
	return real_max(spread, local);
}

double ccp_objective(const struct ccp_measure *m, const struct ccp_problem *problem)
{
	return (m->energy / 2 + m->work) * problem->mass_unit * problem->speed_unit *
	       problem->speed_unit;
}
