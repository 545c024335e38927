/* Shapes from points and from mesh files: hulls, walls of triangles, and concave solids. */
#include "base/memory.h"
#include "base/text.h"
#include "formats/mesh_file.h"
#include "scene/shapes.h"
#include "solid/concave.h"

#include <stdlib.h>

enum method { DECOMPOSE, SPHERES, OBJECTS };
static const char *const methods[] = {"decompose", "spheres", "objects", NULL};

struct loaded {
	const struct ccp_yaml *name; /* in the scene */
	char *path;
	struct ccp_mesh_file file;
};

static void unload(struct loaded *m)
{
	free(m->path);
	ccp_mesh_file_free(&m->file);
}

static bool blame_file(struct ccp_reading *r, const struct loaded *m)
{
	ccp_error_prefix(r->err, "%s", m->path);
	return ccp_scene_locate(r, m->name);
}

static bool load(struct ccp_reading *r, const struct ccp_yaml *map, struct ccp_shape_source *source,
                 struct loaded *m)
{
	double scale = 1;
	struct ccp_encoding encoding;
	m->name = ccp_yaml_get(map, "file");
	if (!ccp_get_real(r, map, "scale", CCP_POSITIVE, &scale) ||
	    !ccp_get_file(r, map, &m->path, &encoding))
		return false;
	if (!ccp_mesh_file_read(&m->file, m->path, encoding, r->err))
		return ccp_scene_locate(r, m->name);
	struct ccp_mesh *mesh = &m->file.mesh;
	for (size_t v = 0; v < mesh->vertices; v++)
		mesh->vertex[v] = vec_scale(mesh->vertex[v], scale);
	const struct ccp_box bounds = ccp_mesh_bounds(mesh);
	const double size = vec_length(vec_sub(bounds.high, bounds.low));
	if (!(size > 1e-60 && size < 1e60))
		return CCP_REFUSE(r, m->name, "%s: the mesh's size, %g, is out of range", m->path, size);
	if (size > source->file_size) {
		source->file = m->name;
		source->file_size = size;
	}
	return true;
}

/* Welding alone is no news: an STL file repeats every corner. */
static bool repair(struct ccp_reading *r, const struct ccp_yaml *map, struct loaded *m)
{
	double weld = 1e-6;
	struct ccp_repairs done = {0};
	if (!ccp_get_real(r, map, "weld", CCP_NOT_NEGATIVE, &weld))
		return false;
	if (weld >= 1)
		return CCP_REFUSE(r, ccp_yaml_get(map, "weld"),
		                  "weld is a share of the mesh's size and must be below 1, not %g", weld);
	if (!ccp_mesh_repair(&m->file.mesh, weld, &done))
		return CCP_FAIL_MEMORY(r->err);
	if (m->file.mesh.triangles == 0)
		return CCP_REFUSE(r, m->name, "%s: no triangle has any area, with weld %g", m->path, weld);
	return done.duplicates + done.slivers == 0 ||
	       ccp_scene_warn(r, m->name,
	                      "%s: removed %zu duplicate triangle%s and %zu sliver%s; %zu left",
	                      m->path, done.duplicates, done.duplicates == 1 ? "" : "s", done.slivers,
	                      done.slivers == 1 ? "" : "s", m->file.mesh.triangles);
}

bool ccp_read_wall_mesh(struct ccp_reading *r, const struct ccp_yaml *node,
                        struct ccp_shape_source *source, struct ccp_shape *shape)
{
	static const char *const keys[] = {CCP_FILE_KEYS, "scale", "weld", NULL};
	static const char *const required[] = {"file", NULL};
	struct loaded m = {0};
	const bool read =
		ccp_check_keys(r, node, "a wall's mesh", &(struct ccp_keys){keys, required}) &&
		load(r, node, source, &m) && repair(r, node, &m);
	shape->mesh = m.file.mesh;
	m.file.mesh = (struct ccp_mesh){0};
	unload(&m);
	return read;
}

static bool add_hull(struct ccp_shape *shape, const vec3 *points, size_t count,
                     struct ccp_error *err)
{
	struct ccp_hull hull = {0};
	bool added = ccp_hull_make(&hull, points, count, err);
	if (added) {
		const struct ccp_mass mass = ccp_mass_of_hull(&hull);
		ccp_mass_add(&shape->mass, &mass);
		added = ccp_shape_add_hull(shape, &hull) || CCP_FAIL_MEMORY(err);
	}
	ccp_hull_free(&hull);
	return added;
}

static bool add_hull_of_triangles(struct ccp_shape *shape, const struct ccp_mesh *mesh,
                                  size_t begin, size_t end, struct ccp_error *err)
{
	const size_t count = 3 * (end - begin);
	vec3 *points = ccp_alloc(count, sizeof *points);
	if (!points)
		return CCP_FAIL_MEMORY(err);
	for (size_t i = 0; i < count; i++)
		points[i] = ccp_mesh_corner(mesh, begin + i / 3, (int)(i % 3));
	const bool added = add_hull(shape, points, count, err);
	free(points);
	return added;
}

static bool read_points(struct ccp_reading *r, const struct ccp_yaml *map, struct ccp_shape *shape)
{
	const struct ccp_yaml *list = ccp_yaml_get(map, "points");
	double scale = 1;
	if (!ccp_check_list(r, list, "points") || !ccp_get_real(r, map, "scale", CCP_POSITIVE, &scale))
		return false;
	vec3 *points = ccp_alloc(list->count, sizeof *points);
	bool read = points || CCP_FAIL_MEMORY(r->err);
	for (size_t i = 0; read && i < list->count; i++) {
		vec3 point = {0, 0, 0};
		read = ccp_read_vector(r, list->items[i], "each point", &point);
		points[i] = vec_scale(point, scale);
	}
	read = read && (add_hull(shape, points, list->count, r->err) || ccp_scene_locate(r, list));
	free(points);
	return read;
}

bool ccp_read_hull(struct ccp_reading *r, const struct ccp_yaml *node,
                   struct ccp_shape_source *source, struct ccp_shape *shape)
{
	static const char *const keys[] = {"points", CCP_FILE_KEYS, "scale", NULL};
	if (!ccp_check_keys(r, node, "a hull", &(struct ccp_keys){keys}))
		return false;
	if (!ccp_yaml_get(node, "points") == !ccp_yaml_get(node, "file"))
		return CCP_REFUSE(r, node, "a hull needs either 'points' or 'file'");
	if (ccp_yaml_get(node, "points"))
		return read_points(r, node, shape);
	struct loaded m = {0};
	const bool read =
		load(r, node, source, &m) &&
		(add_hull_of_triangles(shape, &m.file.mesh, 0, m.file.mesh.triangles, r->err) ||
	     blame_file(r, &m));
	unload(&m);
	return read;
}

static bool add_objects(struct ccp_reading *r, const struct loaded *m, struct ccp_shape *shape)
{
	const size_t *start = m->file.object_start;
	for (size_t i = 0; i < m->file.objects; i++) {
		if (!add_hull_of_triangles(shape, &m->file.mesh, start[i], start[i + 1], r->err)) {
			ccp_error_prefix(r->err, "object %zu", i + 1);
			return blame_file(r, m);
		}
	}
	return true;
}

/* What parts are to achieve, and what they did. */
struct fit {
	struct ccp_aim aim;
	double error, narrowing;
	bool fills_features;
};

static bool add_pieces(struct ccp_shape *shape, const struct ccp_mesh *mesh, struct fit *fit,
                       struct ccp_error *err)
{
	struct ccp_pieces pieces = {0};
	bool added = ccp_mesh_decompose(&pieces, mesh, fit->aim, err);
	for (size_t i = 0; added && i < pieces.count; i++)
		added = ccp_shape_add_hull(shape, &pieces.hull[i]) || CCP_FAIL_MEMORY(err);
	fit->error = pieces.error;
	fit->narrowing = pieces.narrowing;
	fit->fills_features = pieces.fills_features;
	ccp_pieces_free(&pieces);
	return added;
}

static bool add_spheres(struct ccp_shape *shape, const struct ccp_mesh *mesh, struct fit *fit,
                        struct ccp_error *err)
{
	struct ccp_padding padding = {0};
	bool added = ccp_mesh_pad(&padding, mesh, fit->aim.error, fit->aim.most, err);
	for (size_t i = 0; added && i < padding.count; i++)
		added = ccp_shape_add(shape, CCP_SPHERE, vec_scale(vec_of(1, 1, 1), padding.radius[i]),
		                      padding.centre[i]) ||
		        CCP_FAIL_MEMORY(err);
	fit->error = padding.error;
	free(padding.centre);
	free(padding.radius);
	return added;
}

/* Falling short is only a warning if the user set the limit, or if no hole is much the narrower. */
static bool check_fit(struct ccp_reading *r, const struct ccp_yaml *map, const struct loaded *m,
                      const struct fit *fit, size_t parts)
{
	const double much = 0.05;
	if (fit->narrowing > much && !ccp_yaml_get(map, "max_parts"))
		return CCP_REFUSE(r, m->name,
		                  "%s: %zu convex parts cannot keep its holes open: raise max_parts, or "
		                  "give an error, such as 0.02, up to which they may be filled",
		                  m->path, parts);
	if (fit->error > fit->aim.error)
		return ccp_scene_warn(r, m->name,
		                      "%s: the error is %.3g, not %g, with %zu parts: raise max_parts",
		                      m->path, fit->error, fit->aim.error, parts);
	return !fit->fills_features ||
	       ccp_scene_warn(r, m->name,
	                      "%s: with max_parts %zu, holes or grooves are partly filled: raise it",
	                      m->path, fit->aim.most);
}

static bool approximate(struct ccp_reading *r, const struct ccp_yaml *map, enum method method,
                        struct loaded *m, struct ccp_shape *shape)
{
	enum { FEW = 64, MANY = 1000 };
	struct fit fit = {{0.02, method == DECOMPOSE && !ccp_yaml_get(map, "error")}};
	int64_t most = method == SPHERES || fit.aim.keeps_features ? MANY : FEW;
	struct ccp_mesh *mesh = &m->file.mesh;
	if (!ccp_get_real(r, map, "error", CCP_POSITIVE, &fit.aim.error) ||
	    !ccp_get_integer(r, map, "max_parts", CCP_POSITIVE, &most) || !repair(r, map, m))
		return false;
	fit.aim.most = (size_t)most;
	fit.aim.most_for_error = ccp_yaml_get(map, "max_parts") ? fit.aim.most : FEW;
	size_t shells = 0;
	if (!ccp_mesh_orient(mesh, &shells, r->err) ||
	    !(method == SPHERES ? add_spheres : add_pieces)(shape, mesh, &fit, r->err) ||
	    !ccp_shape_stand_for(shape, mesh, shells, r->err))
		return blame_file(r, m);
	return check_fit(r, map, m, &fit, shape->parts);
}

static bool read_method(struct ccp_reading *r, const struct ccp_yaml *map, enum method *method)
{
	static const char *const not_for_objects[] = {"weld", "error", "max_parts"};
	const char *name = methods[DECOMPOSE];
	if (!ccp_get_text(r, map, "method", &name))
		return false;
	const int index = ccp_name_index(methods, name);
	if (index < 0)
		return CCP_REFUSE(r, ccp_yaml_get(map, "method"),
		                  "method must be decompose, spheres or objects, not '%.80s'", name);
	*method = (enum method)index;
	for (size_t k = 0; *method == OBJECTS && k < CCP_COUNT(not_for_objects); k++)
		if (ccp_yaml_get(map, not_for_objects[k]))
			return CCP_REFUSE(r, ccp_yaml_get(map, not_for_objects[k]),
			                  "method objects takes no '%s'", not_for_objects[k]);
	return true;
}

bool ccp_read_solid_mesh(struct ccp_reading *r, const struct ccp_yaml *node,
                         struct ccp_shape_source *source, struct ccp_shape *shape)
{
	static const char *const keys[] = {CCP_FILE_KEYS, "scale",     "weld", "method",
	                                   "error",       "max_parts", NULL};
	static const char *const required[] = {"file", NULL};
	enum method method = DECOMPOSE;
	struct loaded m = {0};
	const bool read =
		ccp_check_keys(r, node, "a mesh", &(struct ccp_keys){keys, required}) &&
		read_method(r, node, &method) && load(r, node, source, &m) &&
		(method == OBJECTS ? add_objects(r, &m, shape) : approximate(r, node, method, &m, shape));
	unload(&m);
	return read;
}
