/* MPI's own state, for the files of this folder. */
#pragma once

#include "backend/mpi/comm.h"

#include <mpi.h>

struct ccp_wires {
	MPI_Comm work;
	MPI_Comm recovery, farewell; /* apart from the work, which a failure leaves half done */
	MPI_Request *requests;
	size_t count, capacity;
};

/* Sets the error unless `code` is MPI_SUCCESS, and returns whether there is none. */
bool ccp_mpi_check(struct ccp_comm *comm, int code, const char *what);
