#pragma once

#include <set>
#include <string>
#include <string_view>

#include "reports/template.h"

namespace lockstep::reports {

/// The folder of one report: index.html, the style sheet and script, and a page per result.
class Site {
 public:
  explicit Site(std::string folder) : folder_(std::move(folder)) {}

  /// Where a page lies, seen from index.html. No `name` leads out of the folder.
  static std::string address(std::string_view name, std::string_view qualifier);

  void add_page(const std::string& address, std::string_view title, const View& result);

  /// Writes index.html, whose path it returns, and removes the pages of an earlier report.
  std::string finish(std::string_view title, std::string_view template_file, const View& view);

 private:
  void write(const std::string& address, std::string_view title, std::string_view body);
  void remove_stale_pages() const;

  std::string folder_;
  std::set<std::string> addresses_;
  Template layout_{"layout.html"};
  Template result_{"result.html"};
};

}  // namespace lockstep::reports
