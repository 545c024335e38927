/* Extended XYZ. */
#include "base/block.h"
#include "base/memory.h"
#include "formats/headings.h"
#include "formats/particles.h"
#include "formats/plain_names.h"
#include "formats/surface.h"
#include "formats/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void put_property(struct ccp_words *out, const char *name, char type, size_t width)
{
	char property[CCP_NAME_SIZE + 32];
	snprintf(property, sizeof property, ":%s:%c:%zu", name, type, width);
	ccp_word_joined(out, property);
}

static void put_reals(struct ccp_words *out, enum ccp_body_column first)
{
	put_property(out, ccp_heading_of(first, CCP_IN_XYZ), 'R', ccp_parts_of(first));
}

/* OVITO knows mass and velo, and ASE only masses and momenta. */
static void put_properties(struct ccp_words *out, const struct ccp_listing *list)
{
	static const enum ccp_body_column columns[] = {CCP_CSV_X,  CCP_CSV_RADIUS, CCP_CSV_MASS,
	                                               CCP_CSV_VX, CCP_CSV_WX,     CCP_CSV_QW};
	ccp_word_joined(out, " Properties=id:I:1:species:S:1:name:S:1");
	for (size_t i = 0; i < CCP_COUNT(columns); i++)
		put_reals(out, columns[i]);
	if (list->has_shapes)
		put_reals(out, CCP_CSV_EXTENT_X);
	for (const struct ccp_column *c = list->user; c < list->user + list->user_count; c++)
		put_property(out, c->name, c->type == CCP_F64 ? 'R' : 'I', c->width);
	if (list->has_volumes)
		put_reals(out, CCP_CSV_VOLUME);
	put_property(out, CCP_ASE_MASSES, 'R', 1);
	put_reals(out, CCP_CSV_MOMENTUM_X);
}

static bool put_header(struct ccp_words *out, const struct ccp_listing *list,
                       const struct ccp_frame *frame, struct ccp_box box)
{
	const vec3 size = vec_sub(box.high, box.low);
	ccp_word_integer(out, (int64_t)list->view.bodies.count);
	ccp_word_joined(out, "\nLattice=\"");
	ccp_word_vector(out, vec_of(size.x, 0, 0));
	ccp_word_vector(out, vec_of(0, size.y, 0));
	ccp_word_vector(out, vec_of(0, 0, size.z));
	ccp_word_joined(out, "\" Origin=\"");
	ccp_word_vector(out, box.low);
	ccp_word_joined(out, "\" pbc=\"");
	for (unsigned k = 0; k < 3; k++)
		ccp_word(out, vec_at(list->view.world.period.length, k) > 0 ? "T" : "F");
	ccp_word_joined(out, "\"");
	put_properties(out, list);
	ccp_word_joined(out, " Time=");
	ccp_word_real(out, frame->time);
	ccp_word_joined(out, " Step=");
	ccp_word_integer(out, frame->step);
	return ccp_words_end(out, "");
}

static void put_name(struct ccp_words *out, const char *name)
{
	char *plain = strdup(*name ? name : "body");
	if (!plain) {
		ccp_error_set(out->err, CCP_FAILED, "out of memory");
		return;
	}
	ccp_make_plain(plain);
	ccp_word(out, plain);
	free(plain);
}

static bool put_body(struct ccp_words *out, struct ccp_listing *list, const struct ccp_frame *frame,
                     size_t body)
{
	const struct ccp_bodies *b = &list->view.bodies;
	const quat q = b->orientation[body];
	ccp_word_integer(out, b->id[body]);
	ccp_word(out, "X"); /* ASE takes only chemical symbols, and this one is for none */
	put_name(out, ccp_name(frame, b->name[body]));
	ccp_word_vector(out, b->position[body]);
	ccp_word_real(out, b->radius[body]);
	ccp_word_real(out, b->mass[body]);
	ccp_word_vector(out, b->velocity[body]);
	ccp_word_vector(out, b->spin[body]);
	ccp_word_vector(out, vec_of(q.x, q.y, q.z));
	ccp_word_real(out, q.w);
	if (list->has_shapes)
		ccp_word_vector(out, ccp_body_half_extents(&list->view, body, &list->extents));
	ccp_words_user(out, list, body);
	if (list->has_volumes)
		ccp_word_real(out, ccp_body_volume(&list->view, body));
	ccp_word_real(out, b->mass[body]);
	ccp_word_vector(out, vec_scale(b->velocity[body], b->mass[body]));
	return ccp_words_end(out, "");
}

bool ccp_xyz_write(const struct ccp_frame *frame, struct ccp_box box, struct ccp_sink *sink,
                   struct ccp_error *err)
{
	struct ccp_words out = {sink, err};
	struct ccp_listing list;
	bool ok = ccp_listing_of(&list, frame, err) && put_header(&out, &list, frame, box);
	for (size_t k = 0; ok && k < list.view.bodies.count; k++)
		ok = put_body(&out, &list, frame, list.keys[k].row);
	ccp_listing_free(&list);
	return ok;
}
