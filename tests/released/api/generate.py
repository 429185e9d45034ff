"""Turns rustdoc's JSON into Rust that compiles only while every public item is still there.

Usage: generate.py FOLDER CRATE.json...    (docs/development.md has the whole recipe)
"""

import json
import re
import subprocess
import sys
from pathlib import Path

# Callers must write these out, as they have no Default. Any other struct may gain a field.
LITERALS = set("""a2a_engine::Problem a2a_engine::executor::Conversation a2a_engine::executor::Failure
    a2a_engine::executor::Job a2a_engine::executor::Source a2a_engine::logging::Logging a2a_engine::pairing::Request
    agent2agent::File agent2agent::Link agent2agent::Skill agent2agent::server::Identity
    agent2agent::server::PeerToken""".split())
PRELUDE = set("""AsRef Box Clone Copy Default Eq Fn FnMut FnOnce From Future Into IntoIterator Iterator Option Ord
    PartialEq PartialOrd Result Send Sized String Sync Vec""".split())
# Items of other crates that are neither at `crate::Name` nor at `std::module::Name`.
ELSEWHERE = {
    "futures::BoxFuture": "futures_util::future::BoxFuture",
    "futures::Stream": "futures_util::Stream",
    "jiff::Date": "jiff::civil::Date",
    "serde_json::RawValue": "serde_json::value::RawValue",
    "tokio_util::CancellationToken": "tokio_util::sync::CancellationToken",
}
UNPINNED_TRAITS = {"Drop", "Freeze", "RefUnwindSafe", "StructuralPartialEq", "Unpin", "UnsafeUnpin", "UnwindSafe"}


def tagged(value):
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


def angled(parts):
    return f"<{', '.join(parts)}>" if parts else ""


def identity(doc, id):
    summary = doc["paths"][str(id)]
    return (summary["kind"], *summary["path"])


def exports(doc, module, path):
    """Yields (path, doc, item) for all that a module makes public, through re-exports from our other crates too."""
    for id in module["inner"]["module"]["items"]:
        home, item = doc, doc["index"][str(id)]
        name, use = item["name"], item["inner"].get("use")
        if use:
            own = doc["index"].get(str(use["id"]))
            name, (home, item) = use["name"], (doc, own) if own else DEFINED[identity(doc, use["id"])]
        if "module" in item["inner"]:
            yield from exports(home, item, path if use and use["is_glob"] else f"{path}::{name}")
        else:
            yield f"{path}::{name}", home, item


class Writer:
    """Writes the pins of one item, which `doc` defines and callers reach at `path`."""

    def __init__(self, doc, path):
        self.doc, self.path, self.own, self.elided = doc, path, path, None
        self.traits = {}

    def items(self, ids):
        return [self.doc["index"][str(id)] for id in ids if id is not None]

    def named(self, path):
        key = identity(self.doc, path["id"])
        _, crate, *modules, name = key
        if key in DEFINED:
            return PUBLIC[key] + self.arguments(path["args"]) if key in PUBLIC else "_"
        if crate in ("core", "alloc", "std"):
            is_in_prelude = name in PRELUDE and modules[0] not in ("io", "fmt")
            full = name if is_in_prelude else f"std::{modules[0]}::{name}"
        elif crate == "tokio":
            full = "::".join([crate, *modules[:2], name])
        else:
            full = f"{crate.removesuffix('_core')}::{name}"
        return ELSEWHERE.get(full, full) + self.arguments(path["args"])

    def arguments(self, args):
        kind, args = tagged(args or "none")
        if kind == "parenthesized":
            return f"({', '.join(map(self.type, args['inputs']))}){self.returning(args['output'])}"
        if kind != "angle_bracketed":
            return ""
        given = [self.type(a["type"]) if "type" in a else self.lifetime(a["lifetime"]) for a in args["args"]]
        bound = [f"{c['name']} = {self.type(c['binding']['equality']['type'])}" for c in args["constraints"]]
        return angled(given + bound)

    def lifetime(self, name):
        return self.elided if self.elided and name in (None, "'_") else name

    def returning(self, output):
        return f" -> {self.type(output)}" if output else ""

    def bounds(self, bounds):
        traits = [b["trait_bound"] for b in bounds if "trait_bound" in b]
        written = ["?" * (t["modifier"] == "maybe") + self.named(t["trait"]) for t in traits]
        written += [self.lifetime(b["outlives"]) for b in bounds if "outlives" in b]
        return " + ".join(written + ["use<>" for b in bounds if b.get("use") == []])

    def type(self, type):
        match tagged(type):
            case "resolved_path", path:
                return self.named(path)
            case "generic" | "primitive", name:
                return {"Self": self.own, "never": "!"}.get(name, name)
            case "borrowed_ref", to:
                target = self.type(to["type"])
                target = f"({target})" if " + " in target and target.startswith(("dyn", "impl")) else target
                return f"&{self.lifetime(to['lifetime']) or ''} {'mut ' * to['is_mutable']}{target}"
            case "tuple", items:
                return f"({''.join(self.type(item) + ',' for item in items)})"
            case "slice", item:
                return f"[{self.type(item)}]"
            case "array", array:
                return f"[{self.type(array['type'])}; {array['len']}]"
            case "impl_trait", bounds:
                return f"impl {self.bounds(bounds)}"
            case "dyn_trait", it:
                traits = [self.named(bound["trait"]) for bound in it["traits"]]
                return "dyn " + " + ".join(filter(None, [*traits, it["lifetime"]]))
            case "qualified_path", it:
                return f"<{self.type(it['self_type'])} as {self.named(it['trait'])}>::{it['name']}"
        raise NotImplementedError(f"{self.path}: {type}")

    def generics(self, generics):
        """The parameters, and the where clause."""
        names, clauses = [], []
        for parameter in generics["params"]:
            kind, about = tagged(parameter["kind"])
            if not about.get("is_synthetic"):
                names.append(parameter["name"])
                clauses += [f"{parameter['name']}: {self.bounds(about['bounds'])}"] if about.get("bounds") else []
        for kind, it in map(tagged, generics["where_predicates"]):
            is_lifetime = kind == "lifetime_predicate"
            subject = it["lifetime"] if is_lifetime else self.type(it["type"])
            clauses.append(f"{subject}: {' + '.join(it['outlives']) if is_lifetime else self.bounds(it['bounds'])}")
        return names, f" where {', '.join(clauses)}" if clauses else ""

    def function(self, path, function):
        signature, (names, where) = function["sig"], self.generics(function["generics"])
        inputs = [self.type(type) for _, type in signature["inputs"]]
        output = self.returning(signature["output"])
        if signature["inputs"] and signature["inputs"][0][0] == "self" and inputs[0].startswith("& "):
            self.elided = "'s"  # What is returned borrows from `self`, which has no special place outside an impl.
            output, self.elided = self.returning(signature["output"]), None
            if "'s " in output or "'s>" in output:
                names, inputs[0] = ["'s", *names], inputs[0].replace("& ", "&'s ", 1)
        is_generic = "impl " in str(inputs) or any(not name.startswith("'") for name in names)
        is_async, is_const = function["header"]["is_async"], function["header"]["is_const"]
        if not (is_generic or is_async or is_const or where or "impl " in output):
            return f"let _: {'for' * bool(names)}{angled(names)} fn({', '.join(inputs)}){output} = {path};"
        letters = "abcdefghij"[: len(inputs)]
        call = f"{path}({', '.join(letters)})"
        if is_async:
            call = f"{call}.await" if is_generic else f"sendable({call}).await"
        parameters = ", ".join(map("{}: {}".format, letters, inputs))
        qualifier = "async" * is_async + "const" * is_const
        return f"{{ {qualifier} fn pin{angled(names)}({parameters}){output}{where} {{ {call} }} }}"

    def member(self, path, item):
        match tagged(item["inner"]):
            case "function", function:
                return self.function(path, function)
            case "constant" | "assoc_const", {"type": {"array": array}}:  # A list may grow.
                return f"const _: &[{self.type(array['type'])}] = &{path};"
            case "constant" | "assoc_const", it:
                return f"const _: {self.type(it['type'])} = {path};"
            case "static", it:
                return f"let _: &{self.type(it['type'])} = &{path};"
            case "type_alias", alias:
                return f"let _: fn({path}) -> {self.type(alias['type'])} = |it| it;"
        raise NotImplementedError(path)

    def impls(self, ids):
        for block in (item["inner"]["impl"] for item in self.items(ids)):
            trait, members = block["trait"], self.items(block["items"]) if not block["blanket_impl"] else []
            if not trait:
                yield from (self.member(f"{self.path}::{member['name']}", member) for member in members)
            elif not (block["blanket_impl"] or block["is_negative"]):
                name, subject = identity(self.doc, trait["id"])[-1], self.type(block["for"])
                if name not in UNPINNED_TRAITS:
                    self.own, bound, self.own = subject, self.named(trait), self.own
                    types = [m for m in members if "assoc_type" in m["inner"] and name != "TS"]
                    for m in types:
                        equal = f"{m['name']} = {self.type(m['inner']['assoc_type']['type'])}>"
                        bound = f"{bound[:-1]}, {equal}" if bound.endswith(">") else f"{bound}<{equal}"
                    bound = re.sub(r"serde::Deserialize<.*", "serde::de::DeserializeOwned", bound)
                    self.traits.setdefault(subject, set()).add(bound)

    def fields(self, ids):
        return [(field["name"], self.type(field["inner"]["struct_field"])) for field in self.items(ids)]

    def struct(self, it, is_closed):
        kind, shape = tagged(it["kind"])
        ids = shape["fields"] if kind == "plain" else shape or []
        is_open = is_closed and (not shape["has_stripped_fields"] if kind == "plain" else None not in ids)
        fields = "".join(f"        {name}: {type},\n" for name, type in self.fields(ids))
        if fields:
            yield f"{'literal' if self.path in LITERALS else 'fields'}!({self.path} {{\n{fields}    }});"
        if is_open and self.path not in LITERALS:
            yield f"updatable!({self.path});"

    def enum(self, it, is_closed):
        lines = ""
        for variant in self.items(it["variants"]):
            kind, shape = tagged(variant["inner"]["variant"]["kind"])
            fields = self.fields(shape["fields"] if kind == "struct" else shape or [])
            contents = {
                "tuple": f"({', '.join(type for _, type in fields)})",
                "struct": f" {{ {', '.join(map(': '.join, fields))} }}",
            }
            lines += f"        {variant['name']}{contents.get(kind, '')},\n"
        yield f"variants!({self.path} {{\n{lines}    }}{'' if is_closed else ' _'});"

    def trait(self, it, _):
        """Implements it twice: with the required methods alone, and with all."""
        self.own, methods = "Own", self.items(it["items"])
        if it["is_dyn_compatible"]:
            yield f"implements!(dyn {self.path}: {' + '.join(filter(None, [self.path, self.bounds(it['bounds'])]))});"
        required = [method for method in methods if not method["inner"]["function"]["has_body"]]
        for chosen in [required, methods] if required != methods else [methods]:
            yield f"{{ struct Own; impl {self.path} for Own {{ {' '.join(map(self.stub, chosen))} }} }}"

    def stub(self, method):
        function = method["inner"]["function"]
        signature, (names, where) = function["sig"], self.generics(function["generics"])
        inputs = [f"{'self' if name == 'self' else '_'}: {self.type(type)}" for name, type in signature["inputs"]]
        output = self.returning(signature["output"])
        body = "async { any() }" if output.startswith(" -> impl Future") else "any()"
        return f"fn {method['name']}{angled(names)}({', '.join(inputs)}){output}{where} {{ {body} }}"

    def pins(self, item):
        kind, it = tagged(item["inner"])
        if kind not in ("struct", "enum", "trait"):
            return [f"{{ use {self.path}; }}" if kind == "macro" else self.member(self.path, item)]
        first = PUBLIC[identity(self.doc, item["id"])]
        if first != self.path:
            is_the_same = f"let _: fn({self.path}) -> {first} = |it| it;"
            return [f"implements!(dyn {first}: {self.path});" if kind == "trait" else is_the_same]
        pins = [*getattr(self, kind)(it, "non_exhaustive" not in item["attrs"])]
        pins += self.impls(it.get("impls") or it.get("implementations") or [])
        return pins + [f"implements!({type}: {' + '.join(sorted(bounds))});" for type, bounds in self.traits.items()]


folder, docs = Path(sys.argv[1]), [json.loads(Path(file).read_text("utf-8")) for file in sys.argv[2:]]
DEFINED, crates = {}, {}
for doc in docs:
    own = [item for id, item in doc["index"].items() if id in doc["paths"] and item["crate_id"] == 0]
    DEFINED.update({identity(doc, item["id"]): (doc, item) for item in own})
for doc in docs:
    root = doc["index"][str(doc["root"])]
    crates[root["name"]] = sorted(exports(doc, root, root["name"]), key=lambda it: it[0])
# An item with several paths is pinned whole at its shortest.
longest_first = sorted((it for crate in crates.values() for it in crate), key=lambda it: -len(it[0]))
PUBLIC = {identity(doc, item["id"]): path for path, doc, item in longest_first}

folder.mkdir(exist_ok=True)
for name, items in crates.items():
    pins = "\n\n".join("    " + "\n    ".join(Writer(doc, path).pins(item)) for path, doc, item in items)
    (folder / f"{name}.rs").write_text(f"use crate::api::*;\n\nfn pins() {{\n{pins}\n}}\n", "utf-8")
modules = "".join(f"mod {name};\n" for name in crates)
(folder / "mod.rs").write_text(f"//! Written by `generate.py`.\n\n{modules}")
subprocess.run(["rustfmt", "--edition", "2024", folder / "mod.rs"], check=True)
