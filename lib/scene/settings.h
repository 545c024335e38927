/* The keys of a scene's `solver`, for a frame that is already made. */
#pragma once

#include "scene/names.h"

/* Checks the key and the text, which may be arithmetic, as a scene's are. */
bool ccp_setting_change(struct ccp_frame *frame, const char *key, const char *text,
                        struct ccp_error *err);

bool ccp_setting_keys(struct ccp_names *keys, struct ccp_error *err);
