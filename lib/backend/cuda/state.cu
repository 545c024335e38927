#include "backend/cuda/state.h"

block &state::held(ccp_field field)
{
	if (host.data[field]) {
		columns[field] = block(host.bytes[field]);
		upload(columns[field].as<char>(), static_cast<const char *>(host.data[field]));
		host.data[field] = nullptr;
	}
	return columns[field];
}

/* A column that is still on the host is just forgotten. */
block state::release(ccp_field field)
{
	host.data[field] = nullptr;
	changes.present[field] = changes.written[field] = false;
	return std::move(columns[field]);
}

void state::adopt(ccp_field field, block column)
{
	host.data[field] = nullptr;
	changes.present[field] = changes.written[field] = true;
	columns[field] = std::move(column);
}
