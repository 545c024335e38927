#include "scene/freedoms.h"

#include "base/text.h"
#include "scene/functions.h"

const char *const ccp_joint_type_words[] = {"spherical", "revolute", "prismatic", "cylindrical",
                                            "fixed",     "distance", "spring",    NULL};

static const char *const coordinate_words[] = {"slide", "turn", NULL};
static const char *const freedom_keys[] = {CCP_FREEDOM_KEYS, NULL};

/* How far a start may miss a limit or a motor's position, as a share of the numbers involved. */
static const double ROUNDING = 1e-9;

struct coordinate {
	int type, which;
	double start, size; /* the size is what counts as a large value */
	struct ccp_freedom *freedom;
	struct ccp_motor *motor;
};

static struct coordinate coordinate_of(const struct ccp_joints *joints, size_t row, int which,
                                       struct ccp_joint_start start)
{
	const int type = joints->type[row];
	return (struct coordinate){type,
	                           which,
	                           start.span,
	                           which == CCP_TURN ? 1 : fmax(start.span, start.size),
	                           &joints->freedom[row][which],
	                           &joints->motor[row][which]};
}

static int main_coordinate(int type)
{
	return type == CCP_SPHERICAL || type == CCP_REVOLUTE ? CCP_TURN : CCP_SLIDE;
}

/* The first of `keys` that the map has, or NULL. */
static const char *first_key(const struct ccp_yaml *map, const char *const *keys)
{
	while (*keys && !ccp_yaml_get(map, *keys))
		keys++;
	return *keys;
}

static bool read_cone(struct ccp_reading *r, const struct ccp_yaml *map, struct ccp_freedom *f)
{
	const struct ccp_yaml *node = ccp_yaml_get(map, "limits");
	if (node->kind != CCP_YAML_SCALAR)
		return CCP_REFUSE(r, node,
		                  "a spherical joint's limits are one number: a cone's half angle");
	return ccp_get_real(r, map, "limits", CCP_POSITIVE, &f->upper) &&
	       (f->upper < CCP_PI ||
	        CCP_REFUSE(r, node, "a cone's half angle is in radians, and must be below pi, not %g",
	                   f->upper));
}

static bool read_limits(struct ccp_reading *r, const struct ccp_yaml *map,
                        const struct coordinate *c)
{
	const struct ccp_yaml *node = ccp_yaml_get(map, "limits");
	double ends[2] = {0};
	if (!node)
		return true;
	if (c->type == CCP_SPHERICAL)
		return read_cone(r, map, c->freedom);
	if (!ccp_read_reals(r, node, "limits", "[lower, upper]", 2, ends))
		return false;
	if (ends[0] > ends[1])
		return CCP_REFUSE(r, node, "limits are the wrong way round: %g is above %g", ends[0],
		                  ends[1]);
	if (ends[0] > c->start * (1 + ROUNDING) || ends[1] < c->start * (1 - ROUNDING))
		return CCP_REFUSE(r, node, "limits [%g, %g] exclude the start, which is at %.12g", ends[0],
		                  ends[1], c->start);
	/* No length is below 0, so a rope has only one limit. */
	if (!ccp_joint_spans(c->type) || ends[0] > 0)
		c->freedom->lower = fmax(ends[0], -CCP_BOUNDLESS);
	c->freedom->upper = fmin(ends[1], CCP_BOUNDLESS);
	return true;
}

static bool check_effort_words(struct ccp_reading *r, const struct ccp_yaml *map, int which)
{
	static const char *const words[CCP_COORDINATES][3] = {{"force", "max_force"},
	                                                      {"torque", "max_torque"}};
	const char *const *right = words[which];
	const char *const *wrong = words[1 - which];
	for (int k = 0; k < 2; k++)
		if (ccp_yaml_get(map, wrong[k]))
			return CCP_REFUSE(r, ccp_yaml_get(map, wrong[k]), "a motor that %ss takes %s, not %s",
			                  coordinate_words[which], right[k], wrong[k]);
	return !ccp_yaml_get(map, right[0]) || !ccp_yaml_get(map, right[1]) ||
	       CCP_REFUSE(r, map, "%s is for a motor by position or speed", right[1]);
}

/* The caller has checked that the map has no unknown key. */
static bool read_motor(struct ccp_reading *r, const struct ccp_yaml *map,
                       const struct coordinate *c)
{
	const bool turns = c->which == CCP_TURN;
	const char *const kinds[] = {"position", "speed", turns ? "torque" : "force"};
	if (c->type == CCP_FIXED || c->type == CCP_SPHERICAL)
		return CCP_REFUSE(r, map, "a %s joint has no slide or turn for a motor to drive",
		                  ccp_joint_type_words[c->type]);
	if (c->motor->kind != CCP_NO_MOTOR)
		return CCP_REFUSE(r, map, "that joint already has a motor");
	if (!check_effort_words(r, map, c->which))
		return false;
	int given = 0;
	for (int k = 0; k < 3; k++) {
		if (ccp_yaml_get(map, kinds[k])) {
			c->motor->kind = CCP_BY_POSITION + k;
			given++;
		}
	}
	if (given != 1)
		return CCP_REFUSE(r, map, "a motor needs exactly one of position, speed and %s", kinds[2]);
	const char *key = kinds[c->motor->kind - CCP_BY_POSITION];
	const struct ccp_yaml *node = ccp_yaml_get(map, key);
	struct ccp_function function;
	if (!ccp_read_function(r, node, key, &function) ||
	    !ccp_get_real(r, map, turns ? "max_torque" : "max_force", CCP_POSITIVE,
	                  &c->freedom->most_effort))
		return false;
	c->motor->function = function.row;
	return c->motor->kind != CCP_BY_POSITION ||
	       fabs(function.start - c->start) <= ROUNDING * c->size ||
	       CCP_REFUSE(r, node,
	                  "position is %.12g at t = 0, but the joint starts at %.12g and would jump",
	                  function.start, c->start);
}

static bool read_own_motor(struct ccp_reading *r, const struct ccp_yaml *map,
                           const struct coordinate *c)
{
	static const char *const keys[] = {CCP_MOTOR_KEYS, NULL};
	return !map ||
	       (ccp_check_keys(r, map, "a motor", &(struct ccp_keys){keys}) && read_motor(r, map, c));
}

static bool read_freedom(struct ccp_reading *r, const struct ccp_yaml *map,
                         const struct coordinate *c)
{
	struct ccp_freedom *f = c->freedom;
	const bool spans = ccp_joint_spans(c->type);
	f->rest = c->start;
	return read_own_motor(r, ccp_yaml_get(map, "motor"), c) && read_limits(r, map, c) &&
	       ccp_get_real(r, map, "stiffness", CCP_NOT_NEGATIVE, &f->stiffness) &&
	       ccp_get_real(r, map, "damping", CCP_NOT_NEGATIVE, &f->damping) &&
	       ccp_get_real(r, map, "rest", spans ? CCP_NOT_NEGATIVE : CCP_ANY, &f->rest) &&
	       ccp_get_real(r, map, "length", CCP_NOT_NEGATIVE, &f->rest);
}

static bool check_placement(struct ccp_reading *r, const struct ccp_yaml *map, int type)
{
	const char *own = first_key(map, freedom_keys);
	const char *nested = first_key(map, coordinate_words);
	const struct ccp_yaml *length = ccp_yaml_get(map, "length");
	if (type == CCP_CYLINDRICAL && own)
		return CCP_REFUSE(r, ccp_yaml_get(map, own),
		                  "in a cylindrical joint, %s goes under slide or turn", own);
	if (type != CCP_CYLINDRICAL && nested)
		return CCP_REFUSE(r, ccp_yaml_get(map, nested), "only a cylindrical joint takes %s",
		                  nested);
	if (type == CCP_FIXED && own && !ccp_yaml_get(map, "motor"))
		return CCP_REFUSE(r, ccp_yaml_get(map, own), "a fixed joint has no freedom for %s", own);
	if (length && !ccp_joint_spans(type))
		return CCP_REFUSE(r, length, "only a distance joint or a spring takes length");
	return !length || !ccp_yaml_get(map, "rest") ||
	       CCP_REFUSE(r, length, "length and rest are the same thing: give one");
}

bool ccp_read_freedoms(struct ccp_reading *r, const struct ccp_yaml *map,
                       const struct ccp_joints *joints, size_t row, struct ccp_joint_start start)
{
	const int type = joints->type[row];
	if (!check_placement(r, map, type))
		return false;
	for (int which = 0; which < CCP_COORDINATES; which++) {
		const struct coordinate c = coordinate_of(joints, row, which, start);
		const struct ccp_yaml *nested = ccp_yaml_get(map, coordinate_words[which]);
		*c.freedom = (struct ccp_freedom){-CCP_BOUNDLESS, CCP_BOUNDLESS, CCP_BOUNDLESS};
		*c.motor = (struct ccp_motor){CCP_NO_MOTOR, CCP_NO_FUNCTION};
		if (!ccp_check_keys(r, nested, coordinate_words[which], &(struct ccp_keys){freedom_keys}))
			return false;
		const bool here = type != CCP_CYLINDRICAL && which == main_coordinate(type);
		if ((nested || here) && !read_freedom(r, nested ? nested : map, &c))
			return false;
	}
	const struct ccp_freedom *f = &joints->freedom[row][CCP_SLIDE];
	return type != CCP_DISTANCE || ccp_has_limits(f) || (start.span > 0 && f->rest > 0) ||
	       CCP_REFUSE(r, map, "a distance joint's points must be apart: use a spherical joint");
}

bool ccp_read_listed_motor(struct ccp_reading *r, const struct ccp_yaml *map,
                           const struct ccp_joints *joints, size_t row,
                           struct ccp_joint_start start)
{
	const int type = joints->type[row];
	const char *word = NULL;
	if (!ccp_get_text(r, map, "coordinate", &word))
		return false;
	if (!word == (type == CCP_CYLINDRICAL))
		return CCP_REFUSE(r, map,
		                  "a motor needs 'coordinate' if, and only if, its joint is cylindrical");
	const int which = word ? ccp_name_index(coordinate_words, word) : main_coordinate(type);
	if (which < 0)
		return CCP_REFUSE(r, map, "coordinate must be slide or turn, not '%.80s'", word);
	const struct coordinate c = coordinate_of(joints, row, which, start);
	return read_motor(r, map, &c);
}
