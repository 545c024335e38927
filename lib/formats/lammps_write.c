/* LAMMPS dump and data files, whose ids and types count from 1. */
#include "base/block.h"
#include "base/memory.h"
#include "formats/headings.h"
#include "formats/particles.h"
#include "formats/surface.h"
#include "formats/words.h"
#include "frame/ids.h"
#include "frame/stayed.h"
#include "frame/wall_loads.h"
#include "physics/sphere.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static bool check_ids(const struct ccp_frame *frame, int64_t most, struct ccp_error *err)
{
	const struct ccp_bodies bodies = ccp_bodies_of(frame);
	for (size_t i = 0; i < bodies.count; i++)
		if (bodies.id[i] >= most)
			return CCP_FAIL(err, "body %" PRId64 " has too high an id for LAMMPS", bodies.id[i]);
	return true;
}

static void put_box(struct ccp_words *out, struct ccp_box box, const char *const labels[3])
{
	const double low[] = {box.low.x, box.low.y, box.low.z};
	const double high[] = {box.high.x, box.high.y, box.high.z};
	for (size_t axis = 0; axis < 3; axis++) {
		ccp_word_real(out, low[axis]);
		ccp_word_real(out, high[axis]);
		ccp_words_end(out, labels[axis]);
	}
}

bool ccp_dump_time_write(const struct ccp_frame *frame, struct ccp_sink *sink,
                         struct ccp_error *err)
{
	struct ccp_words out = {sink, err};
	ccp_words_end(&out, "ITEM: TIME");
	ccp_word_real(&out, frame->time);
	return ccp_words_end(&out, "");
}

/* Up to the names of the columns. */
static void put_items(struct ccp_words *out, const struct ccp_frame *frame, const char *rows,
                      size_t count, struct ccp_box box)
{
	ccp_words_end(out, "ITEM: TIMESTEP");
	ccp_word_integer(out, frame->step);
	ccp_word_joined(out, "\nITEM: NUMBER OF ");
	ccp_words_end(out, rows);
	ccp_word_integer(out, (int64_t)count);
	ccp_word_joined(out, "\nITEM: BOX BOUNDS");
	for (unsigned k = 0; k < 3; k++)
		ccp_word_joined(out, vec_at(ccp_world_of(frame).period.length, k) > 0 ? " pp" : " ff");
	ccp_words_end(out, "");
	put_box(out, box, (const char *const[]){"", "", ""});
	ccp_word(out, "ITEM:");
	ccp_word(out, rows);
}

static void put_heading(struct ccp_words *out, enum ccp_body_column first)
{
	for (unsigned part = 0; part < ccp_parts_of(first); part++)
		ccp_word(out, ccp_heading_of(first + part, CCP_IN_DUMP));
}

static bool put_headings(struct ccp_words *out, const struct ccp_listing *list)
{
	static const enum ccp_body_column columns[] = {CCP_CSV_X,      CCP_CSV_VX,   CCP_CSV_WX,
	                                               CCP_CSV_RADIUS, CCP_CSV_MASS, CCP_CSV_QW};
	put_heading(out, CCP_CSV_ID);
	ccp_word(out, "type");
	for (size_t i = 0; i < CCP_COUNT(columns); i++)
		put_heading(out, columns[i]);
	if (list->has_shapes)
		put_heading(out, CCP_CSV_EXTENT_X);
	for (const struct ccp_column *c = list->user; c < list->user + list->user_count; c++)
		for (size_t i = 0; i < c->width; i++) {
			char heading[CCP_NAME_SIZE + 32];
			snprintf(heading, sizeof heading, "%s[%zu]", c->name, i);
			ccp_word(out, c->width > 1 ? heading : c->name);
		}
	if (list->has_volumes)
		put_heading(out, CCP_CSV_VOLUME);
	return ccp_words_end(out, "");
}

static bool put_atom(struct ccp_words *out, struct ccp_listing *list, size_t body)
{
	const struct ccp_bodies *b = &list->view.bodies;
	const quat q = b->orientation[body];
	ccp_word_integer(out, b->id[body] + 1);
	ccp_word_integer(out, b->material[body] + 1);
	ccp_word_vector(out, b->position[body]);
	ccp_word_vector(out, b->velocity[body]);
	ccp_word_vector(out, b->spin[body]);
	ccp_word_real(out, b->radius[body]);
	ccp_word_real(out, b->mass[body]);
	ccp_word_real(out, q.w);
	ccp_word_vector(out, vec_of(q.x, q.y, q.z));
	if (list->has_shapes)
		ccp_word_vector(out,
		                vec_scale(ccp_body_half_extents(&list->view, body, &list->extents), 2));
	ccp_words_user(out, list, body);
	if (list->has_volumes)
		ccp_word_real(out, ccp_body_volume(&list->view, body));
	return ccp_words_end(out, "");
}

bool ccp_dump_write(const struct ccp_frame *frame, struct ccp_box box, struct ccp_sink *sink,
                    struct ccp_error *err)
{
	struct ccp_words out = {sink, err};
	struct ccp_listing list;
	bool ok = ccp_listing_of(&list, frame, err) && check_ids(frame, INT64_MAX, err);
	if (ok) {
		put_items(&out, frame, "ATOMS", list.view.bodies.count, box);
		ok = put_headings(&out, &list);
	}
	for (size_t k = 0; ok && k < list.view.bodies.count; k++)
		ok = put_atom(&out, &list, list.keys[k].row);
	ccp_listing_free(&list);
	return ok;
}

static bool put_entry(struct ccp_words *out, const struct ccp_view *v, const struct ccp_key *key)
{
	const struct ccp_keyed_contact c = ccp_contact_by_key(&v->contacts, key, v->world.impulse_step);
	ccp_word_integer(out, key->a < 0 ? key->a : key->a + 1);
	ccp_word_integer(out, key->b + 1);
	ccp_word_vector(out, c.point);
	ccp_word_vector(out, c.normal);
	ccp_word_vector(out, c.force);
	ccp_word_real(out, vec_dot(c.force, c.normal));
	ccp_word_vector(out, part_across(c.force, c.normal));
	ccp_word_real(out, c.gap);
	return ccp_words_end(out, "");
}

bool ccp_local_dump_write(struct ccp_frame *frame, enum ccp_table_id table, struct ccp_box box,
                          struct ccp_sink *sink, struct ccp_error *err)
{
	const struct ccp_pair *pairs =
		check_ids(frame, INT64_MAX, err) ? ccp_contact_rows(frame, err) : NULL;
	struct ccp_key *keys = pairs ? ccp_keys_in_order(frame, CCP_CONTACTS, err) : NULL;
	if (!keys)
		return false;
	/* OVITO refuses a bond to anything but a particle of the frame. */
	const struct ccp_view v = ccp_view_of(frame);
	size_t count = 0;
	for (size_t k = 0; k < v.contacts.count; k++) {
		const struct ccp_pair pair = pairs[keys[k].row];
		if (ccp_has_stayed(frame, &v.bodies, pair.b) &&
		    (table == CCP_WALLS ? ccp_is_wall_row(&v, pair.a)
		                        : ccp_has_stayed(frame, &v.bodies, pair.a)))
			keys[count++] = keys[k];
	}
	struct ccp_words out = {sink, err};
	put_items(&out, frame, "ENTRIES", count, box);
	ccp_word(&out, table == CCP_WALLS ? "wall atom" : "batom1 batom2");
	bool ok = ccp_words_end(&out, " px py pz nx ny nz fx fy fz fn ftx fty ftz gap");
	for (size_t k = 0; ok && k < count; k++)
		ok = put_entry(&out, &v, &keys[k]);
	free(keys);
	return ok;
}

/* One that gives the mass back exactly, if there is one: first the material's. */
static double density_of(double mass, double radius, double of_material)
{
	const double volume = sphere_volume(radius);
	const double near = mass / volume;
	const double tries[] = {of_material, near, nextafter(near, 0), nextafter(near, INFINITY)};
	for (size_t i = 0; i < sizeof tries / sizeof *tries; i++)
		if (tries[i] * volume == mass)
			return tries[i];
	return near;
}

static void put_sections(struct ccp_words *out, const struct ccp_listing *list,
                         const double *densities)
{
	const struct ccp_bodies *b = &list->view.bodies;
	/* OVITO learns the style from this comment. */
	ccp_words_end(out, "\nAtoms # sphere\n");
	for (size_t k = 0; k < b->count; k++) {
		const size_t i = list->keys[k].row;
		ccp_word_integer(out, b->id[i] + 1);
		ccp_word_integer(out, b->material[i] + 1);
		ccp_word_real(out, 2 * b->radius[i]);
		ccp_word_real(out, density_of(b->mass[i], b->radius[i], densities[b->material[i]]));
		ccp_word_vector(out, b->position[i]);
		ccp_words_end(out, "");
	}
	ccp_words_end(out, "\nVelocities\n");
	for (size_t k = 0; k < b->count; k++) {
		const size_t i = list->keys[k].row;
		ccp_word_integer(out, b->id[i] + 1);
		ccp_word_vector(out, b->velocity[i]);
		ccp_word_vector(out, b->spin[i]);
		ccp_words_end(out, "");
	}
}

bool ccp_data_write(const struct ccp_frame *frame, struct ccp_box box, struct ccp_sink *sink,
                    struct ccp_error *err)
{
	struct ccp_words out = {sink, err};
	struct ccp_listing list;
	if (!ccp_rows(frame, CCP_BODIES))
		return CCP_FAIL(err, "a LAMMPS data file needs a last frame with bodies");
	if (ccp_listing_of(&list, frame, err) && check_ids(frame, INT32_MAX, err) &&
	    (!list.has_shapes ||
	     CCP_FAIL(err, "a LAMMPS data file holds only spheres: use --to lammps, xyz or vtkhdf"))) {
		ccp_word(&out, "LAMMPS data file from ccp, atom_style sphere, units si, timestep =");
		ccp_word_integer(&out, frame->step);
		ccp_words_end(&out, "\n");
		ccp_word_integer(&out, (int64_t)list.view.bodies.count);
		ccp_words_end(&out, " atoms");
		ccp_word_integer(&out, (int64_t)ccp_rows(frame, CCP_MATERIALS));
		ccp_words_end(&out, " atom types");
		put_box(&out, box, (const char *const[]){" xlo xhi", " ylo yhi", " zlo zhi"});
		put_sections(&out, &list, ccp_get(frame, CCP_MATERIAL_DENSITY));
	}
	ccp_listing_free(&list);
	return err->status == CCP_OK;
}
