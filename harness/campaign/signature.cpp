#include "harness/campaign/signature.h"

#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "core/text.h"
#include "fuzz/syntax/vocabulary.h"
#include "harness/campaign/common_cause.h"
#include "harness/locate/stages.h"
#include "harness/reproduce/reduction.h"

namespace lockstep::harness {
namespace {

using core::Facet;
using core::Kind;

constexpr std::size_t kFeaturesInName = 3;
constexpr std::string_view kCompilerPackages =
    "_decomp _dynamo _export _functorch _higher_order_ops _inductor _meta_registrations _prims "
    "_refs _subclasses export fx onnx";

/// FNV-1a, which is the same everywhere.
std::uint32_t hash_of(std::string_view text) {
  std::uint32_t hash = 2166136261U;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 16777619U;
  return hash;
}

/// Which way a difference goes, where that tells causes apart.
std::string direction_of(const core::Divergence& divergence) {
  switch (divergence.mismatch.kind) {
    case Kind::kGradLost:
      return ":missing-grad";
    case Kind::kRequiresGrad:
      return ":requires-grad";
    case Kind::kAliasLost:
    case Kind::kIdentityLost:
      return ":lost";
    case Kind::kAliasGained:
    case Kind::kIdentityGained:
      return ":gained";
    case Kind::kAliasOffset:
      return ":offset";
    default:
      if (divergence.facet == Facet::kAutograd) return ":history";
      const bool is_of_gradient = divergence.path.find(".grad") != std::string::npos;
      return divergence.facet == Facet::kValue && is_of_gradient ? ":grad" : "";
  }
}

/// A trace names an installed file from its package on. Dynamo's `eval_frame` only stands between
/// the program and its own code.
bool is_of_compiler(const std::string& file) {
  constexpr std::string_view kTorch = "torch/";
  if (!file.ends_with(".py")) return false;  // the program, or generated code
  if (!file.starts_with(kTorch)) return file.find('/') != std::string::npos && file[0] != '/';
  const std::string inner = file.substr(kTorch.size());
  return fuzz::has_word(kCompilerPackages, inner.substr(0, inner.find_first_of("/."))) &&
         !inner.ends_with("/eval_frame.py");
}

/// Empty if the error comes from the program or from eager, as the consequence of a silent fault.
std::string site_of(const core::Divergence& divergence) {
  static const std::regex kFrame(R"re(  File "([^"]{1,300})", line \d+, in (\S{1,200}))re");
  std::string site;
  if (divergence.mismatch.kind != Kind::kErrorGained) return site;
  for (const std::string_view line : core::split_lines(divergence.trace)) {
    if (!line.starts_with(' ')) break;  // the message, which may quote other stacks
    std::match_results<std::string_view::const_iterator> frame;
    if (std::regex_match(line.begin(), line.end(), frame, kFrame) && is_of_compiler(frame[1]))
      site = frame.str(1) + ":" + frame.str(2);
  }
  return site;
}

/// Writes, indexing and arithmetic, by which a reduced program only makes a fault visible.
bool is_plumbing(const std::string& op) {
  return op.ends_with('_') || op.starts_with("operator.") || op.starts_with("torch._");
}

/// Many faults of the front end, which deals in writes and views, show at one and the same of
/// those. So only one operator beside them is evidence.
std::string front_end_node_of(const core::Result& result) {
  std::vector<std::string> ops = result.cause->group;
  if (result.cause->op) ops = {*result.cause->op};
  std::erase_if(ops, is_plumbing);
  if (ops.size() != 1 || result.severity != core::Severity::kSilent) return {};
  const Facet facet = result.divergences[0].facet;
  if (ops[0].starts_with("main__."))  // the constructor of the program's subclass, of any name
    return fmt::format("constructor {}", core::name_of(facet));
  const bool is_aten = ops[0].starts_with("aten.");
  const bool writes = ops[0].find("_.") != std::string::npos;
  return !is_aten || ((facet == Facet::kValue || facet == Facet::kDtype) && !writes) ? ops[0] : "";
}

std::string node_of(const core::Result& result, const std::string& stage) {
  if (std::string common = common_cause_of(result, stage); !common.empty()) return common;
  if (!result.cause) return {};
  if (is_front_end(stage)) return front_end_node_of(result);
  return result.cause->op.value_or(core::join(result.cause->group, " "));
}

}  // namespace

Signature signature_of(const core::Result& result, const std::string& stage) {
  const core::Divergence& first = result.divergences[0];
  return {.severity = *result.severity,
          .effect = first.mismatch.kind == Kind::kGradGained
                        ? "silent extra-gradient"
                        : symptom_of(result) + direction_of(first),
          .stage = stage,
          .features = fuzz::features_of(result.source),
          .site = site_of(first),
          .node = node_of(result, stage)};
}

LineSet line_set_of(const std::vector<std::string>& lines, const std::vector<std::string>& usual) {
  LineSet set;
  for (const std::string& line : lines) {
    if (!std::ranges::binary_search(usual, line)) set.push_back(hash_of(line));
  }
  std::ranges::sort(set);
  return set;
}

std::string name_for(const Signature& signature, Facet facet) {
  std::vector<std::string> words = {std::string(core::name_of(facet))};
  // One known operator names its cause whatever program met it first.
  const std::string op = signature.node.substr(0, signature.node.rfind(".default"));
  const bool is_one_operator = !op.empty() && signature.node.find(' ') == std::string::npos;
  const fuzz::Features marks = is_one_operator ? fuzz::Features{op} : signature.features;
  for (const std::string& feature : marks) {
    if (words.size() <= kFeaturesInName) words.push_back(feature.substr(feature.find('.') + 1));
  }
  const std::uint32_t hash = hash_of(signature.effect + signature.stage + core::join(marks, " "));
  std::string name = fmt::format("{}-{:06x}", core::join(words, "-"), hash >> 8);
  std::ranges::replace_if(name, [](char c) { return c == '_' || c == '.'; }, '-');
  return name;
}

}  // namespace lockstep::harness
