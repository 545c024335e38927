/* Runs a function over a schedule's tasks, each after those beneath it, on all threads. */
#pragma once

#include "backend/cpu/schedule.h"

typedef void ccp_task_function(void *context, size_t task);

/* `backwards` starts from the other end, where the cache is warmest; no result changes. */
void ccp_tasks_run(const struct ccp_schedule *schedule, bool backwards, ccp_task_function *function,
                   void *context);

/* The bodies that a task is the first to touch: its block on level 0, and none above. */
static inline struct ccp_span ccp_task_bodies(const struct ccp_schedule *schedule, size_t task)
{
	return (struct ccp_span){ccp_block_start(schedule, task), ccp_block_start(schedule, task + 1)};
}
