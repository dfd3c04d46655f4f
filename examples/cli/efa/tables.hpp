#pragma once
#include <cmath>
#include <factome/efa/model.hpp>
#include <factome/efa/result.hpp>
#include <factome/efa/sets.hpp>
#include <factome/io/table_writer.hpp>
#include <functional>
#include <string>
#include <vector>

#include "common/inputs.hpp"
#include "common/numbered.hpp"
#include "common/run.hpp"
#include "efa/steps.hpp"

namespace factome::cli {

/// Fills up with NA where a set has fewer factors than the table.
inline Vector<double> padded(const Vector<double>& values, Index size) {
  Vector<double> filled = Vector<double>::Constant(size, missing_value<>);
  filled.head(values.size()) = values;
  return filled;
}

inline Names parameter_names(efa::States states, Index factors) {
  Names names;
  for (Index slot = 0; slot < states.aberrant(); ++slot) {
    const std::string state(states.name(states.call(slot)));
    names.push_back(state + "_alpha");
    for (const std::string& name : numbered(state + "_beta", factors)) names.push_back(name);
  }
  return names;
}

inline Vector<double> parameter_row(const efa::Model<double>& model, Index feature, Index factors) {
  Vector<double> values(model.states.aberrant() * (factors + 1));
  for (Index slot = 0; slot < model.states.aberrant(); ++slot) {
    values.segment(slot * (factors + 1), factors + 1) =
        padded(model.coefficients.row(slot * model.features() + feature), factors + 1);
  }
  return values;
}

/// A table with some rows for each fitted set, best first.
template <io::Writable... Headings>
void write_by_set(Run& run, const std::string& file, const EfaResults& results,
                  const std::function<void(Index, io::TableText&)>& add_rows,
                  const Headings&... headings) {
  io::TableWriter table(run.file(file));
  table.row("set", headings...);
  table.parts(std::ssize(results.order), run.execution("Writing " + file),
              [&](Index place, io::TableText& rows) { add_rows(results.order[place], rows); });
  table.close();
}

inline void write_parameters(Run& run, const EfaResults& results) {
  const auto add_rows = [&](Index set, io::TableText& rows) {
    for (Index feature = 0; const Index row : results.sets[set].rows) {
      rows.row(results.sets[set].name, results.features[row],
               parameter_row(results.fits[set].model, feature++, results.factors));
    }
  };
  write_by_set(run, "parameters.tsv", results, add_rows, "id",
               parameter_names(results.states, results.factors));
}

inline void write_scores(Run& run, const std::string& file, const EfaResults& results) {
  const Index factors = results.factors;
  const auto add_rows = [&](Index set, io::TableText& rows) {
    const auto& fit = results.fits[set];
    const Index own = fit.scores.cols();
    Vector<double> cells = Vector<double>::Constant(2 * factors + 2, missing_value<>);
    for (Index sample = 0; sample < fit.scores.rows(); ++sample) {
      for (Index factor = 0; factor < own; ++factor) {
        cells(factor) = fit.scores(sample, factor);
        cells(factors + factor) =
            std::sqrt(std::max(0.0, fit.covariances(sample, factor * (own + 1))));
      }
      cells(2 * factors) = fit.aberration(sample);
      cells(2 * factors + 1) = fit.contrast(sample);
      rows.row(results.sets[set].name, results.samples[sample], cells);
    }
  };
  write_by_set(run, file, results, add_rows, "sample", numbered("factor", factors),
               numbered("sd", factors), "aberration", "contrast");
}

inline void write_sets(const Path& path, const EfaResults& results) {
  const Index factors = results.factors;
  const bool chosen = !results.fits[results.order.front()].criterion.empty();
  Names criterion_names;
  for (Index count = 0; chosen && count <= factors; ++count)
    criterion_names.push_back(text("criterion", count));
  io::TableWriter table(path);
  table.row("set", "size", "loss", "loss_reduction", "kl",
            numbered("factor", factors, "_aberration"), numbered("factor", factors, "_contrast"),
            "factors", criterion_names, "distinct", "objective", "starts", "iterations", "stop",
            "description");
  for (const Index set : results.order) {
    const auto& fit = results.fits[set];
    table.row(
        results.sets[set].name, fit.model.features(), fit.loss, fit.loss_reduction, fit.kl,
        padded(fit.aberration_correlations, factors), padded(fit.contrast_correlations, factors),
        fit.model.factors(), Vector<double>::Map(fit.criterion.data(), std::ssize(fit.criterion)),
        fit.distinct_features, fit.objective, fit.start_objectives.size(),
        fit.diagnostics.iterations, name(fit.diagnostics.stop), results.sets[set].description);
  }
  table.close();
}

inline Names efa_files(const std::string& scores_file) {
  return {"sets.tsv", scores_file, "parameters.tsv"};
}

inline void write_efa_tables(Run& run, const EfaResults& results, const std::string& scores_file) {
  write_sets(run.file("sets.tsv"), results);
  write_scores(run, scores_file, results);
  write_parameters(run, results);
}

}  // namespace factome::cli
