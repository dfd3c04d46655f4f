#pragma once
#include <algorithm>
#include <factome/genome/sample_matching.hpp>
#include <factome/io/samples.hpp>
#include <factome/stats/score_tests.hpp>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/inputs.hpp"
#include "common/run.hpp"

// The columns of --samples, as groups, numbers and survival.

namespace factome::cli {

struct SampleFiles {
  std::string samples;
  Names survival;  ///< The columns of time and event, or none.
  Names adjust;
  std::string colour;
};

/// Returns --samples.
inline CLI::Option* add_sample_arguments(CLI::App& command, SampleFiles& files) {
  auto* samples = add_input(command, "--samples", files.samples,
                            "Sample attributes, against which the scores are tested");
  command.add_option("--survival", files.survival, "Its columns of time and event")
      ->delimiter(',')
      ->expected(2)
      ->type_name("TIME,EVENT")
      ->default_str("")
      ->needs(samples);
  return samples;
}

inline void add_adjust_argument(CLI::App& command, SampleFiles& files) {
  command
      .add_option("--adjust", files.adjust,
                  "Columns of --samples to allow for in the tests of expression")
      ->delimiter(',')
      ->type_name("COLUMN")
      ->default_str("")
      ->needs("--samples");
}

inline void add_colour_argument(CLI::App& command, SampleFiles& files) {
  command
      .add_option(
          "--colour-by", files.colour,
          "The column of --samples that colours the report's samples; by default the one that "
          "follows the first factor best")
      ->type_name("COLUMN")
      ->needs("--samples")
      ->group(running_group);
}

/// The table with a row for each of `samples`, in their order; NA for those that it lacks.
inline io::SampleTable read_rows_of(Run& run, const std::string& path, const Names& samples) {
  io::SampleTable table = run.read_once().sample_table(path);
  rename_samples(run, "samples", path, table.columns.front());
  Indices rows = genome::look_up_samples({table.ids(), path}, samples);
  Names absent;
  for (std::size_t sample = 0; sample < rows.size(); ++sample) {
    if (rows[sample] >= 0) continue;
    absent.push_back(samples[sample]);
    rows[sample] = table.size();
  }
  if (absent.size() == samples.size()) {
    Check{path}.fail("has none of the samples of the data (", genome::examples(samples), "), but ",
                     genome::examples(table.ids()), "; use the same names in both files");
  }
  if (!absent.empty())
    run.warn(text(path, " lacks ", absent.size(), " of the ", samples.size(), " samples (",
                  genome::examples(absent), ')'));
  run.summary("matched")["sample_table"] = {{"rows", table.size()},
                                            {"samples_without_a_row", absent}};
  for (Names& column : table.columns) column.emplace_back("NA");
  table.lines.push_back(table.header_line);
  table = io::keep_rows(std::move(table), rows);
  table.columns.front() = samples;
  return table;
}

struct NamedAttribute : stats::Attribute {
  std::string name;
  Names levels;  ///< Of groups, which count from 0.
};

/// Numbers if every cell is one and they take over two values; else groups, in any letter case.
inline NamedAttribute attribute_of(const std::string& name, const Names& cells,
                                   bool as_groups = false) {
  NamedAttribute attribute{{stats::Attribute::Kind::numbers,
                            Vector<double>::Constant(std::ssize(cells), missing_value<>)},
                           name,
                           {}};
  std::map<std::string, std::string> levels;
  bool numeric = !as_groups;
  for (Index sample = 0; sample < std::ssize(cells); ++sample) {
    const std::string& cell = cells[sample];
    if (io::is_missing(cell)) continue;
    levels.try_emplace(lower_case(cell), cell);
    attribute.values(sample) =
        io::parse_number(cell).value_or(io::parse_number(cell, ',').value_or(infinity));
    numeric = numeric && std::isfinite(attribute.values(sample));
  }
  if (numeric && levels.size() > 2) return attribute;
  attribute.kind = stats::Attribute::Kind::groups;
  for (const auto& level : levels) attribute.levels.push_back(level.second);
  for (Index sample = 0; sample < std::ssize(cells); ++sample) {
    if (!io::is_missing(cells[sample]))
      attribute.values(sample) = static_cast<double>(
          std::distance(levels.begin(), levels.find(lower_case(cells[sample]))));
  }
  return attribute;
}

inline NamedAttribute survival_of(const io::SampleTable& table, const std::string& time,
                                  const std::string& event) {
  const Names& times = table.column(time);
  const Names& events = table.column(event);
  const Vector<double> unknown = Vector<double>::Constant(table.size(), missing_value<>);
  NamedAttribute survival{
      {stats::Attribute::Kind::survival, unknown, unknown}, text(time, ',', event), {}};
  for (Index row = 0; row < table.size(); ++row) {
    if (io::is_missing(times[row]) || io::is_missing(events[row])) continue;
    survival.values(row) =
        io::parse_number(times[row]).value_or(io::parse_number(times[row], ',').value_or(-1));
    if (!(survival.values(row) >= 0))
      table.fail_at(row, "column \"", time, "\" holds \"", times[row],
                    "\"; give times of 0 or more, and NA for unknown");
    const std::string word =
        events[row].substr(0, events[row].find(':'));  // cBioPortal writes 1:DECEASED.
    const bool died = is_one_of(word, {"1", "1.0", "true", "yes", "dead", "deceased", "event"});
    if (!died && !is_one_of(word, {"0", "0.0", "false", "no", "alive", "living", "censored"})) {
      table.fail_at(row, "column \"", event, "\" holds \"", events[row],
                    "\"; write 1 for an event and 0 for censoring");
    }
    survival.events(row) = died ? 1 : 0;
  }
  table.check_numbers(time, survival.values);
  return survival;
}

/// What is known of the samples; all empty without --samples.
struct SampleFacts {
  io::SampleTable table;
  std::vector<NamedAttribute> attributes;     ///< The columns that can be tested.
  std::optional<NamedAttribute> colour = {};  ///< The column of --colour-by.
};

inline SampleFacts read_sample_facts(Run& run, const SampleFiles& files, const Names& samples) {
  if (files.samples.empty()) return {};
  SampleFacts facts{read_rows_of(run, files.samples, samples), {}};
  const io::SampleTable& table = facts.table;
  if (!files.survival.empty())
    facts.attributes.push_back(survival_of(table, files.survival[0], files.survival[1]));
  if (!files.colour.empty()) facts.colour = attribute_of(files.colour, table.column(files.colour));
  Names untested;
  for (Index column = 1; column < std::ssize(table.header); ++column) {
    if (!files.survival.empty() &&
        (table.find(files.survival[0]) == column || table.find(files.survival[1]) == column))
      continue;
    NamedAttribute attribute = attribute_of(table.header[column], table.columns[column]);
    const Index levels = std::ssize(attribute.levels);
    if (levels == 0) table.check_numbers(attribute.name, attribute.values);
    // Free text and ids have nearly as many levels as samples.
    if (attribute.kind == stats::Attribute::Kind::groups &&
        (levels < 2 || levels > 20 || 2 * levels > attribute.values.array().isFinite().count())) {
      untested.push_back(attribute.name);
    } else {
      facts.attributes.push_back(std::move(attribute));
    }
  }
  run.summary("dropped")["untested_sample_columns"] = untested;
  return facts;
}

/// A few whole numbers may be batches. As groups they also cover any trend along the numbers.
inline bool may_be_labels(const Vector<double>& values) {
  if (!(values.array() == values.array().round()).all()) return false;
  const Index levels = std::ssize(std::set<double>(values.begin(), values.end()));
  return levels <= 20 && 4 * levels <= values.size();
}

/// The columns of --adjust for the chosen samples: numbers as they are, and groups as indicators.
inline Matrix<double> adjustment(const SampleFacts& facts, const Names& columns,
                                 const Indices& samples) {
  std::vector<double> values;
  for (const std::string& name : columns) {
    const Names cells = pick(facts.table.column(name), samples);
    const NamedAttribute attribute =
        attribute_of(name, cells, may_be_labels(attribute_of(name, cells).values));
    for (Index place = 0; place < attribute.values.size(); ++place) {
      if (!std::isnan(attribute.values(place))) continue;
      facts.table.fail_at(samples[place], "sample \"", facts.table.ids()[samples[place]],
                          "\" has no value in column \"", name,
                          "\"; give one, leave the sample out, or do not adjust for it");
    }
    if (attribute.levels.empty())
      values.insert(values.end(), attribute.values.begin(), attribute.values.end());
    for (std::size_t level = 1; level < attribute.levels.size(); ++level) {
      for (const double group : attribute.values)
        values.push_back(group == static_cast<double>(level) ? 1 : 0);
    }
  }
  return Matrix<double>::Map(values.data(), std::ssize(samples),
                             std::ssize(values) / std::ssize(samples));
}

}  // namespace factome::cli
