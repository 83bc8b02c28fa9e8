#pragma once

#include <string>

#include "reports/campaign.h"

namespace lockstep::reports {

/// A bug report in Markdown, laid out as PyTorch's torch.compile template asks, for a person to
/// check and file.
std::string to_draft(const Finding& finding);

/// The same for a divergence in a suite, whose stage and releases are not known.
std::string to_draft(const core::Result& result);

}  // namespace lockstep::reports
