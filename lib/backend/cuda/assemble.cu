/* The assembly of contacts between spheres. */
#include "backend/cuda/lanes.h"
#include "backend/cuda/state.h"
#include "physics/material.h"

namespace
{
struct side {
	vec3 velocity, rim;
	double radius, friction;
};

struct sides {
	ccp_world world;
	span<vec3> velocity, spin;
	span<double> radius, friction;
	span<int32_t> body_material, wall_material;

	DEVICE side at(size_t i) const
	{
		if (i >= radius.size)
			return {{}, {}, 0, friction[row(wall_material[i - radius.size])]};
		return {free_velocity(velocity[i], world.gravity, world.time_step),
		        vec_scale(spin[i], radius[i]), radius[i], friction[row(body_material[i])]};
	}
};
} // namespace

void assemble(state &s, const stabiliser &stabilisation)
{
	const stabiliser how = stabilisation;
	const sides all = {s.host.world,
	                   s.get<vec3>(CCP_BODY_VELOCITY),
	                   s.get<vec3>(CCP_BODY_SPIN),
	                   s.get<double>(CCP_BODY_RADIUS),
	                   s.get<double>(CCP_MATERIAL_FRICTION),
	                   s.get<int32_t>(CCP_BODY_MATERIAL),
	                   s.get<int32_t>(CCP_WALL_MATERIAL)};
	const size_t count = s.changes.contacts;
	const auto rows = s.get<ccp_pair>(CCP_CONTACT_ROWS);
	const auto normal = s.get<vec3>(CCP_CONTACT_NORMAL);
	const auto gap = s.get<double>(CCP_CONTACT_GAP);
	const auto r = s.add<vec3>(CCP_CONTACT_R, count);
	const auto arm = s.add<double>(CCP_CONTACT_ARM, count);
	const auto friction = s.add<double>(CCP_CONTACT_FRICTION, count);
	const auto post_r =
		how.kind == CCP_POST ? s.add<double>(CCP_CONTACT_POST_R, count) : span<double>{};
	launch(count, [=] DEVICE(size_t c) {
		const side a = all.at(rows[c].a);
		const side b = all.at(rows[c].b);
		const twist motion = {triple_of(vec_sub(b.velocity, a.velocity)),
		                      triple_of(vec_add(b.rim, a.rim))};
		const contact made = contact_row(&how, triple_of(normal[c]), gap[c], a.radius, b.radius,
		                                 motion, mixed_friction(a.friction, b.friction));
		r[c] = vec_from(made.r);
		arm[c] = made.arm;
		friction[c] = made.friction;
		if (post_r.size)
			post_r[c] = overlap_speed(&how, gap[c]);
	});
}
