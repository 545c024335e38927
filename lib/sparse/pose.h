/* From an assembled frame to its struct ccp_system, and N back into a frame. */
#pragma once

#include "frame/frame.h"
#include "sparse/matrix.h"

/* The law is Coulomb's. Free the system in any case. */
bool ccp_system_pose(struct ccp_system *s, struct ccp_frame *frame, struct ccp_error *err);
void ccp_system_free(struct ccp_system *s);

/* Copies a vector for each contact, as the frame keeps them, into the contacts' own axes. */
void ccp_to_contact_axes(const struct ccp_frame *frame, vec3 *to, const vec3 *from);

/* The frame's impulses, as it keeps them. */
vec3 *ccp_impulses_of(const struct ccp_frame *frame);

/* out = N x + y, where y may be NULL. */
void ccp_system_apply(const struct ccp_system *s, vec3 *out, const vec3 *x, const vec3 *y);

/* N: the system's own, or else one made in `made`, which the caller frees. NULL if memory runs
 * out. */
const struct ccp_matrix *ccp_system_matrix(const struct ccp_system *s, struct ccp_matrix *made);

/* Makes N the frame's table `matrix`. */
bool ccp_matrix_store(struct ccp_frame *frame, const struct ccp_matrix *n, struct ccp_error *err);

/* The entries in three consecutive fields: row, column and value. */
struct ccp_entries ccp_entries_of(const struct ccp_frame *frame, enum ccp_field row);
