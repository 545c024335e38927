#include "solid/mass.h"

static void add_outer(double sum[3][3], vec3 v, double weight)
{
	const double x[3] = {v.x, v.y, v.z};
	for (int i = 0; i < 3; i++)
		for (int j = 0; j < 3; j++)
			sum[i][j] += weight * (x[i] * x[j]);
}

static struct ccp_mass upright(double volume, double xx, double yy, double zz)
{
	return (struct ccp_mass){.volume = volume, .spread = {{xx, 0, 0}, {0, yy, 0}, {0, 0, zz}}};
}

/* A cylinder and the two halves of a ball, whose centroids lie 3r/8 beyond its ends. */
static struct ccp_mass capsule(double r, double half)
{
	const double volume = CCP_PI * r * r * (2 * half + 4 * r / 3);
	const double straight = half / (half + 2 * r / 3);
	const double across = r * r * (straight / 4 + (1 - straight) / 5);
	const double along =
		straight * half * half / 3 + (1 - straight) * (r * r / 5 + half * (half + 3 * r / 4));
	return upright(volume, across, across, along);
}

struct ccp_mass ccp_mass_of_primitive(enum ccp_part_kind kind, vec3 size)
{
	const double product = size.x * size.y * size.z;
	const vec3 square = vec_times(size, size);
	switch (kind) {
	case CCP_BOX:
		return upright(8 * product, square.x / 3, square.y / 3, square.z / 3);
	case CCP_CAPSULE:
		return capsule(size.x, size.z);
	case CCP_CYLINDER:
		return upright(2 * CCP_PI * product, square.x / 4, square.y / 4, square.z / 3);
	default:
		return upright(4 * CCP_PI / 3 * product, square.x / 5, square.y / 5, square.z / 5);
	}
}

/* Signed tetrahedra from the apex. */
static void add_tetrahedron(struct ccp_moments *sum, vec3 a, vec3 b, vec3 c)
{
	a = vec_sub(a, sum->apex);
	b = vec_sub(b, sum->apex);
	c = vec_sub(c, sum->apex);
	const double volume = vec_dot(a, vec_cross(b, c)) / 6;
	const vec3 total = vec_add(a, vec_add(b, c));
	const vec3 terms[] = {a, b, c, total};
	sum->volume += volume;
	sum->first = vec_add_scaled(sum->first, total, volume / 4);
	for (int k = 0; k < 4; k++)
		add_outer(sum->second, terms[k], volume / 20);
}

void ccp_moments_add_rod(struct ccp_moments *sum, vec3 middle, vec3 span, double volume)
{
	middle = vec_sub(middle, sum->apex);
	sum->volume += volume;
	sum->first = vec_add_scaled(sum->first, middle, volume);
	add_outer(sum->second, middle, volume);
	add_outer(sum->second, span, volume / 12);
}

void ccp_moments_add_mass(struct ccp_moments *sum, const struct ccp_mass *mass, double times)
{
	ccp_moments_add_rod(sum, mass->centre, vec_of(0, 0, 0), times * mass->volume);
	for (int i = 0; i < 3; i++)
		for (int j = 0; j < 3; j++)
			sum->second[i][j] += times * mass->volume * mass->spread[i][j];
}

struct ccp_mass ccp_mass_of_moments(const struct ccp_moments *sum)
{
	const vec3 offset = vec_scale(sum->first, 1 / sum->volume);
	struct ccp_mass mass = {sum->volume, vec_add(sum->apex, offset)};
	for (int i = 0; i < 3; i++)
		for (int j = 0; j < 3; j++)
			mass.spread[i][j] = sum->second[i][j] / sum->volume;
	add_outer(mass.spread, offset, -1);
	return mass;
}

struct ccp_mass ccp_mass_of_hull(const struct ccp_hull *hull)
{
	const vec3 *v = hull->vertex;
	struct ccp_moments sum = {v[0]};
	for (size_t face = 0; face < hull->faces; face++) {
		const uint32_t *at = hull->corner + hull->corners[face].first;
		for (uint32_t k = 2; k < hull->corners[face].count; k++)
			add_tetrahedron(&sum, v[at[0]], v[at[k - 1]], v[at[k]]);
	}
	return ccp_mass_of_moments(&sum);
}

struct ccp_mass ccp_mass_of_mesh(const struct ccp_mesh *mesh)
{
	const vec3 *v = mesh->vertex;
	struct ccp_moments sum = {v[mesh->triangle[0].vertex[0]]};
	for (size_t t = 0; t < mesh->triangles; t++) {
		const uint32_t *at = mesh->triangle[t].vertex;
		add_tetrahedron(&sum, v[at[0]], v[at[1]], v[at[2]]);
	}
	return ccp_mass_of_moments(&sum);
}

struct ccp_mass ccp_mass_moved(const struct ccp_mass *mass, quat turn, vec3 shift)
{
	struct ccp_mass moved = {mass->volume, vec_add(quat_rotate(turn, mass->centre), shift)};
	vec3 rows[3];
	for (int i = 0; i < 3; i++)
		rows[i] = quat_rotate(quat_inverse(turn), vec_of(i == 0, i == 1, i == 2));
	for (int i = 0; i < 3; i++) {
		double product[3];
		for (int k = 0; k < 3; k++)
			product[k] = vec_dot(
				rows[i], vec_of(mass->spread[k][0], mass->spread[k][1], mass->spread[k][2]));
		for (int j = 0; j <= i; j++)
			moved.spread[i][j] = moved.spread[j][i] =
				vec_dot(rows[j], vec_of(product[0], product[1], product[2]));
	}
	return moved;
}

void ccp_mass_add(struct ccp_mass *sum, const struct ccp_mass *part)
{
	const double share = part->volume / (sum->volume + part->volume);
	const vec3 apart = vec_sub(part->centre, sum->centre);
	sum->volume += part->volume;
	sum->centre = vec_add_scaled(sum->centre, apart, share);
	for (int i = 0; i < 3; i++)
		for (int j = 0; j < 3; j++)
			sum->spread[i][j] += share * (part->spread[i][j] - sum->spread[i][j]);
	add_outer(sum->spread, apart, share * (1 - share));
}

/* Jacobi's method, with the turns gathered in a quaternion. What is only rounding is left, so that
 * a cube keeps the axes that it was given in. */
void ccp_mass_principal(const struct ccp_mass *mass, vec3 *moments, quat *axes)
{
	enum { TURNS = 60 };
	struct ccp_mass seen = *mass;
	*axes = (quat){.w = 1};
	for (int turn = 0; turn < TURNS; turn++) {
		const int axis = turn % 3;
		const int p = (axis + 1) % 3;
		const int q = (axis + 2) % 3;
		if (fabs(seen.spread[p][q]) <= 1e-14 * (seen.spread[p][p] + seen.spread[q][q]))
			continue;
		const double half =
			atan(2 * seen.spread[p][q] / (seen.spread[p][p] - seen.spread[q][q])) / 4;
		const double sine = sin(half);
		const quat step = {cos(half), sine * (axis == 0), sine * (axis == 1), sine * (axis == 2)};
		*axes = quat_normalise(quat_multiply(*axes, step));
		seen = ccp_mass_moved(&seen, quat_inverse(step), vec_of(0, 0, 0));
	}
	*moments = vec_of(seen.spread[1][1] + seen.spread[2][2], seen.spread[0][0] + seen.spread[2][2],
	                  seen.spread[0][0] + seen.spread[1][1]);
}
