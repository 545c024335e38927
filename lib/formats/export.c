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
	{".xyz", "xyz"},       {".extxyz", "xyz"},    {".data", "lammps-data"}, {".csv", "csv"},
	{".txt", "csv"},       {".dat", "csv"},       {".out", "csv"},          {".log", "csv"},
	{".tmp", "csv"},       {"", "csv"},
};

/* What follows the last point is no ending if it is a number, as in run.0100 and mu0.5e-3, or is as
 * long as what mktemp makes. */
static const char *ending_of(const char *path)
{
	enum { LONGEST = 10 };
	const char *name = path && strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
	const char *point = name ? strrchr(name, '.') : NULL;
	double number = 0;
	return point && point[1] && strlen(point) <= LONGEST && !ccp_parse_real(point + 1, &number)
	           ? point
	           : "";
}

static bool check_not_packed(const char *path, struct ccp_error *err)
{
	static const char *const packed[] = {".gz", ".zst", ".bz2", ".xz", ".zip"};
	for (size_t i = 0; i < CCP_COUNT(packed); i++)
		if (strcasecmp(ending_of(path), packed[i]) == 0)
			return CCP_FAIL_USAGE(
				err, "cannot write %s: to compress, give --to and pipe into a tool such as gzip",
				path);
	return true;
}

static const char *format_of(const char *path)
{
	for (size_t i = 0; i < CCP_COUNT(endings); i++)
		if (strcasecmp(ending_of(path), endings[i].ending) == 0)
			return endings[i].format;
	return NULL;
}

bool ccp_export_find_format(const char *name, const char *path, enum ccp_export_format *format,
                            struct ccp_error *err)
{
	static const char *const names[] = {"csv",    "fclib",       "mtx", "vtkhdf",
	                                    "lammps", "lammps-data", "xyz", NULL};
	char known[128];
	if (!check_not_packed(path, err))
		return false;
	if (!name && !format_of(path))
		return CCP_FAIL_USAGE(
			err,
			"cannot write the ending %s: use .csv, .vtkhdf (for ParaView), .dump, "
			".xyz, .data, .hdf5 or .mtx, or name the format with --to",
			ending_of(path));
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
