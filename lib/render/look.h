/* What the user asks of a picture. */
#pragma once

#include "base/options.h"

#include <math.h>

struct ccp_look {
	/* As typed. */
	const char *size, *colour, *color, *range, *cut, *view;
	double azimuth, elevation, zoom;
	bool chains, bare;

	/* Set by ccp_look_settle. */
	int width, height;
	double low, high; /* of --range */
	int cut_axis;     /* -1 for none */
	double cut_at;    /* NaN for the middle of the bodies */
};

extern const struct ccp_option ccp_look_options[];

/* Start from this, so that angles that are not given can follow --view. */
#define CCP_LOOK_UNSET ((struct ccp_look){.azimuth = NAN, .elevation = NAN})

bool ccp_look_settle(struct ccp_look *look, struct ccp_error *err);
