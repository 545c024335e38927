#include "backend/cpu/isa.h"

#include "base/text.h"

#include <stdlib.h>

static enum ccp_isa widest(void)
{
#ifdef __x86_64__
	if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
	    !__builtin_cpu_supports("bmi2"))
		return CCP_ISA_PORTABLE;
	return __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
	               __builtin_cpu_supports("avx512bw")
	           ? CCP_ISA_AVX512
	           : CCP_ISA_AVX2;
#else
	return CCP_ISA_PORTABLE;
#endif
}

enum ccp_isa ccp_isa(void)
{
	static const char *const names[] = {"portable", "avx2", "avx512", NULL};
	const char *name = getenv("CCP_ISA");
	const int asked = name ? ccp_name_index(names, name) : -1;
	return asked >= 0 && asked < (int)widest() ? (enum ccp_isa)asked : widest();
}
