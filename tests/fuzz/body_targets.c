/* Files of bodies, as ccp-import reads them. */
#include "scene/import.h"
#include "targets.h"

static void import(const char *bytes, size_t size, int format)
{
	const struct ccp_import_config config = {.density = 2500,
	                                         .friction = 0.5,
	                                         .radius = size % 2 ? 0.01 : 0,
	                                         .walls = size % 3 == 1,
	                                         .periodic = size % 5 == 1};
	struct ccp_error err = {0};
	struct ccp_source source;
	struct ccp_body_reader reader = {0};
	ccp_source_from_memory(&source, bytes, size, "input");
	bool more = fuzz_verdict(
		ccp_body_reader_open(&reader, &source, CCP_ENCODING_OPTION(NULL), format, -1, &err), &err);
	while (more && fuzz_verdict(ccp_body_reader_next(&reader, &err), &err)) {
		struct ccp_frame frame = {0};
		more = fuzz_verdict(ccp_import_frame(&frame, &reader, &config, &err), &err);
		if (more)
			fuzz_use_frame(&frame, false);
		more &= reader.more;
		ccp_frame_free(&frame);
	}
	ccp_body_reader_free(&reader);
}

/* CSV is tried last, so this also passes through what tells the formats apart. */
void fuzz_csv(const char *bytes, size_t size)
{
	import(bytes, size, -1);
}

void fuzz_dump(const char *bytes, size_t size)
{
	import(bytes, size, CCP_FROM_DUMP);
}

void fuzz_data(const char *bytes, size_t size)
{
	import(bytes, size, CCP_FROM_DATA);
}

void fuzz_xyz(const char *bytes, size_t size)
{
	import(bytes, size, CCP_FROM_XYZ);
}
