#include "ranks/scene.h"

#include "base/memory.h"
#include "ranks/files.h"
#include "space/peers.h"

#include <string.h>

/* A rank that has failed is waiting in its last ccp_ranks_agree, so every call starts with one. */
static bool all_are_here(struct ccp_comm *comm)
{
	return ccp_ranks_agree(comm, &(struct ccp_error){0});
}

static bool pass_on_error(const struct ccp_comm *comm, struct ccp_error *err)
{
	if (!ccp_comm_ok(comm))
		*err = *comm->err;
	return ccp_comm_ok(comm);
}

static bool gather(void *comm, const void *own, size_t size, void *all, struct ccp_error *err)
{
	if (all_are_here(comm))
		ccp_comm_gather(comm, own, size, all);
	return pass_on_error(comm, err);
}

static bool unpack(const struct ccp_parcel *parcel, struct ccp_balls *got)
{
	const size_t count = parcel->size / sizeof *got->list;
	if (count == 0)
		return true;
	if (!ccp_reserve(&got->list, &got->capacity, got->count + count, sizeof *got->list))
		return false;
	memcpy(got->list + got->count, parcel->bytes, parcel->size);
	got->count += count;
	return true;
}

static bool deliver(void *context, const struct ccp_addressed_ball *sent, size_t count,
                    struct ccp_balls *got, struct ccp_error *err)
{
	struct ccp_comm *comm = context;
	struct ccp_parcel *parcels = all_are_here(comm) ? ccp_parcels_new(comm) : NULL;
	for (size_t k = 0; parcels && k < count; k++) {
		void *room = ccp_parcel_extend(comm, &parcels[sent[k].to], sizeof sent->ball);
		if (room)
			memcpy(room, &sent[k].ball, sizeof sent->ball);
	}
	parcels = parcels ? ccp_comm_swap(comm, parcels) : NULL;
	if (!parcels)
		return pass_on_error(comm, err);
	bool unpacked = true;
	for (int rank = 0; unpacked && rank < comm->size; rank++)
		unpacked = unpack(&parcels[rank], got);
	ccp_parcels_free(comm, parcels);
	return unpacked || CCP_FAIL_MEMORY(err);
}

bool ccp_scene_load_share(struct ccp_frame *frame, const struct ccp_scene_source *source,
                          struct ccp_comm *comm, struct ccp_names *warnings)
{
	const struct ccp_peers peers = {comm->rank, comm->size, comm, gather, deliver};
	struct ccp_error own = {0};
	ccp_scene_load(frame, source, comm->size > 1 ? &peers : NULL, warnings, &own);
	return ccp_ranks_agree(comm, &own);
}
