#pragma once
#include <string>

#include "report/commands/dlmm.hpp"
#include "report/commands/efa.hpp"
#include "report/commands/shared.hpp"
#include "report/commands/shave.hpp"

// The sentences and figures that `dosage` borrows from the reports of its steps.

namespace factome::cli::report {

struct DlmmFindings {
  const Cohort& cohort;
  const dlmm::Result<double>& result;
  Track probes;
};

DlmmFindings dlmm_findings(const Cohort& cohort, const dlmm::Result<double>& result);
std::string gene_finding(const DlmmFindings& findings);
void show_aberrations(Page& page, const DlmmFindings& findings);
void show_gene_scores(Page& page, const DlmmFindings& findings);
void show_top_genes(Page& page, const DlmmFindings& findings);
void show_genes(Page& page, const DlmmFindings& findings);  ///< Both, and the thresholds.

/// The tests of a factor, best first.
Indices best_tests(const FactorTests& tests);
std::string association_finding(const EfaFindings& findings);
void show_factor_space(Page& page, const EfaFindings& findings, const Indices& sets);
void show_calls(Page& page, const EfaFindings& findings, Index set);
void show_set_ranking(Page& page, const EfaFindings& findings);
void show_associations(Page& page, const EfaFindings& findings);

std::string cluster_finding(const ShaveFindings& findings);
void show_cluster_maps(Page& page, const ShaveFindings& findings, Index number);
void show_cluster_places(Page& page, const ShaveFindings& findings);

}  // namespace factome::cli::report
