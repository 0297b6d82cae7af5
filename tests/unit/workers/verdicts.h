/* Samples for the scanner, and the three things that it may say of a file. */
#pragma once

#include "rig.h"

#define EICAR_NAME "Sleetgarden.Test.EICAR"
#define MARKER_NAME "Test.Marker"

/* Writes the files eicar, marker and photo.jpg, and a signature that finds the marker anywhere. */
void write_samples(void);

void assert_clean(const struct scan *scan);
void assert_infected(const struct scan *scan, const char *name);
void assert_unscannable(const struct scan *scan, const char *cause);
