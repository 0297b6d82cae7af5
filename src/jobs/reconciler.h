/* Runs a routine batch of app/maintenance/reconcile/ at the start, and then on a timer. Make every
 * call on the loop. */
#pragma once

#include "app/library.h"

struct reconciler;

/* `on_batch` is called after each batch, whether or not it has worked. */
struct reconciler *reconciler_open(struct library *library, void (*on_batch)(void *),
                                   void *context);
void reconciler_wake(struct reconciler *reconciler);

/* A batch that is under way ends after its current step. The reconciler then frees itself. */
void reconciler_close(struct reconciler *reconciler);
