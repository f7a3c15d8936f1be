// Times and sizes as people read them: "1.25 ms", "64.0 KiB".
#ifndef MS_REPORT_AMOUNTS_H
#define MS_REPORT_AMOUNTS_H

#include "recording/number.h"
#include "recording/text.h"

ms_number ms_time_text(uint64_t nanoseconds);
ms_number ms_size_text(uint64_t bytes);

#endif
