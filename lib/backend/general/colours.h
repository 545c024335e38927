#pragma once

#include "backend/general/algebra.h"

/* Sorts the contacts into colours that a sweep can take at once: `order`, `colours` and
 * `colour_start`. */
void ccp_algebra_colour(struct ccp_algebra *a);
