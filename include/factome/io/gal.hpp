#pragma once
#include <factome/io/scan.hpp>
#include <factome/io/spot_table.hpp>

namespace factome::io {
namespace detail {

/// The columns that GenePix's array lists and results share.
class GenePixLayout {
 public:
  explicit GenePixLayout(const SpotTable& table) : table_(table) {}

  void add_spot(Layout& layout) const {
    layout.add(
        {table_.whole_number(block_), table_.whole_number(row_), table_.whole_number(column_)},
        table_.cell(id_), table_.cell(name_));
  }

 private:
  const SpotTable& table_;
  Index block_ = table_.column({"Block"});
  Index row_ = table_.column({"Row"});
  Index column_ = table_.column({"Column"});
  std::optional<Index> id_ = table_.find({"ID"});
  std::optional<Index> name_ = table_.find({"Name"});
};

}  // namespace detail

/// Reads a GenePix array list (.gal): the id and name of what is printed at each position.
[[nodiscard]] inline Layout read_gal(const Path& path) {
  SpotTable table(path, "GAL", {"block", "row", "column"});
  const detail::GenePixLayout spots(table);
  Layout layout{table.name()};
  while (table.next()) spots.add_spot(layout);
  return layout;
}

}  // namespace factome::io
