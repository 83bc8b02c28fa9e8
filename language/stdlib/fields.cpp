#include "language/stdlib/fields.h"

#include <algorithm>

#include "language/builtins/helpers.h"

namespace lockstep::language {

Values bind_fields(Run& run, const Values& names, std::size_t positional, const Args& args) {
  if (args.size() > positional) {
    raise(Error::kTypeError, "too many positional arguments");
  }
  run.charge_items(names.size() * (args.keywords.size() + 1));
  Values values(names.size());
  std::copy(args.positional.begin(), args.positional.end(), values.begin());
  for (const Keyword& keyword : args.keywords) {
    const auto name = std::find_if(names.begin() + args.size(), names.end(), [&](Value candidate) {
      return text_of(candidate) == keyword.name->text();
    });
    if (name == names.end()) {
      raise(Error::kTypeError, "an unexpected or repeated argument " + keyword.name->text());
    }
    values[name - names.begin()] = keyword.value;
  }
  return values;
}

Value represent_fields(Run& run, const std::string& title, const Items& fields) {
  std::string inside;
  for (const auto& [name, value] : fields) {
    inside += (inside.empty() ? "" : ", ") + to_str(run, name) + "=" + to_repr(run, value);
  }
  return run.str(title + "(" + inside + ")");
}

}  // namespace lockstep::language
