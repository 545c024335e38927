/* From an iterate to a solution in double precision. */
#include "backend/cpu/device.h"
#include "backend/cpu/tasks.h"

#include <stdlib.h>
#include <string.h>

struct finisher {
	const struct ccp_layout *layout;
	const struct ccp_kernels *doubles;
	const struct ccp_finishers *finishers;
	const void *impulses;
	bool single;
	struct ccp_solution *solution;
	double (*records)[CCP_RECORD];
};

static void commit_task(void *context, size_t task)
{
	const struct finisher *f = context;
	f->doubles->stop_bodies(f->layout, f->records, ccp_task_bodies(&f->layout->schedule, task));
	f->finishers->commit(f->layout, task, f->impulses, f->single, f->solution->impulse, f->records);
}

static void commit(struct finisher *f)
{
	const struct ccp_schedule *s = &f->layout->schedule;
	ccp_cpu_clear_extras(f->layout, f->doubles, f->records);
	ccp_tasks_run(s, false, commit_task, f);
	f->doubles->average_copies(f->layout, f->records);
	for (const struct ccp_hub *hub = s->hubs; hub != s->hubs + s->hub_count; hub++) {
		memcpy(f->records[hub->body], f->records[hub->first_copy], sizeof(vec3));
		memcpy(f->records[hub->body] + 4, f->records[hub->first_copy] + 4, sizeof(vec3));
	}
}

enum { SPAN = 2048 };

static void measure(const struct finisher *f, struct ccp_measure *parts)
{
	const struct ccp_problem *problem = f->layout->problem;
	const size_t count = ccp_span_count(problem->contacts, SPAN);
	CCP_PARALLEL_FOR(problem->contacts)
	for (size_t i = 0; i < count; i++)
		f->finishers->measure(problem, f->solution->impulse, f->records,
		                      ccp_span_at(i, problem->contacts, SPAN), &parts[i]);
	f->solution->measure = ccp_measures_add(parts, count);
}

static void unscale_velocities(const struct finisher *f)
{
	const struct ccp_problem *problem = f->layout->problem;
	const double unit = problem->speed_unit;
	CCP_PARALLEL_FOR(problem->bodies)
	for (size_t i = 0; i < problem->bodies; i++) {
		const double *record = f->records[i];
		f->solution->velocity[i] = vec_scale(vec_of(record[0], record[1], record[2]), unit);
		const vec3 rim = vec_of(record[4], record[5], record[6]);
		f->solution->spin[i] = problem->coupling
		                           ? vec_scale(mat_apply_transposed(problem->root[i], rim), unit)
		                           : vec_scale(rim, unit / problem->radius[i]);
	}
}

/* Free its records, which are NULL if memory runs out. */
static struct finisher finisher_of(const struct ccp_cpu *cpu, int iterate,
                                   struct ccp_solution *solution)
{
	return (struct finisher){
		.layout = &cpu->layout,
		.doubles = CCP_PICK_ISA(ccp_double_kernels),
		.finishers = cpu->layout.problem->coupling ? CCP_PICK_ISA(ccp_rigid_finishers)
	                                               : CCP_PICK_ISA(ccp_finishers),
		.impulses = cpu->layout.iterates[iterate].impulses,
		.single = cpu->kernels->real_size == sizeof(float),
		.solution = solution,
		.records = ccp_alloc(cpu->layout.schedule.records, sizeof(double[CCP_RECORD])),
	};
}

bool ccp_cpu_peek(void *device, int iterate, vec3 *impulses)
{
	const struct ccp_cpu *cpu = device;
	struct ccp_solution solution = {.impulse = impulses};
	struct finisher f = finisher_of(cpu, iterate, &solution);
	if (f.records)
		commit(&f);
	free(f.records);
	return f.records != NULL;
}

bool ccp_cpu_finish(void *device, int iterate, struct ccp_solution *solution)
{
	struct ccp_cpu *cpu = device;
	const struct ccp_problem *problem = cpu->layout.problem;
	ccp_border_settle(&cpu->border, &cpu->layout);
	/* This is the peak of a step's memory, so what the sweeps no longer need goes first. */
	ccp_cpu_drop_iterates(&cpu->layout, iterate);
	if (cpu->is_last)
		ccp_cpu_drop_rows(cpu);

	struct finisher f = finisher_of(cpu, iterate, solution);
	struct ccp_measure *parts = ccp_alloc(ccp_span_count(problem->contacts, SPAN), sizeof *parts);
	const bool ok = f.records && parts;
	if (ok) {
		commit(&f);
		ccp_border_finish(f.layout, f.records);
		measure(&f, parts);
		unscale_velocities(&f);
	}
	free(f.records);
	free(parts);
	ccp_cpu_drop_iterates(&cpu->layout, -1);
	return ok;
}
