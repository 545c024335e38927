#include "assemble/assemble.h"

#include "assemble/rows.h"
#include "base/memory.h"
#include "frame/ids.h"
#include "frame/settings.h"
#include "frame/stage.h"
#include "physics/inertia.h"
#include "physics/motion.h"
#include "sparse/pose.h"

#include <stdlib.h>

enum { SPAN = 1024 };

static struct ccp_side *make_sides(const struct ccp_frame *frame)
{
	const struct ccp_world world = ccp_world_of(frame);
	const struct ccp_bodies bodies = ccp_bodies_of(frame);
	const struct ccp_walls walls = ccp_walls_of(frame);
	const double *friction = ccp_get(frame, CCP_MATERIAL_FRICTION);
	struct ccp_side *sides = ccp_alloc(bodies.count + walls.count, sizeof *sides);
	if (!sides)
		return NULL;
#pragma omp parallel for firstprivate(world, bodies) if (bodies.count > 4096)
	for (size_t i = 0; i < bodies.count; i++)
		sides[i] = (struct ccp_side){
			free_velocity(bodies.velocity[i], world.gravity, world.time_step), bodies.radius[i],
			vec_scale(bodies.spin[i], bodies.radius[i]), friction[bodies.material[i]]};
	for (size_t w = 0; w < walls.count; w++)
		sides[bodies.count + w] = (struct ccp_side){.friction = friction[walls.material[w]]};
	return sides;
}

static bool add_columns(struct ccp_frame *frame, bool post, struct ccp_error *err)
{
	return ccp_add(frame, CCP_CONTACT_R, err) && ccp_add(frame, CCP_CONTACT_ARM, err) &&
	       ccp_add(frame, CCP_CONTACT_FRICTION, err) &&
	       (!post || ccp_add(frame, CCP_CONTACT_POST_R, err));
}

static bool make_explicit(struct ccp_frame *frame, struct ccp_device *device, struct ccp_error *err)
{
	struct ccp_system system = {0};
	struct ccp_matrix n = {0};
	const bool ok = ccp_device_fetch(device, frame) && ccp_system_pose(&system, frame, err) &&
	                (ccp_system_matrix(&system, &n) || CCP_FAIL_MEMORY(err)) &&
	                ccp_matrix_store(frame, &n, err);
	ccp_matrix_free(&n);
	ccp_system_free(&system);
	return ok;
}

static bool assemble_on_host(struct ccp_frame *frame, const struct stabiliser *stabiliser,
                             struct ccp_error *err)
{
	const struct ccp_pair *rows = ccp_contact_rows(frame, err);
	if (!rows || !add_columns(frame, stabiliser->kind == CCP_POST, err))
		return false;
	struct ccp_side *sides = make_sides(frame);
	if (!sides)
		return CCP_FAIL_MEMORY(err);
	const struct ccp_assembler s = {
		.stabiliser = *stabiliser,
		.contacts = ccp_contacts_of(frame),
		.rows = rows,
		.sides = sides,
		.post_r = ccp_get(frame, CCP_CONTACT_POST_R),
	};
	ccp_assemble_rows *assemble = CCP_PICK_ISA(ccp_assemble_rows);
	CCP_PARALLEL_FOR(s.contacts.count)
	for (size_t i = 0; i < ccp_span_count(s.contacts.count, SPAN); i++)
		assemble(&s, ccp_span_at(i, s.contacts.count, SPAN));
	free(sides);
	return true;
}

bool ccp_assemble(struct ccp_frame *frame, struct ccp_device *device,
                  const struct ccp_assemble_config *config, struct ccp_error *err)
{
	struct ccp_assemble_config settled = *config;
	if (!ccp_frame_rewind(frame, CCP_COLLIDED, err) ||
	    !ccp_settings_apply(frame, ccp_assemble_options, &settled, config->given, err))
		return false;
	const struct stabiliser stabiliser = {(enum ccp_stabilisation)settled.stabilisation,
	                                      settled.push_out, settled.recovery_speed,
	                                      1 / ccp_world_of(frame).time_step};
	const bool ok = device->module ? ccp_device_hold(device, frame) &&
	                                     device->module->assemble(device->state, &stabiliser)
	                               : assemble_on_host(frame, &stabiliser, err);
	if (ok)
		ccp_frame_set_stage(frame, CCP_ASSEMBLED);
	return ok && (!settled.explicit_n || make_explicit(frame, device, err));
}
