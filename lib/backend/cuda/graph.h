/* The contacts in batches that share no body, and the contacts of each body.
 *
 * A slot is a contact's place when they are sorted by colour. A record is a body, or one copy of a
 * hub (see backend/hub.h); the last record stands for every wall. */
#pragma once

#include "backend/cuda/memory.h"

struct alignas(8) ends {
	uint32_t a, b;
};

struct graph_view {
	uint32_t wall;               /* its record, and the number of the others */
	span<uint32_t> contact_in;   /* each slot */
	span<ends> records_of;       /* each slot */
	span<uint32_t> first_record; /* of each body, and their end */
	span<uint32_t> body_of;      /* each record */
	span<uint32_t> first_member; /* of each record, and their end */
	span<uint32_t> members;      /* twice a slot, plus 1 where the record is its b */
	span<uint32_t> copies;       /* the records of hubs */

	DEVICE uint32_t copies_of(uint32_t body) const
	{
		return first_record[body + 1] - first_record[body];
	}
};

struct graph {
	graph(span<ccp_pair> rows, size_t bodies);

	graph_view view;
	std::vector<uint32_t> colour_start; /* slots */
	pool memory;
};
