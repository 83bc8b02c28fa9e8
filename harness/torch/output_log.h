#pragma once

#include <string_view>

namespace lockstep::harness {

/// Keeps what a process printed before it died or was stopped. That may hold secrets, so it goes
/// into no result, but into one file in the temporary folder that only the user can read. The first
/// call names the file on standard error. Safe to call from several threads.
void log_output(std::string_view heading, std::string_view output);

}  // namespace lockstep::harness
