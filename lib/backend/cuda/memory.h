/* Arrays on the device. */
#pragma once

#include "backend/cuda/platform.h"

#include <utility>
#include <vector>

/* Only a kernel can index it: nvcc refuses that in code for the host. */
template <class T> class span
{
  public:
	span() = default;
	span(device_address address, size_t count) : bits(address.bits), size(count)
	{
	}

	DEVICE T &operator[](size_t index) const
	{
		return reinterpret_cast<T *>(bits)[index]; // NOLINT(performance-no-int-to-ptr)
	}

	device_address address() const
	{
		return {bits};
	}

	span part(size_t first, size_t count) const
	{
		return {{bits + first * sizeof(T)}, count};
	}

  private:
	uintptr_t bits = 0;

  public:
	size_t size = 0;
};

/* Between spans and the pointers into the device that the host hands on. Null makes an empty one.
 */
template <class T> span<T> span_at(const T *pointer, size_t count)
{
	return {{reinterpret_cast<uintptr_t>(pointer)}, pointer ? count : 0};
}

template <class T> T *pointer_to(span<T> array)
{
	return reinterpret_cast<T *>(array.address().bits); // NOLINT(performance-no-int-to-ptr)
}

/* 0 for none. */
void limit_memory(size_t bytes);

/* Owns memory on the device. */
class block
{
  public:
	block() = default;
	explicit block(size_t wanted);
	block(block &&other) noexcept
		: where(std::exchange(other.where, {0})), bytes(std::exchange(other.bytes, 0))
	{
	}

	block &operator=(block &&other) noexcept
	{
		block old(std::move(other));
		std::swap(where, old.where);
		std::swap(bytes, old.bytes);
		return *this;
	}

	~block();

	template <class T> span<T> as() const
	{
		return {where, bytes / sizeof(T)};
	}

  private:
	device_address where = {0};
	size_t bytes = 0;
};

template <class T> void zero(span<T> to)
{
	if (to.size)
		platform::zero(to.address(), to.size * sizeof(T));
}

/* Into the start of `to`. */
template <class T> void copy(span<T> to, span<T> from)
{
	if (from.size)
		platform::copy(to.address(), from.address(), from.size * sizeof(T));
}

template <class T> void upload(span<T> to, const T *from)
{
	if (to.size)
		platform::upload(to.address(), from, to.size * sizeof(T));
}

template <class T> void download(T *to, span<T> from)
{
	if (from.size)
		platform::download(to, from.address(), from.size * sizeof(T));
}

/* The host waits here. */
template <class T> T read(span<T> from, size_t index = 0)
{
	T value;
	download(&value, from.part(index, 1));
	return value;
}

/* Arrays with one lifetime. Kernels capture the spans. */
class pool
{
  public:
	template <class T> span<T> take(size_t count)
	{
		blocks.emplace_back(count * sizeof(T));
		return blocks.back().as<T>();
	}

	template <class T> span<T> take_zeroed(size_t count)
	{
		const span<T> taken = take<T>(count);
		zero(taken);
		return taken;
	}

  private:
	std::vector<block> blocks;
};
