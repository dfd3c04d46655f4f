#include <factome/io/matrix.hpp>

#include "efa/textbook.hpp"
#include "support/files.hpp"

namespace {

struct MirtCase {
  efa::Calls<double> calls;
  efa::Model<double> model;
  Matrix<double> scores;
  double loss;

  explicit MirtCase(const Path& folder)
      : scores(io::read_matrix(folder / "scores.tsv").values),
        loss(std::stod(contents(folder / "loss.txt"))) {
    const auto read = [&](const char* name) { return io::read_matrix(folder / name).values; };
    const bool soft = exists(folder / "normal.tsv");
    calls = soft ? efa::soft_calls(read("loss.tsv"), read("normal.tsv"), read("gain.tsv"))
                 : efa::hard_calls(read("calls.tsv"));
    // mirt takes no soft calls: it saw four hard copies of probabilities rounded to quarters.
    const Index features = calls.features();
    const Index width = scores.cols() + 1;
    model = {calls.states, Matrix<double>(calls.aberrant.rows(), width),
             Vector<double>::Constant(features, soft ? 4 : 1)};
    const Matrix<double> parameters = read("parameters.tsv");
    for (Index slot = 0; slot < calls.states.aberrant(); ++slot) {
      model.coefficients.middleRows(slot * features, features) =
          parameters.middleCols(slot * width, width);
    }
  }

  void check_on_its_grid(Index points) const {
    Rule line = lattice_rule(points, 6);
    line.log_weights.array() -= std::log(line.log_weights.array().exp().sum());
    const efa::detail::Data data(calls, model.weights, model.weights);
    efa::detail::Integrator integrator(data, model.factors(), line);
    const auto& pass = integrator.run_accurately(model.coefficients);
    CHECK_THAT(pass.loss(), near(loss, 1e-7));
    CHECK(gap(pass.scores(), scores) < 1e-9);
  }

  void check_on_our_nodes() const {
    const bool adaptive = model.factors() > 2;
    const auto scored = efa::score(model, calls, {.points = adaptive ? 9 : 0});
    CHECK_THAT(scored.loss, near(loss, adaptive ? 2e-3 : 1e-4));
    CHECK(gap(scored.scores, scores) < 1e-4);
  }

  void check_fit(bool penalised, double tolerance) const {
    for (const efa::Integration& integration : {efa::Integration{}, gauss_hermite(21)}) {
      efa::Options options{
          .factors = model.factors(), .integration = integration, .tolerance = 1e-10};
      if (!penalised) options.penalty = {infinity, infinity};
      const auto fit = efa::fit(calls, options);
      CHECK(fit.diagnostics.stop == Stop::converged);
      CHECK_THAT(fit.objective, near(loss + (penalised ? textbook::penalty(model) : 0), 1e-4));
      const Matrix<double> turn =
          textbook::procrustes(all_loadings(fit.model), all_loadings(model));
      CHECK(gap(all_loadings(fit.model) * turn, all_loadings(model)) < tolerance);
      CHECK(gap(fit.scores * turn, scores) < tolerance);
    }
  }
};

}  // namespace

TEST_CASE("loss and scores at mirt's parameters are mirt's", "[efa]") {
  const auto [name, points] = GENERATE(table<std::string, Index>(
      {{"sim-1f", 61}, {"sim-2f-missing", 31}, {"sim-1f-5state", 61}, {"sim-3f-2state", 25}}));
  INFO(name);
  const MirtCase mirt(fixture("efa") / name);
  mirt.check_on_its_grid(points);
  mirt.check_on_our_nodes();
}

TEST_CASE("unpenalised fits reach mirt's minimum, or beat it where it stopped short", "[efa]") {
  MirtCase(fixture("efa/sim-1f")).check_fit(false, 1e-3);
  MirtCase(fixture("efa/sim-2f-missing")).check_fit(false, 1e-3);
  const MirtCase five_states(fixture("efa/sim-1f-5state"));
  CHECK(efa::fit(five_states.calls, {.factors = 1, .penalty = {infinity, infinity}}).loss <
        five_states.loss);
}

TEST_CASE("hard and soft Pollack calls give mirt's results", "[efa][published]") {
  const MirtCase hard(published("reference/efa/pollack-2f"));
  hard.check_on_its_grid(41);
  hard.check_on_our_nodes();
  hard.check_fit(true, 1e-2);
  const MirtCase soft(published("reference/efa/pollack-2f-soft"));
  soft.check_on_its_grid(101);
  soft.check_on_our_nodes();
}
