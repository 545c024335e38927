/* One frame from all ranks' shards. Rank 0 lays it out, and sees no other rank's cells unless the
 * output is a stream. */
#include "backend/mpi/file.h"
#include "base/memory.h"
#include "base/sink_file.h"
#include "frame/encode.h"
#include "ranks/files.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What the other ranks hear from rank 0. */
struct orders {
	struct ccp_header header;
	off_t start; /* of the chunks in the file */
	bool is_file, syncs;
	char path[PATH_MAX], name[PATH_MAX];
};

/* A chunk's description, on its way to rank 0 and back. */
struct entry {
	uint64_t rows, codec, stored_bytes, index, offset;
	int rank;
};

struct job {
	struct ccp_comm *comm;
	struct ccp_writer *writer;
	struct ccp_error error; /* this rank's, until they agree */
	struct ccp_chunks own;
	struct orders orders;
	/* On rank 0: every chunk's, in the stored order. */
	struct entry *entries;
	size_t count;
};

static uint32_t hash_shared_columns(const struct ccp_frame *shard)
{
	uint64_t hash = 0;
	for (size_t t = 0; t < CCP_KNOWN_TABLES; t++) {
		const struct ccp_table *table = &shard->tables[t];
		for (size_t c = 0; c < table->count && ccp_table_is_shared(shard, table); c++) {
			const struct ccp_column *column = &table->columns[c];
			const uint64_t shape[] = {t, column->type, column->width, hash};
			if (!column->derived)
				hash = ccp_checksum(column->name, strlen(column->name),
				                    ccp_checksum(shape, sizeof shape, 0));
		}
	}
	return (uint32_t)hash;
}

static bool cut(struct job *job, const struct ccp_frame *shard)
{
	struct ccp_comm *comm = job->comm;
	const int64_t columns = hash_shared_columns(shard);
	int64_t most[] = {comm->rank == 0 ? job->writer->level : 0, columns, -columns};
	if (!ccp_comm_greatest(comm, most, CCP_COUNT(most)))
		return false;
	if (most[1] != -most[2])
		return CCP_FAIL(comm->err, "the ranks' shards have different columns");
	ccp_chunks_cut(&job->own, shard, comm->rank > 0, (int)most[0], &job->error);
	return ccp_ranks_agree(comm, &job->error);
}

static bool post(struct ccp_comm *comm, struct ccp_parcel *parcel, struct entry entry)
{
	void *room = ccp_parcel_extend(comm, parcel, sizeof entry);
	return room && memcpy(room, &entry, sizeof entry);
}

/* By column, then by rank, then as the rank listed them. */
static int compare_entries(const void *first, const void *second)
{
	const struct entry *a = first;
	const struct entry *b = second;
	if (a->index != b->index)
		return a->index < b->index ? -1 : 1;
	return a->rank != b->rank ? a->rank - b->rank
	                          : (a->offset > b->offset) - (a->offset < b->offset);
}

static bool gather_entries(struct job *job)
{
	struct ccp_comm *comm = job->comm;
	struct ccp_parcel *parcels = ccp_parcels_new(comm);
	for (size_t i = 0; parcels && i < job->own.count; i++) {
		const struct ccp_chunk *c = &job->own.at[i];
		post(comm, &parcels[0],
		     (struct entry){c->rows, c->codec, c->stored_bytes, c->index, i, comm->rank});
	}
	parcels = ccp_comm_swap(comm, parcels);
	struct ccp_parcel all = {0};
	for (int rank = 0; parcels && rank < comm->size; rank++) {
		void *room = ccp_parcel_extend(comm, &all, parcels[rank].size);
		if (room && parcels[rank].size)
			memcpy(room, parcels[rank].bytes, parcels[rank].size);
	}
	ccp_parcels_free(comm, parcels);
	job->entries = (struct entry *)all.bytes;
	job->count = all.size / sizeof *job->entries;
	if (job->count)
		qsort(job->entries, job->count, sizeof *job->entries, compare_entries);
	return ccp_comm_ok(comm);
}

static bool write_front(struct job *job, const struct ccp_frame *whole)
{
	struct ccp_chunks all = {ccp_alloc(job->count, sizeof *all.at), job->count};
	if (!all.at)
		return CCP_FAIL_MEMORY(&job->error);
	for (size_t i = 0; i < all.count; i++) {
		const struct entry *entry = &job->entries[i];
		all.at[i] = (struct ccp_chunk){entry->rows, entry->codec, entry->stored_bytes};
	}
	const bool ok =
		ccp_write_front(&job->writer->sink, whole, &all, &job->orders.header, &job->error);
	for (size_t i = 0; i < all.count; i++) {
		job->entries[i].index = all.at[i].index;
		job->entries[i].offset = all.at[i].offset;
	}
	free(all.at);
	return ok;
}

static void describe_file(struct job *job)
{
	struct ccp_sink *sink = &job->writer->sink;
	struct orders *orders = &job->orders;
	char *path = ccp_sink_pause(sink, &orders->start, &job->error);
	orders->is_file = true;
	orders->syncs = ccp_sink_sync_is_due(sink);
	snprintf(orders->path, sizeof orders->path, "%s", path ? path : "");
	snprintf(orders->name, sizeof orders->name, "%s", sink->name);
	free(path);
}

/* Rank 0 writes the header and the directory before any chunk is written. */
static bool begin(struct job *job, const struct ccp_frame *shard)
{
	struct ccp_comm *comm = job->comm;
	uint64_t rows[] = {ccp_rows(shard, CCP_BODIES), ccp_rows(shard, CCP_CONTACTS)};
	if (!ccp_comm_add(comm, rows, CCP_COUNT(rows)))
		return false;
	struct ccp_frame whole = *shard;
	whole.tables[CCP_BODIES].rows = rows[0];
	whole.tables[CCP_CONTACTS].rows = rows[1];
	if (comm->rank == 0 && write_front(job, &whole) && job->writer->sink.target)
		describe_file(job);
	return ccp_ranks_agree(comm, &job->error) &&
	       ccp_comm_broadcast(comm, &job->orders, sizeof job->orders, 0);
}

static bool hand_out_places(struct job *job)
{
	struct ccp_comm *comm = job->comm;
	struct ccp_parcel *parcels = ccp_parcels_new(comm);
	for (size_t i = 0; parcels && i < job->count; i++)
		post(comm, &parcels[job->entries[i].rank], job->entries[i]);
	parcels = ccp_comm_swap(comm, parcels);
	for (size_t i = 0; parcels && i < job->own.count; i++) {
		const struct entry *entry = (const struct entry *)parcels[0].bytes + i;
		job->own.at[i].index = entry->index;
		job->own.at[i].offset = entry->offset;
	}
	ccp_parcels_free(comm, parcels);
	return ccp_comm_ok(comm);
}

/* The frame's last checksum waits until all else is written. Until then the file is too short, so a
 * reader takes it for truncated, whatever holes it has. */
static bool write_side_by_side(struct job *job)
{
	const struct orders *orders = &job->orders;
	const struct ccp_header *header = &orders->header;
	struct ccp_error *err = &job->error;
	uint64_t last = 0;
	const uint64_t last_at = (uint64_t)orders->start + header->frame_bytes -
	                         header->directory_bytes - sizeof *header - sizeof last;
	struct ccp_file *file =
		job->own.count ? ccp_file_open(orders->path, orders->name, true, err) : NULL;
	for (size_t i = 0; i < job->own.count && err->status == CCP_OK; i++) {
		const struct ccp_chunk *chunk = &job->own.at[i];
		const uint64_t at = (uint64_t)orders->start + chunk->offset;
		const uint64_t checksum = ccp_chunk_checksum(header, chunk);
		ccp_file_write(file, at, ccp_chunk_bytes(chunk), chunk->stored_bytes, err);
		if (at + chunk->stored_bytes == last_at)
			last = checksum;
		else
			ccp_file_write(file, at + chunk->stored_bytes, &checksum, sizeof checksum, err);
	}
	/* Rank 0 can make sure only of what its own machine has written. */
	if (file && orders->syncs)
		ccp_file_sync(file, err);
	ccp_file_close(file, err);
	if (!ccp_ranks_agree(job->comm, err) || !ccp_comm_add(job->comm, &last, 1))
		return false;
	struct ccp_sink *sink = &job->writer->sink;
	if (job->comm->rank == 0 && ccp_sink_carry_on(sink, (off_t)last_at, err))
		ccp_sink_write(sink, &last, sizeof last, err);
	return true;
}

/* After a failure to write it still takes what the others send, so that they come to hear of it. */
static bool write_for_all(struct job *job)
{
	struct ccp_comm *comm = job->comm;
	struct ccp_parcel arrival = {0};
	const struct ccp_chunk *next_own = job->own.at;
	for (size_t i = 0; i < job->count && ccp_comm_ok(comm); i++) {
		const struct entry *entry = &job->entries[i];
		struct ccp_chunk chunk = {.stored_bytes = entry->stored_bytes, .index = entry->index};
		if (entry->rank == 0) {
			chunk = *next_own++;
		} else {
			arrival.size = 0;
			chunk.cells = ccp_parcel_extend(comm, &arrival, chunk.stored_bytes);
			ccp_comm_receive(comm, entry->rank, chunk.cells, chunk.stored_bytes);
		}
		if (ccp_comm_await(comm) && job->error.status == CCP_OK)
			ccp_write_chunk(job->writer, &job->orders.header, &chunk, &job->error);
	}
	free(arrival.bytes);
	return ccp_comm_ok(comm);
}

static bool write_in_turn(struct job *job)
{
	if (job->comm->rank == 0)
		return write_for_all(job);
	for (size_t i = 0; i < job->own.count && ccp_comm_await(job->comm); i++)
		ccp_comm_send(job->comm, 0, ccp_chunk_bytes(&job->own.at[i]), job->own.at[i].stored_bytes);
	return ccp_comm_await(job->comm);
}

bool ccp_shard_write(struct ccp_comm *comm, struct ccp_writer *writer,
                     const struct ccp_frame *shard)
{
	struct job job = {comm, writer};
	const bool written = cut(&job, shard) && gather_entries(&job) && begin(&job, shard) &&
	                     hand_out_places(&job) &&
	                     (job.orders.is_file ? write_side_by_side(&job) : write_in_turn(&job));
	if (written && comm->rank == 0 && job.error.status == CCP_OK)
		ccp_sink_commit(&writer->sink, &job.error);
	ccp_chunks_free(&job.own);
	free(job.entries);
	return ccp_ranks_agree(comm, &job.error);
}
