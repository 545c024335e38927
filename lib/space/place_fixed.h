/* The bodies that placing must go around. They are in a tree, since one large sphere may pass
 * close to any number of small ones. */
#pragma once

#include "frame/views.h"
#include "space/tree.h"

/* Start from zeros, and free it even if building fails. */
struct place_fixed {
	struct ccp_tree tree;
	uint32_t *rows; /* of the tree's balls */
	size_t count;
};

/* Indexes the `rows` that the caller has listed. False if memory is short. */
bool place_fixed_build(struct place_fixed *fixed, const struct ccp_bodies *bodies);
void place_fixed_free(struct place_fixed *fixed);

/* Returns false to end the search. */
typedef bool place_fixed_visitor(void *context, uint32_t row);

/* Visits what the sphere overlaps, and returns whether the search ran to its end. With no visitor
 * it ends at the first overlap. */
bool place_fixed_search(const struct place_fixed *fixed, vec3 centre, double radius,
                        place_fixed_visitor *visit, void *context);
