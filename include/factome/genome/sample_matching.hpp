#pragma once
#include <algorithm>
#include <factome/core/check.hpp>
#include <factome/core/pick.hpp>
#include <factome/genome/matching.hpp>
#include <factome/genome/names.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace factome::genome {
namespace detail {

/// A TCGA barcode starts with the patient; a dash and two digits add the kind of tissue.
inline constexpr std::size_t patient_length = 12;
inline constexpr std::size_t tissue_length = 15;

inline bool is_barcode(std::string_view key) {
  return key.size() >= tissue_length && key.starts_with("tcga-") && key[7] == '-' &&
         key[patient_length] == '-' && is_digits(key.substr(patient_length + 1, 2));
}

/// What is left of a name after any change of letter case and R's `make.names`. Of a barcode only
/// patient and tissue count: the rest differs between the DNA and the RNA of one tumour.
inline std::string sample_key(std::string_view name) {
  std::string key = lower_case(name);
  std::replace_if(
      key.begin(), key.end(), [](char byte) { return byte == '.' || byte == '_' || byte == ' '; },
      '-');
  if (key.starts_with('x') && is_digits(key.substr(1, 1))) key.erase(0, 1);
  if (is_barcode(key)) key.resize(tissue_length);
  return key;
}

/// Blank for names that `exact` has, so that those take no part in looser matching.
inline Names leftover_keys(const Names& names, const NameIndex& exact) {
  Names keys;
  for (const std::string& name : names)
    keys.push_back(exact.rows(name).empty() ? sample_key(name) : "");
  return keys;
}

/// The place of the only one of `rows`, or -1 for none.
inline Index only(const Indices& rows, const Source& source) {
  if (rows.size() > 1) {
    Check{source.origin}.fail(examples(factome::pick(source.names, rows)),
                              " name the same sample, so it cannot be paired; keep one of them, or "
                              "give the one to use the other file's exact name");
  }
  return rows.empty() ? -1 : rows.front();
}

}  // namespace detail

/// Whether the name is a TCGA barcode of normal tissue or blood.
[[nodiscard]] inline bool is_tcga_normal(std::string_view name) {
  const std::string key = detail::sample_key(name);
  return detail::is_barcode(key) && key[detail::patient_length + 1] == '1';
}

/// For each sample of `wanted`, its place in another assay, or -1. Exact names pair first; the rest
/// pair in any letter case and punctuation, and TCGA barcodes by patient and tissue.
/// @throws InvalidInput if a sample has two possible partners.
[[nodiscard]] inline Indices pair_samples(const Source& given, const Source& wanted) {
  const NameIndex exact(given.names);
  const Names keys = detail::leftover_keys(wanted.names, exact);
  const NameIndex rivals(keys);
  const NameIndex loose(detail::leftover_keys(given.names, NameIndex(wanted.names)));
  Indices places;
  for (std::size_t sample = 0; const std::string& key : keys) {
    const std::string& name = wanted.names[sample++];
    places.push_back(detail::only(key.empty() ? exact.rows(name) : loose.rows(key), given));
    if (places.back() >= 0) detail::only(rivals.rows(key), wanted);
  }
  return places;
}

/// For each sample its row in a table of attributes, or -1. Names match as in `pair_samples`, but
/// samples may share a row, and a TCGA sample without one takes its patient's.
[[nodiscard]] inline Indices look_up_samples(const Source& table, const Names& samples) {
  const NameIndex exact(table.names);
  const NameIndex loose(detail::leftover_keys(table.names, NameIndex()));
  Indices places;
  for (const std::string& name : samples) {
    const std::string key = detail::sample_key(name);
    const Indices* rows = &exact.rows(name);
    if (rows->empty()) rows = &loose.rows(key);
    if (rows->empty() && detail::is_barcode(key))
      rows = &loose.rows(key.substr(0, detail::patient_length));
    places.push_back(detail::only(*rows, table));
  }
  return places;
}

}  // namespace factome::genome
