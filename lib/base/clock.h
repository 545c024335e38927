#pragma once

#include <time.h>

/* For progress and --timing only: no frame holds a clock reading. */
static inline double ccp_seconds(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
