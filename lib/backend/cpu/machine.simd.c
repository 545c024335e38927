#include "backend/cpu/machine.h"

#include "backend/general/kernels.h"

/* The copy of the pass cannot be aliased by the kernel's stores. The second loop is compiled
 * knowing that all rows are contacts. */
#define LOOP(name)                                                                                 \
	static struct ccp_totals loop_##name(const struct ccp_pass *shared, size_t begin, size_t end)  \
	{                                                                                              \
		const struct ccp_pass pass = *shared;                                                      \
		struct ccp_totals totals = {0};                                                            \
		for (size_t i = begin; pass.sets.limits && i < end; i++)                                   \
			kernel_##name(&pass, i, &totals);                                                      \
		for (size_t i = begin; !pass.sets.limits && i < end; i++)                                  \
			kernel_##name(&pass, i, &totals);                                                      \
		return totals;                                                                             \
	}
#define ADDRESS(name) loop_##name,

CCP_OPERATIONS(LOOP)

struct ccp_totals CCP_FOR_ISA(ccp_run_rows)(const struct ccp_pass *pass, size_t begin, size_t end)
{
	static ccp_run_rows *const loops[] = {CCP_OPERATIONS(ADDRESS)};
	return loops[pass->operation](pass, begin, end);
}
