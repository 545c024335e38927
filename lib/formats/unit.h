/* Units as people type them in tables: products of symbols and powers, such as mm, g/cm³, m s-1. */
#pragma once

#include <stdbool.h>

struct ccp_unit {
	double factor;          /* turns a number into SI */
	int length, mass, time; /* powers; an angle has none */
};

/* The text may be in brackets, and then ends with them. Nothing, or "-", is a pure number. */
bool ccp_unit_read(const char *text, struct ccp_unit *unit);

static inline bool ccp_units_are_alike(struct ccp_unit a, struct ccp_unit b)
{
	return a.length == b.length && a.mass == b.mass && a.time == b.time;
}

/* Whether two factors differ by no more than the rounding of their arithmetic. */
bool ccp_factors_agree(double a, double b);
