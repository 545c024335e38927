/* The device as a struct ccp_machine. */
#pragma once

#include "backend/cuda/memory.h"

#include <map>

inline device_address address_of(const ccp_array *array)
{
	return {reinterpret_cast<uintptr_t>(array)};
}

/* Owns the arrays that the general back end holds. */
class lent_arrays
{
  public:
	ccp_array *take(size_t bytes);

	void give_back(const ccp_array *array)
	{
		blocks.erase(address_of(array).bits);
	}

  private:
	std::map<uintptr_t, block> blocks;
};

void run_pass(const ccp_pass &pass, ccp_totals *totals);
void run_kernel(ccp_kernel kernel, size_t count, const void *arguments, ccp_totals *totals);
