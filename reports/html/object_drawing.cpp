#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/text.h"
#include "reports/escape.h"
#include "reports/html/figures.h"

namespace lockstep::reports {
namespace {

// In pixels. Labels are set in a 12-pixel monospaced font.
constexpr int kRowHeight = 36;
constexpr int kBoxHeight = 24;
constexpr int kTop = 22;
constexpr int kPadding = 7;
constexpr int kGap = 44;
constexpr double kCharacterWidth = 7.3;
constexpr std::size_t kMostLabelBytes = 36;

enum Column { kPaths, kObjects, kStorages };
constexpr std::array<std::string_view, 3> kColumnNames = {"path", "object", "storage"};

/// Three columns of boxes. A box lies in the row of the first path that leads to it, so boxes never
/// overlap and sharing shows as arrows that meet.
class Drawing {
 public:
  struct Box {
    Column column;
    int row;
    std::string label;
    bool in_focus = false;
  };

  /// The box for `id` in a column, made if it is new.
  Box& box(Column column, int id, int row, std::string_view label) {
    Box& box =
        boxes_.try_emplace({column, id}, Box{column, row, visible_line(label)}).first->second;
    const auto size = static_cast<double>(core::shorten(box.label, kMostLabelBytes).size());
    widths_[column] =
        std::max(widths_[column], static_cast<int>(size * kCharacterWidth) + 2 * kPadding);
    return box;
  }

  void arrow(const Box& from, const Box& to, std::string note) {
    arrows_.try_emplace({from.column, from.row}, Arrow{&from, &to, std::move(note)});
  }

  [[nodiscard]] View view(int rows) const {
    std::vector<View> heads;
    int width = 0;
    for (const Column column : {kPaths, kObjects, kStorages}) {
      if (widths_[column] == 0) continue;
      heads.emplace_back().text("label", kColumnNames[column]).number("x", centre(column));
      width = left(column) + widths_[column] + 2;
    }
    std::vector<View> boxes;
    for (const auto& [key, box] : boxes_) boxes.push_back(box_view(box));
    std::vector<View> arrows;
    for (const auto& [key, arrow] : arrows_) arrows.push_back(arrow_view(arrow));
    View view;
    view.number("width", width)
        .number("height", kTop + rows * kRowHeight - kPadding)
        .list("heads", std::move(heads))
        .list("boxes", std::move(boxes))
        .list("arrows", std::move(arrows));
    return view;
  }

 private:
  struct Arrow {
    const Box* from;
    const Box* to;
    std::string note;
  };

  [[nodiscard]] int left(Column column) const {
    int x = 2;
    for (int before = 0; before < column; ++before) x += widths_[before] + kGap;
    return x;
  }
  [[nodiscard]] int centre(Column column) const { return left(column) + widths_[column] / 2; }
  static int middle(const Box& box) { return kTop + box.row * kRowHeight + kBoxHeight / 2; }

  [[nodiscard]] View box_view(const Box& box) const {
    View view;
    view.text("kind", kColumnNames[box.column])
        .text("label", core::shorten(box.label, kMostLabelBytes))
        .text("whole", box.label)
        .flag("focus", box.in_focus)
        .number("x", left(box.column))
        .number("y", middle(box) - kBoxHeight / 2)
        .number("width", widths_[box.column])
        .number("height", kBoxHeight)
        .number("centre", centre(box.column))
        .number("middle", middle(box));
    return view;
  }

  [[nodiscard]] View arrow_view(const Arrow& arrow) const {
    const int end = left(arrow.to->column) - 1;
    const int start = end + 1 - kGap;
    const int from = middle(*arrow.from);
    const int to = middle(*arrow.to);
    View view;
    view.text("curve", fmt::format("M{0} {1}C{2} {1} {3} {4} {5} {4}H{6}m-5 -4l5 4l-5 4", start,
                                   from, start + kGap / 2, start + kGap / 4, to, end - 6, end))
        .flag("focus", arrow.from->in_focus)
        .text("note", arrow.note)
        .number("x", start + 3)
        .number("y", from + (from == to ? -5 : 12));
    return view;
  }

  std::map<std::pair<Column, int>, Box> boxes_;
  std::map<std::pair<Column, int>, Arrow> arrows_;  // by the box that it leaves
  std::array<int, 3> widths_{};
};

}  // namespace

View object_drawing(const std::vector<core::Holding>& holdings, std::string_view focus) {
  Drawing drawing;
  std::map<int, std::size_t> storage_numbers;
  int row = 0;
  for (const core::Holding& holding : holdings) {
    Drawing::Box& path = drawing.box(kPaths, row, row, holding.path);
    // Immutable values all have the number 0, yet are not one object.
    const int id = holding.object > 0 ? holding.object : -row;
    Drawing::Box& object = drawing.box(kObjects, id, row, holding.type);
    path.in_focus = holding.path == focus;
    object.in_focus |= path.in_focus;
    drawing.arrow(path, object, "");
    if (holding.storage != 0) {
      const auto number =
          storage_numbers.emplace(holding.storage, storage_numbers.size() + 1).first;
      Drawing::Box& storage =
          drawing.box(kStorages, holding.storage, row, fmt::format("  #{}  ", number->second));
      storage.in_focus |= path.in_focus;
      drawing.arrow(object, storage,
                    holding.offset == 0 ? "" : fmt::format("{:+}", holding.offset));
    }
    ++row;
  }
  return drawing.view(row);
}

}  // namespace lockstep::reports
