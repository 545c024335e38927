/* Contacts as the narrow phase finds them, before they have rows. */
#pragma once

#include "frame/frame.h"

struct found_contact {
	uint32_t item, place; /* the item of work that found it, and how many that had found before */
	struct ccp_pair rows;
	int32_t feature;
	vec3 point, normal;
	double gap;
};

/* Threads share one list, and take room in it in any order. It counts on when it is full. */
struct findings {
	struct found_contact *list;
	uint32_t room, *used;
};
