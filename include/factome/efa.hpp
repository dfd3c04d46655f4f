#pragma once

// Exploratory factor analysis of copy number call probabilities. See docs/efa.md.

#include <factome/efa/calls.hpp>
#include <factome/efa/distance.hpp>
#include <factome/efa/fit.hpp>
#include <factome/efa/model.hpp>
#include <factome/efa/resample.hpp>
#include <factome/efa/score.hpp>
#include <factome/efa/sets.hpp>
#include <factome/efa/simulate.hpp>
