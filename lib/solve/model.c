#include "solve/model.h"

const char *const ccp_model_names[] = {"coulomb",  "ccp",     "frictionless", "box", "prism",
                                       "cylinder", "pyramid", "polyhedral",   NULL};

static const struct {
	enum friction_kind kind;
	enum { DISC, SQUARE, POLYGON } shape;
} models[] = {
	[CCP_MODEL_COULOMB] = {FRICTION_COUPLED, DISC},
	[CCP_MODEL_CONVEX] = {FRICTION_RELAXED, DISC},
	[CCP_MODEL_FRICTIONLESS] = {FRICTION_RELAXED, DISC},
	[CCP_MODEL_BOX] = {FRICTION_FIXED, SQUARE},
	[CCP_MODEL_PRISM] = {FRICTION_FIXED, POLYGON},
	[CCP_MODEL_CYLINDER] = {FRICTION_FIXED, DISC},
	[CCP_MODEL_PYRAMID] = {FRICTION_COUPLED, SQUARE},
	[CCP_MODEL_POLYHEDRAL] = {FRICTION_COUPLED, POLYGON},
};

bool ccp_model_check(const struct ccp_solve_config *config, struct ccp_error *err)
{
	if (config->facets % 2)
		return CCP_FAIL_USAGE(err, "--facets must be even, so that friction is the same both ways");
	return !config->relaxed || models[config->model].kind != FRICTION_FIXED ||
	       CCP_FAIL_USAGE(err, "--relaxed applies to cones, and model %s has fixed bounds",
	                      ccp_model_names[config->model]);
}

struct friction_law ccp_model_law(const struct ccp_solve_config *config)
{
	const struct section sections[] = {section_disc(), section_square(),
	                                   section_polygon((int)config->facets)};
	return (struct friction_law){config->relaxed ? FRICTION_RELAXED : models[config->model].kind,
	                             sections[models[config->model].shape]};
}
