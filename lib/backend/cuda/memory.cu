#include "backend/cuda/memory.h"

namespace
{
size_t limit, held;

std::string mebibytes(size_t bytes)
{
	constexpr size_t MEBIBYTE = 1 << 20;
	return std::to_string((bytes + MEBIBYTE - 1) / MEBIBYTE) + " MiB";
}
} // namespace

void limit_memory(size_t bytes)
{
	limit = bytes;
}

block::block(size_t wanted)
{
	if (wanted == 0)
		return;
	const bool allowed = limit == 0 || held + wanted <= limit;
	if (allowed)
		where = platform::allocate(wanted);
	if (!where.bits)
		throw memory_failure("too little device memory: this needs at least " +
		                     mebibytes(held + wanted) +
		                     (allowed ? "" : ", which is over CCP_DEVICE_MEMORY"));
	bytes = wanted;
	held += bytes;
}

block::~block()
{
	if (where.bits)
		platform::release(where);
	held -= bytes;
}
