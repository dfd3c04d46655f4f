#pragma once
#include <algorithm>
#include <factome/core/check.hpp>
#include <factome/core/labelled_matrix.hpp>
#include <factome/core/pick.hpp>
#include <factome/genome/annotation.hpp>
#include <factome/genome/gene_index.hpp>
#include <factome/genome/name_index.hpp>
#include <factome/genome/names.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace factome::genome {

/// Names, and what to call their origin in a message.
struct Source {
  const Names& names;
  std::string origin;
};

/// @throws InvalidInput if most of the other file's samples are among these features.
inline void refuse_transposed(const Source& features, const Source& samples) {
  if (2 * absent_from(features.names, samples.names).size() < samples.names.size()) {
    Check{features.origin}.fail("has the samples of ", samples.origin,
                                " in its rows; transpose it");
  }
}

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
[[nodiscard]] LabelledMatrix<Scalar> aligned(LabelledMatrix<Scalar> matrix,
                                             const std::string& origin,
                                             const LabelledMatrix<Scalar>& layout,
                                             const std::string& layout_origin) {
  if (matrix.samples == layout.samples && matrix.features == layout.features) return matrix;
  if (matrix.samples != layout.samples && !absent_from(matrix.samples, layout.samples).empty()) {
    refuse_transposed({matrix.features, origin}, {layout.samples, layout_origin});
  }
  const Indices columns =
      align({matrix.samples, origin}, {layout.samples, layout_origin}, "sample");
  return pick(matrix, align({matrix.features, origin}, {layout.features, layout_origin}, "feature"),
              columns);
}

/// Adds to `features` what `annotation` says of them, found as by `GeneIndex`. A name that fits
/// rows of several positions places nothing.
/// @throws InvalidInput if no feature is found, or one id is annotated in two ways.
[[nodiscard]] inline Annotation annotate(Annotation features, const std::string& features_origin,
                                         const Annotation& annotation, const std::string& origin) {
  const Check check{origin};
  const bool same_rows = features.ids == annotation.ids;
  const GeneIndex index(same_rows ? Annotation{} : annotation);
  bool any = false;
  for (Index feature = 0; feature < std::ssize(features.ids); ++feature) {
    const Indices rows = same_rows ? Indices{feature} : index.rows(features, feature);
    if (rows.empty()) continue;
    const Index first = rows.front();
    const bool agree = std::all_of(rows.begin(), rows.end(), [&](Index row) {
      return annotation.loci[row] == annotation.loci[first] &&
             annotation.symbols[row] == annotation.symbols[first];
    });
    if (!agree && annotation.ids[first] == features.ids[feature]) {
      check.fail("id \"", features.ids[feature],
                 "\" occurs twice with different annotation; keep one of its rows");
    }
    if (!agree) continue;
    any = true;
    if (annotation.loci[first].placed()) features.loci[feature] = annotation.loci[first];
    if (!annotation.symbols[first].empty()) features.symbols[feature] = annotation.symbols[first];
  }
  if (!any) {
    check.fail("none of its ids (", examples(annotation.ids), ") is a feature of ", features_origin,
               " (", examples(features.ids), "); give the annotation of this platform");
  }
  return features;
}

/// The annotation of each of `features`, in their order; unplaced where there is none.
[[nodiscard]] inline Annotation annotate(const Source& features, const Annotation& annotation,
                                         const std::string& origin) {
  return annotate(unannotated(features.names), features.origin, annotation, origin);
}

}  // namespace factome::genome
