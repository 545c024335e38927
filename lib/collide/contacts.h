/* From links to the frame's table of contacts. */
#pragma once

#include "collide/links.h"

/* This many entries of `other` can be read from any place up to its end. */
enum { CCP_INDEX_WINDOW = 8 };

/* The contacts of body i are first[i] up to first[i + 1], in the order of `other`, as in a link. */
struct ccp_contact_index {
	uint32_t *first, *other;
};

/* Leaves the impulses unset. Free both arrays of `index` in any case. */
bool ccp_contacts_make(struct ccp_frame *frame, const struct ccp_envelope *envelope,
                       const struct ccp_bins *bins, struct ccp_contact_index *index,
                       struct ccp_error *err);
