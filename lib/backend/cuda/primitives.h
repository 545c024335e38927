/* Sorts and scans of integers, which come from Thrust, and sums in a fixed order. */
#pragma once

#include "backend/cuda/memory.h"

void sort(span<uint64_t> keys);
void stable_sort(span<uint64_t> keys, span<uint32_t> values);
void stable_sort(span<uint32_t> keys, span<uint32_t> values);

/* Each becomes the sum of those before it, or UINT32_MAX if that is more. */
void scan(span<uint32_t> counts);

/* Scans counts that have a spare place at their end, and waits for their total. */
size_t scan_and_total(span<uint32_t> counts);

/* The first of the sorted keys that is not below `key`, or their count. */
template <class T> DEVICE size_t lower_bound(span<T> keys, T key)
{
	size_t low = 0;
	for (size_t high = keys.size; low < high;) {
		const size_t middle = (low + high) / 2;
		if (keys[middle] < key)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Whether scanned counts had one at that place. */
DEVICE inline bool was_counted(span<uint32_t> places, size_t index)
{
	return places[index + 1] > places[index];
}

template <int N> struct sums {
	double of[N];
};

template <int N> DEVICE sums<N> combined(sums<N> a, const sums<N> &b)
{
	for (int k = 0; k < N; k++)
		a.of[k] += b.of[k];
	return a;
}

/* One level of the tree: each result combines every so many terms, so that loads are adjacent. */
template <class T, class Term> struct folder {
	size_t count;
	Term term;
	span<T> results;

	DEVICE void operator()(size_t first) const
	{
		T total = term(first);
		for (size_t k = first + results.size; k < count; k += results.size)
			total = combined(total, term(k));
		results[first] = total;
	}
};

template <class T> struct reader {
	span<T> values;

	DEVICE T operator()(size_t index) const
	{
		return values[index];
	}
};

/* Combines term(0) … term(count − 1) in a tree that depends on the count alone, and waits for it.
 */
template <class T, class Term> T reduce(size_t count, Term term)
{
	constexpr size_t FAN = 32;
	if (count == 0)
		return T{};
	pool scratch;
	span<T> level = scratch.take<T>((count + FAN - 1) / FAN);
	launch(level.size, folder<T, Term>{count, term, level});
	while (level.size > 1) {
		const span<T> next = scratch.take<T>((level.size + FAN - 1) / FAN);
		launch(next.size, folder<T, reader<T>>{level.size, {level}, next});
		level = next;
	}
	return read(level);
}
