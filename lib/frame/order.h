/* A table's rows in an order that depends on ids alone, for showing and comparing them. */
#pragma once

#include "frame/views.h"

/* A body or a wall has only `a`, its id. A contact has a < b. */
struct ccp_key {
	int64_t a, b;
	int32_t feature;
	uint32_t row;
};

/* Negative, zero or positive, by (a, b, feature). */
int ccp_key_compare(const struct ccp_key *left, const struct ccp_key *right);

/* A key for each row of the bodies or the contacts, rising, or of the walls, from -1 down. Use
 * free(). NULL with `err` set on failure. */
struct ccp_key *ccp_keys_in_order(const struct ccp_frame *frame, enum ccp_table_id table,
                                  struct ccp_error *err);

/* A contact as its key has it: the normal points from the key's a to its b, on which the force
 * acts. */
struct ccp_keyed_contact {
	vec3 point, normal, force;
	double gap;
};

struct ccp_keyed_contact ccp_contact_by_key(const struct ccp_contacts *contacts,
                                            const struct ccp_key *key, double impulse_step);
