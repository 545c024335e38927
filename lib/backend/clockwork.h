/* Functions of time, and the walls that they drive. They are few, so the host keeps them, and sends
 * them to a device that holds the frame. */
#pragma once

#include "backend/site.h"

/* Samples the functions over the step at hand, and sets the walls' velocities. */
void ccp_clockwork_sample(struct ccp_site *site);

/* Moves the walls through the step. */
void ccp_clockwork_move(struct ccp_site *site);
