#include "scene/document.h"

#include "base/memory.h"
#include "base/text.h"
#include "scene/names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

enum { DEEPEST = 32, MOST_ALIASED = 1000000000, MOST_SCANNED = 64 };

/* A list or map that has begun and not yet ended. */
struct open_node {
	struct ccp_yaml *node;
	int32_t anchor;
	bool in_brackets;
};

struct builder {
	struct ccp_document *document;
	struct open_node open[DEEPEST];
	size_t depth;
	struct ccp_yaml **waiting; /* the items of the open nodes, outermost first */
	size_t waiting_count, waiting_capacity;
	struct ccp_names anchors;
	struct ccp_yaml **anchored; /* NULL while the node is open, so that there are no cycles */
	size_t anchored_capacity;
	size_t aliased; /* values that aliases stand for */
	size_t line;
	struct ccp_error *err;
};

static struct ccp_yaml *new_node(struct builder *b, enum ccp_yaml_kind kind, const char *text)
{
	const size_t size = strlen(text) + 1;
	struct ccp_yaml *node = ccp_arena_take(&b->document->arena, sizeof *node + size);
	if (!node) {
		ccp_error_set(b->err, CCP_FAILED, "out of memory");
		return NULL;
	}
	*node = (struct ccp_yaml){kind, (unsigned)b->line, .values = 1, .number = NAN};
	memcpy(node->text, text, size);
	return node;
}

static bool declare_anchor(struct builder *b, const yaml_char_t *name, int32_t *anchor)
{
	*anchor = name ? ccp_names_add(&b->anchors, (const char *)name, b->err) : -1;
	if (*anchor < 0)
		return !name;
	if (!ccp_reserve(&b->anchored, &b->anchored_capacity, b->anchors.count,
	                 sizeof(struct ccp_yaml *)))
		return CCP_FAIL_MEMORY(b->err);
	b->anchored[*anchor] = NULL;
	return true;
}

/* Hands a finished node to its parent. */
static bool attach(struct builder *b, struct ccp_yaml *node, int32_t anchor)
{
	if (anchor >= 0)
		b->anchored[anchor] = node;
	if (b->depth == 0) {
		if (node->kind == CCP_YAML_EMPTY)
			return true;
		if (b->document->root) {
			b->line = node->line;
			return CCP_FAIL(b->err, "a second YAML document: a file holds one scene");
		}
		b->document->root = node;
		return true;
	}
	struct ccp_yaml *parent = b->open[b->depth - 1].node;
	if (parent->kind == CCP_YAML_MAP && parent->count % 2 == 0 && node->kind != CCP_YAML_SCALAR)
		return CCP_FAIL(b->err, "a key must be a word");
	if (!ccp_reserve(&b->waiting, &b->waiting_capacity, b->waiting_count + 1,
	                 sizeof(struct ccp_yaml *)))
		return CCP_FAIL_MEMORY(b->err);
	b->waiting[b->waiting_count++] = node;
	parent->count++;
	parent->values += node->values;
	return true;
}

static bool leaves_parenthesis_open(const char *text)
{
	ptrdiff_t open = 0;
	for (; *text; text++)
		open += (*text == '(') - (*text == ')');
	return open > 0;
}

static bool add_scalar(struct builder *b, const yaml_event_t *event)
{
	const char *text = (const char *)event->data.scalar.value;
	const bool plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
	if (strlen(text) != event->data.scalar.length)
		return CCP_FAIL(b->err, "a text holds a NUL character");
	if (plain && b->depth && b->open[b->depth - 1].in_brackets && leaves_parenthesis_open(text))
		return CCP_FAIL(b->err,
		                "'%.80s' lacks a ')': within [ ] and { } a comma ends a value, so "
		                "put arithmetic such as \"min(a, b)\" in quotes",
		                text);
	const bool empty = plain && (!*text || strcmp(text, "~") == 0 || strcmp(text, "null") == 0);
	int32_t anchor = -1;
	struct ccp_yaml *node = new_node(b, empty ? CCP_YAML_EMPTY : CCP_YAML_SCALAR, text);
	return node && declare_anchor(b, event->data.scalar.anchor, &anchor) && attach(b, node, anchor);
}

static bool add_alias(struct builder *b, const char *name)
{
	const int32_t anchor = ccp_names_find(&b->anchors, name);
	if (anchor < 0 || !b->anchored || !b->anchored[anchor])
		return CCP_FAIL(b->err, "alias *%s names no complete value above it", name);
	b->aliased += b->anchored[anchor]->values;
	if (b->aliased > MOST_ALIASED)
		return CCP_FAIL(b->err, "aliases stand for more than %d values", MOST_ALIASED);
	return attach(b, b->anchored[anchor], -1);
}

static int compare_keys(const void *first, const void *second, void *context)
{
	const struct ccp_yaml *map = context;
	const size_t a = *(const size_t *)first;
	const size_t b = *(const size_t *)second;
	const int order = strcmp(map->items[a]->text, map->items[b]->text);
	return order ? order : (a > b) - (a < b);
}

static bool sort_keys(struct builder *b, struct ccp_yaml *node)
{
	const size_t keys = node->count / 2;
	if (node->kind != CCP_YAML_MAP || keys <= MOST_SCANNED)
		return true;
	node->by_key = ccp_arena_take(&b->document->arena, keys * sizeof *node->by_key);
	if (!node->by_key)
		return CCP_FAIL_MEMORY(b->err);
	for (size_t k = 0; k < keys; k++)
		node->by_key[k] = 2 * k;
	qsort_r(node->by_key, keys, sizeof *node->by_key, compare_keys, node);
	return true;
}

static bool begin(struct builder *b, enum ccp_yaml_kind kind, const yaml_char_t *anchor,
                  bool in_brackets)
{
	if (b->depth == DEEPEST)
		return CCP_FAIL(b->err, "lists and maps are nested more than %d deep", DEEPEST);
	struct open_node *top = &b->open[b->depth++];
	*top = (struct open_node){.node = new_node(b, kind, ""), .in_brackets = in_brackets};
	return top->node && declare_anchor(b, anchor, &top->anchor);
}

static bool end(struct builder *b)
{
	const struct open_node top = b->open[--b->depth];
	const size_t bytes = top.node->count * sizeof(struct ccp_yaml *);
	b->waiting_count -= top.node->count;
	if (bytes > 0) {
		top.node->items = ccp_arena_take(&b->document->arena, bytes);
		if (!top.node->items)
			return CCP_FAIL_MEMORY(b->err);
		memcpy(top.node->items, b->waiting + b->waiting_count, bytes);
	}
	return sort_keys(b, top.node) && attach(b, top.node, top.anchor);
}

/* A tag such as !include asks for something that would not be done. */
static bool check_tag(struct builder *b, const yaml_event_t *event)
{
	static const char *const harmless[] = {YAML_STR_TAG,  YAML_INT_TAG,  YAML_FLOAT_TAG,
	                                       YAML_BOOL_TAG, YAML_NULL_TAG, YAML_SEQ_TAG,
	                                       YAML_MAP_TAG,  NULL};
	const yaml_char_t *tag = NULL;
	if (event->type == YAML_SCALAR_EVENT)
		tag = event->data.scalar.tag;
	else if (event->type == YAML_SEQUENCE_START_EVENT)
		tag = event->data.sequence_start.tag;
	else if (event->type == YAML_MAPPING_START_EVENT)
		tag = event->data.mapping_start.tag;
	return !tag || ccp_name_index(harmless, (const char *)tag) >= 0 ||
	       CCP_FAIL(b->err, "the YAML tag '%.80s' has no meaning in a scene", (const char *)tag);
}

static bool take_event(struct builder *b, const yaml_event_t *event)
{
	b->line = event->start_mark.line + 1;
	if (!check_tag(b, event))
		return false;
	switch (event->type) {
	case YAML_SCALAR_EVENT:
		return add_scalar(b, event);
	case YAML_ALIAS_EVENT:
		return add_alias(b, (const char *)event->data.alias.anchor);
	case YAML_SEQUENCE_START_EVENT:
		return begin(b, CCP_YAML_LIST, event->data.sequence_start.anchor,
		             event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE);
	case YAML_MAPPING_START_EVENT:
		return begin(b, CCP_YAML_MAP, event->data.mapping_start.anchor,
		             event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE);
	case YAML_SEQUENCE_END_EVENT:
	case YAML_MAPPING_END_EVENT:
		return b->depth > 0 && end(b);
	default:
		return event->type != YAML_STREAM_END_EVENT;
	}
}

static void refuse_syntax(struct builder *b, const yaml_parser_t *parser, const char *text)
{
	const char *problem = parser->problem;
	if (!problem) {
		ccp_error_set(b->err, CCP_FAILED, "out of memory");
		return;
	}
	b->line = parser->problem_mark.line + 1;
	if (parser->error == YAML_READER_ERROR) /* which has an offset and no line */
		for (size_t i = 0; i < parser->problem_offset && text[i]; i++)
			b->line += text[i] == '\n';
	if (strstr(problem, "cannot start any token") && strchr(text, '\t'))
		ccp_error_set(b->err, CCP_FAILED, "not YAML: %s (indent with spaces, not tabs)", problem);
	else if (parser->context)
		ccp_error_set(b->err, CCP_FAILED, "not YAML: %s, %s from line %zu", problem,
		              parser->context, parser->context_mark.line + 1);
	else
		ccp_error_set(b->err, CCP_FAILED, "not YAML: %s", problem);
}

bool ccp_document_parse(struct ccp_document *document, const char *name, const char *text,
                        struct ccp_error *err)
{
	struct builder b = {.document = document, .err = err};
	yaml_parser_t parser;
	if (!yaml_parser_initialize(&parser))
		return CCP_FAIL_MEMORY(err);
	yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
	for (bool more = true; more;) {
		yaml_event_t event;
		if (!yaml_parser_parse(&parser, &event)) {
			refuse_syntax(&b, &parser, text);
			break;
		}
		more = take_event(&b, &event);
		yaml_event_delete(&event);
	}
	yaml_parser_delete(&parser);
	ccp_names_free(&b.anchors);
	free(b.anchored);
	free(b.waiting);
	if (err->status != CCP_OK) {
		ccp_error_prefix(err, "%s:%zu", name, b.line);
		return false;
	}
	return document->root || CCP_FAIL(err, "%s is empty", name);
}

void ccp_document_free(struct ccp_document *document)
{
	ccp_arena_release(&document->arena);
	document->root = NULL;
}

size_t ccp_yaml_place(const struct ccp_yaml *map, const char *key)
{
	size_t at = 0;
	if (!map->by_key) {
		while (at < map->count && strcmp(map->items[at]->text, key) != 0)
			at += 2;
		return at;
	}
	for (size_t last = map->count / 2 - 1; at < last;) {
		const size_t middle = (at + last) / 2;
		if (strcmp(map->items[map->by_key[middle]]->text, key) < 0)
			at = middle + 1;
		else
			last = middle;
	}
	return strcmp(map->items[map->by_key[at]]->text, key) == 0 ? map->by_key[at] : map->count;
}

struct ccp_yaml *ccp_yaml_get(const struct ccp_yaml *map, const char *key)
{
	if (!map || map->kind != CCP_YAML_MAP)
		return NULL;
	const size_t at = ccp_yaml_place(map, key);
	return at < map->count ? map->items[at + 1] : NULL;
}
