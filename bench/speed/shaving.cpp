// Surveys ICA and shaving, or works with the inputs of the peers; FACTOME_DATA adds published ones.
//   speed/shaving save FOLDER     writes those inputs
//   speed/shaving iterations N    times them, and makes FastICA take exactly N iterations
#include <cstdlib>
#include <factome/stats/ica.hpp>
#include <fstream>

#include "shaving/cohorts.hpp"
#include "shaving/studies.hpp"
#include "timing.hpp"

namespace bench::shaving_speed {
namespace {

using namespace factome;

/// Makes one matrix for ICA, or copy number and expression side by side for shaving.
struct Input {
  std::string name;
  std::function<Matrix<double>()> make;
  Index components = 0;  ///< Of ICA; 0 for shaving.
};

Matrix<double> side_by_side(const Matrix<double>& left, const Matrix<double>& right) {
  Matrix<double> both(left.rows(), 2 * left.cols());
  both.leftCols(left.cols()) = left;
  both.rightCols(left.cols()) = right;
  return both;
}

Input mixtures(Index rows, Index columns, Index sources) {
  return {text("mixtures_", rows, "x", columns),
          [=] { return cohorts::mixtures(rows, columns, sources).data; }, sources};
}

Input planted(Index genes, Index samples) {
  const auto make = [=] {
    const auto data = shaving::simulate({genes, samples, shaving::Background::dense});
    return side_by_side(data.copy_number, data.expression);
  };
  return {text("planted_", genes, "x", samples), make, 0};
}

std::vector<Input> inputs() {
  std::vector<Input> all{mixtures(20'000, 50, 20), mixtures(20'000, 500, 50), planted(20'000, 50)};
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
Job ica_job(const Matrix<double>& values, const stats::IcaOptions& options) {
  return [options, data = Matrix<Scalar>(values.cast<Scalar>())] {
    return stats::ica(data, options).residual;
  };
}

template <std::floating_point Scalar>
Job shaving_job(const Matrix<double>& values, const shaving::Options& options) {
  return [options, both = Matrix<Scalar>(values.cast<Scalar>())] {
    const Index samples = both.cols() / 2;
    return shaving::fit(both.leftCols(samples), both.rightCols(samples), options)
        .clusters[0]
        .statistic;
  };
}

template <std::floating_point Scalar = double>
void survey_ica(const std::string& variant, stats::IcaSolver solver) {
  survey(text("stats::ica", variant, precision<Scalar>), {{100, 3}, {10'000, 40}},
         [=](Shape shape) {
           const Index sources = std::min(Index{10}, shape.samples);
           return ica_job<Scalar>(cohorts::mixtures(shape.features, shape.samples, sources).data,
                                  {.components = sources, .solver = solver});
         });
}

shaving::Simulation<> draw(Shape shape, double missing = 0) {
  return shaving::simulate({.genes = shape.features,
                            .samples = shape.samples,
                            .background = shaving::Background::dense,
                            .missing = missing});
}

constexpr Sizes sizes{{100, 6}, {2000, 30}};

template <std::floating_point Scalar = double>
void survey_shaving(const std::string& variant, const shaving::Options& options,
                    double missing = 0) {
  survey(text("shaving::fit", variant, precision<Scalar>), sizes, [=](Shape shape) {
    const auto data = draw(shape, missing);
    return shaving_job<Scalar>(side_by_side(data.copy_number, data.expression), options);
  });
}

void add_survey() {
  survey_ica("", stats::IcaSolver::picard);
  survey_ica<float>("", stats::IcaSolver::picard);
  survey_ica(", symmetric", stats::IcaSolver::symmetric);
  survey_ica(", deflation", stats::IcaSolver::deflation);
  survey_shaving("", {});
  survey_shaving<float>("", {});
  survey_shaving(", 10% missing", {}, 0.1);
  survey_shaving(", no inference", studies::bare());
  survey_shaving(", automatic size", studies::bare({.size_rule = shaving::SizeRule::excess}));
  survey_shaving(", Algorithm 3", {.procedure = shaving::algorithm_3});
  survey_shaving(", PCA", {.procedure = shaving::pca});
  survey_shaving(", GSVD", {.procedure = shaving::gsvd_at(shaving::Angle::copy_number)});
  survey("shaving::fit, supervised, 19 permutations", sizes, [](Shape shape) {
    const auto data = draw(shape);
    return shaving_job<double>(side_by_side(data.copy_number, data.expression),
                               studies::bare({.permutations = 19, .outcome = data.patterns}));
  });
  survey("shaving::score", sizes, [](Shape shape) {
    const auto data = draw(shape);
    return [values = data.expression, fit = studies::fit(data)] {
      return shaving::score(fit, values, 1)(0);
    };
  });
}

void add_cases(const Names& arguments) {
  if (arguments.size() != 2) {
    add_survey();
    return;
  }
  for (const Input& input : inputs()) {
    if (arguments[0] == "save") {
      save(input, arguments[1]);
    } else if (input.components > 0) {
      const stats::IcaOptions fastica{.components = input.components,
                                      .solver = stats::IcaSolver::symmetric,
                                      .tolerance = 1e-300,
                                      .max_iterations = std::stoi(arguments[1])};
      add_prepared(input.name + "/float", [=] { return ica_job<float>(input.make(), fastica); });
      add_prepared(input.name + "/double", [=] { return ica_job<double>(input.make(), fastica); });
    } else {
      add_prepared(input.name, [=] {
        return shaving_job<float>(input.make(), {.procedure = shaving::algorithm_3});
      });
    }
  }
}

const Suite suite("speed/shaving", add_cases);

}  // namespace
}  // namespace bench::shaving_speed
