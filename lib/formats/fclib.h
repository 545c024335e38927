/* FCLIB, the exchange format for frictional contact problems (Acary, Brémond, Koziara, Pérignon).
 */
#pragma once

#include "base/sink.h"
#include "base/source.h"
#include "frame/frame.h"

/* What to make of a mass matrix that has entries on only one side of its diagonal. */
enum ccp_matrix_half { CCP_TRIANGLE_UNSAID, CCP_TRIANGLE_LITERAL, CCP_TRIANGLE_MIRROR };

/* Reads a file into an empty frame. `warning` may get a line. */
bool ccp_fclib_read(struct ccp_frame *frame, struct ccp_source *source,
                    enum ccp_matrix_half triangle, struct ccp_error *warning,
                    struct ccp_error *err);

/* Writes an assembled frame's problem, and a solved one's solution too. */
bool ccp_fclib_write(struct ccp_frame *frame, struct ccp_sink *sink, struct ccp_error *err);
