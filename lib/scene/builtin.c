#include "scene/builtin.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

static const struct {
	const char *name;
	const unsigned char *text;
} scenes[] = {
#include "builtin_scenes.inc"
};

const char *ccp_builtin_text(const char *name)
{
	for (size_t i = 0; i < CCP_COUNT(scenes); i++)
		if (strcmp(scenes[i].name, name) == 0)
			return (const char *)scenes[i].text;
	return NULL;
}

const char *ccp_builtin_nearest(const char *name)
{
	const char *names[CCP_COUNT(scenes) + 1] = {0};
	for (size_t i = 0; i < CCP_COUNT(scenes); i++)
		names[i] = scenes[i].name;
	return ccp_nearest_name(names, name);
}

bool ccp_builtin_list(struct ccp_sink *sink, struct ccp_error *err)
{
	for (size_t i = 0; i < CCP_COUNT(scenes); i++) {
		const char *summary = (const char *)scenes[i].text;
		summary += strspn(summary, "# ");
		if (!ccp_sink_print(sink, err, "%-15s %.*s\n", scenes[i].name, (int)strcspn(summary, "\n"),
		                    summary))
			return false;
	}
	return true;
}

bool ccp_builtin_print(struct ccp_sink *sink, const char *name, struct ccp_error *err)
{
	const char *text = ccp_builtin_text(name);
	if (!text)
		return CCP_FAIL_USAGE(err, "'%s' is not a built-in scene (the nearest is '%s')", name,
		                      ccp_builtin_nearest(name));
	return ccp_sink_write(sink, text, strlen(text), err);
}
