#include "assemble/assemble.h"

#define AT(member) offsetof(struct ccp_assemble_config, member)

static const char *const stabilisations[] = {"scaled", "clamped", "post", "gentle", NULL};

const struct ccp_option ccp_assemble_options[] = {
	{"stabilisation", 0, CCP_OPTION_CHOICE, AT(stabilisation), "NAME", "how overlap is undone",
     "gentle", .choices = stabilisations},
	{"push-out", 0, CCP_OPTION_REAL, AT(push_out), "SHARE",
     "the share of an overlap that scaled and gentle stabilisation undo in a step", "0.2",
     .max = 1},
	{"recovery-speed", 0, CCP_OPTION_REAL, AT(recovery_speed), "SPEED",
     "the fastest that clamped stabilisation parts two bodies (default: a thousandth of the "
     "smaller radius a step)",
     .above_min = true},
	{"explicit", 0, CCP_OPTION_FLAG, AT(explicit_n), NULL,
     "also build N as a sparse matrix, which the solver then uses in place of D"},
	{0},
};
