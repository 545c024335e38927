#include "ranks/files.h"

#include "backend/mpi/launcher.h"

#include <unistd.h>

bool ccp_ranks_agree(struct ccp_comm *comm, const struct ccp_error *own)
{
	int64_t from_last = own->status == CCP_OK ? 0 : comm->size - comm->rank;
	struct ccp_error first = *own;
	if (ccp_comm_greatest(comm, &from_last, 1) && from_last > 0 &&
	    ccp_comm_broadcast(comm, &first, sizeof first, comm->size - (int)from_last))
		*comm->err = first;
	return ccp_comm_ok(comm);
}

static bool agree(void *comm, const struct ccp_error *own, struct ccp_error *err)
{
	(void)err;
	return ccp_ranks_agree(comm, own);
}

static void add(void *comm, uint64_t *values, size_t count)
{
	ccp_comm_add(comm, values, count);
}

static bool open_reader(void *comm, struct ccp_reader *reader, const char *path,
                        struct ccp_error *err)
{
	(void)err;
	return ccp_shard_reader_open(comm, reader, path);
}

static bool write_shard(void *comm, struct ccp_writer *writer, const struct ccp_frame *shard,
                        struct ccp_error *err)
{
	(void)err;
	return ccp_shard_write(comm, writer, shard);
}

static bool regroup(void *comm)
{
	return ccp_comm_regroup(comm);
}

static bool open_writer(const struct ccp_io *io, struct ccp_writer *writer, struct ccp_error *err)
{
	struct ccp_sink *sink = &writer->sink;
	int level = 0;
	if (!ccp_compression_parse(io->compress, &level, err))
		return false;
	if (ccp_sink_open(sink, io->output, err) && sink->is_terminal && sink->fd == STDOUT_FILENO)
		sink->is_terminal = ccp_reaches_terminal(STDOUT_FILENO);
	return (err->status == CCP_OK && ccp_writer_start(writer, level, err)) ||
	       ccp_sink_close(sink, err);
}

struct ccp_crew ccp_crew_of_ranks(struct ccp_comm *comm)
{
	const bool leads = comm->rank == 0;
	return (struct ccp_crew){comm,        leads,   leads && ccp_reaches_terminal(STDERR_FILENO),
	                         agree,       add,     open_reader,
	                         write_shard, regroup, open_writer};
}
