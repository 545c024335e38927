#include "collide/shaped.h"

#include "backend/clockwork.h"
#include "backend/kernels/touching.h"
#include "collide/links.h"
#include "collide/portals.h"
#include "frame/runaway.h"
#include "physics/narrow/stone.h"
#include "space/morton.h"

#include <string.h>

struct collider {
	struct ccp_site site;
	const struct ccp_device *device;
	enum ccp_broad_phase broad_phase;
	uint32_t *seam;
	struct ccp_touching k;
};

/* Nowhere can a sphere touch such a funnel on opposite sides. */
static bool funnels_are_wide(const struct ccp_frame *frame)
{
	const double wide_in_radii = 3;
	const struct ccp_walls walls = ccp_walls_of(frame);
	const double *radius = ccp_get(frame, CCP_BODY_RADIUS);
	double narrowest = HUGE_VAL;
	for (size_t w = 0; w < walls.count; w++)
		if (walls.shape[w] == CCP_FUNNEL)
			narrowest = real_min(narrowest, real_min(walls.size[w].funnel.bottom_radius,
			                                         walls.size[w].funnel.top_radius));
	for (size_t i = 0, count = ccp_rows(frame, CCP_BODIES); narrowest < HUGE_VAL && i < count; i++)
		if (wide_in_radii * radius[i] > narrowest)
			return false;
	return true;
}

bool ccp_needs_narrow_phase(const struct ccp_frame *frame)
{
	const int32_t *shape = ccp_get(frame, CCP_WALL_SHAPE);
	for (size_t w = 0; w < ccp_rows(frame, CCP_WALLS); w++)
		if (shape[w] == CCP_SHAPED)
			return true;
	return ccp_get(frame, CCP_BODY_SHAPE_ROW) || ccp_has_rolling(frame) ||
	       ccp_rows(frame, CCP_PAIRS) || ccp_rows(frame, CCP_JOINTS) ||
	       ccp_get(frame, CCP_WALL_DRIVE) || !funnels_are_wide(frame);
}

static bool order_on_host(struct collider *c, uint32_t *new_row)
{
	struct ccp_site *site = &c->site;
	const struct ccp_bodies bodies = ccp_bodies_of(site->frame);
	uint32_t *order = ccp_site_take(site, bodies.count, sizeof *order);
	c->seam = ccp_site_take(site, bodies.count, sizeof *c->seam);
	if (!ccp_site_ok(site) || !ccp_check_runaway(site->frame, site->err) ||
	    !ccp_morton_order(bodies.position, bodies.id, bodies.count, order, c->seam))
		return CCP_FAIL_MEMORY(site->err);
	for (size_t i = 0; i < bodies.count; i++)
		new_row[order[i]] = (uint32_t)i;
	return ccp_reorder_bodies(site->frame, order, site->team, site->err);
}

static bool join_bins(struct collider *c, const struct ccp_bins *bins)
{
	for (size_t i = 0; i < bins->count; i++)
		c->k.link_count += bins->at[i].links.count;
	uint64_t *links = ccp_site_take(&c->site, c->k.link_count, sizeof *links);
	c->k.links = links;
	for (const struct ccp_bin *bin = bins->at; links && bin != bins->at + bins->count; bin++)
		if (bin->links.count)
			links = mempcpy(links, bin->links.at, bin->links.count * sizeof *links);
	return links != NULL;
}

static bool link_on_host(struct collider *c)
{
	struct ccp_envelope envelope;
	struct ccp_bins bins = {0};
	const size_t count = c->k.v.bodies.count;
	bool ok = ccp_envelope_open(&envelope, c->site.frame, c->site.team);
	for (size_t i = 0; ok && i < count; i++)
		if (c->k.margin[i] != 0)
			envelope.shove[i] = seeded_shove(c->k.margin[i], envelope.bodies.mass[i]);
	ok = ok && ccp_links_find(&bins, &envelope, c->seam, c->device, c->broad_phase) &&
	     join_bins(c, &bins);
	if (ok)
		memcpy(c->k.margin, envelope.margin, count * sizeof *c->k.margin);
	ccp_bins_free(&bins);
	ccp_envelope_close(&envelope);
	return ok || CCP_FAIL_MEMORY(c->site.err);
}

static void follow_joints(struct ccp_site *site, struct ccp_touching *k)
{
	if (k->v.joints.count == 0)
		return;
	ccp_site_change(site, CCP_JOINT_ENDS);
	ccp_site_run(site, CCP_KERNEL_renumber_joint, k->v.joints.count, k);
	ccp_site_change(site, CCP_JOINT_ROW_IMPULSE);
	ccp_site_run(site, CCP_KERNEL_rescale_joint_row, k->v.joint_rows.count, k);
	k->holders =
		ccp_site_members(site, k->v.joints.ends, k->v.joint_rows.joint, k->v.joint_rows.count);
}

static bool order_and_link(struct collider *c)
{
	struct ccp_site *site = &c->site;
	const struct ccp_module *module = site->module;
	const size_t bodies = ccp_rows(site->frame, CCP_BODIES);
	uint32_t *new_row = ccp_site_take(site, bodies, sizeof *new_row);
	c->k.new_row = new_row;
	c->k.margin = ccp_site_take(site, bodies, sizeof *c->k.margin);
	if (!ccp_site_ok(site) ||
	    !(module ? module->order(site->state, new_row) : order_on_host(c, new_row)))
		return false;
	ccp_clockwork_sample(site);
	c->k.v = ccp_site_view(site);
	follow_joints(site, &c->k);
	ccp_site_run(site, CCP_KERNEL_seed_shove, bodies, &c->k);
	return ccp_site_ok(site) &&
	       (module ? module->link(site->state, c->k.margin, &c->k.links, &c->k.link_count)
	               : link_on_host(c));
}

static void sight_on_host(const struct ccp_touching *k)
{
	enum { SPAN = 512 };
	ccp_sight_pairs *const sight = CCP_PICK_ISA(ccp_sight_pairs);
	const size_t spans = ccp_span_count(k->link_count, SPAN);
	CCP_PARALLEL_TASKS(spans)
	for (size_t i = 0; i < spans; i++)
		sight(k, ccp_span_at(i, k->link_count, SPAN));
}

static void sight_stones(struct ccp_site *site, struct ccp_touching *k)
{
	static const vec3 cube[] = {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1},
	                            {-1, -1, 1},  {1, -1, 1},  {-1, 1, 1},  {1, 1, 1}};
	const size_t bodies = k->v.bodies.count;
	if (!k->v.bodies.shape_row || ccp_rows(site->frame, CCP_FACES) == 0)
		return;
	k->cube = ccp_site_copy(site, cube, CCP_COUNT(cube), sizeof *cube);
	k->is_stone = ccp_site_take(site, bodies, sizeof *k->is_stone);
	k->stones = ccp_site_take(site, bodies, sizeof *k->stones);
	k->sightings = ccp_site_take(site, k->link_count, sizeof *k->sightings);
	ccp_site_run(site, CCP_KERNEL_place_stone, bodies, k);
	if (site->module)
		ccp_site_run(site, CCP_KERNEL_sight_pair, k->link_count, k);
	else if (ccp_site_ok(site))
		sight_on_host(k);
}

/* A team collides on the host. */
static void hear_team(struct ccp_team *team, struct ccp_touching *k)
{
	for (size_t h = 0; h < team->halo; h++)
		team->halo_values[h] = k->squeezed[team->halo_rows[h]];
	team->take_greatest(team);
	for (size_t h = 0; h < team->halo; h++)
		k->squeezed[team->halo_rows[h]] = (uint32_t)team->halo_values[h];
	k->is_ghost = team->is_ghost;
}

/* Returns how many contacts there are, which may be more than there was room for. */
static size_t find_contacts(struct collider *c, size_t room)
{
	struct ccp_site *site = &c->site;
	struct ccp_touching *k = &c->k;
	const size_t bodies = k->v.bodies.count;
	if (room > CCP_MOST_ROWS || k->link_count > CCP_MOST_ROWS)
		ccp_error_set(site->err, CCP_FAILED, "there are more contacts than one process can hold");
	k->findings =
		(struct findings){ccp_site_take(site, room, sizeof(struct found_contact)), (uint32_t)room,
	                      ccp_site_take_zeroed(site, 1, sizeof(uint32_t))};
	k->squeezed = ccp_site_take_zeroed(site, bodies, sizeof *k->squeezed);
	k->start = ccp_site_take(site, k->link_count + bodies + 1, sizeof *k->start);
	ccp_site_run(site, CCP_KERNEL_touch_pair, k->link_count, k);
	if (site->team && ccp_site_ok(site))
		hear_team(site->team, k);
	ccp_site_run(site, CCP_KERNEL_touch_walls, bodies, k);
	return ccp_site_scan(site, k->start, k->link_count + bodies);
}

static void inherit_and_publish(struct ccp_site *site, struct ccp_touching *k, size_t count)
{
	const size_t old = k->v.contacts.count;
	const size_t bodies = k->v.bodies.count;
	const bool rolls = ccp_has_rolling(site->frame);
	k->order = ccp_site_take(site, count, sizeof *k->order);
	k->forebears = ccp_site_take(site, old, sizeof *k->forebears);
	k->first_link = ccp_site_take(site, bodies + 1, sizeof *k->first_link);
	k->first_forebear = ccp_site_take_zeroed(site, k->link_count + bodies, sizeof(uint32_t));
	k->origin = ccp_site_take(site, count, sizeof *k->origin);
	k->impulse = ccp_site_take_zeroed(site, count, sizeof *k->impulse);
	k->moment = rolls ? ccp_site_take_zeroed(site, count, sizeof *k->moment) : NULL;
	ccp_site_run(site, CCP_KERNEL_place_contact, count, k);
	ccp_site_run(site, CCP_KERNEL_index_links, bodies + 1, k);
	ccp_site_run(site, CCP_KERNEL_key_forebear, old, k);
	ccp_site_sort(site, k->forebears, old);
	ccp_site_run(site, CCP_KERNEL_index_forebears, old, k);
	ccp_site_run(site, CCP_KERNEL_inherit, k->link_count + bodies, k);

	ccp_site_renew_contacts(site, count, k->origin);
	if (rolls)
		ccp_site_add(site, CCP_CONTACT_MOMENT);
	k->v = ccp_site_view(site);
	ccp_site_run(site, CCP_KERNEL_publish_contact, count, k);
}

bool ccp_collide_shaped(struct ccp_frame *frame, struct ccp_device *device,
                        enum ccp_broad_phase broad_phase, struct ccp_error *err)
{
	struct collider c = {ccp_site_open(frame, device, err), device, broad_phase};
	if (order_and_link(&c)) {
		sight_stones(&c.site, &c.k);
		const size_t old = c.k.v.contacts.count;
		const size_t room = c.k.link_count + c.k.v.bodies.count + old + 64;
		const size_t count = find_contacts(&c, room < CCP_MOST_ROWS ? room : CCP_MOST_ROWS);
		if (ccp_team_any(device->team, count > c.k.findings.room))
			find_contacts(&c, count);
		inherit_and_publish(&c.site, &c.k, count);
	}
	return ccp_site_close(&c.site);
}
