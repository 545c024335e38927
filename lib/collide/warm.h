/* What a contact hands on to its successor in the next step: its impulse, and users' columns. */
#pragma once

#include "collide/contacts.h"

struct ccp_legacy {
	struct ccp_table table;
	struct ccp_pair *rows; /* before the bodies were put in order */
	int32_t *feature;
	vec3 *impulse;
};

/* Takes the contacts out of the frame. Free the legacy in any case. */
bool ccp_legacy_take(struct ccp_legacy *legacy, struct ccp_frame *frame, struct ccp_error *err);

/* Body i was in row order[i]. A contact that is new gets zeros. */
bool ccp_legacy_bequeath(const struct ccp_legacy *legacy, const uint32_t *order,
                         struct ccp_contact_index index, struct ccp_frame *frame,
                         struct ccp_error *err);

void ccp_legacy_free(struct ccp_legacy *legacy);
