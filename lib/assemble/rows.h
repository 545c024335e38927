/* The assembly of a span of contacts. */
#pragma once

#include "assemble/assemble.h"
#include "backend/cpu/isa.h"
#include "base/threads.h"
#include "frame/views.h"

/* A body or a wall, as its contacts see it. A wall has only its friction. */
struct ccp_side {
	vec3 velocity; /* that it would reach without contacts */
	double radius;
	vec3 rim;
	double friction;
};

struct ccp_assembler {
	struct ccp_assemble_config config;
	struct ccp_contacts contacts;
	const struct ccp_pair *rows;
	const struct ccp_side *sides; /* of bodies, then walls */
	double *post_r;
	double rate; /* steps a second */
};

typedef void ccp_assemble_rows(const struct ccp_assembler *assembler, struct ccp_span contacts);

CCP_DECLARE_FOR_ISAS(ccp_assemble_rows, ccp_assemble_rows);
