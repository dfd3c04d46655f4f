#pragma once

// The double-layered mixture model of copy number and expression. See docs/dlmm.md.

#include <factome/dlmm/associate.hpp>
#include <factome/dlmm/fit.hpp>
#include <factome/dlmm/segment.hpp>
#include <factome/dlmm/simulate.hpp>
