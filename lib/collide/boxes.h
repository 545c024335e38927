/* Negrut's two-level subdivision, for a scene that is too large for a device. A box is a run of the
 * Morton order, and goes to the device with the later balls that reach it. */
#pragma once

#include "backend/device.h"
#include "collide/bins.h"

/* Fills the bins as the tree's first search would. False if memory runs out or the device fails. */
bool ccp_boxes_search(const struct ccp_device *device, const struct ccp_tree *tree,
                      struct ccp_bins *bins);
