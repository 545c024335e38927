/* A frame's way to a device and back. Columns that the device does not know stay on the host, and
 * follow their rows when the frame is fetched. */
#include "backend/device.h"

#include "base/memory.h"
#include "frame/ids.h"
#include "frame/schema.h"

#include <stdlib.h>
#include <string.h>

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

static bool carry_column(const struct ccp_column *from, const uint32_t *origins,
                         struct ccp_table *table, struct ccp_error *err)
{
	const struct ccp_column *to = ccp_column_add(table, from->name, from->type, from->width, err);
	if (!to)
		return false;
	const size_t size = ccp_cell_size(from);
	memset(to->data, 0, table->rows * size);
	for (size_t row = 0; row < table->rows; row++)
		if (origins[row] != CCP_NO_ROW)
			memcpy((char *)to->data + row * size, (char *)from->data + origins[row] * size, size);
	return true;
}

static bool renew_contacts(const struct ccp_device *device, struct ccp_frame *frame, size_t rows)
{
	struct ccp_table users = ccp_take_user_columns(frame, CCP_CONTACTS);
	uint32_t *origins = users.count ? fetch_origins(device, CCP_CONTACTS, rows) : NULL;
	bool ok = (origins || !users.count) && ccp_table_create(frame, CCP_CONTACTS, rows, device->err);
	for (size_t i = 0; ok && i < users.count; i++)
		ok = carry_column(&users.columns[i], origins, &frame->tables[CCP_CONTACTS], device->err);
	free(origins);
	ccp_table_reset(&users, 0);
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
