#include "formats/words.h"

#include "formats/body_table.h"
#include "formats/number.h"
#include "formats/plain_names.h"

#include <stdlib.h>
#include <string.h>

void ccp_word_joined(struct ccp_words *out, const char *text)
{
	if (out->err->status == CCP_OK)
		ccp_sink_write(out->sink, text, strlen(text), out->err);
	out->spaced = false;
}

void ccp_word(struct ccp_words *out, const char *text)
{
	if (out->spaced)
		ccp_word_joined(out, " ");
	ccp_word_joined(out, text);
	out->spaced = true;
}

void ccp_word_integer(struct ccp_words *out, int64_t value)
{
	char text[CCP_NUMBER_SIZE];
	ccp_format_integer(value, text);
	ccp_word(out, text);
}

void ccp_word_real(struct ccp_words *out, double value)
{
	char text[CCP_NUMBER_SIZE];
	ccp_format_real(value, text);
	ccp_word(out, text);
}

void ccp_word_vector(struct ccp_words *out, vec3 value)
{
	ccp_word_real(out, value.x);
	ccp_word_real(out, value.y);
	ccp_word_real(out, value.z);
}

bool ccp_words_end(struct ccp_words *out, const char *text)
{
	ccp_word_joined(out, text);
	ccp_word_joined(out, "\n");
	return out->err->status == CCP_OK;
}

bool ccp_listing_of(struct ccp_listing *list, const struct ccp_frame *frame, struct ccp_error *err)
{
	*list = (struct ccp_listing){ccp_view_of(frame), ccp_keys_in_order(frame, CCP_BODIES, err)};
	list->user = ccp_plain_columns(frame, &list->user_count, err);
	for (size_t i = 0; i < list->view.bodies.count; i++) {
		if (ccp_is_sphere(&list->view.bodies, i))
			continue;
		const vec3 half = ccp_body_half_extents(&list->view, i, &list->extents);
		list->has_shapes = true;
		list->has_volumes |=
			ccp_printed_alike(fmin(half.x, fmin(half.y, half.z)), list->view.bodies.radius[i]);
	}
	return list->keys && list->user;
}

void ccp_listing_free(struct ccp_listing *list)
{
	free(list->keys);
	free(list->user);
}

void ccp_words_user(struct ccp_words *out, const struct ccp_listing *list, size_t body)
{
	for (const struct ccp_column *c = list->user; c < list->user + list->user_count; c++)
		for (size_t i = body * c->width; i < (body + 1) * c->width; i++)
			if (c->type == CCP_F64)
				ccp_word_real(out, ((const double *)c->data)[i]);
			else if (c->type == CCP_I64)
				ccp_word_integer(out, ((const int64_t *)c->data)[i]);
			else if (c->type == CCP_I32)
				ccp_word_integer(out, ((const int32_t *)c->data)[i]);
			else
				ccp_word_integer(out, ((const uint8_t *)c->data)[i]);
}
