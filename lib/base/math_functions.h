/* The functions that expressions can call. */
#pragma once

#include "base/error.h"

/* It has one of the three forms. */
struct ccp_math_function {
	const char *name;
	double (*of_one)(double);
	double (*of_two)(double, double);
	bool folds; /* takes any number of arguments from two */
	double (*of_three)(double, double, double);
};

/* NULL with an error if there is none. */
const struct ccp_math_function *ccp_math_function_named(const char *name, struct ccp_error *err);
