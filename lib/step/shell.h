/* A user's pipeline, running under a shell with pipes for its three standard streams. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

/* Our ends of the pipes do not block, and are -1 once closed. */
struct ccp_shell {
	pid_t pid; /* also of the group */
	int input, output, messages;
	int input_reader; /* held, so that sending to a dead pipeline raises no SIGPIPE */
	bool spoke;       /* it has printed a message since this was last cleared */
	bool surplus;     /* it wrote output while stopping */
};

/* Stop it if this succeeds. */
bool ccp_shell_start(struct ccp_shell *shell, const char *pipeline, struct ccp_error *err);

/* Copies any waiting messages to standard error. */
void ccp_shell_relay(struct ccp_shell *shell);

/* Whether it has exited or lost a stage. The shell holds the output open while any stage lives, so
 * a death need not show as the end of the output. Too slow to ask on every lap. */
bool ccp_shell_is_broken(const struct ccp_shell *shell);

/* Closes its input, and returns the status of the stage that failed first, or 0. If `patient`,
 * stages may take as long as they need to finish. Leaves no process behind. */
int ccp_shell_stop(struct ccp_shell *shell, bool patient);
