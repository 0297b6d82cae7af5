/* Runs a routine pass (app/maintenance/reconcile/batch.h) at the start and then on a timer. On the
 * loop only. */
#pragma once

#include "app/library.h"

struct reconciler;

/* `on_batch` is called after each pass, whether or not it worked. */
struct reconciler *reconciler_open(struct library *library, void (*on_batch)(void *),
                                   void *context);

/* A pass that is under way ends after its current step. It then frees itself. */
void reconciler_wake(struct reconciler *reconciler); /* Starts a pass, unless one is under way. */
void reconciler_close(struct reconciler *reconciler);
