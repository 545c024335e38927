#include "frame/spool.h"
#include "render/album.h"
#include "render/picture.h"
#include "step/inputs.h"

#include <inttypes.h>
#include <stdlib.h>

struct job {
	struct ccp_look look;
	struct ccp_album album;
	struct ccp_shot shot;
	struct ccp_inputs inputs;
	struct ccp_frame frame;
};

static bool plan(struct job *job, struct ccp_error *err)
{
	return ccp_shot_take(&job->shot, &job->look, &job->frame, err);
}

static bool draw(struct job *job, struct ccp_error *err)
{
	struct ccp_image image;
	const bool ok = ccp_picture_draw(&job->shot, &job->look, &job->frame, &image, err) &&
	                ccp_album_add(&job->album, &image, job->shot.frames, err);
	free(image.pixel);
	return ok;
}

static void draw_last(struct job *job, struct ccp_error *err)
{
	while (ccp_inputs_read(&job->inputs, &job->frame, err))
		continue;
	if (err->status == CCP_OK && plan(job, err))
		draw(job, err);
}

static void draw_live(struct job *job, struct ccp_error *err)
{
	while (ccp_inputs_read(&job->inputs, &job->frame, err) &&
	       (job->shot.frames > 0 || plan(job, err)) && draw(job, err))
		continue;
}

/* Files are copied as pipes are, since one that a run is still writing would not read the same
 * twice. */
static void draw_all(struct job *job, struct ccp_error *err)
{
	struct ccp_spool spool;
	struct ccp_reader reader;
	if (!ccp_spool_open(&spool, CCP_COMPRESS_AUTO, err))
		return;
	while (ccp_inputs_read(&job->inputs, &job->frame, err) && plan(job, err) &&
	       ccp_write(&spool.writer, &job->frame, err))
		continue;
	ccp_spool_replay(&spool, &reader);
	while (err->status == CCP_OK && ccp_read(&reader, &job->frame, err))
		draw(job, err);
	ccp_spool_close(&spool, err);
}

int main(int argc, char **argv)
{
	struct job job = {.look = CCP_LOOK_UNSET};
	struct ccp_io io = {0};
	struct ccp_error err = {0};
	struct ccp_command command = {
		.name = "ccp-render",
		.summary = "Draw frames as PNG pictures or as an animation.",
		.operands = "[FILE...]",
		.max_operands = -1,
		.example = "ccp-init packing | ccp-run -n 400 --every 5 | ccp-render -o packing.gif",
		.groups = {{ccp_look_options, &job.look},
	               {ccp_album_options, &job.album},
	               {ccp_input_options, &io},
	               {ccp_thread_options, &io}},
	};
	if (!ccp_tool_start(&command, &io, argc, argv, &err) || !ccp_look_settle(&job.look, &err))
		return ccp_error_report(command.name, &err);
	if (ccp_album_open(&job.album, &err) &&
	    ccp_inputs_open(&job.inputs, &command, &io, &job.album.sink, &err)) {
		if (job.album.kind == CCP_STILL)
			draw_last(&job, &err);
		else if (job.album.live)
			draw_live(&job, &err);
		else
			draw_all(&job, &err);
		ccp_inputs_close(&job.inputs);
	}
	if (ccp_album_close(&job.album, &err) && job.album.has_strangers)
		fprintf(stderr,
		        "ccp-render: warning: the files from number %" PRIu64
		        " on are not marked as its own, and are left: move them before making a film\n",
		        job.album.pictures);
	ccp_frame_free(&job.frame);
	return ccp_error_report(command.name, &err);
}
