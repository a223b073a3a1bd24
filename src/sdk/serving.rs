//! How a server is put on HTTP. Start-up never runs the code that answers a request, so this reads its syntax.

use super::candidates::Candidates;
use super::signs;
use crate::base::{FileId, Span};
use crate::catalog::package::Sign;
use crate::eval::{Evaluator, last_name, param_name};
use crate::model::{Server, Transport};
use crate::syntax::ir::{self, ArgKind, Expr, ExprKind, PatternKind, StmtKind};
use crate::syntax::outline::{self, Node};

/// Options, middleware and helpers that check who calls.
#[rustfmt::skip]
const CALLER_CHECKS: [&str; 24] = [
    "enableDnsRebindingProtection", "allowedHosts", "allowedOrigins", "hostHeaderValidation", "localhostHostValidation",
    "createMcpExpressApp", "createMcpHonoApp", "requireBearerAuth", "bearerAuth", "basicAuth", "passport", "withMcpAuth",
    "verifyToken", "OAuthProvider", "transport_security", "TransportSecuritySettings", "token_verifier", "auth",
    "TrustedHostMiddleware", "HTTPBearer", "AuthenticationMiddleware", "AUTHORIZATION", "ORIGIN", "with_allowed_hosts",
];

/// Functions for these platforms run on a public host, which a web page reaches without rebinding.
const HOSTED: [&str; 4] = ["@vercel/node", "@netlify/functions", "aws-lambda", "firebase-functions"];

#[derive(Default)]
pub(super) struct HttpSetUp {
    /// Where a request's transport is connected to a server that was there before the request.
    pub(super) shared_connections: Vec<Span>,
    pub(super) credential_stores: Vec<(String, Span)>,
    /// The transports that are made for a request.
    pub(super) transports: Vec<(Transport, Span)>,
    /// The classes that are made for a request.
    made_classes: Vec<String>,
}

/// Whether a file makes another server, and holds nothing of this one.
fn is_foreign(file: FileId, server: &Server, anchors: &[Span]) -> bool {
    let transports = server.runtime.transports.iter().map(|(_, span)| span);
    transports.chain([&server.anchor]).all(|own| own.file != file) && anchors.iter().any(|anchor| anchor.file == file)
}

impl HttpSetUp {
    pub(super) fn of(candidates: &Candidates, server: &Server, anchors: &[Span]) -> Self {
        let (mut found, mut classes) = (Self::default(), Vec::new());
        for (_, file) in candidates.files.iter().filter(|(source, _)| !is_foreign(source.id, server, anchors)) {
            outline::walk_module(file, &mut |node| match node {
                Node::Function(function) if takes_a_request(function) => {
                    found.read_request_handler(function);
                    false
                }
                Node::Class(class) => {
                    classes.push((class.name.name.clone(), node.span()));
                    true
                }
                _ => true,
            });
        }
        // Such an object's server is as new as the object.
        classes.retain(|(name, _)| found.made_classes.iter().any(|made| made == name.as_str()));
        found.shared_connections.retain(|place| classes.iter().all(|(_, class)| !class.contains(*place)));
        found
    }

    fn read_request_handler(&mut self, function: &ir::Function) {
        let mut locals: Vec<&str> = function.params.iter().map(param_name).collect();
        let (mut globals, mut credentials, mut assigned) = (Vec::new(), Vec::new(), Vec::new());
        let (mut connections, mut makes_transport, mut closes_server) = (Vec::new(), false, false);
        let mut tested = Vec::new();
        Node::Function(function).walk(&mut |node| {
            match node {
                Node::Stmt(ir::Stmt { kind: StmtKind::Global(names), .. }) => {
                    globals.extend(names.iter().map(|name| name.as_str()))
                }
                Node::Stmt(ir::Stmt { kind: StmtKind::Let(binding), span }) => {
                    let is_credential = binding.value.as_ref().is_some_and(|value| is_credential(value, &credentials));
                    for name in bound_names(&binding.pattern) {
                        match (globals.contains(&name), is_credential) {
                            (true, true) => self.credential_stores.push((name.to_owned(), *span)),
                            (true, false) => {}
                            (false, _) => locals.push(name),
                        }
                        credentials.extend(is_credential.then_some(name));
                    }
                }
                Node::Expr(Expr { kind: ExprKind::Assign { target, value, .. }, span }) => {
                    assigned.push(last_name(target));
                    if let ExprKind::Name(name) = &target.kind
                        && is_credential(value, &credentials)
                    {
                        credentials.push(name);
                        self.credential_stores
                            .extend((!locals.contains(&name.as_str())).then(|| (name.to_string(), *span)));
                    }
                }
                Node::Expr(Expr { kind: ExprKind::If { condition, .. }, .. }) => {
                    tested.extend(root_name(match &condition.kind {
                        ExprKind::Unary(ir::UnaryOp::Not, inner) => inner,
                        _ => condition,
                    }))
                }
                Node::Expr(Expr { kind: ExprKind::Call(call), span }) => match &call.callee.kind {
                    ExprKind::Member(receiver, method) if method.name == "connect" && call.args.len() == 1 => {
                        let transport = last_name(&call.args[0].value);
                        // The one transport is kept outside and tested first: a second caller is turned away on purpose.
                        let is_the_only_one = tested.contains(&transport) && !locals.contains(&transport);
                        let is_given_transport = transport.to_lowercase().contains("transport") && !is_the_only_one;
                        connections.extend(
                            root_name(receiver)
                                .filter(|_| is_given_transport)
                                .map(|root| (root, last_name(receiver), *span)),
                        );
                    }
                    ExprKind::Member(receiver, method)
                        if method.name == "close" && call.is_awaited && connections.is_empty() =>
                    {
                        closes_server |= last_name(receiver).to_lowercase().contains("server");
                    }
                    _ => {
                        let class = last_name(&call.callee).strip_suffix("ServerTransport").filter(|_| call.is_new);
                        self.made_classes.extend(call.is_new.then(|| last_name(&call.callee).to_owned()));
                        makes_transport |= class.is_some();
                        self.transports.extend(class.and_then(http_transport).map(|transport| (transport, *span)));
                    }
                },
                _ => {}
            }
            true
        });
        let is_older = |(root, name, _): &&(&str, &str, Span)| !locals.contains(root) && !assigned.contains(name);
        if makes_transport && !closes_server {
            self.shared_connections.extend(connections.iter().filter(is_older).map(|(.., span)| *span));
        }
    }
}

fn http_transport(class: &str) -> Option<Transport> {
    if class == "SSE" {
        Some(Transport::Sse)
    } else {
        class.ends_with("StreamableHTTP").then_some(Transport::StreamableHttp)
    }
}

fn takes_a_request(function: &ir::Function) -> bool {
    function
        .params
        .iter()
        .take(2)
        .any(|param| matches!(param_name(param).trim_start_matches('_'), "req" | "request" | "res"))
}

fn bound_names(pattern: &ir::Pattern) -> Vec<&str> {
    match &pattern.kind {
        PatternKind::Bind(name) => vec![name],
        PatternKind::Sequence(parts) => parts.iter().flat_map(bound_names).collect(),
        PatternKind::Record { fields, .. } => fields.iter().flat_map(|(_, part)| bound_names(part)).collect(),
        _ => Vec::new(),
    }
}

/// The variable that `a.b.c` starts from; `None` for the result of a call.
fn root_name(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::Name(name) => Some(name),
        ExprKind::Member(inner, _) => root_name(inner),
        _ => None,
    }
}

/// The name of the request header that this very expression reads, in lower case.
fn header_read(expr: &Expr) -> Option<String> {
    let (owner, key) = match &expr.kind {
        ExprKind::Member(owner, key) => (last_name(owner), key.name.as_str()),
        ExprKind::Index(owner, keys) => (last_name(owner), outline::plain_text(keys.first()?)?),
        ExprKind::Call(call) => match &call.callee.kind {
            ExprKind::Member(_, method) if method.name == "header" && call.args.len() == 1 => {
                ("headers", outline::plain_text(&call.args[0].value)?)
            }
            ExprKind::Member(owner, method) if method.name == "get" => {
                let owner = if matches!(last_name(owner), "req" | "request") { "headers" } else { last_name(owner) };
                (owner, outline::plain_text(&call.args.first()?.value)?)
            }
            _ => return None,
        },
        _ => return None,
    };
    (owner == "headers").then(|| key.to_ascii_lowercase())
}

fn names_a_credential(header: &str) -> bool {
    header == "authorization" || ["key", "token", "secret"].iter().any(|ending| header.ends_with(ending))
}

/// Whether a value is made from a request's credential, or from one of the variables that hold one.
fn is_credential(value: &Expr, holders: &[&str]) -> bool {
    let mut is_found = false;
    Node::Expr(value).walk(&mut |node| {
        let Node::Expr(expr) = node else { return false };
        is_found |= matches!(&expr.kind, ExprKind::Name(name) if holders.contains(&name.as_str()));
        is_found |= header_read(expr).is_some_and(|header| names_a_credential(&header));
        // A comparison gives only a verdict.
        !matches!(expr.kind, ExprKind::Binary(ir::BinaryOp::Equal | ir::BinaryOp::NotEqual, ..) | ExprKind::Unary(..))
    });
    is_found
}

/// Whether this answers a request with 401 or 403, whatever was tested, or installs a middleware that is named for it.
fn turns_callers_away(expr: &Expr) -> bool {
    let is_refusal = |status: &Expr| matches!(status.kind, ExprKind::Int(401 | 403));
    let is_guard = |middleware: &Expr| {
        let made_by = if let ExprKind::Call(call) = &middleware.kind { &call.callee } else { middleware };
        let name = last_name(made_by).to_lowercase();
        (name.contains("auth") && !name.ends_with("router")) || name.contains("jwt")
    };
    let ExprKind::Call(call) = &expr.kind else { return false };
    let mut given = call.args.iter().map(|arg| &arg.value);
    match last_name(&call.callee) {
        "status" | "sendStatus" | "writeHead" | "code" | "Response" | "JSONResponse" => given.any(is_refusal),
        "use" => given.any(is_guard),
        _ => false,
    }
}

/// Whether any code of the server looks at the Origin or a credential of a request, or has a library check callers.
pub(super) fn checks_callers(evaluator: &mut Evaluator<'_>, server: &Server, anchors: &[Span]) -> bool {
    let is_check = |expr: &Expr| {
        let names_a_check = |name: &str| CALLER_CHECKS.contains(&name);
        let is_named = match &expr.kind {
            ExprKind::Call(call) => {
                call.args.iter().any(|arg| matches!(&arg.kind, ArgKind::Named(key) if names_a_check(&key.name)))
            }
            ExprKind::Str(key) => key != "auth" && names_a_check(key),
            _ => last_name(expr) != "auth" && names_a_check(last_name(expr)),
        };
        is_named
            || turns_callers_away(expr)
            || header_read(expr).is_some_and(|header| header == "origin" || names_a_credential(&header))
    };
    let (workspace, project) = (evaluator.workspace, evaluator.project);
    let is_hosted = |span: &Span| {
        let source = workspace.source(span.file)?;
        let file = workspace.module(&source).ok()?;
        HOSTED.iter().find_map(|platform| signs::places(&file, &source.text, Sign::Import(platform)).pop())
    };
    let mut on_http = server.runtime.transports.iter().filter(|(transport, _)| *transport != Transport::Stdio);
    if on_http.all(|(_, span)| is_hosted(span).is_some()) {
        return true;
    }
    let sources = project.files.iter().filter_map(|path| workspace.read(path).ok());
    let may_check =
        |text: &str| ["header", "401", "403", ".use("].iter().chain(&CALLER_CHECKS).any(|sign| text.contains(sign));
    for source in sources.filter(|source| !is_foreign(source.id, server, anchors) && may_check(&source.text)) {
        evaluator.files_read.push(source.path.clone());
        let Ok(file) = workspace.module(&source) else { return true };
        // ASGI names headers in bytes, which are not lowered.
        let mut is_found = ["b\"authorization\"", "b'authorization'"]
            .iter()
            .any(|key| !workspace.find_in_code(&source, key).is_empty());
        outline::walk_module(&file, &mut |node| {
            is_found |= matches!(node, Node::Expr(expr) if is_check(expr));
            !is_found
        });
        if is_found {
            return true;
        }
    }
    false
}
