#include "measure/rates.h"

static bool departures_agree(const struct ccp_flow_memory *before,
                             const struct ccp_departures *left)
{
	for (size_t k = 0; k < left->count; k++)
		if (left->serial[k] == before->next_serial - 1
		        ? left->id[k] != before->last_id || left->time[k] != before->last_time
		        : left->serial[k] == before->next_serial && left->time[k] <= before->time)
			return false;
	return (left->count ? left->serial[left->count - 1] : -1) >= before->next_serial - 1;
}

/* Whatever has come in since is still there, or has left. */
static bool entries_agree(const struct ccp_flow_memory *before, const struct ccp_frame *frame,
                          const struct ccp_departures *left, int64_t entered)
{
	const struct ccp_bodies bodies = ccp_bodies_of(frame);
	if (!bodies.entry_time || entered == 0 ||
	    (left->count && left->serial[0] > before->next_serial))
		return entered >= before->entered;
	int64_t since = 0;
	for (size_t i = 0; i < bodies.count; i++)
		since += bodies.entry_time[i] > before->time;
	for (size_t k = 0; k < left->count; k++)
		since += left->entry_time[k] > before->time;
	return since == entered - before->entered;
}

bool ccp_flow_carries_on(struct ccp_flow_memory *before, const struct ccp_frame *frame)
{
	const struct ccp_departures left = ccp_departures_of(frame);
	const struct ccp_traffic in = ccp_traffic_through(frame, CCP_INLETS, NULL);
	const struct ccp_traffic out = ccp_traffic_through(frame, CCP_OUTLETS, NULL);
	/* An edit may add and remove bodies, and outlets with their departures. */
	const double edited = real_max(in.edited.time, out.edited.time);
	const bool is_its_edit = edited > 0 && edited == before->time;
	const bool carries_on =
		before->any && frame->time >= before->time &&
		(is_its_edit || (departures_agree(before, &left) &&
	                     (edited > before->time || entries_agree(before, frame, &left, in.count))));
	*before = (struct ccp_flow_memory){true, frame->time, in.count};
	if (left.count > 0) {
		before->next_serial = left.serial[left.count - 1] + 1;
		before->last_id = left.id[left.count - 1];
		before->last_time = left.time[left.count - 1];
	}
	return carries_on;
}

double ccp_rate_next(struct ccp_rate *rate, bool carries_on, double time,
                     const struct ccp_traffic *traffic)
{
	const bool follows = carries_on && traffic->mass >= rate->last.mass;
	/* An edit of the frame before may have taken an inlet or an outlet out of the total. */
	const bool from_edit =
		!follows || (traffic->edited.time > 0 && traffic->edited.time == rate->last.time);
	const struct ccp_passed from = from_edit ? traffic->edited : rate->last;
	if (time > from.time)
		rate->value = (traffic->mass - from.mass) / (time - from.time);
	else if (!follows)
		rate->value = traffic->mass > 0 ? (double)NAN : 0;
	rate->last = (struct ccp_passed){time, traffic->mass};
	return rate->value;
}
