#include "frame/spool.h"

#include "base/temporary.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const char name[] = "the temporary copy of the frames";

bool ccp_spool_open(struct ccp_spool *spool, int level, struct ccp_error *err)
{
	const char *folder = ccp_temporary_folder();
	char *path = NULL;
	const int fd = ccp_temporary_open(folder, &path);
	if (fd < 0)
		return CCP_FAIL(err, "cannot write %s in %s: %s", name, folder, strerror(errno));
	ccp_temporary_unlink(&path);
	*spool = (struct ccp_spool){
		.writer.sink = {.fd = fd, .name = name, .committed = -1, .is_file = true, .owns_fd = true}};
	return ccp_writer_start(&spool->writer, level, err) || ccp_sink_close(&spool->writer.sink, err);
}

void ccp_spool_replay(const struct ccp_spool *spool, struct ccp_reader *reader)
{
	*reader = (struct ccp_reader){0};
	lseek(spool->writer.sink.fd, 0, SEEK_SET);
	ccp_source_from_fd(&reader->source, spool->writer.sink.fd, name);
}

void ccp_spool_close(struct ccp_spool *spool, struct ccp_error *err)
{
	ccp_sink_close(&spool->writer.sink, err);
}
