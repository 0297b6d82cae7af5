/* Finds the date that phones, messengers and screenshot tools put into a file's name. */
#pragma once

#include "model/date.h"

/* The result is unknown if the name has no date, and a day if it has no time of day. */
struct taken_time name_date(const char *filename);
