/* Walls as items. Those without end are drawn only near the bodies. */
#pragma once

#include "render/item.h"

/* `stage` is a box around the bodies. Edges are rods of radius `line`, unless that is 0. A plane
 * has none if it faces the way that the camera looks, `ahead`. */
void ccp_items_add_wall(struct ccp_items *items, const struct ccp_view *view, size_t row,
                        const struct ccp_item *stage, double line, vec3 ahead);

/* Whether, within `slack`, no plane or endless tube that holds `inside` shuts the point out. */
bool ccp_walls_enclose(const struct ccp_walls *walls, vec3 inside, vec3 point, double slack);
