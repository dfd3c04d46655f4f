#pragma once

// Statistics that stand alone. See docs/ica.md and docs/dosage.md.

#include <factome/stats/centre_columns.hpp>
#include <factome/stats/enrichment.hpp>
#include <factome/stats/false_discovery.hpp>
#include <factome/stats/global_ancova.hpp>
#include <factome/stats/groups.hpp>
#include <factome/stats/ica.hpp>
#include <factome/stats/ranks.hpp>
#include <factome/stats/residual_expression.hpp>
#include <factome/stats/score_tests.hpp>
#include <factome/stats/ward.hpp>
