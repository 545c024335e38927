/* From an assembled frame to its struct ccp_system, and N back into a frame. */
#pragma once

#include "backend/rows.h"
#include "sparse/matrix.h"

/* ccp_rows_pose, for an imported problem too. Its equalities count as joints' rows. */
void ccp_rows_of_frame(struct ccp_rows *rows, struct ccp_site *site, bool rolls);

/* From the frame's rows as they are posed on the host, which need not outlast the call. The law is
 * Coulomb's. Free the system in any case. */
bool ccp_system_pose(struct ccp_system *s, const struct ccp_frame *frame,
                     const struct ccp_problem *problem, struct ccp_error *err);

/* Takes r, the friction and the limits anew, from the same rows. */
void ccp_system_update(struct ccp_system *s, const struct ccp_problem *problem);

/* ccp_system_pose with all the frame's rows; those of rolling are bounded by its impulses. Unless
 * it is NULL, `impulse` gets those in the rows' own axes, and they last as long as the system. */
bool ccp_system_of_frame(struct ccp_system *s, struct ccp_frame *frame, vec3 **impulse,
                         struct ccp_error *err);
void ccp_system_free(struct ccp_system *s);

/* Copies a vector for each row, as a struct ccp_problem has them, into the rows' own axes. */
void ccp_to_row_axes(const struct ccp_system *s, vec3 *to, const vec3 *from);

/* out = N x + y, where y may be NULL. */
void ccp_system_apply(const struct ccp_system *s, vec3 *out, const vec3 *x, const vec3 *y);

/* N: the system's own, or else one made in `made`, which the caller frees. NULL if memory runs
 * out. */
const struct ccp_matrix *ccp_system_matrix(const struct ccp_system *s, struct ccp_matrix *made);

/* Makes N the frame's table `matrix`. */
bool ccp_matrix_store(struct ccp_frame *frame, const struct ccp_matrix *n, struct ccp_error *err);

/* The entries in three consecutive fields: row, column and value. */
struct ccp_entries ccp_entries_of(const struct ccp_frame *frame, enum ccp_field row);
