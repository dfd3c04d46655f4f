#include "report/commands/colouring.hpp"

#include <algorithm>
#include <cmath>

namespace factome::cli::report {

namespace {

const NamedAttribute* closest_attribute(const SampleFacts& facts, const Numbers& scores) {
  Numbers evidence;
  for (const NamedAttribute& attribute : facts.attributes) {
    const bool drawable = attribute.kind != stats::Attribute::Kind::survival;
    evidence.push_back(
        drawable
            ? -stats::test_score(Vector<double>::Map(scores.data(), std::ssize(scores)), attribute)
                   .p
            : missing_value<>);
  }
  const Indices best = largest(evidence, 1);
  return best.empty() ? nullptr : &facts.attributes[best.front()];
}

/// The commonest groups get the colours; other samples keep class -1.
void colour_groups(const NamedAttribute& attribute, Colouring& colouring) {
  Numbers sizes(attribute.levels.size());
  for (const double group : attribute.values) {
    if (!std::isnan(group)) sizes[static_cast<std::size_t>(group)] += 1;
  }
  Indices shown = largest(sizes, colours::groups.size());
  std::sort(shown.begin(), shown.end());
  for (const Index group : shown) {
    for (Index sample = 0; sample < attribute.values.size(); ++sample) {
      if (attribute.values(sample) == static_cast<double>(group))
        colouring.classes[sample] = std::ssize(colouring.styles);
    }
    colouring.styles.push_back(group_style(colouring.styles.size(), attribute.levels[group]));
  }
}

void colour_quarters(const NamedAttribute& attribute, Colouring& colouring) {
  Numbers known = numbers(attribute.values);
  std::erase_if(known, [](double value) { return std::isnan(value); });
  double below = -infinity;
  for (Index quarter = 0; const std::string_view colour : colours::quarters) {
    const double limit = quantile_in_place(known, static_cast<double>(quarter + 1) / 4);
    for (Index sample = 0; sample < attribute.values.size(); ++sample) {
      if (attribute.values(sample) > below && attribute.values(sample) <= limit)
        colouring.classes[sample] = quarter;
    }
    colouring.styles.push_back(
        {colour, "up to " + rounded(limit, 3), static_cast<Shape>(quarter++)});
    below = limit;
  }
}

}  // namespace

void Colouring::draw(Plot& plot, const Series& samples) const {
  for (Index own = -1; own < std::ssize(styles); ++own) {
    const Style rest = column.empty() ? Style{} : Style{colours::grey, "other or unknown"};
    plot.points(samples, own < 0 ? rest : styles[own],
                [&](std::size_t sample) { return classes[sample] == own; });
  }
}

Colouring colour_samples(const SampleFacts& facts, const Numbers& scores) {
  Colouring colouring{"", {}, Indices(scores.size(), -1)};
  const NamedAttribute* attribute =
      facts.colour ? &*facts.colour : closest_attribute(facts, scores);
  if (attribute == nullptr) return colouring;
  colouring.column = attribute->name;
  if (attribute->kind == stats::Attribute::Kind::groups) {
    colour_groups(*attribute, colouring);
  } else {
    colour_quarters(*attribute, colouring);
  }
  return colouring;
}

}  // namespace factome::cli::report
