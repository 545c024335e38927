/* The process group of a pipeline: one a process, and none of it outlives that process. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

/* Holds back the signals that end a process until ccp_group_adopt, and stores the old mask. */
void ccp_group_prepare(sigset_t *mask);

/* From now on those signals end the group first. A `leader` of 0 only restores the mask. */
void ccp_group_adopt(pid_t leader, const sigset_t *mask);

/* Whether a member's standard output is a pipe that nothing reads any more. */
bool ccp_group_has_broken_pipe(pid_t leader);

/* Whether a member's standard input is a pipe. */
bool ccp_group_has_pipe_reader(pid_t leader);

/* Spares the leader, which can then report how the others ended. */
void ccp_group_terminate_followers(pid_t leader);

/* Ends every member, by force if asking fails, and reaps them. */
void ccp_group_end(pid_t leader);
