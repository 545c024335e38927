/* The assembly of a span of contacts. */
#pragma once

#include "backend/cpu/isa.h"
#include "base/threads.h"
#include "frame/views.h"
#include "physics/stabiliser.h"

/* A body or a wall, as its contacts see it. A wall has only its friction. */
struct ccp_side {
	vec3 velocity; /* that it would reach without contacts */
	double radius;
	vec3 rim;
	double friction;
};

struct ccp_assembler {
	struct stabiliser stabiliser;
	struct ccp_contacts contacts;
	const struct ccp_pair *rows;
	const struct ccp_side *sides; /* of bodies, then walls */
	double *post_r;
};

typedef void ccp_assemble_rows(const struct ccp_assembler *assembler, struct ccp_span contacts);

CCP_DECLARE_FOR_ISAS(ccp_assemble_rows, ccp_assemble_rows);
