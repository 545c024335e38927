/* The order of the stages within a step. */
#pragma once

#include "frame/frame.h"

/* Readies a frame for the stage that follows `needed`. A frame that is short of it is refused with
 * the tool to run first. One that is past it is taken back, so that a stage can be run again. */
bool ccp_frame_rewind(struct ccp_frame *frame, enum ccp_stage needed, struct ccp_error *err);

/* Sets the stage, and drops the columns that only later stages have. */
void ccp_frame_set_stage(struct ccp_frame *frame, enum ccp_stage stage);
