/* Bytes become text here, by iconv. Nothing is guessed: text is UTF-8 unless the user says. */
#pragma once

#include "base/source.h"

struct ccp_encoding {
	const char *name;    /* any that iconv knows; NULL for UTF-8 */
	const char *setting; /* what the user names it with, for messages */
};
#define CCP_ENCODING_OPTION(name) ((struct ccp_encoding){name, "--encoding"})
#define CCP_ENCODING_KEY(name) ((struct ccp_encoding){name, "the key 'encoding'"})

/* Both return UTF-8 with no byte-order mark, to be freed; NULL with `err` set on failure. "-" is
 * standard input. */
char *ccp_text_file_load(const char *path, struct ccp_encoding encoding, struct ccp_error *err);
char *ccp_text_read(struct ccp_source *source, struct ccp_encoding encoding, struct ccp_error *err);

/* How many of the bytes, from the first, are UTF-8. */
size_t ccp_utf8_span(const char *bytes, size_t size);
