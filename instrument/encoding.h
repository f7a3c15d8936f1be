// A function's bytecode, as a recording holds it.
#ifndef MS_INSTRUMENT_ENCODING_H
#define MS_INSTRUMENT_ENCODING_H

#include "instrument/facts.h"

// Returns a Code message, for the caller to free. Its data is NULL if memory ran out.
ProtobufCBinaryData ms_encode_function(const ms_survey *survey);

#endif
