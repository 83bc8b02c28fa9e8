#include "language/builtins/helpers.h"
#include "language/builtins/mappings.h"
#include "language/stdlib/install.h"
#include "language/vm/frame.h"

namespace lockstep::language {
namespace {

bool is_atomic(Value value) {
  return !value.is_object() || value.object()->is_shared() || value.as<Str>() ||
         value.as<Class>() || has_type(value, types().function) || has_type(value, types().range);
}

class Copier {
 public:
  /// `memo` maps an original's serial to its copy. It is null for a shallow copy.
  Copier(Run& run, Dict* memo) : run_(run), memo_(memo) {}

  Value copy(Value value) {
    if (is_atomic(value)) {
      return value;
    }
    const Run::Nested nested(run_);
    if (memo_ == nullptr) {
      const Value own = call_special(run_, value, "__copy__");
      return own.is_present() ? own : copy_by_layout(value);
    }
    if (const Value known = recall(value); known.is_present()) {
      return known;
    }
    const Value own = call_special(run_, value, "__deepcopy__", {*memo_});
    return remember(value, own.is_present() ? own : copy_by_layout(value));
  }

 private:
  Value part(Value value) { return memo_ == nullptr ? value : copy(value); }

  /// Absent if the original has no copy yet.
  Value recall(Value original) {
    const Value serial = Value::integer(original.object()->serial());
    return memo_ == nullptr ? Value() : run_.heap().find(*memo_, Key(run_, serial));
  }

  Value remember(Value original, Value made) {
    if (memo_ != nullptr) {
      store_item(run_, *memo_, Value::integer(original.object()->serial()), made);
    }
    return made;
  }

  void copy_entries(const Dict& from, Dict& to) {
    for (const auto& [key, value] : items_of(run_, from)) {
      const Value copied = part(value);
      store_item(run_, to, part(key), copied);
    }
  }

  Value copy_tuple(Tuple& tuple) {
    Values items;
    bool changed = &tuple.type() != &types().tuple;
    for (const Value item : tuple.items()) {
      items.push_back(part(item));
      changed = changed || !items.back().is(item);
    }
    run_.charge_items(items.size());
    // An item that leads back to the tuple has copied it meanwhile.
    if (const Value known = recall(tuple); known.is_present() && &tuple.type() == &types().tuple) {
      return known;
    }
    return changed ? run_.make<Tuple>(tuple.type(), std::move(items)) : tuple;
  }

  void check_uses_default_protocol(const Class& type) {
    for (const char* name :
         {"__new__", "__reduce__", "__reduce_ex__", "__getstate__", "__setstate__"}) {
      for (const Class* base : type.mro()) {
        if (!base->is_shared() && run_.heap().find(*base->attributes(), name).as<Function>()) {
          unsupported(std::string("copying an object with ") + name);
        }
      }
    }
  }

  Value copy_by_layout(Value value) {
    Object& original = *value.object();
    Class& type = original.type();
    check_uses_default_protocol(type);
    Value made;
    if (auto* tuple = value.as<Tuple>()) {
      made = copy_tuple(*tuple);
    } else if (const auto* list = value.as<List>(); list && type.is_shared()) {
      made = remember(value, run_.make<List>(type, Values(), list->bound()));
      for (const Value item : collect(run_, value)) {
        const Value copied = part(item);
        run_.heap().append(*made.as<List>(), copied);
      }
    } else if (const auto* dict = value.as<Dict>(); dict && type.is_shared()) {
      made = remember(value, run_.make<Dict>(type));
      copy_entries(*dict, *made.as<Dict>());
    } else if (const Record* method = as_record(value, types().method)) {
      made = run_.record(type, {(*method)[0], part((*method)[1])});
    } else if (original.layout() == Layout::kPlain) {
      made = remember(value, run_.instance(type));
    } else {
      unsupported("copying a " + type.name());
    }
    if (original.attributes() != nullptr && !made.is(value)) {
      copy_entries(*original.attributes(), *made.object()->attributes());
    }
    return made;
  }

  Run& run_;
  Dict* memo_;
};

}  // namespace

void install_copy(Library& library) {
  library.module("copy")
      .function(
          "copy",
          taking(1, [](Run& run, const Args& args) { return Copier(run, nullptr).copy(args[0]); }))
      .function("deepcopy", [](Run& run, const Args& args) {
        const auto [value, memo] = args.bind({"x", "memo?"});
        run.heap().leave("copy.deepcopy");
        return Copier(run, memo.is_given() ? &expect<Dict>(memo) : &run.dict()).copy(value);
      });
}

}  // namespace lockstep::language
