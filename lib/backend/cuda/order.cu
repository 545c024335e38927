/* All crowded cells of one depth are ordered together, each as a segment of one sort. */
#include "backend/cuda/order.h"
#include "backend/cuda/primitives.h"
#include "backend/zorder.h"

#include <cstring>

namespace
{
constexpr size_t CHUNK = 64;

/* A place in the order that is not yet settled. */
struct member {
	uint32_t place, segment; /* the segment's first member */
};

/* The greatest of each coordinate and of its negative, as integers that compare in the same way. */
struct extent {
	uint64_t greatest[6];
	uint32_t members;
};

struct level {
	span<vec3> points;
	span<int64_t> ids;
	span<uint32_t> order;
	span<member> members;
	span<extent> extents;
	span<uint64_t> keys; /* segment above code */
	span<uint32_t> rows;

	/* Segments after the first start more than ZORDER_CROWDED apart. */
	DEVICE extent &extent_of(size_t k) const
	{
		return extents[members[k].segment / ZORDER_CROWDED];
	}
};

DEVICE uint64_t comparable(double value)
{
	uint64_t bits = 0;
	memcpy(&bits, &value, sizeof bits);
	return bits >> 63 ? ~bits : bits | 1ULL << 63;
}

DEVICE double from_comparable(uint64_t bits)
{
	bits = bits >> 63 ? bits ^ 1ULL << 63 : ~bits;
	double value = 0;
	memcpy(&value, &bits, sizeof value);
	return value;
}

DEVICE void widen(extent &e, vec3 low, vec3 high, uint32_t members)
{
	const double values[] = {high.x, high.y, high.z, -low.x, -low.y, -low.z};
	for (int k = 0; k < 6; k++)
		atomic_max(e.greatest[k], comparable(values[k]));
	atomic_add(e.members, members);
}

DEVICE zorder grid_of(const extent &e)
{
	double v[6];
	for (int k = 0; k < 6; k++)
		v[k] = from_comparable(e.greatest[k]);
	return zorder_around(vec_of(-v[3], -v[4], -v[5]), vec_of(v[0], v[1], v[2]), e.members);
}

void measure_segments(const level l)
{
	launch((l.members.size + CHUNK - 1) / CHUNK, [=] DEVICE(size_t chunk) {
		const size_t end =
			(chunk + 1) * CHUNK < l.members.size ? (chunk + 1) * CHUNK : l.members.size;
		for (size_t first = chunk * CHUNK, k = first; first < end; first = k) {
			vec3 low = l.points[l.order[l.members[first].place]];
			vec3 high = low;
			for (; k < end && l.members[k].segment == l.members[first].segment; k++) {
				low = vec_min(low, l.points[l.order[l.members[k].place]]);
				high = vec_max(high, l.points[l.order[l.members[k].place]]);
			}
			widen(l.extent_of(first), low, high, static_cast<uint32_t>(k - first));
		}
	});
}

DEVICE uint64_t interleaved(zorder_cell cell)
{
	uint64_t code = 0;
	for (int bit = 0; bit < ZORDER_AXIS_BITS; bit++)
		code |= ((cell.x >> bit & 1) << 2 | (cell.y >> bit & 1) << 1 | (cell.z >> bit & 1))
		        << 3 * bit;
	return code;
}

void sort_by_cell(const level l)
{
	launch(l.members.size, [=] DEVICE(size_t k) {
		const zorder grid = grid_of(l.extent_of(k));
		l.rows[k] = l.order[l.members[k].place];
		l.keys[k] = uint64_t{l.members[k].segment} << 32 |
		            interleaved(zorder_cell_of(&grid, l.points[l.rows[k]]));
	});
	stable_sort(l.keys, l.rows);
}

DEVICE void sort_by_id(const level &l, size_t begin, size_t end)
{
	for (size_t i = begin + 1; i < end; i++) {
		const uint32_t row = l.rows[i];
		size_t at = i;
		for (; at > begin && l.ids[l.rows[at - 1]] > l.ids[row]; at--)
			l.rows[at] = l.rows[at - 1];
		l.rows[at] = row;
	}
}

/* Orders the members that share a cell with a few others, and marks those that share it with many.
 */
void break_ties(const level l, span<uint32_t> crowded)
{
	launch(l.members.size, [=] DEVICE(size_t k) {
		const uint64_t key = l.keys[k];
		const bool tied =
			(k > 0 && l.keys[k - 1] == key) || (k + 1 < l.keys.size && l.keys[k + 1] == key);
		crowded[k] = 0;
		if (!tied || grid_of(l.extent_of(k)).scale == 0)
			return;
		const size_t begin = lower_bound(l.keys, key);
		const size_t end = lower_bound(l.keys, key + 1);
		if (end - begin > ZORDER_CROWDED)
			crowded[k] = 1;
		else if (k == begin)
			sort_by_id(l, begin, end);
	});
	launch(l.members.size, [=] DEVICE(size_t k) { l.order[l.members[k].place] = l.rows[k]; });
}

/* Returns the members of the next level. */
block order_level(span<vec3> points, span<int64_t> ids, span<uint32_t> order, span<member> members)
{
	pool scratch;
	const size_t count = members.size;
	const level l = {points,
	                 ids,
	                 order,
	                 members,
	                 scratch.take_zeroed<extent>(count / ZORDER_CROWDED + 1),
	                 scratch.take<uint64_t>(count),
	                 scratch.take<uint32_t>(count)};
	const span<uint32_t> places = scratch.take<uint32_t>(count + 1);
	measure_segments(l);
	sort_by_cell(l);
	break_ties(l, places);

	block deeper(scan_and_total(places) * sizeof(member));
	const span<member> next = deeper.as<member>();
	launch(next.size ? count : 0, [=] DEVICE(size_t k) {
		if (was_counted(places, k))
			next[places[k]] = {l.members[k].place, places[lower_bound(l.keys, l.keys[k])]};
	});
	return deeper;
}
} // namespace

void morton_order(span<vec3> points, span<int64_t> ids, span<uint32_t> order)
{
	block members(order.size * sizeof(member));
	const span<member> all = members.as<member>();
	launch(order.size, [=] DEVICE(size_t i) {
		order[i] = static_cast<uint32_t>(i);
		all[i] = {order[i], 0};
	});
	while (members.as<member>().size)
		members = order_level(points, ids, order, members.as<member>());
}
