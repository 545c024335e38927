#include "backend/mpi/launcher.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

enum { PATH_SIZE = 64 };

/* What each family of launchers sets. An mpirun may run under a scheduler's, so those come last. */
static const struct {
	const char *variable;
	bool is_rank;
} signs[] = {
	{"OMPI_COMM_WORLD_SIZE"}, /* Open MPI, Spectrum MPI */
	{"PMI_SIZE"},             /* Hydra of MPICH and Intel MPI; Slurm's PMI-2; Flux */
	{"MPI_LOCALNRANKS"},      /* Hydra with a port */
	{"MV2_COMM_WORLD_SIZE"},  /* MVAPICH */
	{"PALS_LOCAL_SIZE"},      /* Cray */
	{"SLURM_STEP_NUM_TASKS"},
	{"PMIX_RANK", true},
	{"PMI_RANK", true},
	{"ALPS_APP_PE", true},
	{"SLURM_PROCID", true},
};

long ccp_launched_count(void)
{
	for (size_t i = 0; i < CCP_COUNT(signs); i++) {
		const char *value = getenv(signs[i].variable);
		if (value)
			return strtol(value, NULL, 10) + signs[i].is_rank;
	}
	return 0;
}

bool ccp_has_launcher(void)
{
	return getenv("OMPI_COMM_WORLD_RANK") || getenv("PMIX_RANK") || getenv("PMI_RANK");
}

/* Empty unless it is a terminal. */
static void find_terminal(pid_t process, int fd, char path[PATH_SIZE])
{
	char link[PATH_SIZE];
	snprintf(link, sizeof link, "/proc/%d/fd/%d", process, fd);
	memset(path, 0, PATH_SIZE);
	if (readlink(link, path, PATH_SIZE - 1) < 0 ||
	    (strstr(path, "/dev/pts/") != path && strstr(path, "/dev/tty") != path))
		path[0] = '\0';
}

/* mpirun relays standard error through a pipe, and standard output through a pseudo-terminal that,
 * unlike a user's, leaves newlines alone. What counts then is its own stream. */
bool ccp_reaches_terminal(int fd)
{
	struct termios modes;
	const bool is_terminal = tcgetattr(fd, &modes) == 0;
	if (!ccp_has_launcher() || (is_terminal && (modes.c_oflag & ONLCR)))
		return is_terminal;
	char own[PATH_SIZE];
	char parents[PATH_SIZE];
	find_terminal(getpid(), fd, own);
	find_terminal(getppid(), fd, parents);
	return parents[0] && strcmp(own, parents) != 0;
}
