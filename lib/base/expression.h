/* Arithmetic as users type it: + - * / ^, parentheses, names, and the usual functions. */
#pragma once

#include "base/error.h"

/* Gives a name's value. Returns false with `err` clear for a name that it does not know. */
typedef bool ccp_lookup(void *context, const char *name, double *value, struct ccp_error *err);

/* Every intermediate result must be finite. `lookup` is asked before the constant pi. */
bool ccp_evaluate(const char *text, ccp_lookup *lookup, void *context, double *value,
                  struct ccp_error *err);

/* Whether an expression can refer to `text` by name. */
bool ccp_is_identifier(const char *text);
