#pragma once

/* Tasora's three ways to undo overlap. */
enum ccp_stabilisation { CCP_SCALED, CCP_CLAMPED, CCP_POST };

struct stabiliser {
	enum ccp_stabilisation kind;
	double push_out;
	double recovery_speed; /* 0: by the contact's own size */
	double rate;           /* steps a second */
};
