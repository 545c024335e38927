/* What a scene takes from outside: its params and its files. */
#pragma once

#include "base/sink.h"
#include "scene/document.h"
#include "scene/scene.h"

/* The names under its `file` keys, each once. That is every file that it opens for any values of
 * its params, which may decide whether an entry is read at all. */
bool ccp_scene_files(const struct ccp_yaml *root, struct ccp_names *files, struct ccp_error *err);

/* What those names are relative to, with its slash. To be freed; NULL if memory runs out. */
char *ccp_scene_directory(const char *scene);

/* Keeps outputs off all of them, read or not. */
bool ccp_scene_claim_files(const char *scene, const struct ccp_yaml *root, struct ccp_error *err);

/* As CSV: kind, name, and the unit that a param says it is in. Builds nothing, and opens only the
 * scene. */
bool ccp_scene_list_inputs(struct ccp_sink *sink, const struct ccp_scene_source *source,
                           struct ccp_error *err);
