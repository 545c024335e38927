#include "collide/collide.h"

static const char *const broad_phases[] = {"grid", "sap", NULL};

const struct ccp_option ccp_collide_options[] = {
	{"broad-phase", 0, CCP_OPTION_CHOICE, offsetof(struct ccp_collide_config, broad_phase), "NAME",
     "how pairs are searched for, which never changes a result", "grid", .choices = broad_phases},
	{0},
};
