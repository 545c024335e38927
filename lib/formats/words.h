/* Lines of words with spaces between them, and the bodies that they are about. */
#pragma once

#include "base/sink.h"
#include "formats/surface.h"
#include "frame/order.h"

/* After a failure words are dropped, and ccp_words_end says so. */
struct ccp_words {
	struct ccp_sink *sink;
	struct ccp_error *err;
	bool spaced; /* the next word follows another */
};

void ccp_word(struct ccp_words *out, const char *text);

/* With no space on either side. */
void ccp_word_joined(struct ccp_words *out, const char *text);

void ccp_word_integer(struct ccp_words *out, int64_t value);
void ccp_word_real(struct ccp_words *out, double value);
void ccp_word_vector(struct ccp_words *out, vec3 value);

/* Ends the line after `text`, which has no space before it. */
bool ccp_words_end(struct ccp_words *out, const char *text);

struct ccp_listing {
	struct ccp_view view;
	struct ccp_key *keys;
	bool has_shapes;
	bool has_volumes; /* some shape has a sphere's extents, so only its volume tells it from one */
	struct ccp_extents extents;
	struct ccp_column *user; /* see ccp_plain_columns */
	size_t user_count;
};

/* Free it after a failure too. */
bool ccp_listing_of(struct ccp_listing *list, const struct ccp_frame *frame, struct ccp_error *err);
void ccp_listing_free(struct ccp_listing *list);

/* Every value that the user's columns have for the body in that row. */
void ccp_words_user(struct ccp_words *out, const struct ccp_listing *list, size_t body);
