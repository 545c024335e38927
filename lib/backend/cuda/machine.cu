/* The passes of the general back end, a thread a row. */
#include "backend/cuda/machine.h"

#include "backend/cuda/primitives.h"
#include "backend/general/kernels.h"

DEVICE inline ccp_totals combined(const ccp_totals &a, const ccp_totals &b)
{
	return ccp_totals_add(a, &b);
}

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

template <class Row> struct keeper {
	Row row;
	span<ccp_totals> shares; /* empty if they are not wanted */

	DEVICE void operator()(size_t k) const
	{
		const ccp_totals own = row(k);
		if (shares.size)
			shares[k] = own;
	}
};

template <class Row> void run_rows(const ccp_pass &pass, span<ccp_totals> shares)
{
	launch(pass.count, keeper<Row>{{pass}, shares});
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

#define ADDRESS(name) run_rows<row_of_##name>,

void run_pass(const ccp_pass &pass, ccp_totals *totals)
{
	static void (*const runners[])(const ccp_pass &, span<ccp_totals>) = {CCP_OPERATIONS(ADDRESS)};
	pool scratch;
	const span<ccp_totals> shares = scratch.take<ccp_totals>(totals ? pass.count : 0);
	runners[pass.operation](pass, shares);
	if (totals)
		*totals = reduce<ccp_totals>(shares.size, reader<ccp_totals>{shares});
}
