#include "backend/cuda/primitives.h"

#include <map>
#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

namespace
{
template <class T> T *first_of(span<T> values)
{
	return reinterpret_cast<T *>(values.address().bits); // NOLINT(performance-no-int-to-ptr)
}

/* Thrust's scratch comes from our own memory, which is counted, and needs no wait. */
struct scratch {
	using value_type = char;

	char *allocate(std::ptrdiff_t bytes)
	{
		block taken(static_cast<size_t>(bytes));
		char *first = first_of(taken.as<char>());
		blocks[first] = std::move(taken);
		return first;
	}

	void deallocate(char *first, size_t /* bytes */)
	{
		blocks.erase(first);
	}

	std::map<char *, block> blocks;
};

#ifdef __CUDACC__
#define POLICY(memory) thrust::cuda::par_nosync(memory)
#else
#define POLICY(memory) thrust::omp::par(memory)
#endif

struct saturating_sum {
	DEVICE uint32_t operator()(uint32_t a, uint32_t b) const
	{
		return a + b < a ? UINT32_MAX : a + b;
	}
};

template <class Key> void sort_by_key(span<Key> keys, span<uint32_t> values)
{
	scratch memory;
	if (keys.size > 1)
		thrust::stable_sort_by_key(POLICY(memory), first_of(keys), first_of(keys) + keys.size,
		                           first_of(values));
}
} // namespace

void sort(span<uint64_t> keys)
{
	scratch memory;
	if (keys.size > 1)
		thrust::sort(POLICY(memory), first_of(keys), first_of(keys) + keys.size);
}

void stable_sort(span<uint64_t> keys, span<uint32_t> values)
{
	sort_by_key(keys, values);
}

void stable_sort(span<uint32_t> keys, span<uint32_t> values)
{
	sort_by_key(keys, values);
}

void scan(span<uint32_t> counts)
{
	scratch memory;
	uint32_t *first = first_of(counts);
	thrust::exclusive_scan(POLICY(memory), first, first + counts.size, first, 0U, saturating_sum{});
}

size_t scan_and_total(span<uint32_t> counts)
{
	zero(counts.part(counts.size - 1, 1));
	scan(counts);
	const size_t total = read(counts, counts.size - 1);
	if (total > CCP_MOST_ROWS)
		throw memory_failure("over " + std::to_string(CCP_MOST_ROWS) +
		                     " pairs are more than one device can hold");
	return total;
}
