#include "render/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char name[] = "the temporary copy of the frames";

bool ccp_spool_open(struct ccp_spool *spool, struct ccp_error *err)
{
	const char *folder = getenv("TMPDIR");
	char *path = NULL;
	folder = folder && *folder ? folder : "/tmp";
	if (asprintf(&path, "%s/ccp-render-XXXXXX", folder) < 0)
		return CCP_FAIL_MEMORY(err);
	*spool = (struct ccp_spool){.fd = mkostemp(path, O_CLOEXEC)};
	if (spool->fd < 0) {
		ccp_error_set(err, CCP_FAILED, "cannot write %s in %s: %s", name, folder, strerror(errno));
		free(path);
		return false;
	}
	const bool ok = ccp_sink_reopen(&spool->writer.sink, path, 0, err) &&
	                ccp_writer_start(&spool->writer, CCP_COMPRESS_AUTO, err);
	spool->writer.sink.name = name;
	unlink(path);
	free(path);
	if (!ok)
		ccp_spool_close(spool, err);
	return ok;
}

void ccp_spool_replay(const struct ccp_spool *spool, struct ccp_reader *reader)
{
	*reader = (struct ccp_reader){0};
	ccp_source_from_fd(&reader->source, spool->fd, name);
}

void ccp_spool_close(struct ccp_spool *spool, struct ccp_error *err)
{
	ccp_sink_close(&spool->writer.sink, err);
	close(spool->fd);
}
