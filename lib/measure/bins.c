#include "measure/bins.h"

#include "frame/ids.h"
#include "frame/stayed.h"
#include "frame/wall_loads.h"
#include "measure/cutting.h"
#include "measure/extent.h"
#include "measure/network.h"
#include "physics/wall.h"

#include <stdlib.h>

struct motion {
	double mass;
	vec3 drift;
};

/* What is not asked for is NULL. */
struct pass {
	const struct ccp_frame *frame;
	struct ccp_view v;
	const struct ccp_bins *bins;
	const uint8_t *chosen;
	struct ccp_portion whole; /* endless along an axis on which it is one period */
	vec3 repeat;              /* the periods along the other axes */
	uint32_t *partners, *backbone;
	mat3 *squeeze;         /* each body's contact stress times its volume */
	struct motion *motion; /* of each bin, in this frame alone */
	struct ccp_cutting cutting;
};

double ccp_bin_edge(const struct ccp_bins *bins, size_t bin)
{
	const struct ccp_zone *zone = &bins->zone;
	const bool radial = bins->axis == CCP_RADIAL;
	const double low = radial ? zone->inner_radius : vec_at(zone->low, bins->axis);
	const double high = radial ? zone->outer_radius : vec_at(zone->high, bins->axis);
	return bin == bins->count ? high : low + (high - low) * (double)bin / (double)bins->count;
}

static double coordinate_of(const struct pass *p, vec3 point)
{
	return p->bins->axis == CCP_RADIAL ? ccp_portion_distance(&p->whole, point)
	                                   : vec_at(point, p->bins->axis);
}

/* The nearest bin, if none holds the coordinate. */
static size_t bin_at(const struct ccp_bins *bins, double coordinate)
{
	const double count = (double)bins->count;
	const double low = ccp_bin_edge(bins, 0);
	const double place = (coordinate - low) / (ccp_bin_edge(bins, bins->count) - low) * count;
	return (size_t)real_clamp(place, 0, count - 1);
}

/* The first `count` bins. */
static struct ccp_portion up_to(struct ccp_portion whole, const struct ccp_bins *bins, size_t count)
{
	if (count == bins->count)
		return whole;
	if (bins->axis == CCP_RADIAL)
		whole.outer_radius = ccp_bin_edge(bins, count);
	else
		whole.high = vec_with(whole.high, bins->axis, ccp_bin_edge(bins, count));
	return whole;
}

/* No body is cut where a box meets itself across periodic sides. */
static void open_seams(struct pass *p)
{
	const double rounding = 1e-12;
	const struct ccp_zone *zone = &p->bins->zone;
	p->whole = ccp_portion_of(zone);
	p->repeat = p->v.world.period.length;
	for (unsigned k = 0; k < 3; k++) {
		const double period = vec_at(p->repeat, k);
		const bool divided = k == p->bins->axis && p->bins->count > 1;
		if (period == 0 || divided || (k < 2 && zone->outer_radius > 0) ||
		    vec_at(zone->high, k) - vec_at(zone->low, k) < period * (1 - rounding))
			continue;
		p->whole.low = vec_with(p->whole.low, k, -HUGE_VAL);
		p->whole.high = vec_with(p->whole.high, k, HUGE_VAL);
		p->repeat = vec_with(p->repeat, k, 0);
	}
}

/* The image in the period that starts where the zone does. */
static vec3 image_of(const struct pass *p, vec3 point)
{
	const struct ccp_period *period = &p->v.world.period;
	for (unsigned k = 0; period->any && k < 3; k++) {
		const double length = vec_at(period->length, k);
		const double low = vec_at(p->bins->zone.low, k);
		if (length == 0)
			continue;
		const double at = vec_at(point, k) - length * floor((vec_at(point, k) - low) / length);
		/* Rounding must not leave a point on the seam outside both sides. */
		point = vec_with(point, k, at >= low && at < low + length ? at : low);
	}
	return point;
}

static mat3 axes_at(const struct pass *p, vec3 point)
{
	if (p->bins->axis != CCP_RADIAL)
		return mat_scalar(1);
	const vec3 out = radial_direction(vec_sub(point, p->whole.axis));
	return mat_of(out, vec_of(-out.y, out.x, 0), vec_of(0, 0, 1));
}

static void add_part(const struct pass *p, size_t body, vec3 centre, size_t k, double share)
{
	struct ccp_bin *bin = &p->bins->at[k];
	const mat3 axes = axes_at(p, centre);
	const double mass = share * p->v.bodies.mass[body];
	const vec3 velocity = mat_apply(axes, p->v.bodies.velocity[body]);
	bin->solid += share * ccp_body_volume(&p->v, body);
	bin->momentum = vec_add_scaled(bin->momentum, p->v.bodies.velocity[body], mass);
	p->motion[k].mass += mass;
	p->motion[k].drift = vec_add_scaled(p->motion[k].drift, velocity, mass);
	if (!p->squeeze)
		return;
	const mat3 squeeze = mat_multiply(mat_multiply(axes, p->squeeze[body]), mat_transposed(axes));
	bin->stress = mat_add_scaled(mat_add_scaled(bin->stress, squeeze, share),
	                             mat_outer(velocity, velocity), mass);
}

static void share_out(struct pass *p, size_t body, vec3 centre, double radius)
{
	const double at = coordinate_of(p, centre);
	double before = 0;
	for (size_t k = bin_at(p->bins, at - radius), last = bin_at(p->bins, at + radius); k <= last;
	     k++) {
		const struct ccp_portion so_far = up_to(p->whole, p->bins, k + 1);
		const double share = ccp_cutting_share(&p->cutting, body, &so_far, centre) - before;
		if (share > 0) {
			add_part(p, body, centre, k, share);
			before += share;
		}
	}
}

static void add_body(struct pass *p, size_t body)
{
	const vec3 centre = image_of(p, p->v.bodies.position[body]);
	const double radius = p->v.bodies.radius[body];
	/* A body at one end of the period reaches in at the other. */
	vec3 shift = {0};
	unsigned straddled = 0;
	for (unsigned k = 0; k < 3; k++) {
		const double period = vec_at(p->repeat, k);
		const double at = vec_at(centre, k) - vec_at(p->bins->zone.low, k);
		if (period > 0 && (at < radius || at > period - radius)) {
			shift = vec_with(shift, k, at < radius ? period : -period);
			straddled |= 1U << k;
		}
	}
	for (unsigned axes = 0; axes <= straddled; axes++)
		if ((axes & straddled) == axes)
			share_out(p, body,
			          vec_add(centre, vec_times(shift, vec_of(axes & 1, axes >> 1 & 1, axes >> 2))),
			          radius);
	if (!ccp_portion_holds(&p->whole, centre))
		return;
	struct ccp_bin *bin = &p->bins->at[bin_at(p->bins, coordinate_of(p, centre))];
	bin->bodies++;
	bin->radius += p->v.bodies.radius[body];
	bin->partners += p->partners ? p->partners[body] : 0;
	bin->backbone_bodies += p->backbone && p->backbone[body] > 0;
	bin->backbone_partners += p->backbone ? p->backbone[body] : 0;
}

/* Shape by shape, in lists that are linked through `next`. Rows count from 1 there. */
static bool add_bodies(struct pass *p)
{
	const struct ccp_bodies *bodies = &p->v.bodies;
	const size_t shapes = bodies->shape_row ? ccp_rows(p->frame, CCP_SHAPES) : 0;
	uint32_t *last = calloc(shapes + 1, sizeof *last);
	uint32_t *next = calloc(shapes ? bodies->count + 1 : 1, sizeof *next);
	p->cutting = (struct ccp_cutting){&p->v, .failed = !last || !next};
	for (uint32_t i = 0; last && next && i < bodies->count; i++) {
		if (!ccp_is_chosen(&p->v, p->chosen, i))
			continue;
		if (ccp_is_sphere(bodies, i)) {
			add_body(p, i);
		} else {
			next[i + 1] = last[bodies->shape_row[i]];
			last[bodies->shape_row[i]] = i + 1;
		}
	}
	for (size_t shape = 0; last && next && shape < shapes; shape++)
		for (uint32_t row = last[shape]; row > 0; row = next[row])
			add_body(p, row - 1);
	ccp_cutting_free(&p->cutting);
	free(last);
	free(next);
	return !p->cutting.failed;
}

/* A contact's point is on the edge of a region that reaches the wall, so its body decides whether
 * it is inside. */
static void add_wall_contact(const struct pass *p, size_t c)
{
	const struct ccp_view *v = &p->v;
	const uint32_t body = v->contacts.rows[c].b;
	const vec3 place =
		image_of(p, ccp_has_stayed(p->frame, &v->bodies, body) ? v->bodies.position[body]
	                                                           : v->contacts.point[c]);
	if (!ccp_is_chosen(v, p->chosen, body) || !ccp_portion_holds(&p->whole, place))
		return;
	const vec3 point = period_image(&v->world.period, v->contacts.point[c], place);
	struct ccp_bin *bin = &p->bins->at[bin_at(p->bins, coordinate_of(p, point))];
	const vec3 normal = v->contacts.normal[c];
	const vec3 force = vec_scale(ccp_net_impulse(&v->contacts, c), -1 / v->world.impulse_step);
	bin->wall_force = vec_add(bin->wall_force, force);
	bin->wall_normal -= vec_dot(force, normal);
	bin->wall_shear += vec_length(part_across(force, normal));
	if (2 * normal.z * normal.z < 1) {
		bin->side_normal -= vec_dot(force, normal);
		bin->side_fz += force.z;
	}
}

/* Love and Weber's sum, with each branch vector parted between its bodies at the contact. */
static mat3 *squeezes_of(const struct pass *p)
{
	const struct ccp_view *v = &p->v;
	mat3 *squeeze = calloc(v->bodies.count + 1, sizeof *squeeze);
	for (size_t c = 0; squeeze && c < v->contacts.count; c++) {
		const vec3 impulse = ccp_net_impulse(&v->contacts, c);
		const uint32_t rows[] = {v->contacts.rows[c].a, v->contacts.rows[c].b};
		for (size_t k = 0; k < 2 && !vec_is_zero(impulse); k++) {
			if (!ccp_has_stayed(p->frame, &v->bodies, rows[k]))
				continue;
			const vec3 arm =
				period_apart(&v->world.period, v->bodies.position[rows[k]], v->contacts.point[c]);
			squeeze[rows[k]] = mat_add_scaled(squeeze[rows[k]], mat_outer(arm, impulse),
			                                  (k ? -1 : 1) / v->world.impulse_step);
		}
	}
	return squeeze;
}

static bool prepare(struct pass *p, const struct ccp_inquiry *inquiry)
{
	open_seams(p);
	p->motion = calloc(p->bins->count, sizeof *p->motion);
	if (inquiry->needs & CCP_NEEDS_PARTNERS && !(p->partners = ccp_partner_counts(p->frame, 0)))
		return false;
	if (inquiry->needs & CCP_NEEDS_BACKBONE &&
	    !(p->backbone = ccp_partner_counts(p->frame, inquiry->backbone)))
		return false;
	if (inquiry->needs & CCP_NEEDS_STRESS && !(p->squeeze = squeezes_of(p)))
		return false;
	return p->motion != NULL;
}

static void close_bins(const struct pass *p)
{
	double before = 0;
	for (size_t k = 0; k < p->bins->count; k++) {
		struct ccp_bin *bin = &p->bins->at[k];
		const struct motion motion = p->motion[k];
		const struct ccp_portion so_far = up_to(ccp_portion_of(&p->bins->zone), p->bins, k + 1);
		const double volume = ccp_portion_volume(&so_far);
		bin->volume += volume - before;
		before = volume;
		bin->mass += motion.mass;
		bin->drift = vec_add(bin->drift, motion.drift);
		/* Only motion about the mean is stress. */
		if (p->squeeze && motion.mass > 0)
			bin->stress = mat_add_scaled(bin->stress, mat_outer(motion.drift, motion.drift),
			                             -1 / motion.mass);
	}
}

bool ccp_bins_add(struct ccp_bins *bins, struct ccp_frame *frame, const struct ccp_inquiry *inquiry,
                  const uint8_t *chosen, struct ccp_error *err)
{
	if (!ccp_contact_rows(frame, err))
		return false;
	struct pass p = {frame, ccp_view_of(frame), bins, chosen};
	const bool ok = (prepare(&p, inquiry) && add_bodies(&p)) || CCP_FAIL_MEMORY(err);
	for (size_t c = 0; ok && inquiry->needs & CCP_NEEDS_WALLS_BY_BIN && c < p.v.contacts.count; c++)
		if (ccp_is_wall_row(&p.v, p.v.contacts.rows[c].a))
			add_wall_contact(&p, c);
	if (ok)
		close_bins(&p);
	free(p.partners);
	free(p.backbone);
	free(p.squeeze);
	free(p.motion);
	return ok;
}

struct ccp_bulk ccp_bulk_of(const struct ccp_bin *bin)
{
	const mat3 s = mat_scale(bin->stress, ccp_mean(1, bin->volume));
	const double packing = ccp_mean(bin->solid, bin->volume);
	return (struct ccp_bulk){
		.packing_fraction = packing,
		.porosity = 1 - packing,
		.coordination = ccp_mean(bin->partners, bin->bodies),
		.backbone_coordination = ccp_mean(bin->backbone_partners, bin->backbone_bodies),
		.rattlers = ccp_mean(bin->bodies - bin->backbone_bodies, bin->bodies),
		.normal_stress = {s.x.x, s.y.y, s.z.z},
		.shear_stress = {(s.x.y + s.y.x) / 2, (s.x.z + s.z.x) / 2, (s.y.z + s.z.y) / 2},
		.pressure = (s.x.x + s.y.y + s.z.z) / 3,
	};
}
