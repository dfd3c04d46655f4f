#pragma once
#include <factome/io/samples.hpp>

/// A table of a peer's numbers, whose columns are found by name.
struct Reference {
  factome::io::SampleTable table;

  explicit Reference(const factome::io::Path& path) : table(factome::io::read_sample_table(path)) {}

  factome::Vector<double> operator[](const std::string& name) const { return table.numbers(name); }
};
