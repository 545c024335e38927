#include "backend/mpi/file.h"

#include "base/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* MPI counts in ints. */
enum { LONGEST_TRANSFER = 1 << 30 };

struct ccp_file {
	MPI_File handle;
	int fd;
	const char *name;
	bool to_write;
};

/* MPI's codes say little, and it may report a failed transfer as a short one, so errno comes first.
 */
static bool fail(const struct ccp_file *file, int code, struct ccp_error *err)
{
	char text[MPI_MAX_ERROR_STRING] = "it is shorter than on rank 0";
	const char *reason = errno ? strerror(errno) : text;
	int length = 0;
	int rank = 0;
	if (code != MPI_SUCCESS)
		MPI_Error_string(code, text, &length);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	return CCP_FAIL(err, "cannot %s %s on rank %d: %s", file->to_write ? "write" : "read",
	                file->name, rank, reason);
}

struct ccp_file *ccp_file_open(const char *path, const char *name, bool to_write,
                               struct ccp_error *err)
{
	struct ccp_file *file = malloc(sizeof *file);
	if (!file) {
		ccp_error_set(err, CCP_FAILED, "out of memory");
		return NULL;
	}
	*file = (struct ccp_file){
		MPI_FILE_NULL, open(path, (to_write ? O_WRONLY : O_RDONLY) | O_CLOEXEC), name, to_write};
	/* MPI takes what comes before a colon for the type of a file system. */
	const struct ccp_alias alias = ccp_alias_of(file->fd);
	const int code = file->fd < 0
	                     ? MPI_ERR_FILE
	                     : MPI_File_open(MPI_COMM_SELF, strchr(path, ':') ? alias.path : path,
	                                     to_write ? MPI_MODE_WRONLY : MPI_MODE_RDONLY,
	                                     MPI_INFO_NULL, &file->handle);
	if (code == MPI_SUCCESS)
		return file;
	if (file->fd >= 0) {
		close(file->fd);
		errno = 0;
	}
	fail(file, code, err);
	free(file);
	return NULL;
}

bool ccp_file_close(struct ccp_file *file, struct ccp_error *err)
{
	errno = 0;
	const int code = file ? MPI_File_close(&file->handle) : MPI_SUCCESS;
	if (code != MPI_SUCCESS)
		fail(file, code, err);
	if (file)
		close(file->fd);
	free(file);
	return err->status == CCP_OK;
}

static bool transfer(struct ccp_file *file, uint64_t offset, char *bytes, size_t size,
                     struct ccp_error *err)
{
	for (size_t done = 0; done < size;) {
		const MPI_Offset at = (MPI_Offset)offset + (MPI_Offset)done;
		int count = (int)(size - done < LONGEST_TRANSFER ? size - done : LONGEST_TRANSFER);
		MPI_Status status;
		errno = 0;
		const int code =
			file->to_write
				? MPI_File_write_at(file->handle, at, bytes + done, count, MPI_BYTE, &status)
				: MPI_File_read_at(file->handle, at, bytes + done, count, MPI_BYTE, &status);
		if (code != MPI_SUCCESS || MPI_Get_count(&status, MPI_BYTE, &count) != MPI_SUCCESS ||
		    count <= 0)
			return fail(file, code, err);
		done += (size_t)count;
	}
	return true;
}

bool ccp_file_read(struct ccp_file *file, uint64_t offset, void *bytes, size_t size,
                   struct ccp_error *err)
{
	return transfer(file, offset, bytes, size, err);
}

bool ccp_file_write(struct ccp_file *file, uint64_t offset, const void *bytes, size_t size,
                    struct ccp_error *err)
{
	return transfer(file, offset, (char *)bytes, size, err);
}

bool ccp_file_sync(struct ccp_file *file, struct ccp_error *err)
{
	errno = 0;
	const int code = MPI_File_sync(file->handle);
	return code == MPI_SUCCESS || fail(file, code, err);
}
