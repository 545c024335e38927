/* All that differs between a GPU (gpu.cu) and its stand-in on the host's threads (host.cu). */
#pragma once

#include "backend/module.h"

#include <stdexcept>
#include <string>

#ifdef __CUDACC__
#define DEVICE __device__
#else
#define DEVICE
#endif

struct failure : std::runtime_error {
	using std::runtime_error::runtime_error;
};

struct memory_failure : failure {
	using failure::failure;
};

/* It is no pointer, so that it cannot be passed for memory of the host. */
struct device_address {
	uintptr_t bits;
};

/* These throw a `failure`. Only `download` and `wait` wait for the work that is queued. */
namespace platform
{
std::string open(const ccp_module_setup &setup); /* returns the device's name */
device_address allocate(size_t bytes);           /* 0 if there is no room */
void release(device_address block);
void upload(device_address to, const void *from, size_t bytes);
void download(void *to, device_address from, size_t bytes);
void copy(device_address to, device_address from, size_t bytes);
void zero(device_address to, size_t bytes);
void wait();
} // namespace platform

#ifdef __CUDACC__
namespace platform
{
constexpr unsigned BLOCK = 256;

void check_launch();

template <class Kernel> __global__ void __launch_bounds__(BLOCK, 1) run(size_t count, Kernel kernel)
{
	const size_t item = size_t{blockIdx.x} * BLOCK + threadIdx.x;
	if (item < count)
		kernel(item);
}
} // namespace platform

/* Queues kernel(0) … kernel(count − 1), which run in any order and at once. */
template <class Kernel> void launch(size_t count, Kernel kernel)
{
	if (count == 0)
		return;
	const auto blocks = static_cast<unsigned>((count + platform::BLOCK - 1) / platform::BLOCK);
	platform::run<<<blocks, platform::BLOCK>>>(count, kernel);
	platform::check_launch();
}

DEVICE inline uint32_t atomic_add(uint32_t &to, uint32_t value)
{
	return atomicAdd(&to, value);
}

DEVICE inline void atomic_max(uint32_t &to, uint32_t value)
{
	if (value > *static_cast<volatile uint32_t *>(&to))
		atomicMax(&to, value);
}

DEVICE inline void atomic_max(uint64_t &to, uint64_t value)
{
	if (value > *static_cast<volatile uint64_t *>(&to))
		atomicMax(reinterpret_cast<unsigned long long *>(&to), value);
}
#else
namespace platform
{
/* Item k runs in the place (offset + k × stride) mod count. */
struct order {
	size_t offset, stride;
};

order next_order(size_t count);
} // namespace platform

template <class Kernel> void launch(size_t count, Kernel kernel)
{
	const platform::order order = platform::next_order(count);
#pragma omp parallel for if (count > 1024)
	for (size_t k = 0; k < count; k++)
		kernel(order.stride == 1 ? k : (order.offset + k * order.stride) % count);
}

inline uint32_t atomic_add(uint32_t &to, uint32_t value)
{
	return __atomic_fetch_add(&to, value, __ATOMIC_RELAXED);
}

template <class T> void atomic_max(T &to, T value)
{
	T seen = __atomic_load_n(&to, __ATOMIC_RELAXED);
	while (value > seen && !__atomic_compare_exchange_n(&to, &seen, value, true, __ATOMIC_RELAXED,
	                                                    __ATOMIC_RELAXED))
		continue;
}
#endif
