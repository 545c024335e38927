/* The collision stage: order the bodies, link them, make the contacts, and match the old ones. */
#include "backend/cuda/envelope.h"
#include "backend/cuda/lanes.h"
#include "backend/cuda/order.h"
#include "backend/cuda/primitives.h"
#include "backend/link.h"

namespace
{
constexpr uint32_t NONE = UINT32_MAX;

template <class T> block reordered(span<T> from, span<uint32_t> order)
{
	block moved(order.size * sizeof(T));
	const span<T> to = moved.as<T>();
	launch(order.size, [=] DEVICE(size_t i) { to[i] = from[order[i]]; });
	return moved;
}

template <class T> void reorder(state &s, ccp_field field, span<uint32_t> order)
{
	s.held(field) = reordered(s.get<T>(field), order);
}

/* For each link, one more than the old contact that it continues; else 0. */
void match_contacts(state &s, span<uint64_t> links, span<uint32_t> new_row, span<uint32_t> forebear)
{
	const auto rows = s.get<ccp_pair>(CCP_CONTACT_ROWS);
	const auto feature = s.get<int32_t>(CCP_CONTACT_FEATURE);
	launch(rows.size, [=] DEVICE(size_t old) {
		const ccp_pair pair = rows[old];
		if (pair.a == NONE || pair.b == NONE ||
		    static_cast<uint32_t>(feature[old]) >= WALL_FEATURES)
			return;
		const uint32_t a =
			pair.a < new_row.size
				? new_row[pair.a]
				: ccp_wall_partner(new_row.size, pair.a - new_row.size, feature[old]);
		const uint64_t link = ccp_link_between(a, new_row[pair.b]);
		const size_t c = lower_bound(links, link);
		if (c < links.size && links[c] == link)
			atomic_max(forebear[c], static_cast<uint32_t>(old + 1));
	});
}

void carry_impulses(state &s, span<uint64_t> links, span<uint32_t> new_row)
{
	block origins(links.size * sizeof(uint32_t));
	block impulses(links.size * sizeof(vec3));
	const span<uint32_t> origin = origins.as<uint32_t>();
	const span<vec3> impulse = impulses.as<vec3>();
	zero(origin);
	match_contacts(s, links, new_row, origin);

	const auto rows = s.get<ccp_pair>(CCP_CONTACT_ROWS);
	const auto old_impulse = s.get<vec3>(CCP_CONTACT_IMPULSE);
	const double rescale = s.host.world.time_step / s.host.world.impulse_step;
	launch(links.size, [=] DEVICE(size_t c) {
		const uint32_t old = origin[c] - 1;
		origin[c] = old;
		impulse[c] = vec_of(0, 0, 0);
		if (old == NONE)
			return;
		const bool swapped =
			rows[old].a < new_row.size && new_row[rows[old].a] > new_row[rows[old].b];
		impulse[c] = vec_scale(old_impulse[old], swapped ? -rescale : rescale);
	});
	renew_contacts(s, origin);
	s.adopt(CCP_CONTACT_IMPULSE, std::move(impulses));
}

struct contact_columns {
	span<ccp_pair> rows;
	span<int64_t> a, b;
	span<int32_t> feature;
	span<vec3> normal, point;
	span<double> gap;
};

DEVICE void place_pair(const contact_columns &to, size_t c, const ccp_period &period,
                       const ccp_path &a, const ccp_path &b)
{
	const geometry g =
		geometry_of(triple_of(a.start), a.radius,
	                triple_of(period_apart(&period, a.start, b.start)), a.radius + b.radius);
	to.feature[c] = 0;
	to.normal[c] = vec_from(g.normal);
	to.point[c] = vec_from(g.point);
	to.gap[c] = g.gap;
}

DEVICE void place_on_wall(const contact_columns &to, size_t c, wall one, int feature,
                          const ccp_path &path)
{
	const touch t = wall_contact(&one, feature, &path);
	to.feature[c] = feature;
	to.normal[c] = t.normal;
	to.point[c] = vec_add_scaled(path.start, t.normal, -path.radius);
	to.gap[c] = t.gap;
}

void make_contacts(state &s, span<ccp_path> paths, span<uint64_t> links)
{
	const size_t count = links.size;
	const contact_columns to = {
		s.add<ccp_pair>(CCP_CONTACT_ROWS, count), s.add<int64_t>(CCP_CONTACT_A, count),
		s.add<int64_t>(CCP_CONTACT_B, count),     s.add<int32_t>(CCP_CONTACT_FEATURE, count),
		s.add<vec3>(CCP_CONTACT_NORMAL, count),   s.add<vec3>(CCP_CONTACT_POINT, count),
		s.add<double>(CCP_CONTACT_GAP, count)};
	const ccp_period period = s.host.world.period;
	const walls all = walls_of(s);
	const auto id = s.get<int64_t>(CCP_BODY_ID);
	const auto wall_id = s.get<int64_t>(CCP_WALL_ID);
	launch(count, [=] DEVICE(size_t c) {
		const uint32_t body = ccp_link_body(links[c]);
		const uint32_t other = ccp_link_other(links[c]);
		ccp_pair pair = {body, other};
		if (other < paths.size) {
			place_pair(to, c, period, paths[body], paths[other]);
		} else {
			const size_t w = (other - paths.size) / WALL_FEATURES;
			pair = {static_cast<uint32_t>(paths.size + w), body};
			place_on_wall(to, c, all.at(w), static_cast<int>((other - paths.size) % WALL_FEATURES),
			              paths[body]);
		}
		to.rows[c] = pair;
		to.a[c] = pair.a < id.size ? id[pair.a] : wall_id[pair.a - id.size];
		to.b[c] = id[pair.b];
	});
}
} // namespace

void order_bodies(state &s, span<uint32_t> new_row)
{
	block sorted(s.host.bodies * sizeof(uint32_t));
	const span<uint32_t> order = sorted.as<uint32_t>();
	morton_order(s.get<vec3>(CCP_BODY_POSITION), s.get<int64_t>(CCP_BODY_ID), order);
	reorder<int64_t>(s, CCP_BODY_ID, order);
	reorder<int32_t>(s, CCP_BODY_MATERIAL, order);
	for (const ccp_field field : {CCP_BODY_SHAPE_ROW, CCP_BODY_LOAD_ROW})
		if (s.changes.present[field])
			reorder<int32_t>(s, field, order);
	reorder<quat>(s, CCP_BODY_ORIENTATION, order);
	for (const ccp_field field : {CCP_BODY_RADIUS, CCP_BODY_MASS})
		reorder<double>(s, field, order);
	for (const ccp_field field : {CCP_BODY_POSITION, CCP_BODY_VELOCITY, CCP_BODY_SPIN})
		reorder<vec3>(s, field, order);
	launch(order.size, [=] DEVICE(size_t i) { new_row[order[i]] = static_cast<uint32_t>(i); });
	s.body_origin =
		s.changes.collided ? reordered(s.body_origin.as<uint32_t>(), order) : std::move(sorted);
}

span<uint64_t> link_shoved(state &s, span<float> margin)
{
	pool memory;
	const envelope e = open_envelope(s, memory, margin);
	s.links = link_bodies(e);
	sort(s.links.as<uint64_t>());
	copy(margin, e.margin);
	return s.links.as<uint64_t>();
}

/* Origins go back to the contacts that the host last saw. */
void renew_contacts(state &s, span<uint32_t> origins)
{
	block traced(origins.size * sizeof(uint32_t));
	const span<uint32_t> to = traced.as<uint32_t>();
	const span<uint32_t> earlier = s.contact_origin.as<uint32_t>();
	launch(origins.size, [=] DEVICE(size_t c) {
		to[c] = origins[c] != NONE && earlier.size ? earlier[origins[c]] : origins[c];
	});
	s.contact_origin = std::move(traced);
	s.links = {};
	s.changes.collided = true;
	s.changes.contacts = origins.size;
	s.host.world.impulse_step = s.host.world.time_step;
}

void collide(state &s)
{
	for (const ccp_field field :
	     {CCP_CONTACT_A, CCP_CONTACT_B, CCP_CONTACT_NORMAL, CCP_CONTACT_POINT, CCP_CONTACT_GAP,
	      CCP_CONTACT_PULL, CCP_CONTACT_MOMENT})
		s.release(field);
	pool memory;
	const span<uint32_t> new_row = memory.take<uint32_t>(s.host.bodies);
	order_bodies(s, new_row);
	const envelope e = open_envelope(s, memory, {});
	const block all = link_walls(s, e, link_bodies(e).as<uint64_t>());
	const span<uint64_t> links = all.as<uint64_t>();
	if (links.size > CCP_MOST_ROWS)
		throw failure(std::to_string(links.size) + " contacts are more than one device can hold");
	sort(links);
	carry_impulses(s, links, new_row);
	make_contacts(s, e.path, links);
}
