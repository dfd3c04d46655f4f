// Prints the tables of docs/cfa.md: the false discovery proportion and the power at q = 0.05.
// Usage, from the top of the project: bench/run accuracy/cfa [--limma] [TUMOURS]
//   --limma  Runs limma in R. Otherwise its q-values are computed here, as the tests check.
//   TUMOURS  A matrix of real expression, as bench/peers/bladder.R writes it.
// With FACTOME_DATA set, two real two-colour experiments are spiked too.
#include <cstdio>
#include <cstdlib>
#include <factome/io/samples.hpp>
#include <fstream>
#include <functional>

#include "cfa/studies.hpp"
#include "peers/experiment_file.hpp"
#include "suite.hpp"

namespace bench::cfa_accuracy {
namespace {

using namespace factome;

using io::Path;
using studies::Experiment;
using Draw = std::function<Experiment(Index run)>;

/// Runs x (false share, power).
Matrix<double> limma_in_r(const Draw& draw, Index runs) {
  const Path folder = "build/compare/limma";
  std::filesystem::remove_all(folder);
  std::filesystem::create_directories(folder);
  std::vector<Vector<double>> truths;
  for (Index run = 0; run < runs; ++run) {
    const Experiment experiment = draw(run);
    peers::write_experiment(folder / text(run), experiment.values, experiment.design);
    truths.push_back(experiment.truth);
  }
  const std::string command = "Rscript bench/peers/limma_q.R " + folder.string();
  // NOLINTNEXTLINE(bugprone-command-processor): the command is fixed.
  if (std::system(command.c_str()) != 0) throw std::runtime_error(command + " failed");
  Matrix<double> scores(runs, 2);
  for (Index run = 0; run < runs; ++run) {
    Vector<double> q(truths[run].size());
    std::ifstream(folder / text(run), std::ios::binary)
        .read(reinterpret_cast<char*>(q.data()), q.size() * Index{sizeof(double)});
    const auto [false_share, power] = studies::score(studies::selected_by(q), truths[run]);
    scores.row(run) << false_share, power;
  }
  return scores;
}

class Tables {
 public:
  explicit Tables(bool use_r) : use_r_(use_r) {}

  static void head(const char* title, bool paper) {
    std::printf("\n| %s | limma | calibrated (standard error) | power over limma's |%s\n", title,
                paper ? " paper (its claim) |" : "");
    std::printf("| --- | --- | --- | ---: |%s\n", paper ? " --- |" : "");
  }

  void row(const std::string& name, const Draw& draw, Index runs) const {
    Matrix<double> limma = use_r_ ? limma_in_r(draw, runs) : Matrix<double>(runs, 2);
    Matrix<double> ours(runs, 2);
    for (Index run = 0; run < runs; ++run) {
      const Experiment experiment = draw(run);
      const auto record = [&](const Indices& selected, Matrix<double>& scores) {
        const auto [false_share, power] = studies::score(selected, experiment.truth);
        scores.row(run) << false_share, power;
      };
      record(cfa::fit(experiment.data(), experiment.design).selected[0], ours);
      if (use_r_) continue;
      record(studies::selected_by(studies::limma_q(experiment.data(), experiment.design)), limma);
    }
    const double mean = ours.col(0).mean();
    const double error = (ours.col(0).array() - mean).matrix().norm() / static_cast<double>(runs);
    std::printf("| %s | %.3f / %.3f | %.3f (%.3f) / %.3f | %.3f |", name.c_str(),
                limma.col(0).mean(), limma.col(1).mean(), mean, error, ours.col(1).mean(),
                ours.col(1).mean() / limma.col(1).mean());
  }

  void spiked_row(const std::string& name, const Experiment& real, Index arrays) const {
    row(name, [&](Index run) { return studies::spiked(real, arrays, run); }, 200);
    std::puts("");
  }

 private:
  bool use_r_;
};

/// The genes of the confirmed factor that follows the contrast best.
cfa::Selection papers_selection(const Experiment& experiment) {
  const cfa::Result result =
      cfa::fit(experiment.data(), experiment.design, {.rule = cfa::Rule::paper});
  const Vector<double> pattern = experiment.design.effects.rowwise().sum();
  cfa::Selection best;
  double best_agreement = 0;
  for (std::size_t k = 0; k < result.selections.size(); ++k) {
    const auto loadings = result.factors.loadings.col(result.factors.confirmed[k]);
    const double agreement = std::abs(loadings.normalized().dot(pattern));
    if (agreement > best_agreement) {
      best_agreement = agreement;
      best = result.selections[k];
    }
  }
  return best;
}

/// The false share and the claim are means over the runs that select anything.
void print_papers_rule(const Draw& draw, Index runs) {
  double selecting = 0;
  double false_share = 0;
  double claim = 0;
  double power = 0;
  for (Index run = 0; run < runs; ++run) {
    const Experiment experiment = draw(run);
    const cfa::Selection selection = papers_selection(experiment);
    if (selection.genes.empty()) continue;
    const studies::Score score = studies::score(selection.genes, experiment.truth);
    selecting += 1;
    false_share += score.false_share;
    claim += selection.uncalibrated_fdr;
    power += score.power;
  }
  std::printf(" %.2f (%.2f) / %.2f |\n", false_share / selecting, claim / selecting,
              power / static_cast<double>(runs));
}

void print_simulations(const Tables& tables) {
  Tables::head("simulated noise", true);
  for (const studies::Case& item : studies::simulated_cases()) {
    const Draw draw = [&](Index run) { return studies::simulated(item.options, run); };
    tables.row(item.name, draw, 100);
    print_papers_rule(draw, 100);
  }
  int calibrated = 0;
  int paper = 0;
  for (Index run = 0; run < 300; ++run) {
    const Experiment empty = studies::simulated({.changed = 0}, run);
    calibrated += cfa::fit(empty.data(), empty.design).selected[0].empty() ? 0 : 1;
    paper += papers_selection(empty).genes.empty() ? 0 : 1;
  }
  std::printf("\nOf 300 runs without signal, %d select something; by the paper's rule, %d.\n",
              calibrated, paper);
}

void print_real_noise(const Tables& tables, const Names& files) {
  Tables::head("real noise", false);
  for (const char* name : {"ccl4", "apoai"}) {
    const char* published = std::getenv("FACTOME_DATA");
    if (published == nullptr) break;
    const Path folder = text(published, "/data/twocolor-", name);
    const io::SampleTable targets = io::read_sample_table(folder / "targets.tsv");
    const Experiment real =
        studies::from_data(studies::read_two_colour(folder).data,
                           cfa::hybridisation_design(targets.labels("Cy5"), targets.labels("Cy3")));
    tables.spiked_row(name, real, real.values.cols());
  }
  for (const std::string& file : files) {
    const Matrix<double> values = io::read_matrix(file).values;
    const Experiment real =
        studies::from_data(cfa::one_channel(values), {Matrix<double>(values.cols(), 0)});
    for (const Index arrays : {30, 12, 10, 8, 6, 4}) {
      if (arrays <= values.cols()) tables.spiked_row(text(arrays, " tumours"), real, arrays);
    }
  }
}

void print_all(const Names& given) {
  Names arguments = given;
  const Tables tables(std::erase(arguments, "--limma") > 0);
  print_simulations(tables);
  print_real_noise(tables, arguments);
}

const Suite suite("accuracy/cfa", print_all);

}  // namespace
}  // namespace bench::cfa_accuracy
