#pragma once

#include "backend/cpu/isa.h"
#include "backend/general/pass.h"

typedef struct ccp_totals ccp_run_rows(const struct ccp_pass *pass, size_t begin, size_t end);

CCP_DECLARE_FOR_ISAS(ccp_run_rows, ccp_run_rows);
