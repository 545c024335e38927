#include "step/in_place.h"

#include "frame/locate.h"

void ccp_in_place_allow(struct ccp_sink *sink, const char *path)
{
	if (sink->target && ccp_claim_is_file(sink->claim, path))
		sink->claim->may_be_input = sink->replace_at_close = true;
}

/* Of the clock and the bodies' positions, which the stages before ccp-integrate leave alone, as
 * most edits do. */
static uint64_t fingerprint_places(const struct ccp_crew *crew, const struct ccp_frame *frame)
{
	struct ccp_column position = *ccp_field_column(frame, CCP_BODY_POSITION);
	struct ccp_frame places = {.step = frame->step, .time = frame->time};
	places.tables[CCP_BODIES] =
		(struct ccp_table){.rows = ccp_rows(frame, CCP_BODIES), .count = 1, .columns = &position};
	return ccp_crew_fingerprint(crew, &places);
}

/* One that cannot be read is not the frame that was read. */
static bool holds(const struct ccp_crew *crew, const char *path, struct ccp_frame_place place,
                  const struct ccp_frame *frame)
{
	struct ccp_reader reader;
	struct ccp_frame stored = {0};
	struct ccp_error ignored = {0};
	if (!crew->open_reader(crew->context, &reader, path, &ignored))
		return false;
	const uint64_t sought = fingerprint_places(crew, frame);
	bool is_found = false;
	ccp_source_seek(&reader.source, place.begin, &ignored);
	while (!is_found && reader.source.offset < place.end &&
	       !ccp_crew_any(crew, !ccp_read(&reader, &stored, &ignored)))
		is_found = fingerprint_places(crew, &stored) == sought;
	ccp_frame_free(&stored);
	ccp_source_close(&reader.source);
	return is_found;
}

uint64_t ccp_in_place_recognise(struct ccp_sink *sink, const char *path,
                                const struct ccp_crew *crew, const struct ccp_frame *frame)
{
	struct ccp_frame_place place = {0};
	if (crew->leads && sink->target) {
		place = ccp_frame_locate(sink->claim, frame);
		sink->claim->may_be_input |= place.end > 0;
	}
	crew->add(crew->context, (uint64_t *)&place, sizeof place / sizeof(uint64_t));
	const bool is_same = place.end > 0 && holds(crew, path, place, frame);
	sink->replace_at_close |= is_same;
	return is_same ? place.frames : 0;
}

bool ccp_in_place_check(const struct ccp_sink *sink, uint64_t frames, struct ccp_error *err)
{
	return !sink->replace_at_close || frames <= 1 ||
	       CCP_FAIL_USAGE(err,
	                      "%s is the input, and its earlier frames would be lost: give the output "
	                      "another name",
	                      sink->name);
}
