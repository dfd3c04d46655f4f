#pragma once

// Every model. Files are read by <factome/io.hpp>, which also needs zlib and fast_float.

#include <factome/dlmm.hpp>
#include <factome/efa.hpp>
#include <factome/farms.hpp>
