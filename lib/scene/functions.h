/* Functions of time: expressions over the params and t. */
#pragma once

#include "frame/joints.h"
#include "scene/reading.h"

struct ccp_function {
	int32_t row;  /* of `functions`, or CCP_NO_FUNCTION for a plain 0 */
	double start; /* its value at t = 0 */
};

bool ccp_read_function(struct ccp_reading *r, const struct ccp_yaml *node, const char *what,
                       struct ccp_function *function);

/* Gives CCP_NO_FUNCTION thrice if the map lacks the key. */
bool ccp_get_driven(struct ccp_reading *r, const struct ccp_yaml *map, const char *key,
                    struct ccp_driven *driven);

/* From `{amplitude: [x, y, z], frequency}`. */
bool ccp_read_sines(struct ccp_reading *r, const struct ccp_yaml *map, const char *what,
                    struct ccp_driven *driven);

bool ccp_is_driven(struct ccp_driven driven);

/* Makes the table, unless there are no functions. */
bool ccp_store_functions(struct ccp_reading *r);
