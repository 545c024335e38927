/* Prints the name of --device, and then the bytes that a copy within it reads and writes a second.
 */
#include "base/clock.h"
#include "step/io.h"

/* Far more than any cache holds. */
static const size_t BYTES = (size_t)512 << 20;

static double time_copies(const struct ccp_device *device, int times)
{
	const double start = ccp_seconds();
	device->module->copy(device->state, BYTES, times);
	return ccp_seconds() - start;
}

/* The first call takes the memory; the difference of the other two leaves out clearing it. */
static double bandwidth(const struct ccp_device *device)
{
	const int times = device->kind == CCP_DEVICE_CUDA ? 400 : 8;
	time_copies(device, 1);
	const double few = time_copies(device, 1);
	return 2 * (double)BYTES * times / (time_copies(device, 1 + times) - few);
}

int main(int argc, char **argv)
{
	struct ccp_io io = {0};
	struct ccp_error err = {0};
	struct ccp_device device = {0};
	struct ccp_command command = {
		.name = "gpu-check",
		.summary = "Print a device's name, and its copy bandwidth in bytes a second.",
		.example = "probe --device cuda",
		.groups = {{ccp_device_options, &io}},
	};
	if (ccp_tool_start(&command, &io, argc, argv, &err) &&
	    ccp_io_open_device(command.name, &io, &device, &err) &&
	    (device.module || CCP_FAIL_USAGE(&err, "the CPU is no device to check"))) {
		const double measured = bandwidth(&device);
		if (err.status == CCP_OK)
			printf("%s\n%.0f\n", device.module->name(device.state), measured);
	}
	ccp_device_close(&device);
	return ccp_error_report(command.name, &err);
}
