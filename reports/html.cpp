#include "reports/html.h"

#include "core/files.h"
#include "reports/template.h"
#include "reports/wording.h"

namespace lockstep::reports {

void write_html(const core::SuiteResults& suite, const std::string& folder) {
  std::vector<View> rows;
  for (const core::Result& result : suite.results) {
    rows.emplace_back()
        .text("name", result.case_name)
        .text("target", label_of(result.target))
        .text("outcome", outcome_of(result))
        .text("headline", headline_of(result));
  }
  core::write_file(folder + "/index.html",
                   Template("run.html").render(View().list("rows", std::move(rows))));
}

}  // namespace lockstep::reports
