#include "backend/cpu/tasks.h"

#include <omp.h>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

/* An impulse that dies away passes through the subnormal numbers, which are very slow. */
static unsigned flush_subnormals(void)
{
#ifdef __SSE2__
	enum { FLUSH_RESULTS = 0x8000, FLUSH_OPERANDS = 0x40 };
	const unsigned before = _mm_getcsr();
	_mm_setcsr(before | FLUSH_RESULTS | FLUSH_OPERANDS);
	return before;
#else
	return 0;
#endif
}

static void restore_subnormals(unsigned before)
{
#ifdef __SSE2__
	_mm_setcsr(before);
#else
	(void)before;
#endif
}

/* Where a thread's share of a level starts: shares hold about as many batches each. */
static size_t share_start(const struct ccp_schedule *s, size_t level, size_t thread, size_t threads)
{
	size_t task = s->level_start[level];
	const size_t end = s->level_start[level + 1];
	if (thread == threads)
		return end;
	const size_t first = s->task_start[task];
	const size_t border = first + (s->task_start[end] - first) * thread / threads;
	while (task < end && s->task_start[task] + s->task_start[task + 1] < 2 * border)
		task++;
	return task;
}

static void run_share(const struct ccp_schedule *s, size_t thread, size_t threads, bool backwards,
                      ccp_task_function *function, void *context)
{
	const unsigned mode = flush_subnormals();
	for (size_t level = 0; level < s->levels; level++) {
		if (level > 0 && threads > 1) {
#pragma omp barrier
		}
		const size_t begin = share_start(s, level, thread, threads);
		const size_t end = share_start(s, level, thread + 1, threads);
		for (size_t k = 0; begin + k < end; k++)
			function(context, backwards ? end - 1 - k : begin + k);
	}
	restore_subnormals(mode);
}

void ccp_tasks_run(const struct ccp_schedule *schedule, bool backwards, ccp_task_function *function,
                   void *context)
{
	if (schedule->tasks == 1 || omp_get_max_threads() == 1) {
		run_share(schedule, 0, 1, backwards, function, context);
		return;
	}
#pragma omp parallel
	run_share(schedule, (size_t)omp_get_thread_num(), (size_t)omp_get_num_threads(), backwards,
	          function, context);
}
