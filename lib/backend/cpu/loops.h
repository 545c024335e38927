/* The shared kernels, as loops on the host's threads. */
#pragma once

#include "backend/kernels/kernel.h"
#include "base/threads.h"

/* `totals` may be NULL. False if memory runs out. */
bool ccp_loop_run(enum ccp_kernel kernel, size_t count, const void *arguments,
                  struct ccp_totals *totals);

typedef void ccp_loop(const void *arguments, struct ccp_span rows, struct ccp_totals *totals);

#define CCP_DECLARE_LOOP(name, type) ccp_loop ccp_loop_##name;
CCP_HEAVY_KERNELS(CCP_DECLARE_LOOP)
CCP_LIGHT_KERNELS(CCP_DECLARE_LOOP)

/* The arguments are copied, so that a kernel's stores cannot alias them. */
#define CCP_DEFINE_LOOP(name, type)                                                                \
	void ccp_loop_##name(const void *arguments, struct ccp_span rows, struct ccp_totals *totals)   \
	{                                                                                              \
		const struct type own = *(const struct type *)arguments;                                   \
		struct ccp_totals sums = {0};                                                              \
		for (size_t i = rows.begin; i < rows.end; i++)                                             \
			site_kernel_##name(&own, i, &sums);                                                    \
		*totals = sums;                                                                            \
	}
