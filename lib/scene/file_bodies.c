/* From a row of a file to a body. Whatever the row says of the body is used, or is checked against
 * the body as it is made, so that no default takes the place of a column. */
#include "base/block.h"
#include "base/memory.h"
#include "formats/surface.h"
#include "physics/volume.h"
#include "scene/entry.h"

#include <string.h>

static const char GIVE_SHAPE[] =
	"a table does not hold a shape, so give that beside 'file' in a "
	"scene, with a file and an entry for each shape (or rename a column that means something else)";

bool ccp_measure_solid(struct ccp_reading *r, const struct ccp_entry *entry)
{
	struct ccp_solid *solid = &entry->file->solid;
	if (entry->shape_row < 0) {
		*solid = (struct ccp_solid){
			"sphere", 1, sphere_volume(1), {1, 1, 1}, vec_scale(vec_of(1, 1, 1), SPHERE_INERTIA),
			{.w = 1}};
		return true;
	}
	struct ccp_frame frame = {0};
	const bool stored = ccp_table_create(&frame, CCP_WORLD, 1, r->err) &&
	                    ccp_shapes_store(&frame, &r->shapes[entry->shape_row], 1, r->err);
	if (stored) {
		const struct ccp_shapes s = ccp_view_of(&frame).shapes;
		*solid =
			(struct ccp_solid){r->shape_sources[entry->shape_row].key, s.radius[0],  s.volume[0],
		                       ccp_shape_half_extents(&s, 0),          s.inertia[0], s.axes[0]};
	}
	ccp_frame_free(&frame);
	return stored;
}

static double volume_at(const struct ccp_entry *entry, double radius)
{
	const struct ccp_solid *solid = &entry->file->solid;
	return entry->shape_row < 0 ? sphere_volume(radius)
	                            : scaled_volume(solid->volume, radius / solid->radius);
}

static double real_or(const struct ccp_body_table *table, size_t row, enum ccp_body_column meaning,
                      double otherwise)
{
	const union ccp_cell *cell = ccp_body_cell(table, row, meaning);
	return cell && !isnan(cell->real) ? cell->real : otherwise;
}

static vec3 vector_or(const struct ccp_body_table *table, size_t row, enum ccp_body_column x,
                      vec3 otherwise)
{
	return vec_of(real_or(table, row, x, otherwise.x), real_or(table, row, x + 1, otherwise.y),
	              real_or(table, row, x + 2, otherwise.z));
}

static const char *text_or(const struct ccp_body_table *table, size_t row,
                           enum ccp_body_column meaning, const char *otherwise)
{
	const union ccp_cell *cell = ccp_body_cell(table, row, meaning);
	return cell && cell->text[0] ? ccp_csv_text(cell->text) : otherwise;
}

static bool gives(const struct ccp_body_table *table, size_t row, enum ccp_body_column first)
{
	for (enum ccp_body_column part = first; part < first + 3; part++)
		if (table->place[part] && !isnan(ccp_body_real(table, row, part)))
			return true;
	return false;
}

/* How many half extents the column holds; 0 if its heading does not say. */
static int halves_in(const struct ccp_body_table *table, enum ccp_body_column extent)
{
	const unsigned traits = table->place[extent] ? ccp_body_column(table, extent)->traits : 0;
	return traits & CCP_FULL_EXTENT ? 2 : traits & CCP_HALF_EXTENT ? 1 : 0;
}

/* Only all three show that the body has the proportions of the entry's shape. NaN otherwise. */
static double scale_by_extents(const struct ccp_entry *entry, size_t row)
{
	const struct ccp_body_table *table = &entry->file->reader.table;
	const int halves = halves_in(table, CCP_CSV_EXTENT_X);
	const vec3 e = vector_or(table, row, CCP_CSV_EXTENT_X, vec_of(0, 0, 0));
	return entry->shape_row >= 0 && halves && e.x > 0 && e.y > 0 && e.z > 0
	           ? e.x / (halves * entry->file->solid.half.x)
	           : NAN;
}

static double radius_of(const struct ccp_entry *entry, size_t row)
{
	const struct ccp_body_table *table = &entry->file->reader.table;
	const double radius =
		real_or(table, row, CCP_CSV_RADIUS, real_or(table, row, CCP_CSV_DIAMETER, 0) / 2);
	if (radius > 0)
		return radius;
	const double volume = real_or(table, row, CCP_CSV_VOLUME,
	                              ccp_body_real(table, row, CCP_CSV_MASS) /
	                                  ccp_body_real(table, row, CCP_CSV_DENSITY));
	const struct ccp_solid *solid = &entry->file->solid;
	const double scale =
		isnan(volume) ? scale_by_extents(entry, row) : cbrt(volume / solid->volume);
	return isnan(scale) ? entry->values.radius : solid->radius * scale;
}

struct ccp_body_values ccp_file_values(const struct ccp_entry *entry, size_t row)
{
	const struct ccp_body_values *given = &entry->values;
	const struct ccp_body_table *table = &entry->file->reader.table;
	const union ccp_cell *id = ccp_body_cell(table, row, CCP_CSV_ID);
	const char *typed = ccp_material_of_type(entry->file, row);
	const quat q = given->orientation;
	const vec3 axis = vector_or(table, row, CCP_CSV_QX, vec_of(q.x, q.y, q.z));
	const double radius = radius_of(entry, row);
	const double density = real_or(table, row, CCP_CSV_DENSITY, 0);
	return (struct ccp_body_values){
		.id = id ? id->id : -1,
		.name = text_or(table, row, CCP_CSV_NAME, given->name),
		.material = typed ? typed : text_or(table, row, CCP_CSV_MATERIAL, given->material),
		.radius = radius,
		.mass = real_or(table, row, CCP_CSV_MASS,
	                    density > 0 ? density * volume_at(entry, radius) : given->mass),
		.position = vector_or(table, row, CCP_CSV_X, given->position),
		.velocity = vector_or(table, row, CCP_CSV_VX, given->velocity),
		.spin = vector_or(table, row, CCP_CSV_WX, given->spin),
		.orientation = {real_or(table, row, CCP_CSV_QW, q.w), axis.x, axis.y, axis.z},
	};
}

/* Any other text is the name of a template, which the entry must stand for. */
static bool check_shape_name(struct ccp_reading *r, const struct ccp_entry *entry, size_t row)
{
	static const char *const kinds[] = {CCP_SHAPE_KEYS};
	static const char *const balls[] = {"spheres", "spherical", "ball"};
	const struct ccp_body_table *table = &entry->file->reader.table;
	const char *name = text_or(table, row, CCP_CSV_SHAPE, NULL);
	for (size_t i = 0; name && i < CCP_COUNT(balls); i++)
		name = strcasecmp(name, balls[i]) == 0 ? "sphere" : name;
	if (!name || strcasecmp(name, entry->file->solid.kind) == 0)
		return true;
	bool fits = entry->node && entry->size_count > 0 &&
	            strcmp(name, text_or(table, 0, CCP_CSV_SHAPE, "")) == 0;
	for (size_t i = 0; i < CCP_COUNT(kinds); i++)
		fits &= strcasecmp(name, kinds[i]) != 0;
	return fits || CCP_FAIL(r->err, "column '%s' gives the body another shape, '%.40s': %s",
	                        ccp_body_column(table, CCP_CSV_SHAPE)->name, name, GIVE_SHAPE);
}

/* Some programs write half extents, some whole ones, and LAMMPS zeros for a sphere. Equal extents
 * could be a cube's, unless the file gives the radius too. */
static bool check_extents(struct ccp_reading *r, const struct ccp_entry *entry, size_t row,
                          double radius)
{
	const struct ccp_body_table *table = &entry->file->reader.table;
	const struct ccp_solid *solid = &entry->file->solid;
	const bool is_sphere = entry->shape_row < 0;
	const int most = is_sphere && isnan(ccp_body_radius(table, row)) ? 0 : 2;
	for (int times = !is_sphere; times <= most; times++) {
		bool agree = true;
		for (unsigned k = 0; k < 3; k++) {
			const int stated = halves_in(table, CCP_CSV_EXTENT_X + k);
			agree &= ccp_printed_alike(real_or(table, row, CCP_CSV_EXTENT_X + k, 0),
			                           (times && stated ? stated : times) * vec_at(solid->half, k) *
			                               radius / solid->radius);
		}
		if (agree)
			return true;
	}
	enum ccp_body_column first = CCP_CSV_EXTENT_X;
	while (!table->place[first])
		first++;
	return CCP_FAIL(r->err, "the body's extents are not %s (see column '%s'): %s",
	                is_sphere ? "a sphere's" : "those of the entry's shape, at its radius",
	                ccp_body_column(table, first)->name, GIVE_SHAPE);
}

/* The file does not say about which axes, but in any they have the same sum and bounds. */
static bool check_inertia(struct ccp_reading *r, const struct ccp_body_table *table, size_t row,
                          vec3 moments)
{
	const double least = fmin(moments.x, fmin(moments.y, moments.z));
	const double most = fmax(moments.x, fmax(moments.y, moments.z));
	double sum = 0;
	bool agree = true;
	for (enum ccp_body_column part = CCP_CSV_INERTIA_X; part <= CCP_CSV_INERTIA_Z; part++) {
		const double given = ccp_body_real(table, row, part);
		agree &= ccp_printed_alike(given, fmin(fmax(given, least), most));
		sum += given;
	}
	return (agree && ccp_printed_alike(sum, moments.x + moments.y + moments.z)) ||
	       CCP_FAIL(
			   r->err,
			   "the inertia is not that of a uniform solid of the body's shape and mass, whose "
			   "moments are %.6g, %.6g and %.6g: mend the shape, or rename the column",
			   moments.x, moments.y, moments.z);
}

bool ccp_check_file_shape(struct ccp_reading *r, const struct ccp_entry *entry, size_t row,
                          double radius)
{
	const struct ccp_body_table *table = &entry->file->reader.table;
	const bool has_extents = gives(table, row, CCP_CSV_EXTENT_X);
	if (!check_shape_name(r, entry, row))
		return false;
	/* A scene may ask for the spheres around bodies. */
	if (has_extents && entry->node && entry->shape_row < 0 && entry->size_count > 0)
		return true;
	if (has_extents && !check_extents(r, entry, row, radius))
		return false;
	/* A shape may reach as far as its sphere along every axis, but cannot fill it. */
	return !table->place[CCP_CSV_VOLUME] ||
	       ccp_body_sizes_agree(table, ccp_body_real(table, row, CCP_CSV_VOLUME),
	                            volume_at(entry, radius), 3) ||
	       CCP_FAIL(r->err, "the body's volume is not %s, %.6g: %s",
	                entry->shape_row < 0 ? "a sphere's" : "that of the entry's shape",
	                volume_at(entry, radius), GIVE_SHAPE);
}

/* Sets `rate`, unless the file gives that too, and then they must agree. */
static bool use_momentum(struct ccp_reading *r, const struct ccp_body_table *table, size_t row,
                         enum ccp_body_column first, vec3 found, double slack, vec3 *rate)
{
	const enum ccp_body_column of_rate = first == CCP_CSV_MOMENTUM_X ? CCP_CSV_VX : CCP_CSV_WX;
	*rate = vector_or(table, row, of_rate, found);
	const double apart = vec_length(vec_sub(*rate, found));
	return apart <= CCP_PRINT_ROUNDING * vec_length(found) + slack ||
	       CCP_FAIL(r->err, "the %s and the %s disagree: keep one of them",
	                of_rate == CCP_CSV_VX ? "velocity" : "angular velocity",
	                of_rate == CCP_CSV_VX ? "momentum" : "angular momentum");
}

static bool use_momenta(struct ccp_reading *r, const struct ccp_entry *entry, size_t row,
                        vec3 moments, struct ccp_body_values *v)
{
	const struct ccp_body_table *table = &entry->file->reader.table;
	if (gives(table, row, CCP_CSV_MOMENTUM_X)) {
		const vec3 p = vector_or(table, row, CCP_CSV_MOMENTUM_X, vec_scale(v->velocity, v->mass));
		const vec3 found = vec_of(p.x / v->mass, p.y / v->mass, p.z / v->mass);
		const double slack = table->resolution * (1 + (1 + vec_length(found)) / v->mass);
		if (!use_momentum(r, table, row, CCP_CSV_MOMENTUM_X, found, slack, &v->velocity))
			return false;
	}
	if (!gives(table, row, CCP_CSV_ANGULAR_MOMENTUM_X))
		return true;
	const quat axes = quat_multiply(v->orientation, entry->file->solid.axes);
	const vec3 own = quat_rotate(
		quat_inverse(axes), vector_or(table, row, CCP_CSV_ANGULAR_MOMENTUM_X, vec_of(0, 0, 0)));
	const vec3 found =
		quat_rotate(axes, vec_of(own.x / moments.x, own.y / moments.y, own.z / moments.z));
	return use_momentum(r, table, row, CCP_CSV_ANGULAR_MOMENTUM_X, found, 0, &v->spin);
}

bool ccp_use_file_mass(struct ccp_reading *r, const struct ccp_entry *entry, size_t row,
                       bool in_clump, struct ccp_body_values *v)
{
	const struct ccp_body_table *table = &entry->file->reader.table;
	const struct ccp_solid *solid = &entry->file->solid;
	if (table->place[CCP_CSV_DENSITY] && !in_clump) {
		const double weighed =
			ccp_body_real(table, row, CCP_CSV_DENSITY) * volume_at(entry, v->radius);
		if (isinf(weighed) || !ccp_body_sizes_agree(table, weighed, v->mass, 3))
			return CCP_FAIL(r->err,
			                "the density and the size give a mass of %.6g, not %.6g: keep one of "
			                "the mass and the density",
			                weighed, v->mass);
	}
	if (table->place[CCP_CSV_SHAPE] && gives(table, row, CCP_CSV_WX) &&
	    ccp_body_column(table, CCP_CSV_SHAPE)->traits & CCP_IN_OWN_AXES)
		v->spin = quat_rotate(v->orientation, v->spin);
	const double scale = v->radius / solid->radius;
	const vec3 moments = vec_scale(solid->moments, v->mass * scale * scale);
	return (!gives(table, row, CCP_CSV_INERTIA_X) || check_inertia(r, table, row, moments)) &&
	       use_momenta(r, entry, row, moments, v);
}
