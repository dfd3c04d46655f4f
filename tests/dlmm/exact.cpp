#include "dlmm/plain_sampler.hpp"
#include "dlmm/tiny.hpp"

TEST_CASE("the marginal likelihood and the prior give the exact posterior", "[dlmm]") {
  const Index sample = GENERATE(range(0, 8));
  const tiny::Enumeration all(sample);
  tiny::Frequencies frequencies;
  Vector<double> aberrant = Vector<double>::Zero(tiny::probes);
  Vector<double> gain = aberrant;
  for (unsigned set = 0; set < 2048; ++set) {
    frequencies.add(tiny::cuts_of(set), all.chances(set));
    const auto state = all.breakpoints(set);
    for (Index index = 0; index < state.count(); ++index) {
      const auto& piece = state.piece(index);
      const Index length = state.begin_of(index + 1) - piece.begin;
      const double chance = all.chances(set) * piece.aberrant / piece.weight();
      aberrant.segment(piece.begin, length).array() += chance;
      gain.segment(piece.begin, length).array() += chance * all.marginal.share_above(piece);
    }
  }
  CHECK(frequencies.error(sample) < 1e-10);
  CHECK(gap(aberrant, tiny::exact("p_aberrant").col(sample)) < 1e-10);
  CHECK(gap(gain, tiny::exact("p_gain").col(sample)) < 1e-10);
}

TEST_CASE("the fast sampler draws from the exact posterior of both layers", "[dlmm][study]") {
  // A chromosome this short gets one move a sweep.
  dlmm::Options options{.chains = 1, .sweeps = 1'500'000, .draws = 50'000, .permutations = 0};
  const Matrix<double> x = tiny::input("x");
  const auto priors = tiny::priors();
  dlmm::Segmentation<double> fit;
  fit.samples.resize(tiny::samples);
  fit.normal = fit.gain = fit.breakpoint = fit.level = fit.loss = fit.calls = x;
  parallel_for(tiny::samples, {.threads = 2}, [&](Index sample, Monitor& monitor) {
    const std::vector<dlmm::Range> ranges{{0, tiny::probes}};
    const dlmm::detail::Profile profile(x.col(sample));
    auto means = dlmm::detail::SampleRun(tiny::probes, options, fit.samples[sample])
                     .run(profile, ranges, priors, sample, monitor);
    dlmm::detail::store({means, ranges}, sample, 0, fit);
  });
  CHECK(gap(1 - fit.normal.array(), tiny::exact("p_aberrant")) < 0.01);
  CHECK(gap(fit.gain, tiny::exact("p_gain")) < 0.01);
  CHECK(gap(fit.breakpoint.bottomRows(11), tiny::exact("p_break_before")) < 0.01);

  const auto responds = [&] {
    return dlmm::associate(fit, tiny::input("y"), {5, 7}, options).responds;
  };
  CHECK(gap(responds(), tiny::exact("p_w_c1")) < 0.01);
  options.share = dlmm::Share::aberrant;
  CHECK(gap(responds(), tiny::exact("p_w_c0")) < 0.01);
  options.passes = 1;  // The paper's order, which has no defined target.
  CHECK(gap(responds(), tiny::exact("p_w_c0")) > 0.03);
}

TEST_CASE("the plain sampler draws from the exact posterior too", "[dlmm]") {
  const Index sample = GENERATE(range(0, 8));
  const tiny::Enumeration all(sample);
  plain::Sample chain(all.profile, all.fixed, {{0, tiny::probes}}, Random(1, sample));
  plain::Pieces& pieces = chain.chromosomes.front();
  constexpr int sweeps = 200'000;
  tiny::Frequencies frequencies;
  Vector<double> aberrant = Vector<double>::Zero(tiny::probes);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (int move = 0; move < 5; ++move) chain.move(pieces);
    chain.draw_pieces(pieces);
    Indices cuts;
    for (const plain::Piece& piece : pieces) {
      if (piece.begin > 0) cuts.push_back(piece.begin);
      if (piece.aberrant)
        aberrant.segment(piece.begin, piece.end - piece.begin).array() += 1.0 / sweeps;
    }
    frequencies.add(cuts, 1.0 / sweeps);
  }
  CHECK(frequencies.error(sample) < 0.03);
  CHECK(gap(aberrant, tiny::exact("p_aberrant").col(sample)) < 0.03);
}

TEST_CASE("with every parameter free, the fast and the plain sampler agree", "[dlmm][study]") {
  const auto data = dlmm::simulate({.probes = 60,
                                    .samples = 8,
                                    .chromosomes = 2,
                                    .period = 30,
                                    .frequency = 0.3,
                                    .shift = 0.5,
                                    .gene_spacing = 1,
                                    .missing = 0.05});
  const auto slow = plain::fit(data.copy_number, data.chromosomes, data.expression, 100'000);
  const auto fast = dlmm::fit(data.copy_number, data.chromosomes, data.expression, data.probes,
                              {.sweeps = 20'000, .draws = 2000, .permutations = 0});
  const auto rms = [](const Eigen::ArrayXXd& errors) {
    return std::sqrt(errors.isNaN().select(0, errors).square().mean());
  };
  // The plain sampler's own error is about 0.01.
  CHECK(rms(1 - fast.copy_number.normal.array() - slow.aberrant.array()) < 0.02);
  CHECK(rms(fast.expression.responds - slow.responds) < 0.02);
}
