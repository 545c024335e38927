/* The provenance of an output: the input and the options that it came from, for --resume.
 *
 * Frames cannot hold that, since a restart must give the bytes of an unbroken run. So it is an
 * extended attribute of the file or, on a file system that has none, a hidden file beside it. */
#pragma once

#include "step/engine.h"

/* Lines of KEY=VALUE, each after a newline. It fits where ext4 keeps attributes. */
struct ccp_origin {
	char text[2048];
};

enum ccp_origin_match {
	CCP_SAME_ORIGIN,
	CCP_OTHER_ORIGIN,   /* `err` says in what */
	CCP_UNKNOWN_ORIGIN, /* there is no record, or it is another driver's or pipeline's */
};

/* Of a run of the engine from `input`. The crew calls it together. */
bool ccp_origin_of(struct ccp_origin *origin, const struct ccp_engine *engine,
                   const struct ccp_crew *crew, const struct ccp_frame *input,
                   struct ccp_error *err);

/* `first` is the fingerprint of the file's first frame. It ties the record to the content, since an
 * attribute outlasts `> FILE`. A record that cannot be stored only makes resuming slower. */
void ccp_origin_store(const struct ccp_origin *origin, uint64_t first, const struct ccp_sink *sink);

enum ccp_origin_match ccp_origin_compare(const struct ccp_origin *origin, uint64_t first,
                                         const struct ccp_sink *sink, struct ccp_error *err);
