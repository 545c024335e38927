/* The table of all that ccp-stats can print in a frame's row. */
#pragma once

#include "measure/stats.h"

/* Which struct a figure is read from: ccp_stats, ccp_wrench or ccp_traffic. */
enum ccp_subject {
	CCP_OF_FRAME,
	CCP_OF_WALL,
	CCP_OF_OUTLET,
	CCP_OF_INLET,
	CCP_OF_NAMESAKE, /* an inlet that has an outlet's name */
};

/* The offset of a rate is that of a whole ccp_traffic. */
enum ccp_figure_kind { CCP_REAL_FIGURE, CCP_WHOLE_FIGURE, CCP_RATE_FIGURE };

struct ccp_figure {
	const char *name, *group, *meaning;
	unsigned needs;
	size_t offset;
	enum ccp_figure_kind kind;
	enum ccp_subject subject;
};

/* Ends with a row of zeros. The figures of one subject are neighbours. */
extern const struct ccp_figure ccp_figures[];
