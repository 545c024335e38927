/* A frame's way to a device and back. Columns that the device does not know stay on the host, and
 * follow their rows when the frame is fetched. */
#include "backend/device.h"

#include "base/memory.h"
#include "frame/ids.h"
#include "frame/schema.h"

#include <stdlib.h>

bool ccp_device_hold(struct ccp_device *device, struct ccp_frame *frame)
{
	if (device->holds)
		return true;
	if (!ccp_contact_rows(frame, device->err))
		return false;
	struct ccp_host_frame host = {ccp_world_of(frame), ccp_rows(frame, CCP_BODIES),
	                              ccp_rows(frame, CCP_WALLS), ccp_rows(frame, CCP_CONTACTS)};
	for (enum ccp_field field = 0; field < CCP_FIELDS; field++) {
		const struct ccp_column *column = ccp_field_column(frame, field);
		if (column) {
			host.data[field] = column->data;
			host.bytes[field] = ccp_rows(frame, ccp_fields[field].table) * ccp_cell_size(column);
		}
	}
	device->holds = device->module->load(device->state, &host);
	return device->holds;
}

static uint32_t *fetch_origins(const struct ccp_device *device, enum ccp_table_id table,
                               size_t rows)
{
	uint32_t *origins = ccp_alloc(rows, sizeof *origins);
	if (origins && device->module->fetch_origins(device->state, table, origins))
		return origins;
	free(origins);
	ccp_error_set(device->err, CCP_FAILED, "out of memory");
	return NULL;
}

static bool reorder_bodies(const struct ccp_device *device, struct ccp_frame *frame)
{
	uint32_t *origins = fetch_origins(device, CCP_BODIES, ccp_rows(frame, CCP_BODIES));
	const bool ok = origins && ccp_table_reorder(&frame->tables[CCP_BODIES], origins, device->err);
	free(origins);
	return ok;
}

static bool renew_contacts(const struct ccp_device *device, struct ccp_frame *frame, size_t rows)
{
	const struct ccp_table *table = &frame->tables[CCP_CONTACTS];
	bool has_users = false;
	for (size_t i = 0; i < table->count; i++)
		has_users |= !ccp_column_is_known(CCP_CONTACTS, table->columns[i].name);
	uint32_t *origins = has_users ? fetch_origins(device, CCP_CONTACTS, rows) : NULL;
	const bool ok =
		(origins || !has_users) && ccp_contacts_renew(frame, rows, origins, device->err);
	free(origins);
	return ok;
}

bool ccp_device_fetch(struct ccp_device *device, struct ccp_frame *frame)
{
	if (!device->holds)
		return true;
	const struct ccp_changes *changes = device->module->changes(device->state);
	if (changes->collided &&
	    !(reorder_bodies(device, frame) && renew_contacts(device, frame, changes->contacts)))
		return false;
	for (enum ccp_field field = 0; field < CCP_FIELDS; field++) {
		if (!changes->written[field])
			continue;
		void *column =
			ccp_get(frame, field) ? ccp_get(frame, field) : ccp_add(frame, field, device->err);
		if (!column || !device->module->fetch(device->state, field, column))
			return false;
	}
	return device->module->mark_fetched(device->state);
}

size_t ccp_device_contacts(const struct ccp_device *device, const struct ccp_frame *frame)
{
	return device->holds ? device->module->changes(device->state)->contacts
	                     : ccp_rows(frame, CCP_CONTACTS);
}

bool ccp_device_has(const struct ccp_device *device, const struct ccp_frame *frame,
                    enum ccp_field field)
{
	return device->holds ? device->module->changes(device->state)->present[field]
	                     : ccp_get(frame, field) != NULL;
}
