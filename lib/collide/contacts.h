/* From links to the frame's table of contacts. */
#pragma once

#include "collide/links.h"

/* The contacts of body i are first[i] up to first[i + 1], in the order of `other`, as in a link. */
struct ccp_contact_index {
	uint32_t *first, *other;
};

/* Leaves the impulses unset. Free both arrays of `index` in any case. */
bool ccp_contacts_make(struct ccp_frame *frame, const struct ccp_envelope *envelope,
                       const struct ccp_links *links, struct ccp_contact_index *index,
                       struct ccp_error *err);
