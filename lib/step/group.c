#include "step/group.h"

#include "base/memory.h"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MS = 500 };

static const int fatal_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE, SIGALRM,
                                    SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};

static volatile sig_atomic_t adopted;

/* Also runs in a signal handler. */
void ccp_group_end(pid_t leader)
{
	kill(-leader, SIGTERM);
	for (int waited = 0; waited < PATIENCE_MS;) {
		const pid_t reaped = waitpid(-leader, NULL, WNOHANG);
		if (reaped < 0)
			break;
		if (reaped == 0) {
			poll(NULL, 0, 1);
			waited++;
		}
	}
	kill(-leader, SIGKILL);
	while (waitpid(-leader, NULL, 0) > 0)
		continue;
	adopted = 0;
}

/* The handler is reset on entry, so the signal raised again has its usual effect. */
static void end_with_group(int number)
{
	if (adopted)
		ccp_group_end(adopted);
	raise(number);
}

static sigset_t fatal_set(void)
{
	sigset_t set;
	sigemptyset(&set);
	for (size_t i = 0; i < CCP_COUNT(fatal_signals); i++)
		sigaddset(&set, fatal_signals[i]);
	return set;
}

void ccp_group_prepare(sigset_t *mask)
{
	const sigset_t fatal = fatal_set();
	sigprocmask(SIG_BLOCK, &fatal, mask);
	signal(SIGCHLD, SIG_DFL);
	/* Members that lose their parent become ours to reap. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void ccp_group_adopt(pid_t leader, const sigset_t *mask)
{
	adopted = leader;
	const struct sigaction action = {
		.sa_handler = end_with_group, .sa_mask = fatal_set(), .sa_flags = (int)SA_RESETHAND};
	for (size_t i = 0; i < CCP_COUNT(fatal_signals); i++) {
		/* What nohup ignores stays ignored. */
		struct sigaction old;
		if (sigaction(fatal_signals[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
			sigaction(fatal_signals[i], &action, NULL);
	}
	sigprocmask(SIG_SETMASK, mask, NULL);
}

static bool any_follower(pid_t leader, bool (*test)(pid_t member))
{
	DIR *processes = opendir("/proc");
	if (!processes)
		return false;
	bool found = false;
	for (const struct dirent *entry = readdir(processes); entry && !found;
	     entry = readdir(processes)) {
		const pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
		found = pid > 0 && pid != leader && getpgid(pid) == leader && test(pid);
	}
	closedir(processes);
	return found;
}

struct path {
	char text[64];
};

static bool find_pipe(pid_t pid, int fd, struct path *path)
{
	struct stat status;
	snprintf(path->text, sizeof path->text, "/proc/%d/fd/%d", pid, fd);
	return stat(path->text, &status) == 0 && S_ISFIFO(status.st_mode);
}

static bool writes_to_broken_pipe(pid_t pid)
{
	struct path path;
	if (!find_pipe(pid, STDOUT_FILENO, &path))
		return false;
	struct pollfd end = {.fd = open(path.text, O_WRONLY | O_NONBLOCK | O_CLOEXEC)};
	if (end.fd < 0)
		return false;
	const bool broken = poll(&end, 1, 0) > 0 && (end.revents & POLLERR);
	close(end.fd);
	return broken;
}

static bool reads_pipe(pid_t pid)
{
	struct path path;
	return find_pipe(pid, STDIN_FILENO, &path);
}

static bool terminate(pid_t pid)
{
	kill(pid, SIGTERM);
	return false;
}

bool ccp_group_has_broken_pipe(pid_t leader)
{
	return any_follower(leader, writes_to_broken_pipe);
}

bool ccp_group_has_pipe_reader(pid_t leader)
{
	return any_follower(leader, reads_pipe);
}

void ccp_group_terminate_followers(pid_t leader)
{
	any_follower(leader, terminate);
}
