/* struct ccp_hdf5 by libhdf5. Nothing that a file says makes it open another. */
#include "formats/hdf5.h"

#include <hdf5.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* The library wants a name, and one that is no file's. */
static const char NAME[] = "/dev/null/image";

/* A dataset may claim any size. Deflate packs about a thousand bytes into one. */
static const double MOST_EXPANSION = 2000, ALWAYS_ALLOWED = 1 << 20;

static hid_t id_of(void *file)
{
	return *(hid_t *)file;
}

static void *open_image(void *image, size_t size)
{
	/* Its own clean-up at exit reports on damaged files, at length. */
	H5dont_atexit();
	H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
	H5PLset_loading_state(0);
	hid_t *file = malloc(sizeof *file);
	const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
	H5Pset_fapl_core(access, 1 << 20, false);
	if (image)
		H5Pset_file_image(access, image, size);
	if (file)
		*file = image ? H5Fopen(NAME, H5F_ACC_RDONLY, access)
		              : H5Fcreate(NAME, H5F_ACC_TRUNC, H5P_DEFAULT, access);
	H5Pclose(access);
	if (file && *file >= 0)
		return file;
	free(file);
	return NULL;
}

static void close_file(void *file)
{
	H5Fclose(id_of(file));
	free(file);
}

/* Every link on the way must be a plain one. */
static bool has(void *file, const char *path)
{
	char prefix[256];
	for (size_t end = 1; end <= strlen(path) && end < sizeof prefix; end++) {
		if (path[end] != '/' && path[end] != '\0')
			continue;
		H5L_info_t link;
		memcpy(prefix, path, end);
		prefix[end] = '\0';
		if (H5Lget_info(id_of(file), prefix, &link, H5P_DEFAULT) < 0 || link.type != H5L_TYPE_HARD)
			return false;
	}
	return true;
}

static bool is_stored_within(hid_t dataset)
{
	const hid_t creation = H5Dget_create_plist(dataset);
	const bool within =
		H5Pget_external_count(creation) == 0 && H5Pget_layout(creation) != H5D_VIRTUAL;
	H5Pclose(creation);
	return within;
}

static char *read_text(hid_t dataset, hid_t type, size_t *count)
{
	char *text = NULL;
	if (H5Tis_variable_str(type) > 0) {
		char *own = NULL;
		if (H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, (void *)&own) >= 0)
			text = strdup(own ? own : "");
		H5free_memory(own);
	} else {
		text = calloc(H5Tget_size(type) + 1, 1);
		if (text && H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, text) < 0)
			*text = '\0';
	}
	*count = text ? strlen(text) : 0;
	return text;
}

static void *read_values(hid_t dataset, hid_t type, enum ccp_hdf5_kind kind, size_t *count,
                         const char **why)
{
	const H5T_class_t class = H5Tget_class(type);
	const double bytes = (double)*count * (double)H5Tget_size(type);
	*why = "claims more values than the file holds";
	if (bytes > ALWAYS_ALLOWED + MOST_EXPANSION * (double)H5Dget_storage_size(dataset))
		return NULL;
	*why = kind == CCP_HDF5_INTEGER ? "does not hold integers" : "does not hold numbers";
	if (kind == CCP_HDF5_TEXT)
		return class == H5T_STRING && *count == 1 ? read_text(dataset, type, count) : NULL;
	if (class != H5T_INTEGER && !(class == H5T_FLOAT && kind == CCP_HDF5_REAL))
		return NULL;
	void *values = calloc(*count + 1, sizeof(double));
	*why = values ? "is damaged" : "does not fit in memory";
	if (values && H5Dread(dataset, kind == CCP_HDF5_REAL ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT64,
	                      H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0)
		return values;
	free(values);
	return NULL;
}

static void *read_dataset(void *file, const char *path, enum ccp_hdf5_kind kind, size_t *count,
                          const char **why)
{
	*why = "is missing";
	if (!has(file, path))
		return NULL;
	const hid_t dataset = H5Dopen2(id_of(file), path, H5P_DEFAULT);
	*why = dataset < 0 ? "is damaged, or no dataset" : "is stored in another file";
	if (dataset < 0)
		return NULL;
	void *values = NULL;
	if (is_stored_within(dataset)) {
		const hid_t space = H5Dget_space(dataset);
		const hid_t type = H5Dget_type(dataset);
		*count = (size_t)H5Sget_simple_extent_npoints(space);
		values = read_values(dataset, type, kind, count, why);
		H5Tclose(type);
		H5Sclose(space);
	}
	H5Dclose(dataset);
	return values;
}

static bool write_dataset(void *file, const char *path, enum ccp_hdf5_kind kind, const void *values,
                          size_t count)
{
	const hsize_t length = count;
	const bool is_text = kind == CCP_HDF5_TEXT;
	const hid_t type = H5Tcopy(is_text                 ? H5T_C_S1
	                           : kind == CCP_HDF5_REAL ? H5T_NATIVE_DOUBLE
	                                                   : H5T_NATIVE_INT32);
	const hid_t space = is_text ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &length, NULL);
	const hid_t linking = H5Pcreate(H5P_LINK_CREATE);
	const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
	if (is_text)
		H5Tset_size(type, count + 1);
	H5Pset_create_intermediate_group(linking, 1);
	H5Pset_obj_track_times(creation, false);
	const hid_t dataset =
		H5Dcreate2(id_of(file), path, type, space, linking, creation, H5P_DEFAULT);
	const bool ok = H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0;
	H5Pclose(creation);
	H5Pclose(linking);
	H5Sclose(space);
	H5Tclose(type);
	return H5Dclose(dataset) >= 0 && ok;
}

static void *image_of(void *file, size_t *size)
{
	H5Fflush(id_of(file), H5F_SCOPE_GLOBAL);
	const ssize_t length = H5Fget_file_image(id_of(file), NULL, 0);
	void *image = length > 0 ? malloc((size_t)length) : NULL;
	*size = (size_t)length;
	if (image && H5Fget_file_image(id_of(file), image, *size) == length)
		return image;
	free(image);
	return NULL;
}

const struct ccp_hdf5 ccp_module_table = {CCP_HDF5_VERSION, open_image,    close_file, has,
                                          read_dataset,     write_dataset, image_of};
