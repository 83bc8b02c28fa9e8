#include "fuzz/generator/wrapper_source.h"

#include <fmt/core.h>

namespace lockstep::fuzz {
namespace {

using Second = WrapperDesign::Second;

/// What differs between designs, as Python text. The lists begin with a comma.
struct Details {
  std::string parameters;
  std::string stores;
  std::string inner_names = R"(["payload"])";
  std::string unflattened;
  std::string inherited;
};

Details details_of(const WrapperDesign& design) {
  Details details;
  const auto add_member = [&](std::string_view name, std::string_view unflattened) {
    details.parameters += fmt::format(", {}", name);
    details.stores += fmt::format("        self.{0} = {0}\n", name);
    details.unflattened += fmt::format(", {}", unflattened);
    if (name != "twin") details.inherited += fmt::format(", first.{}", name);
  };
  if (design.second == Second::kTwin) {
    add_member("twin", R"(parts["twin"])");
    details.inner_names = R"(["payload", "twin"])";
  } else if (design.second == Second::kOptional) {
    add_member("extra", R"(parts.get("extra"))");
    details.inner_names = R"(["payload"] if self.extra is None else ["payload", "extra"])";
  }
  if (design.has_metadata) add_member("meta", "meta");
  return details;
}

std::string dispatch_body(const WrapperDesign& design, const Details& details) {
  std::string text;
  if (!details.inherited.empty()) {
    text += "        first = [t for t in tree_leaves((args, kwargs)) if isinstance(t, cls)][0]\n";
  }
  const std::string_view unwrap =
      "        {0}_args, {0}_kwargs = tree_map_only(cls, lambda t: t.{0}, (args, kwargs or "
      "{{}}))\n";
  text += fmt::format(fmt::runtime(unwrap), "payload");
  if (design.second != Second::kTwin) {
    const std::string make =
        details.inherited.empty() ? "cls" : "lambda t: cls(t" + details.inherited + ")";
    return text + fmt::format(
                      "        out = tree_map_only(torch.Tensor, {}, func(*payload_args, "
                      "**payload_kwargs))\n",
                      make);
  }
  // A write to a plain tensor would happen twice, which no compiler could be asked to reproduce.
  return text + fmt::format(fmt::runtime(unwrap), "twin") +
         fmt::format(
             R"(        a, b = func(*payload_args, **payload_kwargs), func(*twin_args, **twin_kwargs)
        assert a is not b, "a plain tensor cannot hold a pair"
        out = cls(a, b{0}) if isinstance(a, torch.Tensor) else [cls(p, q{0}) for p, q in zip(a, b)]
)",
             details.inherited);
}

}  // namespace

std::string wrapper_source(const WrapperDesign& design) {
  const Details details = details_of(design);
  return fmt::format(R"(class {0}(torch.Tensor):
    __repr__ = object.__repr__
    def __new__(cls, payload{1}):
        return torch.Tensor._make_wrapper_subclass(cls, payload.shape, payload.stride(), payload.storage_offset(), dtype=payload.dtype, device=payload.device)
    def __init__(self, payload{1}):
        self.payload = payload
{2}    def __tensor_flatten__(self):
        return {3}, {4}
    @staticmethod
    def __tensor_unflatten__(parts, meta, size, stride):
        return {0}(parts["payload"]{5})
    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
{6}        return return_and_correct_aliasing(func, args, kwargs or {{}}, out)
)",
                     design.name, details.parameters, details.stores, details.inner_names,
                     design.has_metadata ? "self.meta" : "None", details.unflattened,
                     dispatch_body(design, details));
}

}  // namespace lockstep::fuzz
