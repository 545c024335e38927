/* What a rank can learn of mpirun, or of whatever else started it. MPI need not be running. */
#pragma once

#include <stdbool.h>

bool ccp_has_launcher(void);

/* How many processes it says that it has started, or at least; 0 without one. */
long ccp_launched_count(void);

/* Whether what is written to that standard stream ends up on a terminal, as far as can be told. */
bool ccp_reaches_terminal(int fd);
