#include "formats/text_file.h"

#include "base/memory.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

enum { PIECE = 1 << 16, MOST_GROWTH = 4 };

struct text {
	char *bytes;
	size_t size, capacity;
};

/* Stops with `text` ending where the bytes do not decode. A zero is no text either. */
static bool decode(iconv_t converter, struct ccp_source *source, struct text *text,
                   struct ccp_error *err)
{
	char piece[PIECE];
	size_t held = 0;
	for (bool more = true; more;) {
		const size_t got = ccp_source_read(source, piece + held, PIECE - held, err);
		more = got > 0 || held > 0;
		held += got;
		size_t room = MOST_GROWTH * (held + 8);
		if (!ccp_reserve(&text->bytes, &text->capacity, text->size + room + 1, 1))
			return CCP_FAIL_MEMORY(err);
		char *from = piece;
		char *const start = text->bytes + text->size;
		char *to = start;
		/* The last call gives up a letter that was kept back for its accents. */
		const bool stuck =
			iconv(converter, more ? &from : NULL, &held, &to, &room) == (size_t)-1 && from == piece;
		*to = '\0';
		text->size += strlen(start);
		if (stuck || text->bytes + text->size != to)
			return false;
		memmove(piece, from, held);
	}
	return err->status == CCP_OK;
}

static size_t count_lines(const struct text *text)
{
	size_t lines = 1;
	for (size_t at = 0; at < text->size; at++)
		lines +=
			text->bytes[at] == '\n' || (text->bytes[at] == '\r' && text->bytes[at + 1] != '\n');
	return lines;
}

static char *finish(struct text *text)
{
	static const char mark[] = "\ufeff";
	if (strncmp(text->bytes, mark, strlen(mark)) == 0) {
		text->size -= strlen(mark);
		memmove(text->bytes, text->bytes + strlen(mark), text->size + 1);
	}
	/* A scene may hold thousands of small files. */
	char *trimmed = realloc(text->bytes, text->size + 1);
	return trimmed ? trimmed : text->bytes;
}

char *ccp_text_read(struct ccp_source *source, struct ccp_encoding encoding, struct ccp_error *err)
{
	const char *name = encoding.name ? encoding.name : "UTF-8";
	iconv_t converter = iconv_open("UTF-8", name);
	if ((intptr_t)converter == -1) {
		if (errno == EINVAL)
			ccp_error_set(err, CCP_FAILED,
			              "%s: unknown encoding '%.40s': %s takes the names that iconv -l lists",
			              source->name, name, encoding.setting);
		ccp_error_set(err, CCP_FAILED, "out of memory");
		return NULL;
	}
	struct text text = {0};
	const bool decoded = decode(converter, source, &text, err);
	iconv_close(converter);
	if (decoded)
		return finish(&text);
	ccp_error_set(err, CCP_FAILED,
	              "%s:%zu: this is not text in %.40s: name the file's encoding with %s, such as "
	              "UTF-16 or WINDOWS-1252",
	              source->name, count_lines(&text), name, encoding.setting);
	free(text.bytes);
	return NULL;
}

char *ccp_text_file_load(const char *path, struct ccp_encoding encoding, struct ccp_error *err)
{
	struct ccp_source source;
	if (!ccp_source_open(&source, path, err))
		return NULL;
	char *text = ccp_text_read(&source, encoding, err);
	ccp_source_close(&source);
	return text;
}

size_t ccp_utf8_span(const char *bytes, size_t size)
{
	iconv_t converter = iconv_open("UTF-32", "UTF-8");
	if ((intptr_t)converter == -1)
		return 0;
	char *from = (char *)bytes;
	for (bool full = true; full;) {
		char unused[256];
		char *to = unused;
		size_t room = sizeof unused;
		full = iconv(converter, &from, &size, &to, &room) == (size_t)-1 && errno == E2BIG;
	}
	iconv_close(converter);
	return (size_t)(from - bytes);
}
