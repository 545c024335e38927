#include "backend/cuda/graph.h"
#include "backend/cuda/primitives.h"
#include "backend/hub.h"

namespace
{
constexpr uint32_t UNCOLOURED = HUB_COLOURS;
constexpr uint64_t ROUNDS_A_WAIT = 8;

/* The ends of all contacts, sorted by body: twice the contact, plus 1 for its b. */
struct incidence {
	span<uint32_t> body, end;
	span<uint32_t> first; /* of each body, and then of the walls */

	DEVICE bool is_hub(size_t i) const
	{
		return first[i + 1] - first[i] > HUB_MOST_UNSPLIT;
	}
};

incidence sort_ends(span<ccp_pair> rows, size_t bodies, span<uint32_t> end, pool &scratch)
{
	const incidence in = {scratch.take<uint32_t>(end.size), end,
	                      scratch.take<uint32_t>(bodies + 1)};
	launch(end.size, [=] DEVICE(size_t k) {
		in.body[k] = k % 2 ? rows[k / 2].b : rows[k / 2].a;
		in.end[k] = static_cast<uint32_t>(k);
	});
	stable_sort(in.body, in.end);
	launch(in.first.size, [=] DEVICE(size_t i) {
		in.first[i] = static_cast<uint32_t>(lower_bound(in.body, static_cast<uint32_t>(i)));
	});
	return in;
}

void make_records(graph &made, const incidence in)
{
	const size_t bodies = in.first.size - 1;
	const span<uint32_t> first_record = made.memory.take<uint32_t>(bodies + 1);
	launch(bodies, [=] DEVICE(size_t i) {
		first_record[i] =
			in.is_hub(i) ? (in.first[i + 1] - in.first[i] - 1) / HUB_MOST_A_COPY + 1 : 1;
	});
	const size_t records = scan_and_total(first_record);
	made.view.wall = static_cast<uint32_t>(records);
	made.view.first_record = first_record;
	made.view.body_of = made.memory.take<uint32_t>(records);
	made.view.first_member = made.memory.take<uint32_t>(records + 1);
	const graph_view g = made.view;
	launch(bodies + 1, [=] DEVICE(size_t i) {
		g.first_member[g.first_record[i]] = in.first[i];
		for (uint32_t k = 0; i < bodies && k < g.copies_of(static_cast<uint32_t>(i)); k++) {
			g.body_of[g.first_record[i] + k] = static_cast<uint32_t>(i);
			g.first_member[g.first_record[i] + k] = in.first[i] + k * HUB_MOST_A_COPY;
		}
	});
}

void list_copies(graph &made)
{
	const graph_view g = made.view;
	if (g.wall + size_t{1} == g.first_record.size)
		return;
	pool scratch;
	const span<uint32_t> places = scratch.take<uint32_t>(g.wall + size_t{1});
	launch(g.wall, [=] DEVICE(size_t k) { places[k] = g.copies_of(g.body_of[k]) > 1; });
	const span<uint32_t> copies = made.view.copies =
		made.memory.take<uint32_t>(scan_and_total(places));
	launch(g.wall, [=] DEVICE(size_t k) {
		if (was_counted(places, k))
			copies[places[k]] = static_cast<uint32_t>(k);
	});
}

void find_records(const graph_view g, const incidence in, span<ends> of_contact)
{
	launch(in.end.size, [=] DEVICE(size_t k) {
		const uint32_t body = in.body[k];
		uint32_t record = g.wall;
		if (body + size_t{1} < in.first.size)
			record =
				g.first_record[body] +
				(in.is_hub(body) ? static_cast<uint32_t>(k - in.first[body]) / HUB_MOST_A_COPY : 0);
		(in.end[k] % 2 ? of_contact[in.end[k] / 2].b : of_contact[in.end[k] / 2].a) = record;
	});
}

struct painter {
	uint32_t wall;
	span<ends> records;
	span<uint32_t> colour;
	span<uint64_t> bids, taken; /* of each record */

	/* Walls take no colour. */
	DEVICE ends rivals_of(size_t c) const
	{
		return {records[c].a == wall ? records[c].b : records[c].a, records[c].b};
	}
};

/* Each contact has its own bid, scattered so that chains of ever higher ones are short. A later
 * round outbids an earlier. */
DEVICE uint64_t bid_of(size_t contact, uint64_t round)
{
	uint32_t bits = static_cast<uint32_t>(contact) * 0x9e3779b1U;
	bits = (bits ^ bits >> 15) * 0x85ebca6bU;
	return round << 32 | (bits ^ bits >> 13);
}

DEVICE uint32_t lowest_of(uint64_t bits)
{
	const auto low = static_cast<uint32_t>(bits);
	return static_cast<uint32_t>(low ? lowest_bit(low)
	                                 : 32 + lowest_bit(static_cast<uint32_t>(bits >> 32)));
}

/* A contact that bids highest at both its bodies takes the first colour that they have free. `left`
 * becomes the round, if any contact does not. */
void colour_round(const painter p, uint64_t round, span<uint64_t> left)
{
	launch(p.colour.size, [=] DEVICE(size_t c) {
		if (p.colour[c] != UNCOLOURED)
			return;
		atomic_max(p.bids[p.rivals_of(c).a], bid_of(c, round));
		atomic_max(p.bids[p.rivals_of(c).b], bid_of(c, round));
	});
	launch(p.colour.size, [=] DEVICE(size_t c) {
		if (p.colour[c] != UNCOLOURED)
			return;
		const ends e = p.rivals_of(c);
		if (p.bids[e.a] != bid_of(c, round) || p.bids[e.b] != bid_of(c, round)) {
			atomic_max(left[0], round);
			return;
		}
		p.colour[c] = lowest_of(~(p.taken[e.a] | p.taken[e.b]));
		p.taken[e.a] |= uint64_t{1} << p.colour[c];
		p.taken[e.b] |= uint64_t{1} << p.colour[c];
	});
}

void sort_by_colour(graph &made, span<ends> of_contact)
{
	const graph_view g = made.view;
	pool scratch;
	const painter p = {g.wall, of_contact, scratch.take<uint32_t>(of_contact.size),
	                   scratch.take_zeroed<uint64_t>(g.wall),
	                   scratch.take_zeroed<uint64_t>(g.wall)};
	launch(p.colour.size, [=] DEVICE(size_t c) {
		p.colour[c] = UNCOLOURED;
		g.contact_in[c] = static_cast<uint32_t>(c);
	});
	const span<uint64_t> left = scratch.take_zeroed<uint64_t>(1);
	for (uint64_t round = 1;; round++) {
		colour_round(p, round, left);
		if (round % ROUNDS_A_WAIT == 0 && read(left) < round)
			break;
	}
	stable_sort(p.colour, g.contact_in);
	const span<uint32_t> starts = scratch.take<uint32_t>(HUB_COLOURS + 1);
	launch(starts.size, [=] DEVICE(size_t colour) {
		starts[colour] =
			static_cast<uint32_t>(lower_bound(p.colour, static_cast<uint32_t>(colour)));
	});
	made.colour_start.resize(starts.size);
	download(made.colour_start.data(), starts);
}

void move_to_slots(const graph_view g, span<ends> of_contact)
{
	pool scratch;
	const span<uint32_t> slot_of = scratch.take<uint32_t>(of_contact.size);
	launch(slot_of.size, [=] DEVICE(size_t slot) {
		slot_of[g.contact_in[slot]] = static_cast<uint32_t>(slot);
		g.records_of[slot] = of_contact[g.contact_in[slot]];
	});
	launch(g.members.size, [=] DEVICE(size_t k) {
		g.members[k] = 2 * slot_of[g.members[k] / 2] + g.members[k] % 2;
	});
}
} // namespace

graph::graph(span<ccp_pair> rows, size_t bodies) : view{}
{
	view.contact_in = memory.take<uint32_t>(rows.size);
	view.records_of = memory.take<ends>(rows.size);
	view.members = memory.take<uint32_t>(2 * rows.size);
	pool scratch;
	const incidence in = sort_ends(rows, bodies, view.members, scratch);
	make_records(*this, in);
	list_copies(*this);
	const span<ends> of_contact = scratch.take<ends>(rows.size);
	find_records(view, in, of_contact);
	sort_by_colour(*this, of_contact);
	move_to_slots(view, of_contact);
}
