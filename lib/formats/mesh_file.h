/* STL and OBJ files, told apart by their content. */
#pragma once

#include "formats/text_file.h"
#include "solid/mesh.h"

/* The mesh is as the file has it: not scaled, welded or repaired. Start from zeros, and free it in
 * any case. */
struct ccp_mesh_file {
	struct ccp_mesh mesh;
	size_t *object_start; /* the first triangle of each `o` or `solid`, and then their end */
	size_t objects;       /* none is empty */
};

/* An error names the file, the line or the triangle, and the cause. No triangle is an error. */
bool ccp_mesh_file_read(struct ccp_mesh_file *file, const char *path, struct ccp_encoding encoding,
                        struct ccp_error *err);
void ccp_mesh_file_free(struct ccp_mesh_file *file);
