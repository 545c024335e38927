/* Mesh files carry no units. A mesh in millimetres among metres shows by its size beside the rest.
 */
#include "frame/flow.h"
#include "frame/views.h"
#include "scene/base.h"
#include "scene/entry.h"
#include "scene/shapes.h"
#include "space/sizes.h"

/* A wall may well be tens of times as large as the space that the bodies start in. */
static const double TOO_LARGE = 300;
static const double TOO_SMALL = 30;

struct extent {
	vec3 low, high;
	double grain; /* the smallest body's diameter */
	double walls; /* the size of the largest finite wall */
};

static void cover(struct extent *e, vec3 low, vec3 high)
{
	e->low = vec_min(e->low, low);
	e->high = vec_max(e->high, high);
}

static double size_of(const struct extent *e)
{
	return fmax(e->walls, e->low.x <= e->high.x ? vec_length(vec_sub(e->high, e->low)) : 0);
}

/* A fill inside a wall is as large as the wall, whatever its units: its bodies' bulk counts. */
static void cover_fill(struct extent *e, const struct ccp_entry *entry)
{
	const struct ccp_fill *fill = entry->fill;
	struct ccp_box box = fill->box;
	if (fill->inside_count > 0 && fill->wanted != CCP_ALL_THAT_FIT)
		box = box_around(vec_scale(vec_add(box.low, box.high), 0.5),
		                 cbrt((double)fill->wanted) *
		                     ccp_size_at(fill->sizes, fill->size_count, 0.5));
	cover(e, box.low, box.high);
}

static void cover_body(struct extent *e, const struct ccp_bodies *bodies, size_t row)
{
	const struct ccp_box box = box_around(bodies->position[row], bodies->radius[row]);
	e->grain = fmin(e->grain, 2 * bodies->radius[row]);
	cover(e, box.low, box.high);
}

static bool is_from_file(const struct ccp_reading *r, int32_t shape_row)
{
	return shape_row >= 0 && r->shape_sources[shape_row].file;
}

/* An inlet may be a small spout for a large heap, so the bulk of what it is to make counts too. */
static void cover_inlet(struct extent *e, const struct ccp_reading *r, size_t k, bool with_meshes)
{
	const struct ccp_inlets inlets = ccp_inlets_of(r->frame);
	const struct ccp_feed *feed = &inlets.feed[k];
	cover(e, inlets.region[k].low, inlets.region[k].high);
	if (inlets.sizes[k].count == 0 || (!with_meshes && is_from_file(r, inlets.shape_row[k])))
		return;
	const struct ccp_size_bin *sizes = inlets.bin + inlets.sizes[k].first;
	const double radius = ccp_size_at(sizes, inlets.sizes[k].count, 0.5);
	const double mass = inlets.body_mass[k] > 0 ? inlets.body_mass[k]
	                                            : r->materials[inlets.material[k]].density * 4 *
	                                                  CCP_PI / 3 * pow(radius, 3);
	const double rate = feed->mass_rate > 0 ? feed->mass_rate / mass : feed->rate;
	const double count =
		fmin(fmin(feed->most, feed->most_mass / mass), rate * (feed->until - feed->from));
	const struct ccp_box bulk = box_around(zone_centre(&inlets.region[k]),
	                                       count < sqrt(CCP_NEVER) ? cbrt(count) * radius : 0);
	cover(e, bulk.low, bulk.high);
	e->grain = fmin(e->grain, 2 * sizes[0].low);
}

/* Of all that the scene places or pours, and of the frame that it is added to. */
static struct extent extent_of_bodies(const struct ccp_reading *r, const struct ccp_entry *entries,
                                      size_t count, bool with_meshes)
{
	const double endless = (double)INFINITY;
	const struct ccp_bodies bodies = ccp_bodies_of(r->frame);
	struct extent e = {{endless, endless, endless}, {-endless, -endless, -endless}, endless};
	for (size_t i = 0; i < count; i++) {
		const struct ccp_entry *entry = &entries[i];
		if (entry->fill)
			cover_fill(&e, entry);
		if (!with_meshes && is_from_file(r, entry->shape_row))
			continue;
		if (entry->fill && entry->fill->wanted > 0)
			e.grain = fmin(e.grain, 2 * entry->sizes[0].low);
		for (size_t row = entry->first; row < entry->first + entry->rows; row++)
			cover_body(&e, &bodies, row);
	}
	for (size_t k = 0; k < ccp_rows(r->frame, CCP_INLETS); k++)
		cover_inlet(&e, r, k, with_meshes);
	const struct ccp_bodies old = r->base ? ccp_bodies_of(r->base) : (struct ccp_bodies){0};
	for (size_t row = 0; row < old.count; row++)
		cover_body(&e, &old, row);
	return e;
}

static double wall_size(const struct ccp_reading *r, const struct ccp_walls *walls, size_t row)
{
	const union ccp_wall_size *size = &walls->size[row];
	switch (walls->shape[row]) {
	case CCP_CONTAINER:
		return vec_length(vec_sub(size->container.max, size->container.min));
	case CCP_TUBE:
		return hypot(2 * size->tube.radius, size->tube.length);
	case CCP_FUNNEL:
		return hypot(2 * fmax(size->funnel.bottom_radius, size->funnel.top_radius),
		             size->funnel.height);
	case CCP_SHAPED:
		return 2 * r->shapes[walls->shape_row[row]].radius;
	default:
		return 0;
	}
}

static bool check_wall(struct ccp_reading *r, const struct ccp_yaml *node, const char *name,
                       double size, const struct extent *bodies)
{
	const double space = size_of(bodies);
	const bool large = size > TOO_LARGE * space;
	if (!isfinite(bodies->grain) || !(large || (size < bodies->grain && TOO_SMALL * size < space)))
		return true;
	return ccp_scene_warn(r, node,
	                      "%s is %.4g m across, or %.4g grain diameters, but the bodies span %.4g "
	                      "m: check its units (scale: %s)",
	                      name, size, size / bodies->grain, space,
	                      large ? "0.001 turns millimetres into metres"
	                            : "1000 makes it a thousand times as large");
}

static bool check_body(struct ccp_reading *r, const struct ccp_shape_source *source,
                       const struct extent *rest)
{
	const double size = source->file_size;
	const double space = size_of(rest);
	const bool large = space > 0 && size > TOO_SMALL * space;
	if (!large && !(isfinite(rest->grain) && TOO_LARGE * size < rest->grain))
		return true;
	return ccp_scene_warn(r, source->file,
	                      "%s is %.4g m across, but the rest of the scene spans %.4g m: check its "
	                      "units (scale: %s)",
	                      source->file->text, size, space,
	                      large ? "0.001 turns millimetres into metres"
	                            : "1000 makes it a thousand times as large");
}

/* The walls of a frame that had no bodies have not yet been compared with any. */
static bool check_old_walls(struct ccp_reading *r, const struct extent *bodies)
{
	const struct ccp_view v = ccp_view_of(r->frame);
	if (ccp_base_rows(r, CCP_BODIES) + ccp_base_rows(r, CCP_INLETS) > 0)
		return true;
	for (size_t wall = 0; wall < ccp_base_rows(r, CCP_WALLS); wall++) {
		if (v.walls.shape[wall] != CCP_SHAPED)
			continue;
		const struct ccp_slice span = v.shapes.triangles[v.walls.shape_row[wall]];
		const struct ccp_box box = ccp_mesh_bounds(&(struct ccp_mesh){
			v.shapes.vertex, v.shapes.triangle + span.first, .triangles = span.count});
		if (span.count > 0 && !check_wall(r, NULL, r->names.texts[v.walls.name[wall]],
		                                  vec_length(vec_sub(box.high, box.low)), bodies))
			return false;
	}
	return true;
}

bool ccp_check_units(struct ccp_reading *r, const struct ccp_entry *entries, size_t count)
{
	bool from_file = ccp_base_rows(r, CCP_TRIANGLES) > 0;
	for (size_t row = 0; row < r->shape_count; row++)
		from_file |= r->shape_sources[row].file != NULL;
	if (!from_file)
		return true;
	const struct extent bodies = extent_of_bodies(r, entries, count, true);
	struct extent rest = extent_of_bodies(r, entries, count, false);
	const struct ccp_walls walls = ccp_walls_of(r->frame);
	for (size_t row = 0; row < walls.count; row++)
		rest.walls = fmax(rest.walls, wall_size(r, &walls, row));
	for (size_t row = 0; row < r->shape_count; row++) {
		const struct ccp_shape_source *source = &r->shape_sources[row];
		if (source->file && !(source->of_wall ? check_wall(r, source->file, source->file->text,
		                                                   source->file_size, &bodies)
		                                      : check_body(r, source, &rest)))
			return false;
	}
	return check_old_walls(r, &bodies);
}
