#include "assemble/assemble.h"

#include "base/threads.h"
#include "frame/ids.h"
#include "frame/settings.h"
#include "frame/stage.h"
#include "frame/views.h"
#include "physics/material.h"
#include "physics/motion.h"
#include "physics/sphere.h"

/* In radii a step. */
static const double DEFAULT_RECOVERY = 1e-3;

struct assembler {
	struct ccp_assemble_config config;
	struct ccp_world world;
	struct ccp_bodies bodies;
	struct ccp_contacts contacts;
	const struct ccp_pair *rows;
	const int32_t *wall_material;
	const double *friction;
	double *post_r;
	double rate; /* steps a second */
};

/* The normal speed that the gap allows: a gap may close in one step, and an overlap is undone. */
CCP_INLINE double gap_speed(const struct assembler *s, double gap, double radius)
{
	const double speed = gap * s->rate;
	switch (s->config.stabilisation) {
	case CCP_SCALED:
		return real_max(speed, s->config.push_out * speed);
	case CCP_CLAMPED:
		return real_max(speed, s->config.recovery_speed > 0 ? -s->config.recovery_speed
		                                                    : -DEFAULT_RECOVERY * radius * s->rate);
	default:
		return real_max(speed, 0);
	}
}

/* One side of a contact. */
struct side {
	vec3 velocity, rim;
	double radius, friction;
};

CCP_INLINE struct side body_side(const struct assembler *s, size_t body)
{
	return (struct side){
		free_velocity(s->bodies.velocity[body], s->world.gravity, s->world.time_step),
		vec_scale(s->bodies.spin[body], s->bodies.radius[body]), s->bodies.radius[body],
		s->friction[s->bodies.material[body]]};
}

CCP_INLINE void assemble_contact(const struct assembler *s, size_t c)
{
	const struct ccp_pair rows = s->rows[c];
	const double gap = s->contacts.gap[c];
	const struct side b = body_side(s, rows.b);
	struct side a = {.radius = b.radius};
	double arm = 1;
	if (rows.a < s->bodies.count) {
		a = body_side(s, rows.a);
		arm = sphere_pair_arm(gap, a.radius + b.radius);
	} else {
		a.friction = s->friction[s->wall_material[rows.a - s->bodies.count]];
	}
	const vec3 normal = s->contacts.normal[c];
	const vec3 velocity = vec_add_scaled(vec_sub(b.velocity, a.velocity),
	                                     vec_cross(normal, vec_add(a.rim, b.rim)), arm);
	s->contacts.r[c] =
		vec_add_scaled(velocity, normal, gap_speed(s, gap, real_min(a.radius, b.radius)));
	s->contacts.arm[c] = arm;
	s->contacts.friction[c] = mixed_friction(a.friction, b.friction);
	if (s->post_r)
		s->post_r[c] = real_min(gap, 0) * s->rate;
}

static bool add_columns(struct ccp_frame *frame, bool post, struct ccp_error *err)
{
	return ccp_add(frame, CCP_CONTACT_R, err) && ccp_add(frame, CCP_CONTACT_ARM, err) &&
	       ccp_add(frame, CCP_CONTACT_FRICTION, err) &&
	       (!post || ccp_add(frame, CCP_CONTACT_POST_R, err));
}

bool ccp_assemble(struct ccp_frame *frame, const struct ccp_assemble_config *config,
                  struct ccp_error *err)
{
	struct ccp_assemble_config settled = *config;
	if (!ccp_frame_rewind(frame, CCP_COLLIDED, err) ||
	    !ccp_settings_apply(frame, ccp_assemble_options, &settled, config->given, err))
		return false;
	const struct ccp_pair *rows = ccp_contact_rows(frame, err);
	if (!rows || !add_columns(frame, settled.stabilisation == CCP_POST, err))
		return false;

	const struct assembler s = {
		.config = settled,
		.world = ccp_world_of(frame),
		.bodies = ccp_bodies_of(frame),
		.contacts = ccp_contacts_of(frame),
		.rows = rows,
		.wall_material = ccp_get(frame, CCP_WALL_MATERIAL),
		.friction = ccp_get(frame, CCP_MATERIAL_FRICTION),
		.post_r = ccp_get(frame, CCP_CONTACT_POST_R),
		.rate = 1 / ccp_world_of(frame).time_step,
	};
#pragma omp parallel for firstprivate(s) if (s.contacts.count > 4096)
	for (size_t c = 0; c < s.contacts.count; c++)
		assemble_contact(&s, c);
	ccp_frame_set_stage(frame, CCP_ASSEMBLED);
	return true;
}
