#include "backend/mpi/launcher.h"
#include "base/signals.h"
#include "ranks/engine.h"
#include "scene/scene.h"

static const struct ccp_option options[] = {
	{"scene", 0, CCP_OPTION_TEXT, offsetof(struct ccp_ranks_run, scene), "SCENE",
     "start from a scene, as ccp-init would, in place of an input; name=value overrides its "
     "params"},
	CCP_SCENE_ENCODING_OPTION(offsetof(struct ccp_ranks_run, encoding)),
	{0},
};

int main(int argc, char **argv)
{
	struct ccp_io io = {0};
	struct ccp_schedule schedule = {0};
	struct ccp_error err = {0};
	struct ccp_ranks_run run = {.comm.err = &err};
	struct ccp_command command = {
		.name = "ccp-mpi",
		.summary = "Take time steps across MPI ranks.",
		.operands = "[--scene SCENE [name=value...]]",
		.example = "mpirun -n 4 ccp-mpi -n 240 --every 20 -i bed.ccp -o run.ccp",
		.max_operands = -1,
		.groups = {CCP_DRIVER_GROUPS(&io, &schedule),
	               {options, &run},
	               CCP_STEPPER_GROUPS(&run.stepper),
	               {ccp_timing_options, &io}},
	};
	run.command = &command;

	/* Under a launcher MPI starts first, so that one rank answers --help. Without one it starts
	 * only if there is work to do. */
	const bool launched = ccp_has_launcher();
	if (launched && ccp_comm_start(&run.comm, &argc, &argv, &err) && run.comm.rank > 0 &&
	    !freopen("/dev/null", "w", stdout))
		ccp_error_set(&err, CCP_FAILED, "cannot write /dev/null");
	if (err.status == CCP_OK && ccp_tool_start(&command, &io, argc, argv, &err) &&
	    (launched || ccp_comm_start(&run.comm, &argc, &argv, &err)))
		ccp_ranks_drive(&run, &schedule, &io);
	/* A launcher takes a death by signal for a crash. */
	const int status = ccp_comm_finish(&run.comm, command.name);
	return launched ? status : ccp_stop_obey(status);
}
