// An R function that calls copy number with DLMM's first layer. See docs/embedding.md.
// [[Rcpp::depends(RcppEigen)]]
// [[Rcpp::plugins(cpp20)]]
#include <RcppEigen.h>

#include <factome/dlmm.hpp>

namespace {

/// Runs on the calling thread only, as R requires. Its exception ends the work.
bool check_interrupt(factome::Index /*done*/, factome::Index /*total*/) {
  Rcpp::checkUserInterrupt();
  return true;
}

}  // namespace

// A Map reads R's own matrix, and NA is a NaN, which factome takes for missing. Rcpp turns
// exceptions into R's errors.
// [[Rcpp::export]]
Rcpp::List segment_ratios(  // NOLINT(misc-use-internal-linkage): Rcpp declares it.
    const Eigen::Map<Eigen::MatrixXd>& ratios, const std::vector<int>& chromosomes,
    int sweeps = 350, int threads = 0) {
  const auto fit = factome::dlmm::segment(
      ratios, {chromosomes.begin(), chromosomes.end()},
      {.sweeps = sweeps, .draws = 0, .execution = {threads, check_interrupt}});

  const Rcpp::Function warning("warning");
  for (const std::string& message : fit.diagnostics.warnings) warning(message);
  return Rcpp::List::create(Rcpp::Named("loss") = fit.loss, Rcpp::Named("normal") = fit.normal,
                            Rcpp::Named("gain") = fit.gain, Rcpp::Named("level") = fit.level);
}
