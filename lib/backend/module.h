/* What a device's module offers. See base/plugin.h for how it is loaded.
 *
 * A device holds the columns of one frame, and takes them through the stages. Work is queued, so a
 * failure may be reported by a later call. After any failure only `load` and `close` may follow. */
#pragma once

#include "backend/kernels/kernel.h"
#include "frame/views.h"
#include "physics/envelope.h"
#include "physics/stabiliser.h"

/* Raise this with any change to the structures that pass between a tool and a module. */
enum { CCP_MODULE_VERSION = 6 };

struct ccp_module_setup {
	int threads;         /* for cuda-host */
	size_t memory_limit; /* bytes; 0 for none */
	uint64_t order_seed; /* for cuda-host: unless 0, each kernel's items run in a shuffled order */
	int turn;            /* picks the GPU, modulo those that are visible */
};

/* A frame on the host. A column is copied when it is first needed, so it must stay as it is until
 * the next `load`, or until a stage has replaced it. */
struct ccp_host_frame {
	struct ccp_world world;
	size_t bodies, walls, contacts;
	const void *data[CCP_FIELDS]; /* NULL if absent */
	size_t bytes[CCP_FIELDS];
};

/* What has happened since the frame was loaded, or last marked as fetched. */
struct ccp_changes {
	bool collided; /* the bodies have a new order, and the contacts are new */
	size_t contacts;
	bool present[CCP_FIELDS];
	bool written[CCP_FIELDS]; /* other than by that reordering */
};

/* The sums that tell whether a system is at rest. */
struct ccp_rest_sums {
	double radius, squared_speed, mass;
	vec3 wall_impulse; /* with that of joints to the world */
};

struct ccp_module {
	int version;
	/* NULL on failure. Every later call reports its failure in `err`, which must outlive the state.
	 */
	void *(*open)(const struct ccp_module_setup *setup, struct ccp_error *err);
	void (*close)(void *state);
	const char *(*name)(void *state);
	bool (*ran_out_of_memory)(void *state);
	bool (*wait)(void *state);

	bool (*load)(void *state, const struct ccp_host_frame *frame);
	const struct ccp_changes *(*changes)(void *state);
	bool (*fetch)(void *state, enum ccp_field field, void *to);
	/* After a collision: the row that each body or contact had on the host, or UINT32_MAX. */
	bool (*fetch_origins)(void *state, enum ccp_table_id table, uint32_t *to);
	bool (*mark_fetched)(void *state);

	/* The tuned stages, for spheres. */
	bool (*collide)(void *state);
	bool (*assemble)(void *state, const struct stabiliser *stabiliser);
	struct ccp_backend solver;
	/* For the general back end, and for a site's arrays. It needs no frame. */
	struct ccp_machine machine;

	/* What backend/site.h needs. Pointers are to the device's memory. */
	bool (*columns)(void *state, void *columns[CCP_FIELDS]);
	bool (*change)(void *state, enum ccp_field field);
	bool (*add)(void *state, enum ccp_field field, size_t bytes);
	bool (*drop)(void *state, enum ccp_field field);
	bool (*send)(void *state, enum ccp_field field, const void *from, size_t bytes);
	bool (*renew_contacts)(void *state, size_t count, const uint32_t *origins);
	bool (*run)(void *state, enum ccp_kernel kernel, size_t count, const void *arguments,
	            struct ccp_totals *totals);
	bool (*sort)(void *state, uint64_t *keys, size_t count);
	bool (*scan)(void *state, uint32_t *counts, size_t count, size_t *total);
	/* Puts the bodies in Morton order. */
	bool (*order)(void *state, uint32_t *new_row);
	/* From the shoves that bodies start with to their margins, and the sorted links between bodies.
	 * Those last until the contacts are renewed. */
	bool (*link)(void *state, float *margin, const uint64_t **links, size_t *count);

	bool (*sum_for_rest)(void *state, struct ccp_rest_sums *sums);

	/* The overlapping pairs, in order, whose lower ball is one of the first `owned`. It needs no
	 * frame. `*pairs` is from malloc. */
	bool (*find_pairs)(void *state, const struct ccp_ball *balls, size_t count, size_t owned,
	                   uint64_t **pairs, size_t *found);
	/* Copies so many bytes within the device, so many times, and waits. */
	bool (*copy)(void *state, size_t bytes, int times);
};
