#include "ranks/ranks.h"

#include "base/clock.h"
#include "frame/stage.h"
#include "integrate/integrate.h"
#include "ranks/adopt.h"
#include "ranks/files.h"
#include "ranks/gates.h"
#include "ranks/migrate.h"
#include "ranks/team.h"

#include <stdlib.h>

struct ccp_ranks {
	struct ccp_comm *comm;
	struct ccp_stepper *stepper;
	struct ccp_mpi_team team;
	struct ccp_machines machines;
};

struct ccp_ranks *ccp_ranks_open(struct ccp_comm *comm, struct ccp_stepper *stepper)
{
	if (stepper->solving.history_path)
		ccp_error_set(comm->err, CCP_USAGE, "--history does not work across MPI ranks");
	struct ccp_ranks *ranks = ccp_ranks_alloc(comm, 1, sizeof *ranks);
	if (!ranks)
		return NULL;
	*ranks = (struct ccp_ranks){comm, stepper};
	ccp_mpi_team_open(&ranks->team, comm);
	stepper->device.team = &ranks->team.team;
	return ranks;
}

void ccp_ranks_close(struct ccp_ranks *ranks)
{
	if (!ranks)
		return;
	ranks->stepper->device.team = NULL;
	ccp_mpi_team_clear(&ranks->team);
	ccp_machines_free(&ranks->machines);
	free(ranks);
}

bool ccp_ranks_adopt(struct ccp_ranks *ranks, struct ccp_frame *shard)
{
	struct ccp_error *err = ranks->comm->err;
	free(ccp_release(shard, CCP_JOINT_ENDS));
	return ccp_frame_rewind(shard, CCP_AT_START, err) &&
	       ccp_machines_find(&ranks->machines, shard, err) &&
	       ccp_contacts_adopt(ranks->comm, shard, &ranks->machines);
}

static bool collide(struct ccp_ranks *r, struct ccp_frame *shard)
{
	struct ccp_curve curve;
	int32_t *home = ccp_partition(r->comm, shard, &r->machines, &curve);
	const bool balanced = home && ccp_migrate(r->comm, shard, home, false);
	free(home);
	r->team.team.joint_numbers = r->machines.joints;
	return balanced && ccp_machines_keep_own(r->comm, &r->machines, shard) &&
	       ccp_ghosts_add(&r->team, shard, &curve) &&
	       ccp_collide(shard, &r->stepper->device, &r->stepper->collide, r->comm->err) &&
	       ccp_bodies_split(&r->team, shard);
}

/* The outcome names a joint by its place among all. */
static bool solve(struct ccp_ranks *r, struct ccp_frame *shard)
{
	struct ccp_solving *solving = &r->stepper->solving;
	if (!ccp_solve(shard, &r->stepper->device, &solving->config, NULL, r->comm->err))
		return false;
	ccp_machines_swap(&r->machines, shard);
	const bool accepted = ccp_solving_judge(solving, shard, r->comm->err);
	ccp_machines_swap(&r->machines, shard);
	return accepted;
}

static bool integrate(struct ccp_ranks *r, struct ccp_frame *shard)
{
	struct ccp_device *device = &r->stepper->device;
	/* A body blows up on one rank, and all must hear of it to keep the step before. */
	struct ccp_error own = {0};
	ccp_integrate(shard, device, &own);
	if (!ccp_ranks_agree(r->comm, &own) || !ccp_device_fetch(device, shard))
		return false;
	device->holds = false;
	return ccp_ghosts_drop(&r->team, shard) && ccp_machines_gather(r->comm, &r->machines, shard) &&
	       ccp_gates_run(r->comm, shard, &r->machines);
}

bool ccp_ranks_step(struct ccp_ranks *ranks, struct ccp_frame *shard)
{
	struct ccp_stepper *stepper = ranks->stepper;
	struct ccp_error *err = ranks->comm->err;
	double since = ccp_seconds();
	const bool stepped =
		ccp_stepper_clock(stepper, 0, &since, collide(ranks, shard)) &&
		ccp_stepper_clock(stepper, 1, &since,
	                      ccp_assemble(shard, &stepper->device, &stepper->assemble, err)) &&
		ccp_stepper_clock(stepper, 2, &since, solve(ranks, shard)) &&
		ccp_stepper_clock(stepper, 3, &since, integrate(ranks, shard));
	if (stepped)
		ccp_stepper_count(stepper, shard);
	ccp_mpi_team_clear(&ranks->team);
	return stepped;
}
