#include "ranks/engine.h"

#include "base/memory.h"
#include "base/threads.h"
#include "frame/format.h"
#include "ranks/files.h"
#include "ranks/scene.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static bool load(const struct ccp_frame *shard, void *context, struct ccp_error *err)
{
	struct ccp_ranks_run *run = context;
	(void)shard, (void)err;
	run->adopted = false;
	return true;
}

static bool step(struct ccp_frame *shard, void *context, struct ccp_error *err)
{
	struct ccp_ranks_run *run = context;
	(void)err;
	if (!run->adopted && !ccp_ranks_adopt(run->ranks, shard))
		return false;
	run->adopted = true;
	const struct ccp_traffic before = run->comm.traffic;
	const bool ok = ccp_ranks_step(run->ranks, shard);
	const struct ccp_traffic *after = &run->comm.traffic;
	run->stepping.bytes += after->bytes - before.bytes;
	run->stepping.messages += after->messages - before.messages;
	run->stepping.collectives += after->collectives - before.collectives;
	run->stepping.seconds += after->seconds - before.seconds;
	return ok;
}

static uint64_t hash_file(const char *path, uint64_t hash, struct ccp_error *err)
{
	struct ccp_source source;
	char block[1 << 16];
	if (!ccp_source_open(&source, path, err))
		return 0;
	for (size_t size = 0; (size = ccp_source_read(&source, block, sizeof block, err)) > 0;)
		hash = ccp_checksum(block, size, hash);
	ccp_source_close(&source);
	return hash;
}

/* Files count by their content, so that they may be moved. A built-in scene has none. */
static uint64_t hash_scene(const struct ccp_ranks_run *run, struct ccp_error *err)
{
	const struct ccp_command *command = run->command;
	uint64_t hash = ccp_claimed_input(0) ? 0 : ccp_checksum(run->scene, strlen(run->scene), 0);
	for (size_t i = 0; ccp_claimed_input(i); i++)
		hash = hash_file(ccp_claimed_input(i), hash, err);
	for (int i = 0; i < command->operand_count; i++)
		hash += ccp_checksum(command->operand[i], strlen(command->operand[i]), 0);
	return hash;
}

static bool build_scene(struct ccp_frame *shard, void *context, struct ccp_error *err)
{
	struct ccp_ranks_run *run = context;
	const struct ccp_command *command = run->command;
	struct ccp_names warnings = {0};
	(void)err;
	const struct ccp_scene_source source = {run->scene, NULL, command->operand,
	                                        (size_t)command->operand_count, run->encoding};
	const bool ok = ccp_scene_load_share(shard, &source, &run->comm, &warnings);
	for (size_t i = 0; i < warnings.count && run->comm.rank == 0; i++)
		fprintf(stderr, "%s: warning: %s\n", command->name, warnings.texts[i]);
	ccp_names_free(&warnings);
	struct ccp_error own = {0};
	if (ok && run->comm.rank == 0)
		run->scene_hash = hash_scene(run, &own);
	return ccp_ranks_agree(&run->comm, &own);
}

static void print_timing(struct ccp_ranks_run *run)
{
	static const char *const names[] = {"bytes", "messages", "collectives", "waited", "memory"};
	enum { FIGURES = CCP_COUNT(names), WAITED = 3 };
	struct ccp_comm *comm = &run->comm;
	const struct ccp_traffic *traffic = &run->stepping;
	struct rusage usage = {0};
	getrusage(RUSAGE_SELF, &usage);
	double figures[2 * FIGURES] = {(double)traffic->bytes, (double)traffic->messages,
	                               (double)traffic->collectives, traffic->seconds,
	                               1024 * (double)usage.ru_maxrss};
	memcpy(figures + FIGURES, figures, FIGURES * sizeof *figures);
	uint64_t contacts = (uint64_t)run->stepper.contacts;
	if (!ccp_comm_reduce(comm, figures, FIGURES, FIGURES) || !ccp_comm_add(comm, &contacts, 1) ||
	    comm->rank > 0)
		return;
	run->stepper.contacts = (int64_t)contacts;
	ccp_stepper_print_timing(&run->stepper, run->command->name, stderr);
	fprintf(stderr, "%s: ranks=%d threads=%d", run->command->name, comm->size,
	        omp_get_max_threads());
	for (size_t k = 0; k < FIGURES; k++) {
		const int digits = k == WAITED ? 6 : 0;
		fprintf(stderr, " %s_max=%.*f %s_mean=%.*f", names[k], digits, figures[FIGURES + k],
		        names[k], digits, figures[k] / comm->size);
	}
	fputc('\n', stderr);
}

/* Ranks that are not bound to cores are each allowed all of them. */
static void share_cores(const struct ccp_comm *comm)
{
	const int fair = (int)sysconf(_SC_NPROCESSORS_ONLN) / comm->local_size;
	if (fair < omp_get_max_threads())
		ccp_threads_use(fair > 1 ? fair : 1);
}

static bool check_options(const struct ccp_ranks_run *run, const struct ccp_io *io)
{
	struct ccp_error *err = run->comm.err;
	if (run->scene && io->input)
		return CCP_FAIL_USAGE(err, "give either --scene or -i");
	if (run->scene && strcmp(run->scene, "-") == 0)
		return CCP_FAIL_USAGE(err,
		                      "--scene needs a name or a file: only rank 0 has a standard input");
	if (!run->scene && run->command->operand_count > 0)
		return CCP_FAIL_USAGE(err, "unexpected argument '%s': name=value goes with --scene",
		                      run->command->operand[0]);
	return !run->stepper.solving.reference_path ||
	       CCP_FAIL_USAGE(err, "--reference needs the whole system in one process: use ccp-run");
}

/* Ranks on a device and on the CPU exchange different messages, so `auto` must choose for all. */
static bool agree_on_device(struct ccp_ranks_run *run)
{
	struct ccp_device *device = &run->stepper.device;
	int64_t any_without = !device->module;
	if (!ccp_comm_greatest(&run->comm, &any_without, 1))
		return false;
	if (any_without && device->module) {
		if (run->comm.rank == 0)
			fprintf(stderr, "%s: note: using the CPU; some ranks have no GPU\n",
			        run->command->name);
		ccp_device_close(device);
	}
	return true;
}

bool ccp_ranks_drive(struct ccp_ranks_run *run, const struct ccp_schedule *schedule,
                     struct ccp_io *io)
{
	struct ccp_comm *comm = &run->comm;
	struct ccp_device *device = &run->stepper.device;
	if (!check_options(run, io))
		return false;
	if (!io->threads && !getenv("OMP_NUM_THREADS"))
		share_cores(comm);
	io->turn = comm->local_rank;
	io->quiet = comm->rank > 0;
	run->stepper.timing = io->timing;
	if (ccp_io_open_device(run->command->name, io, device, comm->err) && agree_on_device(run))
		run->ranks = ccp_ranks_open(comm, &run->stepper);
	if (run->ranks) {
		const struct ccp_crew crew = ccp_crew_of_ranks(comm);
		const struct ccp_engine engine = {run->command->name,
		                                  run,
		                                  step,
		                                  .load = load,
		                                  .make_input = run->scene ? build_scene : NULL,
		                                  .stepper = &run->stepper,
		                                  .scene_hash = run->scene ? &run->scene_hash : NULL,
		                                  .crew = &crew,
		                                  .strict = &run->stepper.solving.strict};
		if (ccp_drive(&engine, schedule, io, comm->err) && io->timing)
			print_timing(run);
		ccp_ranks_close(run->ranks);
	}
	ccp_device_close(device);
	return ccp_comm_ok(comm);
}
