// Times ICA and shaving on simulated inputs, and with FACTOME_DATA set, on published ones.
//   bench_shaving save FOLDER     writes the inputs that the peers are timed on
//   bench_shaving iterations N    makes FastICA take exactly N iterations
#include <cstdlib>
#include <factome/stats/ica.hpp>
#include <fstream>

#include "shaving/cohorts.hpp"
#include "shaving/studies.hpp"
#include "timing.hpp"

namespace {

using namespace factome;

/// Makes one matrix for ICA, or copy number and expression side by side for shaving.
struct Input {
  std::string name;
  std::function<Matrix<double>()> make;
  Index components = 0;  ///< Of ICA; 0 for shaving.
  bool for_peers = true;
};

Matrix<double> side_by_side(const Matrix<double>& left, const Matrix<double>& right) {
  Matrix<double> both(left.rows(), 2 * left.cols());
  both.leftCols(left.cols()) = left;
  both.rightCols(left.cols()) = right;
  return both;
}

Input mixtures(Index rows, Index columns, Index sources, bool for_peers) {
  return {text("mixtures_", rows, "x", columns),
          [=] { return cohorts::mixtures(rows, columns, sources).data; }, sources, for_peers};
}

Input planted(Index genes, Index samples, bool for_peers) {
  const auto make = [=] {
    const auto data = shaving::simulate({genes, samples, shaving::Background::dense});
    return side_by_side(data.copy_number, data.expression);
  };
  return {text("planted_", genes, "x", samples), make, 0, for_peers};
}

std::vector<Input> inputs() {
  std::vector<Input> all{mixtures(20'000, 50, 20, true),   mixtures(20'000, 500, 50, true),
                         mixtures(200'000, 50, 20, false), planted(2000, 50, false),
                         planted(20'000, 50, true),        planted(20'000, 500, false)};
  const char* folder = std::getenv("FACTOME_DATA");
  if (folder == nullptr) return all;
  const auto published = [data =
                              io::Path(folder) / "data"](cohorts::Cohort (*read)(const io::Path&)) {
    return [=] {
      const cohorts::Cohort cohort = read(data);
      return side_by_side(cohort.copy_number.values, cohort.expression.values);
    };
  };
  all.push_back({"pollack", published(cohorts::pollack_tumours)});
  all.push_back({"tcga", published(cohorts::tcga_colorectal)});
  return all;
}

/// The number of rows, then the values by columns, all as doubles.
void save(const Input& input, const io::Path& folder) {
  const Matrix<double> values = input.make();
  const auto rows = static_cast<double>(values.rows());
  std::ofstream file(folder / input.name, std::ios::binary);
  file.write(reinterpret_cast<const char*>(&rows), sizeof rows);
  file.write(reinterpret_cast<const char*>(values.data()), values.size() * Index{sizeof rows});
  if (!file.flush()) throw InvalidInput(text("cannot write to ", folder.string()));
}

template <std::floating_point Scalar>
void add_ica(const Input& input, const std::string& job, const stats::IcaOptions& options) {
  timing::add_prepared(text(input.name, "/", job), [=] {
    return [options, data = Matrix<Scalar>(input.make().template cast<Scalar>())] {
      return stats::ica(data, options).residual;
    };
  });
}

template <std::floating_point Scalar>
void add_shaving(const Input& input, const std::string& job, const shaving::Options& options) {
  timing::add_prepared(text(input.name, "/", job), [=] {
    return [options, both = Matrix<Scalar>(input.make().template cast<Scalar>())] {
      const Index samples = both.cols() / 2;
      return shaving::fit(both.leftCols(samples), both.rightCols(samples), options)
          .clusters[0]
          .statistic;
    };
  });
}

void add_cases(const Names& arguments) {
  const std::string verb = arguments.size() == 2 ? arguments[0] : "";
  stats::IcaOptions fastica{.solver = stats::IcaSolver::symmetric};
  if (verb == "iterations") {
    fastica.tolerance = 1e-300;
    fastica.max_iterations = std::stoi(arguments[1]);
  }
  for (const Input& input : inputs()) {
    if (verb == "save") {
      if (input.for_peers) save(input, arguments[1]);
    } else if (input.components > 0) {
      fastica.components = input.components;
      add_ica<float>(input, "fastica/float", fastica);
      add_ica<double>(input, "fastica/double", fastica);
      add_ica<float>(input, "picard/float", {.components = input.components});
    } else {
      add_shaving<float>(input, "algorithm_3/float", {.procedure = shaving::algorithm_3});
      add_shaving<float>(input, "stable/float", studies::bare());
      add_shaving<float>(input, "with_inference/float", {});
      add_shaving<float>(input, "automatic_size/float",
                         studies::bare({.size_rule = shaving::SizeRule::excess}));
      add_shaving<float>(input, "pca/float", {.procedure = shaving::pca});
      add_shaving<float>(input, "gsvd/float",
                         {.procedure = shaving::gsvd_at(shaving::Angle::copy_number)});
    }
  }
}

}  // namespace

int main(int argc, char** argv) { return timing::run(argc, argv, add_cases); }
