/* ASCII STL. Normals are skipped unread: exporters write zeros and NaN there. */
#include "formats/mesh_text.h"

#include <stdio.h>

static bool unexpected(const struct ccp_mesh_text *text, const char *wanted)
{
	if (!*text->next)
		return CCP_FAIL(text->err, "the file is truncated: it ends before '%s'", wanted);
	char complaint[64];
	snprintf(complaint, sizeof complaint, "stands where '%s' belongs", wanted);
	return ccp_mesh_text_refuse(text, complaint);
}

static bool expect(struct ccp_mesh_text *text, const char *wanted)
{
	ccp_mesh_text_next(text);
	return ccp_mesh_text_is(text, wanted) || unexpected(text, wanted);
}

static bool read_facet(struct ccp_mesh_text *text)
{
	enum { WORDS_OF_NORMAL = 4 };
	struct ccp_mesh *mesh = &text->file->mesh;
	ccp_mesh_text_next(text);
	for (int i = 0; i < WORDS_OF_NORMAL && !ccp_mesh_text_is(text, "outer"); i++)
		ccp_mesh_text_next(text);
	if (!ccp_mesh_text_is(text, "outer"))
		return unexpected(text, "outer loop");
	if (!expect(text, "loop"))
		return false;
	const uint32_t first = (uint32_t)mesh->vertices;
	for (int i = 0; i < 3; i++)
		if (!expect(text, "vertex") || !ccp_mesh_text_vertex(text))
			return false;
	if (!expect(text, "endloop") || !expect(text, "endfacet") ||
	    !ccp_mesh_text_reserve_triangles(text, 1))
		return false;
	mesh->triangle[mesh->triangles++] = (struct ccp_triangle){{first, first + 1, first + 2}};
	return true;
}

static bool read_solid(struct ccp_mesh_text *text)
{
	if (!ccp_mesh_text_is(text, "solid"))
		return unexpected(text, "solid");
	for (ccp_mesh_text_line(text); ccp_mesh_text_is(text, "facet"); ccp_mesh_text_next(text))
		if (!read_facet(text))
			return false;
	if (ccp_mesh_text_is(text, "endsolid") || ccp_mesh_text_is(text, "end"))
		return ccp_mesh_text_border(text);
	return unexpected(text, *text->next ? "facet" : "endsolid");
}

bool ccp_stl_read_text(struct ccp_mesh_text *text)
{
	while (read_solid(text)) {
		/* What follows the last solid is ignored, unless triangles would be lost with it. */
		struct ccp_mesh_text ahead = *text;
		bool more = false;
		while (!more && ccp_mesh_text_line(&ahead))
			more = ccp_mesh_text_is(&ahead, "solid") || ccp_mesh_text_is(&ahead, "facet");
		if (!more)
			return true;
		*text = ahead;
	}
	return false;
}
