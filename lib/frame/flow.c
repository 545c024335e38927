#include "frame/flow.h"

#include "frame/check.h"
#include "frame/splice.h"
#include "frame/views.h"

#include <stdlib.h>
#include <string.h>

struct ccp_inlets ccp_inlets_of(const struct ccp_frame *frame)
{
	return (struct ccp_inlets){
		.count = ccp_rows_present(frame, CCP_INLETS),
		.name = ccp_get(frame, CCP_INLET_NAME),
		.material = ccp_get(frame, CCP_INLET_MATERIAL),
		.shape_row = ccp_get(frame, CCP_INLET_SHAPE_ROW),
		.sizes = ccp_get(frame, CCP_INLET_SIZES),
		.body_mass = ccp_get(frame, CCP_INLET_BODY_MASS),
		.region = ccp_get(frame, CCP_INLET_REGION),
		.orientation = ccp_get(frame, CCP_INLET_ORIENTATION),
		.velocity = ccp_get(frame, CCP_INLET_VELOCITY),
		.spin = ccp_get(frame, CCP_INLET_SPIN),
		.feed = ccp_get(frame, CCP_INLET_FEED),
		.entered = ccp_get(frame, CCP_INLET_COUNT),
		.entered_mass = ccp_get(frame, CCP_INLET_MASS),
		.made = ccp_get(frame, CCP_INLET_MADE),
		.made_mass = ccp_get(frame, CCP_INLET_MADE_MASS),
		.waiting = ccp_get(frame, CCP_INLET_WAITING),
		.bin = ccp_get(frame, CCP_SIZE_BIN),
	};
}

struct ccp_outlets ccp_outlets_of(const struct ccp_frame *frame)
{
	return (struct ccp_outlets){
		.count = ccp_rows_present(frame, CCP_OUTLETS),
		.name = ccp_get(frame, CCP_OUTLET_NAME),
		.region = ccp_get(frame, CCP_OUTLET_REGION),
		.takes = ccp_get(frame, CCP_OUTLET_TAKES),
		.inlet = ccp_get(frame, CCP_OUTLET_INLET),
		.left = ccp_get(frame, CCP_OUTLET_COUNT),
		.left_mass = ccp_get(frame, CCP_OUTLET_MASS),
		.residence = ccp_get(frame, CCP_OUTLET_RESIDENCE),
	};
}

struct ccp_departures ccp_departures_of(const struct ccp_frame *frame)
{
	return (struct ccp_departures){
		.count = ccp_rows_present(frame, CCP_DEPARTURES),
		.serial = ccp_get(frame, CCP_DEPARTURE_SERIAL),
		.id = ccp_get(frame, CCP_DEPARTURE_ID),
		.name = ccp_get(frame, CCP_DEPARTURE_NAME),
		.outlet = ccp_get(frame, CCP_DEPARTURE_OUTLET),
		.time = ccp_get(frame, CCP_DEPARTURE_TIME),
		.entry_time = ccp_get(frame, CCP_DEPARTURE_ENTRY_TIME),
		.entry_position = ccp_get(frame, CCP_DEPARTURE_ENTRY_POSITION),
		.radius = ccp_get(frame, CCP_DEPARTURE_RADIUS),
		.mass = ccp_get(frame, CCP_DEPARTURE_MASS),
	};
}

bool ccp_inlets_have_more(const struct ccp_frame *frame)
{
	const double rounding = 1e-9; /* ten masses of 0.1 add up to less than 1 */
	const struct ccp_inlets inlets = ccp_inlets_of(frame);
	for (size_t k = 0; k < inlets.count; k++) {
		const struct ccp_feed *feed = &inlets.feed[k];
		if ((feed->rate > 0 || feed->mass_rate > 0) && inlets.waiting[k] == 0 &&
		    !ccp_time_has_come(frame, feed->until) && (double)inlets.made[k] < feed->most &&
		    inlets.made_mass[k] < feed->most_mass * (1 - rounding))
			return true;
	}
	return false;
}

int64_t ccp_next_id(const struct ccp_frame *frame)
{
	const int64_t *stored = ccp_get(frame, CCP_WORLD_NEXT_ID);
	const int64_t *id = ccp_get(frame, CCP_BODY_ID);
	int64_t highest = stored ? *stored - 1 : -1;
	for (size_t row = 0, rows = ccp_rows(frame, CCP_BODIES); row < rows; row++)
		highest = id[row] > highest ? id[row] : highest;
	return highest == INT64_MAX ? -1 : highest + 1;
}

bool ccp_set_next_id(struct ccp_frame *frame, int64_t id, struct ccp_error *err)
{
	int64_t *stored = ccp_add(frame, CCP_WORLD_NEXT_ID, err);
	if (stored)
		*stored = id;
	return stored != NULL;
}

bool ccp_note_entries(struct ccp_frame *frame, struct ccp_error *err)
{
	const size_t rows = ccp_rows(frame, CCP_BODIES);
	if (!ccp_get(frame, CCP_BODY_ENTRY_TIME)) {
		double *time = ccp_add(frame, CCP_BODY_ENTRY_TIME, err);
		if (!time)
			return false;
		for (size_t row = 0; row < rows; row++)
			time[row] = frame->time;
	}
	if (ccp_get(frame, CCP_BODY_ENTRY_POSITION))
		return true;
	vec3 *position = ccp_add(frame, CCP_BODY_ENTRY_POSITION, err);
	return position && memcpy(position, ccp_get(frame, CCP_BODY_POSITION), rows * sizeof *position);
}

static bool note_passed(struct ccp_frame *frame, enum ccp_table_id table, enum ccp_field total,
                        enum ccp_field edited, struct ccp_error *err)
{
	free(ccp_release(frame, edited));
	const double *mass = ccp_get(frame, total);
	if (!mass || frame->time == 0)
		return true;
	struct ccp_passed *passed = ccp_add(frame, edited, err);
	for (size_t k = 0; passed && k < ccp_rows(frame, table); k++)
		passed[k] = (struct ccp_passed){frame->time, mass[k]};
	return passed != NULL;
}

bool ccp_note_edit(struct ccp_frame *frame, struct ccp_error *err)
{
	return note_passed(frame, CCP_INLETS, CCP_INLET_MASS, CCP_INLET_EDITED, err) &&
	       note_passed(frame, CCP_OUTLETS, CCP_OUTLET_MASS, CCP_OUTLET_EDITED, err);
}
