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

/* Of a run of the engine from `input`. The crew calls it together. */
bool ccp_origin_of(struct ccp_origin *origin, const struct ccp_engine *engine,
                   const struct ccp_crew *crew, const struct ccp_frame *input,
                   struct ccp_error *err);

/* `first` is the fingerprint of the file's first frame, and `length` that of the run's frames. They
 * tie the record to the content, since an attribute outlasts `> FILE` and `>> FILE`. A record that
 * cannot be stored only makes resuming slower. */
void ccp_origin_store(const struct ccp_origin *origin, uint64_t first, int64_t length,
                      const struct ccp_sink *sink);

/* What a file's record tells of a run that would carry it on. Of one type, for a crew to add up. */
struct ccp_voucher {
	uint64_t length; /* of the frames of the run that it records; 0 if there is no record */
	uint64_t
		is_same; /* 0 if that was of another driver or pipeline, which may yet do the same work */
};

/* Sets `err` if the record tells of another input or other options. */
struct ccp_voucher ccp_origin_vouch(const struct ccp_origin *origin, uint64_t first,
                                    const struct ccp_sink *sink, struct ccp_error *err);
