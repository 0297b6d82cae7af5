#include "base/priority.h"

#include <sched.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#define PROMPT_SLICE_NS 200000
#define USUAL_SLICE_NS 0
#define NICENESS_MAX 19

/* The first version of the kernel's sched_attr, which older C libraries lack. */
struct scheduling {
    uint32_t size;
    uint32_t policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t slice_ns;
    uint64_t deadline_ns;
    uint64_t period_ns;
};

/* Changes only a thread that has the default policy, so that one the admin has chosen stays. */
static void schedule(uint32_t policy, uint64_t slice_ns) {
    struct scheduling attributes = {.size = sizeof attributes,
                                    .policy = policy,
                                    .nice = getpriority(PRIO_PROCESS, 0),
                                    .slice_ns = slice_ns};
    if (sched_getscheduler(0) == SCHED_OTHER) syscall(SYS_sched_setattr, 0, &attributes, 0);
}

void priority_be_prompt(void) {
    schedule(SCHED_OTHER, PROMPT_SLICE_NS);
}

void priority_lower(int niceness) {
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + niceness);
    schedule(SCHED_BATCH, USUAL_SLICE_NS);
}

void priority_be_last(void) {
    schedule(SCHED_IDLE, USUAL_SLICE_NS);
    priority_lower(NICENESS_MAX);
}
