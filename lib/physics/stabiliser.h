#pragma once

/* Tasora's three ways to undo overlap, and ours: scaled, but by positions where that would throw
 * the bodies. */
enum ccp_stabilisation { CCP_SCALED, CCP_CLAMPED, CCP_POST, CCP_GENTLE };

struct stabiliser {
	enum ccp_stabilisation kind;
	double push_out;
	double recovery_speed; /* 0: by the contact's own size */
	double rate;           /* steps a second */
};
