#pragma once
#include <algorithm>
#include <factome/core/check.hpp>
#include <factome/core/labelled_matrix.hpp>
#include <factome/genome/annotation.hpp>
#include <factome/genome/names.hpp>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace factome::genome {

/// Finds the rows that bear a name.
class NameIndex {
 public:
  explicit NameIndex(const Names& names) {
    rows_.reserve(names.size());
    for (Index row = 0; row < std::ssize(names); ++row) {
      if (!names[row].empty()) rows_[names[row]].push_back(row);
    }
  }

  [[nodiscard]] const Indices& rows(const std::string& name) const {
    const auto found = rows_.find(name);
    return found == rows_.end() ? none_ : found->second;
  }

 private:
  std::unordered_map<std::string, Indices> rows_;
  Indices none_;
};

/// Those of `sought` that are not among `names`.
[[nodiscard]] inline Names absent_from(const Names& names, const Names& sought) {
  const NameIndex index(names);
  Names absent;
  for (const std::string& name : sought) {
    if (index.rows(name).empty()) absent.push_back(name);
  }
  return absent;
}

/// Names, and what to call their origin in a message.
struct Source {
  const Names& names;
  std::string origin;
};

/// For each name of `wanted`, its place in `given`, which must hold the same names in any order.
/// @param kind "sample" or "feature", for messages.
[[nodiscard]] inline Indices align(const Source& given, const Source& wanted,
                                   std::string_view kind) {
  if (given.names == wanted.names) return all_indices(std::ssize(given.names));
  const auto places_in = [&](const Source& searched, const Source& sought) {
    const Check check{searched.origin};
    const NameIndex index(searched.names);
    Indices places;
    Names absent;
    for (const std::string& name : sought.names) {
      const Indices& rows = index.rows(name);
      if (rows.size() > 1) {
        check.fail(kind, " \"", name, "\" occurs ", rows.size(), " times and ", sought.origin,
                   " lists its ", kind, "s differently, so they cannot be paired;",
                   " make the ids unique, or use one order in both files");
      }
      if (rows.empty()) {
        absent.push_back(name);
      } else {
        places.push_back(rows.front());
      }
    }
    if (!absent.empty()) {
      check.fail("lacks ", absent.size(), " of the ", sought.names.size(), " ", kind, "s of ",
                 sought.origin, " (", examples(absent), "); its own are ", examples(searched.names),
                 "; give the same ", kind, "s in both files");
    }
    return places;
  };
  Indices places = places_in(given, wanted);
  places_in(wanted, given);
  return places;
}

/// The values of `matrix`, with features and samples in the order of `layout`.
/// @throws InvalidInput unless both have the same features and the same samples.
template <std::floating_point Scalar>
[[nodiscard]] LabelledMatrix<Scalar> aligned(const LabelledMatrix<Scalar>& matrix,
                                             const std::string& origin,
                                             const LabelledMatrix<Scalar>& layout,
                                             const std::string& layout_origin) {
  if (matrix.features == layout.samples && matrix.features != layout.features) {
    Check{origin}.fail("has the samples of ", layout_origin, " in its rows; transpose it");
  }
  const Indices columns =
      align({matrix.samples, origin}, {layout.samples, layout_origin}, "sample");
  return pick(matrix, align({matrix.features, origin}, {layout.features, layout_origin}, "feature"),
              columns);
}

/// The annotation of each of `features`, in their order; unplaced where there is none.
/// @throws InvalidInput if none is annotated, or one is annotated in two ways.
[[nodiscard]] inline Annotation annotate(const Source& features, const Annotation& annotation,
                                         const std::string& origin) {
  if (features.names == annotation.ids) return annotation;
  const Check check{origin};
  const NameIndex index(annotation.ids);
  const std::size_t count = features.names.size();
  Annotation matched{features.names, std::vector<Locus>(count), Names(count)};
  bool any = false;
  for (std::size_t feature = 0; feature < count; ++feature) {
    const Indices& rows = index.rows(features.names[feature]);
    if (rows.empty()) continue;
    any = true;
    matched.loci[feature] = annotation.loci[rows.front()];
    matched.symbols[feature] = annotation.symbols[rows.front()];
    for (const Index row : rows) {
      if (annotation.loci[row] != matched.loci[feature] ||
          annotation.symbols[row] != matched.symbols[feature]) {
        check.fail("id \"", features.names[feature],
                   "\" occurs twice with different annotation; keep one of its rows");
      }
    }
  }
  if (!any) {
    check.fail("none of its ids (", examples(annotation.ids), ") is a feature of ", features.origin,
               " (", examples(features.names), "); give the annotation of this platform");
  }
  return matched;
}

}  // namespace factome::genome
