#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/text.h"
#include "reports/html/figures.h"
#include "reports/wording.h"

namespace lockstep::reports {
namespace {

/// Short, unless that would hide how `value` differs from `other`.
std::string element_text(double value, double other) {
  if (std::isnan(value)) return "nan";
  const std::string brief = fmt::format("{:.5g}", value);
  const bool hides = value != other && brief == fmt::format("{:.5g}", other);
  return hides ? fmt::format("{}", value) : brief;
}

std::string index_text(const std::vector<std::int64_t>& index) {
  std::vector<std::string> parts;
  for (const std::int64_t part : index) parts.push_back(std::to_string(part));
  return "[" + core::join(parts, ", ") + "]";
}

/// The window of elements, bounded by what the result really holds: it may come from a file.
class Window {
 public:
  explicit Window(const core::ValueDifference& values)
      : values_(values),
        size_(std::min({values.baseline.size(), values.target.size(), values.differs.size()})),
        columns_(std::min<std::size_t>(values.columns, size_)) {
    for (std::size_t i = 0; i < size_; ++i) {
      if (values.differs[i] && std::isfinite(error(i))) largest_ = std::max(largest_, error(i));
    }
  }

  [[nodiscard]] std::size_t rows() const { return columns_ == 0 ? 0 : size_ / columns_; }

  [[nodiscard]] View table(std::string_view side, std::vector<View> rows) const {
    std::vector<View> heads(columns_);
    for (std::size_t column = 0; column < columns_; ++column) {
      heads[column].number("index", values_.first_column + column);
    }
    View view;
    view.text("side", side).list("heads", std::move(heads)).list("rows", std::move(rows));
    return view;
  }

  [[nodiscard]] View row(std::size_t row, bool is_target, std::string_view name) const {
    std::vector<View> cells;
    for (std::size_t i = row * columns_; i < (row + 1) * columns_; ++i) {
      const double own = is_target ? values_.target[i] : values_.baseline[i];
      const double other = is_target ? values_.baseline[i] : values_.target[i];
      const bool differs = values_.differs[i];
      cells.emplace_back()
          .text("element", element_text(own, differs ? other : own))
          .text("style", !differs    ? ""
                         : is_target ? fmt::format("heat{}", shade(error(i) / largest_))
                                     : "expected");
    }
    View view;
    view.text("index", name).list("cells", std::move(cells));
    return view;
  }

  [[nodiscard]] View side(bool is_target) const {
    std::vector<View> views;
    for (std::size_t i = 0; i < rows(); ++i) views.push_back(row(i, is_target, row_name(i)));
    return table(is_target ? "Target" : "Baseline", std::move(views));
  }

 private:
  [[nodiscard]] double error(std::size_t i) const {
    return std::abs(values_.target[i] - values_.baseline[i]);
  }

  /// A row's index in every dimension but the last.
  [[nodiscard]] std::string row_name(std::size_t row) const {
    std::uint64_t rest = values_.first_row + row;
    std::vector<std::string> parts(std::max<std::size_t>(values_.shape.size(), 1) - 1);
    for (std::size_t dimension = parts.size(); dimension-- > 0;) {
      const std::uint64_t size = std::max<std::int64_t>(values_.shape[dimension], 1);
      parts[dimension] = std::to_string(rest % size);
      rest /= size;
    }
    return core::join(parts, ",");
  }

  const core::ValueDifference& values_;
  std::size_t size_;
  std::size_t columns_;
  double largest_ = std::numeric_limits<double>::min();
};

}  // namespace

int shade(double share) { return share < 1 ? 1 + static_cast<int>(std::max(share, 0.0) * 5) : 5; }

View heat_map(const core::ValueDifference& values) {
  const Window window(values);
  std::vector<View> tables;
  if (window.rows() == 1) {
    tables = {window.table("", {window.row(0, false, "Baseline"), window.row(0, true, "Target")})};
  } else if (window.rows() > 1) {
    tables = {window.side(false), window.side(true)};
  }
  std::size_t elements = 1;
  for (const std::int64_t size : values.shape) elements *= size;
  View view;
  view.list("tables", std::move(tables))
      .text("differing", grouped(values.count))
      .text("elements", grouped(static_cast<std::int64_t>(elements)))
      .text("shape", index_text(values.shape))
      .text("first", index_text(values.first_index))
      .text("largest", fmt::format("{:.4g}", values.largest_error))
      .flag("is_window", elements > values.target.size());
  return view;
}

}  // namespace lockstep::reports
