#include <algorithm>
#include <cctype>
#include <cstring>

#include "language/builtins/helpers.h"
#include "language/builtins/install.h"
#include "language/builtins/iterators.h"
#include "language/runtime/numbers.h"
#include "language/syntax/text.h"

namespace lockstep::language {
namespace {

constexpr std::string_view kSpaces = " \t\n\r\f\v\x1c\x1d\x1e\x1f";
constexpr std::size_t kNone = std::string_view::npos;

/// The text, charged for a pass over it.
std::string_view scan(Run& run, Value value) {
  const std::string& text = text_of(value);
  run.charge_steps(std::ssize(text) / 16);
  return text;
}

/// For methods that would need Unicode's tables, or positions in characters.
std::string_view scan_ascii(Run& run, Value value) {
  const std::string_view text = scan(run, value);
  if (!is_ascii(text)) {
    unsupported("this operation on text that is not ASCII");
  }
  return text;
}

Value make_str(Run& run, std::string_view text) { return run.str(std::string(text)); }

/// Takes linear time, unlike std::string_view::find.
std::size_t search(std::string_view text, std::string_view part) {
  const void* found = memmem(text.data(), text.size(), part.data(), part.size());
  return found == nullptr ? kNone : static_cast<const char*>(found) - text.data();
}

Values characters(Run& run, Value value) {
  Values all;
  for (std::string_view rest = scan(run, value); !rest.empty();) {
    std::string character;
    append_utf8(character, take_character(rest));
    all.emplace_back(run.str(character));
  }
  return all;
}

Value join_texts(Run& run, std::string_view separator, const Values& pieces) {
  std::string text;
  for (const Value& piece : pieces) {
    if (piece.as<Str>() == nullptr) {
      raise(Error::kTypeError, "only strings can be joined");
    }
    run.charge_bytes(std::ssize(separator) + std::ssize(text_of(piece)));
    text += &piece == pieces.data() ? "" : separator;
    text += text_of(piece);
  }
  return run.str(std::move(text));
}

/// Takes no object for each character, so that a loop over the positions stays within the budget.
Value get_ascii(Run& run, std::string_view text, Value index) {
  const Record* slice = as_record(index, types().slice);
  if (slice == nullptr) {
    return make_str(run, text.substr(checked_position(to_index(run, index), text.size()), 1));
  }
  const SliceRange range = resolve_slice(run, *slice, std::ssize(text));
  std::string picked;
  for (std::int64_t i = 0; i < range.count; ++i) {
    picked += text[range.start + i * range.step];
  }
  return run.str(std::move(picked));
}

Value get_characters(Run& run, const Args& args) {
  if (const std::string_view text = scan(run, args[0]); is_ascii(text)) {
    return get_ascii(run, text, args[1]);
  }
  const Value picked = get_item(run, run.tuple(characters(run, args[0])), args[1]);
  const auto* several = picked.as<Tuple>();
  return several != nullptr ? join_texts(run, "", several->items()) : picked;
}

Value repeat(Run& run, const Args& args) {
  const Value copies = call_special(run, run.tuple({args[0]}), "__mul__", args.drop(1));
  return copies.is(not_implemented()) ? copies : join_texts(run, "", copies.as<Tuple>()->items());
}

Value represent(Run& run, const Args& args) {
  const std::string_view text = scan_ascii(run, args[0]);
  const char quote = text.find('\'') != kNone && text.find('"') == kNone ? '"' : '\'';
  return run.str(quote + escape(text, quote) + quote);
}

Values split_at(Run& run, std::string_view rest, std::string_view separator, std::int64_t most) {
  Values pieces;
  for (std::size_t at = search(rest, separator); at != kNone && std::ssize(pieces) != most;
       at = search(rest, separator)) {
    pieces.push_back(make_str(run, rest.substr(0, at)));
    rest.remove_prefix(at + separator.size());
  }
  pieces.push_back(make_str(run, rest));
  return pieces;
}

std::string_view nonempty(Value value) {
  if (text_of(value).empty()) {
    unsupported("an empty separator or pattern");
  }
  return text_of(value);
}

Value split(Run& run, const Args& args) {
  const auto [self, separator, limit] = args.bind({"self", "sep?", "maxsplit?"});
  const std::int64_t most = limit.is_absent() ? -1 : to_index(run, limit);
  if (separator.is_given()) {
    return run.list(split_at(run, scan(run, self), nonempty(separator), most));
  }
  Values words;
  std::string_view rest = scan_ascii(run, self);
  for (std::size_t start = 0; (start = rest.find_first_not_of(kSpaces)) != kNone;) {
    rest.remove_prefix(start);
    const auto word =
        rest.substr(0, std::ssize(words) == most ? kNone : rest.find_first_of(kSpaces));
    words.push_back(make_str(run, word));
    rest.remove_prefix(word.size());
  }
  return run.list(std::move(words));
}

Native partition(bool from_right) {
  return taking(2, [from_right](Run& run, const Args& args) -> Value {
    const std::string_view text = scan(run, args[0]);
    const std::string_view separator = nonempty(args[1]);
    run.charge_steps(std::ssize(text) * std::ssize(separator) / 16);
    const std::size_t at = from_right ? text.rfind(separator) : search(text, separator);
    if (const Value empty = run.str(""); at == kNone) {
      return run.tuple({from_right ? empty : args[0], empty, from_right ? args[0] : empty});
    }
    return run.tuple({make_str(run, text.substr(0, at)), args[1],
                      make_str(run, text.substr(at + separator.size()))});
  });
}

Native strip(bool left, bool right) {
  return [left, right](Run& run, const Args& args) {
    args.expect(1, 2);
    std::string_view text = scan_ascii(run, args[0]);
    const std::string_view unwanted = args[1].is_given() ? scan_ascii(run, args[1]) : kSpaces;
    text.remove_prefix(left ? std::min(text.find_first_not_of(unwanted), text.size()) : 0);
    return make_str(run, right ? text.substr(0, text.find_last_not_of(unwanted) + 1) : text);
  };
}

Native has_affix(bool prefix) {
  return taking(2, [prefix](Run& run, const Args& args) {
    const std::string_view text = text_of(args[0]);
    const Values options = args[1].as<Tuple>() != nullptr ? collect(run, args[1]) : Values{args[1]};
    return Value::boolean(std::any_of(options.begin(), options.end(), [&](Value option) {
      return prefix ? text.starts_with(scan(run, option)) : text.ends_with(scan(run, option));
    }));
  });
}

Native remove_affix(bool prefix) {
  return taking(2, [prefix](Run& run, const Args& args) {
    const std::string_view text = text_of(args[0]);
    const std::string_view affix = scan(run, args[1]);
    const bool found = prefix ? text.starts_with(affix) : text.ends_with(affix);
    return found ? make_str(run, text.substr(prefix ? affix.size() : 0, text.size() - affix.size()))
                 : args[0];
  });
}

Native map_characters(int (*convert)(int)) {
  return taking(1, [convert](Run& run, const Args& args) -> Value {
    std::string text(scan_ascii(run, args[0]));
    std::transform(text.begin(), text.end(), text.begin(), convert);
    return run.str(std::move(text));
  });
}

Native all_characters(int (*test)(int)) {
  return taking(1, [test](Run& run, const Args& args) {
    const std::string_view text = scan_ascii(run, args[0]);
    return Value::boolean(!text.empty() && std::all_of(text.begin(), text.end(), test));
  });
}

/// How the fields of a format string have picked their positional arguments so far.
struct Numbering {
  std::size_t automatic = 0;
  bool is_manual = false;
};

/// One `{name:spec}` of str.format, without its braces.
std::string format_field(Run& run, std::string_view field, const Args& args, Numbering& numbering) {
  const std::string_view name = field.substr(0, field.find(':'));
  const bool numbered = name.size() == 1 && std::isdigit(static_cast<unsigned char>(name[0])) != 0;
  const Value value = name.empty() ? args[++numbering.automatic]
                      : numbered   ? args[name[0] - '0' + 1]
                                   : args.keyword(name);
  numbering.is_manual = numbering.is_manual || numbered;
  if (numbering.is_manual && numbering.automatic > 0) {
    raise(Error::kValueError, "a format string mixes numbered fields with automatic ones");
  }
  if (value.is_absent() || field.find('{') != kNone) {
    unsupported("this field in str.format");
  }
  return format_value(run, value,
                      std::string(field.substr(std::min(name.size() + 1, field.size()))));
}

Value format(Run& run, const Args& args) {
  std::string text;
  Numbering numbering;
  for (std::string_view rest = scan(run, args[0]); !rest.empty();) {
    const bool doubled = rest.starts_with("{{") || rest.starts_with("}}");
    if (doubled || (rest[0] != '{' && rest[0] != '}')) {
      text += rest[0];
      rest.remove_prefix(doubled ? 2 : 1);
      continue;
    }
    const std::size_t end = rest.find('}');
    if (end == 0 || end == kNone) {
      raise(Error::kValueError, "an unmatched brace in a format string");
    }
    text += format_field(run, rest.substr(1, end - 1), args, numbering);
    rest.remove_prefix(end + 1);
  }
  return run.str(std::move(text));
}

void define_operators(ClassBuilder& builder) {
  define_comparisons(builder, [](Run& run, Comparison op, Value self, Value other) {
    return other.as<Str>() == nullptr
               ? not_implemented()
               : Value::boolean(satisfies(scan(run, self) <=> scan(run, other), op));
  });
  builder
      .method("__hash__",
              [](Run&, const Args& args) { return Value::count(self_of<Str>(args).hash()); })
      .method("__repr__", represent)
      .method("__str__", [](Run&, const Args& args) -> Value { return self_of<Str>(args); })
      .method("__len__",
              [](Run& run, const Args& args) {
                return Value::count(count_characters(scan(run, args[0])));
              })
      .method("__getitem__", taking(2, get_characters))
      .method(
          "__iter__",
          [](Run& run, const Args& args) { return iterate_values(run, characters(run, args[0])); })
      .method("__contains__",
              [](Run& run, const Args& args) {
                return Value::boolean(search(scan(run, args[0]), scan(run, args[1])) != kNone);
              })
      .method("__add__",
              [](Run& run, const Args& args) {
                return args[1].as<Str>() == nullptr ? not_implemented()
                                                    : join_texts(run, "", {args[0], args[1]});
              })
      .method("__mul__", repeat)
      .method("__rmul__", repeat)
      .method("__mod__", refusing("formatting with %"));
}

}  // namespace

void define_str_type() {
  ClassBuilder builder(types().str);
  define_operators(builder);
  builder
      .constructor([](Run& run, const Args& args) -> Value {
        args.expect(1, 2);
        return run.str(args.size() == 1 ? "" : to_str(run, args[1]));
      })
      .method("join", taking(2,
                             [](Run& run, const Args& args) {
                               return join_texts(run, text_of(args[0]), collect(run, args[1]));
                             }))
      .method("replace", taking(3,
                                [](Run& run, const Args& args) {
                                  return join_texts(
                                      run, text_of(args[2]),
                                      split_at(run, scan(run, args[0]), nonempty(args[1]), -1));
                                }))
      .method("count",
              taking(2,
                     [](Run& run, const Args& args) {
                       return Value::count(
                           split_at(run, scan(run, args[0]), nonempty(args[1]), -1).size() - 1);
                     }))
      .method("find",
              taking(2,
                     [](Run& run, const Args& args) {
                       return Value::count(search(scan_ascii(run, args[0]), text_of(args[1])));
                     }))
      .method("split", split)
      .method("partition", partition(false))
      .method("rpartition", partition(true))
      .method("strip", strip(true, true))
      .method("lstrip", strip(true, false))
      .method("rstrip", strip(false, true))
      .method("startswith", has_affix(true))
      .method("endswith", has_affix(false))
      .method("removeprefix", remove_affix(true))
      .method("removesuffix", remove_affix(false))
      .method("upper", map_characters([](int c) { return std::toupper(c); }))
      .method("lower", map_characters([](int c) { return std::tolower(c); }))
      .method("isdigit", all_characters([](int c) { return std::isdigit(c); }))
      .method("isalpha", all_characters([](int c) { return std::isalpha(c); }))
      .method("format", format)
      .lacks(
          "__format__ __getnewargs__ __rmod__ capitalize casefold center encode expandtabs "
          "format_map index isalnum isascii isdecimal isidentifier islower isnumeric isprintable "
          "isspace istitle isupper ljust maketrans rfind rindex rjust rsplit splitlines swapcase "
          "title translate zfill");
}

}  // namespace lockstep::language
