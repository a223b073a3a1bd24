//! Walks the lowered form without evaluating it.

use crate::base::Span;
use crate::syntax::ir::{self, Block, Clause, Entry, Expr, ExprKind, Stmt, StmtKind};

#[derive(Clone, Copy)]
pub(crate) enum Node<'a> {
    Stmt(&'a Stmt),
    Expr(&'a Expr),
    Function(&'a ir::Function),
    Class(&'a ir::Class),
}

impl<'a> Node<'a> {
    pub(crate) fn span(self) -> Span {
        match self {
            Self::Stmt(stmt) => stmt.span,
            Self::Expr(expr) => expr.span,
            Self::Function(function) => function.span,
            Self::Class(class) => class.span,
        }
    }

    /// Visits this node and, wherever `visit` says so, its children. Types and patterns are left out.
    pub(crate) fn walk(self, visit: &mut dyn FnMut(Node<'a>) -> bool) {
        if visit(self) {
            self.children(&mut |child| child.walk(visit));
        }
    }

    fn children(self, each: &mut dyn FnMut(Node<'a>)) {
        match self {
            Self::Stmt(stmt) => match &stmt.kind {
                StmtKind::Expr(expr) => each(Self::Expr(expr)),
                StmtKind::Let(binding) => {
                    exprs(&binding.value, each);
                    blocks(&binding.otherwise, each);
                }
                StmtKind::Function(function) => each(Self::Function(function)),
                StmtKind::Class(class) => each(Self::Class(class)),
                StmtKind::Impl(block) => {
                    exprs(&block.decorators, each);
                    members(&block.fields, &block.methods, each);
                }
                StmtKind::Module(module) => module.body.iter().flatten().for_each(|stmt| each(Self::Stmt(stmt))),
                StmtKind::Import(_) | StmtKind::Export(_) | StmtKind::Global(_) => {}
            },
            Self::Function(function) => {
                exprs(&function.decorators, each);
                blocks(&function.body, each);
            }
            Self::Class(class) => {
                members(&class.fields, &class.methods, each);
                class.nested.iter().for_each(|nested| each(Self::Class(nested)));
            }
            Self::Expr(expr) => expr_children(expr, each),
        }
    }
}

fn exprs<'a>(exprs: impl IntoIterator<Item = &'a Expr>, each: &mut dyn FnMut(Node<'a>)) {
    exprs.into_iter().for_each(|expr| each(Node::Expr(expr)));
}

fn blocks<'a>(blocks: impl IntoIterator<Item = &'a Block>, each: &mut dyn FnMut(Node<'a>)) {
    for block in blocks {
        block.stmts.iter().for_each(|stmt| each(Node::Stmt(stmt)));
        exprs(block.tail.as_deref(), each);
    }
}

fn members<'a>(fields: &'a [ir::Field], methods: &'a [ir::Function], each: &mut dyn FnMut(Node<'a>)) {
    exprs(fields.iter().filter_map(|field| field.value.as_ref()), each);
    methods.iter().for_each(|method| each(Node::Function(method)));
}

fn expr_children<'a>(expr: &'a Expr, each: &mut dyn FnMut(Node<'a>)) {
    use ExprKind as Kind;
    match &expr.kind {
        Kind::Template(parts) | Kind::List(_, parts) | Kind::Other(parts) => exprs(parts, each),
        Kind::Member(inner, _)
        | Kind::Spread(inner)
        | Kind::Unary(_, inner)
        | Kind::Delete(inner)
        | Kind::Test(inner, _)
        | Kind::Propagate(inner)
        | Kind::Slice { object: inner, .. } => each(Node::Expr(inner)),
        Kind::Return(inner) | Kind::Yield(inner) | Kind::Throw(inner) => exprs(inner.as_deref(), each),
        Kind::Binary(_, left, right) | Kind::Assign { target: left, value: right, .. } => exprs([&**left, right], each),
        Kind::Index(object, keys) => exprs([&**object].into_iter().chain(keys), each),
        Kind::Call(call) => exprs([&call.callee].into_iter().chain(call.args.iter().map(|arg| &arg.value)), each),
        Kind::Object(entries) | Kind::Struct(_, entries) => entries.iter().for_each(|entry| match entry {
            Entry::Pair(key, value) => exprs([key, value], each),
            Entry::Spread(source) => each(Node::Expr(source)),
        }),
        Kind::Function(function) => each(Node::Function(function)),
        Kind::Class(class) => each(Node::Class(class)),
        Kind::Block(block) => blocks([&**block], each),
        Kind::If { condition, then, otherwise } => {
            each(Node::Expr(condition));
            blocks([&**then].into_iter().chain(otherwise.as_deref()), each);
        }
        Kind::Match(subject, arms) => {
            each(Node::Expr(subject));
            blocks(arms.iter().map(|arm| &arm.body), each);
        }
        Kind::For { iterable, body, .. } => {
            each(Node::Expr(iterable));
            blocks([&**body], each);
        }
        Kind::While { condition, body } => {
            exprs(condition.as_deref(), each);
            blocks([&**body], each);
        }
        Kind::Comprehension(node) => {
            exprs(node.key.iter().chain([&node.element]), each);
            exprs(node.clauses.iter().map(|(Clause::For(_, expr) | Clause::If(expr))| expr), each);
        }
        Kind::Try(node) => blocks(
            [&node.body]
                .into_iter()
                .chain(node.catches.iter().map(|it| &it.body))
                .chain(&node.otherwise)
                .chain(&node.finally),
            each,
        ),
        _ => {}
    }
}

pub(crate) fn walk_module<'a>(module: &'a ir::Module, visit: &mut dyn FnMut(Node<'a>) -> bool) {
    module.body.iter().for_each(|stmt| Node::Stmt(stmt).walk(visit));
}

/// Every name, member and string under a node.
pub(crate) fn words(node: Node<'_>) -> Vec<&str> {
    let mut words = Vec::new();
    node.walk(&mut |node| {
        if let Node::Expr(expr) = node {
            match &expr.kind {
                ExprKind::Name(name) | ExprKind::Str(name) => words.push(name.as_str()),
                ExprKind::Member(_, name) => words.push(&name.name),
                ExprKind::Path(segments) => words.extend(segments.iter().map(|it| it.name.as_str())),
                ExprKind::Call(call) => words.extend(call.args.iter().filter_map(|arg| match &arg.kind {
                    ir::ArgKind::Named(name) => Some(name.name.as_str()),
                    _ => None,
                })),
                _ => {}
            }
        }
        true
    });
    words
}

/// The smallest record, call, tuple, class or `impl` around `span` that holds more than one thing.
pub(crate) fn enclosing_record(module: &ir::Module, span: Span) -> Option<Span> {
    let mut found = None;
    let first = module.body.partition_point(|stmt| stmt.span.end < span.end);
    Node::Stmt(module.body.get(first)?).walk(&mut |node| {
        let size = || match node {
            Node::Expr(Expr { kind: ExprKind::Object(entries) | ExprKind::Struct(_, entries), .. }) => entries.len(),
            Node::Expr(Expr { kind: ExprKind::Call(call), .. }) if !call.callee.span.contains(span) => call.args.len(),
            Node::Expr(Expr { kind: ExprKind::List(_, items), .. }) => items.len(),
            Node::Class(_) | Node::Stmt(Stmt { kind: StmtKind::Impl(_), .. }) => 2,
            _ => 0,
        };
        let is_around = node.span().contains(span);
        if is_around && size() > 1 {
            found = Some(node.span());
        }
        is_around
    });
    found
}

/// The text of a string literal, under any conversions such as `.into()`.
pub(crate) fn plain_text(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::Str(text) => Some(text),
        ExprKind::Call(call) if call.args.is_empty() => plain_text(&call.callee),
        ExprKind::Member(inner, _) => plain_text(inner),
        _ => None,
    }
}

/// The nodes that contain `span`, the outermost first.
pub(crate) fn around(module: &ir::Module, span: Span) -> Vec<Node<'_>> {
    let mut around = Vec::new();
    walk_module(module, &mut |node| {
        let is_around = node.span().contains(span);
        if is_around {
            around.push(node);
        }
        is_around
    });
    around
}

/// The functions that contain `span`, the outermost first.
pub(crate) fn functions_around(module: &ir::Module, span: Span) -> Vec<&ir::Function> {
    let functions = around(module, span).into_iter();
    functions.filter_map(|node| if let Node::Function(function) = node { Some(function) } else { None }).collect()
}

/// The variable, field or key that the function at `span` is assigned to.
pub(crate) fn assigned_name(module: &ir::Module, span: Span) -> Option<&str> {
    fn name(target: &Expr) -> Option<&str> {
        match &target.kind {
            ExprKind::Name(name) | ExprKind::Str(name) | ExprKind::Member(_, ir::Ident { name, .. }) => Some(name),
            _ => None,
        }
    }
    let is_it = |value: &Expr| span.contains(value.span);
    match around(module, span).into_iter().rfind(|node| !span.contains(node.span()))? {
        Node::Stmt(Stmt { kind: StmtKind::Let(binding), .. }) => match &binding.pattern.kind {
            ir::PatternKind::Bind(name) => Some(name),
            _ => None,
        },
        Node::Expr(Expr { kind: ExprKind::Assign { target, .. }, .. }) => name(target),
        Node::Expr(Expr { kind: ExprKind::Object(entries), .. }) => entries.iter().find_map(|entry| match entry {
            Entry::Pair(key, value) if is_it(value) => name(key),
            _ => None,
        }),
        Node::Class(class) => {
            class.fields.iter().find(|field| field.value.as_ref().is_some_and(is_it)).map(|it| it.name.name.as_str())
        }
        _ => None,
    }
}
