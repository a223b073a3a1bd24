//! Which functions hold the sites that the queries found, and which others may lead to them.
//!
//! Callers are known by the names that they mention, so this needs no evaluation and errs towards too many.

use rustc_hash::FxHashMap;

use super::method_constants::MethodConstants;
use crate::base::Span;
use crate::eval::last_name;
use crate::syntax::ir::{self, ExprKind, StmtKind};
use crate::syntax::outline::{self, Node};

/// A name with more callers than this says nothing about who calls an inner function.
pub(super) const MAX_CALLERS: usize = 64;

pub(super) struct Function<'a> {
    pub def: &'a ir::Function,
    /// What callers know it by: its name, its variable's, or for a constructor its class's.
    pub name: &'a str,
    /// The Rust type whose `impl` it is in.
    pub owner: Option<&'a ir::Expr>,
    pub outer: Option<usize>,
    /// The sites directly in its body, and those of the methods that it tests for by a constant.
    pub sites: Vec<ir::Site>,
}

impl Function<'_> {
    pub(super) fn holds(&self, kinds: &[ir::SiteKind]) -> bool {
        self.sites.iter().any(|site| kinds.contains(&site.kind))
    }
}

#[derive(Default)]
pub(super) struct SiteMap<'a> {
    pub functions: Vec<Function<'a>>,
    /// Each function that mentions a function's name, with the place.
    mentions: FxHashMap<&'a str, Vec<(usize, Span)>>,
    /// The sites, and each mention of a function that leads to one; sorted.
    signposts: Vec<Span>,
}

impl<'a> SiteMap<'a> {
    /// Each file comes with whether its sites count.
    pub(super) fn new(files: impl Iterator<Item = (&'a ir::Module, bool)>) -> Self {
        let mut map = Self::default();
        let mut constants = MethodConstants::default();
        for (file, has_own_sites) in files {
            constants.add(file);
            let first = map.functions.len();
            map.add_functions(file);
            file.sites.iter().filter(|_| has_own_sites).for_each(|site| map.add_site(*site, first));
        }
        map.functions.iter_mut().for_each(|function| function.sites.extend(constants.tested_in(function.def)));
        map.index_mentions();
        map.add_signposts();
        map
    }

    /// Whether the code at `span` holds a site, or names a function that may lead to one.
    pub(super) fn leads_to_site(&self, span: Span) -> bool {
        let first = self.signposts.partition_point(|post| (post.file, post.start) < (span.file, span.start));
        self.signposts.get(first).is_some_and(|post| post.file == span.file && post.start < span.end)
    }

    /// The functions that may call the one at `index`, or that it is written in.
    pub(super) fn callers(&self, index: usize) -> Vec<usize> {
        let mut callers: Vec<_> =
            self.mentions_of(index).iter().map(|(caller, _)| *caller).chain(self.functions[index].outer).collect();
        callers.dedup();
        callers.retain(|caller| *caller != index);
        callers
    }

    fn mentions_of(&self, index: usize) -> &[(usize, Span)] {
        let function = &self.functions[index];
        let is_telling = |mentions: &&Vec<_>| function.outer.is_none() || mentions.len() <= 4 * MAX_CALLERS;
        self.mentions.get(function.name).filter(is_telling).map_or(&[], Vec::as_slice)
    }

    fn add_functions(&mut self, file: &'a ir::Module) {
        let functions = &mut self.functions;
        let mut open = Vec::<usize>::new();
        let (mut variable, mut class, mut block) = (None, "", None);
        outline::walk_module(file, &mut |node| {
            match node {
                Node::Stmt(ir::Stmt { kind: StmtKind::Let(binding), .. }) => {
                    if let ir::PatternKind::Bind(name) = &binding.pattern.kind
                        && let Some(ExprKind::Function(def)) = binding.value.as_ref().map(|value| &value.kind)
                    {
                        variable = Some((name.as_str(), def.span));
                    }
                }
                Node::Stmt(ir::Stmt { kind: StmtKind::Impl(found), .. }) => block = Some(&**found),
                Node::Class(found) => class = &found.name.name,
                Node::Function(def) => {
                    while open.pop_if(|outer| !functions[*outer].def.span.contains(def.span)).is_some() {}
                    let assigned = variable.filter(|(_, span)| *span == def.span).map(|(name, _)| name);
                    let name = match def.name.as_ref().map(|name| name.name.as_str()) {
                        Some("__init__" | "constructor") => class,
                        own => assigned.or(own).unwrap_or_default(),
                    };
                    let owner = block
                        .filter(|block| block.span.contains(def.span) && open.is_empty())
                        .map(|block| &block.target);
                    functions.push(Function { def, name, owner, outer: open.last().copied(), sites: Vec::new() });
                    open.push(functions.len() - 1);
                }
                Node::Stmt(_) | Node::Expr(_) => {}
            }
            true
        });
    }

    /// `first` is the first function of the site's file.
    fn add_site(&mut self, site: ir::Site, first: usize) {
        self.signposts.push(site.span);
        let functions = &self.functions;
        let begun = functions[first..].partition_point(|function| function.def.span.start <= site.span.start);
        let mut around =
            std::iter::successors(begun.checked_sub(1).map(|last| first + last), |index| functions[*index].outer);
        let holds =
            |index: &usize| functions[*index].def.body.as_ref().is_some_and(|body| body.span.contains(site.span));
        if let Some(index) = around.find(holds) {
            self.functions[index].sites.push(site);
        }
    }

    fn index_mentions(&mut self) {
        let named = self.functions.iter().filter(|function| !function.name.is_empty());
        self.mentions = named.map(|function| (function.name, Vec::new())).collect();
        for (index, function) in self.functions.iter().enumerate() {
            Node::Function(function.def).walk(&mut |node| match node {
                Node::Function(inner) => std::ptr::eq(inner, function.def),
                Node::Expr(
                    expr @ ir::Expr { kind: ExprKind::Name(_) | ExprKind::Member(..) | ExprKind::Path(_), .. },
                ) => {
                    self.mentions.get_mut(last_name(expr)).into_iter().for_each(|all| all.push((index, expr.span)));
                    true
                }
                _ => true,
            });
        }
    }

    fn add_signposts(&mut self) {
        let mut leads: Vec<_> = self.functions.iter().map(|function| !function.sites.is_empty()).collect();
        let mut pending: Vec<_> = (0..leads.len()).filter(|index| leads[*index]).collect();
        while let Some(index) = pending.pop() {
            let places: Vec<_> = self.mentions_of(index).iter().map(|(_, span)| *span).collect();
            self.signposts.extend(places);
            pending
                .extend(self.callers(index).into_iter().filter(|caller| !std::mem::replace(&mut leads[*caller], true)));
        }
        self.signposts.sort_unstable();
    }
}
