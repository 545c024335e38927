/* What the readers of ASCII STL and of OBJ share: words, points, and the mesh as it grows. */
#pragma once

#include "formats/mesh_file.h"

struct ccp_mesh_text {
	struct ccp_mesh_file *file;
	struct ccp_error *err;
	const char *next; /* in text that ends with a zero */
	size_t line;
	const char *word; /* the last one taken */
	size_t length;
	size_t vertex_room, triangle_room, object_room;
};

/* Takes the next word. False at the end of the line, or at a comment. */
bool ccp_mesh_text_word(struct ccp_mesh_text *text);

/* Skips the rest of this line, and takes the first word of a later one. False at the end. */
bool ccp_mesh_text_line(struct ccp_mesh_text *text);

/* Takes the next word, on whichever line. False at the end. */
bool ccp_mesh_text_next(struct ccp_mesh_text *text);

/* In any letter case. */
bool ccp_mesh_text_is(const struct ccp_mesh_text *text, const char *word);

/* Fails with "'word' complaint". */
bool ccp_mesh_text_refuse(const struct ccp_mesh_text *text, const char *complaint);

/* Takes three coordinates, and adds them to the mesh. */
bool ccp_mesh_text_vertex(struct ccp_mesh_text *text);

/* Makes room for that many more. */
bool ccp_mesh_text_reserve_triangles(struct ccp_mesh_text *text, size_t count);

/* Puts a border between objects after the triangles so far, unless one is there. */
bool ccp_mesh_text_border(struct ccp_mesh_text *text);

/* Each starts at the first word. An error has no place: it is on `text->line`. */
bool ccp_stl_read_text(struct ccp_mesh_text *text);
bool ccp_obj_read(struct ccp_mesh_text *text);
