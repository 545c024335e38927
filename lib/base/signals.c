#include "base/signals.h"

#include "base/clock.h"
#include "base/memory.h"

#include <stdatomic.h>
#include <stdio.h>

static const int fatal_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE, SIGALRM,
                                    SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};

/* timeout(1) sends its signal to the command and again to the group, and systemd follows SIGTERM
 * with SIGHUP. Each is one request. */
static const double echo_seconds = 0.1;

static void (*_Atomic last_acts[4])(void);
static atomic_bool catching;
static atomic_int noted;
static _Atomic double noted_at;

static void die_of(int number)
{
	for (size_t i = 0; i < CCP_COUNT(last_acts) && last_acts[i]; i++)
		last_acts[i]();
	signal(number, SIG_DFL);
	raise(number);
}

/* A closing terminal and a limit on CPU time send theirs again and again, which is no insistence.
 */
static bool repeats(int number)
{
	return number == SIGHUP || number == SIGXCPU;
}

static bool asks_to_stop(int number)
{
	return catching &&
	       (number == SIGINT || number == SIGTERM || number == SIGUSR1 || repeats(number));
}

static bool stop_is_pending(void)
{
	sigset_t pending;
	sigpending(&pending);
	for (size_t i = 0; i < CCP_COUNT(fatal_signals); i++)
		if (asks_to_stop(fatal_signals[i]) && sigismember(&pending, fatal_signals[i]))
			return true;
	return false;
}

static void handle(int number)
{
	/* Ctrl-C ends the output's reader too, and SIGPIPE may even come first. The write then fails,
	 * and the run lives to say so. */
	if (number == SIGPIPE && (stop_is_pending() || noted))
		return;
	if (asks_to_stop(number) && !noted) {
		noted_at = ccp_seconds();
		noted = number;
	} else if (!asks_to_stop(number) ||
	           (!repeats(number) && ccp_seconds() - noted_at > echo_seconds)) {
		die_of(number);
	}
}

static sigset_t fatal_set(void)
{
	sigset_t set;
	sigemptyset(&set);
	for (size_t i = 0; i < CCP_COUNT(fatal_signals); i++)
		sigaddset(&set, fatal_signals[i]);
	return set;
}

static void install_handler(void)
{
	const struct sigaction action = {
		.sa_handler = handle, .sa_mask = fatal_set(), .sa_flags = SA_RESTART};
	for (size_t i = 0; i < CCP_COUNT(fatal_signals); i++) {
		struct sigaction old;
		if (sigaction(fatal_signals[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
			sigaction(fatal_signals[i], &action, NULL);
	}
}

void ccp_signals_before_death(void (*act)(void))
{
	size_t i = 0;
	while (i + 1 < CCP_COUNT(last_acts) && last_acts[i] && last_acts[i] != act)
		i++;
	last_acts[i] = act;
	install_handler();
}

void ccp_signals_hold(sigset_t *mask)
{
	const sigset_t fatal = fatal_set();
	sigprocmask(SIG_BLOCK, &fatal, mask);
}

void ccp_stop_catch(void)
{
	catching = true;
	install_handler();
}

int ccp_stop_signal(void)
{
	return noted;
}

int ccp_stop_obey(int status)
{
	catching = false;
	if (noted) {
		fflush(NULL);
		die_of(noted);
	}
	return status;
}
