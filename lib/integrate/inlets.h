/* Inlets, at the end of a step. They keep no random state: a draw depends on the seed, the step and
 * how many bodies have been made. */
#pragma once

#include "integrate/outlets.h"

/* How many new bodies it owes by now or, if it has closed, owed then. */
int64_t ccp_inlet_bodies_due(const struct ccp_frame *frame, const struct ccp_inlets *all, size_t k);

/* Whether one has a new body to place. It does not look at the bodies. */
bool ccp_inlet_is_due(const struct ccp_frame *frame, const struct ccp_inlets *all, size_t k);
bool ccp_any_inlet_is_due(const struct ccp_frame *frame);

/* Moves the leavers that are recycled to their inlets. Those that find no room are held. */
bool ccp_inlets_take_back(struct ccp_frame *frame, struct ccp_leavers *leavers,
                          struct ccp_error *err);

/* Adds the new bodies that are due, as far as there is room. */
bool ccp_inlets_feed(struct ccp_frame *frame, struct ccp_error *err);
