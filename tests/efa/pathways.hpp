#pragma once
#include <factome/efa/calls.hpp>
#include <factome/genome/gene_set.hpp>
#include <factome/io.hpp>

using namespace factome;

inline efa::Calls<double> read_published_calls(const io::Path& folder, const std::string& suffix) {
  const auto read = [&](const char* state) {
    return io::read_matrix(folder / (state + suffix)).values;
  };
  return efa::soft_calls(read("loss"), read("normal"), read("gain"));
}

/// The expression of Pollack's breast tumours, and 250 Gene Ontology sets as its rows.
struct Pathways {
  io::MatrixFile<> expression;
  std::vector<genome::GeneSet> sets;
  std::vector<Indices> rows;

  explicit Pathways(const io::Path& data)
      : expression(io::read_matrix(data / "pollack2002/expression.tsv.gz")),
        sets(io::read_gmt(data / "calls-pollack2002/go250.gmt")) {
    for (const auto& match : genome::match_sets(sets, expression.described()))
      rows.push_back(match.rows);
  }
};
