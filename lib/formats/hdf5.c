#include "formats/hdf5.h"

#include "base/plugin.h"

const struct ccp_hdf5 *ccp_hdf5_load(struct ccp_error *err)
{
	const struct ccp_hdf5 *hdf5 = ccp_plugin_load("hdf5", CCP_HDF5_VERSION, "libhdf5", err);
	if (!hdf5)
		ccp_error_prefix(err, "HDF5");
	return hdf5;
}
