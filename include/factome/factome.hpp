#pragma once

// Every model and all statistics. Files are read by <factome/io.hpp>, which also needs zlib and
// fast_float.

#include <factome/cfa.hpp>
#include <factome/dlmm.hpp>
#include <factome/efa.hpp>
#include <factome/farms.hpp>
#include <factome/shaving.hpp>
#include <factome/stats.hpp>
