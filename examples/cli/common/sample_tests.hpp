#pragma once
#include <factome/io/table_writer.hpp>
#include <factome/stats/false_discovery.hpp>
#include <factome/stats/score_tests.hpp>
#include <string>
#include <vector>

#include "common/attributes.hpp"
#include "common/run.hpp"

namespace factome::cli {

inline constexpr const char* sample_tests_file = "sample_tests.tsv";

/// One number for each sample, such as "factor1" of a set.
struct SampleScore {
  std::string owner;
  std::string name;
  Vector<double> values;
};

/// Scores of one kind, whose tests are adjusted together.
struct ScoreFamily {
  std::string source;
  std::vector<SampleScore> scores;
};

/// Tests every score against every attribute. Within a family, the best come first.
inline void write_sample_tests(Run& run, const SampleFacts& facts,
                               const std::vector<ScoreFamily>& families) {
  const Index attributes = std::ssize(facts.attributes);
  if (attributes == 0) return;
  io::TableWriter table(run.file(sample_tests_file));
  table.row("source", "of", "score", "column", "test", "samples", "statistic", "effect", "p", "q");
  for (const auto& [source, scores] : families) {
    std::vector<stats::ScoreTest> tests(scores.size() * attributes);
    Vector<double> p(std::ssize(tests));
    const std::vector<SampleScore>& listed = scores;
    parallel_for(std::ssize(scores), run.execution("Testing the samples"),
                 [&](Index score, Monitor&) {
                   for (Index test = score * attributes;
                        const NamedAttribute& attribute : facts.attributes) {
                     tests[test] = stats::test_score(listed[score].values, attribute);
                     p(test) = tests[test].p;
                     ++test;
                   }
                 });
    stop_if_interrupted();
    const Vector<double> q = stats::benjamini_hochberg(p);
    for (const Index test : descending_order(-p)) {
      const SampleScore& score = scores[test / attributes];
      const NamedAttribute& attribute = facts.attributes[test % attributes];
      table.row(source, score.owner, score.name, attribute.name, test_name(attribute.kind),
                tests[test].samples, tests[test].statistic, tests[test].effect, p(test), q(test));
    }
  }
  table.close();
}

}  // namespace factome::cli
