/* The passes over bodies' records, for each precision and kind of row. */
#pragma once

#include "backend/cpu/transpose.h"
#include "physics/sphere.h"

enum { AT_LINEAR = 3, AT_RIM = 7 };

typedef real record __attribute__((vector_size(CCP_RECORD * sizeof(real))));

CCP_INLINE void stop(real *at, double inverse_mass)
{
	const record stopped =
		(real)inverse_mass * (record){0, 0, 0, 1, 0, 0, 0, (real)(1 / SPHERE_INERTIA)};
	memcpy(at, &stopped, sizeof stopped);
}

static void stop_bodies(const struct ccp_layout *layout, void *records, struct ccp_span bodies)
{
	const struct ccp_problem problem = *layout->problem;
	for (size_t i = bodies.begin; i < bodies.end; i++)
		stop((real *)records + i * CCP_RECORD, problem.mass_unit / problem.mass[i]);
}

static void stop_copies(const struct ccp_layout *layout, void *records)
{
	const struct ccp_schedule *s = &layout->schedule;
	for (const struct ccp_hub *hub = s->hubs; hub != s->hubs + s->hub_count; hub++)
		for (size_t k = 0; k < hub->copies; k++)
			stop((real *)records + (hub->first_copy + k) * CCP_RECORD,
			     hub->copies * layout->problem->mass_unit / layout->problem->mass[hub->body]);
}

static void average_copies(const struct ccp_layout *layout, void *records)
{
	const struct ccp_schedule *s = &layout->schedule;
	for (const struct ccp_hub *hub = s->hubs; hub != s->hubs + s->hub_count; hub++) {
		real(*copies)[CCP_RECORD] =
			(void *)((real *)records + (size_t)hub->first_copy * CCP_RECORD);
		double sum[CCP_RECORD] = {0};
		for (size_t k = 0; k < hub->copies; k++)
			for (int i = 0; i < CCP_RECORD; i++)
				sum[i] += (double)copies[k][i];
		real mean[CCP_RECORD];
		for (int i = 0; i < CCP_RECORD; i++)
			mean[i] = i % 4 == 3 ? copies[0][i] : (real)(sum[i] / hub->copies);
		for (size_t k = 0; k < hub->copies; k++)
			memcpy(copies[k], mean, sizeof mean);
	}
}

/* The coefficients are the same in every iterate, so they come through unchanged. */
static void extrapolate(void *to, const void *from, const void *behind, double momentum,
                        struct ccp_span records)
{
	real *y = to;
	const real *x = from;
	const real *w = behind;
	const real factor = (real)momentum;
#pragma omp simd
	for (size_t i = records.begin * CCP_RECORD; i < records.end * CCP_RECORD; i++)
		y[i] = x[i] + factor * (x[i] - w[i]);
}

static double energy(const void *a, const void *b, struct ccp_span records)
{
	const record *x = a;
	const record *y = b;
	record sums = {0};
	for (size_t i = records.begin; i < records.end; i++) {
		const record d = x[i] - y[i];
		const real linear = x[i][AT_LINEAR];
		const real rim = x[i][AT_RIM];
		sums += d * d / (record){linear, linear, linear, linear, rim, rim, rim, rim};
	}
	double sum = 0;
	for (int i = 0; i < CCP_RECORD; i++)
		sum += (double)sums[i];
	return sum;
}

#define KERNEL_TABLE                                                                               \
	{                                                                                              \
		sizeof(real), CONTACT_REALS, pack, reload, load_start, sweep, descend, respond, shift,     \
			measure, stop_bodies, stop_copies, average_copies, extrapolate, energy                 \
	}
