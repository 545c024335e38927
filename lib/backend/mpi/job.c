/* The start and the end of a job. */
#include "backend/mpi/launcher.h"
#include "backend/mpi/wires.h"
#include "base/clock.h"

#include <stdlib.h>
#include <unistd.h>

/* How long a rank that has failed waits for the others to fail too. */
static const double PATIENCE = 2;

bool ccp_mpi_check(struct ccp_comm *comm, int code, const char *what)
{
	char text[MPI_MAX_ERROR_STRING] = "";
	int length = 0;
	if (code != MPI_SUCCESS) {
		MPI_Error_string(code, text, &length);
		ccp_error_set(comm->err, CCP_FAILED, "%s: %s", what, text);
	}
	return ccp_comm_ok(comm);
}

bool ccp_comm_start(struct ccp_comm *comm, int *argc, char ***argv, struct ccp_error *err)
{
	static struct ccp_wires wires;
	MPI_Comm machine = MPI_COMM_NULL;
	int provided = 0;
	*comm = (struct ccp_comm){.size = 1, .err = err};
	/* Open MPI's other MPI-IO takes a semaphore named after each file, which a killed rank leaves
	 * behind and other users cannot open. */
	setenv("OMPI_MCA_io_romio321_priority", "100", 0);
	setenv("OMPI_MCA_io_romio341_priority", "100", 0);
	if (MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided) != MPI_SUCCESS)
		return CCP_FAIL(err, "MPI did not start");
	/* Until the handler is changed, MPI itself ends the job on a failure. */
	comm->wires = &wires;
	MPI_Comm_dup(MPI_COMM_WORLD, &wires.work);
	MPI_Comm_dup(MPI_COMM_WORLD, &wires.recovery);
	MPI_Comm_dup(MPI_COMM_WORLD, &wires.farewell);
	MPI_Comm_rank(wires.work, &comm->rank);
	MPI_Comm_size(wires.work, &comm->size);
	MPI_Comm_split_type(wires.work, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
	MPI_Comm_rank(machine, &comm->local_rank);
	MPI_Comm_size(machine, &comm->local_size);
	MPI_Comm_free(&machine);
	MPI_Comm_set_errhandler(wires.work, MPI_ERRORS_RETURN);
	const long launched = ccp_launched_count();
	if (comm->size == 1 && launched > 1)
		return CCP_FAIL(err,
		                "a launcher started %ld processes, but each runs alone: use the mpirun of "
		                "the MPI library that ccp-mpi was built with, or srun --mpi=pmix",
		                launched);
	return provided >= MPI_THREAD_FUNNELED || CCP_FAIL(err, "this MPI library allows no threads");
}

/* Whether every rank came. One that has not failed waits for as long as it takes. */
static bool all_arrive(const struct ccp_comm *comm, MPI_Request *meeting)
{
	const double since = ccp_seconds();
	for (int done = 0; ccp_comm_ok(comm) || ccp_seconds() - since < PATIENCE; usleep(200))
		if (MPI_Test(meeting, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done)
			return true;
	return false;
}

bool ccp_comm_regroup(struct ccp_comm *comm)
{
	struct ccp_wires *wires = comm->wires;
	MPI_Request meeting = MPI_REQUEST_NULL;
	if (wires->count > 0)
		return false;
	MPI_Ibarrier(wires->recovery, &meeting);
	// NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): MPI_Test has ended the request
	return all_arrive(comm, &meeting);
}

/* The others are still at work, and wait for this rank. MPI's launcher ends them when it exits. */
static void end_job(const struct ccp_comm *comm, const char *program)
{
	int lower_has_failed = 0;
	// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): a request that is freed needs no wait
	for (int rank = comm->rank + 1; rank < comm->size; rank++) {
		MPI_Request note = MPI_REQUEST_NULL;
		MPI_Isend(NULL, 0, MPI_BYTE, rank, 0, comm->wires->farewell, &note);
		MPI_Request_free(&note);
	}
	const double since = ccp_seconds();
	// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
	for (; !lower_has_failed && ccp_seconds() - since < PATIENCE / 4; usleep(200))
		MPI_Iprobe(MPI_ANY_SOURCE, 0, comm->wires->farewell, &lower_has_failed, MPI_STATUS_IGNORE);
	if (lower_has_failed)
		sleep(10 * (unsigned)PATIENCE);
	_exit(ccp_error_report(program, comm->err));
}

int ccp_comm_finish(struct ccp_comm *comm, const char *program)
{
	struct ccp_wires *wires = comm->wires;
	if (!wires)
		return ccp_error_report(program, comm->err);
	/* A failure has left messages on their way, and MPI would go on to use their freed buffers. */
	if (wires->count > 0 && !ccp_comm_ok(comm))
		_exit(ccp_error_report(program, comm->err));
	struct {
		int rank, status;
	} first = {ccp_comm_ok(comm) ? comm->size : comm->rank, (int)comm->err->status};
	MPI_Request meeting = MPI_REQUEST_NULL;
	MPI_Iallreduce(MPI_IN_PLACE, &first, 1, MPI_2INT, MPI_MINLOC, wires->farewell, &meeting);
	// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): MPI_Test has ended the request
	if (!all_arrive(comm, &meeting))
		end_job(comm, program);
	if (first.rank == comm->rank)
		ccp_error_report(program, comm->err);
	// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
	free(wires->requests);
	MPI_Finalize();
	return first.status;
}
