/* The way into a solve and out of it, in double. */
#include "backend/cuda/lanes.h"
#include "backend/cuda/solver.h"
#include "physics/sphere.h"

namespace
{
struct body_survey {
	double mass, radius, least_mass, greatest_mass;
};

DEVICE body_survey combined(const body_survey &a, const body_survey &b)
{
	return {a.mass + b.mass, a.radius + b.radius, real_min(a.least_mass, b.least_mass),
	        real_max(a.greatest_mass, b.greatest_mass)};
}

DEVICE contact contact_at(const problem &p, size_t c)
{
	return {triple_of(p.normal[c]), triple_of(vec_scale(p.r[c], 1 / p.speed_unit)), p.arm[c],
	        p.friction_of(c)};
}

/* The impulses lie in their cones to rounding, whatever the precision of the sweeps. */
void return_to_cones(const problem p)
{
	launch(p.impulse.size, [=] DEVICE(size_t c) {
		const contact own = contact_at(p, c);
		const triple exact = cone_return(&own, parts_of(triple_of(p.impulse[c]), own.normal), 0);
		p.impulse[c] = vec_scale(vec_from(exact), p.speed_unit * p.mass_unit);
	});
}

void gather_loads(const problem p, const graph_view g, span<twist> loads)
{
	launch(loads.size, [=] DEVICE(size_t record) {
		twist sum = {};
		for (uint32_t k = g.first_member[record]; k < g.first_member[record + 1]; k++) {
			const uint32_t c = g.contact_in[g.members[k] / 2];
			const contact own = contact_at(p, c);
			sum = load_added(sum, contact_load(&own, triple_of(p.impulse[c])), g.members[k] % 2);
		}
		loads[record] = sum;
	});
}

void find_changes(const problem p, const graph_view g, span<vec3> velocity, span<vec3> spin)
{
	pool scratch;
	const span<twist> loads = scratch.take<twist>(g.wall);
	gather_loads(p, g, loads);
	launch(velocity.size, [=] DEVICE(size_t i) {
		twist sum = {};
		for (uint32_t record = g.first_record[i]; record < g.first_record[i + 1]; record++)
			sum = load_added(sum, loads[record], true);
		velocity[i] = vec_scale(vec_from(sum.linear), 1 / p.mass[i]);
		spin[i] = vec_scale(vec_from(sum.rim), 1 / (SPHERE_INERTIA * p.mass[i] * p.radius[i]));
	});
}

/* Adds a body's part, in the problem's units. */
DEVICE void add_body(pair_state &pair, const problem &p, size_t i, vec3 velocity, vec3 spin,
                     bool is_b)
{
	const twist own = {triple_of(vec_scale(velocity, 1 / p.speed_unit)),
	                   triple_of(vec_scale(spin, p.radius[i] / p.speed_unit))};
	pair.motion = load_added(pair.motion, own, is_b);
	pair.linear += p.mass_unit / p.mass[i];
	pair.rim += p.mass_unit / (SPHERE_INERTIA * p.mass[i]);
}

ccp_measure measure(const problem p, span<vec3> velocity, span<vec3> spin)
{
	return measure_of(reduce<measure_sums>(p.rows.size, [=] DEVICE(size_t c) {
		const ccp_pair rows = p.rows[c];
		pair_state pair = {};
		add_body(pair, p, rows.b, velocity[rows.b], spin[rows.b], true);
		if (rows.a < velocity.size)
			add_body(pair, p, rows.a, velocity[rows.a], spin[rows.a], false);
		const triple impulse = triple_of(vec_scale(p.impulse[c], 1 / (p.speed_unit * p.mass_unit)));
		return sums_of(measure_contact(contact_at(p, c), impulse, pair, p.coulomb));
	}));
}
} // namespace

problem problem_of(state &s, const ccp_problem &given)
{
	const bool positions = given.resident.positions;
	return {s.get<double>(CCP_BODY_RADIUS),
	        s.get<double>(CCP_BODY_MASS),
	        s.get<ccp_pair>(CCP_CONTACT_ROWS),
	        s.get<vec3>(CCP_CONTACT_NORMAL),
	        positions ? s.position_r.as<vec3>() : s.get<vec3>(CCP_CONTACT_R),
	        positions ? s.position_impulse.as<vec3>() : s.change<vec3>(CCP_CONTACT_IMPULSE),
	        s.get<double>(CCP_CONTACT_ARM),
	        given.resident.frictionless ? span<double>{} : s.get<double>(CCP_CONTACT_FRICTION),
	        given.coulomb,
	        given.speed_unit,
	        given.mass_unit};
}

ccp_survey survey(const problem &given)
{
	const problem p = given;
	const body_survey bodies = reduce<body_survey>(p.mass.size, [=] DEVICE(size_t i) {
		return body_survey{p.mass[i], p.radius[i], p.mass[i], p.mass[i]};
	});
	const sums<2> closing = reduce<sums<2>>(p.r.size, [=] DEVICE(size_t c) {
		const double speed = vec_dot(p.r[c], p.normal[c]);
		return speed < 0 ? sums<2>{{speed * speed, 1}} : sums<2>{};
	});
	return {bodies.mass,   bodies.least_mass, bodies.greatest_mass,
	        bodies.radius, closing.of[0],     closing.of[1]};
}

ccp_measure finish(state &s, const problem &p, const graph_view &g)
{
	s.velocity_change = block(p.mass.size * sizeof(vec3));
	s.spin_change = block(p.mass.size * sizeof(vec3));
	return_to_cones(p);
	find_changes(p, g, s.velocity_change.as<vec3>(), s.spin_change.as<vec3>());
	return measure(p, s.velocity_change.as<vec3>(), s.spin_change.as<vec3>());
}
