#include "formats/export.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>
#include <strings.h>

static const struct {
	const char *ending, *format;
} endings[] = {
	{".fclib", "fclib"},   {".hdf5", "fclib"},    {".h5", "fclib"},         {".mtx", "mtx"},
	{".vtkhdf", "vtkhdf"}, {".lammps", "lammps"}, {".lammpstrj", "lammps"}, {".dump", "lammps"},
	{".xyz", "xyz"},       {".extxyz", "xyz"},    {".data", "lammps-data"},
};

static const char *format_of(const char *path)
{
	const char *ending = path ? strrchr(path, '.') : NULL;
	for (size_t i = 0; ending && i < CCP_COUNT(endings); i++)
		if (strcasecmp(ending, endings[i].ending) == 0)
			return endings[i].format;
	return "csv";
}

bool ccp_export_find_format(const char *name, const char *path, enum ccp_export_format *format,
                            struct ccp_error *err)
{
	static const char *const names[] = {"csv",    "fclib",       "mtx", "vtkhdf",
	                                    "lammps", "lammps-data", "xyz", NULL};
	char known[128];
	const int index = ccp_name_index(names, name ? name : format_of(path));
	if (index < 0)
		return CCP_FAIL_USAGE(err, "--to: '%s' is not one of %s", name,
		                      ccp_join_names(names, ", ", known, sizeof known));
	*format = (enum ccp_export_format)index;
	return true;
}

bool ccp_export_find_table(const char *name, enum ccp_table_id *table, struct ccp_error *err)
{
	static const char *const names[] = {"bodies", "contacts", "walls", "joints", NULL};
	static const enum ccp_table_id tables[] = {CCP_BODIES, CCP_CONTACTS, CCP_WALLS, CCP_JOINTS};
	const int index = ccp_name_index(names, name);
	if (index < 0)
		return CCP_FAIL_USAGE(err, "--table: '%s' is not one of bodies, contacts, walls, joints",
		                      name);
	*table = tables[index];
	return true;
}
