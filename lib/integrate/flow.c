#include "integrate/flow.h"

#include "backend/site.h"
#include "frame/splice.h"
#include "integrate/inlets.h"
#include "integrate/outlets.h"

static struct ccp_crossing crossing_at(struct ccp_site *site)
{
	const struct ccp_outlets outlets = ccp_outlets_of(site->frame);
	struct ccp_crossing k = {ccp_site_view(site), .outlets = outlets.count};
	if (outlets.count)
		k.regions = ccp_site_copy(site, outlets.region, outlets.count, sizeof *k.regions);
	if (k.v.joints.count) {
		k.joined = ccp_site_take_zeroed(site, k.v.bodies.count, sizeof *k.joined);
		ccp_site_run(site, CCP_KERNEL_mark_joined, k.v.joints.count, &k);
	}
	return k;
}

/* Sets `leaving` if a body may have reached an outlet. The host finds that out as it takes them. */
static bool cross_sides(struct ccp_frame *frame, const struct ccp_device *device, bool *leaving,
                        struct ccp_error *err)
{
	const bool wraps = ccp_world_of(frame).period.any;
	*leaving = ccp_rows(frame, CCP_OUTLETS) > 0 && !device->team;
	if (!wraps && !(*leaving && device->holds))
		return true;
	struct ccp_site site = ccp_site_open(frame, device, err);
	const struct ccp_crossing k = crossing_at(&site);
	if (wraps) {
		ccp_site_change(&site, CCP_BODY_POSITION);
		ccp_site_run(&site, CCP_KERNEL_wrap_body, k.v.bodies.count, &k);
	}
	if (*leaving && device->holds)
		*leaving = ccp_site_sum(&site, CCP_KERNEL_find_outlet, k.v.bodies.count, &k).sum[0] > 0;
	return ccp_site_close(&site);
}

bool ccp_flow_exchange(struct ccp_frame *frame, const struct ccp_crossing *crossing,
                       struct ccp_error *err)
{
	struct ccp_leavers leavers = {0};
	const bool ok = ccp_leavers_find(&leavers, frame, crossing, err) &&
	                ccp_inlets_take_back(frame, &leavers, err) &&
	                ccp_leavers_remove(&leavers, frame, err) && ccp_inlets_feed(frame, err);
	ccp_leavers_free(&leavers);
	return ok;
}

static bool exchange_on_host(struct ccp_frame *frame, const struct ccp_device *device,
                             struct ccp_error *err)
{
	struct ccp_site site = ccp_site_open(frame, device, err);
	const struct ccp_crossing k = crossing_at(&site);
	if (ccp_site_ok(&site))
		ccp_flow_exchange(frame, &k, err);
	return ccp_site_close(&site);
}

bool ccp_flow(struct ccp_frame *frame, struct ccp_device *device, struct ccp_error *err)
{
	bool leaving = false;
	if (!cross_sides(frame, device, &leaving, err))
		return false;
	const struct ccp_inlets inlets = ccp_inlets_of(frame);
	for (size_t k = 0; k < inlets.count; k++)
		inlets.waiting[k] = 0;
	if (device->team)
		return true;
	const bool unnoted = ccp_has_flow(frame) && !(ccp_get(frame, CCP_BODY_ENTRY_TIME) &&
	                                              ccp_get(frame, CCP_BODY_ENTRY_POSITION));
	if (!leaving && !unnoted && !ccp_any_inlet_is_due(frame) && !ccp_any_wall_is_due_to_go(frame))
		return true;
	if (!ccp_device_fetch(device, frame))
		return false;
	device->holds = false;
	return ccp_retire_walls(frame, err) &&
	       (!ccp_has_flow(frame) ||
	        (ccp_note_entries(frame, err) && exchange_on_host(frame, device, err)));
}
