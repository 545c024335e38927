/* What happens when a signal comes: a run stops in good order, or the process tidies up and dies.
 * A signal that is ignored, as under nohup, or that the program handles itself, is left alone. */
#pragma once

#include <signal.h>

/* A shell gives a death by signal N the status CCP_SIGNALLED + N. */
enum { CCP_SIGNALLED = 128 };

/* Has `act` run before a signal ends the process. It must be safe in a signal handler. */
void ccp_signals_before_death(void (*act)(void));

/* Holds back the signals that end a process, and stores the old mask. */
void ccp_signals_hold(sigset_t *mask);

/* From now on the first SIGINT, SIGTERM, SIGUSR1, SIGHUP or SIGXCPU is only noted. If one of the
 * first three follows it, the process ends. */
void ccp_stop_catch(void);

/* The signal that was noted, or 0. */
int ccp_stop_signal(void);

/* For a tool's last line. If a signal was noted, the process dies of it, since a shell leaves its
 * loop only then. Otherwise returns `status`. */
int ccp_stop_obey(int status);
