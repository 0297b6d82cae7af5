/* This release's number. */
#pragma once

#define SLEETGARDEN_VERSION "0.1.0"
