#include "sparse/direct.h"

#include "base/plugin.h"

const struct ccp_direct *ccp_direct_load(struct ccp_error *err)
{
	const struct ccp_direct *direct =
		ccp_plugin_load("direct", CCP_DIRECT_VERSION, "SuiteSparse", err);
	if (!direct)
		ccp_error_prefix(err, "sparse factorisation");
	return direct;
}
