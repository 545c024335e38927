#include "backend/cpu/tasks.h"

#include <omp.h>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

enum { SUBTREES_A_THREAD = 8 };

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

struct pass {
	const struct ccp_schedule *schedule;
	bool backwards;
	ccp_task_function *function;
	void *context;
};

/* A task comes straight after those beneath it, while their bodies are still in cache. */
static void run_subtree(const struct pass *pass, size_t level,
                        size_t index) // NOLINT(misc-no-recursion)
{
	const struct ccp_schedule *s = pass->schedule;
	if (level > 0) {
		const struct ccp_span children =
			ccp_span_at(index, ccp_level_width(s, level - 1), 1 << CCP_LEVEL_BITS);
		for (size_t k = 0; children.begin + k < children.end; k++)
			run_subtree(pass, level - 1,
			            pass->backwards ? children.end - 1 - k : children.begin + k);
	}
	pass->function(pass->context, s->level_start[level] + index);
}

/* Whole subtrees from the highest level that has enough of them to keep every thread busy. */
static void run_on_threads(const struct pass *pass)
{
	const struct ccp_schedule *s = pass->schedule;
	const size_t enough = SUBTREES_A_THREAD * (size_t)omp_get_num_threads();
	size_t roots = 0;
	while (roots + 1 < s->levels && ccp_level_width(s, roots + 1) >= enough)
		roots++;
	const size_t width = ccp_level_width(s, roots);
	if (width >= enough) { // NOLINT(bugprone-branch-clone): the schedules differ
#pragma omp for schedule(dynamic)
		for (size_t k = 0; k < width; k++)
			run_subtree(pass, roots, pass->backwards ? width - 1 - k : k);
	} else {
		/* So few tasks fit in the threads' own caches, if each keeps to the same ones. */
#pragma omp for schedule(static)
		for (size_t k = 0; k < width; k++)
			run_subtree(pass, roots, k);
	}
	for (size_t level = roots + 1; level + 1 < s->levels; level++) {
#pragma omp for schedule(static)
		for (size_t task = s->level_start[level]; task < s->level_start[level + 1]; task++)
			pass->function(pass->context, task);
	}
}

void ccp_tasks_run(const struct ccp_schedule *schedule, bool backwards, ccp_task_function *function,
                   void *context)
{
	const struct pass pass = {schedule, backwards, function, context};
	const bool alone = schedule->tasks == 1 || omp_get_max_threads() == 1;
	if (!alone) {
#pragma omp parallel
		{
			const unsigned mode = flush_subnormals();
			run_on_threads(&pass);
			restore_subnormals(mode);
		}
	}
	const unsigned mode = flush_subnormals();
	if (alone)
		run_subtree(&pass, schedule->levels - 1, 0);
	else
		function(context, schedule->tasks - 1);
	restore_subnormals(mode);
}
