/* The greatest differences between pairs of frames. man/ccp-diff.1.md defines them. */
#pragma once

#include "frame/order.h"

enum ccp_quantity {
	CCP_DIFF_FRAMES,
	CCP_DIFF_STEP,
	CCP_DIFF_TIME,
	CCP_DIFF_BODIES,
	CCP_DIFF_POSITION,
	CCP_DIFF_ORIENTATION,
	CCP_DIFF_VELOCITY,
	CCP_DIFF_SPIN,
	CCP_DIFF_RADIUS,
	CCP_DIFF_MASS,
	CCP_DIFF_CONTACTS,
	CCP_DIFF_POINT,
	CCP_DIFF_NORMAL,
	CCP_DIFF_GAP,
	CCP_DIFF_FORCE,
	CCP_QUANTITIES
};

struct ccp_quantity_info {
	const char *name;
	enum ccp_table_id table; /* the bodies, the contacts, or the world for the frame as a whole */
	bool is_count;           /* no tolerance excuses it */
};

extern const struct ccp_quantity_info ccp_quantities[CCP_QUANTITIES];

/* Where a difference of 0 was found means nothing. */
struct ccp_difference {
	double size;
	int64_t step;
	struct ccp_key key;
};

/* Start from zeros, and set the options. */
struct ccp_diff {
	double tolerance;
	bool relative, judge_contacts;
	struct ccp_difference greatest[CCP_QUANTITIES];
};

/* Compares one more pair. Where one stream has ended, its frame is NULL. */
bool ccp_diff_add(struct ccp_diff *diff, const struct ccp_frame *a, const struct ccp_frame *b,
                  struct ccp_error *err);

enum ccp_verdict { CCP_WITHIN, CCP_BEYOND, CCP_NOT_JUDGED };

enum ccp_verdict ccp_diff_verdict(const struct ccp_diff *diff, enum ccp_quantity quantity);

/* Fails, naming the first quantity that is beyond the tolerance. */
bool ccp_diff_judge(const struct ccp_diff *diff, struct ccp_error *err);
