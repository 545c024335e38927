#include "base/math_functions.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/vec.h"

#include <string.h>

static double radians(double angle)
{
	return angle * CCP_PI / 180;
}

static double degrees(double angle)
{
	return angle * 180 / CCP_PI;
}

static double step(double x)
{
	return x >= 0;
}

static double sign(double x)
{
	return (x > 0) - (x < 0);
}

static double clamp(double x, double low, double high)
{
	return low <= high ? real_clamp(x, low, high) : (double)NAN;
}

/* From 0 to 1, with no slope at either end. */
static double ramp(double t, double start, double end)
{
	if (start == end)
		return step(t - start);
	const double share = (clamp(t, start, end) - start) / (end - start);
	return share * share * (3 - 2 * share);
}

static const struct ccp_math_function functions[] = {
	{"sqrt", sqrt},
	{"cbrt", cbrt},
	{"exp", exp},
	{"log", log},
	{"log2", log2},
	{"log10", log10},
	{"sin", sin},
	{"cos", cos},
	{"tan", tan},
	{"asin", asin},
	{"acos", acos},
	{"atan", atan},
	{"sinh", sinh},
	{"cosh", cosh},
	{"tanh", tanh},
	{"abs", fabs},
	{"floor", floor},
	{"ceil", ceil},
	{"round", round},
	{"radians", radians},
	{"degrees", degrees},
	{"step", step},
	{"sign", sign},
	{"atan2", NULL, atan2},
	{"pow", NULL, pow},
	{"mod", NULL, fmod},
	{"min", NULL, fmin, true},
	{"max", NULL, fmax, true},
	{"hypot", NULL, hypot, true},
	{"clamp", .of_three = clamp},
	{"ramp", .of_three = ramp},
};

const struct ccp_math_function *ccp_math_function_named(const char *name, struct ccp_error *err)
{
	const char *names[CCP_COUNT(functions) + 1] = {0};
	for (size_t i = 0; i < CCP_COUNT(functions); i++) {
		if (strcmp(functions[i].name, name) == 0)
			return &functions[i];
		names[i] = functions[i].name;
	}
	ccp_error_set(err, CCP_FAILED, "unknown function '%s' (the nearest is '%s')", name,
	              ccp_nearest_name(names, name));
	return NULL;
}
