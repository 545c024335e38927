/* The table of ccp-stats that has a row a bin, for each frame or for the mean of all. */
#include "frame/spool.h"
#include "step/tabulate.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define PROFILE_HEADINGS(axis, ...)                                                                \
	{                                                                                              \
		"step", "time", axis, "volume", "bodies", "packing_fraction", "mean_radius",               \
			"coordination", "vx", "vy", "vz", __VA_ARGS__, "pressure", "wall_normal",              \
			"wall_shear", "wall_fx", "wall_fy", "wall_fz", "side_normal", "side_fz", NULL          \
	}
#define STRAIGHT_HEADINGS(axis) PROFILE_HEADINGS(axis, "sxx", "syy", "szz", "sxy", "sxz", "syz")

static const char *const *const profile_headings[] = {
	(const char *const[])STRAIGHT_HEADINGS("x"),
	(const char *const[])STRAIGHT_HEADINGS("y"),
	(const char *const[])STRAIGHT_HEADINGS("z"),
	(const char *const[])PROFILE_HEADINGS("r", "vr", "vt", "srr", "stt", "szz", "srt", "srz",
                                          "stz"),
};

static bool put_bin(struct ccp_row *row, const struct ccp_tabulation *t, size_t k)
{
	const struct ccp_bin *bin = &t->bins.at[k];
	const struct ccp_bulk bulk = ccp_bulk_of(bin);
	const double frames = t->frames_in_bins;
	ccp_row_integer(row, t->step);
	ccp_row_real(row, t->time);
	ccp_row_real(row, (ccp_bin_edge(&t->bins, k) + ccp_bin_edge(&t->bins, k + 1)) / 2);
	ccp_row_real(row, bin->volume / frames);
	ccp_row_real(row, bin->bodies / frames);
	ccp_row_real(row, bulk.packing_fraction);
	ccp_row_real(row, ccp_mean(bin->radius, bin->bodies));
	ccp_row_real(row, bulk.coordination);
	ccp_row_vector(row, vec_scale(bin->momentum, ccp_mean(1, bin->mass)));
	if (t->bins.axis == CCP_RADIAL) {
		ccp_row_real(row, ccp_mean(bin->drift.x, bin->mass));
		ccp_row_real(row, ccp_mean(bin->drift.y, bin->mass));
	}
	ccp_row_vector(row, bulk.normal_stress);
	ccp_row_vector(row, bulk.shear_stress);
	ccp_row_real(row, bulk.pressure);
	ccp_row_real(row, bin->wall_normal / frames);
	ccp_row_real(row, bin->wall_shear / frames);
	ccp_row_vector(row, vec_scale(bin->wall_force, 1 / frames));
	ccp_row_real(row, bin->side_normal / frames);
	ccp_row_real(row, bin->side_fz / frames);
	return ccp_row_end(row);
}

static bool put_bins(const struct ccp_tabulation *t, bool is_first, struct ccp_sink *sink,
                     struct ccp_error *err)
{
	struct ccp_row row =
		ccp_tabulation_rows(t, profile_headings[t->bins.axis], is_first, sink, err);
	for (size_t k = 0; t->has_zone && k < t->bins.count && put_bin(&row, t, k); k++)
		continue;
	return err->status == CCP_OK;
}

static bool start_profile(struct ccp_tabulation *t, const struct ccp_frame *first,
                          struct ccp_error *err)
{
	t->inquiry.needs =
		CCP_NEEDS_REGION | CCP_NEEDS_PARTNERS | CCP_NEEDS_STRESS | CCP_NEEDS_WALLS_BY_BIN;
	t->bins.at = calloc(t->bins.count, sizeof *t->bins.at);
	return t->bins.at ? ccp_inquiry_check(&t->inquiry, first, err) : CCP_FAIL_MEMORY(err);
}

static bool cover_frame(struct ccp_tabulation *t, const struct ccp_frame *frame,
                        struct ccp_error *err)
{
	const struct ccp_view v = ccp_view_of(frame);
	if (!ccp_coverage_add(&t->coverage, &t->inquiry.region, &v, err))
		return false;
	t->has_zone = t->coverage.has_bodies || t->inquiry.region.kind == CCP_REGION_GIVEN;
	t->bins.zone = ccp_region_of(&t->inquiry.region, &t->coverage, t->bins.axis == CCP_RADIAL);
	return true;
}

static bool add_to_bins(struct ccp_tabulation *t, struct ccp_frame *frame, struct ccp_error *err)
{
	t->step = frame->step;
	t->time = frame->time;
	t->frames_in_bins++;
	uint8_t *chosen = NULL;
	const bool ok = ccp_inquiry_choose(&t->inquiry, frame, &chosen, err) &&
	                ccp_bins_add(&t->bins, frame, &t->inquiry, chosen, err);
	free(chosen);
	return ok;
}

bool ccp_tabulate_profile(struct ccp_frame *frame, struct ccp_sink *sink, void *tabulation,
                          struct ccp_error *err)
{
	struct ccp_tabulation *t = tabulation;
	const bool is_first = t->frames++ == 0;
	if (is_first && !start_profile(t, frame, err))
		return false;
	memset(t->bins.at, 0, t->bins.count * sizeof *t->bins.at);
	t->frames_in_bins = 0;
	t->coverage = (struct ccp_coverage){0};
	return cover_frame(t, frame, err) && add_to_bins(t, frame, err) &&
	       put_bins(t, is_first, sink, err);
}

/* The bins of an average are known only once every frame has been seen, unless the user gave them.
 */
struct averaging {
	struct ccp_tabulation *t;
	const struct ccp_command *command;
	const struct ccp_io *io;
	bool is_spooled;
	struct ccp_spool spool;
};

static bool is_regular_file(const char *path)
{
	struct stat status;
	return path && strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static bool can_read_again(const struct ccp_command *command, const struct ccp_io *io)
{
	for (int k = 0; k < command->operand_count; k++)
		if (!is_regular_file(command->operand[k]))
			return false;
	return command->operand_count > 0 || is_regular_file(io->input);
}

static bool take_for_average(struct ccp_frame *frame, struct ccp_sink *sink, void *averaging,
                             struct ccp_error *err)
{
	struct averaging *a = averaging;
	struct ccp_tabulation *t = a->t;
	(void)sink;
	const bool is_first = t->frames++ == 0;
	if (is_first && !start_profile(t, frame, err))
		return false;
	if (t->inquiry.region.kind == CCP_REGION_GIVEN)
		return (!is_first || cover_frame(t, frame, err)) && add_to_bins(t, frame, err);
	return cover_frame(t, frame, err) &&
	       (!a->is_spooled || ccp_write(&a->spool.writer, frame, err));
}

/* A file that a run is still writing has grown since the first pass, and the rest is left out. */
static bool read_again(struct averaging *a, struct ccp_sink *sink, struct ccp_error *err)
{
	struct ccp_inputs inputs = {0};
	struct ccp_frame frame = {0};
	if (a->is_spooled)
		ccp_spool_replay(&a->spool, &inputs.reader);
	else if (!ccp_inputs_open(&inputs, a->command, a->io, sink, err))
		return false;
	uint64_t left = a->t->frames;
	while (left > 0 &&
	       (a->is_spooled ? ccp_read(&inputs.reader, &frame, err)
	                      : ccp_inputs_read(&inputs, &frame, err)) &&
	       add_to_bins(a->t, &frame, err))
		left--;
	ccp_inputs_close(&inputs);
	ccp_frame_free(&frame);
	return left == 0 ||
	       (err->status == CCP_OK && CCP_FAIL(err, "the input changed while it was read"));
}

static bool put_average(struct ccp_sink *sink, void *averaging, struct ccp_error *err)
{
	struct averaging *a = averaging;
	return (!a->t->coverage.has_bodies || read_again(a, sink, err)) &&
	       put_bins(a->t, true, sink, err);
}

bool ccp_tabulate_average(const struct ccp_command *command, const struct ccp_io *io,
                          struct ccp_tabulation *t, struct ccp_error *err)
{
	struct averaging a = {
		t, command, io, t->inquiry.region.kind != CCP_REGION_GIVEN && !can_read_again(command, io)};
	if (a.is_spooled && !ccp_spool_open(&a.spool, CCP_COMPRESS_AUTO, err))
		return false;
	ccp_sum_up_frames(command, io, take_for_average, put_average, &a, err);
	if (a.is_spooled)
		ccp_spool_close(&a.spool, err);
	return err->status == CCP_OK;
}
