#include "backend/cpu/loops.h"

#include "backend/kernels/light.h"

#include <stdlib.h>

CCP_LIGHT_KERNELS(CCP_DEFINE_LOOP)

/* A span is a thread's share at a time, and fewer than four are not worth waking threads for. */
#define HEAVY_ROW(name, type) {ccp_loop_##name, 64},
#define LIGHT_ROW(name, type) {ccp_loop_##name, 1024},
static const struct {
	ccp_loop *loop;
	size_t span;
} loops[] = {CCP_HEAVY_KERNELS(HEAVY_ROW) CCP_LIGHT_KERNELS(LIGHT_ROW)};

bool ccp_loop_run(enum ccp_kernel kernel, size_t count, const void *arguments,
                  struct ccp_totals *totals)
{
	const size_t spans = ccp_span_count(count, loops[kernel].span);
	struct ccp_totals *parts = malloc(spans * sizeof *parts);
	if (!parts)
		return false;
#pragma omp parallel for schedule(guided) if (spans > 4)
	for (size_t k = 0; k < spans; k++)
		loops[kernel].loop(arguments, ccp_span_at(k, count, loops[kernel].span), &parts[k]);
	for (size_t k = 0; totals && k < spans; k++)
		*totals = ccp_totals_add(*totals, &parts[k]);
	free(parts);
	return true;
}
