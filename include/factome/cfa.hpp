#pragma once

// Confirmatory factor analysis of designed experiments. See docs/cfa.md.

#include <factome/cfa/counts.hpp>
#include <factome/cfa/fit.hpp>
#include <factome/cfa/simulate.hpp>
#include <factome/cfa/targets.hpp>
#include <factome/cfa/two_colour.hpp>
