#include "base/threads.h"

#include <omp.h>
#include <stdlib.h>

/* By default a thread spins for milliseconds while it waits, which is ruinous when other programs
 * share the cores. libgomp reads its settings as it starts; linked statically, that is after this.
 */
__attribute__((constructor(101))) static void limit_spinning(void)
{
	if (getenv("OMP_WAIT_POLICY"))
		return;
	setenv("GOMP_SPINCOUNT", "3000", 0);
	setenv("KMP_BLOCKTIME", "1", 0);
}

void ccp_threads_use(int count)
{
	if (count > 0)
		omp_set_num_threads(count);
}
