#pragma once
#include <cmath>
#include <factome/efa/model.hpp>
#include <factome/efa/result.hpp>
#include <factome/efa/sets.hpp>
#include <factome/io/table_writer.hpp>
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

inline void write_parameters(const Path& path, const EfaResults& results) {
  io::TableWriter table(path);
  table.row("set", "id", parameter_names(results.states, results.factors));
  for (const Index set : results.order) {
    for (Index feature = 0; const Index row : results.sets[set].rows) {
      table.row(results.sets[set].name, results.features[row],
                parameter_row(results.fits[set].model, feature++, results.factors));
    }
  }
  table.close();
}

inline void write_scores(const Path& path, const EfaResults& results) {
  const Index factors = results.factors;
  io::TableWriter table(path);
  table.row("set", "sample", numbered("factor", factors), numbered("sd", factors), "aberration",
            "contrast");
  for (const Index set : results.order) {
    const auto& fit = results.fits[set];
    for (Index sample = 0; sample < fit.scores.rows(); ++sample) {
      table.row(results.sets[set].name, results.samples[sample],
                padded(fit.scores.row(sample), factors),
                padded(fit.covariance(sample).diagonal().cwiseMax(0).cwiseSqrt(), factors),
                fit.aberration(sample), fit.contrast(sample));
    }
  }
  table.close();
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

inline void write_efa_tables(Run& run, const EfaResults& results, const std::string& scores_file) {
  write_sets(run.file("sets.tsv"), results);
  write_scores(run.file(scores_file), results);
  write_parameters(run.file("parameters.tsv"), results);
}

}  // namespace factome::cli
