#pragma once

#include "render/image.h"
#include "render/shot.h"

/* Draws a frame in the way that the shot has fixed. Free the pixels even on failure. */
bool ccp_picture_draw(const struct ccp_shot *shot, const struct ccp_look *look,
                      struct ccp_frame *frame, struct ccp_image *image, struct ccp_error *err);
