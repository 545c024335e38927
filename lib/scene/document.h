/* A YAML text as a tree. An alias shares its anchor's node, so nothing is ever expanded. */
#pragma once

#include "base/error.h"

#include <stddef.h>

enum ccp_node_kind { CCP_NODE_EMPTY, CCP_NODE_SCALAR, CCP_NODE_LIST, CCP_NODE_MAP };

struct ccp_node {
	enum ccp_node_kind kind;
	unsigned line;
	size_t count; /* a map's items are key, value, key, value */
	struct ccp_node **items;
	struct ccp_node *older; /* in the document's chain of every node */
	double number;          /* NaN until the scalar is evaluated, which then happens only once */
	char text[];
};

/* Start from zeros, and free it even if parsing fails. */
struct ccp_document {
	struct ccp_node *root, *newest;
};

/* `name` is for messages. Every key of a map is a scalar. */
bool ccp_document_parse(struct ccp_document *document, const char *name, const char *text,
                        struct ccp_error *err);
void ccp_document_free(struct ccp_document *document);

/* NULL if `map` is NULL or lacks the key. */
struct ccp_node *ccp_node_get(const struct ccp_node *map, const char *key);
