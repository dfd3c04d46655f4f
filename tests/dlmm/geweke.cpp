#include "dlmm/tiny.hpp"

// Geweke (2004): alternate a sweep with drawing new data given the parameters. If the sweep is
// right, the parameters keep their prior, which is also drawn from directly. The layers are tested
// in turn, as the cut posterior is the product of their two targets.

namespace {

/// Sums of statistics in 100 batches.
class Batches {
 public:
  Batches(Index statistics, Index draws)
      : sums_(Eigen::ArrayXXd::Zero(100, statistics)),
        weights_(Eigen::ArrayXd::Zero(100)),
        draws_(draws) {}

  void add(Index draw, const std::vector<double>& values, double weight = 1) {
    sums_.row(draw * 100 / draws_) +=
        weight * Eigen::ArrayXd::Map(values.data(), sums_.cols()).transpose();
    weights_(draw * 100 / draws_) += weight;
  }

  /// The largest difference in means, in standard errors.
  [[nodiscard]] double distance(const Batches& other) const {
    return ((means().colwise().mean() - other.means().colwise().mean()).abs() /
            (squared_errors() + other.squared_errors()).sqrt())
        .maxCoeff<Eigen::PropagateNaN>();
  }

 private:
  [[nodiscard]] Eigen::ArrayXXd means() const { return sums_.colwise() / weights_; }
  [[nodiscard]] Eigen::ArrayXXd squared_errors() const {
    return (means().rowwise() - means().colwise().mean()).square().colwise().mean() / 99;
  }

  Eigen::ArrayXXd sums_;
  Eigen::ArrayXd weights_;
  Index draws_;
};

using dlmm::detail::Draw;

const std::vector<dlmm::Range> two_chromosomes{{0, 8}, {8, 13}};

dlmm::detail::SamplePriors proper_priors() {
  return {.lowest = -1,
          .highest = 1.5,
          .segments_shape = 2,
          .segments_shape_per_probe = 0,
          .segments_rate = 0.5,
          .baseline_mean = 0.1,
          .baseline_variance = 0.04,
          .least_baseline = -0.2,
          .most_baseline = 0.3,
          .noise = {4, 1.5},
          .normal = {3, 0.2},
          .max_normal_variance = 0.15,
          .start = {0, 0.5, 0.1, 0.5}};
}

std::vector<double> layer_1_statistics(const dlmm::detail::Parameters& drawn,
                                       const std::vector<Draw>& pieces) {
  const Draw& first = pieces.front();
  const double aberrant = first.aberrant ? 1 : 0;
  const auto count = static_cast<double>(pieces.size());
  return {drawn.baseline,
          drawn.baseline * drawn.baseline,
          std::log(drawn.noise_variance),
          std::log(drawn.normal_variance),
          drawn.aberrant_share,
          drawn.aberrant_share * aberrant,
          aberrant,
          count,
          count * count,
          first.level,
          first.level * first.level,
          (1 - aberrant) * std::pow(first.level - drawn.baseline, 2) / drawn.normal_variance,
          static_cast<double>(first.range.size()),
          pieces.back().level};
}

/// Poisson-gamma numbers of segments with breakpoints placed uniformly, until no segment is empty.
Indices prior_cuts(dlmm::Range range, Random& random) {
  for (;;) {
    double time = random.gamma(2) / 0.5;
    Index segments = 0;
    while ((time -= random.exponential()) > 0) ++segments;
    std::set<Index> cuts{range.end};
    for (Index cut = 1; cut < segments; ++cut)
      cuts.insert(range.begin + 1 + random.below(range.size() - 1));
    if (std::ssize(cuts) == segments) return {cuts.begin(), cuts.end()};
  }
}

Batches layer_1_prior(Index draws) {
  Random random(1);
  Batches batches(14, draws);
  for (Index draw = 0; draw < draws; ++draw) {
    dlmm::detail::Parameters drawn{9, 1.5 / random.gamma(4), 9, random.uniform()};
    while (drawn.baseline < -0.2 || drawn.baseline > 0.3)
      drawn.baseline = 0.1 + 0.2 * random.normal();
    while (drawn.normal_variance > 0.15) drawn.normal_variance = 0.2 / random.gamma(3);
    std::vector<Draw> pieces;
    for (const dlmm::Range range : two_chromosomes) {
      for (Index begin = range.begin; const Index end : prior_cuts(range, random)) {
        const bool aberrant = random.uniform() < drawn.aberrant_share;
        const double level =
            aberrant ? 2.5 * random.uniform() - 1
                     : drawn.baseline + std::sqrt(drawn.normal_variance) * random.normal();
        pieces.push_back(
            {.range = {std::exchange(begin, end), end}, .aberrant = aberrant, .level = level});
      }
    }
    batches.add(draw, layer_1_statistics(drawn, pieces));
  }
  return batches;
}

template <class Prior>
Batches layer_1_chain(Index draws) {
  Random random(2);
  const auto priors = proper_priors();
  Vector<double> values = Vector<double>::Zero(13);
  dlmm::detail::Profile profile(values);
  dlmm::detail::Chain<Prior> chain(
      profile, priors,
      {{priors, two_chromosomes[0], {{2, 5}, {1, 3}}}, {priors, two_chromosomes[1], {{9, 12}}}},
      Random(3));
  Batches batches(14, draws);
  for (Index draw = 0; draw < draws; ++draw) {
    chain.sweep();
    batches.add(draw, layer_1_statistics(chain.parameters(), chain.draws()));
    for (const Draw& piece : chain.draws()) {
      for (Index probe = piece.range.begin; probe < piece.range.end; ++probe)
        values(probe) =
            piece.level + std::sqrt(chain.parameters().noise_variance) * random.normal();
    }
    values(0) = values(10) = missing_value<>;
    profile = dlmm::detail::Profile(values);
  }
  return batches;
}

// Layer 2 has six samples, the first four aberrant, and takes all values to lie from l to u. So
// data are drawn given that, which weighs the prior by ((u - l) / width) ^ responders.
constexpr double half_range = 4;

std::vector<double> layer_2_statistics(double centre, double variance, double width, double first,
                                       double responders) {
  return {centre, centre * centre,         std::log(variance), width,
          first,  responders * responders, responders * width};
}

Batches layer_2_prior(Index draws, double normal_weight) {
  Random random(4);
  Batches batches(7, draws);
  for (Index draw = 0; draw < draws; ++draw) {
    const double share = random.beta(1, 1 + normal_weight * 2);
    const double width = 2 * half_range + random.exponential() + random.exponential();
    Eigen::Array4d responds;
    for (double& flag : responds) flag = random.uniform() < share ? 1 : 0;
    batches.add(draw,
                layer_2_statistics(0.2 + 0.4 * random.normal(), 2 / random.gamma(10), width,
                                   responds(0), responds.sum()),
                std::pow(2 * half_range / width, responds.sum()));
  }
  return batches;
}

Batches layer_2_chain(Index draws, double normal_weight, bool wrong_ratio) {
  using dlmm::detail::Genes;
  Random random(5);
  const dlmm::detail::GenePriors priors{
      Genes::Constant(-half_range), Genes::Constant(half_range), Genes::Constant(0.2F),
      Genes::Constant(1 / 0.16F),   Genes::Constant(2),          static_cast<float>(normal_weight)};
  std::vector<dlmm::detail::GeneCell> cells(6, {Genes::Zero(), Genes::Ones()});
  dlmm::detail::GeneChain chain(priors, cells);
  Batches batches(7, draws);
  for (Index draw = 0; draw < draws; ++draw) {
    chain.read_cells();
    chain.set_states(
        {{Genes::Ones(), 0}, {-Genes::Ones(), 1}, {Genes::Ones(), 2}, {Genes::Ones(), 3}});
    dlmm::detail::PassVariates variates(6, 10, random);
    if (wrong_ratio) variates.hurdle *= 2;  // Takes the square root of the tails' ratio.
    chain.pass(variates);
    const auto& state = chain.state();
    double responders = 0;
    for (std::size_t sample = 0; sample < 6; ++sample) {
      const bool responds = sample < 4 && chain.responses()[sample].responds(0) > 0;
      responders += responds ? 1 : 0;
      cells[sample].value = static_cast<float>(
          responds ? half_range * (2 * random.uniform() - 1)
                   : state.centre(0) + std::sqrt(state.variance(0)) * random.normal());
    }
    batches.add(draw, layer_2_statistics(state.centre(0), state.variance(0), chain.width()(0),
                                         chain.responses()[0].responds(0), responders));
  }
  return batches;
}

}  // namespace

TEST_CASE("layer 1 passes Geweke's test, and fails it with a wrong ratio", "[dlmm][study]") {
  const Batches prior = layer_1_prior(300'000);
  CHECK(layer_1_chain<dlmm::detail::BreakpointPrior>(1'500'000).distance(prior) <
        3.5);  // Of 14 statistics.
  CHECK(layer_1_chain<tiny::WrongPrior>(300'000).distance(prior) > 10);
}

TEST_CASE("layer 2 passes Geweke's test, and fails it with a wrong ratio", "[dlmm][study]") {
  const double normal_weight = GENERATE(0, 1);
  const Batches prior = layer_2_prior(1'000'000, normal_weight);
  CHECK(layer_2_chain(1'000'000, normal_weight, false).distance(prior) < 3.5);
  CHECK(layer_2_chain(500'000, normal_weight, true).distance(prior) > 10);
}
