/* Picks frames out of a stream, and lists, hashes or copies them. */
#pragma once

#include "step/inputs.h"

enum ccp_frame_action { CCP_LIST_FRAMES, CCP_HASH_FRAMES, CCP_COPY_FRAMES, CCP_ONLY_READ_FRAMES };

/* `every` and `step` filter; `first` and `last` then choose among the frames that pass. */
struct ccp_selection {
	int64_t every; /* 0 for any */
	int64_t step;  /* -1 for any */
	bool first, last;
	bool read_all; /* even once no later frame could be chosen */
};

bool ccp_selection_is_given(const struct ccp_selection *selection);

/* Input that turns bad fails only after the whole frames before it have been dealt with. */
bool ccp_select_frames(const struct ccp_command *command, const struct ccp_io *io,
                       const struct ccp_selection *selection, enum ccp_frame_action action,
                       struct ccp_error *err);
