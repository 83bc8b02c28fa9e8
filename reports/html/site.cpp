#include "reports/html/site.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "reports/escape.h"
#include "reports/html.h"

namespace lockstep::reports {
namespace {

namespace fs = std::filesystem;
using core::Output;

constexpr std::string_view kPages = "pages/";
constexpr std::string_view kPageSuffix = ".result.html";
constexpr auto kAssets = {"report.css", "report.js"};

/// The addresses in a folder that `Site::address` could have given.
std::vector<std::string> pages_in(const std::string& folder) {
  constexpr std::size_t kHashDigits = 12;
  std::vector<std::string> addresses;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder / fs::path(kPages), ignored)) {
    const std::string name = entry.path().filename();
    if (!name.ends_with(kPageSuffix) || name.size() < kPageSuffix.size() + kHashDigits) continue;
    const auto end = name.end() - std::ssize(kPageSuffix);
    if (std::all_of(end - kHashDigits, end, [](unsigned char c) { return std::isxdigit(c) != 0; }))
      addresses.push_back(std::string(kPages) + name);
  }
  return addresses;
}

}  // namespace

std::vector<Output> html_outputs(const std::string& folder) {
  std::vector<Output> outputs = {{folder + "/index.html", Output::Kind::kPage}};
  for (const char* asset : kAssets)
    outputs.push_back({folder + "/" + asset, Output::Kind::kPageAsset});
  for (const std::string& address : pages_in(folder))
    outputs.push_back({fs::path(folder) / address, Output::Kind::kPage});
  return outputs;
}

std::string Site::address(std::string_view name, std::string_view qualifier) {
  return fmt::format("{}{}{}", kPages, file_stem(name, qualifier), kPageSuffix);
}

void Site::add_page(const std::string& address, std::string_view title, const View& result) {
  addresses_.insert(address);
  write(address, title, result_.render(result));
}

std::string Site::finish(std::string_view title, std::string_view template_file, const View& view) {
  for (const char* asset : kAssets) {
    Output{folder_ + "/" + asset, Output::Kind::kPageAsset}.write(template_text(asset));
  }
  write("index.html", title, Template(template_file).render(view));
  remove_stale_pages();
  return std::filesystem::path(folder_) / "index.html";
}

void Site::write(const std::string& address, std::string_view title, std::string_view body) {
  View page;
  page.text("title", title).text("body", body).text("up", address.starts_with(kPages) ? "../" : "");
  Output{folder_ + "/" + address, Output::Kind::kPage}.write(layout_.render(page));
}

void Site::remove_stale_pages() const {
  for (const std::string& address : pages_in(folder_)) {
    if (!addresses_.contains(address))
      Output{folder_ + "/" + address, Output::Kind::kPage}.remove_unless_edited();
  }
}

}  // namespace lockstep::reports
