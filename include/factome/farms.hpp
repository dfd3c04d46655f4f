#pragma once

// FARMS, I/NI calls, and the preprocessing of Affymetrix arrays. See docs/farms.md.

#include <factome/farms/detection.hpp>
#include <factome/farms/frozen.hpp>
#include <factome/farms/model_file.hpp>
#include <factome/farms/process.hpp>
#include <factome/farms/simulate.hpp>
