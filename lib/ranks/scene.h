/* A scene's first frame, as shards. */
#pragma once

#include "backend/mpi/comm.h"
#include "scene/scene.h"

/* As ccp_scene_load, with the comm's error. */
bool ccp_scene_load_share(struct ccp_frame *frame, const struct ccp_scene_source *source,
                          struct ccp_comm *comm, struct ccp_names *warnings);
