/* A YAML text as a tree. An alias shares its anchor's node, so nothing is ever expanded. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <stddef.h>

enum ccp_yaml_kind { CCP_YAML_EMPTY, CCP_YAML_SCALAR, CCP_YAML_LIST, CCP_YAML_MAP };

struct ccp_yaml {
	enum ccp_yaml_kind kind;
	unsigned line;
	size_t count; /* a map's items are key, value, key, value */
	struct ccp_yaml **items;
	size_t *by_key; /* of a large map: the places of its keys, in the order of their texts */
	size_t values;  /* itself and all within it, if aliases were written out */
	double number;  /* NaN until the scalar is evaluated outside every copy */
	size_t shapes;  /* one more than the row of shapes last made of it */
	char text[];
};

/* Start from zeros, and free it even if parsing fails. */
struct ccp_document {
	struct ccp_yaml *root;
	struct ccp_arena arena; /* of the nodes and their arrays */
};

/* `name` is for messages. Every key of a map is a scalar. */
bool ccp_document_parse(struct ccp_document *document, const char *name, const char *text,
                        struct ccp_error *err);
void ccp_document_free(struct ccp_document *document);

/* Where a key first is among the items of a map; their count if it is absent. */
size_t ccp_yaml_place(const struct ccp_yaml *map, const char *key);

/* NULL if `map` is NULL or lacks the key. */
struct ccp_yaml *ccp_yaml_get(const struct ccp_yaml *map, const char *key);
