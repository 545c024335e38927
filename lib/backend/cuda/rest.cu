#include "backend/cuda/primitives.h"
#include "backend/cuda/state.h"

static sums<3> from_world(state &s)
{
	const auto a = s.get<int64_t>(CCP_JOINT_A);
	const auto b = s.get<int64_t>(CCP_JOINT_B);
	const auto joint = s.get<int32_t>(CCP_JOINT_ROW_JOINT);
	const auto role = s.get<int32_t>(CCP_JOINT_ROW_ROLE);
	const auto impulse = s.get<vec3>(CCP_JOINT_ROW_IMPULSE);
	return reduce<sums<3>>(joint.size, [=] DEVICE(size_t k) {
		const vec3 own =
			ccp_impulse_from_world(a[row(joint[k])], b[row(joint[k])], role[k], impulse[k]);
		return sums<3>{{own.x, own.y, own.z}};
	});
}

ccp_rest_sums sum_for_rest(state &s)
{
	const auto radius = s.get<double>(CCP_BODY_RADIUS);
	const auto mass = s.get<double>(CCP_BODY_MASS);
	const auto velocity = s.get<vec3>(CCP_BODY_VELOCITY);
	const sums<3> bodies = reduce<sums<3>>(radius.size, [=] DEVICE(size_t i) {
		return sums<3>{{radius[i], vec_dot(velocity[i], velocity[i]), mass[i]}};
	});
	const auto a = s.get<int64_t>(CCP_CONTACT_A);
	const auto impulse = s.get<vec3>(CCP_CONTACT_IMPULSE);
	const auto normal = s.get<vec3>(CCP_CONTACT_NORMAL);
	const auto pull = s.get<double>(CCP_CONTACT_PULL);
	const sums<3> held = reduce<sums<3>>(a.size, [=] DEVICE(size_t c) {
		const vec3 net = vec_add_scaled(impulse[c], normal[c], pull.size ? -pull[c] : 0);
		return a[c] < 0 ? sums<3>{{net.x, net.y, net.z}} : sums<3>{};
	});
	const sums<3> hung = from_world(s);
	return {bodies.of[0],
	        bodies.of[1],
	        bodies.of[2],
	        {held.of[0] + hung.of[0], held.of[1] + hung.of[1], held.of[2] + hung.of[2]}};
}
