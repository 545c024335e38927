#include "formats/gzip.h"

#include <limits.h>
#include <stdlib.h>
#include <zlib.h>

enum { GZIP_HEADER = 16 };

struct gunzip {
	struct ccp_medium medium;
	struct ccp_source *packed;
	z_stream stream;
	bool between; /* members, of which a file that was appended to has several */
	unsigned char piece[1 << 16];
};

static size_t read_plain(struct ccp_medium *medium, uint64_t offset, void *bytes, size_t size,
                         struct ccp_error *err)
{
	(void)offset;
	struct gunzip *g = (struct gunzip *)medium;
	z_stream *z = &g->stream;
	const uInt room = size < UINT_MAX ? (uInt)size : UINT_MAX;
	z->next_out = bytes;
	z->avail_out = room;
	while (z->avail_out == room && err->status == CCP_OK) {
		if (z->avail_in == 0) {
			z->next_in = g->piece;
			z->avail_in = (uInt)ccp_source_read(g->packed, g->piece, sizeof g->piece, err);
		}
		if (g->between && z->avail_in == 0)
			break;
		const int status = inflate(z, Z_NO_FLUSH);
		g->between = status == Z_STREAM_END;
		if (g->between)
			inflateReset(z);
		else if (status == Z_BUF_ERROR)
			ccp_error_set(err, CCP_FAILED, "%s: the gzip file is cut short", g->packed->name);
		else if (status != Z_OK)
			ccp_error_set(err, CCP_FAILED, "%s: the gzip file is damaged: %s", g->packed->name,
			              z->msg ? z->msg : zError(status));
	}
	return err->status == CCP_OK ? room - z->avail_out : 0;
}

static void close_plain(struct ccp_medium *medium)
{
	inflateEnd(&((struct gunzip *)medium)->stream);
	free(medium);
}

bool ccp_gunzip_open(struct ccp_source *plain, struct ccp_source *packed, struct ccp_error *err)
{
	ccp_source_from_fd(plain, -1, packed->name);
	struct gunzip *g = calloc(1, sizeof *g);
	if (!g)
		return CCP_FAIL_MEMORY(err);
	g->medium = (struct ccp_medium){read_plain, close_plain};
	g->packed = packed;
	plain->medium = &g->medium;
	return inflateInit2(&g->stream, GZIP_HEADER + MAX_WBITS) == Z_OK || CCP_FAIL_MEMORY(err);
}
