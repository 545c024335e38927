#include "scene/scene.h"

#include "frame/check.h"
#include "frame/splice.h"
#include "frame/views.h"
#include "scene/base.h"
#include "scene/builtin.h"
#include "scene/functions.h"
#include "scene/inputs.h"
#include "scene/shapes.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct ccp_keys scene_keys = {
	.known = (const char *const[]){"params", "time_step", "gravity", "model", "seed", "solver",
                                   "materials", "pairs", "walls", "assemblies", "bodies", "joints",
                                   "motors", "periodic", "inlets", "outlets", NULL},
	.required = (const char *const[]){"time_step", NULL},
};

bool ccp_store_world(struct ccp_reading *r, double time_step, vec3 gravity, int64_t seed)
{
	if (!ccp_table_create(r->frame, CCP_WORLD, 1, r->err))
		return false;
	*(double *)ccp_get(r->frame, CCP_WORLD_TIME_STEP) = time_step;
	*(double *)ccp_get(r->frame, CCP_WORLD_IMPULSE_STEP) = time_step;
	*(vec3 *)ccp_get(r->frame, CCP_WORLD_GRAVITY) = gravity;
	*(int64_t *)ccp_get(r->frame, CCP_WORLD_SEED) = seed;
	return true;
}

static bool read_world(struct ccp_reading *r, const struct ccp_yaml *root)
{
	double time_step = 0;
	vec3 gravity = {0, 0, -9.81};
	int64_t seed = 1;
	return ccp_get_real(r, root, "time_step", CCP_POSITIVE, &time_step) &&
	       ccp_get_vector(r, root, "gravity", &gravity) &&
	       ccp_get_integer(r, root, "seed", CCP_ANY, &seed) &&
	       ccp_store_world(r, time_step, gravity, seed);
}

bool ccp_store_names(struct ccp_reading *r)
{
	return ccp_names_save(&r->names, r->frame, r->err);
}

static bool read_contents(struct ccp_reading *r, const struct ccp_yaml *root)
{
	const struct ccp_yaml *materials = ccp_yaml_get(root, "materials");
	return ccp_read_materials(r, materials) && ccp_join_materials(r, materials) &&
	       ccp_read_pairs(r, ccp_yaml_get(root, "pairs")) && ccp_join_pairs(r) &&
	       ccp_read_walls(r, ccp_yaml_get(root, "walls")) && ccp_join_gates(r) &&
	       ccp_read_inlets(r, ccp_yaml_get(root, "inlets")) && ccp_read_bodies(r, root) &&
	       ccp_read_outlets(r, root) && ccp_store_materials(r) && ccp_read_joints(r) &&
	       ccp_store_functions(r) && ccp_store_names(r);
}

static bool read_scene(struct ccp_reading *r, const struct ccp_yaml *root, char *const *overrides,
                       size_t override_count)
{
	const struct ccp_yaml *params = ccp_yaml_get(root, "params");
	r->scene = (struct ccp_scope){.prefix = "",
	                              .pose.orientation.w = 1,
	                              .joints = ccp_yaml_get(root, "joints"),
	                              .motors = ccp_yaml_get(root, "motors")};
	r->scope = &r->scene;
	struct ccp_keys keys = scene_keys;
	keys.required = r->base ? NULL : keys.required;
	return ccp_check_map(r, root, "a scene") && ccp_check_map(r, params, "params") &&
	       ccp_params_read(&r->scene.params, r->file, params, overrides, override_count, r->err) &&
	       ccp_check_keys(r, root, "the scene", &keys) && read_world(r, root) &&
	       ccp_read_periodic(r, ccp_yaml_get(root, "periodic")) && ccp_read_settings(r, root) &&
	       ccp_join_world(r, root) && read_contents(r, root) && ccp_join_the_rest(r) &&
	       ccp_retire_walls(r->frame, r->err) && ccp_frame_check(r->frame, r->err) &&
	       ccp_check_finite(r->frame, r->err);
}

char *ccp_scene_text(const char *scene, const char *encoding, struct ccp_error *err)
{
	const char *builtin = ccp_builtin_text(scene);
	if (builtin)
		return strdup(builtin);
	if (strpbrk(scene, "./") || strcmp(scene, "-") == 0 || access(scene, F_OK) == 0)
		return ccp_text_file_load(scene, CCP_ENCODING_OPTION(encoding), err);
	ccp_error_set(err, CCP_FAILED,
	              "'%s' is neither a file nor a built-in scene (the nearest is '%s')", scene,
	              ccp_builtin_nearest(scene));
	return NULL;
}

static bool replace_files(struct ccp_reading *r, const struct ccp_yaml *root,
                          const struct ccp_texts *files)
{
	r->replacements = files->list;
	return files->count == 0 ||
	       (ccp_scene_files(root, &r->replaced_files, r->err) &&
	        (files->count == r->replaced_files.count ||
	         CCP_FAIL_USAGE(r->err,
	                        "give --file once for each of the %zu files of %s, not %zu times",
	                        r->replaced_files.count, r->file, files->count)));
}

static bool read_text(struct ccp_frame *frame, const struct ccp_frame *base,
                      const struct ccp_scene_source *source, const struct ccp_peers *peers,
                      struct ccp_names *warnings, struct ccp_error *err)
{
	const char *scene = source->name;
	char *directory = ccp_scene_directory(scene);
	struct ccp_document document = {0};
	struct ccp_reading r = {.file = strcmp(scene, "-") == 0 ? "standard input" : scene,
	                        .directory = directory,
	                        .warnings = warnings,
	                        .base = base,
	                        .peers = peers,
	                        .frame = frame,
	                        .err = err};
	const bool loaded = (directory || CCP_FAIL_MEMORY(err)) &&
	                    ccp_document_parse(&document, r.file, source->text, err) &&
	                    replace_files(&r, document.root, &source->files) &&
	                    read_scene(&r, document.root, source->overrides, source->override_count) &&
	                    ccp_scene_claim_files(scene, document.root, err);
	if (loaded && peers) {
		ccp_table_drop_rows(&frame->tables[CCP_BODIES], r.is_anothers);
		free(ccp_release(frame, CCP_JOINT_ENDS));
	}
	free(r.is_anothers);
	ccp_scopes_free(&r.scene);
	ccp_names_free(&r.replaced_files);
	ccp_names_free(&r.functions);
	ccp_names_free(&r.names);
	ccp_names_free(&r.material_names);
	free(r.materials);
	free(r.pairs);
	ccp_free_shapes(&r);
	ccp_document_free(&document);
	free(directory);
	return loaded;
}

bool ccp_scene_load(struct ccp_frame *frame, const struct ccp_scene_source *source,
                    const struct ccp_peers *peers, struct ccp_names *warnings,
                    struct ccp_error *err)
{
	struct ccp_scene_source read = *source;
	char *text = ccp_scene_text(source->name, source->encoding, err);
	read.text = text;
	/* An earlier error, as from loading, is the one that is kept. */
	const bool loaded =
		text ? read_text(frame, NULL, &read, peers, warnings, err) : CCP_FAIL_MEMORY(err);
	free(text);
	return loaded;
}

bool ccp_scene_add(struct ccp_frame *frame, const struct ccp_scene_source *source,
                   struct ccp_names *warnings, struct ccp_error *err)
{
	struct ccp_frame base = *frame;
	*frame = (struct ccp_frame){0};
	const bool added = read_text(frame, &base, source, NULL, warnings, err);
	ccp_frame_free(&base);
	return added;
}
