/* The platform of cuda-host: the same kernels on the host's threads, to be tested without a GPU. */
#include "backend/cuda/platform.h"
#include "base/random.h"

#include <cstdlib>
#include <cstring>
#include <numeric>
#include <omp.h>

namespace
{
ccp_random shuffler;

void *pointer(device_address address)
{
	return reinterpret_cast<void *>(address.bits); // NOLINT(performance-no-int-to-ptr)
}
} // namespace

std::string platform::open(const ccp_module_setup &setup)
{
	omp_set_num_threads(setup.threads);
	shuffler = {setup.order_seed, 0};
	return "cuda-host (the host's threads, not a GPU)";
}

/* Under test, new memory holds NaNs and huge indices, so that reading it unwritten shows. */
device_address platform::allocate(size_t bytes)
{
	void *block = malloc(bytes);
	if (block && shuffler.seed)
		memset(block, 0xff, bytes);
	return {reinterpret_cast<uintptr_t>(block)};
}

void platform::release(device_address block)
{
	free(pointer(block));
}

void platform::upload(device_address to, const void *from, size_t bytes)
{
	memcpy(pointer(to), from, bytes);
}

void platform::download(void *to, device_address from, size_t bytes)
{
	memcpy(to, pointer(from), bytes);
}

void platform::copy(device_address to, device_address from, size_t bytes)
{
	memcpy(pointer(to), pointer(from), bytes);
}

void platform::zero(device_address to, size_t bytes)
{
	memset(pointer(to), 0, bytes);
}

void platform::wait()
{
}

platform::order platform::next_order(size_t count)
{
	if (!shuffler.seed || count < 2)
		return {0, 1};
	order shuffled = {ccp_random_bits(&shuffler) % count,
	                  count + ccp_random_bits(&shuffler) % count};
	while (std::gcd(shuffled.stride, count) != 1)
		shuffled.stride++;
	return shuffled;
}
