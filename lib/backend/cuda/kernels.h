/* The shared kernels of backend/kernels, a thread a row. */
#pragma once

#include "backend/cuda/primitives.h"

DEVICE inline ccp_totals combined(const ccp_totals &a, const ccp_totals &b)
{
	return ccp_totals_add(a, &b);
}

/* `totals` may be null. */
using runner = void(size_t count, const void *arguments, ccp_totals *totals);

#define DECLARE_RUNNER(name, type) runner run_##name;
CCP_HEAVY_KERNELS(DECLARE_RUNNER)
CCP_LIGHT_KERNELS(DECLARE_RUNNER)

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

template <class Row> void run_rows(size_t count, const Row &row, ccp_totals *totals)
{
	pool scratch;
	const span<ccp_totals> shares = scratch.take<ccp_totals>(totals ? count : 0);
	launch(count, keeper<Row>{row, shares});
	if (totals)
		*totals = reduce<ccp_totals>(shares.size, reader<ccp_totals>{shares});
}

#define DEFINE_RUNNER(name, type)                                                                  \
	struct site_row_##name {                                                                       \
		type arguments;                                                                            \
		DEVICE ccp_totals operator()(size_t k) const                                               \
		{                                                                                          \
			ccp_totals own = {};                                                                   \
			site_kernel_##name(&arguments, k, &own);                                               \
			return own;                                                                            \
		}                                                                                          \
	};                                                                                             \
	void run_##name(size_t count, const void *arguments, ccp_totals *totals)                       \
	{                                                                                              \
		run_rows(count, site_row_##name{*static_cast<const type *>(arguments)}, totals);           \
	}
