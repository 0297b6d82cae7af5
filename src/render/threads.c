#include "render/threads.h"

#include <malloc.h>
#include <pthread.h>
#include <stdbool.h>

#include "base/macros.h"

#define THREAD_STACK_BYTES (2 * MIB)

struct call {
    void (*function)(void *);
    void *context;
};

void threads_prepare(void) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
    mallopt(M_ARENA_MAX, 1);
}

static void *make_call(void *argument) {
    const struct call *call = argument;
    call->function(call->context);
    return NULL;
}

void threads_run_both(void (*first)(void *), void (*second)(void *), void *context) {
    pthread_t thread;
    struct call call = {second, context};
    bool has_thread = pthread_create(&thread, NULL, make_call, &call) == 0;
    first(context);
    if (has_thread) {
        pthread_join(thread, NULL);
    } else {
        second(context);
    }
}
