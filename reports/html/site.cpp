#include "reports/html/site.h"

#include <fmt/core.h>

#include <filesystem>

#include "core/files.h"
#include "reports/escape.h"

namespace lockstep::reports {
namespace {

constexpr std::string_view kPages = "pages/";
constexpr std::string_view kPageSuffix = ".result.html";  // tells our pages from a user's files

}  // namespace

std::string Site::address(std::string_view name, std::string_view qualifier) {
  return fmt::format("{}{}{}", kPages, file_stem(name, qualifier), kPageSuffix);
}

void Site::add_page(const std::string& address, std::string_view title, const View& result) {
  addresses_.insert(address);
  write(address, title, result_.render(result));
}

std::string Site::finish(std::string_view title, std::string_view template_file, const View& view) {
  for (const char* asset : {"report.css", "report.js"}) {
    core::write_file(folder_ + "/" + asset, template_text(asset));
  }
  write("index.html", title, Template(template_file).render(view));
  remove_stale_pages();
  return std::filesystem::path(folder_) / "index.html";
}

void Site::write(const std::string& address, std::string_view title, std::string_view body) {
  View page;
  page.text("title", title).text("body", body).text("up", address.starts_with(kPages) ? "../" : "");
  core::write_file(folder_ + "/" + address, layout_.render(page));
}

void Site::remove_stale_pages() const {
  namespace fs = std::filesystem;
  std::error_code ignored;
  for (const fs::directory_entry& entry :
       fs::directory_iterator(folder_ / fs::path(kPages), ignored)) {
    const std::string address = std::string(kPages) + entry.path().filename().string();
    if (address.ends_with(kPageSuffix) && !addresses_.contains(address)) fs::remove(entry, ignored);
  }
}

}  // namespace lockstep::reports
