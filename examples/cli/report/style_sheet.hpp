#pragma once
#include <string_view>

namespace factome::cli::report {

/// Wide figures scroll in a narrow window, since their labels would shrink beyond reading.
inline constexpr std::string_view style_sheet = R"css(
body { font: 16px/1.5 Helvetica, Arial, sans-serif; color: #222; background: #fff;
  max-width: 58rem; margin: 0 auto; padding: 1rem 1rem 3rem; overflow-wrap: anywhere }
h1 { font-size: 1.7rem; line-height: 1.2; margin: 0 0 .8rem }
h2 { font-size: 1.25rem; margin: 2.2rem 0 .6rem; border-bottom: 1px solid #ccc }
h3 { font-size: 1rem; margin: 1.2rem 0 .3rem }
code { white-space: nowrap; font-size: .92em }
a { color: #005a94 }
#finding { font-size: 1.12rem }
#warnings { border-left: 4px solid #e69f00; background: #fdf6e7; padding: .6rem 1rem }
#warnings h2 { font-size: 1rem; margin: 0; border: 0 }
#warnings ul { margin: .2rem 0; padding-left: 1.2rem; font-size: .92rem }
.note, figcaption { font-size: .9rem; color: #444 }
figure { margin: 1.2rem 0 2rem }
figcaption { margin-top: .4rem }
svg { display: block; width: 100% }
.halves { display: flex; flex-wrap: wrap; gap: .6rem 2%; align-items: flex-start;
  justify-content: center }
.halves svg { width: 49% }
.wide, .table { overflow-x: auto }
table { border-collapse: collapse; font-size: .8rem; white-space: nowrap;
  font-variant-numeric: tabular-nums }
th, td { padding: .1rem .9rem .1rem 0; text-align: left; border-bottom: 1px solid #e6e6e6 }
dl { display: grid; grid-template-columns: fit-content(40%) 1fr; gap: .1rem 1rem; margin: 0;
  font-size: .85rem }
dt { color: #555 }
dd { margin: 0 }
@media screen and (max-width: 40rem) {
  .halves svg { width: 100%; max-width: 30rem }
  .wide svg { min-width: 42rem }
  .wide + figcaption::before { content: "Scroll sideways for the whole figure."; display: block;
    font-style: italic }
}
@media print {
  body { font-size: 10pt; max-width: none; padding: 0 }
  #finding { font-size: 11pt }
  .note, figcaption, #warnings ul { font-size: 9pt }
  figure, svg, .file { break-inside: avoid }
  h2, h3 { break-after: avoid }
  table, dl { font-size: 7pt }
  th { white-space: normal }
}
)css";

}  // namespace factome::cli::report
