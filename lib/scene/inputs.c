#include "scene/inputs.h"

#include "base/memory.h"
#include "formats/csv_read.h"
#include "formats/row.h"
#include "formats/unit.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The keys of `params` and `types` are the user's own words. */
static bool find_files(const char *key, const struct ccp_yaml *node, struct ccp_names *files,
                       struct ccp_error *err)
{
	const struct ccp_yaml *file = ccp_yaml_get(node, "file");
	if (file && file->kind == CCP_YAML_SCALAR && strcmp(key, "params") != 0 &&
	    strcmp(key, "types") != 0 && ccp_names_add(files, file->text, err) < 0)
		return false;
	for (size_t at = 0; at < node->count; at++)
		if (!find_files(node->kind == CCP_YAML_MAP && at % 2 ? node->items[at - 1]->text : "",
		                node->items[at], files, err))
			return false;
	return true;
}

bool ccp_scene_files(const struct ccp_yaml *root, struct ccp_names *files, struct ccp_error *err)
{
	return find_files("", root, files, err);
}

/* A scene that arrives through a descriptor has no folder of its own. */
char *ccp_scene_directory(const char *scene)
{
	const char *slash = strrchr(scene, '/');
	if (!slash || strcmp(scene, "/dev/stdin") == 0 || strstr(scene, "/dev/fd/") == scene ||
	    strstr(scene, "/proc/self/fd/") == scene)
		return strdup("./");
	return strndup(scene, (size_t)(slash + 1 - scene));
}

static bool claim_file(const char *directory, const char *name, struct ccp_error *err)
{
	char *path = NULL;
	if (asprintf(&path, "%s%s", name[0] == '/' ? "" : directory, name) < 0)
		return CCP_FAIL_MEMORY(err);
	const bool ok = access(path, R_OK) != 0 || ccp_claim_input(path, err);
	free(path);
	return ok;
}

bool ccp_scene_claim_files(const char *scene, const struct ccp_yaml *root, struct ccp_error *err)
{
	struct ccp_names files = {0};
	char *directory = ccp_scene_directory(scene);
	bool ok = (directory || CCP_FAIL_MEMORY(err)) && ccp_scene_files(root, &files, err);
	for (size_t i = 0; ok && i < files.count; i++)
		ok = claim_file(directory, files.texts[i], err);
	ccp_names_free(&files);
	free(directory);
	return ok;
}

/* The YAML parser drops comments. A param's value is arithmetic, and so holds no #. */
static void copy_comment(char *text, unsigned line, char *comment, size_t size)
{
	for (; line > 1 && *text; line--)
		text = ccp_line_after(text);
	text += strcspn(text, "#\r\n");
	text += strspn(text, "# \t");
	snprintf(comment, size, "%.*s", (int)strcspn(text, "\r\n"), text);
}

static bool is_unit(const char *text)
{
	return *text && *text != '-' && !isdigit((unsigned char)*text) &&
	       ccp_unit_read(text, &(struct ccp_unit){0});
}

/* A clause of the comment that is only a unit, as in "its slope, in degrees"; or the end of the
 * name, as in d_mm but not in r_min, r_in or bed_h. Cuts the comment up. */
static const char *stated_unit(const char *name, char *comment)
{
	for (char *clause; (clause = strsep(&comment, ",;:()[]"));) {
		clause += strspn(clause, " ");
		for (size_t end = strlen(clause); end > 0 && strchr(" .", clause[end - 1]);)
			clause[--end] = '\0';
		if (is_unit(clause))
			return clause + (strncmp(clause, "in ", 3) == 0 ? 3 : 0);
	}
	const char *end = strrchr(name, '_') ? strrchr(name, '_') + 1 : name;
	const bool is_word =
		strlen(end) < 2 || strcasecmp(end, "min") == 0 || strcasecmp(end, "in") == 0;
	return !is_word && !strpbrk(end, "0123456789") && is_unit(end) ? end : "";
}

static const char *unit_of_key(const char *key)
{
	static const char *const units[][2] = {
		{" radius radii diameter diameters length size height amplitude ", "m"},
		{" position centre min max top below above ", "m"},
		{" mass ", "kg"},
		{" density ", "kg/m3"},
		{" mass_rate ", "kg/s"},
		{" time_step from until ", "s"},
		{" velocity conveyor ", "m/s"},
		{" angular_velocity ", "rad/s"},
		{" gravity ", "m/s2"},
		{" cohesion force ", "N"},
	};
	char word[64];
	snprintf(word, sizeof word, " %s ", key);
	for (size_t k = 0; k < CCP_COUNT(units); k++)
		if (strstr(units[k][0], word))
			return units[k][1];
	/* As inner_radius and total_mass. */
	return strchr(key, '_') ? unit_of_key(strrchr(key, '_') + 1) : "";
}

/* Other arithmetic, such as d / 1000, may convert a unit. */
static bool is_itself_or_half(const char *text, const char *name)
{
	text += strspn(text, "- ");
	if (strncmp(text, name, strlen(name)) != 0)
		return false;
	text += strlen(name);
	text += strspn(text, " ");
	return !*text || (*text == '/' && strcmp(text + 1 + strspn(text + 1, " "), "2") == 0);
}

/* Keys are SI, so a param that is the value of one has its unit. That does not hold beside a
 * `scale`, nor in an assembly, whose params are its own. */
static const char *unit_by_use(const char *name, const char *key, const struct ccp_yaml *node)
{
	if (node->kind == CCP_YAML_SCALAR)
		return is_itself_or_half(node->text, name) ? unit_of_key(key) : "";
	const bool is_map = node->kind == CCP_YAML_MAP;
	if (strcmp(key, "params") == 0 || strcmp(key, "assemblies") == 0 ||
	    (is_map && ccp_yaml_get(node, "scale")))
		return "";
	const char *unit = "";
	for (size_t at = is_map; !*unit && at < node->count; at += 1 + is_map)
		unit = unit_by_use(name, is_map ? node->items[at - 1]->text : key, node->items[at]);
	return unit;
}

static bool list(struct ccp_row *row, char *text, const struct ccp_yaml *root)
{
	const struct ccp_yaml *params = ccp_yaml_get(root, "params");
	struct ccp_names files = {0};
	ccp_row_texts(row, (const char *const[]){"kind", "name", "unit", NULL});
	ccp_row_end(row);
	for (size_t at = 0; params && params->kind == CCP_YAML_MAP && at < params->count; at += 2) {
		char comment[1024] = "";
		const unsigned line = params->items[at]->line;
		const bool shared = (at > 0 && params->items[at - 2]->line == line) ||
		                    (at + 2 < params->count && params->items[at + 2]->line == line);
		if (!shared)
			copy_comment(text, line, comment, sizeof comment);
		const char *name = params->items[at]->text;
		const char *unit = stated_unit(name, comment);
		unit = *unit ? unit : unit_by_use(name, "", root);
		ccp_row_texts(row, (const char *const[]){"param", name, unit, NULL});
		ccp_row_end(row);
	}
	ccp_scene_files(root, &files, row->err);
	for (size_t i = 0; i < files.count; i++) {
		ccp_row_texts(row, (const char *const[]){"file", files.texts[i], "", NULL});
		ccp_row_end(row);
	}
	ccp_names_free(&files);
	return row->err->status == CCP_OK;
}

bool ccp_scene_list_inputs(struct ccp_sink *sink, const struct ccp_scene_source *source,
                           struct ccp_error *err)
{
	struct ccp_document document = {0};
	char *text = ccp_scene_text(source->name, source->encoding, err);
	const bool listed = (text || CCP_FAIL_MEMORY(err)) &&
	                    ccp_document_parse(&document, source->name, text, err) &&
	                    ccp_scene_claim_files(source->name, document.root, err) &&
	                    list(&(struct ccp_row){sink, err}, text, document.root);
	ccp_document_free(&document);
	free(text);
	return listed;
}
