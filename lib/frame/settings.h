/* A scene's `model` and `solver` keys travel in the frame as text, under the options' names. */
#pragma once

#include "base/options.h"
#include "frame/frame.h"

/* Applies the frame's settings to the options that the command line left alone (`given`). */
bool ccp_settings_apply(const struct ccp_frame *frame, const struct ccp_option *options,
                        void *values, uint32_t given, struct ccp_error *err);
