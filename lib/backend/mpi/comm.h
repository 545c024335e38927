/* The ranks of an MPI job. Only this folder sees mpi.h, and only ccp-mpi links it.
 *
 * Every call is made by all ranks together, unless it says otherwise. Once a rank's error is set,
 * its calls do nothing and return false, so it gets to ccp_comm_finish whatever the others wait
 * for.
 */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

/* What one rank has sent, and the seconds that it spent in calls. */
struct ccp_traffic {
	uint64_t bytes, messages, collectives;
	double seconds;
};

struct ccp_comm {
	int rank, size;
	int local_rank, local_size; /* among those on this machine */
	struct ccp_error *err;
	struct ccp_traffic traffic;
	struct ccp_wires *wires;
};

/* `err` must outlive it. */
bool ccp_comm_start(struct ccp_comm *comm, int *argc, char ***argv, struct ccp_error *err);

/* For a rank that has failed: whether all others soon come here too, with no message on its way.
 * They can then clear their errors and carry on. */
bool ccp_comm_regroup(struct ccp_comm *comm);

/* Returns the exit status. Of the ranks that have failed, the lowest prints its error. If others do
 * not arrive, it ends the whole job and does not return. */
int ccp_comm_finish(struct ccp_comm *comm, const char *program);

static inline bool ccp_comm_ok(const struct ccp_comm *comm)
{
	return comm->err->status == CCP_OK;
}

/* In place. The first `sums` values are added up, in an order that only the number of ranks
 * decides, and of the next `maxima` the greatest is taken.
 */
bool ccp_comm_reduce(struct ccp_comm *comm, double *values, size_t sums, size_t maxima);
bool ccp_comm_add(struct ccp_comm *comm, uint64_t *values, size_t count); /* modulo 2^64 */
bool ccp_comm_greatest(struct ccp_comm *comm, int64_t *values, size_t count);

bool ccp_comm_broadcast(struct ccp_comm *comm, void *bytes, size_t size, int root);

/* `all` gets `size` bytes from each rank, in order. */
bool ccp_comm_gather(struct ccp_comm *comm, const void *own, size_t size, void *all);

/* Between two ranks only. These start a transfer of any size, whose bytes must be left alone until
 * ccp_comm_await has ended all that were started. Those between one pair match in order. */
void ccp_comm_send(struct ccp_comm *comm, int to, const void *bytes, size_t size);
void ccp_comm_receive(struct ccp_comm *comm, int from, void *bytes, size_t size);
bool ccp_comm_await(struct ccp_comm *comm);

/* Bytes for, or from, one rank. Start from zeros. */
struct ccp_parcel {
	char *bytes;
	size_t size, capacity;
};

/* An empty parcel for each rank; NULL, with the error set, if memory runs out. */
struct ccp_parcel *ccp_parcels_new(struct ccp_comm *comm);
void ccp_parcels_free(const struct ccp_comm *comm, struct ccp_parcel *parcels);

/* Room for so many more bytes at a parcel's end; NULL, with the error set, if there is none. */
void *ccp_parcel_extend(struct ccp_comm *comm, struct ccp_parcel *parcel, size_t size);

/* Sends each rank its parcel, frees them, and returns those that came; NULL on failure. Only
 * parcels that are not empty make a message. */
struct ccp_parcel *ccp_comm_swap(struct ccp_comm *comm, struct ccp_parcel *parcels);
