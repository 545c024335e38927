#include "backend/mpi/wires.h"
#include "base/clock.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* MPI counts in ints. */
enum { LONGEST_MESSAGE = 1 << 30 };

/* Other messages have the tag 0, and may be on their way during a reduction. */
enum { REDUCTION_TAG = 1, MOST_REDUCED = 32 };

static bool begin(struct ccp_comm *comm)
{
	comm->traffic.collectives += ccp_comm_ok(comm);
	comm->traffic.seconds -= ccp_comm_ok(comm) ? ccp_seconds() : 0;
	return ccp_comm_ok(comm);
}

static bool end(struct ccp_comm *comm, int code)
{
	comm->traffic.seconds += ccp_seconds();
	return ccp_mpi_check(comm, code, "the ranks lost touch");
}

static int piece_of(size_t left)
{
	return (int)(left < LONGEST_MESSAGE ? left : LONGEST_MESSAGE);
}

struct reduction {
	double values[MOST_REDUCED];
	size_t sums, count;
};

/* The lower rank's value comes first, so both get the same bits. A NaN is the greatest. */
static void combine(struct reduction *own, const double *theirs, bool is_lower)
{
	for (size_t k = 0; k < own->count; k++) {
		const double a = is_lower ? own->values[k] : theirs[k];
		const double b = is_lower ? theirs[k] : own->values[k];
		own->values[k] = k < own->sums ? a + b : isnan(a) || a >= b ? a : b;
	}
}

/* Either partner may be MPI_PROC_NULL. */
static int exchange(const struct ccp_comm *comm, const struct reduction *own, int to,
                    double *theirs, int from)
{
	return MPI_Sendrecv(own->values, (int)own->count, MPI_DOUBLE, to, REDUCTION_TAG, theirs,
	                    (int)own->count, MPI_DOUBLE, from, REDUCTION_TAG, comm->wires->work,
	                    MPI_STATUS_IGNORE);
}

/* Recursive doubling. MPI_Allreduce may associate its sums in any way, and choose by the network or
 * the library's version. A rank past the last power of two has another stand in for it. */
static int reduce_in_order(const struct ccp_comm *comm, struct reduction *own)
{
	double theirs[MOST_REDUCED];
	int width = 1;
	while (width <= comm->size / 2)
		width *= 2;
	const int twin = comm->rank ^ width;
	if (comm->rank >= width) {
		const struct reduction sent = *own;
		return exchange(comm, &sent, twin, own->values, twin);
	}
	int code = MPI_SUCCESS;
	if (twin < comm->size) {
		code = exchange(comm, own, MPI_PROC_NULL, theirs, twin);
		combine(own, theirs, true);
	}
	for (int bit = 1; bit < width && code == MPI_SUCCESS; bit *= 2) {
		code = exchange(comm, own, comm->rank ^ bit, theirs, comm->rank ^ bit);
		combine(own, theirs, !(comm->rank & bit));
	}
	return code == MPI_SUCCESS && twin < comm->size
	           ? exchange(comm, own, twin, theirs, MPI_PROC_NULL)
	           : code;
}

bool ccp_comm_reduce(struct ccp_comm *comm, double *values, size_t sums, size_t maxima)
{
	struct reduction own = {.sums = sums, .count = sums + maxima};
	if (own.count > MOST_REDUCED)
		return CCP_FAIL(comm->err, "too many values for one reduction");
	memcpy(own.values, values, own.count * sizeof *values);
	return begin(comm) && end(comm, reduce_in_order(comm, &own)) &&
	       memcpy(values, own.values, own.count * sizeof *values);
}

static bool reduce_integers(struct ccp_comm *comm, void *values, size_t count, MPI_Datatype type,
                            MPI_Op op)
{
	return begin(comm) &&
	       end(comm, MPI_Allreduce(MPI_IN_PLACE, values, (int)count, type, op, comm->wires->work));
}

bool ccp_comm_add(struct ccp_comm *comm, uint64_t *values, size_t count)
{
	return reduce_integers(comm, values, count, MPI_UINT64_T, MPI_SUM);
}

bool ccp_comm_greatest(struct ccp_comm *comm, int64_t *values, size_t count)
{
	return reduce_integers(comm, values, count, MPI_INT64_T, MPI_MAX);
}

bool ccp_comm_broadcast(struct ccp_comm *comm, void *bytes, size_t size, int root)
{
	for (size_t done = 0; done < size && begin(comm); done += LONGEST_MESSAGE)
		end(comm, MPI_Bcast((char *)bytes + done, piece_of(size - done), MPI_BYTE, root,
		                    comm->wires->work));
	return ccp_comm_ok(comm);
}

bool ccp_comm_gather(struct ccp_comm *comm, const void *own, size_t size, void *all)
{
	if (size > LONGEST_MESSAGE)
		return CCP_FAIL(comm->err, "too many bytes to gather");
	return begin(comm) && end(comm, MPI_Allgather(own, (int)size, MPI_BYTE, all, (int)size,
	                                              MPI_BYTE, comm->wires->work));
}

static MPI_Request *next_request(struct ccp_comm *comm)
{
	struct ccp_wires *w = comm->wires;
	if (!ccp_reserve(&w->requests, &w->capacity, w->count + 1, sizeof(MPI_Request)))
		ccp_error_set(comm->err, CCP_FAILED, "out of memory");
	return ccp_comm_ok(comm) ? &w->requests[w->count++] : NULL;
}

void ccp_comm_send(struct ccp_comm *comm, int to, const void *bytes, size_t size)
{
	MPI_Request *request = NULL;
	for (size_t done = 0; done < size && (request = next_request(comm)); done += LONGEST_MESSAGE) {
		ccp_mpi_check(comm,
		              MPI_Isend((const char *)bytes + done, piece_of(size - done), MPI_BYTE, to, 0,
		                        comm->wires->work, request),
		              "a message could not be sent");
		comm->traffic.messages++;
	}
	comm->traffic.bytes += size;
}

void ccp_comm_receive(struct ccp_comm *comm, int from, void *bytes, size_t size)
{
	MPI_Request *request = NULL;
	for (size_t done = 0; done < size && (request = next_request(comm)); done += LONGEST_MESSAGE)
		ccp_mpi_check(comm,
		              MPI_Irecv((char *)bytes + done, piece_of(size - done), MPI_BYTE, from, 0,
		                        comm->wires->work, request),
		              "a message could not be received");
}

bool ccp_comm_await(struct ccp_comm *comm)
{
	struct ccp_wires *w = comm->wires;
	const int count = (int)w->count;
	if (count == 0 || !ccp_comm_ok(comm))
		return ccp_comm_ok(comm);
	comm->traffic.seconds -= ccp_seconds();
	if (end(comm, MPI_Waitall(count, w->requests, MPI_STATUSES_IGNORE)))
		w->count = 0;
	return ccp_comm_ok(comm);
}

struct ccp_parcel *ccp_parcels_new(struct ccp_comm *comm)
{
	struct ccp_parcel *parcels = calloc((size_t)comm->size, sizeof *parcels);
	if (!parcels)
		ccp_error_set(comm->err, CCP_FAILED, "out of memory");
	return parcels;
}

void ccp_parcels_free(const struct ccp_comm *comm, struct ccp_parcel *parcels)
{
	for (int rank = 0; parcels && rank < comm->size; rank++)
		free(parcels[rank].bytes);
	free(parcels);
}

void *ccp_parcel_extend(struct ccp_comm *comm, struct ccp_parcel *parcel, size_t size)
{
	if (parcel->size + size >= parcel->capacity &&
	    !ccp_reserve(&parcel->bytes, &parcel->capacity, parcel->size + size + 1, 1)) {
		ccp_error_set(comm->err, CCP_FAILED, "out of memory");
		return NULL;
	}
	parcel->size += size;
	return parcel->bytes + parcel->size - size;
}

static void tell_sizes(struct ccp_comm *comm, const struct ccp_parcel *out, struct ccp_parcel *in)
{
	uint64_t *sizes = ccp_alloc((size_t)comm->size, sizeof *sizes);
	if (!sizes) {
		ccp_error_set(comm->err, CCP_FAILED, "out of memory");
		return;
	}
	for (int rank = 0; rank < comm->size; rank++)
		sizes[rank] = rank == comm->rank ? 0 : out[rank].size;
	if (begin(comm))
		end(comm,
		    MPI_Alltoall(MPI_IN_PLACE, 1, MPI_UINT64_T, sizes, 1, MPI_UINT64_T, comm->wires->work));
	for (int rank = 0; rank < comm->size && ccp_comm_ok(comm); rank++)
		if (sizes[rank])
			ccp_parcel_extend(comm, &in[rank], sizes[rank]);
	free(sizes);
}

struct ccp_parcel *ccp_comm_swap(struct ccp_comm *comm, struct ccp_parcel *parcels)
{
	struct ccp_parcel *in = parcels ? ccp_parcels_new(comm) : NULL;
	if (in)
		tell_sizes(comm, parcels, in);
	for (int rank = 0; in && rank < comm->size && ccp_comm_ok(comm); rank++) {
		if (rank == comm->rank) {
			in[rank] = parcels[rank];
			parcels[rank] = (struct ccp_parcel){0};
		} else {
			ccp_comm_receive(comm, rank, in[rank].bytes, in[rank].size);
			ccp_comm_send(comm, rank, parcels[rank].bytes, parcels[rank].size);
		}
	}
	const bool ok = ccp_comm_await(comm);
	ccp_parcels_free(comm, parcels);
	if (!ok)
		ccp_parcels_free(comm, in);
	return ok ? in : NULL;
}
