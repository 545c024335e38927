/* Usage: bandwidth MEBIBYTES
 * Prints the bytes that one thread reads plus those it writes in a second, updating an array in
 * place: the ceiling for a sweep that does not fit in the caches. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

enum { PASSES = 7, MEBIBYTE = 1 << 20, HUGE_PAGE = 2 * MEBIBYTE };

static double seconds_now(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static double time_a_pass(double *values, size_t count)
{
	const double start = seconds_now();
	for (size_t i = 0; i < count; i++)
		values[i] = values[i] * 0.5 + 1;
	/* The compiler must take the values to be used. */
	__asm__ volatile("" : : "r"(values) : "memory");
	return seconds_now() - start;
}

int main(int argc, char **argv)
{
	const size_t pages = argc == 2 ? strtoul(argv[1], NULL, 10) * MEBIBYTE / HUGE_PAGE : 0;
	const size_t bytes = pages * HUGE_PAGE, count = bytes / sizeof(double);
	double *values = pages ? aligned_alloc(HUGE_PAGE, bytes) : NULL;
	if (!values) {
		fputs("bandwidth: give a size in MiB, from 2 to what fits in memory\n", stderr);
		return 1;
	}
	madvise(values, bytes, MADV_HUGEPAGE); /* as ccp does for its own arrays */
	for (size_t i = 0; i < count; i++)
		values[i] = 1;

	double best = 0;
	for (int pass = 0; pass < PASSES; pass++) {
		const double rate = 2 * (double)bytes / time_a_pass(values, count);
		best = rate > best ? rate : best;
	}
	printf("bytes_a_second=%.0f\n", best);
	free(values);
	return 0;
}
