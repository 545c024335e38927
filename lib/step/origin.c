#include "step/origin.h"

#include "frame/format.h"
#include "frame/settings.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/xattr.h>

static const char attribute[] = "user.ccp.origin";

CCP_PRINTF(2, 3) static void add_line(struct ccp_origin *origin, const char *format, ...)
{
	const size_t used = strlen(origin->text);
	va_list args;
	va_start(args, format);
	vsnprintf(origin->text + used, sizeof origin->text - used, format, args);
	va_end(args);
}

/* With the frame's settings applied, so that spelling out a default changes nothing. */
static bool add_options(struct ccp_origin *origin, const struct ccp_frame *input,
                        const struct ccp_option *options, void *values, uint32_t given,
                        struct ccp_error *err)
{
	if (!ccp_settings_apply(input, options, values, given, err))
		return false;
	for (const struct ccp_option *option = options; option->name; option++) {
		char text[CCP_OPTION_TEXT_SIZE];
		add_line(origin, "\n--%s=%s", option->name, ccp_option_text(option, values, text));
	}
	return true;
}

bool ccp_origin_of(struct ccp_origin *origin, const struct ccp_engine *engine,
                   const struct ccp_crew *crew, const struct ccp_frame *input,
                   struct ccp_error *err)
{
	*origin = (struct ccp_origin){0};
	/* A fill on MPI ranks depends on their number, which may change. */
	if (engine->scene_hash)
		add_line(origin, "\nscene=%016" PRIx64, *engine->scene_hash);
	else
		add_line(origin, "\ninput=%016" PRIx64, ccp_crew_fingerprint(crew, input));
	/* As a key, since other words may do the same work, and then only a replay can tell. */
	if (engine->pipeline)
		add_line(origin, "\npipeline %016" PRIx64 "=",
		         ccp_checksum(engine->pipeline, strlen(engine->pipeline), 0));
	if (!engine->stepper)
		return true;
	struct ccp_assemble_config assemble = engine->stepper->assemble;
	struct ccp_solve_config solve = engine->stepper->solving.config;
	return add_options(origin, input, ccp_assemble_options, &assemble, assemble.given, err) &&
	       add_options(origin, input, ccp_solve_options, &solve, solve.given, err);
}

static struct ccp_origin with_first(const struct ccp_origin *origin, uint64_t first)
{
	struct ccp_origin record = {0};
	add_line(&record, "first=%016" PRIx64 "%s\n", first, origin->text);
	return record;
}

/* To be freed; NULL if memory runs out. */
static char *path_beside(const struct ccp_sink *sink)
{
	char *path = NULL;
	const char *leaf = strrchr(sink->target, '/') + 1;
	return asprintf(&path, "%s/.%s.origin", sink->folder, leaf) < 0 ? NULL : path;
}

void ccp_origin_store(const struct ccp_origin *origin, uint64_t first, int64_t length,
                      const struct ccp_sink *sink)
{
	struct ccp_origin record = with_first(origin, first);
	add_line(&record, "length=%" PRId64 "\n", length);
	const size_t size = strlen(record.text);
	if (fsetxattr(sink->fd, attribute, record.text, size, 0) == 0 || errno != ENOTSUP ||
	    !sink->target || sink->replace_at_close)
		return;
	struct ccp_sink beside = {.fd = -1};
	struct ccp_error ignored = {0};
	char *path = path_beside(sink);
	if (path && ccp_sink_open(&beside, path, &ignored))
		ccp_sink_write(&beside, record.text, size, &ignored);
	ccp_sink_close(&beside, &ignored);
	free(path);
}

static struct ccp_origin load(const struct ccp_sink *sink)
{
	struct ccp_origin record = {0};
	if (getxattr(sink->target, attribute, record.text, sizeof record.text - 1) >= 0)
		return record;
	char *path = path_beside(sink);
	FILE *file = path ? fopen(path, "re") : NULL;
	if (file) {
		record.text[fread(record.text, 1, sizeof record.text - 1, file)] = '\0';
		fclose(file);
	}
	free(path);
	return record;
}

static int line_length(const char *text)
{
	return (int)strcspn(text, "\n");
}

static void tell_apart(const char *name, const char *line, const char *own, const char *stored,
                       struct ccp_error *err)
{
	const int key = (int)(own - line) - 1;
	if (line[0] == '-')
		ccp_error_set(err, CCP_FAILED, "%s was made with %.*s %.*s, not %.*s", name, key, line,
		              line_length(stored), stored, line_length(own), own);
	else
		ccp_error_set(err, CCP_FAILED, "%s was made from another %.*s", name, key, line);
}

struct ccp_voucher ccp_origin_vouch(const struct ccp_origin *origin, uint64_t first,
                                    const struct ccp_sink *sink, struct ccp_error *err)
{
	const struct ccp_origin stored = load(sink);
	const struct ccp_origin own = with_first(origin, first);
	const char *length = strstr(stored.text, "\nlength=");
	if (!length || strncmp(stored.text, own.text, (size_t)line_length(own.text) + 1) != 0)
		return (struct ccp_voucher){0};
	struct ccp_voucher voucher = {strtoull(strchr(length, '=') + 1, NULL, 10), true};
	for (const char *line = strchr(own.text, '\n'); line[1]; line = strchr(line + 1, '\n')) {
		const size_t key = strcspn(line, "=") + 1;
		const char *match = memmem(stored.text, strlen(stored.text), line, key);
		if (!match)
			voucher.is_same = false;
		else if (strncmp(match + key, line + key, (size_t)line_length(line + key) + 1) != 0)
			tell_apart(sink->name, line + 1, line + key, match + key, err);
	}
	return voucher;
}
