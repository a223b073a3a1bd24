//! The method and URL of an HTTP request.

use super::operation::Operation;
use super::run::Run;
use super::text::outline;
use crate::catalog::library::HttpCall;
use crate::eval::{CallTerm, External, Value, last_name};
use crate::model::HttpMethod;
use crate::syntax::ir::ExprKind;
use crate::text::{HOLE, Vocabulary};

impl<'a> Run<'_, 'a> {
    pub(super) fn http_operation(&self, form: HttpCall, call: &CallTerm<'a>) -> Option<Operation<'a>> {
        let first = call.args.get(0, "url");
        let is_on_response = || call.method().is_some_and(|(receiver, _)| is_response(receiver));
        let named = || request(None, HttpMethod::named(call.name()?), Some(first?));
        match form {
            HttpCall::NamedForMethod | HttpCall::NamedForMethodIfUrl if is_table(call.subject()) => None,
            HttpCall::NamedForMethod | HttpCall::TakesMethod if is_on_response() => None,
            HttpCall::NamedForMethod if asks_for_a_key(call) => None,
            HttpCall::NamedForMethod => named(),
            HttpCall::NamedForMethodIfUrl => {
                let url = outline(first?);
                let is_route = url.trim_start_matches(HOLE).starts_with('/') && is_client(call.subject());
                if url.starts_with("http") || is_route { named() } else { None }
            }
            HttpCall::TakesMethod if call.args.0.is_empty() => None,
            HttpCall::TakesMethod => match first.and_then(|options| self.field(options, "url")) {
                Some(url) => request(self.option(call, "method"), Some(HttpMethod::Get), Some(url)),
                None => request(call.args.get(0, "method"), None, call.args.get(1, "url")),
            },
            HttpCall::TakesRecord => request(Some(self.option(call, "method")?), None, Some(self.option(call, "url")?)),
            HttpCall::TakesOptions
                if let Some(built) = first.and_then(built_request).filter(|_| call.args.0.len() == 1) =>
            {
                self.http_operation(form, built)
            }
            HttpCall::TakesOptions => {
                let is_closed =
                    |options: Value<'a>| options.is_nullish() || options.object().is_some_and(|known| !known.is_open());
                let default = call.args.at(1).is_none_or(is_closed).then_some(HttpMethod::Get);
                request(self.option(call, "method"), default, self.option(call, "url").or(first))
            }
            HttpCall::Navigates => {
                let is_browser =
                    |item: External| ["playwright", "puppeteer"].iter().any(|name| item.package.contains(name));
                let is_page =
                    call.subject().to_lowercase().ends_with("page") || call.callee.origin().is_some_and(is_browser);
                is_page.then_some(Operation::Http { method: None, url: first })
            }
            HttpCall::TakesRequest => {
                let built = first.and_then(built_request).unwrap_or(call);
                let has_body = built.args.get(1, "data").is_some_and(|body| !body.is_nullish());
                let default = if has_body { HttpMethod::Post } else { HttpMethod::Get };
                request(built.args.named("method"), Some(default), built.args.get(0, "url"))
            }
        }
    }
}

fn built_request(value: Value<'_>) -> Option<&CallTerm<'_>> {
    value.call().filter(|maker| maker.name() == Some("Request"))
}

fn request<'a>(
    stated: Option<Value<'a>>,
    default: Option<HttpMethod>,
    url: Option<Value<'a>>,
) -> Option<Operation<'a>> {
    let method = match stated.filter(|method| !method.is_nullish()) {
        // A library's constant, such as `Method::POST`, is known by its name.
        Some(method) => {
            method.as_str().or(method.external().map(|constant| constant.last())).and_then(HttpMethod::named)
        }
        None => default,
    };
    Some(Operation::Http { method, url })
}

/// Whether a method is called on a client, or on one of its parts, as in `api.projects.get(id)`.
pub(super) fn is_on_client(call: &CallTerm<'_>) -> bool {
    let mut owners = std::iter::successors(call.target, |part| match &part.kind {
        ExprKind::Member(owner, _) => Some(owner),
        _ => None,
    });
    is_client(call.subject())
        || (!is_table(call.subject()) && owners.any(|owner| matches!(last_name(owner), "api" | "client")))
}

pub(super) fn is_client(name: &str) -> bool {
    static CLIENTS: Vocabulary = Vocabulary::new("client session http api axios");
    CLIENTS.is_in_name(name)
}

/// Whether this names one of a client's own maps, whose `get` is a lookup.
fn is_table(name: &str) -> bool {
    matches!(name, "headers" | "cookies" | "params" | "adapters" | "proxies" | "hooks")
}

/// Whether this is `item.get("id")`, on something that a client has given.
fn asks_for_a_key(call: &CallTerm<'_>) -> bool {
    let is_key = call.args.at(0).and_then(Value::as_str).is_some_and(|text| !text.contains('/'));
    is_key && call.method().is_some_and(|(_, name)| name == "get") && !is_on_client(call)
}

/// Whether a value comes from a request that was already made.
fn is_response(value: Value<'_>) -> bool {
    let mut names = value.sources().filter_map(|source| source.call()?.name());
    names.any(|name| name == "request" || HttpMethod::named(name).is_some())
}
