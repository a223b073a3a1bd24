//! Code that looks at code: dynamic imports, attributes by name, signatures and subclasses.

use std::path::Path;

use crate::base::Span;
use crate::eval::{CallTerm, Class, Evaluator, Flavor, Item, Kind, Mutation, Value};
use crate::text::docstring;
use crate::workspace::{Resolution, normalize};

impl<'a> Evaluator<'a> {
    pub(super) fn reflect(&mut self, path: &str, call: &CallTerm<'a>) -> Option<Value<'a>> {
        let span = call.span;
        let module = call.scope.module;
        if matches!(path, "globals" | "vars") && call.args.0.is_empty() {
            return Some(self.object_from(Flavor::Map, Some(module.value()), span));
        }
        let first = call.args.values().next()?;
        let second = call.args.at(1);
        let is_known = !first.is_unknown();
        Some(match path {
            "require" | "import" => {
                let loaded = match first.as_str() {
                    Some(specifier) if !specifier.starts_with('/') => self.module_value(module, specifier, span),
                    _ => self.module_at(first, span)?,
                };
                let Kind::Module(target) = loaded.kind else { return Some(loaded) };
                match self.commonjs_exports(target) {
                    Some(exports) if path == "require" => exports,
                    _ => loaded,
                }
            }
            "module.createRequire" => self.external("", "require", span),
            "importlib.util.module_from_spec" => self.module_at(first.call()?.args.get(1, "location")?, span)?,
            "importlib.metadata.entry_points" => {
                self.loads_unknown_modules = true;
                return None;
            }
            "importlib.import_module" | "__import__" => {
                self.loads_unknown_modules |= first.as_str().is_none();
                let name = first.as_str()?;
                let package = call.args.get(1, "package").and_then(Value::as_str);
                let absolute = package
                    .filter(|package| name.starts_with('.') && !package.is_empty())
                    .map(|package| self.alloc_str(&format!("{package}{name}")));
                if call.is_statement {
                    self.expect_effects_of(module, absolute.unwrap_or(name));
                }
                self.module_value(module, absolute.unwrap_or(name), span)
            }
            "pkgutil.iter_modules" => self.package_listing(first, false, call)?,
            "pkgutil.walk_packages" => self.package_listing(first, true, call)?,
            "getattr" => self.attribute_or(first, second?.as_str()?, call.args.at(2), call),
            "hasattr" => Value::bool(self.has_attribute(first, second?.as_str()?, call)?, span),
            "setattr" if is_known => {
                self.note_write(first, second?.as_str().unwrap_or_default(), Mutation::Set, call.args.at(2), span);
                self.store(first, second?, call.args.at(2)?, span);
                Value::null(span)
            }
            "isinstance" => Value::bool(self.is_instance(first, second?)?, span),
            "issubclass" => {
                let class = first.class()?;
                let base = second?;
                Value::bool(
                    class.lineage().any(|ancestor| ancestor.value().is(base))
                        || base.external().is_some_and(|base| class.inherits(base.last())),
                    span,
                )
            }
            "type" if second.is_none() => self.class_of(first)?.value(),
            "callable" if is_known => Value::bool(first.function().is_some() || first.class().is_some(), span),
            "inspect.isfunction" | "inspect.ismethod" | "inspect.isroutine" if is_known => {
                Value::bool(first.function().is_some(), span)
            }
            "inspect.isclass" if is_known => Value::bool(first.class().is_some(), span),
            "inspect.isabstract" => Value::bool(self.is_abstract(first.class()?), span),
            "inspect.iscoroutinefunction" | "asyncio.iscoroutinefunction" => {
                Value::bool(first.function()?.def.is_async, span)
            }
            "inspect.unwrap" => Value::new(Kind::Function(self.unwrapped(first.function()?)), first.span),
            "inspect.getdoc" => {
                let doc = self.defined_member(first, "__doc__", span)?;
                doc.as_str().map_or(doc, |text| self.string(&docstring::clean(text), doc.span))
            }
            "vars" if matches!(first.kind, Kind::Module(_) | Kind::Object(_)) => {
                self.object_from(Flavor::Map, Some(first), span)
            }
            "dir" => self
                .attribute_names(first)
                .map(|names| self.list_of(names.into_iter().map(|name| Value::str(name, span)), span))?,
            "inspect.getmembers" => {
                let mut members = Vec::new();
                for name in self.attribute_names(first)? {
                    let value = self.member(first, name, span);
                    let test = call.args.get(1, "predicate");
                    let passes =
                        test.map_or(Some(Value::bool(true, span)), |test| self.call_back(test, &[value], call).ok())?;
                    members
                        .extend((self.truth(passes) == Some(true)).then(|| self.pair(Value::str(name, span), value)));
                }
                self.list_of(members, span)
            }
            _ => return None,
        })
    }

    fn attribute_or(
        &mut self,
        object: Value<'a>,
        name: &'a str,
        default: Option<Value<'a>>,
        call: &CallTerm<'a>,
    ) -> Value<'a> {
        match default {
            Some(default) if self.has_attribute(object, name, call) == Some(false) => default,
            _ => self.member(object, name, call.span),
        }
    }

    /// The module in the file that a computed path names.
    fn module_at(&mut self, path: Value<'a>, span: Span) -> Option<Value<'a>> {
        let file = self.known_path(path).map(|path| self.workspace.script_at(&path).unwrap_or(normalize(&path)));
        let loaded = file.and_then(|file| self.resolved_value(Resolution::File(file), span));
        self.loads_unknown_modules |= loaded.is_none();
        loaded
    }

    fn has_attribute(&mut self, object: Value<'a>, name: &'a str, call: &CallTerm<'a>) -> Option<bool> {
        if self.defined_member(object, name, call.span).is_some() {
            return Some(true);
        }
        let class = self.class_of(object).or(object.class());
        let is_plain = class
            .is_some_and(|class| !class.has_unknown_base && class.libraries.iter().all(|base| base.last() == "ABC"));
        // A mark that the project puts on its own functions is on no library's object, and on no plain value.
        let is_foreign = object.origin().is_some() || !(object.is_unknown() || class.is_some());
        let lacks_mark = !self.in_handler && name.starts_with('_') && (is_foreign || object.class().is_some());
        let is_closed = lacks_mark
            || matches!(object.kind, Kind::Function(_) | Kind::Module(_))
            || object.is_nullish()
            || (is_plain && !object.is_unknown() && !self.is_volatile(object));
        (is_closed && !name.starts_with("__")).then_some(false)
    }

    fn attribute_names(&mut self, object: Value<'a>) -> Option<Vec<&'a str>> {
        if let Kind::Module(module) = object.kind {
            return Some(self.exports(module).into_iter().map(|(name, _)| name).collect());
        }
        let class = self.class_of(object).or(object.class())?;
        let methods = class.lineage().flat_map(|class| &class.def.methods).filter_map(|method| method.name.as_ref());
        let mut names: Vec<_> = methods.map(|name| name.name.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        Some(names)
    }

    fn is_abstract(&mut self, class: &'a Class<'a>) -> bool {
        let names = self.attribute_names(class.value()).unwrap_or_default();
        names.into_iter().any(|name| {
            self.class_member(class, name)
                .and_then(Value::function)
                .is_some_and(|method| method.has_decorator(&["abstractmethod"]))
        })
    }

    /// `pkgutil`'s records of the modules in a package, which unpack as tuples and have names.
    fn package_listing(&mut self, folders: Value<'a>, is_deep: bool, call: &CallTerm<'a>) -> Option<Value<'a>> {
        let span = call.span;
        let prefix = call.args.get(1, "prefix").map_or(Some(""), Value::as_str)?;
        let mut records = Vec::new();
        for folder in folders.list()?.exact()? {
            let folder = self.known_path(folder)?;
            // Without a prefix, `walk_packages` cannot import a subpackage to look inside it.
            for (name, is_package) in self.modules_in(&folder, prefix, is_deep && !prefix.is_empty()) {
                let record = self.new_object(Flavor::Record, None, span);
                for (keys, value) in [
                    (["0", "module_finder"], Value::unknown(span)),
                    (["1", "name"], self.string(&name, span)),
                    (["2", "ispkg"], Value::bool(is_package, span)),
                ] {
                    keys.into_iter().for_each(|key| self.set(record, key, value));
                }
                records.push(Item::certain(Value::new(Kind::Object(record), span)));
            }
        }
        Some(self.iterator(records, span))
    }

    /// Each one's name after `prefix`, and whether it is a package.
    fn modules_in(&self, folder: &Path, prefix: &str, is_deep: bool) -> Vec<(String, bool)> {
        let mut modules = Vec::new();
        for name in self.workspace.package_modules(folder) {
            let inner = folder.join(&name);
            let is_package = self.project.files.binary_search(&inner.join("__init__.py")).is_ok();
            modules.push((format!("{prefix}{name}"), is_package));
            if is_package && is_deep {
                modules.extend(self.modules_in(&inner, &format!("{prefix}{name}."), true));
            }
        }
        modules
    }
}
