/* The passes of the general back end, a thread a row. */
#include "backend/cuda/machine.h"

#include "backend/cuda/kernels.h"
#include "backend/general/kernels.h"

namespace
{
#define FUNCTOR(name)                                                                              \
	struct row_of_##name {                                                                         \
		ccp_pass pass;                                                                             \
		DEVICE ccp_totals operator()(size_t k) const                                               \
		{                                                                                          \
			ccp_totals own = {};                                                                   \
			kernel_##name(&pass, pass.first + k, &own);                                            \
			return own;                                                                            \
		}                                                                                          \
	};

CCP_OPERATIONS(FUNCTOR)

template <class Row> void run_operation(const ccp_pass &pass, ccp_totals *totals)
{
	run_rows(pass.count, Row{pass}, totals);
}
} // namespace

ccp_array *lent_arrays::take(size_t bytes)
{
	block taken(bytes + 1);
	zero(taken.as<char>());
	const uintptr_t bits = taken.as<char>().address().bits;
	blocks[bits] = std::move(taken);
	return reinterpret_cast<ccp_array *>(bits); // NOLINT(performance-no-int-to-ptr)
}

#define ADDRESS(name) run_operation<row_of_##name>,

void run_pass(const ccp_pass &pass, ccp_totals *totals)
{
	static void (*const runners[])(const ccp_pass &, ccp_totals *) = {CCP_OPERATIONS(ADDRESS)};
	runners[pass.operation](pass, totals);
}

#define RUNNER(name, type) run_##name,

void run_kernel(ccp_kernel kernel, size_t count, const void *arguments, ccp_totals *totals)
{
	static runner *const runners[] = {CCP_HEAVY_KERNELS(RUNNER) CCP_LIGHT_KERNELS(RUNNER)};
	runners[kernel](count, arguments, totals);
}
