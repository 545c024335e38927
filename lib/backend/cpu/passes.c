/* The CPU back end: each pass runs a kernel over the tasks of the schedule. */
#include "backend/cpu/device.h"
#include "backend/cpu/tasks.h"

#include <stdlib.h>
#include <string.h>

struct pass {
	struct ccp_cpu *cpu;
	const struct ccp_update *update;
	int iterate;
	ccp_packer *packer;
	const vec3 *start;
};

static void run(ccp_task_function *function, struct pass pass)
{
	pass.cpu->backwards = !pass.cpu->backwards;
	ccp_tasks_run(&pass.cpu->layout.schedule, pass.cpu->backwards, function, &pass);
}

static void settle(struct ccp_cpu *cpu)
{
	ccp_border_settle(&cpu->border, &cpu->layout);
}

/* Over a hub's copies, and then over the ranks. */
static void average(struct ccp_cpu *cpu, int iterate)
{
	cpu->kernels->average_copies(&cpu->layout, cpu->layout.iterates[iterate].records);
	ccp_border_send(&cpu->border, &cpu->layout, iterate);
}

static struct ccp_span copies_of(const struct ccp_cpu *cpu)
{
	return (struct ccp_span){cpu->layout.schedule.first_copy, cpu->layout.schedule.first_blank};
}

void ccp_cpu_clear_extras(const struct ccp_layout *layout, const struct ccp_kernels *kernels,
                          void *records)
{
	const struct ccp_schedule *s = &layout->schedule;
	const size_t size = CCP_RECORD * kernels->real_size;
	memset((char *)records + s->bodies * size, 0, (s->records - s->bodies) * size);
	kernels->stop_copies(layout, records);
}

static void stop_task(const struct pass *pass, size_t task)
{
	const struct ccp_layout *layout = &pass->cpu->layout;
	pass->cpu->kernels->stop_bodies(layout, layout->iterates[pass->iterate].records,
	                                ccp_task_bodies(&layout->schedule, task));
}

static void respond_task(void *context, size_t task)
{
	const struct pass *pass = context;
	stop_task(pass, task);
	pass->cpu->kernels->respond(&pass->cpu->layout, task, pass->iterate);
}

static void pack_task(void *context, size_t task)
{
	const struct pass *pass = context;
	stop_task(pass, task);
	pass->packer(&pass->cpu->layout, task, pass->start);
	pass->cpu->kernels->respond(&pass->cpu->layout, task, pass->iterate);
}

static void load_start_task(void *context, size_t task)
{
	const struct pass *pass = context;
	pass->cpu->kernels->load_start(&pass->cpu->layout, task, pass->start);
}

static void rebuild(ccp_task_function *function, struct pass pass)
{
	const struct ccp_layout *layout = &pass.cpu->layout;
	settle(pass.cpu);
	ccp_cpu_clear_extras(layout, pass.cpu->kernels, layout->iterates[pass.iterate].records);
	run(function, pass);
	average(pass.cpu, pass.iterate);
}

static void respond(void *device, int iterate)
{
	rebuild(respond_task, (struct pass){device, .iterate = iterate});
}

static void extrapolate(const struct ccp_cpu *cpu, const struct ccp_update *update, void *to,
                        struct ccp_span records)
{
	const struct ccp_iterate *x = cpu->layout.iterates;
	cpu->kernels->extrapolate(to, x[update->from].records, x[update->behind].records,
	                          update->momentum, records);
}

static struct ccp_sums add_sums(const struct ccp_cpu *cpu)
{
	struct ccp_sums total = {0};
	for (size_t task = 0; task < cpu->layout.schedule.tasks; task++) {
		total.correction += cpu->sums[task].correction;
		total.change += cpu->sums[task].change;
		total.own += cpu->sums[task].own;
		total.reversal += cpu->sums[task].reversal;
		total.energy += cpu->sums[task].energy;
	}
	return total;
}

static void sweep_task(void *context, size_t task)
{
	const struct pass *pass = context;
	const struct ccp_layout *layout = &pass->cpu->layout;
	extrapolate(pass->cpu, pass->update, layout->iterates[pass->update->to].records,
	            ccp_task_bodies(&layout->schedule, task));
	if (task == layout->schedule.tasks - 1)
		ccp_border_enter(&pass->cpu->border, layout, pass->update);
	pass->cpu->kernels->sweep(layout, task, pass->update, &pass->cpu->sums[task]);
}

static struct ccp_sums sweep(void *device, const struct ccp_update *update)
{
	struct ccp_cpu *cpu = device;
	void *records = cpu->layout.iterates[update->to].records;
	extrapolate(cpu, update, records, copies_of(cpu));
	run(sweep_task, (struct pass){cpu, update});
	average(cpu, update->to);
	return add_sums(cpu);
}

static void start_descent(const struct ccp_cpu *cpu, const struct ccp_update *update,
                          struct ccp_span records)
{
	const size_t size = CCP_RECORD * cpu->kernels->real_size;
	extrapolate(cpu, update, cpu->layout.seen, records);
	memcpy((char *)cpu->layout.iterates[update->to].records + records.begin * size,
	       (char *)cpu->layout.seen + records.begin * size, (records.end - records.begin) * size);
}

static void descend_task(void *context, size_t task)
{
	const struct pass *pass = context;
	const struct ccp_layout *layout = &pass->cpu->layout;
	start_descent(pass->cpu, pass->update, ccp_task_bodies(&layout->schedule, task));
	pass->cpu->kernels->descend(layout, task, pass->update, &pass->cpu->sums[task]);
}

static void energy_task(void *context, size_t task)
{
	const struct pass *pass = context;
	const struct ccp_layout *layout = &pass->cpu->layout;
	pass->cpu->sums[task].energy =
		pass->cpu->kernels->energy(layout->iterates[pass->update->to].records, layout->seen,
	                               ccp_task_bodies(&layout->schedule, task));
}

static struct ccp_sums descend(void *device, const struct ccp_update *update)
{
	struct ccp_cpu *cpu = device;
	void *records = cpu->layout.iterates[update->to].records;
	settle(cpu);
	start_descent(cpu, update, copies_of(cpu));
	run(descend_task, (struct pass){cpu, update});
	average(cpu, update->to);
	settle(cpu);
	run(energy_task, (struct pass){cpu, update});
	struct ccp_sums sums = add_sums(cpu);
	sums.energy += cpu->kernels->energy(records, cpu->layout.seen, copies_of(cpu));
	return sums;
}

static void shift_task(void *context, size_t task)
{
	const struct pass *pass = context;
	pass->cpu->kernels->shift(&pass->cpu->layout, task, pass->iterate);
}

static void shift(void *device, int iterate)
{
	settle(device);
	run(shift_task, (struct pass){device, .iterate = iterate});
}

static void measure_task(void *context, size_t task)
{
	const struct pass *pass = context;
	pass->cpu->kernels->measure(&pass->cpu->layout, task, pass->iterate,
	                            &pass->cpu->measures[task]);
}

struct ccp_measure ccp_measures_add(const struct ccp_measure *parts, size_t count)
{
	struct ccp_measure total = {0};
	for (size_t i = 0; i < count; i++) {
		total.correction += parts[i].correction;
		total.active += parts[i].active;
		total.complementarity += parts[i].complementarity;
		total.energy += parts[i].energy;
		total.work += parts[i].work;
	}
	return total;
}

static struct ccp_measure measure(void *device, int iterate)
{
	struct ccp_cpu *cpu = device;
	settle(cpu);
	run(measure_task, (struct pass){cpu, .iterate = iterate});
	return ccp_measures_add(cpu->measures, cpu->layout.schedule.tasks);
}

void ccp_cpu_drop_iterates(struct ccp_layout *layout, int kept)
{
	for (int i = 0; i < CCP_MOST_ITERATES; i++) {
		free(layout->iterates[i].records);
		layout->iterates[i].records = NULL;
		if (i != kept) {
			free(layout->iterates[i].impulses);
			layout->iterates[i].impulses = NULL;
		}
	}
}

void ccp_cpu_drop_rows(struct ccp_cpu *cpu)
{
	free(cpu->layout.contacts);
	cpu->layout.contacts = NULL;
	cpu->packed_by = NULL;
}

static void close_cpu(void *device)
{
	struct ccp_cpu *cpu = device;
	ccp_cpu_drop_iterates(&cpu->layout, -1);
	ccp_cpu_drop_rows(cpu);
	ccp_pool_release(&cpu->pool);
	ccp_schedule_free(&cpu->layout.schedule);
	free(cpu);
}

static void *open_cpu(const struct ccp_problem *problem)
{
	struct ccp_cpu *cpu = calloc(1, sizeof *cpu);
	if (!cpu)
		return NULL;
	struct ccp_schedule *s = &cpu->layout.schedule;
	cpu->layout.problem = problem;
	if (ccp_schedule_make(s, problem) && s->records <= UINT32_MAX / CCP_HANDLES_A_RECORD) {
		cpu->layout.ends = ccp_pool_take(&s->pool, s->batches, sizeof *cpu->layout.ends);
		cpu->sums = ccp_pool_take(&s->pool, s->tasks, sizeof *cpu->sums);
		cpu->measures = ccp_pool_take(&s->pool, s->tasks, sizeof *cpu->measures);
		if (!s->pool.failed)
			return cpu;
	}
	close_cpu(cpu);
	return NULL;
}

static const struct ccp_kernels *kernels_for(const struct ccp_problem *problem, bool single)
{
	if (problem->coupling)
		return single ? CCP_PICK_ISA(ccp_rigid_single_kernels)
		              : CCP_PICK_ISA(ccp_rigid_double_kernels);
	return single ? CCP_PICK_ISA(ccp_single_kernels) : CCP_PICK_ISA(ccp_double_kernels);
}

static bool allocate_iterates(struct ccp_cpu *cpu, const struct ccp_request *request)
{
	struct ccp_layout *layout = &cpu->layout;
	const struct ccp_schedule *s = &layout->schedule;
	const size_t real = cpu->kernels->real_size;
	const size_t slots = s->batches * CCP_BATCH;
	ccp_cpu_drop_iterates(layout, -1);
	ccp_pool_release(&cpu->pool);
	layout->shifts = request->shifts ? ccp_pool_take(&cpu->pool, slots, real) : NULL;
	layout->seen =
		request->descends ? ccp_pool_take_zeroed(&cpu->pool, s->records, CCP_RECORD * real) : NULL;
	ccp_border_open(&cpu->border, layout, request->iterates, real, &cpu->pool);
	/* These are not in the pool because `finish` reuses their memory. */
	for (struct ccp_iterate *x = layout->iterates; x != layout->iterates + request->iterates; x++) {
		x->impulses = ccp_alloc(slots, CCP_IMPULSE_REALS * real);
		x->records = ccp_alloc(s->records, CCP_RECORD * real);
		if (!x->impulses || !x->records)
			return false;
		ccp_cpu_clear_extras(layout, cpu->kernels, x->records);
	}
	return !cpu->pool.failed;
}

/* Returns what fills them in; NULL if memory runs out. */
static ccp_packer *make_room_for_rows(struct ccp_cpu *cpu)
{
	const struct ccp_kernels *kernels = cpu->kernels;
	if (cpu->packed_by == kernels)
		return kernels->reload;
	ccp_cpu_drop_rows(cpu);
	cpu->layout.contacts = ccp_alloc(cpu->layout.schedule.batches * CCP_BATCH,
	                                 kernels->contact_reals * kernels->real_size);
	cpu->packed_by = cpu->layout.contacts ? kernels : NULL;
	return cpu->packed_by ? kernels->pack : NULL;
}

static bool start(void *device, const struct ccp_request *request)
{
	struct ccp_cpu *cpu = device;
	struct pass pass = {cpu, .start = request->warm ? request->start : NULL};
	cpu->kernels = kernels_for(cpu->layout.problem, request->single);
	cpu->is_last = request->is_last;
	cpu->backwards = false;
	pass.packer = request->only_finishes ? NULL : make_room_for_rows(cpu);
	if ((!request->only_finishes && !pass.packer) || !allocate_iterates(cpu, request))
		return false;
	if (request->only_finishes)
		run(load_start_task, pass);
	else
		rebuild(pack_task, pass);
	return true;
}

const struct ccp_backend ccp_cpu_backend = {
	.stride = 1,
	.survey = ccp_cpu_survey,
	.open = open_cpu,
	.start = start,
	.close = close_cpu,
	.sweep = sweep,
	.descend = descend,
	.respond = respond,
	.shift = shift,
	.measure = measure,
	.peek = ccp_cpu_peek,
	.finish = ccp_cpu_finish,
};
