#include "base/plugin.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

const void *ccp_plugin_load(const char *name, int version, const char *needs, struct ccp_error *err)
{
	char path[PATH_MAX + 64] = "";
	char *slash = readlink("/proc/self/exe", path, PATH_MAX) > 0 ? strrchr(path, '/') : NULL;
	if (slash)
		snprintf(slash, sizeof path - PATH_MAX, "/../lib/ccp-%s.so", name);
	if (!slash || access(path, F_OK) != 0) {
		ccp_error_set(err, CCP_FAILED, "this build has no such module; it needs %s", needs);
		return NULL;
	}
	void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
	const int *table = library ? dlsym(library, "ccp_module_table") : NULL;
	if (table && *table == version)
		return table;
	ccp_error_set(err, CCP_FAILED, "%s",
	              table ? "its module is from another version of ccp" : dlerror());
	return NULL;
}
