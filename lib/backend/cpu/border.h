/* The bodies that the CPU back end shares with other ranks: see backend/team.h. Their contacts are
 * the schedule's last task, so their velocities can be on their way while the next sweep does all
 * the other tasks. Without a team these do nothing. */
#pragma once

#include "backend/cpu/kernels.h"
#include "frame/shapes.h"

struct ccp_border {
	struct ccp_slice *records; /* of each shared body: its own, or its copies if it is a hub */
	struct ccp_share *agreed[CCP_MOST_ITERATES]; /* their velocities, once averaged */
	int awaited;                                 /* the iterate that is on its way, or -1 */
	size_t real_size;
};

void ccp_border_open(struct ccp_border *border, const struct ccp_layout *layout, int iterates,
                     size_t real_size, struct ccp_pool *pool);

/* Starts to average an iterate. Until it is settled, the shared bodies' records are not to be
 * trusted. */
void ccp_border_send(struct ccp_border *border, const struct ccp_layout *layout, int iterate);
void ccp_border_settle(struct ccp_border *border, const struct ccp_layout *layout);

/* Settles, and puts the velocities of an update's y in the records of its `to`. */
void ccp_border_enter(struct ccp_border *border, const struct ccp_layout *layout,
                      const struct ccp_update *update);

/* Averages, at once, records of doubles in which hubs have their own. */
void ccp_border_finish(const struct ccp_layout *layout, double (*records)[CCP_RECORD]);
