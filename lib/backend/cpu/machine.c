/* The passes of the general back end on the host's threads. */
#include "backend/cpu/machine.h"

#include "base/threads.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_A_PART = 1024, MOST_PARTS = 256 };

static struct ccp_array *allocate(void *state, size_t bytes)
{
	(void)state;
	return calloc(bytes + 1, 1);
}

static void release(void *state, struct ccp_array *array)
{
	(void)state;
	free(array);
}

static bool upload(void *state, struct ccp_array *to, const void *from, size_t bytes)
{
	(void)state;
	memcpy(to, from, bytes);
	return true;
}

static bool download(void *state, void *to, const struct ccp_array *from, size_t bytes)
{
	(void)state;
	memcpy(to, from, bytes);
	return true;
}

static struct ccp_totals run_in_parts(const struct ccp_pass *pass, size_t parts)
{
	ccp_run_rows *run_rows = CCP_PICK_ISA(ccp_run_rows);
	struct ccp_totals each[MOST_PARTS];
	CCP_PARALLEL_FOR(pass->count)
	for (size_t k = 0; k < parts; k++)
		each[k] = run_rows(pass, pass->first + pass->count * k / parts,
		                   pass->first + pass->count * (k + 1) / parts);
	struct ccp_totals totals = {0};
	for (size_t k = 0; k < parts; k++)
		totals = ccp_totals_add(totals, &each[k]);
	return totals;
}

static bool run(void *state, const struct ccp_pass *pass, struct ccp_totals *totals)
{
	(void)state;
	const size_t parts = pass->serial ? 1 : pass->count / LEAST_A_PART;
	const struct ccp_totals result =
		parts > 4 ? run_in_parts(pass, parts < MOST_PARTS ? parts : MOST_PARTS)
				  : CCP_PICK_ISA(ccp_run_rows)(pass, pass->first, pass->first + pass->count);
	if (totals)
		*totals = result;
	return true;
}

const struct ccp_machine ccp_host_machine = {true, allocate, release, upload, download, run};
