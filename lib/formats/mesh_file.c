/* Tells the kinds of file apart, and reads binary STL. */
#include "formats/mesh_file.h"

#include "base/memory.h"
#include "base/source.h"
#include "formats/mesh_text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { TITLE = 80, HEADER = 84, RECORD = 50, NORMAL = 12 };

static uint32_t little_endian(const unsigned char *bytes)
{
	return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static double float_at(const unsigned char *bytes)
{
	const uint32_t bits = little_endian(bytes);
	float value = 0;
	memcpy(&value, &bits, sizeof value);
	return value;
}

static bool count_records(const unsigned char *header, size_t size, size_t *count,
                          struct ccp_error *err)
{
	if (size < HEADER)
		return CCP_FAIL(err, "truncated in the header, or not binary STL");
	const size_t present = (size - HEADER) / RECORD;
	const bool whole = (size - HEADER) % RECORD == 0;
	*count = little_endian(header + TITLE);
	if (*count == 0 && whole) /* written to a stream, and never filled in */
		*count = present;
	if (*count > present)
		return CCP_FAIL(err, "truncated in triangle %zu of %zu, or not binary STL", present + 1,
		                *count);
	if (*count < present && whole)
		return CCP_FAIL(err, "the header counts %zu triangles, but the file holds %zu", *count,
		                present);
	return *count <= INT32_MAX / 3 || CCP_FAIL(err, "too many triangles");
}

static bool read_records(struct ccp_mesh_file *file, struct ccp_source *source, size_t count,
                         struct ccp_error *err)
{
	struct ccp_mesh *mesh = &file->mesh;
	mesh->vertex = ccp_alloc(3 * count, sizeof *mesh->vertex);
	mesh->triangle = ccp_alloc(count, sizeof *mesh->triangle);
	file->object_start = calloc(2, sizeof *file->object_start);
	if (!mesh->vertex || !mesh->triangle || !file->object_start)
		return CCP_FAIL_MEMORY(err);
	for (; mesh->triangles < count; mesh->triangles++) {
		unsigned char record[RECORD];
		if (ccp_source_read(source, record, RECORD, err) < RECORD)
			return CCP_FAIL(err, "truncated in triangle %zu of %zu", mesh->triangles + 1, count);
		for (size_t i = 0; i < 3; i++) {
			const unsigned char *at = record + NORMAL + 3 * sizeof(float) * i;
			const vec3 point = {float_at(at), float_at(at + 4), float_at(at + 8)};
			if (!isfinite(vec_dot(point, point)))
				return CCP_FAIL(err, "triangle %zu: a coordinate is not finite",
				                mesh->triangles + 1);
			mesh->triangle[mesh->triangles].vertex[i] = (uint32_t)mesh->vertices;
			mesh->vertex[mesh->vertices++] = point;
		}
	}
	file->object_start[1] = count;
	file->objects = 1;
	return true;
}

static bool read_binary(struct ccp_mesh_file *file, struct ccp_source *source,
                        const unsigned char *header, size_t size, struct ccp_error *err)
{
	size_t count = 0;
	if (count_records(header, size, &count, err) && read_records(file, source, count, err))
		return true;
	ccp_error_prefix(err, "%s", source->name);
	return false;
}

/* Frees the content. */
static bool read_text(struct ccp_mesh_file *file, const char *path, char *content,
                      struct ccp_error *err)
{
	struct ccp_mesh_text text = {.file = file, .err = err, .next = content, .line = 1};
	const bool read = !ccp_mesh_text_next(&text) ||
	                  (ccp_mesh_text_is(&text, "solid") ? ccp_stl_read_text : ccp_obj_read)(&text);
	if (!read)
		ccp_error_prefix(err, "%s:%zu", path, text.line);
	free(content);
	return read;
}

/* Not by the first word, which may be "solid" in both. A binary file has the size that its count
 * gives. Failing that it does not decode, since a count below 2^24 has a zero byte. */
static bool read_either(struct ccp_mesh_file *file, struct ccp_source *source,
                        struct ccp_encoding encoding, struct ccp_error *err)
{
	struct stat status;
	unsigned char header[HEADER] = {0};
	if (fstat(source->fd, &status) != 0 || !S_ISREG(status.st_mode) || !source->owns_fd)
		return CCP_FAIL(err, "%s is not a regular file", source->name);
	const size_t size = (size_t)status.st_size;
	if (size == 0)
		return CCP_FAIL(err, "%s: the file is empty", source->name);
	ccp_source_read(source, header, HEADER, err);
	if (err->status != CCP_OK)
		return false;
	if (size == HEADER + (size_t)RECORD * little_endian(header + TITLE))
		return read_binary(file, source, header, size, err);
	struct ccp_error as_text = {0};
	struct ccp_error as_binary = {0};
	char *content = ccp_text_file_load(source->name, encoding, &as_text);
	if (content)
		return read_text(file, source->name, content, err);
	if (!memchr(header, 0, size < HEADER ? size : HEADER))
		return CCP_FAIL(err, "%s", as_text.message);
	return read_binary(file, source, header, size, &as_binary) ||
	       CCP_FAIL(err, "%s; as text, %s", as_binary.message, as_text.message);
}

bool ccp_mesh_file_read(struct ccp_mesh_file *file, const char *path, struct ccp_encoding encoding,
                        struct ccp_error *err)
{
	struct ccp_source source;
	if (!ccp_source_open(&source, path, err))
		return false;
	const bool read = read_either(file, &source, encoding, err);
	ccp_source_close(&source);
	return read &&
	       (file->mesh.triangles > 0 || CCP_FAIL(err, "%s: the file has no triangle", path));
}

void ccp_mesh_file_free(struct ccp_mesh_file *file)
{
	ccp_mesh_free(&file->mesh);
	free(file->object_start);
	*file = (struct ccp_mesh_file){0};
}
