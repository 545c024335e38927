#include "formats/mesh_text.h"

#include "base/memory.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_QUOTED = 40 };

static size_t line_break(const char *at)
{
	return at[0] == '\r' ? 1U + (at[1] == '\n') : at[0] == '\n';
}

/* The length of a backslash that joins two lines, with its line break. */
static size_t continuation(const char *at)
{
	if (*at != '\\')
		return 0;
	const size_t lead = 1 + strspn(at + 1, " \t");
	return line_break(at + lead) ? lead + line_break(at + lead) : 0;
}

/* Also a no-break space, and the byte-order mark that joining files leaves inside one. */
static size_t blank(const char *at)
{
	if ((unsigned char)*at <= ' ')
		return *at && !line_break(at);
	if (at[0] == '\xc2' && at[1] == '\xa0')
		return 2;
	return at[0] == '\xef' && at[1] == '\xbb' && at[2] == '\xbf' ? 3 : 0;
}

bool ccp_mesh_text_word(struct ccp_mesh_text *text)
{
	const char *at = text->next;
	while (blank(at) || continuation(at)) {
		text->line += !blank(at);
		at += blank(at) + continuation(at);
	}
	text->word = at;
	if (*at != '#')
		while ((unsigned char)*at > ' ' && !blank(at) && !continuation(at))
			at++;
	text->length = (size_t)(at - text->word);
	text->next = at;
	return text->length > 0;
}

bool ccp_mesh_text_line(struct ccp_mesh_text *text)
{
	do {
		text->next += strcspn(text->next, "\r\n");
		text->next += line_break(text->next);
		if (!*text->next) {
			text->length = 0;
			return false;
		}
		text->line++;
	} while (!ccp_mesh_text_word(text));
	return true;
}

bool ccp_mesh_text_next(struct ccp_mesh_text *text)
{
	return ccp_mesh_text_word(text) || ccp_mesh_text_line(text);
}

bool ccp_mesh_text_is(const struct ccp_mesh_text *text, const char *word)
{
	return text->length == strlen(word) && strncasecmp(text->word, word, text->length) == 0;
}

bool ccp_mesh_text_refuse(const struct ccp_mesh_text *text, const char *complaint)
{
	const int shown = text->length < LONGEST_QUOTED ? (int)text->length : LONGEST_QUOTED;
	return CCP_FAIL(text->err, "'%.*s' %s", shown, text->word, complaint);
}

static bool take_coordinate(struct ccp_mesh_text *text, double *value)
{
	if (!ccp_mesh_text_word(text))
		return CCP_FAIL(text->err, *text->next ? "a vertex needs three coordinates"
		                                       : "the file is truncated: it ends in a vertex");
	char *end = NULL;
	*value = strtod(text->word, &end);
	if (end != text->next)
		return ccp_mesh_text_refuse(
			text, *end == ',' ? "is not a number: use a decimal point, and spaces between numbers"
							  : "is not a number");
	if (!isfinite(*value))
		return ccp_mesh_text_refuse(text, "is not a finite coordinate");
	/* Squared areas must not overflow. */
	return fabs(*value) <= FLT_MAX || ccp_mesh_text_refuse(text, "is too large for a coordinate");
}

bool ccp_mesh_text_vertex(struct ccp_mesh_text *text)
{
	struct ccp_mesh *mesh = &text->file->mesh;
	vec3 point;
	if (!take_coordinate(text, &point.x) || !take_coordinate(text, &point.y) ||
	    !take_coordinate(text, &point.z))
		return false;
	if (mesh->vertices == INT32_MAX)
		return CCP_FAIL(text->err, "too many vertices");
	if (!ccp_reserve(&mesh->vertex, &text->vertex_room, mesh->vertices + 1, sizeof point))
		return CCP_FAIL_MEMORY(text->err);
	mesh->vertex[mesh->vertices++] = point;
	return true;
}

bool ccp_mesh_text_reserve_triangles(struct ccp_mesh_text *text, size_t count)
{
	struct ccp_mesh *mesh = &text->file->mesh;
	if (mesh->triangles + count > INT32_MAX / 3)
		return CCP_FAIL(text->err, "too many triangles");
	return ccp_reserve(&mesh->triangle, &text->triangle_room, mesh->triangles + count,
	                   sizeof *mesh->triangle) ||
	       CCP_FAIL_MEMORY(text->err);
}

bool ccp_mesh_text_border(struct ccp_mesh_text *text)
{
	struct ccp_mesh_file *file = text->file;
	if (!ccp_reserve(&file->object_start, &text->object_room, file->objects + 2, sizeof(size_t)))
		return CCP_FAIL_MEMORY(text->err);
	file->object_start[0] = 0;
	if (file->mesh.triangles > file->object_start[file->objects])
		file->object_start[++file->objects] = file->mesh.triangles;
	return true;
}
