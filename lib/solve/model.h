/* From --model and its options to a friction law. */
#pragma once

#include "physics/friction.h"
#include "solve/solve.h"

extern const char *const ccp_model_names[];

/* Refuses options that do not fit the model. */
bool ccp_model_check(const struct ccp_solve_config *config, struct ccp_error *err);

/* The frictionless model has relaxed cones, of no width. */
struct friction_law ccp_model_law(const struct ccp_solve_config *config);
