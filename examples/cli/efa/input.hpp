#pragma once
#include <array>
#include <factome/efa/calls.hpp>
#include <factome/genome/annotation.hpp>
#include <factome/genome/matching.hpp>
#include <string>
#include <utility>
#include <vector>

#include "common/inputs.hpp"
#include "common/run.hpp"

namespace factome::cli {

struct CallFiles {
  std::string calls;
  std::array<std::string, 6>
      probabilities;  ///< Double loss, loss, normal, gain, double gain, amplification.
  std::string probes;
  std::string weights;
};

inline constexpr efa::States all_states{efa::lowest_call, efa::highest_call};

/// Calls in an order that does not depend on the order in the files.
struct CallData {
  efa::Calls<double> calls;
  genome::Annotation features;
  Names samples;
  Vector<double> weights;
};

struct StateFiles {
  efa::States states{efa::normal, efa::normal};
  Names paths;  ///< Lowest state first.
};

inline StateFiles state_files(const CallFiles& files) {
  StateFiles given;
  for (int call = all_states.lowest; call <= all_states.highest; ++call) {
    const std::string& path = files.probabilities.at(call - all_states.lowest);
    if (path.empty()) continue;
    given.paths.push_back(path);
    given.states.lowest -= call < efa::normal ? 1 : 0;
    given.states.highest += call > efa::normal ? 1 : 0;
  }
  if (given.paths.size() < 2)
    throw InvalidInput("efa: give --loss, --normal and --gain, or --calls");
  return given;
}

/// Some callers count a double loss as a loss too, and an amplification as a gain. That shows in
/// the sums: loss, normal and gain alone make 1 even where a further state has weight.
inline bool separate_nested_states(std::vector<Matrix<double>>& values, efa::States states) {
  const auto of = [&](int call) { return values[call - states.lowest].array(); };
  Eigen::ArrayXXd inner = Eigen::ArrayXXd::Zero(of(efa::normal).rows(), of(efa::normal).cols());
  Eigen::ArrayXXd outer = inner;
  for (int call = states.lowest; call <= states.highest; ++call)
    (std::abs(call) > 1 ? outer : inner) += of(call);
  if (((inner - 1).abs() > 0.01).any() || !(inner + outer > 1.01).any()) return false;
  for (int call = states.lowest; call <= states.highest; ++call) {
    if (std::abs(call) <= 1) continue;
    auto parent = of(call < 0 ? efa::loss : efa::gain);
    parent -= of(call);
    parent = (parent < 0 && parent > -0.002).select(0, parent);  // Rounding in the files.
  }
  return true;
}

inline Vector<double> read_weights(Run& run, const std::string& path,
                                   const genome::Source& features) {
  if (path.empty()) return {};
  const auto table = read_column(run, "weights", path);
  for (Index row = 0; row < table.values.rows(); ++row) {
    if (table.values(row) >= 0) continue;
    Check{text(path, ':', table.lines[row])}.non_negative(
        text("the weight of \"", table.features[row], '"'), table.values(row));
  }
  return pick_rows(table.values, genome::align({table.features, path}, features, "feature"));
}

/// @param genes The file of --genes, if any.
/// @param keep_order Whether features stay in the file's order where no position says otherwise.
inline CallData read_calls(Run& run, const CallFiles& files, const std::string& genes,
                           bool keep_order) {
  const bool hard = !files.calls.empty();
  const auto [states, paths] = hard ? StateFiles{{}, {files.calls}} : state_files(files);
  const std::string& origin = paths.front();
  auto first = read_matrix(run, std::string(hard ? "calls" : states.name(states.lowest)), origin);
  const genome::Source features{first.features, origin};

  const auto annotation = read_probes(run, files.probes, genes, first, origin);
  const Indices rows = keep_order && !annotation.any_placed() ? all_indices(first.values.rows())
                                                              : genome::genome_order(annotation);
  const Indices columns = genome::name_order(first.samples);
  CallData data{{},
                genome::pick(annotation, rows),
                pick(first.samples, columns),
                read_weights(run, files.weights, features)};
  if (data.weights.size() > 0) data.weights = pick_rows(data.weights, rows);

  std::vector<Matrix<double>> values;
  values.push_back(rearranged(std::move(first.values), rows, columns, run.threads()));
  for (int call = states.lowest + 1; !hard && call <= states.highest; ++call) {
    const std::string& path = paths[call - states.lowest];
    values.push_back(rearranged(
        genome::aligned(read_matrix(run, std::string(states.name(call)), path), path, first, origin)
            .values,
        rows, columns, run.threads()));
  }
  run.stage("Checking the calls");
  if (values.size() > 3 && separate_nested_states(values, states)) {
    run.warn("loss and gain include the further states, which were therefore subtracted from them");
  }

  try {
    const Execution execution{run.threads()};
    data.calls =
        hard ? efa::hard_calls(values.front(), efa::states_of(values.front(), execution), execution)
             : efa::soft_calls(values, states, execution);
  } catch (const InvalidCell& cell) {
    Check{text(origin, ':', first.lines[rows[cell.feature()]])}.fail(
        "at feature \"", data.features.ids[cell.feature()], "\", sample \"",
        data.samples[cell.sample()], "\" ", cell.cause());
  } catch (const InvalidInput& error) {
    Check{origin}.fail(error.what());
  }
  return data;
}

}  // namespace factome::cli
