/* Runs libcurl's transfers on the event loop, through its multi interface. Its handles never keep
 * the loop alive. */
#pragma once

#include <curl/curl.h>
#include <uv.h>

struct multi;

/* `on_ended` is called from the loop, and must remove the transfer. */
struct multi *multi_open(uv_loop_t *loop, void (*on_ended)(CURL *easy, CURLcode result));
void multi_add(struct multi *multi, CURL *easy);
void multi_remove(struct multi *multi, CURL *easy);
void multi_close(struct multi *multi); /* Remove every transfer first. */
