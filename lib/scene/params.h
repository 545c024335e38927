/* A scene's `params`, with the command line's overrides, or those of a copy of an assembly. */
#pragma once

#include "scene/document.h"
#include "scene/names.h"

/* Start from zeros, and free it even if reading fails. */
struct ccp_params {
	const char *file;         /* for messages */
	struct ccp_params *outer; /* asked for the names that these lack; NULL for the scene's */
	struct ccp_given {
		const char *name;
		double value;
	} index, chord; /* what a repeat tells each copy */
	struct ccp_names names;
	struct ccp_param *list;
	int depth;
	bool located; /* the error already says which param is at fault */
};

/* Evaluates them all. `map` may be NULL; an override is "name=value". */
bool ccp_params_read(struct ccp_params *params, const char *file, const struct ccp_yaml *map,
                     char *const *overrides, size_t override_count, struct ccp_error *err);

/* The same in three steps, for overrides that are numbers. Only a declared name is set. */
bool ccp_params_declare(struct ccp_params *params, const char *file, const struct ccp_yaml *map,
                        struct ccp_error *err);
void ccp_params_set(struct ccp_params *params, const char *name, double value);
bool ccp_params_settle(struct ccp_params *params, struct ccp_error *err);

/* A ccp_lookup, whose context is the params. */
bool ccp_params_look_up(void *context, const char *name, double *value, struct ccp_error *err);

bool ccp_params_evaluate(struct ccp_params *params, const char *text, double *value,
                         struct ccp_error *err);

void ccp_params_free(struct ccp_params *params);
