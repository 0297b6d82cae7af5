/* The `doctor` check that freshclam will keep the signatures current. */
#pragma once

#include "cmd/doctor/doctor.h"

check_fn check_updates;
