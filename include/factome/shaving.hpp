#pragma once

// Gene shaving by joint ICA, PCA or GSVD. See docs/shaving.md.

#include <factome/shaving/fit.hpp>
#include <factome/shaving/score.hpp>
#include <factome/shaving/simulate.hpp>
