/* Watches over the data folder while the server runs: it pauses and resumes the library as its
 * folders go and return, and checks the database's pages at the start and once a day. It also
 * keeps the gazetteer out of an idle server's memory. */
#pragma once

#include "app/library.h"

struct monitor;

struct monitor_hooks { /* both on the loop */
    void (*on_database_checked)(void *context);
    void (*on_resumed)(void *context);
    void *context;
};

struct monitor *monitor_open(struct library *library, const struct monitor_hooks *hooks);
void monitor_close(struct monitor *monitor); /* It frees itself once its work has ended. */
