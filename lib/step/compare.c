#include "step/compare.h"

#include "formats/row.h"
#include "frame/read.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct stream {
	struct ccp_reader reader;
	struct ccp_frame frame;
	bool ended;
};

static const struct ccp_frame *next_frame(struct stream *stream, struct ccp_error *err)
{
	stream->ended =
		stream->ended || err->status != CCP_OK || !ccp_read(&stream->reader, &stream->frame, err);
	return stream->ended ? NULL : &stream->frame;
}

static bool compare_all(struct ccp_diff *diff, struct stream *a, struct stream *b,
                        struct ccp_error *err)
{
	while (!a->ended || !b->ended) {
		const struct ccp_frame *first = next_frame(a, err);
		const struct ccp_frame *second = next_frame(b, err);
		if (err->status != CCP_OK || !ccp_diff_add(diff, first, second, err))
			return false;
	}
	return true;
}

static void close_stream(struct stream *stream)
{
	ccp_source_close(&stream->reader.source);
	ccp_frame_free(&stream->frame);
}

static void put_place(struct ccp_row *row, enum ccp_table_id table,
                      const struct ccp_difference *found)
{
	char place[96] = "";
	if (found->size == 0)
		ccp_row_text(row, "");
	else
		ccp_row_integer(row, found->step);
	if (found->size != 0 && table == CCP_BODIES)
		snprintf(place, sizeof place, "body %" PRId64, found->key.a);
	if (found->size != 0 && table == CCP_CONTACTS)
		snprintf(place, sizeof place, "contact %" PRId64 " %" PRId64 " %" PRId32, found->key.a,
		         found->key.b, found->key.feature);
	ccp_row_text(row, place);
}

static bool put_table(const struct ccp_diff *diff, struct ccp_row *row)
{
	static const char *const headings[] = {"quantity", "difference", "verdict",
	                                       "step",     "where",      NULL};
	static const char *const verdicts[] = {
		[CCP_WITHIN] = "within", [CCP_BEYOND] = "beyond", [CCP_NOT_JUDGED] = "unjudged"};
	ccp_row_texts(row, headings);
	for (enum ccp_quantity quantity = 0; ccp_row_end(row) && quantity < CCP_QUANTITIES;
	     quantity++) {
		ccp_row_text(row, ccp_quantities[quantity].name);
		ccp_row_real(row, diff->greatest[quantity].size);
		ccp_row_text(row, verdicts[ccp_diff_verdict(diff, quantity)]);
		put_place(row, ccp_quantities[quantity].table, &diff->greatest[quantity]);
	}
	return row->err->status == CCP_OK;
}

bool ccp_compare_streams(struct ccp_diff *diff, const char *path_a, const char *path_b,
                         struct ccp_sink *sink, struct ccp_error *err)
{
	if (strcmp(path_a, "-") == 0 && strcmp(path_b, "-") == 0)
		return CCP_FAIL_USAGE(err, "only one of A and B can be standard input");
	struct stream a = {0};
	struct stream b = {0};
	const bool ok = ccp_reader_open(&a.reader, path_a, err) &&
	                ccp_reader_open(&b.reader, path_b, err) && compare_all(diff, &a, &b, err);
	close_stream(&a);
	close_stream(&b);
	return ok && put_table(diff, &(struct ccp_row){.sink = sink, .err = err});
}
