// How the Writer names things, picks them and fills in patterns.

#include <algorithm>
#include <array>
#include <stdexcept>

#include "fuzz/generator/placements.h"
#include "fuzz/generator/writer.h"
#include "fuzz/syntax/vocabulary.h"

namespace lockstep::fuzz {
namespace {

constexpr std::array kElements = {"1.0", "2.0",  "3.0",  "4.0",  "5.0", "6.0",
                                  "7.0", "-1.0", "-2.0", "-3.0", "0.5", "1.5"};

/// Using what is still unused keeps statements from being dead, and makes chains.
double weight_of(const Variable& variable) {
  if (variable.uses == 0) return variable.is_local ? 6 : 4;
  return 1;
}

std::string tuple_of(const Sizes& sizes) {
  std::string text;
  for (const std::int64_t size : sizes) text += (text.empty() ? "" : ", ") + std::to_string(size);
  return "(" + text + (sizes.size() == 1 ? ",)" : ")");
}

void append_rows(std::string& text, std::span<const std::int64_t> sizes, Random& random) {
  if (sizes.empty()) {
    text += random.pick(kElements);
    return;
  }
  text += '[';
  for (std::int64_t i = 0; i < sizes[0]; ++i) {
    if (i > 0) text += ", ";
    append_rows(text, sizes.subspan(1), random);
  }
  text += ']';
}

bool broadcasts_to(const Sizes& from, const Sizes& to) {
  return from.size() <= to.size() &&
         std::equal(from.rbegin(), from.rend(), to.rbegin(),
                    [](std::int64_t a, std::int64_t b) { return a == b || a == 1; });
}

/// Writes `a - 2` for `a + -2`, as a person would.
void append_value(std::string& text, std::string_view value) {
  const bool after_sum = text.ends_with(" + ") || text.ends_with(" += ");
  if (value.starts_with('-') && (after_sum || text.ends_with(" - "))) {
    text[text.find_last_of("+-")] = after_sum ? '-' : '+';
    value.remove_prefix(1);
  }
  text += value;
}

bool is_word_character(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

}  // namespace

std::vector<Variable>& Writer::variables() {
  return in_function() ? scopes_.back().variables : draft_.variables;
}

std::string Writer::fresh(std::string_view names) {
  const std::vector<std::string_view> choices = split_words(names);
  for (const std::string_view name : choices) {
    if (const auto [at, is_new] = names_.emplace(name); is_new) return *at;
  }
  for (int number = 2;; ++number) {
    const auto [at, is_new] = names_.insert(std::string(choices[0]) + std::to_string(number));
    if (is_new) return *at;
  }
}

void Writer::declare(Variable variable) {
  if (!failed_) variables().push_back(std::move(variable));
}

void Writer::declare_member(const std::string& owner, std::string_view member, Kind kind) {
  if (failed_) return;
  const std::string place = owner + '.' + std::string(member);
  const auto add_to = [&](std::vector<Variable>& list) {
    const Variable* holder = nullptr;
    for (const Variable& variable : list) {
      if (variable.name == place && variable.kind == kind) return false;
      if (variable.name == owner) holder = &variable;
    }
    if (holder == nullptr) return false;
    const bool is_shared = holder->is_shared;
    list.push_back({.name = place, .kind = kind, .is_shared = is_shared});
    return is_shared;
  };
  if (add_to(variables()) && in_function()) add_to(draft_.variables);
}

Variable* Writer::draw_variable(Kind kind, const std::function<bool(const Variable&)>& accept) {
  if (failed_) return nullptr;
  std::vector<Variable>& list = variables();
  std::vector<double> weights(list.size());
  std::size_t left = 0;
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (list[i].kind != kind) continue;
    weights[i] = weight_of(list[i]);
    ++left;
  }
  for (; left > 0; --left) {
    const std::size_t drawn = random_.weighted(weights);
    if (accept(list[drawn])) {
      ++list[drawn].uses;
      return &list[drawn];
    }
    weights[drawn] = 0;
  }
  return nullptr;
}

std::optional<Operand> Writer::find_tensor(const Filter& filter) {
  std::optional<Operand> found;
  const Variable* drawn = draw_variable(Kind::kTensor, [&](const Variable& variable) {
    found = rehearsal_.tensor(variable.name);
    if (found) found->is_local = variable.is_local;
    return found && found->numel() > 0 && (!filter || filter(*found));
  });
  return drawn == nullptr ? std::nullopt : std::move(found);
}

Operand Writer::tensor(const Filter& filter) {
  std::optional<Operand> found = find_tensor(filter);
  require(found.has_value());
  return found ? std::move(*found) : Operand();
}

Operand Writer::operand(const std::string& place) {
  std::optional<Operand> found = failed_ ? std::nullopt : rehearsal_.tensor(place);
  require(found.has_value());
  return found ? std::move(*found) : Operand();
}

Variable Writer::find(Kind kind, const std::function<bool(std::string_view)>& filter) {
  const Variable* drawn = draw_variable(kind, [&](const Variable& variable) {
    return (!filter || filter(variable.name)) && rehearsal_.exists(variable.name);
  });
  return drawn == nullptr ? Variable() : *drawn;
}

std::string Writer::pick(Kind kind) {
  std::string name = find(kind).name;
  require(!name.empty());
  return name;
}

Variable Writer::need(Kind kind, void (*make)(Writer&)) {
  Variable found = find(kind);
  if (found.name.empty() && in_function() && !failed_) {
    at_top([&] { make(*this); });
    found = find(kind);
  }
  require(!found.name.empty());
  return found;
}

std::vector<std::string> Writer::unused_locals() const {
  std::vector<std::string> names;
  for (const Variable& variable : scopes_.back().variables) {
    if (variable.is_local && variable.uses == 0) names.push_back(variable.name);
  }
  return names;
}

std::string Writer::plain_literal(const Sizes& sizes, std::string_view options) {
  std::string text = "torch.tensor(";
  append_rows(text, sizes, random_);
  if (!options.empty()) text.append(", ").append(options);
  return text + ", device=DEVICE)";
}

std::string Writer::literal(const Sizes& sizes, std::string_view options) {
  if (mesh_.empty() || !in_function()) return outer_literal(sizes, options);
  // `distribute_tensor` would break the graph.
  return "DTensor.from_local(" + plain_literal(sizes, options) + ", mesh, " + replicated_on(mesh_) +
         ")";
}

std::string Writer::outer_literal(const Sizes& sizes, std::string_view options) {
  std::string data = plain_literal(sizes, options);
  if (mesh_.empty()) return data;
  return "distribute_tensor(" + data + ", mesh, " + draw_placements(mesh_, sizes, random_) + ")";
}

std::string Writer::wrapped(const std::string& tensor) {
  return policy_.wrap.empty() ? tensor : std::string(kWrapName) + "(" + tensor + ")";
}

std::string Writer::expand(std::string_view word, const Operand& subject) {
  const Sizes& sizes = subject.sizes;
  const std::int64_t rows = sizes.empty() ? 1 : sizes.front();
  const std::int64_t columns = sizes.empty() ? 1 : sizes.back();
  const auto index_below = [&](std::int64_t size) {
    return std::to_string(random_.between(0, std::max<std::int64_t>(size, 1) - 1));
  };
  if (word == "t") return subject.name;
  if (word == "k") return std::string(one_of({"2", "3", "4", "5", "-2", "10"}));
  if (word == "c") {
    return subject.is_float && chance(0.25) ? std::string(one_of({"0.5", "1.5", "-0.5"}))
                                            : expand("k", subject);
  }
  if (word == "other" || word == "tensor") {
    const bool strict = word == "tensor";
    if (!strict && chance(0.3)) return expand("c", subject);
    const std::optional<Operand> partner = find_tensor([&](const Operand& other) {
      return other.name != subject.name && !other.is_bool &&
             other.is_distributed == subject.is_distributed &&
             (strict ? other.sizes == sizes : broadcasts_to(other.sizes, sizes));
    });
    if (partner) return partner->name;
    return strict ? subject.name : expand("c", subject);
  }
  if (word == "data") return subject.is_distributed ? literal(sizes) : plain_literal(sizes);
  if (word == "placements") return draw_placements(mesh_, sizes, random_);
  if (word == "replicated") return replicated_on(mesh_);
  if (word == "dim") return index_below(static_cast<std::int64_t>(sizes.size()));
  if (word == "row") return index_below(rows);
  if (word == "column") return index_below(columns);
  if (word == "rows") return std::to_string(rows);
  if (word == "columns") return std::to_string(columns);
  if (word == "numel") return std::to_string(subject.numel());
  if (word == "shape") return tuple_of(sizes);
  throw std::logic_error("a pattern has the unknown word $" + std::string(word));
}

std::string Writer::fill(std::string_view pattern, const Operand& subject, Words words) {
  std::string text;
  for (std::size_t at = 0; (at = pattern.find('$')) != std::string_view::npos;) {
    text.append(pattern.substr(0, at));
    std::size_t end = at + 1;
    while (end < pattern.size() && is_word_character(pattern[end])) ++end;
    const std::string_view word = pattern.substr(at + 1, end - at - 1);
    const auto* given = std::find_if(words.begin(), words.end(),
                                     [&](const auto& entry) { return entry.first == word; });
    append_value(text, given != words.end() ? std::string(given->second) : expand(word, subject));
    pattern.remove_prefix(end);
  }
  return text.append(pattern);
}

std::string Writer::fill(std::string_view pattern, Words words) {
  for (std::size_t at = 0; (at = pattern.find("$t", at)) != std::string_view::npos; ++at) {
    if (at + 2 == pattern.size() || !is_word_character(pattern[at + 2])) {
      return fill(pattern, tensor([](const Operand& any) { return !any.is_bool; }), words);
    }
  }
  return fill(pattern, Operand{.sizes = shape_, .is_distributed = !mesh_.empty()}, words);
}

}  // namespace lockstep::fuzz
