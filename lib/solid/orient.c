/* Which side of each shell is outside. Shells may overlap; one wholly in another is a cavity. */
#include "base/memory.h"
#include "solid/concave.h"
#include "solid/shells.h"

enum { CORNERS_TRIED = 64 };

struct shell {
	struct ccp_mesh mesh; /* borrowed */
	struct ccp_box box;
	bool flip;
};

static double signed_volume(const struct ccp_mesh *mesh)
{
	const vec3 apex = ccp_mesh_corner(mesh, 0, 0);
	double sum = 0;
	for (size_t t = 0; t < mesh->triangles; t++)
		sum += ccp_mesh_cone(mesh, t, apex);
	return sum;
}

/* By the solid angle that the mesh fills, after Van Oosterom and Strackee. */
static bool surrounds(const struct ccp_mesh *mesh, vec3 point)
{
	double half_angle = 0;
	for (size_t t = 0; t < mesh->triangles; t++) {
		const vec3 a = vec_sub(ccp_mesh_corner(mesh, t, 0), point);
		const vec3 b = vec_sub(ccp_mesh_corner(mesh, t, 1), point);
		const vec3 c = vec_sub(ccp_mesh_corner(mesh, t, 2), point);
		const double la = vec_length(a), lb = vec_length(b), lc = vec_length(c);
		half_angle +=
			atan2(vec_dot(a, vec_cross(b, c)),
		          la * lb * lc + vec_dot(a, b) * lc + vec_dot(b, c) * la + vec_dot(c, a) * lb);
	}
	return fabs(half_angle) > 1.5 * CCP_PI;
}

static bool is_below(vec3 a, vec3 b)
{
	return a.x < b.x && a.y < b.y && a.z < b.z;
}

static bool encloses(const struct shell *outer, const struct shell *inner)
{
	if (!is_below(outer->box.low, inner->box.low) || !is_below(inner->box.high, outer->box.high))
		return false;
	const size_t corners = 3 * inner->mesh.triangles;
	for (size_t i = 0; i < corners; i += corners / CORNERS_TRIED + 1)
		if (!surrounds(&outer->mesh, ccp_mesh_corner(&inner->mesh, i / 3, (int)(i % 3))))
			return false;
	return true;
}

/* Turns each triangle's label into the index of its shell, and copies it to that shell's part of
 * `sorted`. */
static void gather(const struct ccp_mesh *mesh, uint32_t *label, struct shell *shells,
                   struct ccp_triangle *sorted)
{
	uint32_t count = 0;
	for (size_t t = 0; t < mesh->triangles; t++) {
		label[t] = label[t] == t ? count++ : label[label[t]];
		shells[label[t]].mesh.triangles++;
	}
	for (size_t s = 0; s < count; s++) {
		const size_t size = shells[s].mesh.triangles;
		shells[s].mesh = (struct ccp_mesh){mesh->vertex, sorted, mesh->vertices, 0};
		sorted += size;
	}
	for (size_t t = 0; t < mesh->triangles; t++) {
		struct ccp_mesh *part = &shells[label[t]].mesh;
		part->triangle[part->triangles++] = mesh->triangle[t];
	}
}

static bool choose_sides(struct shell *shells, size_t count, struct ccp_error *err)
{
	bool any_volume = false;
	for (size_t s = 0; s < count; s++) {
		shells[s].box = ccp_mesh_bounds(&shells[s].mesh);
		const double volume = signed_volume(&shells[s].mesh);
		const double size = vec_length(vec_sub(shells[s].box.high, shells[s].box.low));
		shells[s].flip = volume < 0;
		any_volume |= fabs(volume) > 1e-9 * size * size * size;
	}
	for (size_t s = 0; s < count; s++)
		for (size_t outer = 0; outer < count; outer++)
			shells[s].flip ^= encloses(&shells[outer], &shells[s]);
	return any_volume || CCP_FAIL(err, "the mesh encloses no volume");
}

static bool orient(struct ccp_mesh *mesh, size_t *shell_count, struct ccp_pool *pool,
                   struct ccp_error *err)
{
	uint32_t *label = ccp_pool_take(pool, mesh->triangles, sizeof *label);
	if (pool->failed)
		return CCP_FAIL_MEMORY(err);
	if (!ccp_mesh_find_shells(mesh, label, err))
		return false;
	size_t count = 0;
	for (size_t t = 0; t < mesh->triangles; t++)
		count += label[t] == t;
	*shell_count = count;
	struct shell *shells = ccp_pool_take_zeroed(pool, count, sizeof *shells);
	struct ccp_triangle *sorted = ccp_pool_take(pool, mesh->triangles, sizeof *sorted);
	if (pool->failed)
		return CCP_FAIL_MEMORY(err);
	gather(mesh, label, shells, sorted);
	if (!choose_sides(shells, count, err))
		return false;
	for (size_t t = 0; t < mesh->triangles; t++)
		if (shells[label[t]].flip)
			ccp_triangle_flip(&mesh->triangle[t]);
	return true;
}

bool ccp_mesh_orient(struct ccp_mesh *mesh, size_t *shell_count, struct ccp_error *err)
{
	struct ccp_pool pool = {0};
	const bool done = orient(mesh, shell_count, &pool, err);
	ccp_pool_release(&pool);
	return done;
}
