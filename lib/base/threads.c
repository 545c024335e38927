#include "base/threads.h"

#include <omp.h>

void ccp_threads_use(int count)
{
	if (count > 0)
		omp_set_num_threads(count);
}

void ccp_threads_rest(void)
{
	omp_pause_resource_all(omp_pause_soft);
}
