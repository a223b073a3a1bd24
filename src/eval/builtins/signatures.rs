//! What Python's `inspect` and `typing` tell of a known function or type.

use crate::base::Span;
use crate::eval::{CallTerm, Closure, Entry, Evaluator, External, Flavor, Item, Kind, Object, Term, Value, param_name};
use crate::syntax::ir::{self, BinaryOp, ListKind, ParamKind};

const PARAMETER: External<'static> = External { package: "inspect", path: "inspect.Parameter" };
const KINDS: [&str; 5] = ["POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD", "VAR_POSITIONAL", "KEYWORD_ONLY", "VAR_KEYWORD"];

impl<'a> Evaluator<'a> {
    pub(super) fn signature_function(&mut self, path: &str, call: &CallTerm<'a>) -> Option<Value<'a>> {
        if path == "inspect.Signature" && !self.in_handler {
            let signature = self.new_object(Flavor::Handle, call.callee.external(), call.span);
            self.set_parameters(signature, call.args.get(0, "parameters").unwrap_or(self.list_of([], call.span)));
            return Some(Value::new(Kind::Object(signature), call.span));
        }
        let (first, span) = (call.args.get(0, "name")?, call.span);
        match path {
            "inspect.Parameter" => {
                let (kind, default) = (call.args.get(1, "kind")?, call.args.named("default"));
                let is_whole = call.args.more_names().is_none();
                is_whole.then(|| self.new_parameter(first, kind, call.args.named("annotation"), default))
            }
            "inspect.signature" => self.signature(first, call),
            "typing.get_type_hints" if !self.in_handler => self.type_hints(first.function()?, span),
            "typing.get_origin" => self.origin_and_arguments(first).map(|(origin, _)| origin),
            "typing.get_args" => {
                let (_, arguments) = self.origin_and_arguments(first)?;
                Some(self.new_list(ListKind::Tuple, arguments.into_iter().map(Item::certain), span))
            }
            _ => None,
        }
    }

    fn origin_and_arguments(&self, ty: Value<'a>) -> Option<(Value<'a>, Vec<Value<'a>>)> {
        let span = ty.span;
        match ty.term() {
            Some(Term::Binary(BinaryOp::Union, left, right)) => {
                let inner = self.origin_and_arguments(*left).filter(|_| matches!(left.term(), Some(Term::Binary(..))));
                let members = inner.map_or(vec![*left], |(_, members)| members).into_iter().chain([*right]);
                Some((self.external("types", "types.UnionType", span), members.collect()))
            }
            Some(Term::Index(generic, arguments)) => Some(match generic.external()?.last() {
                "Optional" => {
                    (self.external("typing", "typing.Union", span), vec![*arguments.first()?, Value::null(span)])
                }
                "List" => (self.external("", "list", span), arguments.to_vec()),
                "Dict" => (self.external("", "dict", span), arguments.to_vec()),
                _ => (*generic, arguments.to_vec()),
            }),
            // Another library's name may stand for a `Literal` or a union.
            Some(Term::External(ty)) if !matches!(ty.package, "" | "typing") => None,
            Some(Term::External(_)) | None => Some((Value::null(span), Vec::new())),
            Some(_) => None,
        }
    }

    /// Types that were assigned to a function go before those that it declares.
    fn type_hints(&mut self, function: &'a Closure<'a>, span: Span) -> Option<Value<'a>> {
        let Some(assigned) = self.entry(function.attributes, "__annotations__") else {
            let declaring = self.unwrapped(function);
            return Some(self.annotations(declaring, span));
        };
        let hints = self.copy_object(assigned.value.object().filter(|_| assigned.is_certain)?);
        for entry in self.entries(hints) {
            if let Some(quoted) = entry.value.as_str() {
                let value = self.evaluate_quoted_type(quoted, entry.value.span, function.scope);
                self.put(hints, Entry { value, ..entry });
            }
        }
        Some(Value::new(Kind::Object(hints), span))
    }

    /// The declared types of a function, by name.
    pub(in crate::eval) fn annotations(&mut self, function: &'a Closure<'a>, span: Span) -> Value<'a> {
        let annotations = self.new_object(Flavor::Map, None, span);
        let params = function.def.params.iter().map(|param| (param_name(param), param.ty.as_ref()));
        for (name, ty) in params.chain([("return", function.def.returns.as_ref())]) {
            if let Some(ty) = ty {
                let ty = self.evaluate(ty, function.scope);
                self.set(annotations, name, ty);
            }
        }
        Value::new(Kind::Object(annotations), span)
    }

    fn signature(&mut self, function: Value<'a>, call: &CallTerm<'a>) -> Option<Value<'a>> {
        let (outer, span) = (function.function()?, call.span);
        if let Some(stated) =
            self.entry(outer.attributes, "__signature__").filter(|it| it.is_certain && !self.in_handler)
        {
            return Some(stated.value);
        }
        let closure = self.unwrapped(outer);
        let signature = self.new_object(Flavor::Handle, call.callee.external(), span);
        let returns = closure.def.returns.as_ref().map(|written| self.evaluate(written, closure.scope));
        let returns = self.or_empty(returns, span);
        self.set(signature, "return_annotation", returns);
        self.set(signature, "__wrapped__", function);
        if !self.in_handler && !outer.attributes.has("__signature__") {
            let parameters = self.new_object(Flavor::Map, None, span);
            let given = usize::from(outer.receiver.or(closure.receiver).is_some()) + outer.bound.positional().count();
            for param in closure.def.params.iter().skip(given) {
                let parameter = self.parameter(param, closure);
                self.put(parameters, Entry::new(param_name(param), param.pattern.span, parameter));
            }
            self.set(signature, "parameters", Value::new(Kind::Object(parameters), span));
        }
        Some(Value::new(Kind::Object(signature), span))
    }

    fn parameter(&mut self, param: &'a ir::Param, function: &'a Closure<'a>) -> Value<'a> {
        let span = param.pattern.span;
        let kind = match param.kind {
            ParamKind::Plain | ParamKind::Property => KINDS[1],
            ParamKind::Rest => KINDS[2],
            ParamKind::KeywordOnly => KINDS[3],
            ParamKind::Keywords => KINDS[4],
        };
        let kind = self.external_member(PARAMETER, kind, span);
        let [annotation, default] =
            [&param.ty, &param.default].map(|written| Some(self.evaluate(written.as_ref()?, function.scope)));
        self.new_parameter(Value::str(param_name(param), span), kind, annotation, default)
    }

    fn new_parameter(
        &mut self,
        name: Value<'a>,
        kind: Value<'a>,
        annotation: Option<Value<'a>>,
        default: Option<Value<'a>>,
    ) -> Value<'a> {
        let span = name.span;
        let parameter = self.new_object(Flavor::Handle, Some(PARAMETER), span);
        for constant in KINDS.into_iter().chain(["empty"]) {
            let value = self.external_member(PARAMETER, constant, span);
            self.set(parameter, constant, value);
        }
        for (key, value) in
            [("name", Some(name)), ("kind", Some(kind)), ("annotation", annotation), ("default", default)]
        {
            let value = self.or_empty(value, span);
            self.set(parameter, key, value);
        }
        Value::new(Kind::Object(parameter), span)
    }

    /// `replace`, on a signature or a parameter.
    pub(super) fn signature_method(
        &mut self,
        object: &'a Object<'a>,
        name: &str,
        call: &CallTerm<'a>,
    ) -> Option<Value<'a>> {
        object.library.filter(|class| class.package == "inspect" && name == "replace" && !self.in_handler)?;
        let copy = self.updated_copy(object, None, call);
        if let Some(parameters) = call.args.named("parameters") {
            self.set_parameters(copy.object()?, parameters);
            self.remove(copy.object()?, "__wrapped__");
        }
        Some(copy)
    }

    fn set_parameters(&mut self, signature: &'a Object<'a>, list: Value<'a>) {
        let parameters = self.new_object(Flavor::Map, None, list.span);
        for Item { value, when } in self.iterate(list) {
            match value.object().and_then(|parameter| self.entry(parameter, "name")).map(|name| name.value) {
                Some(Value { kind: Kind::Str(name), span, .. }) => {
                    self.put(parameters, Entry { is_certain: when.is_none(), ..Entry::new(name, span, value) })
                }
                _ => self.mark_open(parameters, Some(value)),
            }
        }
        self.set(signature, "parameters", Value::new(Kind::Object(parameters), list.span));
    }

    fn or_empty(&mut self, value: Option<Value<'a>>, span: Span) -> Value<'a> {
        value.unwrap_or_else(|| self.external_member(PARAMETER, "empty", span))
    }
}
